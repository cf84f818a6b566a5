package frames

import (
	"math"
	"slices"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

const (
	maxTrails      = 150       // with more bodies moving, trails would hide them
	maxPoints      = 6000      // in all trails together
	maxTrailPoints = 400       // in one
	maxSpan        = 20_000    // steps looked back over for one scene
	maxWork        = 2_000_000 // bodies times steps looked at for one scene
)

// trails holds where bodies have been.
type trails struct {
	look      scene.Look
	span      int            // how many steps to look back; 0 turns trails off
	fieldSide float64        // the longer one
	next      int            // the first time that the trails do not cover
	nextEvent int            // the first event that was not searched for jumps
	all       []*trail       // oldest first
	open      map[int]*trail // those still growing, by the number of their body
}

// A trail is the path of one body. Points that lie on a straight line are kept as its two ends.
type trail struct {
	body      int
	parts     []trailPart
	points    int // in all parts
	last      scene.Spot
	direction geom.Point // of the last segment when it began
	broken    bool       // the next point starts a new part
	movedAt   int        // the last time at which the body was moving
}

// A trailPart has no jump in it.
type trailPart struct {
	panel  int
	points []geom.Point
}

// prepare fits the trails to the world as it is now, or turns them off.
func (t *trails) prepare(w *sim.World, look scene.Look) {
	moving := 0
	for range w.Moving() {
		moving++
		if moving > maxTrails {
			*t = trails{}
			return
		}
	}
	bodies := 1
	for _, kind := range w.Game().Bodies {
		if kind.Moves {
			bodies += w.Len(kind.ID())
		}
	}
	field := look.Field(w)
	t.look = look
	t.span = min(maxSpan, maxWork/bodies)
	t.fieldSide = max(field.Max.X-field.Min.X, field.Max.Y-field.Min.Y)
	if t.open == nil {
		t.open = map[int]*trail{}
	}
}

// extend adds the world's present to the trails.
func (t *trails) extend(w *sim.World) error {
	now := w.Time()
	if t.span == 0 || now < t.next {
		return nil
	}
	if now > t.next { // the steps between are unknown
		t.nextEvent = w.EventCount()
		for _, tr := range t.open {
			tr.broken = true
		}
	}
	t.breakAtJumps(w)
	moving := 0
	for b := range w.Moving() {
		moving++
		if moving > maxTrails {
			break
		}
		tr := t.open[scene.Number(b)]
		if tr == nil {
			tr = t.begin(b)
		}
		tr.movedAt = now
	}
	for number, tr := range t.open {
		if b, exists := scene.Numbered(w, number); exists {
			tr.add(t.look.Locate(b), t.fieldSide)
			tr.trim(min(maxTrailPoints, maxPoints/len(t.all)))
		}
		if tr.movedAt != now {
			delete(t.open, number)
		}
	}
	t.next = now + 1
	return w.Spend(1 + 4*moving)
}

// breakAtJumps ends a part of the trail of each body that a new event took elsewhere.
func (t *trails) breakAtJumps(w *sim.World) {
	for ; t.look.Jumps != nil && t.nextEvent < w.EventCount(); t.nextEvent++ {
		e := w.Event(t.nextEvent)
		if e.Emitted() {
			continue
		}
		for _, jump := range t.look.Jumps(e) {
			if tr := t.open[scene.Number(jump.Body)]; tr != nil {
				tr.add(scene.Spot{At: jump.From, Panel: jump.Panel, Speed: tr.last.Speed}, t.fieldSide)
				tr.broken = true
			}
		}
	}
}

// begin opens a body's trail, in place of the oldest closed one if there are too many.
func (t *trails) begin(b sim.Body) *trail {
	if len(t.all) >= maxTrails {
		if oldest := slices.IndexFunc(t.all, func(tr *trail) bool { return t.open[tr.body] != tr }); oldest >= 0 {
			t.all = slices.Delete(t.all, oldest, oldest+1)
		}
	}
	tr := &trail{body: scene.Number(b), broken: true}
	t.all = append(t.all, tr)
	t.open[tr.body] = tr

	// A body that set off in this very step came from its start.
	if now := b.World().Time(); now == t.next && now > 0 {
		spot := t.look.Locate(b)
		spot.At = spot.At.Add(b.Start().Sub(b.Position()))
		tr.add(spot, t.fieldSide)
	}
	return tr
}

// add continues the trail to a spot.
func (tr *trail) add(spot scene.Spot, fieldSide float64) {
	previous := tr.last
	tr.last = spot
	step := spot.At.Sub(previous.At)

	// A move far beyond the body's speed is a jump, such as a script's wrap-around.
	jumped := step.Length() > 1.5*max(spot.Speed, previous.Speed)+fieldSide/10
	if tr.broken || jumped || spot.Panel != previous.Panel {
		tr.parts = append(tr.parts, trailPart{panel: spot.Panel, points: []geom.Point{spot.At}})
		tr.points++
		tr.broken = false
		return
	}
	if step.Length() == 0 {
		return
	}
	part := &tr.parts[len(tr.parts)-1]
	if n := len(part.points); n > 1 {
		aside := math.Abs(spot.At.Sub(part.points[n-2]).Cross(tr.direction))
		if aside < fieldSide/1000 && step.Dot(tr.direction) > 0 {
			part.points[n-1] = spot.At
			return
		}
	}
	part.points = append(part.points, spot.At)
	tr.points++
	tr.direction = step.Scale(1 / step.Length())
}

// trim drops the oldest points past a limit.
func (tr *trail) trim(limit int) {
	for ; tr.points > limit; tr.points-- {
		if first := &tr.parts[0]; len(first.points) > 1 {
			first.points = first.points[1:]
		} else {
			tr.parts = tr.parts[1:]
		}
	}
}

func (t *trails) paint(s *scene.Scene) {
	for _, tr := range t.all {
		pale := tr.last.Color.In(scene.Soft)
		for _, part := range tr.parts {
			if len(part.points) > 1 {
				s.Add(scene.Trails, scene.Shape{Kind: scene.Line, Panel: part.panel, Points: part.points, Stroke: pale})
			}
		}
	}
}
