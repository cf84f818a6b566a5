// Package records reads and writes homework files: one body a line, with its
// fields separated by |.
//
// The reader also takes such a file as editors and spreadsheets save it. It
// refuses anything else with an [Error] that names the file, line, field and cause.
package records

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"simrepl/sim/geom"
)

// The limits of a file, which hold for reading and for writing.
const (
	MaxMagnitude = 1e15      // the size of a number
	MaxRecords   = 1_000_000 // the records of a file

	maxFileBytes = 256 << 20
	maxLineBytes = 1 << 20
	maxNameBytes = 1000
)

// A Type says what a column holds.
type Type uint8

// The types of column.
const (
	Text   Type = iota // a name that passes CheckName
	Number             // a finite number within ±MaxMagnitude
	Whole              // a Number without a fraction
)

// A Column describes one field of every record.
type Column struct {
	Name string
	// Aliases are other spellings of Name in a header. Letter case, spaces,
	// punctuation and units in brackets do not matter, and the common spellings
	// of the games' columns (x0, xc, r, vx, boardname...) are known already.
	Aliases  []string
	Type     Type
	Positive bool // zero and negative numbers are refused
}

// A Format describes one kind of file.
type Format struct {
	Name    string // plural, for messages: "birds"
	Columns []Column
	// Point is what each x|y pair after the columns is, such as "vertex" or
	// "obstacle". It is empty if nothing follows the columns.
	Point                string
	PointType            Type // Whole, or else any number will do
	MinPoints, MaxPoints int  // a MaxPoints of 0 sets no limit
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

// CheckName reports why name cannot be the name of a body, or nil if it can.
func CheckName(name string) error {
	switch {
	case name == "":
		return errors.New("the name is empty")
	case len(name) > maxNameBytes:
		return fmt.Errorf("the name has %s bytes, over the limit of %s", grouped(len(name)), grouped(maxNameBytes))
	case !utf8.ValidString(name):
		return errors.New("the name is not valid UTF-8")
	}
	for _, c := range name {
		switch c {
		case 0:
			return errors.New("the name holds a NUL byte")
		case '\n', '\v', '\f', '\r', '\u0085', '\u2028', '\u2029':
			return errors.New("the name holds a line break")
		}
	}
	return nil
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
		if column.Type != Text {
			n++
		}
	}
	return n
}

// admits reports whether a field of type t may hold x.
func (t Type) admits(x float64) bool {
	return math.Abs(x) <= MaxMagnitude && (t != Whole || x == float64(int64(x)))
}

func (c *Column) admits(x float64) bool { return c.Type.admits(x) && (x > 0 || !c.Positive) }

// refusal says why c does not admit x, which is spelled as text.
func (c *Column) refusal(x float64, text []byte) error {
	switch {
	case math.IsNaN(x):
		return fmt.Errorf("got %s, want a finite number", excerpt(text))
	case math.Abs(x) > MaxMagnitude:
		return fmt.Errorf("%s is beyond the limit of ±1e15", excerpt(text))
	case !c.Type.admits(x):
		return fmt.Errorf("got %s, want a whole number", excerpt(text))
	}
	return fmt.Errorf("got %s, want a positive number", excerpt(text))
}

func (f *Format) admitsPoints(n int) bool {
	return n >= f.MinPoints && (n <= f.MaxPoints || f.MaxPoints == 0)
}

// pointsRefusal says why f does not admit n points.
func (f *Format) pointsRefusal(n int) error {
	if n < f.MinPoints {
		return fmt.Errorf("got %s, want at least %d", counted(n, f.Point), f.MinPoints)
	}
	return fmt.Errorf("got %s, over the limit of %s", counted(n, f.Point), grouped(f.MaxPoints))
}
