package sim

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"simrepl/sim/records"
	"simrepl/sim/words"
)

// A File describes one of a game's homework files.
type File struct {
	Format      *records.Format
	Prompt      string // what the command asks for its name with
	AfterPrompt string // what it prints once it has the answer
	Kind        KindID

	// Load adds the body of one record, and Save fills in the record of one.
	Load func(w *World, r *records.Record) error
	Save func(b Body, r *records.Record) error

	// Check, if not nil, is called when the whole file is loaded, with the line of each body.
	Check func(w *World, lines []int) *records.Error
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
	return fmt.Errorf("%s takes %s; got %s", g.Name, strings.Join(names, " and "), words.Count(n, "file"))
}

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
		if err := errors.Join(w.loadFile(g.Files[i], records.Source{Name: path, Reader: file}), file.Close()); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *World) loadFile(f *File, source records.Source) error {
	var siblings []*records.Format
	for _, other := range w.game.Files {
		if other != f {
			siblings = append(siblings, other.Format)
		}
	}
	var lines []int
	err := records.Read(source, f.Format, siblings, func(r *records.Record) error {
		if err := f.Load(w, r); err != nil {
			return err
		}
		if f.Check != nil {
			lines = append(lines, r.Line)
		}
		w.Body(f.Kind, w.Len(f.Kind)-1).noteStart()
		return w.Spend(1 + len(r.Points))
	})
	if err != nil || f.Check == nil {
		return err
	}
	if fault := f.Check(w, lines); fault != nil {
		fault.File = source.Name
		return fault
	}
	return nil
}

// Save writes the bodies that are in play, as they are now, as one of the
// game's homework files.
func (w *World) Save(f *File, out io.Writer) error {
	bodies := slices.DeleteFunc(slices.Collect(w.Bodies(f.Kind)), func(b Body) bool { return !b.InPlay() })
	var written error
	err := attempt(func() {
		written = records.Write(out, f.Format, len(bodies), func(i int, r *records.Record) {
			w.must(f.Save(bodies[i], r))
			w.must(w.Spend(1 + len(r.Points)))
		})
	}, func() {})
	return errors.Join(err, written)
}
