package syntax

import (
	"fmt"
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

func (s *Scanner) skipNewline() {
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

// Scan returns the next token, which is EOF at the end. The error is an *Error.
func (s *Scanner) Scan() (t Token, err error) {
	if err := s.skipSpace(); err != nil {
		return t, err
	}
	t.Start = s.at
	switch c := s.peek(0); {
	case s.atEnd():
		t.Kind = EOF
	case isDigit(c) || c == '.' && isDigit(s.peek(1)):
		t.Kind = Number
		err = s.number()
	case isWordByte(c):
		s.skipWord()
		t.Kind = s.source[t.Start:s.at]
		if !IsKeyword(t.Kind) {
			t.Kind = Name
		}
	case c == '"' || c == '\'':
		t.Kind = String
		t.Value, err = s.quoted()
	case s.longBracket() >= 0:
		t.Kind = String
		t.Value, err = s.long("string")
	case c == '[' && s.peek(1) == '=':
		s.at += 2
		err = s.malformed("invalid long string delimiter", t.Start, "")
	default:
		t.Kind = s.symbol()
	}
	t.Text = s.source[t.Start:s.at]
	t.Line = s.line
	return t, err
}

func (s *Scanner) skipWord() {
	for isWordByte(s.peek(0)) {
		s.at++
	}
}

// skipSpace skips comments too.
func (s *Scanner) skipSpace() error {
	for {
		switch c := s.peek(0); {
		case isNewline(c):
			s.skipNewline()
		case c == ' ' || c == '\t' || c == '\v' || c == '\f':
			s.at++
		case c == '-' && s.peek(1) == '-':
			s.at += 2
			if s.longBracket() < 0 {
				s.at += len(Line(s.source[s.at:], 1))
			} else if _, err := s.long("comment"); err != nil {
				return err
			}
		default:
			return nil
		}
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

func (s *Scanner) number() error {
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
		return nil
	}
	var hint string
	if strings.Contains(text, "..") {
		hint = "put a space between a number and .."
	} else if strings.Count(text, ".") <= 1 {
		hint = "a name cannot start with a digit, and a product needs its *"
	}
	return s.malformed("malformed number", start, hint)
}

func (s *Scanner) quoted() (string, error) {
	start := s.at
	quote := s.peek(0)
	s.at++
	var value []byte
	for s.peek(0) != quote {
		c := s.peek(0)
		if s.atEnd() || isNewline(c) {
			return "", s.malformed("unfinished string", start, fmt.Sprintf("close it with %c on the same line", quote))
		}
		s.at++
		if c == '\\' {
			escaped, err := s.escape(start)
			if err != nil {
				return "", err
			}
			c = escaped
		}
		value = append(value, c)
	}
	s.at++
	return string(value), nil
}

// escape reads what follows a backslash.
func (s *Scanner) escape(stringStart int) (byte, error) {
	c := s.peek(0)
	switch {
	case s.atEnd() || isNewline(c) && s.at+newlineLength(s.source[s.at:]) == len(s.source):
		return 0, s.unfinished("string", s.line)
	case isNewline(c):
		s.skipNewline()
		return '\n', nil
	case isDigit(c):
		start := s.at
		for s.at < start+3 && isDigit(s.peek(0)) {
			s.at++
		}
		code, err := strconv.ParseUint(s.source[start:s.at], 10, 8)
		if err != nil {
			return 0, s.malformed("escape sequence too large", stringStart, `write \\ for a backslash`)
		}
		return byte(code), nil
	}
	s.at++
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		return "\a\b\f\n\r\t\v"[i], nil
	}
	return c, nil
}

// longBracket returns the number of equals signs in the [==[ that comes next, or -1.
func (s *Scanner) longBracket() int {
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

// long reads a long string or comment.
func (s *Scanner) long(what string) (string, error) {
	level := s.longBracket()
	opened := s.line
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
		return "", s.unfinished("long "+what, opened)
	}
	s.at += level + 2
	return string(value), nil
}

func (s *Scanner) malformed(problem string, start int, hint string) error {
	message := problem + Near(s.source[start:s.at])
	return &Error{Message: message, Hint: hint, Line: s.line, Culprit: s.line, Offset: start}
}

func (s *Scanner) unfinished(what string, opened int) error {
	return &Error{
		Message: "unfinished " + what + Near(EOF), Hint: fmt.Sprintf("it starts at line %d", opened),
		Line: s.line, Culprit: opened, Offset: len(s.source), Unfinished: true,
	}
}
