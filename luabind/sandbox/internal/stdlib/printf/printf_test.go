package printf_test

import (
	"strings"
	"testing"

	"simrepl/luabind/sandbox/internal/stdlib/printf"
)

func FuzzSpec(f *testing.F) {
	f.Add("-+#099.99f!", -1e308)
	f.Add("#.0g", 100.0)
	f.Add("05x", -1.0)
	f.Fuzz(func(t *testing.T, format string, x float64) {
		spec, rest, err := printf.ParseSpec(format)
		if !strings.HasSuffix(format, rest) {
			t.Errorf("%q leaves %q", format, rest)
		}
		if err == nil && strings.IndexByte("cdiouxXeEfgG", spec.Verb) >= 0 {
			if text := spec.AppendNumber(nil, x); len(text) > 512 {
				t.Errorf("%q gives %d bytes", format, len(text))
			}
		}
	})
}
