// Package frames makes the scenes of a world's run: the game's own bodies, with
// their trails, marks where events happened, and a caption.
package frames

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/scene"
)

// Max is the most frames that an animation has.
const Max = 2000

// How many of the latest events a scene uses.
const (
	markedEvents  = 100
	notableEvents = 2 // their bodies are named even in a crowd
	captionEvents = 8 // they are tried for a caption
)

// An Overlay adds the user's own shapes to a scene. The world is read-only, at the scene's time.
type Overlay func(w *sim.World, s *scene.Scene) error

// A Builder makes scenes of one world. It keeps the trails from one call to the
// next, so after any change to the world but a step, call Forget.
type Builder struct {
	World   *sim.World
	Overlay Overlay // may be nil

	trails trails
	scene  scene.Scene
}

// Forget drops what was kept of the world's past.
func (b *Builder) Forget() { b.trails = trails{} }

// Now returns the scene of the present, which is good until the next call. With an error, it has what could be drawn.
func (b *Builder) Now() (*scene.Scene, error) {
	return &b.scene, b.Scenes([]int{b.World.Time()}, func(*scene.Scene) error { return nil })
}

// Scenes calls show with the scene at each of the rising times, while the world is read-only at that time.
func (b *Builder) Scenes(times []int, show func(*scene.Scene) error) error {
	w := b.World
	look := scene.LookOf(w.Game())
	if times[0] < b.trails.next-1 {
		b.Forget()
	}
	b.trails.prepare(w, look)

	// The trails also need the steps that lead up to each frame.
	var frameTime int
	visited := func(yield func(int) bool) {
		for _, frameTime = range times {
			for time := max(b.trails.next, frameTime-b.trails.span); time < frameTime; time++ {
				if w.History().Nearest(time) == time && !yield(time) {
					return
				}
			}
			if !yield(frameTime) {
				return
			}
		}
	}
	return w.History().Visit(visited, func() error {
		if err := b.trails.extend(w); err != nil {
			return err
		}
		if w.Time() != frameTime {
			return nil
		}
		if err := b.compose(look); err != nil {
			return err
		}
		return show(&b.scene)
	})
}

// Times returns the times from 0 to the present, every so many steps, that history still holds.
func Times(w *sim.World, every int) []int {
	var times []int
	for time := 0; time < w.Time(); time += every {
		times = append(times, min(w.History().Nearest(time), w.Time()))
	}
	return slices.Compact(append(times, w.Time()))
}

// Stride returns the fewest steps between frames that keep a run within a number of them.
func Stride(w *sim.World, frames int) int { return max(1, (w.Time()+frames-2)/(frames-1)) }

func (b *Builder) compose(look scene.Look) error {
	w := b.World
	s := &b.scene
	s.Clear()
	s.Title = look.Title
	s.Status = "Time " + strconv.Itoa(w.Time())
	s.Field = look.Field(w)
	s.YUp = look.YUp
	if region := w.Game().RegionKind(); region != nil {
		s.PanelPlural = region.Plural
	}
	look.Paint(w, s)
	b.trails.paint(s)

	work := s.Len()
	for _, kind := range w.Game().Bodies {
		work += w.Len(kind.ID())
	}
	if err := w.Spend(work); err != nil {
		return err
	}
	for i := max(0, w.EventCount()-markedEvents); i < w.EventCount(); i++ {
		e := w.Event(i)
		if e.Emitted() {
			markEmitted(e, s)
		} else if look.Mark != nil {
			look.Mark(e, s)
		}
		if i < w.EventCount()-notableEvents {
			continue
		}
		for _, name := range e.FieldNames() {
			if body := e.Body(name); body.Valid() {
				s.Notable = append(s.Notable, scene.Number(body))
			}
		}
	}
	var err error
	s.Caption, err = caption(w)
	if err != nil || b.Overlay == nil {
		return err
	}
	return b.Overlay(w, s)
}

// markEmitted marks a script's own event if it has the fields x and y, and names a region in a game that has them.
func markEmitted(e sim.Event, s *scene.Scene) {
	x, hasX := e.Get("x").(float64)
	y, hasY := e.Get("y").(float64)
	if !hasX || !hasY || !param.InRange(x) || !param.InRange(y) {
		return
	}
	mark := scene.NewMark(scene.Diamond, 0, geom.Point{X: x, Y: y}, scene.Ink, scene.Yellow)
	if kind := e.World().Game().RegionKind(); kind != nil && len(s.Panels) > 0 {
		region := e.Body(kind.Name)
		if !region.Valid() {
			return
		}
		mark.Panel = region.ID()
	}
	s.Add(scene.Marks, mark)
}

// caption returns the first line with words of the latest event that has one.
func caption(w *sim.World) (string, error) {
	for i := w.EventCount() - 1; i >= max(0, w.EventCount()-captionEvents); i-- {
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
