package stdlib

import (
	"errors"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/limit"
	"simrepl/luabind/sandbox/internal/run"
)

// try runs body with some arguments and a small budget. It may raise any error but an internal one.
func try(t *testing.T, body func(L *lua.LState), args ...lua.LValue) {
	meter := limit.NewMeter(limit.Limits{MaxInstructions: 100_000})
	defer meter.Close()
	state := run.New(meter)
	defer state.L.Close()
	Open(state, Options{})
	err := state.Try(state.L, func(L *lua.LState) {
		run.Push(L, args...)
		body(L)
	})
	if errors.Is(err, run.ErrInternal) {
		t.Error(err)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("Red (fast) bird", "%f[%a](%a+)%s*(%b())()")
	f.Add("a-b", "^([%w-_]-)[^]%]]?%1$")
	f.Add("%", "[!-%%]")
	f.Fuzz(func(t *testing.T, subject, pattern string) {
		try(t, func(L *lua.LState) {
			m := newMatcher(L, true)
			if !m.find(0) {
				return
			}
			for i, c := range append(m.captures, capture{start: m.start, end: m.end}) {
				if c.start < m.start || c.start > c.end || c.end > m.end || m.end > len(subject) {
					t.Errorf("capture %d is %+v, in a match from %d to %d", i, c, m.start, m.end)
				}
			}
		}, lua.LString(subject), lua.LString(pattern))
	})
}

func FuzzConversion(f *testing.F) {
	f.Add("-+#099.99f!", -1e308)
	f.Add("#.0g", 100.0)
	f.Add("05x", -1.0)
	f.Fuzz(func(t *testing.T, format string, x float64) {
		try(t, func(L *lua.LState) {
			out := run.NewBuffer(L, 0)
			if rest := addConversion(&out, format, 1); !strings.HasSuffix(format, rest) {
				t.Errorf("%q leaves %q", format, rest)
			}
			if len(out.Bytes) > 512 {
				t.Errorf("%q gives %d bytes", format, len(out.Bytes))
			}
		}, lua.LNumber(x))
	})
}
