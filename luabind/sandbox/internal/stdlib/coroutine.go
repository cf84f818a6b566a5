package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/internal/run"
)

func (lib *Library) openCoroutine() {
	lib.open("coroutine", functions{
		{"create", coroutineCreate}, {"resume", coroutineResume}, {"running", coroutineRunning},
		{"status", coroutineStatus}, {"wrap", coroutineWrap}, {"yield", run.Yield},
	})
}

// newCoroutine makes a coroutine of the first argument.
func newCoroutine(L *lua.LState) *lua.LState {
	fn, ok := L.Get(1).(*lua.LFunction)
	if !ok || fn.IsG {
		badArgument(L, 1, "Lua function expected")
	}
	return run.NewCoroutine(L, fn)
}

func argCoroutine(L *lua.LState) *lua.LState {
	co, ok := L.Get(1).(*lua.LState)
	if !ok {
		badArgument(L, 1, "coroutine expected")
	}
	return co
}

func coroutineCreate(L *lua.LState) int  { return run.Push(L, newCoroutine(L)) }
func coroutineWrap(L *lua.LState) int    { return run.Push(L, L.NewFunction(run.Wrap(newCoroutine(L)))) }
func coroutineRunning(L *lua.LState) int { return run.Push(L, run.Running(L)) }
func coroutineStatus(L *lua.LState) int  { return run.Push(L, lua.LString(run.Status(argCoroutine(L)))) }

func coroutineResume(L *lua.LState) int {
	count, e := run.Resume(L, argCoroutine(L))
	if e != nil {
		return run.Push(L, lua.LFalse, e.Value())
	}
	L.Replace(1, lua.LTrue)
	return count + 1
}
