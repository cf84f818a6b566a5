package ricks

import (
	"math/bits"

	"simrepl/sim/geom"
)

// lanes has a bit, on each axis, for the strips of the board
// that something is in. Strips far apart share a bit. Two things can touch only
// if they share a bit on both axes, which in most steps spares looking at
// obstacles and other Ricks.
type lanes struct{ x, y uint64 }

func lanesOf(b geom.Box) lanes {
	return lanes{strips(b.Min.X, b.Max.X), strips(b.Min.Y, b.Max.Y)}
}

func strips(from, to float64) uint64 {
	const perUnit = 1.0 / 16
	first, last := int64(from*perUnit), int64(to*perUnit)
	return bits.RotateLeft64(2<<uint64(last-first)-1, int(first&63))
}

func (l lanes) meet(other lanes) bool {
	return min(l.x&other.x, l.y&other.y) != 0
}

func (l lanes) with(other lanes) lanes {
	return lanes{l.x | other.x, l.y | other.y}
}
