package geom

import (
	"math"
	"math/bits"
)

// A steps is a set of coming steps: bit k stands for k steps from now.
type steps uint64

const (
	// maxWindow is the most steps that are looked ahead, which must fit in a steps.
	maxWindow = 60
	// forecastVertices is the most vertices for which a forecast is cheaper than testing at every step.
	forecastVertices = 32
)

// after returns the steps later than time t.
func after(t float64) steps {
	// Floats that are not negative sort as their bits do, and integers are clamped without a branch.
	first := min(max(int64(math.Float64bits(t+1)), 0), int64(math.Float64bits(64)))
	return ^steps(0) << uint(int(math.Float64frombits(uint64(first))))
}

// margin bounds how far rounding can take any point of m, within a window,
// from where exact straight-line motion of its convex hull would put it. Most
// of that is the offset's error of half an ulp a step; the rest is ample for
// the arithmetic of a prediction. The floor keeps that clear of underflow.
func (m *Mover) margin() float64 {
	b := &m.Shape.bounds
	size := math.Abs(b.Min.X) + math.Abs(b.Max.X) + math.Abs(b.Min.Y) + math.Abs(b.Max.Y)
	travel := float64(maxWindow * (math.Abs(m.Velocity.X) + math.Abs(m.Velocity.Y)))
	return float64(128*ulp*(size+math.Abs(m.Offset.X)+math.Abs(m.Offset.Y)+travel)) + 0x1p-400
}

// A lane is a view along the relative motion of two bodies, in which every
// vertex keeps its Y while X counts steps. A vertex therefore crosses just the
// edges that span its Y, each at a time that one division gives.
type lane struct {
	direction Point
	perUnit   float64 // steps to a unit of length
	margin    float64
}

// A silhouette is a polygon as seen in a lane.
type silhouette struct {
	n        int
	vertices [forecastVertices + 1]Point // the first comes again after the last
	above    [forecastVertices]uint32    // for each vertex, the other polygon's vertices of greater Y
}

// A passage sums up the crossings of vertices and edges.
type passage struct {
	inside, unsure  steps // some vertex is surely inside; some vertex is too near an edge to tell
	begun, maybeAny steps // the first crossing is surely past; it may be
	ahead, maybeDue steps // the last crossing is surely to come; it may be
}

// A forecaster holds the scratch space of forecasts.
type forecaster struct{ a, b silhouette }

// changes returns the steps at which a.Collides(b, rule) may differ from the
// step before, taking it to have been false before now. It is only wrong on the
// safe side. Outside of near, the bodies are known to be apart.
func (f *forecaster) changes(a, b *Mover, rule Rule, near steps) steps {
	sure, unsure := steps(0), near
	if a.Velocity == (Point{}) && b.Velocity == (Point{}) {
		return 1
	}
	if bits.OnesCount64(uint64(near)) > 2 && max(len(a.Shape.vertices), len(b.Shape.vertices)) <= forecastVertices {
		l := newLane(a.Velocity.Sub(b.Velocity), a.margin()+b.margin())
		l.view(&f.a, a.Placed)
		l.view(&f.b, b.Placed)
		if l.compare(&f.a, &f.b) {
			var p passage
			l.pass(&p, &f.a, &f.b, 1)
			l.pass(&p, &f.b, &f.a, -1)
			sure, unsure = p.inside, p.unsure
			if rule == OverlapRule { // convex polygons overlap from the first crossing to the last
				sure, unsure = p.begun&p.ahead, p.maybeAny&p.maybeDue
			}
			unsure &= near &^ sure
		}
	}
	return (sure ^ sure<<1) | unsure | unsure<<1
}

func newLane(velocity Point, margin float64) lane {
	speed := velocity.Length()
	if creep := margin / (8 * maxWindow); speed < creep {
		// Any direction will do. An odd one is unlikely to line up two vertices.
		return lane{Point{0.8253356149096783, 0.5646424733950354}, 1 / creep, margin}
	}
	return lane{velocity.Scale(1 / speed), 1 / speed, margin}
}

func (l *lane) view(s *silhouette, p Placed) {
	s.n = len(p.Shape.vertices)
	for i, v := range p.Shape.vertices {
		v = v.Add(p.Offset)
		s.vertices[i] = Point{float64(dot(l.direction, v) * l.perUnit), cross(l.direction, v)}
		s.above[i] = 0
	}
	s.vertices[s.n] = s.vertices[0]
}

// compare fills in which vertices are above which. It fails if two are level
// within the margin, since then it is not known which edges they will cross.
func (l *lane) compare(a, b *silhouette) bool {
	level := 0
	others, othersAbove := b.vertices[:b.n], b.above[:b.n]
	for i := a.n - 1; i >= 0; i-- {
		y, above := a.vertices[i].Y, uint32(0)
		for j := len(others) - 1; j >= 0; j-- {
			gap := y - others[j].Y
			lower := uint32(math.Float64bits(gap) >> 63)
			above = above<<1 | lower
			othersAbove[j] = othersAbove[j]<<1 | (lower ^ 1)
			level |= bit(!(math.Abs(gap) > l.margin))
		}
		a.above[i] = above
	}
	return level == 0
}

// pass adds to p the crossings of b's edges by a's vertices, which gain heading in X at each step.
func (l *lane) pass(p *passage, a, b *silhouette, heading float64) {
	for i, above := range a.above[:a.n] {
		v := a.vertices[i]
		var inside, unsure steps
		for edges := above ^ (above>>1 | above&1<<(b.n-1)); edges != 0; edges &= edges - 1 {
			j := bits.TrailingZeros32(edges)
			from, to := b.vertices[j], b.vertices[j+1]
			slope := (to.X - from.X) / (to.Y - from.Y)
			t := float64(heading * (from.X - v.X + float64(slope*(v.Y-from.Y))))
			doubt := float64(l.margin * (l.perUnit + math.Abs(slope)))
			maybePast, past := after(t-doubt), after(t+doubt)
			inside ^= past
			unsure |= maybePast ^ past
			p.begun, p.maybeAny = p.begun|past, p.maybeAny|maybePast
			p.ahead, p.maybeDue = p.ahead|^maybePast, p.maybeDue|^past
		}
		p.inside |= inside &^ unsure
		p.unsure |= unsure
	}
}
