// Package film makes the scenes of a world's run: the game's own bodies, with
// their trails, marks where events happened, and a caption.
package film

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"simrepl/sim"
	"simrepl/sim/draw"
	"simrepl/sim/geom"
)

// MaxFrames is the most frames that an animation has.
const MaxFrames = 2000

const (
	mostMarks    = 100 // the latest events that are marked
	mostNotable  = 2   // the latest events whose bodies are named in a crowd
	mostUnworded = 8   // the latest events that are tried for a caption
)

// An Overlay adds the user's own shapes to a scene. The world is read-only, at the scene's time.
type Overlay func(w *sim.World, s *draw.Scene) error

// A Film makes scenes of one world. It keeps the trails from one call to the
// next, so after any change to the world but a step, call Forget.
type Film struct {
	World   *sim.World
	Overlay Overlay // may be nil

	trails trails
	scene  draw.Scene
}

// Forget drops what was kept of the world's past.
func (f *Film) Forget() { f.trails = trails{} }

// Now returns the scene of the present, which is good until the next call.
func (f *Film) Now() (*draw.Scene, error) {
	return &f.scene, f.Scenes([]int{f.World.Time()}, func(*draw.Scene) error { return nil })
}

// Scenes calls show with the scene at each of the rising times, while the world is read-only at that time.
func (f *Film) Scenes(times []int, show func(*draw.Scene) error) error {
	w := f.World
	if times[0] < f.trails.next-1 {
		f.Forget()
	}
	f.trails.prepare(w)
	frame := 0
	return w.Visit(func(yield func(int) bool) {
		for ; frame < len(times); frame++ {
			for time := max(f.trails.next, times[frame]-f.trails.span); time < times[frame]; time++ {
				if w.Nearest(time) == time && !yield(time) {
					return
				}
			}
			if !yield(times[frame]) {
				return
			}
		}
	}, func() error {
		if err := f.trails.extend(w); err != nil || w.Time() != times[frame] {
			return err
		}
		if err := f.compose(); err != nil {
			return err
		}
		return show(&f.scene)
	})
}

// Times returns the times from 0 to the present, every so many steps, that history still holds.
func Times(w *sim.World, every int) []int {
	var times []int
	for time := 0; time < w.Time(); time += every {
		times = append(times, min(w.Nearest(time), w.Time()))
	}
	return slices.Compact(append(times, w.Time()))
}

// Stride returns the fewest steps between frames that keep a run within a number of them.
func Stride(w *sim.World, frames int) int { return max(1, (w.Time()+frames-2)/(frames-1)) }

func (f *Film) compose() error {
	w, s := f.World, &f.scene
	scenery := w.Game().Scenery
	s.Clear()
	s.Title, s.Status = scenery.Title, "Time "+strconv.Itoa(w.Time())
	s.Field, s.YUp = scenery.Field(w), scenery.YUp
	scenery.Paint(w, s)
	f.trails.paint(s)

	work := s.Len()
	for _, kind := range w.Game().Bodies {
		work += w.Len(kind.ID())
	}
	if err := w.Spend(work); err != nil {
		return err
	}
	for i := max(0, w.EventCount()-mostMarks); i < w.EventCount(); i++ {
		e := w.Event(i)
		if e.Emitted() {
			markEmitted(e, s)
		} else {
			scenery.Mark(e, s)
		}
		if i >= w.EventCount()-mostNotable {
			for _, name := range e.FieldNames() {
				if b := e.Body(name); b.Valid() {
					s.Notable = append(s.Notable, b.Number())
				}
			}
		}
	}
	var err error
	if s.Caption, err = caption(w); err != nil || f.Overlay == nil {
		return err
	}
	return f.Overlay(w, s)
}

// markEmitted marks a script's own event if it has the fields x and y, and a board where there are boards.
func markEmitted(e sim.Event, s *draw.Scene) {
	x, hasX := e.Get("x").(float64)
	y, hasY := e.Get("y").(float64)
	board := e.Body("board")
	if hasX && hasY && sim.InRange(x) && sim.InRange(y) && board.Valid() == (len(s.Panels) > 0) {
		s.Add(draw.Marks, draw.Shape{
			Kind: draw.Mark, Symbol: draw.Diamond, Panel: board.ID(), At: geom.Point{X: x, Y: y}, Stroke: draw.Ink, Fill: draw.Yellow,
		})
	}
}

// caption returns the first line with words of the latest event that has one.
func caption(w *sim.World) (string, error) {
	for i := w.EventCount() - 1; i >= max(0, w.EventCount()-mostUnworded); i-- {
		text, err := w.Event(i).Text()
		if err != nil {
			return "", err
		}
		for line := range strings.Lines(text) {
			if strings.ContainsFunc(line, unicode.IsLetter) {
				return strings.TrimSpace(line), nil
			}
		}
	}
	return "", nil
}
