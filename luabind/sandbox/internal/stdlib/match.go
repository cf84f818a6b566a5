package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/internal/run"
)

const (
	maxCaptures     = 32
	maxPatternDepth = 5000 // of pending repetitions and captures
	spendBatch      = 4096
	noMatch         = -1
)

// A capture is a part of the subject, or a position if the pattern had "()".
type capture struct {
	start, end       int
	isPosition, open bool
}

// A matcher looks for one pattern in one subject. As in Lua, a fault in the
// pattern is raised only when a match gets that far.
type matcher struct {
	L                *lua.LState
	subject, pattern string
	anchored         bool // it matches only where the search starts
	start, end       int  // of the last match
	captures         []capture
	steps, depth     int
}

// newMatcher takes the subject and pattern from the first two arguments. A
// leading ^ is an anchor only if mayAnchor is set. A pattern ends at its first zero byte.
func newMatcher(L *lua.LState, mayAnchor bool) matcher {
	m := matcher{L: L, subject: argString(L, 1)}
	m.pattern, _, _ = strings.Cut(argString(L, 2), "\x00")
	if mayAnchor {
		m.pattern, m.anchored = strings.CutPrefix(m.pattern, "^")
	}
	return m
}

// find looks for the first match that starts at or after from.
func (m *matcher) find(from int) bool {
	m.end = noMatch
	m.depth = 0
	for m.start = from; m.start <= len(m.subject); m.start++ {
		m.captures = m.captures[:0]
		m.end = m.match(m.start, m.pattern)
		if m.end != noMatch || m.anchored {
			break
		}
	}
	m.pay()
	return m.end != noMatch
}

// step counts work towards the limits.
func (m *matcher) step(n int) {
	m.steps += n
	if m.steps > spendBatch {
		m.pay()
	}
}

func (m *matcher) pay() {
	steps := m.steps
	m.steps = 0
	vm.Spend(m.L, steps)
}

// fail raises a fault in the pattern.
func (m *matcher) fail(fault string) {
	m.pay()
	run.Fail(m.L, "%s", fault)
}

// match returns where a match of pattern that starts at position at ends.
func (m *matcher) match(at int, pattern string) int {
	if m.depth >= maxPatternDepth {
		m.fail("pattern too complex")
	}
	m.depth++
	for at != noMatch && pattern != "" {
		at, pattern = m.advance(at, pattern)
	}
	m.depth--
	return at
}

// advance matches the start of pattern. It returns the new position and what
// is left to match, which is nothing if it had to match the rest itself.
func (m *matcher) advance(at int, pattern string) (int, string) {
	m.step(1)
	switch {
	case pattern[0] == '(':
		return m.openCapture(at, pattern[1:]), ""
	case pattern[0] == ')':
		return m.closeCapture(at, pattern[1:]), ""
	case pattern == "$":
		if at < len(m.subject) {
			return noMatch, ""
		}
		return at, ""
	case pattern[0] == '%' && len(pattern) > 1:
		switch c := pattern[1]; {
		case c == 'b':
			return m.balanced(at, pattern[2:])
		case c == 'f':
			return m.frontier(at, pattern[2:])
		case '0' <= c && c <= '9':
			return m.backReference(at, int(c)-'1'), pattern[2:]
		}
	}
	item, rest := m.cutItem(pattern)
	if rest != "" {
		switch rest[0] {
		case '*':
			return m.longest(at, item, 0, len(m.subject), rest[1:]), ""
		case '+':
			return m.longest(at, item, 1, len(m.subject), rest[1:]), ""
		case '?':
			if !m.accepts(at, item) {
				return at, rest[1:]
			}
			return m.longest(at, item, 0, 1, rest[1:]), ""
		case '-':
			return m.shortest(at, item, rest[1:]), ""
		}
	}
	if !m.accepts(at, item) {
		return noMatch, ""
	}
	return at + 1, rest
}

// accepts reports whether the subject has a byte at a position, and it matches item.
func (m *matcher) accepts(at int, item string) bool {
	m.step(len(item))
	return at < len(m.subject) && inItem(m.subject[at], item)
}

// longest matches item as often as it can, from least to most times, and then rest.
func (m *matcher) longest(at int, item string, least, most int, rest string) int {
	count := 0
	for count < most && m.accepts(at+count, item) {
		count++
	}
	for ; count >= least; count-- {
		if end := m.match(at+count, rest); end != noMatch {
			return end
		}
	}
	return noMatch
}

// shortest matches item as seldom as it can, and then rest.
func (m *matcher) shortest(at int, item, rest string) int {
	for ; ; at++ {
		if end := m.match(at, rest); end != noMatch || !m.accepts(at, item) {
			return end
		}
	}
}

func (m *matcher) openCapture(at int, rest string) int {
	count := len(m.captures)
	if count == maxCaptures {
		m.fail("too many captures")
	}
	rest, isPosition := strings.CutPrefix(rest, ")")
	m.captures = append(m.captures, capture{start: at, end: at, isPosition: isPosition, open: !isPosition})
	end := m.match(at, rest)
	if end == noMatch {
		m.captures = m.captures[:count]
	}
	return end
}

func (m *matcher) closeCapture(at int, rest string) int {
	i := len(m.captures) - 1
	for i >= 0 && !m.captures[i].open {
		i--
	}
	if i < 0 {
		m.fail("invalid pattern capture")
	}
	m.captures[i].end = at
	m.captures[i].open = false
	end := m.match(at, rest)
	m.captures[i].open = end == noMatch
	return end
}

// backReference matches %1 to %9: the text of capture i once more.
func (m *matcher) backReference(at, i int) int {
	if i < 0 || i >= len(m.captures) || m.captures[i].open {
		m.fail("invalid capture index")
	}
	text := m.subject[m.captures[i].start:m.captures[i].end]
	m.step(len(text) / 16)
	if m.captures[i].isPosition || !strings.HasPrefix(m.subject[at:], text) {
		return noMatch
	}
	return at + len(text)
}

// balanced matches %bxy, given the pattern from x on.
func (m *matcher) balanced(at int, pattern string) (int, string) {
	if len(pattern) < 2 {
		m.fail("unbalanced pattern")
	}
	if at == len(m.subject) || m.subject[at] != pattern[0] {
		return noMatch, ""
	}
	open := 1
	for i := at + 1; i < len(m.subject); i++ {
		m.step(1)
		switch m.subject[i] {
		case pattern[1]:
			open--
			if open == 0 {
				return i + 1, pattern[2:]
			}
		case pattern[0]:
			open++
		}
	}
	return noMatch, ""
}

// frontier matches %f[set], given the pattern from the set on.
func (m *matcher) frontier(at int, pattern string) (int, string) {
	if !strings.HasPrefix(pattern, "[") {
		m.fail("missing '[' after '%f' in pattern")
	}
	set, rest := m.cutItem(pattern)
	var before, after byte
	if at > 0 {
		before = m.subject[at-1]
	}
	if at < len(m.subject) {
		after = m.subject[at]
	}
	m.step(len(set))
	if inItem(before, set) || !inItem(after, set) {
		return noMatch, ""
	}
	return at, rest
}
