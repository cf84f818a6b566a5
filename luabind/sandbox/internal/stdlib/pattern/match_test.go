package pattern_test

import (
	"errors"
	"testing"

	"simrepl/luabind/sandbox/internal/stdlib/pattern"
)

type budget int

func (b *budget) Spend(steps int) error {
	if *b -= budget(steps); *b < 0 {
		return errors.New("spent")
	}
	return nil
}

func FuzzFind(f *testing.F) {
	f.Add("Red (fast) bird", "%f[%a](%a+)%s*(%b())()")
	f.Add("a-b", "^([%w-_]-)[^]%]]?%1$")
	f.Add("%", "[!-%%]")
	f.Fuzz(func(t *testing.T, subject, text string) {
		var m pattern.Matcher
		m.Init(subject, text, true, new(budget(100_000)))
		if found, _ := m.Find(0); !found {
			return
		}
		for i := range max(1, m.Count()) {
			if c, err := m.Capture(i); err == nil &&
				(c.Start < m.Start || c.Start > c.End || c.End > m.End || m.End > len(subject)) {
				t.Errorf("capture %d is %+v, in a match from %d to %d", i, c, m.Start, m.End)
			}
		}
	})
}
