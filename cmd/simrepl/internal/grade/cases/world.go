package cases

import (
	"crypto/sha256"
	"io"
	"slices"
	"strings"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/scripts"
	"simrepl/sim"
)

// A digest stands for what a run printed.
type digest [sha256.Size]byte

// A world is a candidate for a case.
type world struct {
	files     map[string]string // by name
	bodies    *sim.World        // as a program would read them from the files
	expected  []byte
	steps     int
	allowance int64 // of instructions, for a misreading
	right     digest
	wrong     map[*misread.Misreading]digest // of those that have been run on it
}

// save returns the world whose files hold the bodies of w.
func save(game scripts.Game, w *sim.World) (*world, error) {
	names := game.FileNames()
	files := map[string]string{}
	for i, file := range game.Files {
		var text strings.Builder
		if err := w.Save(file, &text); err != nil {
			return nil, err
		}
		files[names[i]] = text.String()
	}
	open := func(name string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(files[name])), nil }
	bodies, err := game.Load(nil, open, names...)
	return &world{files: files, bodies: bodies, wrong: map[*misread.Misreading]digest{}}, err
}

// exposes reports whether m is known to print something other than the right output.
func (w *world) exposes(m *misread.Misreading) bool {
	printed, run := w.wrong[m]
	return run && printed != w.right
}

// areTwins reports whether another misreading is known to print the same as m.
func (w *world) areTwins(m, other *misread.Misreading) bool {
	printed, run := w.wrong[other]
	return other != m && run && printed == w.wrong[m]
}

// twins lists the twins of m among some misreadings.
func (w *world) twins(m *misread.Misreading, among []*misread.Misreading) []*misread.Misreading {
	return slices.DeleteFunc(slices.Clone(among), func(other *misread.Misreading) bool { return !w.areTwins(m, other) })
}

// What a world can be worth for a misreading, if not 0.
const (
	exposed    = 1
	singledOut = 2 // and no other misreading is known to print the same
)

func (w *world) worth(m *misread.Misreading) int {
	if !w.exposes(m) {
		return 0
	}
	for other := range w.wrong {
		if w.areTwins(m, other) {
			return exposed
		}
	}
	return singledOut
}

// gain returns how much w adds to the worth of other worlds.
func (w *world) gain(others []*world) int {
	sum := 0
	for m := range w.wrong {
		best := 0
		for _, other := range others {
			best = max(best, other.worth(m))
		}
		sum += max(w.worth(m)-best, 0)
	}
	return sum
}

// cover picks worlds, the most useful first, until the rest add nothing.
func cover(worlds []*world) []*world {
	var chosen []*world
	byGain := func(a, b *world) int { return a.gain(chosen) - b.gain(chosen) }
	for len(worlds) > 0 {
		best := slices.MaxFunc(worlds, byGain)
		if best.gain(chosen) == 0 {
			break
		}
		chosen = append(chosen, best)
	}
	for i := len(chosen) - 1; i >= 0; i-- { // later picks may have made an earlier one needless
		rest := slices.Concat(chosen[:i], chosen[i+1:])
		if chosen[i].gain(rest) == 0 {
			chosen = rest
		}
	}
	return chosen
}
