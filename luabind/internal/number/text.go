// Package number prints, reads and computes numbers as Lua 5.1 does with the C
// library, where Go would differ. The results are the same on every machine.
package number

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

const spaces = " \t\n\v\f\r"

// NaN is how every NaN prints. C shows its sign, which depends on the
// processor; this is the one that 0/0 has on x86.
const NaN = "-nan"

// Format returns x in the format %.14g.
func Format(x float64) string {
	var digits [32]byte
	return string(Append(digits[:0], x))
}

// Append appends x in the format %.14g.
func Append(text []byte, x float64) []byte {
	switch {
	case x != 0 && math.Abs(x) < 1e14 && x == math.Trunc(x):
		return strconv.AppendInt(text, int64(x), 10)
	case math.IsNaN(x):
		return append(text, NaN...)
	case math.IsInf(x, 1):
		return append(text, "inf"...)
	case math.IsInf(x, -1):
		return append(text, "-inf"...)
	default:
		return strconv.AppendFloat(text, x, 'g', 14, 64)
	}
}

// Parse reads a decimal or hexadecimal number with optional spaces
// around it, as strtod does.
func Parse(text string) (float64, bool) {
	text = strings.Trim(text, spaces)
	unsigned, _ := cutSign(text)
	switch {
	case strings.Contains(text, "_"):
		return 0, false
	case strings.EqualFold(unsigned, "nan"):
		return math.NaN(), true
	case hasHexPrefix(unsigned) && !strings.ContainsAny(text, "pP"):
		text += "p0"
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// ParseInBase reads a whole number in a base from 2 to 36, with an optional sign.
func ParseInBase(text string, base int) (float64, bool) {
	digits, negative := cutSign(strings.Trim(text, spaces))
	if base == 16 && hasHexPrefix(digits) {
		digits = digits[2:]
	}
	n, err := strconv.ParseUint(digits, base, 64)
	x := float64(n)
	if negative {
		x = 0 - x // never -0
	}
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

func cutSign(text string) (rest string, negative bool) {
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		return rest, true
	}
	return strings.TrimPrefix(text, "+"), false
}

func hasHexPrefix(text string) bool {
	return strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X")
}
