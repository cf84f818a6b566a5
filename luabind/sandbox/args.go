package sandbox

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/ctext"
)

// push pushes the results of a function, and returns their number.
func push(L *lua.LState, values ...lua.LValue) int {
	for _, v := range values {
		L.Push(v)
	}
	return len(values)
}

// toNumber converts as arithmetic does.
func toNumber(v lua.LValue) (float64, bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		return ctext.ParseNumber(string(v))
	}
	return 0, false
}

// toText converts as concatenation does.
func toText(v lua.LValue) (string, bool) {
	switch v := v.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return FormatNumber(float64(v)), true
	}
	return "", false
}

func badArgument(L *lua.LState, n int, problem string) {
	caller := threadOf(L).frame(1)
	name := caller.callee()
	if name.Kind == "method" {
		if n--; n == 0 {
			fail(L, "calling '%s' on bad self (%s)", name.Text, problem)
		}
	}
	if caller.instruction().Op() == lua.OP_TFORLOOP {
		name.Text = "(for generator)"
	} else if name.Text == "" {
		name.Text = "?"
	}
	fail(L, "bad argument #%d to '%s' (%s)", n, name.Text, problem)
}

func wrongType(L *lua.LState, n int, want string) {
	got := TypeName(L.Get(n))
	if n > L.GetTop() {
		got = "no value"
	}
	badArgument(L, n, fmt.Sprintf("%s expected, got %s", want, got))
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
	x, ok := toNumber(L.Get(n))
	if !ok {
		wrongType(L, n, "number")
	}
	return x
}

// argInt drops any fraction, and brings huge numbers within a range where sums cannot overflow.
func argInt(L *lua.LState, n int) int {
	const largest = 1 << 53
	switch x := argNumber(L, n); {
	case math.Abs(x) <= largest:
		return int(x)
	case x > 0:
		return largest
	default:
		return -largest
	}
}

func argString(L *lua.LState, n int) string {
	text, ok := toText(L.Get(n))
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

// makeRoom checks that a function may return count more values, and grows the
// stack for them in one step.
func makeRoom(L *lua.LState, count int, problem string) {
	const mostResults, few = 250_000, 100
	if count > mostResults {
		fail(L, "%s", problem)
	}
	if count > few {
		spend(L, count)
		top := L.GetTop()
		L.SetTop(top + count)
		L.SetTop(top)
	}
}
