// Package records reads and writes homework files: one body a line, with its
// fields separated by |.
//
// The reader also takes such a file as editors and spreadsheets save it. It
// refuses anything else with an [Error] that names the file, line, field and cause.
package records

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// The limits of a file, which hold for reading and for writing.
const (
	MaxRecords = 1_000_000 // the records of a file

	maxFileBytes = 256 << 20
	maxLineBytes = 1 << 20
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

// A Source is a file to read, and its name for messages.
type Source struct {
	Name   string
	Reader io.Reader
}

// A Record is one line of a file. It is reused between calls: its strings may
// be kept, but its slices may not.
type Record struct {
	Line    int
	Texts   []string  // indexed by column
	Numbers []float64 // indexed by column
	Points  []geom.Point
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

func (f *Format) newRecord() Record {
	return Record{Texts: make([]string, len(f.Columns)), Numbers: make([]float64, len(f.Columns))}
}

func (f *Format) check() error {
	if len(f.Columns) == 0 {
		return errors.New("the format has no columns")
	}
	return nil
}

func (f *Format) fieldLabel(field int) string {
	coordinate := field - len(f.Columns)
	switch {
	case coordinate < 0:
		return fmt.Sprintf("field %d (%s)", field+1, f.Columns[field].Name)
	case f.Point == "":
		return fmt.Sprintf("field %d", field+1)
	}
	return fmt.Sprintf("field %d (%c of %s %d)", field+1, "xy"[coordinate%2], f.Point, coordinate/2+1)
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
	n := 2 * f.MinPoints
	for _, column := range f.Columns {
		if column.IsNumber() {
			n++
		}
	}
	return n
}

func admits(c *Column, x float64) bool { return param.InRange(x) && c.Unmet(x) == "" }

// refusal says why c does not admit x, which is spelled as text.
func refusal(c *Column, x float64, text []byte) error {
	switch {
	case math.IsNaN(x):
		return fmt.Errorf("got %s, want a finite number", excerpt(text))
	case !param.InRange(x):
		return fmt.Errorf("%s is beyond the limit of ±1e15", excerpt(text))
	}
	anySign := Column{Type: c.Type} // A fraction is named before a wrong sign.
	return fmt.Errorf("got %s, want %s", excerpt(text), cmp.Or(anySign.Unmet(x), c.Unmet(x)))
}

func (f *Format) admitsPoints(n int) bool {
	return n >= f.MinPoints && (n <= f.MaxPoints || f.MaxPoints == 0)
}

// pointsRefusal says why f does not admit n points.
func (f *Format) pointsRefusal(n int) error {
	if n < f.MinPoints {
		return fmt.Errorf("got %s, want at least %d", words.Count(n, f.Point), f.MinPoints)
	}
	return fmt.Errorf("got %s %s, over the limit of %s", words.Grouped(n), words.Noun(n, f.Point), words.Grouped(f.MaxPoints))
}
