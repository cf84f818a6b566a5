package spatial

import (
	"math"
	"math/bits"

	"simrepl/sim/geom"
)

// A steps is a set of coming steps: bit k stands for k steps from now.
type steps uint64

const (
	// maxWindow is the most steps that are looked ahead, which must fit in a steps.
	maxWindow = 60
	// forecastVertices is the most vertices for which a forecast is cheaper than testing at every step.
	forecastVertices = 32
)

// after returns the steps later than time t, and how far t is from the nearest step.
func after(t float64) (later steps, gap float64) {
	const whole = 0x1p52 // adding it rounds to a whole number, which is then in the low bits
	nearest := -min(-min(t, maxWindow), 0) + whole
	gap = nearest - whole - t
	return ^steps(0) << ((math.Float64bits(nearest) + math.Float64bits(gap)>>63) & 63), math.Abs(gap)
}

// margin bounds how far rounding can take any point of m, within a window,
// from where exact straight-line motion of its convex hull would put it. Most
// of that is the offset's error of half an ulp a step; the rest is ample for
// the arithmetic of a prediction. The floor keeps that clear of underflow.
func (m *Mover) margin() float64 {
	b := m.Shape.Bounds()
	size := math.Abs(b.Min.X) + math.Abs(b.Max.X) + math.Abs(b.Min.Y) + math.Abs(b.Max.Y)
	travel := float64(maxWindow * (math.Abs(m.Velocity.X) + math.Abs(m.Velocity.Y)))
	return float64(128*ulp*(size+math.Abs(m.Offset.X)+math.Abs(m.Offset.Y)+travel)) + 0x1p-400
}

// A lane is a view along the relative motion of two bodies, in which every
// vertex keeps its Y while X counts steps. A vertex therefore crosses just the
// edges that span its Y, each at a time that one division gives.
type lane struct {
	direction geom.Point
	perUnit   float64 // steps to a unit of length
	margin    float64
}

// A silhouette is a polygon as seen in a lane.
type silhouette struct {
	n        int
	vertices [forecastVertices + 1]geom.Point // the first comes again after the last
	above    [forecastVertices]uint32         // for each vertex, the other polygon's vertices of greater Y
}

// A passage sums up the crossings of edges by vertices.
type passage struct {
	inside       steps // some vertex is inside the other polygon
	begun, ended steps // the first crossing is past; the last one is
}

// A forecaster holds the scratch space of forecasts.
type forecaster struct{ a, b silhouette }

// changes returns the steps at which a.Collides(b, rule) may differ from the
// step before, taking it to have been false before now. Outside of near the
// bodies are known to be apart, and in any doubt all of near is returned.
func (f *forecaster) changes(a, b *Mover, rule geom.Rule, near steps) steps {
	if a.Velocity == (geom.Point{}) && b.Velocity == (geom.Point{}) {
		return 1
	}
	always := near | near<<1
	if near&(near>>2) == 0 || max(len(a.Shape.Vertices()), len(b.Shape.Vertices())) > forecastVertices {
		return always
	}
	l := newLane(a.Velocity.Sub(b.Velocity), a.margin()+b.margin())
	l.view(&f.a, a.Placed)
	l.view(&f.b, b.Placed)
	p := passage{ended: ^steps(0)}
	if !l.compare(&f.a, &f.b) || !l.pass(&p, &f.a, &f.b, 1) || !l.pass(&p, &f.b, &f.a, -1) {
		return always
	}
	colliding := p.inside
	if rule == geom.OverlapRule { // convex polygons overlap from the first crossing to the last
		colliding = p.begun &^ p.ended
	}
	return colliding ^ colliding<<1
}

func newLane(velocity geom.Point, margin float64) lane {
	speed := velocity.Length()
	if creep := margin / (8 * maxWindow); speed < creep {
		// Any direction will do. An odd one is unlikely to line up two vertices.
		return lane{geom.Point{X: 0.8253356149096783, Y: 0.5646424733950354}, 1 / creep, margin}
	}
	return lane{velocity.Scale(1 / speed), 1 / speed, margin}
}

func (l *lane) view(s *silhouette, p geom.Placed) {
	s.n = len(p.Shape.Vertices())
	for i, v := range p.Shape.Vertices() {
		v = v.Add(p.Offset)
		s.vertices[i] = geom.Point{X: float64(l.direction.Dot(v) * l.perUnit), Y: l.direction.Cross(v)}
		s.above[i] = 0
	}
	s.vertices[s.n] = s.vertices[0]
}

// compare fills in which vertices are above which. It fails if two are level
// within the margin, since then it is not known which edges they will cross.
func (l *lane) compare(a, b *silhouette) bool {
	level, tooClose := 0, l.margin*l.margin
	others, othersAbove := b.vertices[:b.n], b.above[:b.n]
	for i := a.n - 1; i >= 0; i-- {
		y, above := a.vertices[i].Y, uint32(0)
		for j := len(others) - 1; j >= 0; j-- {
			gap := y - others[j].Y
			lower := uint32(bit(gap < 0))
			above = above<<1 | lower
			othersAbove[j] = othersAbove[j]<<1 | (lower ^ 1)
			level |= bit(gap*gap <= tooClose)
		}
		a.above[i] = above
	}
	return level == 0
}

// pass adds to p the crossings of b's edges by a's vertices, which gain heading
// in X at each step. It fails if one is within the margin of an edge at some step.
func (l *lane) pass(p *passage, a, b *silhouette, heading float64) bool {
	last, all := uint(b.n-1)%32, uint32(1)<<b.n-1
	var passing uint32 // the vertices that are neither above nor below all of b
	for i := a.n - 1; i >= 0; i-- {
		passing = passing<<1 | uint32(bit(a.above[i]-1 < all-1))
	}
	for ; passing != 0; passing &= passing - 1 {
		i := bits.TrailingZeros32(passing)
		v, above, inside := a.vertices[i], a.above[i], steps(0)
		for edges := above ^ (above>>1 | above&1<<last); edges != 0; edges &= edges - 1 {
			j := bits.TrailingZeros32(edges)
			from, to := b.vertices[j], b.vertices[j+1]
			slope := (to.X - from.X) / (to.Y - from.Y)
			past, gap := after(float64(heading * (from.X - v.X + float64(slope*(v.Y-from.Y)))))
			if gap <= l.margin*(l.perUnit+math.Abs(slope)) {
				return false
			}
			inside ^= past
			p.begun, p.ended = p.begun|past, p.ended&past
		}
		p.inside |= inside
	}
	return true
}
