package spatial

import (
	"cmp"
	"math"
)

// maxWindow is the most steps that are planned at a time. They must fit in a stepSet.
const maxWindow = 60

// A stepSet is a set of coming steps: bit k stands for k steps from now.
type stepSet uint64

// after returns the steps later than time t, and how far t is from the nearest step. It has no branch.
func after(t float64) (later stepSet, gap float64) {
	const whole = 0x1p52 // Adding it rounds to a whole number, which is then in the low bits.
	nearest := -min(-min(t, maxWindow), 0) + whole
	gap = nearest - whole - t
	roundedDown := math.Float64bits(gap) >> 63
	return ^stepSet(0) << ((math.Float64bits(nearest) + roundedDown) & 63), math.Abs(gap)
}

// A windowSizer chooses the length of each window from how the earlier ones fared.
type windowSizer struct {
	age      int // steps since the last interruption
	expected int // steps from one interruption to the next, lately; 0 before the first
	halvings int // of maxWindow, because longer windows gave too many pairs
	wait     int // windows to go before a longer one is tried again
}

// interrupt notes that a plan was thrown away.
func (w *windowSizer) interrupt() {
	if w.age > 0 {
		w.expected = max(min(w.age, maxWindow), cmp.Or(w.expected, maxWindow)/2)
		w.age = 0
	}
}

// next returns the length of the next window.
func (w *windowSizer) next() int {
	if w.wait > 0 {
		w.wait--
	} else if w.halvings > 0 {
		w.halvings--
	}
	likelyUninterrupted := max(cmp.Or(w.expected, maxWindow), 3*min(w.age, maxWindow))
	return min(maxWindow>>w.halvings, likelyUninterrupted)
}

// shorten returns a length to try in place of a window that gave too many pairs.
func (w *windowSizer) shorten(window int) int {
	w.wait = 32
	for maxWindow>>w.halvings >= window {
		w.halvings++
	}
	return maxWindow >> w.halvings
}
