package syntax

import (
	"slices"
	"strings"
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

// Line returns line n of source, counting from 1, or "" if there is none.
func Line(source string, n int) string {
	for ; n > 0; n-- {
		end := strings.IndexAny(source, "\r\n")
		switch {
		case n == 1 && end < 0:
			return source
		case n == 1:
			return source[:end]
		case end < 0:
			return ""
		}
		source = source[end+newlineLength(source[end:]):]
	}
	return ""
}
