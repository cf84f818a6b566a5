package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Keywords lists Lua's reserved words. It must not be changed.
var Keywords = []string{
	"and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in",
	"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
}

// IsKeyword reports whether word is reserved.
func IsKeyword(word string) bool { return slices.Contains(Keywords, word) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return c == '_' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// WordStart returns where the run of name bytes at the end of text begins.
func WordStart(text string) int {
	start := len(text)
	for start > 0 && isWordByte(text[start-1]) {
		start--
	}
	return start
}

// IsName reports whether text can name a variable, or follow a dot.
func IsName(text string) bool {
	return text != "" && WordStart(text) == 0 && !isDigit(text[0]) && !IsKeyword(text)
}

// OpenQuote returns the position of the quote that begins an unfinished string, or -1.
func OpenQuote(line string) int {
	open := -1
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case open >= 0 && c == '\\':
			i++
		case open >= 0 && c == line[open]:
			open = -1
		case open < 0 && (c == '"' || c == '\''):
			open = i
		}
	}
	return open
}

var escapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// Quote returns a Lua literal that reads back as the same bytes as text. It is
// safe to show on a terminal: all but printable UTF-8 is written as escapes.
func Quote(text string) string {
	quoted := []byte{'"'}
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case escapes[r] != "":
			quoted = append(quoted, escapes[r]...)
		case strconv.IsPrint(r) && r != utf8.RuneError:
			quoted = append(quoted, text[:size]...)
		default:
			for _, b := range []byte(text[:size]) {
				quoted = fmt.Appendf(quoted, `\%03d`, b)
			}
		}
		text = text[size:]
	}
	return string(quoted) + `"`
}
