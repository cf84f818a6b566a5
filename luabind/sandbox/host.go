package sandbox

import (
	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/files"
	"simrepl/luabind/sandbox/limit"
)

type (
	// Limits bounds a run's time, instructions and memory.
	Limits = limit.Limits
	// A Meter enforces Limits and Ctrl-C. It needs no Lua state.
	Meter = limit.Meter
	// A Stop is the error of a stopped Meter. No script can catch it.
	Stop = limit.Stop
	// Files is the file policy. It needs no Lua state.
	Files = files.Policy
	// FileOptions configures Files.
	FileOptions = files.Options
)

// The values of Stop.Reason.
const (
	Interrupted       = limit.Interrupted
	OutOfTime         = limit.OutOfTime
	OutOfInstructions = limit.OutOfInstructions
	OutOfMemory       = limit.OutOfMemory
)

// NewMeter returns a Meter whose clock is running.
func NewMeter(limits Limits) *Meter { return limit.NewMeter(limits) }

// NewFiles returns a file policy, or an error if one of its folders does not exist.
func NewFiles(options FileOptions) (*Files, error) { return files.New(options) }

// A View is the Value of a userdata that pairs, ipairs, next, unpack and the
// table library treat as a table. The # operator, indexing and assignment go
// through the userdata's own metatable. Positions start at 1. A read-only View
// raises its own error in Insert, Remove and Reorder.
type View interface {
	Len(L *lua.LState) int
	// Get returns lua.LNil for an absent key.
	Get(L *lua.LState, key lua.LValue) lua.LValue
	// Next returns the entry after key, the first for lua.LNil, and lua.LNil after the last.
	Next(L *lua.LState, key lua.LValue) (k, v lua.LValue)
	// Insert is called with pos from 1 to Len+1.
	Insert(L *lua.LState, pos int, v lua.LValue)
	// Remove is called with pos from 1 to Len.
	Remove(L *lua.LState, pos int) lua.LValue
	// Reorder moves the item at position order[i] to position i+1.
	Reorder(L *lua.LState, order []int)
}

// Random is the generator behind math.random and math.randomseed.
type Random interface {
	Uint64() uint64
	Seed(int64)
}

// TypeName returns the type of v as error messages give it. A userdata whose
// Value has a method TypeName() string goes by that name.
func TypeName(v lua.LValue) string {
	if data, ok := v.(*lua.LUserData); ok {
		if named, ok := data.Value.(interface{ TypeName() string }); ok {
			return named.TypeName()
		}
	}
	return v.Type().String()
}
