// Package arith has the operations where Go's answers differ from Lua 5.1's by
// more than the last bit.
package arith

import "math"

// Mod returns x % y as Lua defines it.
func Mod(x, y float64) float64 {
	return x - float64(math.Floor(x/y)*y) // the conversion forbids a fused multiply-add
}

// Log10 is exact for powers of ten, where Go's gives 2.9999999999999996 for 1000.
func Log10(x float64) float64 {
	if !isOrdinary(x) || x < 0 {
		return math.Log10(x)
	}
	return log(x).times(wide{0.4342944819032518, 1.098319650216765e-17}).high
}

// Pow returns x^y, correctly rounded in all but the closest cases. Go's error
// grows with y, and shows in the 14 digits that Lua prints of 1.01^1000.
func Pow(x, y float64) float64 {
	estimate := math.Pow(x, y)
	isExact := y >= 0 && x == math.Trunc(x) && y == math.Trunc(y) && math.Abs(estimate) < 1<<53
	if isExact || y == 2 || y == 0.5 || !isOrdinary(estimate) || !isOrdinary(x) || !isOrdinary(y) {
		return estimate
	}
	excess := log(math.Abs(x)).times(wide{-y, 0}).plus(log(math.Abs(estimate)))
	return math.FMA(estimate, math.Expm1(-excess.high), estimate)
}

func isOrdinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

// A wide number is the unrounded sum of two, and has twice the precision.
type wide struct{ high, low float64 }

// sum adds without rounding.
func sum(a, b float64) wide {
	high := a + b
	fromB := high - a
	return wide{high, (a - (high - fromB)) + (b - fromB)}
}

func (a wide) plus(b wide) wide {
	s := sum(a.high, b.high)
	return sum(s.high, s.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	high := float64(a.high * b.high)
	return sum(high, math.FMA(a.high, b.high, -high)+a.high*b.low+a.low*b.high)
}

// log returns the natural logarithm of a positive number, to about 21 digits.
// It writes x as m * 2^e, and sums log m = 2 (s + s³/3 + s⁵/5 + ...) for s = (m-1)/(m+1).
func log(x float64) wide {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = 2*m, e-1
	}
	divisor := sum(m, 1)
	quotient := (m - 1) / divisor.high
	s := wide{quotient, (math.FMA(-quotient, divisor.high, m-1) - quotient*divisor.low) / divisor.high}
	square := s.times(s)
	tail := 0.0
	for n := 29.0; n >= 7; n -= 2 {
		tail = (tail + 1/n) * square.high
	}
	fifth, third := wide{0.2, -1.1102230246251566e-17}, wide{1.0 / 3, 1.850371707708594e-17}
	series := fifth.plus(wide{tail, 0}).times(square).plus(third).times(square).plus(wide{1, 0})
	ln2 := wide{math.Ln2, 2.3190468138462996e-17}
	return series.times(wide{2 * s.high, 2 * s.low}).plus(ln2.times(wide{float64(e), 0}))
}
