// Package records reads and writes homework files: one body a line, with its
// fields separated by |.
//
// The reader also takes such a file as editors and spreadsheets save it. It
// refuses anything else with an [Error] that names the file, line, field and cause.
package records

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// The limits of a file, which hold for reading and for writing.
const (
	MaxRecords   = 1_000_000
	maxFileBytes = 256 << 20
	maxLineBytes = 1 << 20
)

var (
	errNoColumns = errors.New("the format has no columns")
	errFileSize  = errors.New("the file is over the limit of 256 MiB")
	errLineSize  = errors.New("the line is over the limit of 1 MiB")
)

// A Column describes one field of every record. One that is not a number holds a name.
type Column = param.Param

// The types of column.
const (
	Text   = param.Text
	Number = param.Number
	Whole  = param.Whole
)

// A Format describes one kind of file.
type Format struct {
	Name    string // plural, for messages: "birds"
	Columns []Column
	// Point is what each x|y pair after the columns is, such as "vertex" or
	// "obstacle". It is empty if nothing follows the columns.
	Point                string
	PointType            param.Type // Whole, or else any number will do
	MinPoints, MaxPoints int        // a MaxPoints of 0 sets no limit
}

// A Record is one line of a file. It is reused between calls: its strings may
// be kept, but its slices may not.
type Record struct {
	Line    int
	Texts   []string  // indexed by column
	Numbers []float64 // indexed by column
	Points  []geom.Point
}

func (f *Format) newRecord() Record {
	return Record{Texts: make([]string, len(f.Columns)), Numbers: make([]float64, len(f.Columns))}
}

var (
	anyCoordinate   = Column{Type: Number}
	wholeCoordinate = Column{Type: Whole}
)

// column describes field i. The fields past the columns are coordinates.
func (f *Format) column(i int) *Column {
	switch {
	case i < len(f.Columns):
		return &f.Columns[i]
	case f.PointType == Whole:
		return &wholeCoordinate
	}
	return &anyCoordinate
}

// layout spells the format as the handouts do: "name|dx|dy|x1|y1|...".
func (f *Format) layout() string {
	var names []string
	for _, column := range f.Columns {
		names = append(names, column.Name)
	}
	if f.Point != "" {
		names = append(names, "x1|y1|...")
	}
	return strings.Join(names, "|")
}

// fewestNumbers returns how many numbers every record has.
func (f *Format) fewestNumbers() int {
	return 2*f.MinPoints + count(f.Columns, func(c Column) bool { return c.IsNumber() })
}

// checkCoordinates returns an error unless n numbers may follow the columns.
func (f *Format) checkCoordinates(n int) error {
	points := n / 2
	switch {
	case n < 0:
		return errors.New("too few fields")
	case n > 0 && f.Point == "":
		return fmt.Errorf("got %s, want none", words.Count(points, "point"))
	case n%2 != 0:
		return f.FieldError(len(f.Columns)+n, fmt.Errorf("missing: the last %s has an x but no y", f.Point))
	case points < f.MinPoints:
		return fmt.Errorf("got %s, want at least %d", words.Count(points, f.Point), f.MinPoints)
	case points > f.MaxPoints && f.MaxPoints > 0:
		return fmt.Errorf("got %s %s, over the limit of %s",
			words.Grouped(points), words.Noun(points, f.Point), words.Grouped(f.MaxPoints))
	}
	return nil
}

func (f *Format) tooManyError() error {
	return fmt.Errorf("more %s than the limit of %s", f.Name, words.Grouped(MaxRecords))
}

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

func (f *Format) fieldLabel(i int) string {
	label := fmt.Sprintf("field %d", i+1)
	if coordinate := i - len(f.Columns); coordinate < 0 {
		label += " (" + f.Columns[i].Name + ")"
	} else if f.Point != "" {
		label += fmt.Sprintf(" (%c of %s %d)", "xy"[coordinate%2], f.Point, coordinate/2+1)
	}
	return label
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
	return fmt.Sprintf("%q", text)
}
