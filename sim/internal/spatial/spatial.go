// Package spatial finds what is near without looking at every body. An [Index]
// proposes the boxes that touch a given one, and a [Sweep] finds the colliding
// pairs among moving polygons.
package spatial

import "simrepl/sim/geom"

const ulp = 0x1p-52

const minProduct = 0x1p-900

func ignoreWork(int) {}

// bit compiles without a branch, which pays where the outcome is a coin toss.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// touchBit is Touches as 1 or 0, without a branch.
func touchBit(b, c *geom.Box) int {
	return bit(b.Min.X <= c.Max.X) & bit(c.Min.X <= b.Max.X) & bit(b.Min.Y <= c.Max.Y) & bit(c.Min.Y <= b.Max.Y)
}
