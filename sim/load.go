package sim

import (
	"errors"
	"io"
	"os"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/records"
)

// LoadFiles returns a world at time 0 with the bodies of the game's homework files.
func (g *Game) LoadFiles(paths ...string) (*World, error) {
	return g.Load(nil, func(path string) (io.ReadCloser, error) { return os.Open(path) }, paths...)
}

// Load is LoadFiles with a way to open the files, and a meter, which may be
// nil, that can stop the load and becomes the world's.
func (g *Game) Load(meter Meter, open func(path string) (io.ReadCloser, error), paths ...string) (*World, error) {
	if err := g.CheckFileCount(len(paths)); err != nil {
		return nil, err
	}
	w := g.New()
	w.Meter = meter
	for i, path := range paths {
		file, err := open(path)
		if err != nil {
			return nil, err
		}
		l := loader{File: g.Files[i], s: w.now}
		err = l.load(records.Source{Name: path, Reader: file})
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// A loader adds the bodies of one file to a new world.
type loader struct {
	*File
	s       *Step
	forward Rows[forwardLink]
}

// A forwardLink names a body that a later line may have.
type forwardLink struct {
	line, id, column int
	name             string
}

func (l *loader) load(source records.Source) error {
	var siblings []*records.Format
	for _, other := range l.s.world.game.Files {
		if other != l.File {
			siblings = append(siblings, other.Format)
		}
	}
	if err := records.Read(source, l.Format, siblings, l.addBody); err != nil {
		return err
	}
	for i := range l.forward.Len() {
		link := l.forward.At(i)
		if err := l.setLink(link.id, l.Columns[link.column].field, link.name); err != nil {
			return &records.Error{File: source.Name, Line: link.line, Err: l.Format.FieldError(link.column, err)}
		}
	}
	return nil
}

func (l *loader) addBody(r *records.Record) error {
	b, err := l.newBody(r)
	if err != nil {
		return err
	}
	if l.Points != nil {
		if err := l.set(b.ID(), l.Points.field, r.Points); err != nil {
			return err
		}
	}
	for i := range l.Columns {
		if err := l.setColumn(b.ID(), i, r); err != nil {
			return l.Format.FieldError(i, err)
		}
	}
	b.complete()
	return l.s.world.Spend(1 + len(r.Points))
}

// newBody appends a body with the record's name, if it has one.
func (l *loader) newBody(r *records.Record) (Body, error) {
	i := slices.IndexFunc(l.Columns, func(c FileColumn) bool { return c.Field == "name" })
	if i < 0 {
		return l.s.newBody(l.kind, ""), nil
	}
	if check := l.Columns[i].field.Prepare; check != nil {
		if _, err := check(l.s, None, r.Texts[i]); err != nil {
			return Body{}, l.Format.FieldError(i, err)
		}
	}
	return l.s.newBody(l.kind, r.Texts[i]), nil
}

func (l *loader) setColumn(id, i int, r *records.Record) error {
	column := &l.Columns[i]
	f := column.field
	switch {
	case f.IsNumber() && f.Prepare == nil:
		f.SetNumber(l.s, id, r.Numbers[i])
	case f.IsNumber():
		return l.set(id, f, r.Numbers[i])
	case f.Type == param.Point:
		p, _ := f.Get(l.s, id).(geom.Point)
		*column.half(&p) = r.Numbers[i]
		return l.set(id, f, p)
	case f.linksTo == l.kind:
		l.forward.Append(forwardLink{line: r.Line, id: id, column: i, name: r.Texts[i]})
	case f.linksTo != nil:
		return l.setLink(id, f, r.Texts[i])
	case f.Name != "name":
		return l.set(id, f, r.Texts[i])
	}
	return nil
}

func (l *loader) setLink(id int, f *Field, name string) error {
	target := l.s.Find(f.linksTo.id, name)
	if target == None {
		return l.s.NotFound(f.linksTo.id, name)
	}
	return l.set(id, f, l.s.Body(f.linksTo.id, target))
}

// set stores a value that the reader has checked.
func (l *loader) set(id int, f *Field, value any) error {
	value, err := f.prepare(l.s, None, value)
	if err == nil {
		f.store(l.s, id, value)
	}
	return err
}

// Save writes the bodies that are in play, as they are now, as one of the game's homework files.
func (w *World) Save(f *File, out io.Writer) error {
	bodies := slices.DeleteFunc(slices.Collect(w.Bodies(f.Kind)), func(b Body) bool { return !b.InPlay() })
	return w.try(func() {
		must(records.Write(out, f.Format, len(bodies), func(i int, r *records.Record) {
			if f.CheckSave != nil {
				must(f.CheckSave(w.now, bodies[i].ID()))
			}
			f.fill(r, bodies[i])
			must(w.Spend(1 + len(r.Points)))
		}))
	})
}

func (f *File) fill(r *records.Record, b Body) {
	for i := range f.Columns {
		column := &f.Columns[i]
		switch value := column.field.Value(b).(type) {
		case float64:
			r.Numbers[i] = value
		case geom.Point:
			r.Numbers[i] = *column.half(&value)
		default:
			r.Texts[i] = LinkName(value)
		}
	}
	if f.Points != nil {
		r.Points = append(r.Points[:0], f.Points.field.Value(b).([]geom.Point)...)
	}
}
