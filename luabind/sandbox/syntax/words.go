package syntax

import "slices"

// Keywords lists Lua's reserved words. It must not be changed.
var Keywords = []string{
	"and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in",
	"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
}

func isKeyword(word string) bool { return slices.Contains(Keywords, word) }

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsWordByte reports whether c may be part of a name.
func IsWordByte(c byte) bool { return c == '_' || IsDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// WordStart returns where the run of name bytes at the end of text begins.
func WordStart(text string) int {
	start := len(text)
	for start > 0 && IsWordByte(text[start-1]) {
		start--
	}
	return start
}

// IsName reports whether text can name a variable, or follow a dot.
func IsName(text string) bool {
	return text != "" && WordStart(text) == 0 && !IsDigit(text[0]) && !isKeyword(text)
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
