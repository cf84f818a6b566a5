package stdlib

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/internal/run"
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
