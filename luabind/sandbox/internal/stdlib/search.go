package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/internal/run"
	"simrepl/luabind/sandbox/internal/stdlib/pattern"
)

// A search is a pattern.Matcher that raises its errors and gives captures as Lua values.
type search struct{ pattern.Matcher }

// init takes the subject and pattern from the first two arguments.
func (m *search) init(L *lua.LState, mayAnchor bool) {
	m.Init(argString(L, 1), argString(L, 2), mayAnchor, run.StateOf(L).Meter)
}

func (m *search) find(L *lua.LState, from int) bool {
	found, err := m.Find(from)
	if err != nil {
		if isStop(err) {
			run.Raise(L, err)
		}
		run.Fail(L, "%v", err)
	}
	return found
}

func (m *search) capture(L *lua.LState, i int) lua.LValue {
	capture, err := m.Capture(i)
	if err != nil {
		run.Fail(L, "%v", err)
	}
	if capture.IsPosition {
		return lua.LNumber(capture.Start + 1)
	}
	return part(m.Subject[capture.Start:capture.End], m.Subject)
}

// pushCaptures pushes the captures, but at least the given number of values.
func (m *search) pushCaptures(L *lua.LState, atLeast int) int {
	count := max(m.Count(), atLeast)
	for i := range count {
		L.Push(m.capture(L, i))
	}
	return count
}

// startArgument returns the offset where the third argument says to start.
func startArgument(L *lua.LState, subject string) int {
	return min(max(fromStart(optInt(L, 3, 1), subject)-1, 0), len(subject))
}

func stringFind(L *lua.LState) int {
	subject := argString(L, 1)
	wanted := argString(L, 2)
	from := startArgument(L, subject)
	if L.ToBool(4) || pattern.IsPlain(wanted) {
		i := strings.Index(subject[from:], wanted)
		if i < 0 {
			vm.SpendBytes(L, len(subject)-from)
			return run.Push(L, lua.LNil)
		}
		vm.SpendBytes(L, i)
		return run.Push(L, lua.LNumber(from+i+1), lua.LNumber(from+i+len(wanted)))
	}
	var m search
	m.init(L, true)
	if !m.find(L, from) {
		return run.Push(L, lua.LNil)
	}
	count := run.Push(L, lua.LNumber(m.Start+1), lua.LNumber(m.End))
	return count + m.pushCaptures(L, 0)
}

func stringMatch(L *lua.LState) int {
	var m search
	m.init(L, true)
	if !m.find(L, startArgument(L, m.Subject)) {
		return run.Push(L, lua.LNil)
	}
	return m.pushCaptures(L, 1)
}

// resumeAt returns where to look for the next match: after the last, but never at the same place.
func (m *search) resumeAt() int { return max(m.End, m.Start+1) }

func stringGMatch(L *lua.LState) int {
	var m search
	m.init(L, false)
	from := 0
	return run.Push(L, L.NewFunction(func(L *lua.LState) int {
		if !m.find(L, from) {
			return 0
		}
		from = m.resumeAt()
		return m.pushCaptures(L, 1)
	}))
}

func stringGSub(L *lua.LState) int {
	var m search
	m.init(L, true)
	replacement := L.Get(3)
	most := optInt(L, 4, len(m.Subject)+1)
	template, isText := run.AsString(replacement)
	if !isText && replacement.Type() != lua.LTFunction && replacement.Type() != lua.LTTable {
		badArgument(L, 3, "string/function/table expected")
	}
	out := run.NewBuffer(L, len(m.Subject))
	count := 0
	copied := 0
	for from := 0; count < most && m.find(L, from); from = m.resumeAt() {
		out.Add(m.Subject[copied:m.Start])
		if isText {
			m.expand(&out, template)
		} else {
			m.substitute(&out, replacement)
		}
		count++
		copied = m.End
		if m.Anchored {
			break
		}
	}
	out.Add(m.Subject[copied:])
	return run.Push(L, out.Finish(), lua.LNumber(count))
}

// expand adds a template with the captures in place of %0 to %9.
func (m *search) expand(out *run.Buffer, template string) {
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
			out.Add(m.Subject[m.Start:m.End])
		case '1' <= c && c <= '9':
			out.AddValue(m.capture(out.L, int(c-'1')))
		default:
			out.Add(rest[:1])
		}
		template = rest[1:]
	}
}

// substitute adds what a table or function gives for the match.
func (m *search) substitute(out *run.Buffer, replacement lua.LValue) {
	L := out.L
	if replacement.Type() == lua.LTTable {
		L.Push(L.GetTable(replacement, m.capture(L, 0)))
	} else {
		L.Push(replacement)
		L.Call(m.pushCaptures(L, 1), 1)
	}
	value := L.Get(-1)
	L.Pop(1)
	if lua.LVIsFalse(value) {
		out.Add(m.Subject[m.Start:m.End])
	} else if !out.AddValue(value) {
		run.Fail(L, "invalid replacement value (a %s)", run.TypeName(value))
	}
}
