package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/records"
	"simrepl/sim/words"
)

// A File describes one of a game's homework files, which has a body a line.
// Loading and saving follow from the fields that its columns name.
type File struct {
	Kind    KindID
	Columns []FileColumn
	Points  *FilePoints // nil if nothing follows the columns

	Prompt      string // what the command asks for its name with; Define makes one up if it is ""
	AfterPrompt string // what it prints once it has the answer

	// CheckSave, if not nil, may refuse a body that the file cannot hold.
	CheckSave func(s *Step, id int) error

	// Format is filled in by Define. Its Name is the plural of the kind.
	Format *records.Format

	part
	kind *BodyKind
}

// A FileColumn holds a number, a text or a link. A link names a body of this file or an earlier one.
type FileColumn struct {
	Field   string   // of the kind; or half of a point, as in "portal.x"
	Name    string   // in headers and messages, if not Field
	Aliases []string // besides the field's
	Whole   bool     // the file takes only whole numbers, whatever the field does

	field *Field
	axis  string // "x" or "y" for half of a point
}

// FilePoints describes the pairs of numbers that follow the columns.
type FilePoints struct {
	Field    string // of the kind, a list of points
	Name     string // of one of them, such as "vertex"
	Whole    bool
	Min, Max int

	field *Field
}

// Columns returns a column for each of the named fields.
func Columns(fields ...string) []FileColumn {
	columns := make([]FileColumn, len(fields))
	for i, field := range fields {
		columns[i].Field = field
	}
	return columns
}

func (g *Game) defineFiles() error {
	for i, f := range g.Files {
		if err := f.define(g); err != nil {
			return fmt.Errorf("file %d: %w", i+1, err)
		}
	}
	return nil
}

func (f *File) define(g *Game) (err error) {
	if f == nil || len(f.Columns) == 0 {
		return errors.New("it has no Columns")
	}
	if err := f.claim(g); err != nil {
		return err
	}
	f.kind, err = g.kindWithID(f.Kind)
	if err != nil {
		return err
	}
	f.Prompt = cmp.Or(f.Prompt, "Enter the name of the "+f.kind.Plural+" file ==> ")
	f.Format = &records.Format{Name: f.kind.Plural}
	f.Columns = slices.Clone(f.Columns)
	for i := range f.Columns {
		column, err := f.Columns[i].define(f.kind)
		if err != nil {
			return fmt.Errorf("column %d: %w", i+1, err)
		}
		if slices.ContainsFunc(f.Columns[:i], func(c FileColumn) bool { return c.Field == f.Columns[i].Field }) {
			return fmt.Errorf("column %s is there twice", f.Columns[i].Field)
		}
		f.Format.Columns = append(f.Format.Columns, column)
	}
	if f.Points != nil {
		if err := f.definePoints(); err != nil {
			return fmt.Errorf("its Points: %w", err)
		}
	}
	for _, field := range f.kind.Fields {
		if field.Writable() && !field.Optional && !f.holds(field) {
			return fmt.Errorf("it has no column for %s, which every %s needs", field.Name, f.kind.Name)
		}
	}
	return nil
}

func (f *File) holds(field *Field) bool {
	inColumn := slices.ContainsFunc(f.Columns, func(c FileColumn) bool { return c.field == field })
	return inColumn || f.Points != nil && f.Points.field == field
}

// define finds the column's field, and returns the column as the reader knows it.
func (c *FileColumn) define(kind *BodyKind) (column records.Column, err error) {
	name, axis, _ := strings.Cut(c.Field, ".")
	c.axis = axis
	c.field, err = kind.Field(name)
	if err != nil {
		return column, err
	}
	column = c.field.Param
	column.Name = cmp.Or(c.Name, c.Field)
	column.Aliases = slices.Concat(c.Aliases, c.field.Aliases)
	if name == "name" {
		column.Aliases = append(column.Aliases, kind.Name, kind.Name+"name")
	}
	switch {
	case !c.field.Writable():
		return column, fmt.Errorf("%s is read-only", name)
	case column.Type == param.Point && (axis == "x" || axis == "y"):
		column.Type = param.Number
	case column.Type == param.Link && axis == "":
		column.Type = param.Text
	case axis != "" || column.Type != param.Text && !column.IsNumber():
		return column, fmt.Errorf("%s is not a number, a text or a link", c.Field)
	}
	if c.Whole && column.IsNumber() {
		column.Type = param.Whole
	}
	return column, nil
}

func (f *File) definePoints() (err error) {
	p := f.Points
	p.field, err = f.kind.Field(p.Field)
	if err != nil {
		return err
	}
	if p.field.Type != param.Points || !p.field.Writable() {
		return fmt.Errorf("%s is not a list of points that can be set", p.Field)
	}
	f.Format.Point = cmp.Or(p.Name, "point")
	f.Format.MinPoints, f.Format.MaxPoints = p.Min, p.Max
	f.Format.PointType = param.Number
	if p.Whole {
		f.Format.PointType = param.Whole
	}
	return nil
}

// half returns the coordinate of p that the column holds.
func (c *FileColumn) half(p *geom.Point) *float64 {
	if c.axis == "x" {
		return &p.X
	}
	return &p.Y
}

// CheckFileCount returns an error unless the game has n files.
func (g *Game) CheckFileCount(n int) error {
	if n == len(g.Files) {
		return nil
	}
	names := make([]string, len(g.Files))
	for i, f := range g.Files {
		names[i] = "the " + f.Format.Name + " file"
	}
	wanted := cmp.Or(strings.Join(names, " and "), "no files")
	return fmt.Errorf("%s takes %s; got %s", g.Name, wanted, words.Count(n, "file"))
}
