package sim

import (
	"errors"
	"fmt"
	"reflect"

	"simrepl/sim/geom"
	"simrepl/sim/param"
)

// A Function is the built-in form of a rule, or a body's method. It is the
// Builtin of an [Action] or a [Query].
type Function struct {
	Name, Doc string
	Example   string        // in Lua, with a sample world in w
	Params    []param.Param // a body; then perhaps another body, a point, or two numbers
	Result    *param.Param  // nil if it returns nothing
	Effect    Effect

	run        func(s *Step, args Args) any
	code       reflect.Value // the game's own, which the rest must describe
	bodies     int           // how many its code takes
	kinds      []KindID      // of the Params that are bodies
	resultKind KindID
}

func (f *Function) name() string { return f.Name }

// An Effect is the most that a Function does to the world.
type Effect uint8

// The effects.
const (
	Reads Effect = iota
	Edits        // changes bodies, and fails only before it has
	Emits        // may also make events and call other rules
)

// Args holds the arguments of a replaced rule: the first body, any second body,
// and any point or pair of numbers.
type Args struct {
	Body, Other Body
	Point       geom.Point
}

func (f *Function) define(g *Game) error {
	if f.run == nil || f.code.IsNil() {
		return errors.New("make it with NewAction or NewQuery, from a function")
	}
	f.kinds = nil
	for _, p := range f.Params {
		if p.Type != param.Object {
			break
		}
		kind, err := g.Kind(p.Of)
		if err != nil {
			return err
		}
		f.kinds = append(f.kinds, kind.id)
	}
	if len(f.kinds) == 0 || len(f.kinds) != f.bodies {
		return errors.New("its Params must start with the bodies that its code takes")
	}
	if !isPoint(f.Params[f.bodies:]) {
		return errors.New("only a point or two numbers may follow the bodies in its Params")
	}
	if !f.describesResult() {
		return errors.New("its Result is not what its code returns")
	}
	if f.Result != nil && f.Result.Type == param.Object {
		kind, err := g.Kind(f.Result.Of)
		if err != nil {
			return err
		}
		f.resultKind = kind.id
	}
	return nil
}

// isPoint reports whether Args.Point can hold the given parameters.
func isPoint(params []param.Param) bool {
	if len(params) == 2 {
		return params[0].IsNumber() && params[1].IsNumber()
	}
	return len(params) == 0 || len(params) == 1 && params[0].Type == param.Point
}

func (f *Function) describesResult() bool {
	code := f.code.Type()
	if f.Result == nil || code.NumOut() == 0 {
		return f.Result == nil && code.NumOut() == 0
	}
	kinds := map[param.Type]reflect.Kind{
		param.Boolean: reflect.Bool, param.Points: reflect.Slice, param.Choice: reflect.Int, param.Object: reflect.Int,
	}
	return kinds[f.Result.Type] == code.Out(0).Kind()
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
	run := func() { result = f.run(w.now, args) }
	if f.Effect == Emits {
		err = w.atomically(run)
	} else {
		err = w.try(run)
	}
	if err == nil && f.Effect == Edits {
		args.Body.noteStart()
	}
	return result, err
}

func (f *Function) arguments(values []any) (args Args, err error) {
	if len(values) > len(f.Params) {
		return args, fmt.Errorf("%s: got %d arguments, want %d", f.Name, len(values), len(f.Params))
	}
	if len(values) > 0 {
		args.Body, _ = values[0].(Body)
	}
	nextNumber := &args.Point.X
	for i := range f.Params {
		var value any
		if i < len(values) {
			value = values[i]
		}
		value, err := CheckValue(args.Body.w, &f.Params[i], value)
		if err != nil {
			return args, fmt.Errorf("%s: %s: %w", f.Name, f.Params[i].Name, err)
		}
		switch v := value.(type) {
		case Body:
			if i > 0 {
				args.Other = v
			}
		case float64:
			*nextNumber = v
			nextNumber = &args.Point.Y
		case geom.Point:
			args.Point = v
		}
	}
	return args, nil
}
