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
func orient(a, b, c Point) int {
	left, right := float64((b.X-a.X)*(c.Y-a.Y)), float64((b.Y-a.Y)*(c.X-a.X))
	doubt := float64(2*ulp*(math.Abs(left)+math.Abs(right))) + minProduct
	if turn := left - right; math.Abs(turn) > doubt {
		return 2*bit(turn > 0) - 1
	}
	return orientClose(a, b, c)
}

// orientClose is orient for points that are on one line, or nearly.
func orientClose(a, b, c Point) int {
	ux, e1 := twoSum(b.X, -a.X)
	uy, e2 := twoSum(b.Y, -a.Y)
	vx, e3 := twoSum(c.X, -a.X)
	vy, e4 := twoSum(c.Y, -a.Y)
	if ux == 0 || uy == 0 || vx == 0 || vy == 0 || b == c {
		return cmp.Compare(sign(ux)*sign(vy), sign(uy)*sign(vx))
	}
	if e1 == 0 && e2 == 0 && e3 == 0 && e4 == 0 {
		left, leftError := twoProduct(ux, vy)
		right, rightError := twoProduct(uy, vx)
		if left != right {
			return cmp.Compare(left, right)
		}
		if math.Abs(left) >= minProduct {
			return cmp.Compare(leftError, rightError)
		}
	}
	return orientExpanded(a, b, c)
}

// orientExpanded sums the six products of the determinant without rounding,
// as floats of growing size whose bits do not overlap.
func orientExpanded(a, b, c Point) int {
	// Scaling by a power of two keeps the sign, and lifts tiny shapes clear of underflow.
	const lift = 0x1p400
	p, q, r := a.Scale(lift), b.Scale(lift), c.Scale(lift)
	sum := make([]float64, 0, 12)
	for _, f := range [...][2]float64{{p.X, q.Y}, {-p.Y, q.X}, {q.X, r.Y}, {-q.Y, r.X}, {r.X, p.Y}, {-r.Y, p.X}} {
		if f[0] == 0 || f[1] == 0 {
			continue
		}
		product, rest := twoProduct(f[0], f[1])
		if size := math.Abs(product); !(minProduct <= size && size <= 0x1p1000) {
			return orientRational(a, b, c)
		}
		sum = addExactly(addExactly(sum, rest), product)
	}
	if len(sum) == 0 {
		return 0
	}
	return sign(sum[len(sum)-1])
}

// orientRational is the last resort, for products that no float can hold.
// It returns 0 if a coordinate is not finite.
func orientRational(a, b, c Point) int {
	var r [6]big.Rat
	for i, v := range [...]float64{a.X, a.Y, b.X, b.Y, c.X, c.Y} {
		if r[i].SetFloat64(v) == nil {
			return 0
		}
	}
	for i := 2; i < len(r); i++ {
		r[i].Sub(&r[i], &r[i%2])
	}
	return r[0].Mul(&r[2], &r[5]).Cmp(r[1].Mul(&r[3], &r[4]))
}

// addExactly adds v, in place, to a sum kept as nonzero floats of growing size.
func addExactly(sum []float64, v float64) []float64 {
	out := sum[:0]
	for _, term := range sum {
		var rest float64
		if v, rest = twoSum(v, term); rest != 0 {
			out = append(out, rest)
		}
	}
	if v != 0 {
		out = append(out, v)
	}
	return out
}

// twoSum returns a+b rounded, and what the rounding left out.
func twoSum(a, b float64) (sum, rest float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// twoProduct returns a*b rounded, and what the rounding left out.
func twoProduct(a, b float64) (product, rest float64) {
	product = float64(a * b)
	return product, math.FMA(a, b, -product)
}

func sign(v float64) int { return bit(v > 0) - bit(v < 0) }

// bit compiles without a branch, which pays where the outcome is a coin toss.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
