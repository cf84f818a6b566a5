package export

import (
	"fmt"
	"image/png"
	"math"
	"time"

	"simrepl/sim"
	"simrepl/sim/render/frames"
	"simrepl/sim/render/internal/layout"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/raster"
	"simrepl/sim/render/internal/svg"
	"simrepl/sim/render/page"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

// The pixels to a picture's unit when no size is given.
const (
	svgScale = 1
	pngScale = 1.25
	gifScale = 0.7
)

// present returns the picture of the world as it is now, and its pixels to the
// unit. Later pictures get the same size.
func (j *job) present(usualScale float64) (p *picture.Picture, scale float64, err error) {
	s, err := j.frames.Now()
	if err != nil {
		return nil, 0, err
	}
	if j.Width > 0 && j.Height > 0 {
		j.layout.Size = layout.SizeFor(float64(j.Width) / float64(j.Height))
	}
	j.prepare(s)
	p = j.layout.Picture(s)
	j.layout.Size = p.Size
	switch {
	case j.Width > 0:
		scale = float64(j.Width) / p.Size.X
	case j.Height > 0:
		scale = float64(j.Height) / p.Size.Y
	default:
		scale = usualScale
	}
	if side := math.Round(max(p.Size.X, p.Size.Y) * scale); side > maxSide {
		return nil, 0, fmt.Errorf("a picture's side is at most %s pixels, and this one's other side would be %.0f: "+
			"give both width and height", words.Grouped(maxSide), side)
	}
	return p, scale, nil
}

// prepare gives a scene the export's title, and tells of the first that was thinned.
func (j *job) prepare(s *scene.Scene) {
	s.Title = j.Title
	if note := s.Thinned(); note != "" && !j.notedThinned {
		j.notedThinned = true
		j.Note(note)
	}
}

func (j *job) theme() *picture.Theme {
	if j.Dark {
		return picture.Dark
	}
	return picture.Light
}

func (j *job) painter(scale float64) *raster.Painter {
	painter := &raster.Painter{Theme: j.theme(), Scale: scale, Spend: j.w.Spend}
	if meter, ok := j.w.Meter.(interface{ Reserve(bytes int) error }); ok {
		painter.Reserve = meter.Reserve
	}
	return painter
}

func (j *job) writeSVG() error {
	p, scale, err := j.present(svgScale)
	if err != nil {
		return err
	}
	return svg.Write(j.out, p, j.theme(), scale)
}

func (j *job) writePNG() error {
	p, scale, err := j.present(pngScale)
	if err != nil {
		return err
	}
	pixels, err := j.painter(scale).Paint(p)
	if err != nil {
		return err
	}
	return png.Encode(j.out, pixels)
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
	last, scale, err := j.present(gifScale)
	if err != nil {
		return err
	}
	minSteps := int(min(math.Ceil(j.Speed*minFrameTime.Seconds()), 1e15))
	every := max(j.Every, 1, minSteps)
	frameTime := time.Duration(min(float64(every)/j.Speed, maxSeconds) * float64(time.Second))
	times := j.frameTimes(every, last.Len())
	gif := raster.NewGIF(j.out, j.painter(scale))
	gif.Expect(last)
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
	inspected := inspectable(j.w)
	recorder := page.NewRecorder(j.out, words.Printable(j.Title))
	var pageLayout page.Layout
	err = j.eachFrame(times, func(s *scene.Scene) error { return recorder.Add(pageLayout.Frame(j.w, s, inspected)) })
	if err != nil {
		return err
	}
	run := page.RunOf(j.w, j.Title, j.w.Time())
	if err := run.AddTranscript(j.w, maxEvents); err != nil {
		return err
	}
	return recorder.Finish(run, j.Speed)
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
