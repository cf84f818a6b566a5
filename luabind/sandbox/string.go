package sandbox

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/ctext"
)

func (s *Sandbox) openString() {
	functions := s.open("string", library{
		{"byte", stringByte}, {"char", stringChar}, {"find", stringFind}, {"format", stringFormat},
		{"gmatch", stringGMatch}, {"gsub", stringGSub}, {"len", stringLen}, {"lower", shiftCase('A', 'a')},
		{"match", stringMatch}, {"rep", stringRep}, {"reverse", stringReverse}, {"sub", stringSub}, {"upper", shiftCase('a', 'A')},
	})
	functions.RawSetString("gfind", functions.RawGetString("gmatch"))
	metatable := s.L.CreateTable(0, 8)
	metatable.RawSetString("__index", functions)
	s.coerceStrings(metatable)
	s.L.SetMetatable(lua.LString(""), metatable)
}

// fromStart turns a position that may count from the end into one that counts from the start.
func fromStart(position int, text string) int {
	if position < 0 {
		return max(0, position+len(text)+1)
	}
	return position
}

func substring(text string, first, last int) string {
	first, last = max(fromStart(first, text), 1), min(fromStart(last, text), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

// part returns a piece of whole as a value. A small piece of a large string is
// copied, so that it does not keep the rest alive.
func part(piece, whole string) lua.LValue {
	const large = 1 << 16
	if len(whole) > large && len(piece) < len(whole)/16 {
		return lua.LString(strings.Clone(piece))
	}
	return lua.LString(piece)
}

func stringSub(L *lua.LState) int {
	text := argString(L, 1)
	return push(L, part(substring(text, argInt(L, 2), optInt(L, 3, -1)), text))
}

func stringLen(L *lua.LState) int { return push(L, lua.LNumber(len(argString(L, 1)))) }

func stringByte(L *lua.LState) int {
	text := argString(L, 1)
	first := fromStart(optInt(L, 2, 1), text)
	text = substring(text, first, optInt(L, 3, first))
	makeRoom(L, len(text), "stack overflow (string slice too long)")
	for i := range len(text) {
		L.Push(lua.LNumber(text[i]))
	}
	return len(text)
}

func stringChar(L *lua.LState) int {
	out := newBuffer(L, L.GetTop())
	for i := 1; i <= L.GetTop(); i++ {
		code := argInt(L, i)
		if code < 0 || code > math.MaxUint8 {
			badArgument(L, i, "invalid value")
		}
		out.bytes = append(out.bytes, byte(code))
	}
	return push(L, out.finish())
}

// shiftCase returns upper or lower, which change only the 26 letters of ASCII.
func shiftCase(from, to byte) lua.LGFunction {
	return func(L *lua.LState) int {
		out := newBuffer(L, 0)
		out.add(argString(L, 1))
		for i, c := range out.bytes {
			if c-from < 26 {
				out.bytes[i] = c - from + to
			}
		}
		return push(L, out.finish())
	}
}

func stringReverse(L *lua.LState) int {
	out := newBuffer(L, 0)
	out.add(argString(L, 1))
	slices.Reverse(out.bytes)
	return push(L, out.finish())
}

func stringRep(L *lua.LState) int {
	text, count := argString(L, 1), max(0, argInt(L, 2))
	size := int(min(float64(len(text))*float64(count), 1<<62))
	out := newBuffer(L, size)
	out.add(text[:min(len(text), size)])
	for len(out.bytes) < size {
		appendInPieces(&out, out.bytes[:min(len(out.bytes), size-len(out.bytes))])
	}
	return push(L, out.finish())
}

func stringFormat(L *lua.LState) int {
	const longestField = 512
	format := argString(L, 1)
	out := newBuffer(L, len(format))
	for n := 1; ; {
		literal, rest, found := strings.Cut(format, "%")
		out.add(literal)
		if !found {
			return push(L, out.finish())
		}
		spend(L, 1)
		if format, found = strings.CutPrefix(rest, "%"); found {
			out.add("%")
			continue
		}
		if n++; n > L.GetTop() {
			badArgument(L, n, "no value")
		}
		spec, rest, err := ctext.ParseSpec(rest)
		if err != nil {
			fail(L, "%v", err)
		}
		switch format = rest; spec.Verb {
		case 'c', 'd', 'i', 'o', 'u', 'x', 'X', 'e', 'E', 'f', 'g', 'G':
			out.grow(longestField)
			out.bytes = spec.AppendNumber(out.bytes, argNumber(L, n))
		case 's':
			text := argString(L, n)
			out.grow(len(text) + longestField)
			out.bytes = spec.AppendString(out.bytes, text)
		case 'q':
			out.addQuoted(argString(L, n))
		default:
			fail(L, "invalid option '%%%s' to 'format'", strings.Trim(string([]byte{spec.Verb}), "\x00"))
		}
	}
}

func (b *buffer) addQuoted(text string) {
	b.add(`"`)
	for i := range len(text) {
		spend(b.L, 1)
		switch text[i] {
		case '"', '\\', '\n':
			b.add(`\`)
			b.add(text[i : i+1])
		case '\r':
			b.add(`\r`)
		case 0:
			b.add(`\000`)
		default:
			b.add(text[i : i+1])
		}
	}
	b.add(`"`)
}
