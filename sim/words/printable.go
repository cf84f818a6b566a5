package words

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable returns text on one line, with every character that could command
// a terminal, reorder text or break a document written out as an escape.
func Printable(text string) string {
	const joiner, nonJoiner = '\u200d', '\u200c' // part of the spelling in several scripts
	plain := func(r rune) bool { return unicode.IsGraphic(r) || r == joiner || r == nonJoiner }
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, func(r rune) bool { return !plain(r) }) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case plain(r):
			b.WriteRune(r)
		case r == '\t' || r == '\n':
			b.WriteByte(' ')
		default:
			b.WriteString(Visible(r))
		}
	}
	return b.String()
}

// Visible returns a character as it is if it can be seen or is a plain space,
// and otherwise as an escape, such as \t.
func Visible(r rune) string {
	if unicode.IsPrint(r) {
		return string(r)
	}
	return strings.Trim(strconv.QuoteRuneToASCII(r), "'")
}

// PrintableLines is [Printable] for text that keeps its line breaks and tabs.
func PrintableLines(text string) string {
	var b strings.Builder
	for {
		end := strings.IndexAny(text, "\n\t")
		if end < 0 {
			return b.String() + Printable(text)
		}
		b.WriteString(Printable(text[:end]) + text[end:end+1])
		text = text[end+1:]
	}
}
