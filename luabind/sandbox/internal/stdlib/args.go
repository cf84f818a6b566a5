package stdlib

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/internal/run"
)

// These checks are not sim/param's, because Lua's own functions must coerce and
// complain exactly as lua5.1's do: "10" is a number, 10 is a string, a fraction
// is dropped, and scripts match the text of "bad argument #1 to 'f'".

func badArgument(L *lua.LState, n int, problem string) {
	name, isMethod := run.CalledAs(L)
	if isMethod {
		n--
	}
	if n == 0 {
		run.Fail(L, "calling '%s' on bad self (%s)", name, problem)
	}
	run.Fail(L, "bad argument #%d to '%s' (%s)", n, name, problem)
}

func wrongType(L *lua.LState, n int, want string) {
	got := run.TypeName(L.Get(n))
	if n > L.GetTop() {
		got = "no value"
	}
	badArgument(L, n, want+" expected, got "+got)
}

func argAny(L *lua.LState, n int) lua.LValue {
	if n > L.GetTop() {
		badArgument(L, n, "value expected")
	}
	return L.Get(n)
}

// arg returns an argument of exactly one type.
func arg[T lua.LValue](L *lua.LState, n int, want string) T {
	v, ok := L.Get(n).(T)
	if !ok {
		wrongType(L, n, want)
	}
	return v
}

func argTable(L *lua.LState, n int) *lua.LTable       { return arg[*lua.LTable](L, n, "table") }
func argFunction(L *lua.LState, n int) *lua.LFunction { return arg[*lua.LFunction](L, n, "function") }

func argNumber(L *lua.LState, n int) float64 {
	x, ok := run.AsNumber(L.Get(n))
	if !ok {
		wrongType(L, n, "number")
	}
	return x
}

// argInt drops any fraction, and brings huge numbers within a range where sums cannot overflow.
func argInt(L *lua.LState, n int) int {
	const largest = 1 << 53
	x := argNumber(L, n)
	switch {
	case math.Abs(x) <= largest:
		return int(x)
	case x > 0:
		return largest
	default:
		return -largest
	}
}

func argString(L *lua.LState, n int) string {
	text, ok := run.AsString(L.Get(n))
	if !ok {
		wrongType(L, n, "string")
	}
	return text
}

// argPath returns the name of a file or module.
func argPath(L *lua.LState, n int) string {
	const longest = 4096
	path := argString(L, n)
	if len(path) > longest {
		badArgument(L, n, "name too long")
	}
	return path
}

func optInt(L *lua.LState, n, absent int) int {
	if L.Get(n) == lua.LNil {
		return absent
	}
	return argInt(L, n)
}

func optString(L *lua.LState, n int, absent string) string {
	if L.Get(n) == lua.LNil {
		return absent
	}
	return argString(L, n)
}
