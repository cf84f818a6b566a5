package run

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
)

const (
	maxCallDepth = 10_000
	// MaxNesting bounds protected calls and coroutines that are inside one another.
	MaxNesting = 200
)

// A thread is a Lua stack: a coroutine, or a worker that runs one protected call at a time.
//
// An error makes gopher-lua close every upvalue on the stack where it happens,
// even those of functions that outlive it. With a stack of its own for each
// protected call, that is just right.
type thread struct {
	L       *lua.LState
	state   *State
	onError func(*lua.LState) // t.handleError, bound once

	below   *thread // the one that waits for this one
	nesting int
	caught  bool                // a script will catch any error, so it needs no report
	body    func(L *lua.LState) // what Try runs
	failure *Error              // set while an error unwinds this stack

	function *lua.LFunction // of a coroutine
	wanted   int            // how many results its pending yield should return
}

func (s *State) newThread(L *lua.LState) *thread {
	t := &thread{L: L, state: s}
	t.onError = t.handleError
	L.Panic = t.onError
	vm.Attach(L, s.Meter, t)
	return t
}

func threadOf(L *lua.LState) *thread { return vm.HookOf(L).Owner.(*thread) }

// nextNesting returns the nesting of a thread that starts now. One that waits
// with a deep stack counts for more, as 200 full ones would overflow Go's own.
func (s *State) nextNesting() int {
	const free, deep, heavy = 4, 250, 20
	t := s.running
	if t == nil {
		return 1
	}
	if t.nesting > free {
		if _, isDeep := t.L.GetStack(deep); isDeep {
			return t.nesting + heavy
		}
	}
	return t.nesting + 1
}

// enter makes t the running thread.
func (s *State) enter(t *thread, nesting int, caught bool) {
	t.below = s.running
	t.nesting = nesting
	t.caught = caught
	s.running = t
}

func (s *State) leave(t *thread) {
	s.running = t.below
	t.below = nil
}

// worker returns an idle thread. Outside Lua it is the one for s.L.
func (s *State) worker() *thread {
	last := len(s.spare) - 1
	if last < 0 {
		return s.newThread(vm.NewStack(s.L))
	}
	t := s.spare[last]
	s.spare = s.spare[:last]
	return t
}

// protect runs body on a worker. If body is nil, it calls the function and
// arguments that fill the caller's stack, and replaces them with the results.
func (s *State) protect(caller *lua.LState, body func(*lua.LState), caught bool) *Error {
	const mostSpare = 16 // their stacks never shrink
	nesting := s.nextNesting()
	if nesting > MaxNesting {
		return s.running.overflow()
	}
	t := s.worker()
	s.enter(t, nesting, caught)
	t.body = body
	t.L.Push(s.protectedEntry)
	count := 0
	if body == nil {
		count = caller.GetTop()
		caller.XMoveTo(t.L, count)
	}
	err := t.L.PCall(count, lua.MultRet, nil)
	s.leave(t)
	t.body = nil
	t.failure = nil
	if nesting <= mostSpare {
		s.spare = append(s.spare, t)
	}
	if err != nil {
		return t.recovered(err)
	}
	if body == nil {
		t.L.XMoveTo(caller, t.L.GetTop())
	}
	return nil
}

// enterProtected is the first frame on a worker's stack.
func enterProtected(L *lua.LState) int {
	t := threadOf(L)
	L.Panic = t.onError // PCall has just replaced it
	defer t.catchGoPanic()
	if t.body != nil {
		t.body(L)
		return 0
	}
	L.Call(L.GetTop()-1, lua.MultRet)
	return L.GetTop()
}

func (t *thread) catchGoPanic() {
	if t.failure != nil {
		return
	}
	if value := recover(); value != nil {
		t.throw(t.recovered(value))
	}
}

// throw unwinds t's stack with an error.
func (t *thread) throw(e *Error) {
	t.failure = e
	t.L.Panic = t.onError
	t.L.Error(lua.LNil, 0) // closes the upvalues, and calls handleError
}

// handleError is called by gopher-lua for every error, with its value on top of the stack.
func (t *thread) handleError(L *lua.LState) {
	if L != t.L { // a coroutine that t resumed had a Go panic, and this is its text
		failed := threadOf(L)
		failed.throw(failed.recovered(L.Get(-1)))
	}
	if t.failure == nil {
		t.failure = t.explain(L.Get(-1))
	}
	L.Parent = nil // so that a coroutine's panic reaches resume as it is
	// With a StackTrace given, PCall does not build one, which can take seconds.
	panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: t.failure.value, StackTrace: "-", Cause: t.failure})
}

// recovered returns the Error for the value of a panic.
func (t *thread) recovered(value any) *Error {
	if raised, ok := value.(*lua.ApiError); ok {
		if e, ok := raised.Cause.(*Error); ok { //nolint:errorlint // handleError put it there
			return e
		}
	}
	text := fmt.Sprint(value)
	// Gopher-lua panics when it has no room for a frame, and when it reports an
	// overflow in a function that has yet to start.
	if text == "lua callstack overflow" || t.frame(0).PC < 0 {
		return t.overflow()
	}
	return t.goError(fmt.Errorf("%w: %s", ErrInternal, text))
}

func (t *thread) overflow() *Error {
	e := t.errorAt(t.userFrame(), "stack overflow")
	e.hint = fmt.Sprintf("does a function call itself without end? Calls may nest %d deep, and pcall and coroutines %d",
		maxCallDepth, MaxNesting)
	return e
}

// Try runs body under protection, for the host. The error is an *Error.
func (s *State) Try(L *lua.LState, body func(L *lua.LState)) error {
	e := s.protect(L, body, false)
	if s.running == nil {
		if err := s.Flush(); err != nil && e == nil {
			e = threadOf(s.L).goError(err)
		}
	}
	if e == nil {
		return nil
	}
	return s.withMessage(e)
}

// Catch makes the call that fills L's stack, and leaves its results there. It
// returns an error that a script may see, and raises any other.
func Catch(L *lua.LState) *Error {
	t := threadOf(L)
	vm.Spend(L, L.GetTop())
	e := t.state.protect(L, nil, true)
	if e != nil && e.fatal {
		t.throw(e)
	}
	return e
}
