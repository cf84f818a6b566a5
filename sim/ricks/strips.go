package ricks

import (
	"math/bits"

	"simrepl/sim/geom"
)

// strips has a bit, in each of four directions, for the strips of the board that
// something is in. Strips far apart share a bit. Two things can touch only if they share
// a bit in every direction, which in most steps spares looking at obstacles and other Ricks.
type strips struct{ x, y, sum, difference uint64 }

func stripsOf(b geom.Box) strips {
	return strips{
		x:          stripBits(b.Min.X, b.Max.X),
		y:          stripBits(b.Min.Y, b.Max.Y),
		sum:        stripBits(b.Min.X+b.Min.Y, b.Max.X+b.Max.Y),
		difference: stripBits(b.Min.X-b.Max.Y, b.Max.X-b.Min.Y),
	}
}

func stripBits(from, to float64) uint64 {
	const perUnit = 1.0 / 16
	first, last := int64(from*perUnit), int64(to*perUnit)
	return bits.RotateLeft64(2<<uint64(last-first)-1, int(first&63))
}

func (s strips) meet(other strips) bool {
	return min(s.x&other.x, s.y&other.y, s.sum&other.sum, s.difference&other.difference) != 0
}

func (s strips) with(other strips) strips {
	return strips{
		x: s.x | other.x, y: s.y | other.y, sum: s.sum | other.sum, difference: s.difference | other.difference,
	}
}

// coarseStrips is strips in a quarter of the room, which is enough among the few Ricks of a board.
type coarseStrips struct{ x, y uint32 }

func coarseStripsOf(b geom.Box) coarseStrips {
	x, y := stripBits(b.Min.X, b.Max.X), stripBits(b.Min.Y, b.Max.Y)
	return coarseStrips{x: uint32(x | x>>32), y: uint32(y | y>>32)}
}

func (s coarseStrips) meet(other coarseStrips) bool { return min(s.x&other.x, s.y&other.y) != 0 }

func (s coarseStrips) with(other coarseStrips) coarseStrips {
	return coarseStrips{x: s.x | other.x, y: s.y | other.y}
}
