// Package vm holds every reach into gopher-lua's private parts: the fields of
// its states, call frames and tables, its instruction format, and the way that
// it switches stacks. Check all of it before moving to another version.
package vm

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// These types repeat the first fields of gopher-lua's.
// TestPrivateFields holds them against the module's own.
type (
	stateFields struct {
		_     *lua.Global
		_     *lua.LState
		_     *lua.LTable
		_     func(*lua.LState)
		_     bool
		_     lua.Options
		_     int32
		reg   *registryFields
		_     interface{ IsEmpty() bool }
		_     unsafe.Pointer
		frame *frameFields
	}
	registryFields struct {
		array []lua.LValue
		top   int
	}
	debugFields struct{ frame *frameFields }
	frameFields struct {
		_         int
		fn        *lua.LFunction
		parent    *frameFields
		pc        int // of the instruction after the one being run
		_         int
		localBase int
		_, _      int
		nRet      int
		tailCall  int
	}
	tableFields struct {
		_     lua.LValue
		array []lua.LValue // from position 1; an empty slot holds lua.LNil
		_     map[lua.LValue]lua.LValue
		_     map[string]lua.LValue
		keys  []lua.LValue       // of the hash part, in the order first set, removed ones too
		k2i   map[lua.LValue]int // the inverse of keys
	}
)

func insideState(L *lua.LState) *stateFields     { return (*stateFields)(unsafe.Pointer(L)) }
func insideDebug(debug *lua.Debug) *debugFields  { return (*debugFields)(unsafe.Pointer(debug)) }
func insideTable(table *lua.LTable) *tableFields { return (*tableFields)(unsafe.Pointer(table)) }

// String returns bytes as a string without copying them. They must never change again.
func String(bytes []byte) lua.LString {
	return lua.LString(unsafe.String(unsafe.SliceData(bytes), len(bytes)))
}
