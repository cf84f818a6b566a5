package records

import (
	"bytes"
	"errors"
	"unicode"
)

// separators lists what may separate fields, the most trusted first.
const separators = "|\t;,"

// noBreakSpace comes with text pasted from a web page. Outside quotes it is read as a space.
const noBreakSpace = "\u00a0"

var errOpenQuote = errors.New("the quote is not closed on this line")

// A field is the text between two separators, without its quotes and the spaces outside them.
type field struct {
	text   []byte
	quoted bool
}

// split appends the fields of line to fields[:0], leaving out empty ones at the
// end. If a quote is not closed it returns the fields before it and errOpenQuote.
func split(fields []field, line []byte, separator byte) ([]field, error) {
	fields = fields[:0]
	filled := 0
	for more := true; more; {
		var f field
		end := fieldEnd(line, separator)
		f.text = trim(line[:end])
		if len(f.text) > 0 && f.text[0] == '"' {
			inside := line[bytes.IndexByte(line, '"')+1:]
			closing := closingQuote(inside)
			if closing < 0 {
				return fields, errOpenQuote
			}
			// With more text after the quote, as in `"Big" Bird`, the quotes are part of the name.
			after := inside[closing+1:]
			if gap := fieldEnd(after, separator); len(trim(after[:gap])) == 0 {
				f = field{text: undouble(inside[:closing]), quoted: true}
				line, end = after, gap
			}
		}
		if fields = append(fields, f); len(f.text) > 0 {
			filled = len(fields)
		}
		if more = end < len(line); more {
			line = line[end+1:]
		}
	}
	return fields[:filled], nil
}

func fieldEnd(line []byte, separator byte) int {
	if i := bytes.IndexByte(line, separator); i >= 0 {
		return i
	}
	return len(line)
}

// closingQuote returns the place of the first quote that is not doubled, or -1.
func closingQuote(text []byte) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			if i+1 == len(text) || text[i+1] != '"' {
				return i
			}
			i++
		}
	}
	return -1
}

func undouble(text []byte) []byte {
	if bytes.IndexByte(text, '"') < 0 {
		return text
	}
	return bytes.ReplaceAll(text, []byte(`""`), []byte(`"`))
}

// isSpace also counts the invisible marks that pasted and joined files carry.
func isSpace(c rune) bool {
	switch c {
	case '\u200b', '\u200e', '\u200f', '\u2060', '\ufeff':
		return true
	}
	return unicode.IsSpace(c)
}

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

// isRemark reports whether line is blank or a comment.
func isRemark(line []byte) bool {
	line = trim(line)
	return len(line) == 0 || line[0] == '#'
}

// hasBar reports whether f holds a | outside quotes, which no file with another separator may.
func (f field) hasBar() bool { return !f.quoted && bytes.IndexByte(f.text, '|') >= 0 }
