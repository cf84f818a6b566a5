package sandbox

import (
	"context"
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

const (
	maxCallDepth = 10_000
	// maxNesting bounds protected calls and coroutines that are inside one another.
	maxNesting = 200
)

// A thread is a Lua stack: a coroutine, or a worker that runs one protected call at a time.
//
// An error makes gopher-lua close every upvalue on the stack where it happens,
// even those of functions that outlive it. With a stack of its own for each
// protected call, that is just right.
//
// A thread is also its stack's context, which is asked before each instruction.
type thread struct {
	context.Context
	L       *lua.LState
	sandbox *Sandbox
	meter   *Meter
	onError func(*lua.LState) // t.handleError, bound once

	lostSign int // the register that should hold -0 after this instruction, or 0

	below   *thread // the one that waits for this one
	nesting int
	caught  bool                // a script will catch any error, so it needs no report
	body    func(L *lua.LState) // what Try runs
	failure *Error              // set while an error unwinds this stack

	function *lua.LFunction // of a coroutine
	wanted   int            // how many results its pending yield should return
}

func workerOptions() lua.Options {
	const ownFrames = 16
	return lua.Options{
		CallStackSize: maxCallDepth + ownFrames, MinimizeStackMemory: true, SkipOpenLibs: true,
		RegistrySize: 128, RegistryGrowStep: 8192, RegistryMaxSize: 1 << 20,
	}
}

func (s *Sandbox) adopt(L *lua.LState) *thread {
	t := &thread{Context: context.Background(), L: L, sandbox: s, meter: s.meter}
	t.onError = t.handleError
	L.Panic = t.onError
	L.SetContext(t)
	return t
}

func threadOf(L *lua.LState) *thread   { return L.Context().(*thread) }
func sandboxOf(L *lua.LState) *Sandbox { return threadOf(L).sandbox }

// spend charges a library function's work to the meter.
func spend(L *lua.LState, n int) {
	if err := threadOf(L).meter.Spend(n); err != nil {
		Raise(L, err)
	}
}

// bytesPerInstruction prices the copying and scanning of text.
const bytesPerInstruction = 16

// reserve charges for a string or buffer that is about to be made.
func reserve(L *lua.LState, bytes int) {
	if err := threadOf(L).meter.Reserve(bytes); err != nil {
		Raise(L, err)
	}
	spend(L, bytes/bytesPerInstruction)
}

// start makes t the running thread. It returns false if threads nest too deeply.
func (s *Sandbox) start(t *thread, caught bool) bool {
	nesting := 1
	if s.running != nil {
		nesting = s.running.nesting + s.running.weight()
	}
	if nesting > maxNesting {
		return false
	}
	t.below, t.nesting, t.caught, s.running = s.running, nesting, caught, t
	return true
}

// weight is what t counts for in maxNesting. A deep stack counts for more, as
// 200 full ones would overflow Go's own.
func (t *thread) weight() int {
	const free, deep, heavy = 4, 250, 20
	if t.nesting > free {
		if _, isDeep := t.L.GetStack(deep); isDeep {
			return heavy
		}
	}
	return 1
}

func (s *Sandbox) finish(t *thread) { s.running, t.below = t.below, nil }

// worker returns an idle thread. Outside Lua it is the one for s.L.
func (s *Sandbox) worker() *thread {
	if n := len(s.spare) - 1; n >= 0 {
		t := s.spare[n]
		s.spare = s.spare[:n]
		return t
	}
	ctx := s.L.RemoveContext() // or NewThread would derive from it
	L, _ := s.L.NewThread()
	s.L.SetContext(ctx)
	return s.adopt(L)
}

// protect runs body on a worker. If body is nil, it calls the function and
// arguments that fill the caller's stack, and replaces them with the results.
func (s *Sandbox) protect(caller *lua.LState, body func(*lua.LState), caught bool) *Error {
	t := s.worker()
	if !s.start(t, caught) {
		s.spare = append(s.spare, t)
		return s.running.overflow()
	}
	t.body = body
	t.L.Push(s.entry)
	count := 0
	if body == nil {
		count = caller.GetTop()
		caller.XMoveTo(t.L, count)
	}
	err := t.L.PCall(count, lua.MultRet, nil)
	s.finish(t)
	const mostSpare = 16 // their stacks never shrink
	if t.body, t.failure = nil, nil; t.nesting <= mostSpare {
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
	t.failure, t.L.Panic = e, t.onError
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

// ErrInternal is behind the Error for a Go panic, which is a fault in the host
// and never in the script. No script can catch it.
var ErrInternal = errors.New("internal error")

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
	if text == "lua callstack overflow" || t.frame(0).isStarting() {
		return t.overflow()
	}
	return t.goError(fmt.Errorf("%w: %s", ErrInternal, text))
}

func (t *thread) overflow() *Error {
	e := t.newError(lua.LString(t.userFrame().prefix()+"stack overflow"), nil)
	e.hint = fmt.Sprintf("does a function call itself without end? Calls may nest %d deep, and pcall and coroutines %d", maxCallDepth, maxNesting)
	return e
}

// Try runs body under protection, from a host function or, with s.L, from
// outside Lua. Body gets a thread with an empty stack, and must use that one,
// not L; plain calls on it cost no more than usual. A yield across Try is
// refused. The error is an *Error.
func (s *Sandbox) Try(L *lua.LState, body func(L *lua.LState)) error {
	e := s.protect(L, body, false)
	if s.running == nil {
		if err := s.io.settle(); err != nil && e == nil {
			e = threadOf(s.L).goError(err)
		}
	}
	if e == nil {
		return nil
	}
	s.describeValue(e)
	return e
}

// Call calls fn under protection. The error is an *Error.
func (s *Sandbox) Call(fn lua.LValue, args ...lua.LValue) (results []lua.LValue, err error) {
	err = s.Try(s.L, func(L *lua.LState) {
		if L.Push(fn); fn.Type() != lua.LTFunction && L.GetMetaField(fn, "__call") == lua.LNil {
			fail(L, "attempt to call a %s value", TypeName(fn))
		}
		L.Call(push(L, args...), lua.MultRet)
		for i := 1; i <= L.GetTop(); i++ {
			results = append(results, L.Get(i))
		}
	})
	return results, err
}

func basePCall(L *lua.LState) int {
	argAny(L, 1)
	if e := catch(L); e != nil {
		return push(L, lua.LFalse, e.Value())
	}
	L.Insert(lua.LTrue, 1)
	return L.GetTop()
}

func baseXPCall(L *lua.LState) int {
	handler := argAny(L, 2)
	L.SetTop(1)
	e := catch(L)
	if e == nil {
		L.Insert(lua.LTrue, 1)
		return L.GetTop()
	}
	// Lua hands a handler its own error, until that too overflows the stack.
	for range maxNesting {
		L.SetTop(0)
		push(L, handler, e.Value())
		if e = catch(L); e == nil {
			return push(L, lua.LFalse, L.Get(1))
		}
	}
	return push(L, lua.LFalse, lua.LString("error in error handling"))
}

// catch makes the call that fills L's stack, and returns an error that a script may see.
func catch(L *lua.LState) *Error {
	t := threadOf(L)
	spend(L, L.GetTop())
	e := t.sandbox.protect(L, nil, true)
	if e != nil && e.fatal {
		t.throw(e)
	}
	return e
}
