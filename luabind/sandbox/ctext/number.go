// Package ctext converts between numbers and text as the C library does for
// Lua 5.1, with the same result on every machine.
package ctext

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

const spaces = " \t\n\v\f\r"

// notANumber is how every NaN prints. C shows its sign, which depends on the
// processor; this is the one that 0/0 has on x86.
const notANumber = "-nan"

// AppendNumber appends x in the format %.14g.
func AppendNumber(text []byte, x float64) []byte {
	switch {
	case x != 0 && math.Abs(x) < 1e14 && x == math.Trunc(x):
		return strconv.AppendInt(text, int64(x), 10)
	case math.IsNaN(x):
		return append(text, notANumber...)
	case math.IsInf(x, 1):
		return append(text, "inf"...)
	case math.IsInf(x, -1):
		return append(text, "-inf"...)
	default:
		return strconv.AppendFloat(text, x, 'g', 14, 64)
	}
}

// ParseNumber reads a decimal or hexadecimal number with optional spaces
// around it, as strtod does.
func ParseNumber(text string) (float64, bool) {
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
		x = 0 - x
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
