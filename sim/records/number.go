package records

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"simrepl/sim/param"
)

const signs = "+-−–"

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// A spelling is what a number's text says about the conventions of its file. Zero says nothing.
type spelling uint8

const (
	decimalComma spelling = 1 << iota // 3,5
	groupLikeDot                      // 1.250, which is 1250 to a writer of decimal commas
)

// scanDecimal reads a number of the form -123.456 at text[start], and returns its
// end: start if there is none, or if it has over 15 digits. So x is always in range.
func scanDecimal(text []byte, start int) (x float64, end int, how spelling) {
	first := start
	if uint(first) < uint(len(text)) && text[first] == '-' {
		first++
	}
	mantissa, end := scanDigits(0, text, first)
	digits := end - first
	x = float64(mantissa)
	if uint(end) < uint(len(text)) && text[end] == '.' {
		mantissa, end = scanDigits(mantissa, text, end+1)
		decimals := end - first - digits - 1
		if decimals == 3 && digits <= 3 && text[first] > '0' {
			how = groupLikeDot
		}
		digits += decimals
		x = float64(mantissa) / powersOfTen[min(decimals, 15)] // Both are exact, so the quotient is correctly rounded.
	}
	if digits == 0 || digits > 15 {
		return 0, start, 0
	}
	if first > start {
		x = -x
	}
	return x, end, how
}

// scanDigits appends to n the digits from text[i] on, and returns where they end.
func scanDigits(n int64, text []byte, i int) (int64, int) {
	for ; uint(i) < uint(len(text)) && text[i]-'0' <= 9; i++ {
		n = n*10 + int64(text[i]-'0')
	}
	return n, i
}

// parseNumber reads a whole field as a number in any accepted form. One too large for a float64 is infinite.
func parseNumber(text []byte) (float64, spelling, error) {
	if x, end, how := scanDecimal(text, 0); end > 0 && end == len(text) {
		return x, how, nil
	}
	plain := make([]byte, 0, 32)
	for _, c := range string(text) {
		switch {
		case c == ',':
			c = '.'
		case c == '−' || c == '–': // what word processors make of a hyphen
			c = '-'
		case !strings.ContainsRune("0123456789+-.eE", c): // Go would also take 0x1p4, 1_0 and inf.
			return 0, 0, notNumberError(text)
		}
		plain = append(plain, byte(c))
	}
	x, err := strconv.ParseFloat(string(plain), 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, 0, notNumberError(text)
	}
	_, _, how := scanDecimal(bytes.TrimPrefix(plain, []byte("+")), 0)
	if bytes.ContainsAny(plain, "eE") {
		how = 0
	}
	switch {
	case bytes.IndexByte(text, ',') < 0:
		return x, how, nil
	case how == groupLikeDot:
		return 0, 0, ambiguityError(text, ",", "")
	}
	return x, decimalComma, nil
}

// ambiguityError refuses a number whose mark may be a decimal mark or may group thousands.
func ambiguityError(text []byte, mark, reason string) error {
	whole, fraction, _ := strings.Cut(string(text), mark)
	decimal := strings.TrimSuffix(whole+"."+strings.TrimRight(fraction, "0"), ".")
	if !strings.HasSuffix(fraction, "0") {
		decimal += "0"
	}
	return fmt.Errorf("%s is ambiguous%s; write %s or %s", excerpt(text), reason, whole+fraction, decimal)
}

func notNumberError(text []byte) error {
	want := "a number"
	switch {
	case len(text) == 0:
		return errors.New("the field is empty, want a number")
	case isNonFinite(text):
		want = "a finite number"
	case isGrouped(text):
		want += " without thousands separators"
	case bytes.ContainsFunc(text, func(c rune) bool { return c > '9' && unicode.IsDigit(c) }):
		want += " in the plain digits 0 to 9"
	case bytes.IndexByte(text, '#') > 0:
		want += "; a comment needs a line of its own"
	}
	return fmt.Errorf("got %s, want %s", excerpt(text), want)
}

func isNonFinite(text []byte) bool {
	word := strings.ToLower(strings.TrimLeft(string(text), signs))
	return slices.Contains([]string{"nan", "inf", "infinity", "∞"}, word)
}

// isGrouped reports whether text is like 1,000.5, 1 000 or 1'000.
func isGrouped(text []byte) bool {
	isMark := func(c rune) bool { return isSpace(c) || strings.ContainsRune(",.'’_", c) }
	groups := bytes.FieldsFunc(bytes.TrimLeft(text, signs), isMark)
	onlyDigits := len(bytes.TrimLeft(bytes.Join(groups, nil), "0123456789")) == 0
	return onlyDigits && len(groups) > 1 && len(groups[0]) <= 3 && len(groups[1]) == 3
}

func admits(c *Column, x float64) bool { return param.InRange(x) && c.Unmet(x) == "" }

// unmetError says why c does not admit x, which is spelled as text.
func unmetError(c *Column, x float64, text []byte) error {
	switch {
	case math.IsNaN(x):
		return notNumberError(text)
	case !param.InRange(x):
		return fmt.Errorf("%s is beyond the limit of ±1e15", excerpt(text))
	}
	anySign := Column{Type: c.Type} // A fraction is named before a wrong sign.
	return fmt.Errorf("got %s, want %s", excerpt(text), cmp.Or(anySign.Unmet(x), c.Unmet(x)))
}
