// Package run runs Lua on gopher-lua's virtual machine. It loads code, protects
// calls, switches coroutines, stands in for the faulty operators, and explains
// errors. It has no libraries.
package run

import (
	"weak"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/compile"
	"simrepl/luabind/internal/limit"
	"simrepl/luabind/internal/vm"
)

// A State is one Lua state. It belongs to one goroutine.
type State struct {
	L       *lua.LState
	Meter   *limit.Meter
	Globals *lua.LTable // the environment of the next chunk loaded
	// Flush is called whenever the outermost protected call ends.
	Flush func() error
	// OpenError says why the latest io.open failed, for a hint.
	OpenError error

	running        *thread        // nil outside Lua
	spare          []*thread      // for protected calls
	protectedEntry *lua.LFunction // the first frame of every protected call
	coroutineEntry *lua.LFunction // and of every coroutine

	helpers   compile.Helpers
	coercions map[string]*lua.LFunction // the arithmetic metamethods of strings
	addresses addresses
	scratch   []byte // lent to a Buffer
}

// New returns a State with no globals.
func New(meter *limit.Meter) *State {
	const ownFrames = 16
	vm.CapArrays(meter.Limits().MaxMemory)
	L := lua.NewState(lua.Options{
		CallStackSize: maxCallDepth + ownFrames, MinimizeStackMemory: true, SkipOpenLibs: true,
		RegistrySize: 128, RegistryGrowStep: 8192, RegistryMaxSize: 1 << 20,
	})
	L.G.MainThread = L
	L.G.CurrentThread = L
	s := &State{L: L, Meter: meter, Globals: L.G.Global, protectedEntry: L.NewFunction(enterProtected)}
	s.helpers = compile.Helpers{
		Concat: L.NewFunction(concat),
		Modulo: L.NewFunction(modulo),
		Power:  L.NewFunction(power),
		Length: L.NewFunction(length),
		Fill:   L.NewFunction(fill),
	}
	s.addresses.known = map[weak.Pointer[byte]]int{}
	s.spare = []*thread{s.newThread(L)}
	return s
}

// StateOf returns the State that L is a stack of.
func StateOf(L *lua.LState) *State { return threadOf(L).state }

// Push pushes values, and returns their number.
func Push(L *lua.LState, values ...lua.LValue) int {
	for _, v := range values {
		L.Push(v)
	}
	return len(values)
}

// Call calls fn for one result. A Go function runs no instructions, so the call itself counts as one.
func Call(L *lua.LState, fn lua.LValue, args ...lua.LValue) lua.LValue {
	vm.Spend(L, 1)
	L.Push(fn)
	L.Call(Push(L, args...), 1)
	result := L.Get(-1)
	L.Pop(1)
	return result
}
