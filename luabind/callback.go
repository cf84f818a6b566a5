package luabind

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/param"
)

// A thrown is a Lua error on its way through Go code that called Lua.
type thrown struct{ panicValue any }

func (t thrown) Error() string { return fmt.Sprint(t.panicValue) }

// Do runs Go code that may call the Lua rules, handlers or wordings of a world.
func (r *Runtime) Do(do func() error) error { return r.protect(r.L, do) }

// protect is Do from the thread L. One protected call serves any number of callbacks.
func (r *Runtime) protect(L *lua.LState, do func() error) (err error) {
	outer := r.thread
	failure := r.Try(L, func(thread *lua.LState) {
		r.thread = thread
		err = do()
		if inLua, ok := errors.AsType[thrown](err); ok {
			panic(inLua.panicValue) // the frames of the callback are still there for the traceback
		}
	})
	r.thread = outer
	if failure == nil {
		return err
	}
	step, inStep := errors.AsType[*sim.StepError](err)
	if inLua, ok := errors.AsType[*sandbox.Error](failure); ok && inStep {
		inLua.Note(step.Context())
	}
	return failure
}

// invoke calls a Lua function inside protect. If w is not nil,
// the function is one of its rules, handlers or wordings.
func (r *Runtime) invoke(w *sim.World, fn *lua.LFunction, args ...lua.LValue) (result lua.LValue, err error) {
	L := r.thread
	outer := r.running
	if L == nil {
		return nil, errors.New("this world has Lua code: call it inside Runtime.Do")
	}
	defer func() {
		r.running = outer
		if result == nil {
			err = thrown{panicValue: recover()}
		}
	}()
	if w != nil {
		r.running = w
	}
	L.Push(fn)
	for _, arg := range args {
		L.Push(arg)
	}
	L.Call(len(args), 1)
	result = L.Get(-1)
	L.Pop(1)
	return result, nil
}

func (r *Runtime) guard(w *sim.World) error {
	if r.running != nil && r.running != w {
		return errors.New("a rule or handler cannot change another world " +
			"(in a fork, w is still the original: use the world of the body or event, such as bird.world)")
	}
	return nil
}

// replacement makes a Lua function the replacement of a rule.
func (r *Runtime) replacement(game *sim.Game, rule *sim.Function, fn *lua.LFunction) *sim.Replacement {
	lifted := liftRule(game, rule, fn)
	wrongResult := "rule " + rule.Name + " returned the wrong value"
	run := func(args *sim.Args) (lua.LValue, error) {
		if lifted != nil {
			if result, ran, err := r.runLifted(lifted, args); ran {
				return result, err
			}
		}
		w := r.world(args.Body.World())
		first := w.body(args.Body)
		switch {
		case len(rule.Params) == 1:
			return r.invoke(w.World, fn, first)
		case rule.Params[1].Type == param.Object:
			return r.invoke(w.World, fn, first, w.body(args.Other))
		case rule.Params[1].Type == param.Point:
			return r.invoke(w.World, fn, first, r.newPoint(args.Point, nil))
		}
		return r.invoke(w.World, fn, first, lua.LNumber(args.Point.X), lua.LNumber(args.Point.Y))
	}
	return &sim.Replacement{Source: sandbox.Where(fn), Handle: fn, Func: func(args sim.Args) (any, error) {
		result, err := run(&args)
		if err != nil || rule.Result == nil || rule.Effect != sim.Reads {
			return nil, err
		}
		value, err := toGo(result, rule.Result.Type)
		return value, named(wrongResult, err)
	}}
}

func (r *Runtime) handler(fn *lua.LFunction) *sim.Handler {
	return &sim.Handler{Source: sandbox.Where(fn), Handle: fn, Func: func(e sim.Event) error {
		_, err := r.invoke(e.World(), fn, r.newEvent(e), r.Wrap(e.World()))
		return err
	}}
}

func (r *Runtime) phrase(fn *lua.LFunction) *sim.Phrase {
	return &sim.Phrase{Handle: fn, Func: func(dst []byte, e sim.Event) ([]byte, error) {
		result, err := r.invoke(e.World(), fn, r.newEvent(e), r.Wrap(e.World()))
		if err != nil || lua.LVIsFalse(result) {
			return dst, err
		}
		text, err := toText(result)
		if err != nil {
			err = fmt.Errorf("wording.%s (%s) returned the wrong value: %w or false", e.Kind(), sandbox.Where(fn), err)
		}
		return append(dst, text...), err
	}}
}
