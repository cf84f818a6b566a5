package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"simrepl/luabind/sandbox/ctext"
)

// The kinds of token that are not spelt out. For any other, the kind is the text.
const (
	nameToken   = "<name>"
	numberToken = "<number>"
	stringToken = "<string>"
	endOfSource = "<eof>"
)

type token struct {
	kind       string
	value      string // of a name, number or string
	start, end int    // offsets in the source
	line       int    // where the token ends
}

// A scanner cuts source into tokens. It panics with an *Error.
type scanner struct {
	source string
	at     int
	line   int
}

func isNewline(c byte) bool { return c == '\n' || c == '\r' }

// peek returns the byte n ahead, or 0 past the end.
func (s *scanner) peek(n int) byte {
	if s.at+n < len(s.source) {
		return s.source[s.at+n]
	}
	return 0
}

func (s *scanner) atEnd() bool { return s.at >= len(s.source) }

func (s *scanner) skipNewline() {
	s.at += newlineLength(s.source[s.at:])
	s.line++
}

// newlineLength measures the \n, \r, \r\n or \n\r that text starts with.
func newlineLength(text string) int {
	if len(text) > 1 && isNewline(text[1]) && text[1] != text[0] {
		return 2
	}
	return 1
}

func (s *scanner) scan() token {
	s.skipSpace()
	t := token{start: s.at}
	switch c := s.peek(0); {
	case s.atEnd():
		t.kind = endOfSource
	case IsDigit(c) || c == '.' && IsDigit(s.peek(1)):
		t.kind, t.value = numberToken, s.number()
	case IsWordByte(c):
		for IsWordByte(s.peek(0)) {
			s.at++
		}
		t.kind, t.value = nameToken, s.source[t.start:s.at]
		if isKeyword(t.value) {
			t.kind = t.value
		}
	case c == '"' || c == '\'':
		t.kind, t.value = stringToken, s.quoted()
	case s.longBracket() >= 0:
		t.kind, t.value = stringToken, s.long("string")
	case c == '[' && s.peek(1) == '=':
		s.at += 2
		s.fail("invalid long string delimiter", t.start, "")
	default:
		t.kind = s.symbol()
	}
	t.end, t.line = s.at, s.line
	return t
}

func (s *scanner) skipSpace() {
	for {
		switch c := s.peek(0); {
		case isNewline(c):
			s.skipNewline()
		case c == ' ' || c == '\t' || c == '\v' || c == '\f':
			s.at++
		case c == '-' && s.peek(1) == '-':
			s.at += 2
			if s.longBracket() >= 0 {
				s.long("comment")
				continue
			}
			for !s.atEnd() && !isNewline(s.peek(0)) {
				s.at++
			}
		default:
			return
		}
	}
}

func (s *scanner) symbol() string {
	rest := s.source[s.at:]
	_, n := utf8.DecodeRuneInString(rest)
	switch {
	case strings.HasPrefix(rest, "..."):
		n = 3
	case strings.HasPrefix(rest, ".."), s.peek(1) == '=' && strings.IndexByte("=~<>", rest[0]) >= 0:
		n = 2
	}
	s.at += n
	return rest[:n]
}

func (s *scanner) number() string {
	start := s.at
	for IsDigit(s.peek(0)) || s.peek(0) == '.' {
		s.at++
	}
	if s.peek(0)|0x20 == 'e' && (s.peek(1) == '-' || s.peek(1) == '+') {
		s.at += 2
	}
	for IsWordByte(s.peek(0)) {
		s.at++
	}
	text := s.source[start:s.at]
	if _, ok := ctext.ParseNumber(text); !ok {
		hint := "a name cannot start with a digit, and a product needs its *"
		if strings.Contains(text, "..") {
			hint = "put a space between a number and .."
		} else if strings.Count(text, ".") > 1 {
			hint = ""
		}
		s.fail("malformed number", start, hint)
	}
	return text
}

func (s *scanner) quoted() string {
	start, quote := s.at, s.peek(0)
	var value []byte
	for s.at++; s.peek(0) != quote; {
		switch c := s.peek(0); {
		case s.atEnd() || isNewline(c):
			s.fail("unfinished string", start, fmt.Sprintf("close it with %c on the same line", quote))
		case c == '\\':
			value = append(value, s.escape(start))
		default:
			value = append(value, c)
			s.at++
		}
	}
	s.at++
	return string(value)
}

func (s *scanner) escape(stringStart int) byte {
	s.at++
	c := s.peek(0)
	switch {
	case s.atEnd() || isNewline(c) && s.at+newlineLength(s.source[s.at:]) == len(s.source):
		s.unfinished("string", s.line)
	case isNewline(c):
		s.skipNewline()
		return '\n'
	case IsDigit(c):
		start := s.at
		for s.at < start+3 && IsDigit(s.peek(0)) {
			s.at++
		}
		code, err := strconv.ParseUint(s.source[start:s.at], 10, 8)
		if err != nil {
			s.fail("escape sequence too large", stringStart, `write \\ for a backslash`)
		}
		return byte(code)
	}
	s.at++
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		return "\a\b\f\n\r\t\v"[i]
	}
	return c
}

// longBracket returns the number of equals signs in the [==[ that comes next, or -1.
func (s *scanner) longBracket() int {
	if s.peek(0) != '[' {
		return -1
	}
	level := 0
	for s.peek(1+level) == '=' {
		level++
	}
	if s.peek(1+level) != '[' {
		return -1
	}
	return level
}

func (s *scanner) long(what string) string {
	level, opened := s.longBracket(), s.line
	s.at += level + 2
	if isNewline(s.peek(0)) {
		s.skipNewline()
	}
	text, _, closed := strings.Cut(s.source[s.at:], "]"+strings.Repeat("=", level)+"]")
	value := make([]byte, 0, len(text))
	for end := s.at + len(text); s.at < end; {
		if c := s.peek(0); isNewline(c) {
			value = append(value, '\n')
			s.skipNewline()
		} else {
			value = append(value, c)
			s.at++
		}
	}
	if !closed {
		s.unfinished("long "+what, opened)
	}
	s.at += level + 2
	return string(value)
}

func (s *scanner) fail(problem string, start int, hint string) {
	panic(&Error{Message: problem + near(s.source[start:s.at]), Hint: hint, Line: s.line, Culprit: s.line, Offset: start})
}

func (s *scanner) unfinished(what string, opened int) {
	panic(&Error{
		Message: "unfinished " + what + near(endOfSource), Hint: fmt.Sprintf("it starts at line %d", opened),
		Line: s.line, Culprit: opened, Offset: len(s.source), Unfinished: true,
	})
}

func near(text string) string {
	const longest = 60
	if len(text) == 1 && unicode.IsControl(rune(text[0])) {
		text = fmt.Sprintf("char(%d)", text[0])
	}
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return " near '" + text + "'"
}

// Line returns line n of source, counting from 1, or "" if there is none.
func Line(source string, n int) string {
	for ; n > 0; n-- {
		end := strings.IndexAny(source, "\r\n")
		if end < 0 {
			end = len(source)
		}
		if n == 1 {
			return source[:end]
		} else if end == len(source) {
			break
		}
		source = source[end+newlineLength(source[end:]):]
	}
	return ""
}
