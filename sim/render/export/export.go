// Package export writes a world as a picture, an animation, a web page or a table.
package export

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
	"time"

	"simrepl/sim"
	"simrepl/sim/render"
	"simrepl/sim/render/frames"
	"simrepl/sim/render/page"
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
	return f.write(&job{Options: o, out: out, w: w, frames: frames.Builder{World: w, Overlay: o.Overlay}})
}

// A job is one export, and the writer of its file.
type job struct {
	Options
	out          io.Writer
	w            *sim.World
	frames       frames.Builder
	layout       render.Layout
	notedThinned bool
}

const droppedNote = "the times that were dropped from history are left out"

// Write lets the world's limits stop an encoder.
func (j *job) Write(data []byte) (int, error) {
	if err := j.w.Spend(len(data) / 64); err != nil {
		return 0, err
	}
	return j.out.Write(data)
}

// The pixels to a picture's unit when no size is given.
const svgScale, pngScale, gifScale = 1, 1.25, 0.7

// present returns the picture of the world as it is now, and an encoder whose memory has
// been reserved. Later pictures get the same size.
func (j *job) present(scale float64, bytesPerPixel int) (*render.Picture, *render.Encoder, error) {
	s, err := j.frames.Now()
	if err != nil {
		return nil, nil, err
	}
	if j.Width > 0 && j.Height > 0 {
		j.layout.Size = render.SizeFor(float64(j.Width) / float64(j.Height))
	}
	j.prepare(s)
	p := j.layout.Picture(s)
	j.layout.Size = p.Size
	encoder := &render.Encoder{Out: j, Dark: j.Dark, Spend: j.w.Spend}
	encoder.Scale = cmp.Or(float64(j.Width)/p.Size.X, float64(j.Height)/p.Size.Y, scale)
	pixels := encoder.Pixels(p)
	if side := max(pixels.X, pixels.Y); side > maxSide {
		return nil, nil, fmt.Errorf("a picture's side is at most %s pixels, and this one's other side would be %d: "+
			"give both width and height", words.Grouped(maxSide), side)
	}
	if meter, ok := j.w.Meter.(interface{ Reserve(bytes int) error }); ok {
		err = meter.Reserve(bytesPerPixel * pixels.X * pixels.Y)
	}
	return p, encoder, err
}

// prepare gives a scene the export's title, and tells of the first that was thinned.
func (j *job) prepare(s *scene.Scene) {
	s.Title = j.Title
	if note := s.Thinned(); note != "" && !j.notedThinned {
		j.notedThinned = true
		j.Note(note)
	}
}

func (j *job) writeSVG() error {
	p, encoder, err := j.present(svgScale, 0)
	if err != nil {
		return err
	}
	return encoder.SVG(p)
}

func (j *job) writePNG() error {
	p, encoder, err := j.present(pngScale, render.PNGMemory)
	if err != nil {
		return err
	}
	return encoder.PNG(p)
}

// frameTimes chooses the frames of an animation whose scenes have about so many shapes.
func (j *job) frameTimes(every, shapes int) []int {
	// Unless told how often, a crowded world gets fewer frames, to keep the file of a size that opens.
	const maxShapes, minFrames = 400_000, 50
	limit := frames.Max
	if j.Every == 0 {
		limit = min(limit, max(minFrames, maxShapes/max(shapes, 1)))
	}
	if stride := frames.Stride(j.w, limit); stride > every {
		every = stride
		j.Note(fmt.Sprintf("showing one step in %d, to keep to %d frames", every, limit))
	}
	if j.w.Time() == 0 {
		j.Note("the world is at time 0, so there is only one frame: run it first")
	}
	times := frames.Times(j.w, every)
	if len(times) < j.w.Time()/every {
		j.Note(droppedNote)
	}
	return times
}

// eachFrame calls write with the scene at each of the times, while the world is at that time.
func (j *job) eachFrame(times []int, write func(*scene.Scene) error) error {
	done := 0
	return j.frames.Scenes(times, func(s *scene.Scene) error {
		done++
		j.Progress(done, len(times))
		j.prepare(s)
		return write(s)
	})
}

func (j *job) writeGIF() error {
	const (
		minFrameTime   = 20 * time.Millisecond // viewers slow down frames that are shorter
		firstFrameTime = 700 * time.Millisecond
		lastFrameTime  = 2 * time.Second
		maxSeconds     = 60 // of one frame
	)
	last, encoder, err := j.present(gifScale, render.GIFMemory)
	if err != nil {
		return err
	}
	minSteps := int(min(math.Ceil(j.Speed*minFrameTime.Seconds()), 1e15))
	every := max(j.Every, 1, minSteps)
	frameTime := time.Duration(min(float64(every)/j.Speed, maxSeconds) * float64(time.Second))
	times := j.frameTimes(every, last.Len())
	gif := encoder.GIF(last)
	err = j.eachFrame(times, func(s *scene.Scene) error {
		shown := frameTime
		switch j.w.Time() {
		case times[len(times)-1]:
			shown = max(shown, lastFrameTime)
		case times[0]:
			shown = max(shown, firstFrameTime)
		}
		return gif.Frame(j.layout.Picture(s), shown)
	})
	if err != nil {
		return err
	}
	return gif.Close()
}

func (j *job) writeHTML() error {
	const maxEvents = 5000
	last, err := j.frames.Now()
	if err != nil {
		return err
	}
	times := j.frameTimes(max(j.Every, 1), last.Len())
	if j.w.EventCount() > maxEvents {
		j.Note(fmt.Sprintf("the transcript holds the last %d of %d events", maxEvents, j.w.EventCount()))
	}
	return page.WriteRecorded(j, words.Printable(j.Title), func(out *json.Encoder) error {
		inspected := inspectable(j.w)
		addFrame := func(s *scene.Scene) error { return out.Encode(page.FrameOf(j.w, s, &j.layout, inspected)) }
		if err := j.eachFrame(times, addFrame); err != nil {
			return err
		}
		run := page.RunOf(j.w, j.Title, j.w.Time())
		if err := run.AddTranscript(j.w, maxEvents); err != nil {
			return err
		}
		return out.Encode(page.Recording{Run: run, Times: times, Speed: j.Speed})
	})
}

// inspectable returns the numbers of all the bodies, or none if there are too many to record their fields.
func inspectable(w *sim.World) (numbers []int) {
	const maxBodies = 40
	for _, kind := range w.Game().Bodies {
		for b := range w.Bodies(kind.ID()) {
			if len(numbers) == maxBodies {
				return nil
			}
			numbers = append(numbers, scene.Number(b))
		}
	}
	return numbers
}
