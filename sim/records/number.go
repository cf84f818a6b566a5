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
	"unicode/utf8"

	"simrepl/sim/param"
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// A spelling is what a number's text says about the conventions of its file. Zero says nothing.
type spelling uint8

const (
	decimalComma spelling = 1 << iota // 3,5
	groupLikeDot                      // 1.250, which is 1250 to a writer of decimal commas
)

// scanDecimal reads a number of the form -123.456 at text[start], and returns its end: start if there is none.
func scanDecimal(text []byte, start int) (x float64, end int, how spelling) {
	first := start
	if uint(first) < uint(len(text)) && text[first] == '-' {
		first++
	}
	mantissa, end := scanDigits(0, text, first)
	whole, decimals := end-first, 0
	if uint(end) < uint(len(text)) && text[end] == '.' {
		point := end
		mantissa, end = scanDigits(mantissa, text, point+1)
		decimals = end - point - 1
		if decimals == 3 && whole <= 3 && text[first] > '0' {
			how = groupLikeDot
		}
	}
	switch digits := whole + decimals; {
	case digits == 0:
		return 0, start, 0
	case digits >= len(powersOfTen):
		x, _ = strconv.ParseFloat(string(text[first:end]), 64) // It can only overflow, to infinity.
	case decimals == 0:
		x = float64(mantissa)
	default:
		// Both operands are exact, so the quotient is correctly rounded.
		x = float64(mantissa) / powersOfTen[decimals]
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

// isSign also takes the minus sign and the dash that word processors make of a hyphen.
func isSign(c rune) bool { return c == '+' || c == '-' || c == '\u2212' || c == '\u2013' }

// parseNumber reads a whole field as a number. One too large for a float64 is infinite.
func parseNumber(text []byte) (float64, spelling, error) {
	if x, length, how := scanDecimal(text, 0); length == len(text) && length > 0 {
		return x, how, nil
	}
	plain := append(make([]byte, 0, 32), text...)
	if sign, size := utf8.DecodeRune(plain); sign == '+' {
		plain = plain[size:]
	} else if isSign(sign) {
		plain = plain[size-1:]
		plain[0] = '-'
	}
	comma := bytes.IndexByte(plain, ',')
	if comma >= 0 {
		plain[comma] = '.'
	}
	x, length, how := scanDecimal(plain, 0)
	if length == 0 || bytes.HasPrefix(text, []byte("+-")) {
		return 0, 0, notNumberError(text)
	}
	if exponent := plain[length:]; len(exponent) > 0 {
		var err error
		x, err = strconv.ParseFloat(string(plain), 64)
		if errors.Is(err, strconv.ErrSyntax) || bytes.ContainsAny(exponent, "xX_") { // Go also takes 0x1p4 and 1_0.
			return 0, 0, notNumberError(text)
		}
		how = 0
	}
	switch {
	case comma < 0:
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
	word := strings.ToLower(strings.TrimLeftFunc(string(text), isSign))
	return slices.Contains([]string{"nan", "inf", "infinity", "∞"}, word)
}

// isGrouped reports whether text is like 1,000.5, 1 000 or 1'000.
func isGrouped(text []byte) bool {
	isMark := func(c rune) bool { return isSpace(c) || strings.ContainsRune(",.'’_", c) }
	groups := bytes.FieldsFunc(bytes.TrimLeftFunc(text, isSign), isMark)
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
