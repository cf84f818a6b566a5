// Package export writes a world as a picture, an animation, a web page or a table.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"simrepl/sim"
	"simrepl/sim/render/frames"
	"simrepl/sim/render/internal/layout"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

// maxSide is the most pixels that a side of a picture may have.
const maxSide = 8192

// Options adjusts an export. The zero value is the usual one.
type Options struct {
	Width, Height int     // of a picture, in pixels; one that is 0 follows from the other and the scene
	Dark          bool    // the theme of a picture; a page follows its viewer's
	Title         string  // in place of the game's name
	Every         int     // steps between the frames of an animation, or the rows of a trace
	Speed         float64 // of an animation, in steps a second
	Trace         bool    // a table holds positions instead of events

	Overlay  frames.Overlay
	Progress func(done, total int) // is told as long work goes on
	Note     func(text string)     // is told of anything that was left out
}

// A Format is a kind of file.
type Format struct {
	Extension string
	Table     bool // it holds events or positions, not pictures

	write func(*job) error
}

var formats = []Format{
	{Extension: ".svg", write: (*job).writeSVG},
	{Extension: ".png", write: (*job).writePNG},
	{Extension: ".gif", write: (*job).writeGIF},
	{Extension: ".html", write: (*job).writeHTML},
	{Extension: ".csv", write: (*job).writeCSV, Table: true},
	{Extension: ".json", write: (*job).writeJSON, Table: true},
}

// FormatOf returns the format that a path's extension names.
func FormatOf(path string) (Format, error) {
	extension := filepath.Ext(path)
	var known []string
	for _, f := range formats {
		if strings.EqualFold(extension, f.Extension) {
			return f, nil
		}
		known = append(known, f.Extension)
	}
	cause := fmt.Sprintf("unknown extension %q", extension)
	if extension == "" {
		cause = "no extension"
	}
	return Format{}, fmt.Errorf("%s: %s: end the name with one of %s", path, cause, strings.Join(known, " "))
}

// Check returns the reason that the format does not take the options, if there is one.
func (f Format) Check(o Options) error {
	if side := max(o.Width, o.Height); side > maxSide {
		return fmt.Errorf("a picture's side is at most %s pixels; got %d", words.Grouped(maxSide), side)
	}
	if o.Width < 0 || o.Height < 0 || o.Every < 0 || o.Speed < 0 || math.IsNaN(o.Speed) {
		return errors.New("width, height, every and speed must be positive")
	}
	if o.Trace && !f.Table {
		return fmt.Errorf("trace is for .csv and .json, not %s", f.Extension)
	}
	return nil
}

// Write writes the world, which it does not change. Its Meter can stop the work.
func (f Format) Write(out io.Writer, w *sim.World, o Options) error {
	if err := f.Check(o); err != nil {
		return err
	}
	look := scene.LookOf(w.Game())
	o.Title = cmp.Or(o.Title, look.Title)
	o.Speed = cmp.Or(o.Speed, look.Speed)
	if o.Progress == nil {
		o.Progress = func(int, int) {}
	}
	if o.Note == nil {
		o.Note = func(string) {}
	}
	return f.write(&job{
		Options: o,
		out:     meteredWriter{out: out, w: w},
		w:       w,
		frames:  frames.Builder{World: w, Overlay: o.Overlay},
	})
}

// A job is one export.
type job struct {
	Options
	out          io.Writer
	w            *sim.World
	frames       frames.Builder
	layout       layout.Layout
	notedThinned bool
}

const droppedNote = "the times that were dropped from history are left out"

// A meteredWriter lets a world's limits stop an encoder.
type meteredWriter struct {
	out io.Writer
	w   *sim.World
}

func (m meteredWriter) Write(data []byte) (int, error) {
	if err := m.w.Spend(len(data) / 64); err != nil {
		return 0, err
	}
	return m.out.Write(data)
}
