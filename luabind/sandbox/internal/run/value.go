package run

import (
	"fmt"
	"maps"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/number"
)

// TypeName returns the type of v as error messages give it.
func TypeName(v lua.LValue) string {
	if data, ok := v.(*lua.LUserData); ok {
		if named, ok := data.Value.(interface{ TypeName() string }); ok {
			return named.TypeName()
		}
	}
	return v.Type().String()
}

// AsNumber converts as arithmetic does.
func AsNumber(v lua.LValue) (float64, bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		return number.Parse(string(v))
	}
	return 0, false
}

// AsString converts as concatenation does.
func AsString(v lua.LValue) (string, bool) {
	switch v := v.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return number.Format(float64(v)), true
	}
	return "", false
}

// ToString is Describe for Go code, which needs the result to be text.
func ToString(L *lua.LState, v lua.LValue) string {
	text, ok := AsString(Describe(L, v))
	if !ok {
		Fail(L, "'__tostring' must return a string")
	}
	return text
}

// Describe returns what tostring does. It may call __tostring, which may return anything.
func Describe(L *lua.LState, v lua.LValue) lua.LValue {
	if handler := L.GetMetaField(v, "__tostring"); handler != lua.LNil {
		return Call(L, handler, v)
	}
	var address string
	switch value := v.(type) {
	case lua.LString:
		return v
	case lua.LNumber:
		return lua.LString(number.Format(float64(value)))
	case *lua.LTable:
		address = Address(L, value)
	case *lua.LFunction:
		address = Address(L, value)
	case *lua.LUserData:
		address = Address(L, value)
	case *lua.LState:
		address = Address(L, value)
	default:
		return lua.LString(v.String())
	}
	return lua.LString(v.Type().String() + ": " + address)
}

// addresses numbers objects as they are first printed, so that output is the same on every run.
type addresses struct {
	known   map[reference]int
	last    int
	sweepAt int // the size at which to forget the objects that are gone
}

// A reference identifies an object without keeping it alive.
type reference interface{ isGone() bool }

type weakReference[T any] struct{ weak.Pointer[T] }

func (r weakReference[T]) isGone() bool { return r.Value() == nil }

// Address returns what stands for an object's address, as in "0x00000001".
func Address[T any](L *lua.LState, object *T) string {
	a := &StateOf(L).addresses
	if len(a.known) > a.sweepAt {
		maps.DeleteFunc(a.known, func(r reference, _ int) bool { return r.isGone() })
		a.sweepAt = 2*len(a.known) + 1000
	}
	key := weakReference[T]{weak.Make(object)}
	if a.known[key] == 0 {
		a.last++
		a.known[key] = a.last
	}
	return fmt.Sprintf("0x%08x", a.known[key])
}
