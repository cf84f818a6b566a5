package number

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
	return log(x).times(log10e).high
}

// Pow returns x^y, correctly rounded in all but the closest cases. Go's error
// grows with y, and shows in the 14 digits that Lua prints of 1.01^1000.
func Pow(x, y float64) float64 {
	estimate := math.Pow(x, y)
	isExact := y >= 0 && x == math.Trunc(x) && y == math.Trunc(y) && math.Abs(estimate) < 1<<53
	if isExact || y == 2 || y == 0.5 || !isOrdinary(estimate) || !isOrdinary(x) || !isOrdinary(y) {
		return estimate
	}
	excess := log(math.Abs(x)).times(wide{high: -y}).plus(log(math.Abs(estimate)))
	return math.FMA(estimate, math.Expm1(-excess.high), estimate)
}

func isOrdinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

// A wide number is the unrounded sum of two, and has twice the precision.
type wide struct{ high, low float64 }

var (
	third  = wide{high: 1.0 / 3, low: 1.850371707708594e-17}
	fifth  = wide{high: 0.2, low: -1.1102230246251566e-17}
	ln2    = wide{high: math.Ln2, low: 2.3190468138462996e-17}
	log10e = wide{high: 0.4342944819032518, low: 1.098319650216765e-17}
)

// sum adds without rounding.
func sum(a, b float64) wide {
	high := a + b
	fromB := high - a
	return wide{high: high, low: (a - (high - fromB)) + (b - fromB)}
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
		m *= 2
		e--
	}
	divisor := sum(m, 1)
	quotient := (m - 1) / divisor.high
	remainder := math.FMA(-quotient, divisor.high, m-1) - quotient*divisor.low
	s := wide{high: quotient, low: remainder / divisor.high}
	square := s.times(s)
	tail := 0.0
	for n := 29.0; n >= 7; n -= 2 {
		tail = (tail + 1/n) * square.high
	}
	series := fifth.plus(wide{high: tail}).times(square).plus(third).times(square).plus(wide{high: 1})
	logM := series.times(wide{high: 2 * s.high, low: 2 * s.low})
	return logM.plus(ln2.times(wide{high: float64(e)}))
}
