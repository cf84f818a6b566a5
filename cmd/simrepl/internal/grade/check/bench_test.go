package check

import (
	"strings"
	"testing"

	"simrepl/scripts"
)

// BenchmarkCheck times the whole command on the samples. The worst case is a
// wrong last line that nothing explains, since every run is then needed to its end.
func BenchmarkCheck(b *testing.B) {
	for _, game := range scripts.BuiltinGames() {
		h := newHomework(b, game.Name)
		right := h.output("")
		last := strings.LastIndex(right, "Time ")
		for _, c := range []struct{ name, output string }{
			{"match", right},
			{"named", h.output("", "clock_ahead")},
			{"unexplained", right[:last] + "Time 7" + right[last+len("Time "):]},
		} {
			b.Run(game.Name+"/"+c.name, func(b *testing.B) {
				for b.Loop() {
					h.run(c.output)
				}
			})
		}
	}
}
