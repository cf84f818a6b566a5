package records

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// A spelling is what a number's text says about the conventions of its file.
type spelling uint8

const (
	decimalComma spelling = 1 << iota // 3,5
	groupLikeDot                      // 1.250, which is 1250 to a writer of decimal commas
)

// scanDecimal reads a number of the form -123.456 that starts at text[start],
// and returns where it ends: at start if there is none.
func scanDecimal(text []byte, start int) (x float64, end int, how spelling) {
	i := start
	negative := i < len(text) && text[i] == '-'
	if negative {
		i++
	}
	first := i
	var mantissa int64
	for ; uint(i) < uint(len(text)) && text[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + int64(text[i]-'0')
	}
	digits, decimals := i-first, 0
	if i < len(text) && text[i] == '.' {
		point := i
		for i++; uint(i) < uint(len(text)) && text[i]-'0' <= 9; i++ {
			mantissa = mantissa*10 + int64(text[i]-'0')
		}
		decimals = i - point - 1
		if decimals == 3 && digits <= 3 && text[first] > '0' {
			how = groupLikeDot
		}
		digits += decimals
	}
	switch {
	case digits == 0:
		return 0, start, 0
	case digits >= len(powersOfTen):
		x, _ = strconv.ParseFloat(string(text[first:i]), 64) // It can only overflow, to infinity.
	case decimals == 0:
		x = float64(mantissa)
	default:
		// Both operands are exact, so the quotient is correctly rounded.
		x = float64(mantissa) / powersOfTen[decimals]
	}
	if negative {
		x = -x
	}
	return x, i, how
}

// parseNumber reads a whole field as a number. One too large for a float64 is infinite.
func parseNumber(text []byte) (float64, spelling, error) {
	if x, end, how := scanDecimal(text, 0); end == len(text) && end > 0 {
		return x, how, nil
	}
	var room [32]byte
	plain, negative := room[:0], false
	if sign, size := utf8.DecodeRune(text); isSign(sign) {
		plain, negative = append(plain, text[size:]...), sign != '+'
	} else {
		plain = append(plain, text...)
	}
	comma := bytes.IndexByte(plain, ',')
	if comma >= 0 {
		plain[comma] = '.'
	}
	x, end, how := scanDecimal(plain, 0)
	if end == 0 || plain[0] == '-' || end < len(plain) && !isExponent(plain[end:]) {
		return 0, 0, notNumber(text)
	}
	if end < len(plain) {
		x, _ = strconv.ParseFloat(string(plain), 64) // It can only overflow, to infinity.
		how = 0
	}
	if comma >= 0 {
		if how == groupLikeDot {
			return 0, 0, ambiguous(text, ",", "")
		}
		how = decimalComma
	}
	if negative {
		x = -x
	}
	return x, how, nil
}

// isSign takes the minus signs and dashes that word processors make of a hyphen.
func isSign(c rune) bool { return c == '+' || c == '-' || c == '\u2212' || c == '\u2013' }

func isExponent(text []byte) bool {
	if text[0] != 'e' && text[0] != 'E' {
		return false
	}
	digits := text[1:]
	if len(digits) > 0 && (digits[0] == '+' || digits[0] == '-') {
		digits = digits[1:]
	}
	return len(digits) > 0 && len(bytes.TrimLeft(digits, "0123456789")) == 0
}

// ambiguous refuses a number whose mark may be a decimal mark or may group thousands.
func ambiguous(text []byte, mark, context string) error {
	whole, fraction, _ := strings.Cut(string(text), mark)
	decimal := whole
	if short := strings.TrimRight(fraction, "0"); short == fraction {
		decimal += "." + fraction + "0"
	} else if short != "" {
		decimal += "." + short
	}
	return fmt.Errorf("%s is ambiguous%s; write %s or %s", excerpt(text), context, whole+fraction, decimal)
}

func notNumber(text []byte) error {
	switch {
	case len(text) == 0:
		return errors.New("the field is empty, want a number")
	case isNonFinite(text):
		return fmt.Errorf("got %s, want a finite number", excerpt(text))
	case isGrouped(text):
		return fmt.Errorf("got %s, want a number without thousands separators", excerpt(text))
	case bytes.ContainsFunc(text, func(c rune) bool { return c > '9' && unicode.IsDigit(c) }):
		return fmt.Errorf("got %s, want a number in the plain digits 0 to 9", excerpt(text))
	case bytes.IndexByte(text, '#') > 0:
		return fmt.Errorf("got %s, want a number; a comment needs a line of its own", excerpt(text))
	}
	return fmt.Errorf("got %s, want a number", excerpt(text))
}

func isNonFinite(text []byte) bool {
	word := bytes.TrimLeftFunc(text, isSign)
	for _, name := range [...]string{"nan", "inf", "infinity", "∞"} {
		if bytes.EqualFold(word, []byte(name)) {
			return true
		}
	}
	return false
}

// isGrouped reports whether text is like 1,000.5, 1 000 or 1'000.
func isGrouped(text []byte) bool {
	groups := bytes.FieldsFunc(bytes.TrimLeftFunc(text, isSign), func(c rune) bool {
		return isSpace(c) || strings.ContainsRune(",.'’_", c)
	})
	for _, group := range groups {
		if len(bytes.TrimLeft(group, "0123456789")) > 0 {
			return false
		}
	}
	return len(groups) > 1 && len(groups[0]) <= 3 && len(groups[1]) == 3
}

// looksNumeric reports whether text is a number or a failed attempt at one, such as 85O, $5 or nan.
func looksNumeric(text []byte) bool {
	c, _ := utf8.DecodeRune(bytes.TrimLeftFunc(text, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c)
	}))
	return unicode.IsDigit(c) || isNonFinite(text)
}
