package session

import (
	"strings"

	"simrepl/luabind/sandbox"
)

// A Draft is an entry whose lines are still being read.
type Draft struct {
	text    strings.Builder // each line with its newline
	scanned int             // how much of text depth accounts for
	depth   int             // of the open blocks and brackets
}

// String returns the lines so far.
func (d *Draft) String() string { return strings.TrimSuffix(d.text.String(), "\n") }

// Extend adds a line to a draft, and reports whether it needs more.
func (s *Session) Extend(d *Draft, line string) (unfinished bool) {
	// A short draft is compiled at each line, to tell of a slip at once. For a
	// long one, which was pasted, that would take quadratic time.
	const short = 4 << 10
	d.text.WriteString(line + "\n")
	if d.open() && d.text.Len() > short {
		return true
	}
	_, err := s.Lua().LoadEntry(spellOut(d.String()), entryName)
	return sandbox.Unfinished(err)
}

// open reports whether d ends inside a block, bracket, long string or long comment.
func (d *Draft) open() bool {
	for rest := d.text.String()[d.scanned:]; rest != ""; {
		size := tokenSize(rest)
		if size == len(rest) && rest != "\n" {
			return rest[0] != '"' && rest[0] != '\''
		}
		switch rest[:size] {
		case "function", "if", "do", "repeat", "(", "[", "{":
			d.depth++
		case "end", "until", ")", "]", "}":
			d.depth--
		}
		d.scanned, rest = d.scanned+size, rest[size:]
	}
	return d.depth > 0
}
