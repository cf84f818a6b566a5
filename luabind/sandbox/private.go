package sandbox

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// These types repeat the first fields of gopher-lua's, which it keeps private.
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
		_         unsafe.Pointer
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
func insideFrame(d *lua.Debug) *frameFields      { return (*debugFields)(unsafe.Pointer(d)).frame }
func insideTable(table *lua.LTable) *tableFields { return (*tableFields)(unsafe.Pointer(table)) }
