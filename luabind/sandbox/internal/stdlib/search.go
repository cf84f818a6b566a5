package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/internal/run"
)

// capture returns capture i of the last match, counting from 0. If the pattern
// has none, capture 0 is the whole match.
func (m *matcher) capture(i int) lua.LValue {
	c := capture{start: m.start, end: m.end}
	if i < len(m.captures) {
		c = m.captures[i]
	} else if i > 0 {
		m.fail("invalid capture index")
	}
	if c.open {
		m.fail("unfinished capture")
	}
	if c.isPosition {
		return lua.LNumber(c.start + 1)
	}
	return part(m.subject[c.start:c.end], m.subject)
}

// pushCaptures pushes the captures, but at least the given number of values.
func (m *matcher) pushCaptures(atLeast int) int {
	count := max(len(m.captures), atLeast)
	for i := range count {
		m.L.Push(m.capture(i))
	}
	return count
}

// startArgument returns the offset where the third argument says to start.
func startArgument(L *lua.LState, subject string) int {
	return min(max(fromStart(optInt(L, 3, 1), subject)-1, 0), len(subject))
}

func stringFind(L *lua.LState) int {
	m := newMatcher(L, true)
	from := startArgument(L, m.subject)
	if L.ToBool(4) || !m.anchored && !strings.ContainsAny(m.pattern, "^$*+?.([%-") {
		wanted := argString(L, 2)
		i := strings.Index(m.subject[from:], wanted)
		if i < 0 {
			vm.SpendBytes(L, len(m.subject)-from)
			return run.Push(L, lua.LNil)
		}
		vm.SpendBytes(L, i)
		return run.Push(L, lua.LNumber(from+i+1), lua.LNumber(from+i+len(wanted)))
	}
	if !m.find(from) {
		return run.Push(L, lua.LNil)
	}
	count := run.Push(L, lua.LNumber(m.start+1), lua.LNumber(m.end))
	return count + m.pushCaptures(0)
}

func stringMatch(L *lua.LState) int {
	m := newMatcher(L, true)
	if !m.find(startArgument(L, m.subject)) {
		return run.Push(L, lua.LNil)
	}
	return m.pushCaptures(1)
}

// resumeAt returns where to look for the next match: after the last, but never at the same place.
func (m *matcher) resumeAt() int { return max(m.end, m.start+1) }

func stringGMatch(L *lua.LState) int {
	m := newMatcher(L, false)
	from := 0
	return run.Push(L, L.NewFunction(func(L *lua.LState) int {
		m.L = L // the iterator may be called on any stack
		if !m.find(from) {
			return 0
		}
		from = m.resumeAt()
		return m.pushCaptures(1)
	}))
}

func stringGSub(L *lua.LState) int {
	m := newMatcher(L, true)
	replacement := L.Get(3)
	most := optInt(L, 4, len(m.subject)+1)
	template, isText := run.AsString(replacement)
	if !isText && replacement.Type() != lua.LTFunction && replacement.Type() != lua.LTTable {
		badArgument(L, 3, "string/function/table expected")
	}
	out := run.NewBuffer(L, len(m.subject))
	count := 0
	copied := 0
	for from := 0; count < most && m.find(from); from = m.resumeAt() {
		out.Add(m.subject[copied:m.start])
		if isText {
			m.expand(&out, template)
		} else {
			m.substitute(&out, replacement)
		}
		count++
		copied = m.end
		if m.anchored {
			break
		}
	}
	out.Add(m.subject[copied:])
	return run.Push(L, out.Finish(), lua.LNumber(count))
}

// expand adds a template with the captures in place of %0 to %9.
func (m *matcher) expand(out *run.Buffer, template string) {
	for {
		literal, rest, found := strings.Cut(template, "%")
		out.Add(literal)
		if !found {
			return
		}
		if rest == "" {
			rest = "\x00" // Lua reads on into the end of its C string
		}
		vm.Spend(out.L, 1)
		switch c := rest[0]; {
		case c == '0':
			out.Add(m.subject[m.start:m.end])
		case '1' <= c && c <= '9':
			out.AddValue(m.capture(int(c - '1')))
		default:
			out.Add(rest[:1])
		}
		template = rest[1:]
	}
}

// substitute adds what a table or function gives for the match.
func (m *matcher) substitute(out *run.Buffer, replacement lua.LValue) {
	L := out.L
	if replacement.Type() == lua.LTTable {
		L.Push(L.GetTable(replacement, m.capture(0)))
	} else {
		L.Push(replacement)
		L.Call(m.pushCaptures(1), 1)
	}
	value := L.Get(-1)
	L.Pop(1)
	if lua.LVIsFalse(value) {
		out.Add(m.subject[m.start:m.end])
	} else if !out.AddValue(value) {
		run.Fail(L, "invalid replacement value (a %s)", run.TypeName(value))
	}
}
