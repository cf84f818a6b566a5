package film

import (
	"math"
	"slices"

	"simrepl/sim"
	"simrepl/sim/draw"
	"simrepl/sim/geom"
)

const (
	mostTrails   = 150       // with more bodies moving, trails would hide them
	mostCorners  = 6000      // in all trails together
	longestTrail = 400       // corners
	longestSpan  = 20_000    // steps looked back over for one scene
	mostWork     = 2_000_000 // bodies times steps looked at for one scene
)

// trails holds where bodies have been, up to the time before next.
type trails struct {
	next   int
	events int // how many had happened by then
	span   int // how many steps to look back; 0 turns trails off
	side   float64
	all    []*trail // oldest first
	open   map[int]*trail
}

// A trail is the path of one body. Points that lie on a straight line are kept as its two ends.
type trail struct {
	body      int
	runs      []run
	corners   int
	last      sim.Spot
	direction geom.Point // of the last segment when it began
	broken    bool       // the next point starts a new run
	seen      int        // the time of the last point
}

// A run is a part of a trail with no jump in it.
type run struct {
	panel  int
	points []geom.Point
}

func (t *trails) prepare(w *sim.World) {
	bodies, moving := 1, 0
	for _, kind := range w.Game().Bodies {
		if kind.Moves {
			bodies += w.Len(kind.ID())
		}
	}
	for range w.Moving() {
		if moving++; moving > mostTrails {
			*t = trails{}
			return
		}
	}
	field := w.Game().Scenery.Field(w)
	t.span, t.side = min(longestSpan, mostWork/bodies), max(field.Max.X-field.Min.X, field.Max.Y-field.Min.Y)
	if t.open == nil {
		t.open = map[int]*trail{}
	}
}

// extend adds the world's present to the trails.
func (t *trails) extend(w *sim.World) error {
	now, scenery := w.Time(), w.Game().Scenery
	if t.span == 0 || now < t.next {
		return nil
	}
	if now > t.next { // the steps between are unknown
		t.events = w.EventCount()
		for _, tr := range t.open {
			tr.broken = true
		}
	}
	for ; scenery.Jumps != nil && t.events < w.EventCount(); t.events++ {
		if e := w.Event(t.events); !e.Emitted() {
			scenery.Jumps(e, t.jump)
		}
	}
	moving := 0
	for b := range w.Moving() {
		if moving++; moving > mostTrails {
			break
		}
		if t.open[b.Number()] == nil {
			t.begin(b, now == t.next && now > 0)
		}
		t.open[b.Number()].seen = now
	}
	for number, tr := range t.open {
		b, exists := w.Numbered(number)
		if exists {
			tr.add(scenery.Locate(b), t.side)
			tr.trim(min(longestTrail, mostCorners/len(t.all)))
		}
		if tr.seen != now {
			delete(t.open, number)
		}
	}
	t.next = now + 1
	return w.Spend(1 + 4*moving)
}

// begin opens a body's trail. One that has only just set off began at its start.
func (t *trails) begin(b sim.Body, fresh bool) {
	if len(t.all) >= mostTrails {
		if oldest := slices.IndexFunc(t.all, func(tr *trail) bool { return t.open[tr.body] != tr }); oldest >= 0 {
			t.all = slices.Delete(t.all, oldest, oldest+1)
		}
	}
	tr := &trail{body: b.Number(), broken: true}
	t.all, t.open[tr.body] = append(t.all, tr), tr
	if spot := b.World().Game().Scenery.Locate(b); fresh {
		spot.At = spot.At.Add(b.Start().Sub(b.Position()))
		tr.add(spot, t.side)
	}
}

func (t *trails) jump(b sim.Body, panel int, from geom.Point) {
	if tr := t.open[b.Number()]; tr != nil {
		spot := tr.last
		spot.Panel, spot.At = panel, from
		tr.add(spot, t.side)
		tr.broken = true
	}
}

// add continues the trail to a spot in a field with the given side. A move far
// longer than the body's stride is a jump, such as a script's wrap-around.
func (tr *trail) add(spot sim.Spot, side float64) {
	last := tr.last
	step := spot.At.Sub(last.At)
	tr.last = spot
	if tr.broken || spot.Panel != last.Panel || step.Length() > 1.5*max(spot.Stride, last.Stride)+side/10 {
		tr.runs, tr.broken = append(tr.runs, run{spot.Panel, []geom.Point{spot.At}}), false
		tr.corners++
		return
	}
	if step.Length() == 0 {
		return
	}
	r := &tr.runs[len(tr.runs)-1]
	if n := len(r.points); n > 1 {
		reach, d := spot.At.Sub(r.points[n-2]), tr.direction
		if math.Abs(reach.X*d.Y-reach.Y*d.X) < side/1000 && step.X*d.X+step.Y*d.Y > 0 {
			r.points[n-1] = spot.At
			return
		}
	}
	r.points, tr.direction = append(r.points, spot.At), step.Scale(1/step.Length())
	tr.corners++
}

// trim drops the oldest points past a number.
func (tr *trail) trim(corners int) {
	for ; tr.corners > corners; tr.corners-- {
		if first := &tr.runs[0]; len(first.points) > 1 {
			first.points = first.points[1:]
		} else {
			tr.runs = tr.runs[1:]
		}
	}
}

func (t *trails) paint(s *draw.Scene) {
	for _, tr := range t.all {
		for _, r := range tr.runs {
			if len(r.points) > 1 {
				s.Add(draw.Trails, draw.Shape{Kind: draw.Line, Panel: r.panel, Points: r.points, Stroke: tr.last.Color.Soft()})
			}
		}
	}
}
