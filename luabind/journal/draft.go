package journal

import (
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
	if d.text.Len() > short && j.isOpen(d, line) {
		return true
	}
	_, err := j.compile(expandEquals(d.String()))
	return sandbox.Unfinished(err)
}

// isOpen reports whether d, with its latest line, ends inside a block, bracket, string or comment.
func (j *Journal) isOpen(d *Draft, line string) bool {
	if d.inLongString && !strings.Contains(line, "]]") && !strings.Contains(line, "=]") {
		return true
	}
	start := d.scanned
	for _, token := range syntax.Tokens(d.text.String()[start:]) {
		d.depth += nesting(token)
		d.scanned = start + token.End()
	}
	d.inLongString = false
	// What follows the last token is comments, or the start of a token that is unfinished or malformed.
	if rest := d.text.String()[d.scanned:]; strings.TrimSpace(rest) != "" {
		if _, err := j.compile(rest); err != nil {
			d.inLongString = sandbox.Unfinished(err) && !strings.HasSuffix(line, `\`)
			return sandbox.Unfinished(err)
		}
	}
	d.scanned = d.text.Len()
	return d.depth > 0
}
