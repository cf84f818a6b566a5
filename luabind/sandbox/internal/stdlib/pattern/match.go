// Package pattern matches Lua 5.1's string patterns, within a budget.
package pattern

import (
	"errors"
	"strings"
)

const (
	maxCaptures = 32
	maxDepth    = 5000 // of pending repetitions and captures
	spendBatch  = 4096
	noMatch     = -1
)

// A Budget pays for the steps of a match. An error ends the match.
type Budget interface {
	Spend(steps int) error
}

// A Capture is a part of the subject, or a position if the pattern had "()".
type Capture struct {
	Start, End int
	IsPosition bool
	open       bool
}

// A Matcher looks for one pattern in one subject. As in Lua, a fault in the
// pattern is found only when a match gets that far.
type Matcher struct {
	Subject string
	// Anchored is set if the pattern starts with ^, and so matches only where the search starts.
	Anchored bool
	// Start and End bound the last match.
	Start, End int

	pattern  string
	captures []Capture
	budget   Budget
	steps    int
	depth    int
	err      error
}

// Init prepares m. A leading ^ is an anchor only if mayAnchor is set. A pattern
// ends at its first zero byte.
func (m *Matcher) Init(subject, pattern string, mayAnchor bool, budget Budget) {
	*m = Matcher{Subject: subject, budget: budget}
	m.pattern, _, _ = strings.Cut(pattern, "\x00")
	if mayAnchor {
		m.pattern, m.Anchored = strings.CutPrefix(m.pattern, "^")
	}
}

// IsPlain reports whether pattern has no special characters.
func IsPlain(pattern string) bool {
	pattern, _, _ = strings.Cut(pattern, "\x00")
	return !strings.ContainsAny(pattern, "^$*+?.([%-")
}

// Find looks for the first match that starts at or after from.
func (m *Matcher) Find(from int) (bool, error) {
	end := noMatch
	for m.Start = from; m.Start <= len(m.Subject); m.Start++ {
		m.captures = m.captures[:0]
		end = m.match(m.Start, m.pattern)
		if end != noMatch || m.Anchored || m.err != nil {
			break
		}
	}
	m.End = end
	m.pay()
	return end != noMatch && m.err == nil, m.err
}

// Count returns the number of captures in the last match.
func (m *Matcher) Count() int { return len(m.captures) }

// Capture returns capture i of the last match, counting from 0. If the pattern
// has none, capture 0 is the whole match.
func (m *Matcher) Capture(i int) (Capture, error) {
	switch {
	case i == 0 && len(m.captures) == 0:
		return Capture{Start: m.Start, End: m.End}, nil
	case i >= len(m.captures):
		return Capture{}, errors.New("invalid capture index")
	case m.captures[i].open:
		return Capture{}, errors.New("unfinished capture")
	default:
		return m.captures[i], nil
	}
}

// step counts work, and reports whether the match may go on.
func (m *Matcher) step(n int) bool {
	m.steps += n
	if m.steps > spendBatch {
		m.pay()
	}
	return m.err == nil
}

func (m *Matcher) pay() {
	if err := m.budget.Spend(m.steps); err != nil {
		m.err = err
	}
	m.steps = 0
}

func (m *Matcher) fail(fault string) int {
	if m.err == nil {
		m.err = errors.New(fault)
	}
	return noMatch
}

// match returns where a match of pattern that starts at position at ends.
func (m *Matcher) match(at int, pattern string) int {
	if m.depth >= maxDepth {
		return m.fail("pattern too complex")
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
func (m *Matcher) advance(at int, pattern string) (int, string) {
	switch {
	case !m.step(1):
		return noMatch, ""
	case pattern[0] == '(':
		return m.openCapture(at, pattern[1:]), ""
	case pattern[0] == ')':
		return m.closeCapture(at, pattern[1:]), ""
	case pattern == "$":
		if at < len(m.Subject) {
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
	n, fault := itemLength(pattern)
	if fault != "" {
		return m.fail(fault), ""
	}
	item, rest := pattern[:n], pattern[n:]
	if rest != "" {
		switch rest[0] {
		case '*':
			return m.longest(at, item, 0, len(m.Subject), rest[1:]), ""
		case '+':
			return m.longest(at, item, 1, len(m.Subject), rest[1:]), ""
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

func (m *Matcher) accepts(at int, item string) bool {
	return m.step(len(item)) && at < len(m.Subject) && accepts(item, m.Subject[at])
}

// longest matches item as often as it can, from least to most times, and then rest.
func (m *Matcher) longest(at int, item string, least, most int, rest string) int {
	count := 0
	for count < most && m.accepts(at+count, item) {
		count++
	}
	for ; count >= least && m.err == nil; count-- {
		if end := m.match(at+count, rest); end != noMatch {
			return end
		}
	}
	return noMatch
}

// shortest matches item as seldom as it can, and then rest.
func (m *Matcher) shortest(at int, item, rest string) int {
	for ; ; at++ {
		if end := m.match(at, rest); end != noMatch || !m.accepts(at, item) {
			return end
		}
	}
}

func (m *Matcher) openCapture(at int, rest string) int {
	count := len(m.captures)
	if count == maxCaptures {
		return m.fail("too many captures")
	}
	rest, isPosition := strings.CutPrefix(rest, ")")
	m.captures = append(m.captures, Capture{Start: at, End: at, IsPosition: isPosition, open: !isPosition})
	end := m.match(at, rest)
	if end == noMatch {
		m.captures = m.captures[:count]
	}
	return end
}

func (m *Matcher) closeCapture(at int, rest string) int {
	for i := len(m.captures) - 1; i >= 0; i-- {
		if m.captures[i].open {
			m.captures[i].End = at
			m.captures[i].open = false
			end := m.match(at, rest)
			m.captures[i].open = end == noMatch
			return end
		}
	}
	return m.fail("invalid pattern capture")
}

// backReference matches %1 to %9: the text of capture i once more.
func (m *Matcher) backReference(at, i int) int {
	if i < 0 || i >= len(m.captures) || m.captures[i].open {
		return m.fail("invalid capture index")
	}
	text := m.Subject[m.captures[i].Start:m.captures[i].End]
	if m.captures[i].IsPosition || !m.step(len(text)/16) || !strings.HasPrefix(m.Subject[at:], text) {
		return noMatch
	}
	return at + len(text)
}

// balanced matches %bxy, given the pattern from x on.
func (m *Matcher) balanced(at int, pattern string) (int, string) {
	if len(pattern) < 2 {
		return m.fail("unbalanced pattern"), ""
	}
	if at == len(m.Subject) || m.Subject[at] != pattern[0] {
		return noMatch, ""
	}
	open := 1
	for i := at + 1; i < len(m.Subject) && m.step(1); i++ {
		switch m.Subject[i] {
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
func (m *Matcher) frontier(at int, pattern string) (int, string) {
	if !strings.HasPrefix(pattern, "[") {
		return m.fail("missing '[' after '%f' in pattern"), ""
	}
	n, fault := itemLength(pattern)
	if fault != "" {
		return m.fail(fault), ""
	}
	var before, after byte
	if at > 0 {
		before = m.Subject[at-1]
	}
	if at < len(m.Subject) {
		after = m.Subject[at]
	}
	if !m.step(n) || accepts(pattern[:n], before) || !accepts(pattern[:n], after) {
		return noMatch, ""
	}
	return at, pattern[n:]
}
