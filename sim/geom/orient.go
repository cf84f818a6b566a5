package geom

import (
	"cmp"
	"math"
	"math/big"
)

const (
	// ulp is the largest gap between neighbouring floats, relative to their size.
	ulp = 0x1p-52
	// A product at least this large loses nothing to underflow, nor does its rounding error.
	minProduct = 0x1p-900
)

// orient returns the exact sign of the turn a, b, c: 1 when c is to the left
// of the line from a to b (with y up), -1 to the right, and 0 on it.
// It tries ever slower arithmetic until the sign is certain.
func orient(a, b, c Point) int {
	left := float64((b.X - a.X) * (c.Y - a.Y))
	right := float64((b.Y - a.Y) * (c.X - a.X))
	maxError := float64(2*ulp*(math.Abs(left)+math.Abs(right))) + minProduct
	if turn := left - right; math.Abs(turn) > maxError {
		return 2*bit(turn > 0) - 1
	}
	return orientExpanded(a, b, c)
}

// orientExpanded sums the six products of the determinant without rounding,
// as floats of growing size whose bits do not overlap.
func orientExpanded(a, b, c Point) int {
	// Scaling by a power of two keeps the sign, and lifts tiny shapes clear of underflow.
	const scale = 0x1p400
	p, q, r := a.Scale(scale), b.Scale(scale), c.Scale(scale)
	terms := [...]struct{ u, v float64 }{{p.X, q.Y}, {-p.Y, q.X}, {q.X, r.Y}, {-q.Y, r.X}, {r.X, p.Y}, {-r.Y, p.X}}
	sum := make([]float64, 0, 2*len(terms))
	for _, term := range terms {
		if term.u == 0 || term.v == 0 {
			continue
		}
		product := float64(term.u * term.v)
		if size := math.Abs(product); !(minProduct <= size && size <= 0x1p1000) {
			return orientRational(a, b, c)
		}
		sum = addExactly(sum, math.FMA(term.u, term.v, -product)) // what the rounding left out
		sum = addExactly(sum, product)
	}
	if len(sum) == 0 {
		return 0
	}
	return cmp.Compare(sum[len(sum)-1], 0)
}

// orientRational is the last resort, for products that no float can hold.
// It returns 0 if a coordinate is not finite.
func orientRational(a, b, c Point) int {
	var ax, ay, bx, by, cx, cy big.Rat
	if ax.SetFloat64(a.X) == nil || bx.SetFloat64(b.X) == nil || cx.SetFloat64(c.X) == nil ||
		ay.SetFloat64(a.Y) == nil || by.SetFloat64(b.Y) == nil || cy.SetFloat64(c.Y) == nil {
		return 0
	}
	left := new(big.Rat).Mul(bx.Sub(&bx, &ax), cy.Sub(&cy, &ay))
	right := new(big.Rat).Mul(by.Sub(&by, &ay), cx.Sub(&cx, &ax))
	return left.Cmp(right)
}

// addExactly adds v, in place, to a sum kept as nonzero floats of growing size.
func addExactly(sum []float64, v float64) []float64 {
	out := sum[:0]
	for _, term := range sum {
		rounded := v + term
		fromTerm := rounded - v
		if lost := (v - (rounded - fromTerm)) + (term - fromTerm); lost != 0 {
			out = append(out, lost)
		}
		v = rounded
	}
	if v != 0 {
		out = append(out, v)
	}
	return out
}
