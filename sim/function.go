package sim

import (
	"fmt"

	"simrepl/sim/geom"
)

// A Function is a body's method or the built-in form of a rule. Its first
// parameter is a body.
type Function struct {
	Name, Doc string
	Example   string // in Lua, with a sample world in w
	Params    []Param
	Result    *Param // nil if it returns nothing
	Effect    Effect
	Run       func(Args) any
}

// An Effect is the most that a Function does to the world.
type Effect uint8

const (
	Reads Effect = iota
	Edits        // changes bodies, and fails only before it has
	Emits        // may also make events and call other rules
)

// Args holds the arguments of a Function or of a replaced rule: the first
// body, a second body, and a point or a pair of numbers.
type Args struct {
	Body, Other Body
	Point       geom.Point
}

// Call checks the arguments and runs f in the world of the first, which is a
// body. Between steps, a call that fails changes nothing.
func (f *Function) Call(values ...any) (result any, err error) {
	args, err := f.arguments(values)
	if err != nil {
		return nil, err
	}
	w := args.Body.w
	if f.Effect != Reads {
		if err := w.edit(); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	err = w.atomically(f.Effect == Emits, func() { result = f.Run(args) })
	if err == nil && f.Effect == Edits {
		args.Body.noteStart()
	}
	return result, err
}

func (f *Function) arguments(values []any) (args Args, err error) {
	if len(values) > len(f.Params) {
		return args, fmt.Errorf("%s: got %d arguments, want %d", f.Name, len(values), len(f.Params))
	}
	number := &args.Point.X
	for i := range f.Params {
		var value any
		if i < len(values) {
			value = values[i]
		}
		if first, ok := value.(Body); ok && i == 0 {
			args.Body = first
		}
		if value, err = f.Params[i].Check(args.Body.w, value); err != nil {
			return args, fmt.Errorf("%s: %s: %w", f.Name, f.Params[i].Name, err)
		}
		switch v := value.(type) {
		case Body:
			if i > 0 {
				args.Other = v
			}
		case float64:
			*number, number = v, &args.Point.Y
		case geom.Point:
			args.Point = v
		}
	}
	return args, nil
}

// atomically runs engine code on a script's behalf. Outside a step and any
// handler there is nothing else to undo what it emits, so that is done here.
func (w *World) atomically(emits bool, do func()) error {
	calling := w.calling
	if !emits || w.Busy() {
		return attempt(do, func() { w.calling = calling })
	}
	var before *snapshot
	config := w.config
	if w.replaced != 0 || len(w.config.handlers) > 0 || w.narrating() {
		before = w.saveAside()
	}
	err := attempt(do, func() {
		if w.calling, w.pending = nil, w.pending[:0]; before != nil {
			w.load(before, nil)
			w.log.truncate(w.events)
			w.config = config
			w.activate(config)
		}
	})
	if err != nil {
		return err
	}
	return w.Flush()
}
