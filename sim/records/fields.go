package records

import (
	"bytes"
	"errors"
	"strings"
	"unicode"
)

// separators lists what may separate fields, the most trusted first.
const separators = "|\t;,"

var separatorNames = map[byte]string{'|': "|", '\t': "tabs", ';': "semicolons", ',': "commas", ' ': "spaces"}

// noBreakSpace comes with text pasted from a web page. Outside quotes it is read as a space.
const noBreakSpace = "\u00a0"

// A field is the text between two separators, without its quotes and the spaces outside them.
type field struct {
	text   []byte
	quoted bool
}

// hasBar reports whether f holds a | outside quotes, which no file with another separator may.
func (f field) hasBar() bool { return !f.quoted && bytes.IndexByte(f.text, '|') >= 0 }

// split appends the fields of a line to fields[:0], leaving out empty ones at
// the end. With an error it returns the fields before the faulty one.
func split(fields []field, text []byte, separator byte) ([]field, error) {
	fields = fields[:0]
	filled := 0
	for len(text) > 0 {
		end := lengthBefore(text, separator)
		f := field{text: trim(text[:end])}
		if len(f.text) > 0 && f.text[0] == '"' {
			inside, rest, closed := cutQuoted(text)
			if !closed {
				return fields, errors.New("the quote is not closed on this line")
			}
			// With more text after the quote, as in `"Big" Bird`, the quotes are part of the name.
			if gap := lengthBefore(rest, separator); len(trim(rest[:gap])) == 0 {
				f = field{text: inside, quoted: true}
				end = len(text) - len(rest) + gap
			}
		}
		fields = append(fields, f)
		if len(f.text) > 0 {
			filled = len(fields)
		}
		text = text[min(end+1, len(text)):]
	}
	return fields[:filled], nil
}

// cutQuoted returns what is inside the first pair of quotes, where "" is one quote, and what follows it.
func cutQuoted(text []byte) (inside, rest []byte, closed bool) {
	quote := []byte{'"'}
	_, rest, _ = bytes.Cut(text, quote)
	inside, rest, closed = bytes.Cut(rest, quote)
	inside = inside[:len(inside):len(inside)] // Appending must not write over the line.
	for bytes.HasPrefix(rest, quote) {
		var more []byte
		more, rest, closed = bytes.Cut(rest[1:], quote)
		inside = append(append(inside, '"'), more...)
	}
	return inside, rest, closed
}

// isSpace also counts the invisible marks that pasted and joined files carry.
func isSpace(c rune) bool {
	return unicode.IsSpace(c) || c == '\u200b' || c == '\u200e' || c == '\u200f' || c == '\u2060' || c == '\ufeff'
}

func isSpaceOrSeparator(c rune) bool { return isSpace(c) || strings.ContainsRune(separators, c) }

func isVisibleASCII(c byte) bool { return c > ' ' && c < 0x7f }

func trim(text []byte) []byte {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	if len(text) == 0 || isVisibleASCII(text[0]) && isVisibleASCII(text[len(text)-1]) {
		return text
	}
	return bytes.TrimFunc(text, isSpace)
}

// trimPadding removes the empty fields, with any separator, that a spreadsheet leaves at the end of a line.
func trimPadding(text []byte) []byte {
	return bytes.TrimRightFunc(text, func(c rune) bool { return c == '"' || isSpaceOrSeparator(c) })
}

// isComment reports whether a line is a comment, which a spreadsheet may have put in quotes.
func (f *Format) isComment(text []byte) bool {
	text = trim(text)
	if len(f.Columns) > 1 && bytes.HasPrefix(text, []byte(`"#`)) {
		_, rest, closed := cutQuoted(text)
		return closed && len(trimPadding(rest)) == 0
	}
	return bytes.HasPrefix(text, []byte("#"))
}
