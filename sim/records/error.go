package records

import (
	"fmt"
	"strconv"
	"unicode/utf8"
)

// An Error is a refusal and its place: "birds.txt:3: field 4 (radius): ...".
// The parts of the place that are empty or zero are left out.
type Error struct {
	File  string
	Line  int
	Field string // such as "field 4 (radius)"
	Err   error
}

func (e *Error) Error() string {
	place := ""
	switch {
	case e.File != "" && e.Line > 0:
		place = fmt.Sprintf("%s:%d: ", e.File, e.Line)
	case e.File != "":
		place = e.File + ": "
	case e.Line > 0:
		place = fmt.Sprintf("line %d: ", e.Line)
	}
	if e.Field != "" {
		place += e.Field + ": "
	}
	return place + e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// FieldError returns an [*Error] that blames err on a column, counted from 0.
// Indexes past the columns stand for the coordinates of the points.
func (f *Format) FieldError(column int, err error) error {
	return &Error{Field: f.fieldLabel(column), Err: err}
}

// locate returns err as a new *Error on the given line, unless it has a line
// already. An error about another file stays whole, as the cause.
func locate(err error, line int) *Error {
	located := Error{Err: err}
	if e, ok := err.(*Error); ok && e.File == "" { //nolint:errorlint // A wrapper's own text must be kept.
		located = *e
	}
	if located.Line == 0 {
		located.Line = line
	}
	return &located
}

// excerpt quotes the start of text, with control characters made visible.
func excerpt(text []byte) string {
	const longest = 40
	if utf8.RuneCount(text) > longest {
		return fmt.Sprintf("%.*q...", longest, text)
	}
	return strconv.Quote(string(text))
}
