// Package decimal writes numbers as the games print and save them.
//
// Infinities and NaN are spelled as in C: inf, -inf, nan and -nan.
package decimal

import (
	"math"
	"strconv"
)

// exactIntegers is the size below which a float64 holds every integer.
const exactIntegers = 1 << 53

// Tenths returns what [AppendTenths] appends: 20.0, 0.5.
func Tenths(x float64) string { return string(AppendTenths(nil, x)) }

// Plain returns what [AppendPlain] appends: 20, 0.5.
func Plain(x float64) string { return string(AppendPlain(nil, x)) }

// AppendTenths appends x with one decimal, byte for byte as C's %.1f does:
// an exact tie goes to the even digit, and a negative number that rounds to
// zero keeps its sign.
func AppendTenths(dst []byte, x float64) []byte {
	const fractionBits, bias = 52, 1023
	bits := math.Float64bits(x)
	shift := bias + fractionBits - int(bits>>fractionBits&0x7ff)
	if shift <= 0 {
		return appendFloat(dst, x, 'f', 1)
	}
	// |x| is mantissa / 2^shift, and ten mantissas fit in 57 bits, so the
	// rounding is exact. Every shift past 58 gives zero, as do subnormals.
	shift = min(shift, 63)
	scaled := (bits&(1<<fractionBits-1) | 1<<fractionBits) * 10
	half := uint64(1) << (shift - 1)
	odd := scaled >> shift & 1
	tenths := (scaled + half - 1 + odd) >> shift

	if math.Signbit(x) {
		dst = append(dst, '-')
	}
	return append(appendDigits(dst, tenths/10), '.', digit(tenths))
}

// AppendInt is strconv.AppendInt in base 10, and quicker for the short numbers of a transcript.
func AppendInt(dst []byte, n int64) []byte {
	if n < 0 {
		return appendDigits(append(dst, '-'), uint64(-n))
	}
	return appendDigits(dst, uint64(n))
}

func appendDigits(dst []byte, n uint64) []byte {
	switch {
	case n < 10:
		return append(dst, digit(n))
	case n < 100:
		return append(dst, digit(n/10), digit(n))
	case n >= 1000:
		dst = appendDigits(dst, n/1000)
	}
	last := n % 1000
	return append(dst, digit(last/100), digit(last/10), digit(last))
}

// AppendPlain appends a whole number as an integer, never "-0", and any other
// number as C's %.14g does.
func AppendPlain(dst []byte, x float64) []byte {
	switch {
	case x != math.Trunc(x):
		return appendFloat(dst, x, 'g', 14)
	case math.Abs(x) < exactIntegers:
		return AppendInt(dst, int64(x))
	}
	return appendFloat(dst, x, 'f', 0)
}

// AppendExact appends the shortest text that reads back to the bits of x, so
// negative zero is "-0". Only sizes below 1e-6 or from 1e21 get an exponent.
func AppendExact(dst []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case size >= 1 && size < exactIntegers && x == math.Trunc(x):
		return AppendInt(dst, int64(x))
	case size == 0 || size >= 1e-6 && size < 1e21:
		return appendFloat(dst, x, 'f', -1)
	}
	return appendFloat(dst, x, 'e', -1)
}

// digit returns the last decimal digit of n.
func digit(n uint64) byte { return '0' + byte(n%10) }

func appendFloat(dst []byte, x float64, verb byte, precision int) []byte {
	if !math.IsNaN(x) && !math.IsInf(x, 0) {
		return strconv.AppendFloat(dst, x, verb, precision, 64)
	}
	if math.Signbit(x) {
		dst = append(dst, '-')
	}
	if math.IsNaN(x) {
		return append(dst, "nan"...)
	}
	return append(dst, "inf"...)
}
