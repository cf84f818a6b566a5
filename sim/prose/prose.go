// Package prose lays out the text of help and messages.
package prose

import "strings"

// Capitalize returns text, which starts with an ASCII character, with that in upper case.
func Capitalize(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// Wrap breaks text into lines of at most width bytes, where its words allow. The
// first starts with head and the others with as many spaces; the last has no newline.
func Wrap(head, text string, width int) (lines string) {
	line := head
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) > width && len(line) > len(head) {
			lines, line = lines+strings.TrimRight(line, " ")+"\n", strings.Repeat(" ", len(head))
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
