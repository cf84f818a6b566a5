// Package syntax knows the words and literals of Lua 5.1: it cuts source into
// tokens, tells names from keywords, and quotes strings.
package syntax

import (
	"fmt"
	"strings"
	"unicode"
)

// The kinds of Token that are not spelt out. The kind of a keyword or symbol is its text.
const (
	Name   = "<name>"
	Number = "<number>"
	String = "<string>"
	EOF    = "<eof>"
)

// A Token is a name, keyword, literal or symbol.
type Token struct {
	Kind  string
	Text  string // as the source has it
	Value string // of a String, without its quotes and escapes
	Start int    // the offset in the source
	Line  int    // where the token ends, from 1
}

// End returns the offset just after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Tokens returns the tokens of source, without comments or EOF. It stops before
// a malformed one, which source that compiles does not have.
func Tokens(source string) (tokens []Token) {
	s := NewScanner(source)
	for {
		token, err := s.Scan()
		if err != nil || token.Kind == EOF {
			return tokens
		}
		tokens = append(tokens, token)
	}
}

// An Error is a fault in source.
type Error struct {
	Message    string // in Lua's words, without the place
	Hint       string
	Line       int  // where it was noticed
	Culprit    int  // the line to show
	Offset     int  // how far reading got
	Unfinished bool // more text could mend it
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// Near returns the end of a message about some text, as in " near 'x'".
func Near(text string) string {
	const longest = 60
	if len(text) == 1 && unicode.IsControl(rune(text[0])) {
		text = fmt.Sprintf("char(%d)", text[0])
	}
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return " near '" + text + "'"
}
