package run

import (
	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
)

// NewCoroutine returns a suspended coroutine for fn. It overwrites the running function's arguments.
func NewCoroutine(L *lua.LState, fn *lua.LFunction) *lua.LState {
	const stackBytes = 16 << 10
	s := StateOf(L)
	if s.coroutineEntry == nil {
		// Resuming resets the error handler, so begin sets it from the inside. The
		// frame also lets a body end in a tail call to yield.
		entry, err := s.LoadBundled("return begin()(...)", "coroutine")
		if err != nil {
			Raise(L, err)
		}
		entry.Env = L.CreateTable(0, 1)
		entry.Env.RawSetString("begin", L.NewFunction(beginCoroutine))
		s.coroutineEntry = entry
	}
	SpendMemory(L, stackBytes)
	co := s.newThread(vm.NewCoroutine(L, s.coroutineEntry))
	co.function = fn
	co.wanted = lua.MultRet
	return co.L
}

func beginCoroutine(L *lua.LState) int {
	t := threadOf(L)
	L.Panic = t.onError
	return Push(L, t.function)
}

// coroutine returns the coroutine that t is working for, or nil.
func (t *thread) coroutine() *thread {
	for t != nil && t.function == nil {
		t = t.below
	}
	return t
}

// Running returns the coroutine that L is working for, or lua.LNil.
func Running(L *lua.LState) lua.LValue {
	if co := threadOf(L).coroutine(); co != nil {
		return co.L
	}
	return lua.LNil
}

// Status returns what coroutine.status does.
func Status(co *lua.LState) string {
	t := threadOf(co)
	switch {
	case co.Dead:
		return "dead"
	case t == t.state.running.coroutine():
		return "running"
	case t.below != nil:
		return "normal"
	default:
		return "suspended"
	}
}

// Resume resumes co, the first value on L's stack, with the others, and pushes count
// results. It returns an error that a script may see, and raises any other.
func Resume(L, co *lua.LState) (count int, e *Error) {
	t := threadOf(L)
	count, e = t.resume(threadOf(co), true)
	if e != nil && e.fatal {
		t.throw(e)
	}
	return count, e
}

// Wrap returns a function that resumes co, and raises its errors.
func Wrap(co *lua.LState) lua.LGFunction {
	return func(L *lua.LState) int {
		t := threadOf(L)
		L.Insert(co, 1)
		count, e := t.resume(threadOf(co), t.caught)
		if e != nil {
			if text, ok := AsString(e.value); ok {
				e.value = lua.LString(t.frame(1).prefix() + text)
			}
			t.throw(e)
		}
		return count
	}
}

func (t *thread) resume(co *thread, caught bool) (count int, failure *Error) {
	if status := Status(co.L); status != "suspended" {
		return 0, t.errorAt(frame{}, "cannot resume "+status+" coroutine")
	}
	if co.wanted != lua.MultRet {
		t.L.SetTop(1 + co.wanted) // gopher-lua would leave missing values unset
	}
	nesting := t.state.nextNesting()
	if nesting > MaxNesting {
		return 0, t.overflow()
	}
	t.state.enter(co, nesting, caught)
	defer t.state.leave(co)
	defer func() {
		if t.failure != nil {
			return // the resumer's own stack overflowed
		}
		if value := recover(); value != nil {
			failure = co.recovered(value)
			co.failure = nil
			co.L.Dead = true
			t.L.G.CurrentThread = t.L
		}
	}()
	return vm.Resume(t.L), nil
}

// Yield is coroutine.yield. It works only when the interpreter calls it directly.
func Yield(L *lua.LState) int {
	t := threadOf(L)
	if t.function == nil || !vm.CanYield() {
		e := t.errorAt(frame{}, "attempt to yield across metamethod/C-call boundary")
		e.hint = "a coroutine cannot yield from inside pcall, a metamethod, an iterator, " +
			"or a function that the program calls back"
		if t.coroutine() == nil {
			e.hint = "only a coroutine can yield"
		}
		t.throw(e)
	}
	t.wanted = vm.WantedResults(L)
	return -1
}
