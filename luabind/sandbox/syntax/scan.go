package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"simrepl/luabind/internal/number"
)

// A Scanner cuts source into tokens. A copy of one goes on from the same place.
type Scanner struct {
	source string
	at     int
	line   int
	err    error // the fault in the token being read
}

// NewScanner returns a Scanner at the start of source.
func NewScanner(source string) Scanner { return Scanner{source: source, line: 1} }

func isNewline(c byte) bool { return c == '\n' || c == '\r' }

// peek returns the byte n ahead, or 0 past the end.
func (s *Scanner) peek(n int) byte {
	if s.at+n < len(s.source) {
		return s.source[s.at+n]
	}
	return 0
}

func (s *Scanner) atEnd() bool { return s.at >= len(s.source) }

// skipNewline passes a \n, \r, \r\n or \n\r.
func (s *Scanner) skipNewline() {
	if isNewline(s.peek(1)) && s.peek(1) != s.peek(0) {
		s.at++
	}
	s.at++
	s.line++
}

// newlines turns each of the line ends that Lua knows into \n.
var newlines = strings.NewReplacer("\r\n", "\n", "\n\r", "\n", "\r", "\n")

// Line returns line n of source, counting from 1, or "" if there is none.
func Line(source string, n int) string {
	for line := range strings.SplitSeq(newlines.Replace(source), "\n") {
		if n == 1 {
			return line
		}
		n--
	}
	return ""
}

// Scan returns the next token, which is EOF at the end. The error is an *Error.
func (s *Scanner) Scan() (Token, error) {
	s.err = nil
	s.skipSpace()
	t := Token{Start: s.at}
	switch c := s.peek(0); {
	case s.atEnd():
		t.Kind = EOF
	case isDigit(c) || c == '.' && isDigit(s.peek(1)):
		t.Kind = Number
		s.number()
	case isWordByte(c):
		s.skipWord()
		t.Kind = s.source[t.Start:s.at]
		if !IsKeyword(t.Kind) {
			t.Kind = Name
		}
	case c == '"' || c == '\'':
		t.Kind = String
		t.Value = s.quoted()
	case s.longBracket() >= 0:
		t.Kind = String
		t.Value = s.long("string")
	case c == '[' && s.peek(1) == '=':
		s.at += 2
		s.malformed("invalid long string delimiter", t.Start, "")
	default:
		t.Kind = s.symbol()
	}
	t.Text = s.source[t.Start:s.at]
	t.Line = s.line
	return t, s.err
}

func (s *Scanner) skipWord() {
	for isWordByte(s.peek(0)) {
		s.at++
	}
}

// skipSpace skips comments too.
func (s *Scanner) skipSpace() {
	for {
		switch c := s.peek(0); {
		case isNewline(c):
			s.skipNewline()
		case c == ' ' || c == '\t' || c == '\v' || c == '\f':
			s.at++
		case c == '-' && s.peek(1) == '-':
			s.at += 2
			s.skipComment()
		default:
			return
		}
	}
}

func (s *Scanner) skipComment() {
	if s.longBracket() >= 0 {
		s.long("comment")
		return
	}
	for !s.atEnd() && !isNewline(s.peek(0)) {
		s.at++
	}
}

func (s *Scanner) symbol() string {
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

func (s *Scanner) number() {
	start := s.at
	for isDigit(s.peek(0)) || s.peek(0) == '.' {
		s.at++
	}
	if (s.peek(0) == 'e' || s.peek(0) == 'E') && (s.peek(1) == '-' || s.peek(1) == '+') {
		s.at += 2
	}
	s.skipWord()
	text := s.source[start:s.at]
	if _, ok := number.Parse(text); ok {
		return
	}
	var hint string
	if strings.Contains(text, "..") {
		hint = "put a space between a number and .."
	} else if strings.Count(text, ".") <= 1 {
		hint = "a name cannot start with a digit, and a product needs its *"
	}
	s.malformed("malformed number", start, hint)
}

func (s *Scanner) quoted() string {
	start := s.at
	quote := s.peek(0)
	s.at++
	var value []byte
	for s.err == nil {
		switch c := s.peek(0); {
		case s.atEnd() || isNewline(c):
			s.malformed("unfinished string", start, fmt.Sprintf("close it with %c on the same line", quote))
		case c == quote:
			s.at++
			return string(value)
		case c == '\\':
			s.at++
			value = append(value, s.escape(start))
		default:
			s.at++
			value = append(value, c)
		}
	}
	return ""
}

// escape reads what follows a backslash.
func (s *Scanner) escape(stringStart int) byte {
	c := s.peek(0)
	switch {
	case slices.Contains([]string{"", "\n", "\r", "\r\n", "\n\r"}, s.source[s.at:]):
		s.unfinished("string", s.line)
		return 0
	case isNewline(c):
		s.skipNewline()
		return '\n'
	case isDigit(c):
		start := s.at
		for s.at < start+3 && isDigit(s.peek(0)) {
			s.at++
		}
		code, err := strconv.ParseUint(s.source[start:s.at], 10, 8)
		if err != nil {
			s.malformed("escape sequence too large", stringStart, `write \\ for a backslash`)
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
func (s *Scanner) longBracket() int {
	rest, opens := strings.CutPrefix(s.source[s.at:], "[")
	if !opens {
		return -1
	}
	level := len(rest) - len(strings.TrimLeft(rest, "="))
	if s.peek(1+level) != '[' {
		return -1
	}
	return level
}

// long reads a long string or comment.
func (s *Scanner) long(what string) string {
	closer := "]" + strings.Repeat("=", s.longBracket()) + "]"
	opened := s.line
	s.at += len(closer)
	text, rest, closed := strings.Cut(s.source[s.at:], closer)
	s.at = len(s.source) - len(rest)
	text = newlines.Replace(text)
	s.line += strings.Count(text, "\n")
	if !closed {
		s.unfinished("long "+what, opened)
	}
	return strings.TrimPrefix(text, "\n")
}

func (s *Scanner) malformed(problem string, start int, hint string) {
	message := problem + Near(s.source[start:s.at])
	s.err = &Error{Message: message, Hint: hint, Line: s.line, Culprit: s.line, Offset: start}
}

func (s *Scanner) unfinished(what string, opened int) {
	s.err = &Error{
		Message: "unfinished " + what + Near(EOF), Hint: fmt.Sprintf("it starts at line %d", opened),
		Line: s.line, Culprit: opened, Offset: len(s.source), Unfinished: true,
	}
}
