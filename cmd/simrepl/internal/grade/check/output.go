package check

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxOutput = 16 << 20
	maxLines  = 1_000_000
)

// An unreadable is the reason that a file cannot be judged at all.
type unreadable string

func (u unreadable) Error() string { return string(u) }

// An output is what a program printed, less its prompts and any traceback.
type output struct {
	rows      []row
	traceback string // the error that ends a Python traceback
}

// A row is a line of text with its number in the file, from 1.
type row struct {
	number int
	text   string
	cut    bool // it has no newline, and so may lack its end
}

// readOutput reads a saved output.
func readOutput(from io.Reader) (*output, error) {
	limited := &io.LimitedReader{R: from, N: maxOutput + 1}
	data, err := io.ReadAll(transform.NewReader(limited, encoding.BOMOverride(encoding.UTF8.NewDecoder())))
	text := string(data)
	switch {
	case err != nil:
		return nil, err
	case limited.N == 0 || strings.Count(text, "\n") > maxLines:
		return nil, unreadable(fmt.Sprintf("the file is over the limit of %d MiB or %d lines "+
			"(if the program never stopped, check its first lines alone)", maxOutput>>20, maxLines))
	case isBinary(text):
		return nil, unreadable("the file is not text (save the program's output as plain text, in UTF-8)")
	case strings.TrimSpace(text) == "":
		return nil, unreadable("the file is empty (did the program print anything?)")
	}
	return newOutput(text), nil
}

func isBinary(text string) bool {
	odd := 0
	for _, c := range text {
		if c == 0 {
			return true
		}
		if c == unicode.ReplacementChar || unicode.IsControl(c) && !unicode.IsSpace(c) && c != '\x1b' {
			odd++
		}
	}
	return odd > len(text)/10
}

func newOutput(text string) *output {
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	o := &output{rows: splitRows(text)}
	o.dropTracebacks()
	o.dropPrompts()
	for len(o.rows) > 0 && isBlank(o.rows[len(o.rows)-1].text) {
		o.rows = o.rows[:len(o.rows)-1]
	}
	return o
}

func splitRows(text string) []row {
	rows := make([]row, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		line, whole := strings.CutSuffix(line, "\n")
		rows = append(rows, row{number: len(rows) + 1, text: line, cut: !whole})
	}
	return rows
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// trimBlankRows returns rows without the blank ones at the start.
func trimBlankRows(rows []row) []row {
	for len(rows) > 0 && isBlank(rows[0].text) {
		rows = rows[1:]
	}
	return rows
}

// dropTracebacks takes out Python's reports of errors. One may come first, or
// in the middle of a line, since standard error does not wait for standard output.
func (o *output) dropTracebacks() {
	kept := o.rows[:0]
	inside := false
	for _, r := range o.rows {
		before, _, starts := strings.Cut(r.text, "Traceback (most recent call last)")
		if starts && before != "" {
			kept = append(kept, row{number: r.number, text: before, cut: true})
		}
		isFrame := strings.HasPrefix(r.text, `  File "`) && strings.Contains(r.text, `", line `)
		switch {
		case starts || isFrame:
			inside = true
			o.traceback = "an error"
		case !inside:
			kept = append(kept, r)
		case !isBlank(r.text) && r.text[0] != ' ' && r.text[0] != '\t':
			inside = false
			o.traceback = r.text
		}
	}
	o.rows = kept
}

// dropPrompts takes out the questions at the top, their echoed answers and the blank lines around them.
func (o *output) dropPrompts() {
	const top = 40
	var kept []row
	rest := trimBlankRows(o.rows)
	asked := false // since the last row that was kept
	for len(rest) > 0 && len(kept) < top {
		text, prompted := cutPrompts(rest[0].text)
		asked = asked || prompted
		if !asked || !isBlank(text) && !isFileName(text) {
			kept = append(kept, row{number: rest[0].number, text: text, cut: rest[0].cut})
			asked = false
		}
		rest = rest[1:]
	}
	o.rows = append(kept, rest...)
}

// cutPrompts returns what follows the prompts that a line starts with. When
// answers are piped in and not echoed, the first line of output is there too.
func cutPrompts(text string) (rest string, found bool) {
	for {
		end := strings.IndexAny(text, ":=>?")
		if end < 0 || !asksForFile(text[:end]) {
			return text, found
		}
		text = strings.TrimLeft(text[end:], ":=>? ")
		found = true
	}
}

func asksForFile(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	asks := len(words) > 1 && (words[0] == "enter" || slices.Contains(words, "file"))
	return (asks || slices.Contains(words, "filename")) && words[0] != "time"
}

// isFileName reports whether text looks like a path with an extension, or like a single word.
func isFileName(text string) bool {
	text = strings.Trim(text, " \t\"'")
	stem := strings.TrimRightFunc(text, unicode.IsLetter)
	hasExtension := stem != text && len(stem) > 1 && strings.HasSuffix(stem, ".")
	return hasExtension || text != "" && !strings.ContainsAny(text, " \t(:")
}
