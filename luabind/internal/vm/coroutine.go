package vm

import (
	"runtime"
	"strings"
	"sync/atomic"

	lua "github.com/yuin/gopher-lua"
)

// Only gopher-lua's own coroutine library can switch stacks.
var stockWrap, stockResume = stockCoroutines()

func stockCoroutines() (wrap, resume lua.LGFunction) {
	L := lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 1, RegistrySize: 128})
	defer L.Close()
	lua.OpenCoroutine(L)
	stock := L.CheckTable(-1)
	find := func(name string) lua.LGFunction { return stock.RawGetString(name).(*lua.LFunction).GFunction }
	return find("wrap"), find("resume")
}

// NewStack returns an empty stack that shares L's globals, and has no Hook yet.
func NewStack(L *lua.LState) *lua.LState {
	hook := L.RemoveContext() // or the new stack's context would derive from it
	stack, _ := L.NewThread()
	L.SetContext(hook)
	return stack
}

// NewCoroutine returns a suspended stack that will call fn, and has no Hook yet.
// It overwrites the running function's arguments.
func NewCoroutine(L *lua.LState, fn *lua.LFunction) *lua.LState {
	const growStep = 1024
	L.SetTop(0)
	L.Push(fn)
	// The new stack would derive from both of these.
	hook := L.RemoveContext()
	options := L.Options
	L.Options.RegistryGrowStep = growStep
	stockWrap(L) // unlike a created one, a wrapped thread keeps its frames when it fails
	L.Options = options
	L.SetContext(hook)
	return L.CheckFunction(-1).Upvalues[0].Value().(*lua.LState)
}

// Resume resumes L's first argument with the others, pushes its results, and returns their number.
func Resume(L *lua.LState) int { return stockResume(L) }

// WantedResults returns how many results the running function's caller takes, or lua.MultRet.
func WantedResults(L *lua.LState) int { return insideState(L).frame.nRet }

// resumePC is where a resumed stack enters the interpreter, once that has been seen.
var resumePC atomic.Uintptr

// CanYield reports whether its caller, a lua.LGFunction, was called by the
// interpreter loop that Resume started. Each metamethod, iterator or callback
// runs in an inner loop, which a yield would leave corrupt, and only Go's stack
// tells the two apart.
func CanYield() bool {
	const skip = 6 // Callers, CanYield, its caller, callGFunction, the instruction, the loop
	var pc [1]uintptr
	runtime.Callers(skip, pc[:])
	if pc[0] == resumePC.Load() {
		return true
	}
	caller, _ := runtime.CallersFrames([]uintptr{pc[0]}).Next()
	if !strings.HasSuffix(caller.Function, ".threadRun") {
		return false
	}
	resumePC.Store(pc[0])
	return true
}
