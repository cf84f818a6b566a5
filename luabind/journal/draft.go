package journal

import (
	"errors"
	"strings"

	"simrepl/luabind/sandbox"
	"simrepl/luabind/sandbox/syntax"
)

// A Draft is an entry whose lines are still being read.
type Draft struct {
	text         strings.Builder // each line with its newline
	scanned      int             // how much of text depth accounts for
	depth        int             // of the open blocks and brackets
	inLongString bool            // or in a long comment
}

// String returns the lines so far.
func (d *Draft) String() string { return strings.TrimSuffix(d.text.String(), "\n") }

// Extend adds a line to a draft, and reports whether it needs more.
func (j *Journal) Extend(d *Draft, line string) (unfinished bool) {
	// A short draft is compiled at each line, to tell of a slip at once. For a
	// long one, which was pasted, that would take quadratic time.
	const short = 4 << 10
	d.text.WriteString(line + "\n")
	if d.text.Len() > short && d.isOpen(line) {
		return true
	}
	_, err := j.compile(d.String())
	return sandbox.Unfinished(err)
}

// isOpen reports whether d, with its latest line, ends inside a block, bracket, string or comment.
func (d *Draft) isOpen(line string) bool {
	if d.inLongString && !strings.Contains(line, "]]") && !strings.Contains(line, "=]") {
		return true
	}
	start := d.scanned
	scanner := syntax.NewScanner(d.text.String()[start:])
	for {
		token, err := scanner.Scan()
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			d.inLongString = fault.Unfinished && !strings.HasSuffix(line, `\`) // which continues a quoted string
			return fault.Unfinished
		}
		d.inLongString = false
		d.depth += nesting(token)
		d.scanned = start + token.End()
		if token.Kind == syntax.EOF {
			return d.depth > 0
		}
	}
}
