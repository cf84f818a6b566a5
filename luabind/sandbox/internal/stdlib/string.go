package stdlib

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/internal/run"
	"simrepl/luabind/sandbox/internal/stdlib/printf"
)

func (lib *Library) openString() {
	table := lib.open("string", functions{
		{"byte", stringByte}, {"char", stringChar}, {"find", stringFind}, {"format", stringFormat},
		{"gmatch", stringGMatch}, {"gsub", stringGSub}, {"len", stringLen}, {"lower", shiftCase('A', 'a')},
		{"match", stringMatch}, {"rep", stringRep}, {"reverse", stringReverse}, {"sub", stringSub},
		{"upper", shiftCase('a', 'A')},
	})
	table.RawSetString("gfind", table.RawGetString("gmatch"))
	metatable := lib.state.L.CreateTable(0, 8)
	metatable.RawSetString("__index", table)
	lib.state.CoerceStrings(metatable)
	lib.state.L.SetMetatable(lua.LString(""), metatable)
}

// fromStart turns a position that may count from the end into one that counts from the start.
func fromStart(position int, text string) int {
	if position < 0 {
		return max(0, position+len(text)+1)
	}
	return position
}

func substring(text string, first, last int) string {
	first = max(fromStart(first, text), 1)
	last = min(fromStart(last, text), len(text))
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
	return run.Push(L, part(substring(text, argInt(L, 2), optInt(L, 3, -1)), text))
}

func stringLen(L *lua.LState) int { return run.Push(L, lua.LNumber(len(argString(L, 1)))) }

func stringByte(L *lua.LState) int {
	text := argString(L, 1)
	first := fromStart(optInt(L, 2, 1), text)
	text = substring(text, first, optInt(L, 3, first))
	growStack(L, len(text), "stack overflow (string slice too long)")
	for i := range len(text) {
		L.Push(lua.LNumber(text[i]))
	}
	return len(text)
}

func stringChar(L *lua.LState) int {
	out := run.NewBuffer(L, L.GetTop())
	for i := 1; i <= L.GetTop(); i++ {
		code := argInt(L, i)
		if code < 0 || code > math.MaxUint8 {
			badArgument(L, i, "invalid value")
		}
		out.Bytes = append(out.Bytes, byte(code))
	}
	return run.Push(L, out.Finish())
}

// shiftCase returns upper or lower, which change only the 26 letters of ASCII.
func shiftCase(from, to byte) lua.LGFunction {
	return func(L *lua.LState) int {
		out := run.NewBuffer(L, 0)
		out.Add(argString(L, 1))
		for i, c := range out.Bytes {
			if c-from < 26 {
				out.Bytes[i] = c - from + to
			}
		}
		return run.Push(L, out.Finish())
	}
}

func stringReverse(L *lua.LState) int {
	out := run.NewBuffer(L, 0)
	out.Add(argString(L, 1))
	slices.Reverse(out.Bytes)
	return run.Push(L, out.Finish())
}

func stringRep(L *lua.LState) int {
	text := argString(L, 1)
	count := max(0, argInt(L, 2))
	size := int(min(float64(len(text))*float64(count), 1<<62))
	out := run.NewBuffer(L, size)
	out.Add(text[:min(len(text), size)])
	for len(out.Bytes) < size {
		out.AddBytes(out.Bytes[:min(len(out.Bytes), size-len(out.Bytes))])
	}
	return run.Push(L, out.Finish())
}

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

// addConversion adds argument n under the conversion that format starts with, and returns the rest of format.
func addConversion(out *run.Buffer, format string, n int) string {
	const longestField = 512
	L := out.L
	if n > L.GetTop() {
		badArgument(L, n, "no value")
	}
	spec, rest, err := printf.ParseSpec(format)
	if err != nil {
		run.Fail(L, "%v", err)
	}
	switch spec.Verb {
	case 'c', 'd', 'i', 'o', 'u', 'x', 'X', 'e', 'E', 'f', 'g', 'G':
		out.Grow(longestField)
		out.Bytes = spec.AppendNumber(out.Bytes, argNumber(L, n))
	case 's':
		text := argString(L, n)
		out.Grow(len(text) + longestField)
		out.Bytes = spec.AppendString(out.Bytes, text)
	case 'q':
		addQuoted(out, argString(L, n))
	default:
		run.Fail(L, "invalid option '%%%s' to 'format'", strings.Trim(string([]byte{spec.Verb}), "\x00"))
	}
	return rest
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
