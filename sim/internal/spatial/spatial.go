// Package spatial finds what is near without looking at every body. An [Index]
// proposes the boxes that touch a given one, and a [Sweep] finds the colliding
// pairs among moving polygons.
//
// As in package geom, every product that feeds a sum is wrapped in float64(...).
package spatial

import "simrepl/sim/geom"

// ulp is the largest gap between neighbouring floats, relative to their size.
const ulp = 0x1p-52

// A Pair is two ids. Pairs are ordered by their first id, then by their second.
type Pair uint64

// MakePair returns the pair of a and b, given in either order.
func MakePair(a, b int) Pair { return Pair(min(a, b))<<32 | Pair(max(a, b)) }

// IDs returns the ids of p, the lower first.
func (p Pair) IDs() (a, b int) { return int(p >> 32), int(uint32(p)) }

// An entry is a box with its owner's id.
type entry struct {
	box geom.Box
	id  int
}

// appendEntry appends to entries, which must have room. It writes in place,
// since copying a struct that was just assembled stalls the processor.
func appendEntry(entries []entry, id int, box geom.Box) []entry {
	entries = entries[:len(entries)+1]
	e := &entries[len(entries)-1]
	e.box = box
	e.id = id
	return entries
}

// bit compiles without a branch, which pays where the outcome is a coin toss.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// touchBit is [geom.Box.Touches] as 1 or 0, without a branch.
func touchBit(b, c *geom.Box) int {
	return bit(b.Min.X <= c.Max.X) & bit(c.Min.X <= b.Max.X) & bit(b.Min.Y <= c.Max.Y) & bit(c.Min.Y <= b.Max.Y)
}

// resize returns a slice of n elements with any values, reusing s if it can.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, max(n, cap(s)+cap(s)/4))
	}
	return s[:n]
}

// lightWork reports pass i of a loop that is too light to report at every pass.
func lightWork(i int, work func(units int)) {
	const passes = 1 << 14
	if i&(passes-1) == passes-1 {
		work(passes / 16)
	}
}

func ignoreWork(int) {}

// samples is how many entries or bodies are looked at to learn what most are like.
const samples = 15

// sample returns the kth of some indexes below n. Steps of the golden ratio fall in with no pattern in the input.
func sample(k, n int) int { return int(uint64(uint32(k)*0x9e3779b9) * uint64(n) >> 32) }
