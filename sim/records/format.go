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

func (f *Format) fieldLabel(i int) string {
	coordinate := i - len(f.Columns)
	switch {
	case coordinate < 0:
		return fmt.Sprintf("field %d (%s)", i+1, f.Columns[i].Name)
	case f.Point == "":
		return fmt.Sprintf("field %d", i+1)
	}
	return fmt.Sprintf("field %d (%c of %s %d)", i+1, "xy"[coordinate%2], f.Point, coordinate/2+1)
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

// checkCoordinates returns an error unless n numbers may follow the columns.
func (f *Format) checkCoordinates(n int) error {
	points := n / 2
	switch {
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
