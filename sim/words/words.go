// Package words lays out the text of help and messages.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Count returns n with a noun in the right number: "1 file", "2 files".
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Noun(n, noun) }

// Noun returns a singular noun as it is written after the number n.
func Noun(n int, noun string) string {
	switch {
	case n == 1:
		return noun
	case noun == "vertex":
		return "vertices"
	}
	return noun + "s"
}

// Grouped spells n with commas between the thousands.
func Grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}

// Capitalize returns text with its first letter in upper case.
func Capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// Wrap breaks text into lines of at most width bytes, where its words allow. The
// first starts with head and the others with as many spaces; the last has no newline.
func Wrap(head, text string, width int) string {
	var lines string
	line := head
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) > width && len(line) > len(head) {
			lines += strings.TrimRight(line, " ") + "\n"
			line = strings.Repeat(" ", len(head))
		}
		line += word + " "
	}
	return lines + strings.TrimRight(line, " ")
}

// ShellWord returns a path as one word for a shell.
func ShellWord(path string) string {
	if !strings.ContainsAny(path, " \t'\"`$&|;<>()[]{}*?!#") {
		return path
	}
	if strings.ContainsAny(path, "\"`$!") {
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return `"` + path + `"`
}
