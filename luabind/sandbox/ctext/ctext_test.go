package ctext_test

import (
	"math"
	"strings"
	"testing"

	"simrepl/luabind/sandbox/ctext"
)

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"0.1", " -0x1.8p3\r", "1e999", "010", "123456789012345678"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		x, ok := ctext.ParseNumber(text)
		if !ok {
			return
		}
		printed := string(ctext.AppendNumber(nil, x))
		if y, ok := ctext.ParseNumber(printed); !ok || math.Abs(x) < 1e308 && math.Abs(y-x) > math.Abs(x)*1e-13 {
			t.Errorf("%q is %v, prints as %q, and reads back as %v", text, x, printed, y)
		}
	})
}

func FuzzSpec(f *testing.F) {
	f.Add("-+#099.99f!", -1e308)
	f.Add("#.0g", 100.0)
	f.Add("05x", -1.0)
	f.Fuzz(func(t *testing.T, format string, x float64) {
		spec, rest, err := ctext.ParseSpec(format)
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
