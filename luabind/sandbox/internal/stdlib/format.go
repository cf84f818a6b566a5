package stdlib

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/number"
	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/internal/run"
)

func stringFormat(L *lua.LState) int {
	format := argString(L, 1)
	out := run.NewBuffer(L, len(format))
	n := 1 // the last argument used
	for {
		literal, rest, found := strings.Cut(format, "%")
		out.Add(literal)
		if !found {
			return run.Push(L, out.Finish())
		}
		vm.Spend(L, 1)
		if strings.HasPrefix(rest, "%") {
			out.Add("%")
			format = rest[1:]
		} else {
			n++
			format = addConversion(&out, rest, n)
		}
	}
}

// A conversion is one of C's printf, such as %-8.2f.
type conversion struct {
	out       *run.Buffer
	flags     string
	width     int
	precision int // -1 if absent
	verb      byte
}

// addConversion adds argument n under the conversion that format starts with, and returns the rest of format.
func addConversion(out *run.Buffer, format string, n int) string {
	const flags = "-+ #0"
	L := out.L
	if n > L.GetTop() {
		badArgument(L, n, "no value")
	}
	rest := strings.TrimLeft(format, flags)
	c := conversion{out: out, flags: format[:len(format)-len(rest)], precision: -1}
	if len(c.flags) > len(flags) {
		run.Fail(L, "invalid format (repeated flags)")
	}
	c.width, rest = cutTwoDigits(rest)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		c.precision, rest = cutTwoDigits(after)
	}
	if rest == "" || rest[0] == 0 {
		run.Fail(L, "invalid option '%%' to 'format'")
	}
	c.verb = rest[0]
	switch c.verb {
	case 'c':
		c.addChar(byte(truncate(argNumber(L, n))))
	case 'd', 'i':
		whole := truncate(argNumber(L, n))
		c.pad(c.sign(whole < 0), c.digits(uint64(max(whole, -whole)), 10), c.precision < 0)
	case 'o', 'u', 'x', 'X':
		c.addUnsigned(argNumber(L, n))
	case 'e', 'E', 'f', 'g', 'G':
		c.addFloat(argNumber(L, n))
	case 's':
		c.addString(argString(L, n))
	case 'q':
		addQuoted(out, argString(L, n))
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		run.Fail(L, "invalid format (width or precision too long)")
	default:
		run.Fail(L, "invalid option '%%%s' to 'format'", rest[:1])
	}
	return rest[1:]
}

func cutTwoDigits(text string) (n int, rest string) {
	for i := 0; i < 2 && text != "" && inClass(text[0], 'd'); i++ {
		n = n*10 + int(text[0]-'0')
		text = text[1:]
	}
	return n, text
}

func (c *conversion) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

func (c *conversion) addString(text string) {
	const copiedWhole = 100 // Lua hands shorter strings to C, which stops at a zero byte
	if c.precision >= 0 || len(text) < copiedWhole {
		text, _, _ = strings.Cut(text, "\x00")
	}
	if c.precision >= 0 {
		text = text[:min(len(text), c.precision)]
	}
	c.pad("", text, false)
}

// addChar ends the field at a zero byte, as C's strings do.
func (c *conversion) addChar(char byte) {
	if char != 0 {
		c.pad("", string([]byte{char}), false)
	} else if !c.has('-') {
		c.out.Add(strings.Repeat(" ", max(0, c.width-1)))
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

func (c *conversion) addUnsigned(x float64) {
	n := uint64(truncate(x))
	if x >= 1<<63 {
		n = uint64(truncate(x-1<<63)) ^ 1<<63
	}
	var prefix string
	digits := c.inCase(c.digits(n, bases[c.verb]))
	switch {
	case c.has('#') && c.verb == 'o' && !strings.HasPrefix(digits, "0"):
		digits = "0" + digits
	case c.has('#') && bases[c.verb] == 16 && n != 0:
		prefix = c.inCase("0x")
	}
	c.pad(prefix, digits, c.precision < 0)
}

func (c *conversion) digits(n uint64, base int) string {
	if n == 0 && c.precision == 0 {
		return ""
	}
	digits := strconv.FormatUint(n, base)
	return strings.Repeat("0", max(0, c.precision-len(digits))) + digits
}

func (c *conversion) addFloat(x float64) {
	precision := c.precision
	if precision < 0 {
		precision = 6
	}
	if c.verb == 'g' || c.verb == 'G' {
		precision = max(precision, 1)
	}
	switch sign := c.sign(math.Signbit(x)); {
	case math.IsNaN(x):
		c.pad("", c.inCase(number.NaN), false)
	case math.IsInf(x, 0):
		c.pad(sign, c.inCase("inf"), false)
	case c.has('#'):
		c.pad(sign, fmt.Sprintf("%#.*"+string(c.verb), precision, math.Abs(x)), true)
	default:
		c.pad(sign, strconv.FormatFloat(math.Abs(x), c.verb, precision, 64), true)
	}
}

// inCase returns text in the case of the verb.
func (c *conversion) inCase(text string) string {
	if c.verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

func (c *conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has('+'):
		return "+"
	case c.has(' '):
		return " "
	default:
		return ""
	}
}

// pad adds a sign or other prefix and a body, filled out to the width in bytes.
func (c *conversion) pad(prefix, body string, zerosAllowed bool) {
	gap := max(0, c.width-len(prefix)-len(body))
	switch {
	case gap == 0:
	case c.has('-'):
		body += strings.Repeat(" ", gap)
	case c.has('0') && zerosAllowed:
		prefix += strings.Repeat("0", gap)
	default:
		prefix = strings.Repeat(" ", gap) + prefix
	}
	c.out.Add(prefix)
	c.out.Add(body)
}

// addQuoted is lua5.1's %q, which unlike syntax.Quote leaves most control characters as they are.
func addQuoted(out *run.Buffer, text string) {
	out.Add(`"`)
	for i := range len(text) {
		vm.Spend(out.L, 1)
		switch text[i] {
		case '"', '\\', '\n':
			out.Add(`\`)
			out.Add(text[i : i+1])
		case '\r':
			out.Add(`\r`)
		case 0:
			out.Add(`\000`)
		default:
			out.Add(text[i : i+1])
		}
	}
	out.Add(`"`)
}
