package cases

import (
	"crypto/sha256"
	"slices"

	"simrepl/cmd/simrepl/internal/grade/misread"
)

// A digest stands for what a run printed.
type digest [sha256.Size]byte

// A world is a candidate for a case.
type world struct {
	*input
	expected  []byte
	steps     int
	allowance int64 // of instructions, for a misreading
	right     digest
	wrong     map[*misread.Misreading]digest // of those that have been run on it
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

// singlesOut reports whether w exposes m, and no other misreading is known to print the same.
func (w *world) singlesOut(m *misread.Misreading) bool {
	for other := range w.wrong {
		if w.areTwins(m, other) {
			return false
		}
	}
	return w.exposes(m)
}

// worth is 2 if w singles m out, 1 if it only exposes it, and otherwise 0.
func (w *world) worth(m *misread.Misreading) int {
	switch {
	case !w.exposes(m):
		return 0
	case w.singlesOut(m):
		return 2
	}
	return 1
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
	for {
		var best *world
		most := 0
		for _, w := range worlds {
			if gain := w.gain(chosen); gain > most {
				best = w
				most = gain
			}
		}
		if best == nil {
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
