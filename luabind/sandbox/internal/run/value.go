package run

import (
	"fmt"
	"maps"
	"reflect"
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
	switch value := v.(type) {
	case lua.LString:
		return v
	case lua.LNumber:
		return lua.LString(number.Format(float64(value)))
	case lua.LBool, *lua.LNilType:
		return lua.LString(v.String())
	default:
		return lua.LString(v.Type().String() + ": " + Address(L, v))
	}
}

// addresses numbers objects as they are first printed, so that output is the same on every run.
type addresses struct {
	known   map[weak.Pointer[byte]]int
	last    int
	sweepAt int // the size at which to forget the objects that are gone
}

// Address returns what stands for the address of a table, function, userdata or coroutine, as in "0x00000001".
func Address(L *lua.LState, object lua.LValue) string {
	a := &StateOf(L).addresses
	if len(a.known) > a.sweepAt {
		maps.DeleteFunc(a.known, func(p weak.Pointer[byte], _ int) bool { return p.Value() == nil })
		a.sweepAt = 2*len(a.known) + 1000
	}
	key := weak.Make((*byte)(reflect.ValueOf(object).UnsafePointer())) // its first byte, whatever its type
	if a.known[key] == 0 {
		a.last++
		a.known[key] = a.last
	}
	return fmt.Sprintf("0x%08x", a.known[key])
}
