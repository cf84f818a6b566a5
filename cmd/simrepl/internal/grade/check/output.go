package check

import (
	"errors"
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
	rows       []row
	unfinished bool   // the last row has no newline
	traceback  string // the error that ends a Python traceback
}

// A row is a line of text with its number in the file, from 1.
type row struct {
	number int
	text   string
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

func isUnreadable(err error) bool { return errors.As(err, new(unreadable)) }

func isBinary(text string) bool {
	odd := 0
	for _, c := range text {
		if c == 0 {
			return true
		} else if c == unicode.ReplacementChar || unicode.IsControl(c) && !unicode.IsSpace(c) && c != '\x1b' {
			odd++
		}
	}
	return odd > len(text)/10
}

func newOutput(text string) *output {
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	o := &output{rows: splitRows(text), unfinished: !strings.HasSuffix(text, "\n")}
	o.dropTracebacks()
	o.dropPrompts()
	for len(o.rows) > 0 && isBlank(o.rows[len(o.rows)-1].text) {
		o.rows, o.unfinished = o.rows[:len(o.rows)-1], false
	}
	return o
}

func splitRows(text string) []row {
	rows := make([]row, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		rows = append(rows, row{len(rows) + 1, strings.TrimSuffix(line, "\n")})
	}
	return rows
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// dropTracebacks takes out Python's reports of errors. One may come first, or
// in the middle of a line, since standard error does not wait for standard output.
func (o *output) dropTracebacks() {
	kept, inside := o.rows[:0], false
	for _, r := range o.rows {
		before, _, starts := strings.Cut(r.text, "Traceback (most recent call last)")
		switch {
		case starts || strings.HasPrefix(r.text, `  File "`) && strings.Contains(r.text, `", line `):
			inside, o.traceback = true, "an error"
			if starts && before != "" {
				kept, o.unfinished = append(kept, row{r.number, before}), true
			}
		case !inside:
			kept = append(kept, r)
		case !isBlank(r.text) && r.text[0] != ' ' && r.text[0] != '\t':
			inside, o.traceback = false, r.text
		}
	}
	o.rows = kept
}

// dropPrompts takes out the questions at the top, their echoed answers and the blank lines around them.
func (o *output) dropPrompts() {
	const top = 40
	asked := false
	for i := 0; i < min(len(o.rows), top); {
		rest, prompt := cutPrompts(o.rows[i].text)
		if asked = prompt || asked; asked && isFileName(rest) || (asked || i == 0) && isBlank(rest) {
			o.rows = slices.Delete(o.rows, i, i+1)
			if !prompt && isBlank(rest) {
				o.dropBlanksAt(i)
			}
			continue
		}
		o.rows[i].text, asked = rest, false
		i++
	}
}

func (o *output) dropBlanksAt(start int) {
	end := start
	for end < len(o.rows) && isBlank(o.rows[end].text) {
		end++
	}
	o.rows = slices.Delete(o.rows, start, end)
}

// cutPrompts returns what follows the prompts that a line starts with. When
// answers are piped in and not echoed, the first line of output is there too.
func cutPrompts(text string) (rest string, found bool) {
	for {
		end := strings.IndexAny(text, ":=>?")
		if end < 0 || !asksForFile(text[:end]) {
			return text, found
		}
		text, found = strings.TrimLeft(text[end:], ":=>? "), true
	}
}

func asksForFile(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	return len(words) > 0 && words[0] != "time" && (words[0] == "enter" && len(words) > 1 ||
		len(words) > 1 && slices.Contains(words, "file") || slices.Contains(words, "filename"))
}

// isFileName reports whether text looks like a path with an extension, or like a single word.
func isFileName(text string) bool {
	text = strings.Trim(text, " \t\"'")
	dot := strings.LastIndexByte(text, '.')
	extension := text[dot+1:]
	hasExtension := dot > 0 && extension != "" && !strings.ContainsFunc(extension, func(c rune) bool { return !unicode.IsLetter(c) })
	return hasExtension || text != "" && !strings.ContainsAny(text, " \t(:")
}
