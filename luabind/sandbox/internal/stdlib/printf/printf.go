// Package printf formats one value as C's printf does, for string.format.
package printf

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"simrepl/luabind/internal/number"
)

// A Spec is one conversion of printf, such as %-8.2f.
type Spec struct {
	Verb      byte // 0 if the format ended too soon
	flags     string
	width     int
	precision int // -1 if absent
}

// ParseSpec reads the conversion that follows a percent sign, and returns the
// rest of the format. It does not check the verb.
func ParseSpec(format string) (spec Spec, rest string, err error) {
	const flags = "-+ #0"
	rest = strings.TrimLeft(format, flags)
	spec = Spec{flags: format[:len(format)-len(rest)], precision: -1}
	if len(spec.flags) > len(flags) {
		return spec, rest, errors.New("invalid format (repeated flags)")
	}
	spec.width, rest = cutTwoDigits(rest)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		spec.precision, rest = cutTwoDigits(after)
	}
	if rest == "" {
		return spec, rest, nil
	}
	if isDigit(rest[0]) {
		return spec, rest, errors.New("invalid format (width or precision too long)")
	}
	spec.Verb = rest[0]
	return spec, rest[1:], nil
}

func cutTwoDigits(text string) (n int, rest string) {
	for i := 0; i < 2 && text != "" && isDigit(text[0]); i++ {
		n = n*10 + int(text[0]-'0')
		text = text[1:]
	}
	return n, text
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (s Spec) has(flag byte) bool { return strings.IndexByte(s.flags, flag) >= 0 }

// AppendString appends text under the verb s. Widths count bytes.
func (s Spec) AppendString(out []byte, text string) []byte {
	const copiedWhole = 100 // Lua hands shorter strings to C, which stops at a zero byte
	if s.precision >= 0 || len(text) < copiedWhole {
		text, _, _ = strings.Cut(text, "\x00")
	}
	if s.precision >= 0 {
		text = text[:min(len(text), s.precision)]
	}
	return s.pad(out, "", text, false)
}

// AppendNumber appends x under one of the verbs c d i o u x X e E f g G.
func (s Spec) AppendNumber(out []byte, x float64) []byte {
	switch s.Verb {
	case 'c':
		char := string([]byte{byte(truncate(x))})
		text, _, _ := strings.Cut(string(s.pad(nil, "", char, false)), "\x00")
		return append(out, text...)
	case 'd', 'i':
		n := truncate(x)
		return s.pad(out, s.sign(n < 0), s.digits(uint64(max(n, -n)), 10), s.precision < 0)
	case 'o', 'u', 'x', 'X':
		return s.appendUnsigned(out, x)
	default:
		return s.appendFloat(out, x)
	}
}

// truncate converts as x86 does: what does not fit becomes the least int64.
func truncate(x float64) int64 {
	if math.Abs(x) < 1<<63 {
		return int64(x)
	}
	return math.MinInt64
}

var bases = [...]int{'o': 8, 'u': 10, 'x': 16, 'X': 16}

func (s Spec) appendUnsigned(out []byte, x float64) []byte {
	n := uint64(truncate(x))
	if x >= 1<<63 {
		n = uint64(truncate(x-1<<63)) ^ 1<<63
	}
	var prefix string
	digits := s.inCase(s.digits(n, bases[s.Verb]))
	switch {
	case s.has('#') && s.Verb == 'o' && !strings.HasPrefix(digits, "0"):
		digits = "0" + digits
	case s.has('#') && bases[s.Verb] == 16 && n != 0:
		prefix = s.inCase("0x")
	}
	return s.pad(out, prefix, digits, s.precision < 0)
}

func (s Spec) digits(n uint64, base int) string {
	if n == 0 && s.precision == 0 {
		return ""
	}
	digits := strconv.FormatUint(n, base)
	return strings.Repeat("0", max(0, s.precision-len(digits))) + digits
}

func (s Spec) appendFloat(out []byte, x float64) []byte {
	if math.IsNaN(x) {
		return s.pad(out, "", s.inCase(number.NaN), false)
	}
	sign := s.sign(math.Signbit(x))
	if math.IsInf(x, 0) {
		return s.pad(out, sign, s.inCase("inf"), false)
	}
	x = math.Abs(x)
	precision := s.precision
	if precision < 0 {
		precision = 6
	}
	if s.Verb == 'g' || s.Verb == 'G' {
		precision = max(precision, 1)
	}
	if s.has('#') {
		return s.pad(out, sign, fmt.Sprintf("%#.*"+string(s.Verb), precision, x), true)
	}
	return s.pad(out, sign, strconv.FormatFloat(x, s.Verb, precision, 64), true)
}

// inCase returns text in the case of the verb.
func (s Spec) inCase(text string) string {
	if s.Verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

func (s Spec) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.has('+'):
		return "+"
	case s.has(' '):
		return " "
	default:
		return ""
	}
}

// pad appends a sign or other prefix and a body, filled out to the width.
func (s Spec) pad(out []byte, prefix, body string, zerosAllowed bool) []byte {
	gap := max(0, s.width-len(prefix)-len(body))
	var before, between, after string
	switch {
	case gap == 0:
	case s.has('-'):
		after = strings.Repeat(" ", gap)
	case s.has('0') && zerosAllowed:
		between = strings.Repeat("0", gap)
	default:
		before = strings.Repeat(" ", gap)
	}
	for _, part := range [...]string{before, prefix, between, body, after} {
		out = append(out, part...)
	}
	return out
}
