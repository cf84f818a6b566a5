package sandbox

import (
	"runtime"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// coroutines holds what the coroutine library borrows from gopher-lua's, which
// alone can switch stacks.
type coroutines struct {
	wrap, resume lua.LGFunction
	base         *lua.LFunction // the first frame of every coroutine
	resumePC     uintptr        // where a resumed stack enters the interpreter
}

func (s *Sandbox) openCoroutine() {
	lua.OpenCoroutine(s.L)
	stock := s.L.Get(-1).(*lua.LTable)
	s.L.Pop(1)
	s.coroutine.wrap = stock.RawGetString("wrap").(*lua.LFunction).GFunction
	s.coroutine.resume = stock.RawGetString("resume").(*lua.LFunction).GFunction
	s.open("coroutine", library{
		{"create", coroutineCreate}, {"resume", coroutineResume}, {"running", coroutineRunning},
		{"status", coroutineStatus}, {"wrap", coroutineWrap}, {"yield", coroutineYield},
	})
}

// coroutine returns the coroutine that t is working for, or nil.
func (t *thread) coroutine() *thread {
	for t != nil && t.function == nil {
		t = t.below
	}
	return t
}

// newCoroutine makes a coroutine of the first argument.
func newCoroutine(L *lua.LState) *thread {
	fn, ok := L.Get(1).(*lua.LFunction)
	if !ok || fn.IsG {
		badArgument(L, 1, "Lua function expected")
	}
	s := sandboxOf(L)
	if s.coroutine.base == nil {
		// Resuming resets the error handler, so begin sets it from the inside. The
		// frame also lets a body end in a tail call to yield.
		base, err := s.LoadBundled("return begin()(...)", "coroutine")
		if err != nil {
			raiseLoadError(L, err)
		}
		base.Env = s.install(L.CreateTable(0, 1), library{{"begin", beginCoroutine}})
		s.coroutine.base = base
	}
	const stackBytes, growStep = 16 << 10, 1024
	reserve(L, stackBytes)
	L.SetTop(0)
	L.Push(s.coroutine.base)
	ctx, options := L.RemoveContext(), L.Options // a new thread would derive from both
	L.Options.RegistryGrowStep = growStep
	s.coroutine.wrap(L) // unlike a created one, a wrapped thread keeps its frames when it fails
	L.Options = options
	L.SetContext(ctx)
	co := s.adopt(L.Get(-1).(*lua.LFunction).Upvalues[0].Value().(*lua.LState))
	co.function, co.wanted = fn, lua.MultRet
	return co
}

func beginCoroutine(L *lua.LState) int {
	t := threadOf(L)
	L.Panic = t.onError
	return push(L, t.function)
}

func argCoroutine(L *lua.LState) *thread {
	state, ok := L.Get(1).(*lua.LState)
	if !ok {
		badArgument(L, 1, "coroutine expected")
	}
	return threadOf(state)
}

func (t *thread) status() string {
	switch {
	case t.L.Dead:
		return "dead"
	case t == t.sandbox.running.coroutine():
		return "running"
	case t.below != nil:
		return "normal"
	default:
		return "suspended"
	}
}

// resume runs co with the arguments that follow it on t's stack, and pushes count results.
func (t *thread) resume(co *thread, caught bool) (count int, failure *Error) {
	s := t.sandbox
	if status := co.status(); status != "suspended" {
		return 0, t.newError(lua.LString("cannot resume "+status+" coroutine"), nil)
	}
	if co.wanted != lua.MultRet {
		t.L.SetTop(1 + co.wanted) // gopher-lua would leave missing values unset
	}
	if !s.start(co, caught) {
		return 0, t.overflow()
	}
	defer func() {
		defer s.finish(co)
		if t.failure != nil {
			return // the resumer's own stack overflowed
		}
		if value := recover(); value != nil {
			failure = co.recovered(value)
			co.L.Dead, co.failure, t.L.G.CurrentThread = true, nil, t.L
		}
	}()
	return s.coroutine.resume(t.L), nil
}

func coroutineCreate(L *lua.LState) int { return push(L, newCoroutine(L).L) }

func coroutineResume(L *lua.LState) int {
	t := threadOf(L)
	count, e := t.resume(argCoroutine(L), true)
	if e == nil {
		L.Replace(1, lua.LTrue)
		return count + 1
	} else if e.fatal {
		t.throw(e)
	}
	return push(L, lua.LFalse, e.Value())
}

func coroutineWrap(L *lua.LState) int {
	co := newCoroutine(L)
	return push(L, L.NewFunction(func(L *lua.LState) int {
		t := threadOf(L)
		L.Insert(co.L, 1)
		count, e := t.resume(co, t.caught)
		if e != nil {
			if text, ok := toText(e.value); ok {
				e.value = lua.LString(t.frame(1).prefix() + text)
			}
			t.throw(e)
		}
		return count
	}))
}

func coroutineRunning(L *lua.LState) int {
	if co := threadOf(L).coroutine(); co != nil {
		return push(L, co.L)
	}
	return push(L, lua.LNil)
}

func coroutineStatus(L *lua.LState) int { return push(L, lua.LString(argCoroutine(L).status())) }

func coroutineYield(L *lua.LState) int {
	t := threadOf(L)
	if t.function == nil || !t.sandbox.coroutine.canYield() {
		e := t.newError(lua.LString("attempt to yield across metamethod/C-call boundary"), nil)
		e.hint = "a coroutine cannot yield from inside pcall, a metamethod, an iterator, or a function that the program calls back"
		if t.coroutine() == nil {
			e.hint = "only a coroutine can yield"
		}
		t.throw(e)
	}
	debug, _ := L.GetStack(0)
	t.wanted = insideFrame(debug).nRet
	return -1
}

// canYield reports whether yield was called by the interpreter loop that resume
// started. Each metamethod, iterator or callback runs in an inner loop, which a
// yield would leave corrupt, and only Go's stack tells the two apart.
func (c *coroutines) canYield() bool {
	const skip = 6 // Callers, canYield, yield, callGFunction, the instruction, the loop
	var pc [1]uintptr
	runtime.Callers(skip, pc[:])
	if pc[0] != c.resumePC {
		caller, _ := runtime.CallersFrames([]uintptr{pc[0]}).Next()
		if !strings.HasSuffix(caller.Function, ".threadRun") {
			return false
		}
		c.resumePC = pc[0]
	}
	return true
}
