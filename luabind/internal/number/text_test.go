package number_test

import (
	"math"
	"testing"

	"simrepl/luabind/internal/number"
)

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"0.1", " -0x1.8p3\r", "1e999", "010", "123456789012345678"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		x, ok := number.Parse(text)
		if !ok {
			return
		}
		printed := number.Format(x)
		if y, ok := number.Parse(printed); !ok || math.Abs(x) < 1e308 && math.Abs(y-x) > math.Abs(x)*1e-13 {
			t.Errorf("%q is %v, prints as %q, and reads back as %v", text, x, printed, y)
		}
	})
}
