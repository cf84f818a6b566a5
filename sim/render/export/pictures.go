package export

import (
	"fmt"
	"math"
	"time"

	"simrepl/sim/render/frames"
	"simrepl/sim/render/internal/draw"
	"simrepl/sim/render/page"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

// present returns the picture of the world as it is now, and its pixels to the
// unit. Later pictures get the same size.
func (j *job) present(usualScale float64) (p *draw.Picture, scale float64, err error) {
	s, err := j.frames.Now()
	if err != nil {
		return nil, 0, err
	}
	if j.Width > 0 && j.Height > 0 {
		j.layout.Size = draw.SizeFor(float64(j.Width) / float64(j.Height))
	}
	p = j.layout.Picture(j.titled(s))
	j.layout.Size.X, j.layout.Size.Y = p.Width, p.Height
	switch {
	case j.Width > 0:
		scale = float64(j.Width) / p.Width
	case j.Height > 0:
		scale = float64(j.Height) / p.Height
	default:
		scale = usualScale
	}
	if side := math.Round(max(p.Width, p.Height) * scale); side > draw.MaxSide {
		return nil, 0, fmt.Errorf("a picture's side is at most 8,192 pixels, and this one's other side would be %.0f: give both width and height", side)
	}
	return p, scale, nil
}

// titled gives a scene the export's title, and tells of the first that was thinned.
func (j *job) titled(s *scene.Scene) *scene.Scene {
	if note := s.Thinned(); note != "" && !j.thinned {
		j.thinned = true
		j.Note(note)
	}
	s.Title = j.Title
	return s
}

func (j *job) svg() error {
	p, scale, err := j.present(1)
	if err != nil {
		return err
	}
	return p.WriteSVG(j.out, j.theme(), scale)
}

func (j *job) raster(scale float64) *draw.Raster {
	r := &draw.Raster{Theme: j.theme(), Scale: scale, Spend: j.w.Spend}
	if meter, ok := j.w.Meter.(interface{ Reserve(bytes int) error }); ok {
		r.Reserve = meter.Reserve
	}
	return r
}

func (j *job) png() error {
	p, scale, err := j.present(1.25)
	if err != nil {
		return err
	}
	return j.raster(scale).WritePNG(j.out, p)
}

// frameTimes chooses the frames of an animation whose scenes have about so many shapes.
func (j *job) frameTimes(every, shapes int) []int {
	// Unless told how often, a crowded world gets fewer frames, to keep the file of a size that opens.
	const mostShapes, leastFrames = 400_000, 50
	limit := frames.Max
	if j.Every == 0 {
		limit = min(limit, max(leastFrames, mostShapes/max(shapes, 1)))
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
		j.noteDropped()
	}
	return times
}

func (j *job) noteDropped() { j.Note("the times that were dropped from history are left out") }

func (j *job) gif() error {
	// Viewers slow down frames that are shorter than this.
	const shortest, firstPause, lastPause = 20 * time.Millisecond, 700 * time.Millisecond, 2 * time.Second
	last, scale, err := j.present(0.7)
	if err != nil {
		return err
	}
	every := max(j.Every, 1, int(min(math.Ceil(j.Speed*shortest.Seconds()), 1e15)))
	shown := time.Duration(min(float64(every)/j.Speed, 60) * float64(time.Second))
	times := j.frameTimes(every, last.Len())
	gif := draw.NewGIF(j.out, j.raster(scale))
	gif.Expect(last)
	frame := 0
	err = j.frames.Scenes(times, func(s *scene.Scene) error {
		pause := shown
		if frame++; frame == len(times) {
			pause = max(shown, lastPause)
		} else if frame == 1 {
			pause = max(shown, firstPause)
		}
		j.Progress(frame, len(times))
		return gif.Frame(j.layout.Picture(j.titled(s)), pause)
	})
	if err != nil {
		return err
	}
	return gif.Close()
}

func (j *job) html() error {
	const mostLines, mostInspected = 5000, 40
	s, err := j.frames.Now()
	if err != nil {
		return err
	}
	times := j.frameTimes(max(j.Every, 1), s.Len())
	var inspected []int
	for _, kind := range j.w.Game().Bodies {
		for id := range min(j.w.Len(kind.ID()), mostInspected+1) {
			inspected = append(inspected, scene.Number(j.w.Body(kind.ID(), id)))
		}
	}
	if len(inspected) > mostInspected {
		inspected = nil
	}
	if j.w.EventCount() > mostLines {
		j.Note(fmt.Sprintf("the transcript holds the last %d of %d events", mostLines, j.w.EventCount()))
	}
	return page.WriteRecording(j.out, words.Printable(j.Title), times, j.Speed, func(add func([]byte) error) ([]byte, error) {
		var frame []byte
		done := 0
		err := j.frames.Scenes(times, func(s *scene.Scene) error {
			done++
			j.Progress(done, len(times))
			frame = page.AppendFrame(frame[:0], j.w, j.titled(s), &j.layout, inspected)
			return add(frame)
		})
		if err != nil {
			return nil, err
		}
		return page.AppendRun(nil, j.w, j.Title, j.w.Time(), mostLines)
	})
}
