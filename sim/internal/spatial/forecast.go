package spatial

import (
	"math"
	"math/bits"

	"simrepl/sim/geom"
)

// forecastVertices is the most vertices for which a forecast is cheaper than testing at every step.
const forecastVertices = 32

// margin bounds how far rounding can take any point of m, within a window,
// from where exact straight-line motion of its convex hull would put it. Most
// of that is the offset's error of half an ulp a step; the rest is ample for
// the arithmetic of a prediction. The floor keeps that clear of underflow.
func (m *mover) margin() float64 {
	b := m.Shape.Bounds()
	size := math.Abs(b.Min.X) + math.Abs(b.Max.X) + math.Abs(b.Min.Y) + math.Abs(b.Max.Y)
	travel := float64(maxWindow * (math.Abs(m.velocity.X) + math.Abs(m.velocity.Y)))
	return float64(128*ulp*(size+math.Abs(m.Offset.X)+math.Abs(m.Offset.Y)+travel)) + 0x1p-400
}

// A frame is a system of coordinates along the relative motion of two bodies, in
// which every vertex keeps its Y while X counts steps. A vertex therefore crosses
// just the edges that span its Y, each at a time that one division gives.
type frame struct {
	direction    geom.Point
	stepsPerUnit float64
	margin       float64
}

// An outline is a polygon in the coordinates of a frame.
type outline struct {
	n        int
	vertices [forecastVertices + 1]geom.Point // the first comes again after the last
	above    [forecastVertices]uint32         // for each vertex, the set of the other polygon's that have a greater Y
}

// crossings sums up when the vertices of two polygons cross each other's edges.
type crossings struct {
	inside       stepSet // some vertex is inside the other polygon
	begun, ended stepSet // the first crossing is past; the last one is
}

// A forecaster holds the scratch space of forecasts.
type forecaster struct{ a, b outline }

// changes returns the steps at which a.Collides(b, rule) may differ from the
// step before, taking it to have been false before now. Outside of near the
// bodies are known to be apart, and in any doubt all of near is returned.
func (fc *forecaster) changes(a, b *mover, rule geom.Rule, near stepSet) stepSet {
	if a.velocity == (geom.Point{}) && b.velocity == (geom.Point{}) {
		return 1
	}
	everyStep := near | near<<1
	brief := near&(near>>2) == 0
	if brief || max(len(a.Shape.Vertices()), len(b.Shape.Vertices())) > forecastVertices {
		return everyStep
	}
	f := newFrame(a.velocity.Sub(b.velocity), a.margin()+b.margin())
	f.project(&fc.a, a.Placed)
	f.project(&fc.b, b.Placed)
	c := crossings{ended: ^stepSet(0)}
	certain := f.compareHeights(&fc.a, &fc.b) &&
		f.addCrossings(&c, &fc.a, &fc.b, 1) &&
		f.addCrossings(&c, &fc.b, &fc.a, -1)
	if !certain {
		return everyStep
	}
	colliding := c.inside
	if rule == geom.OverlapRule { // Convex polygons overlap from the first crossing to the last.
		colliding = c.begun &^ c.ended
	}
	return colliding ^ colliding<<1
}

func newFrame(velocity geom.Point, margin float64) frame {
	speed := velocity.Length()
	if slowest := margin / (8 * maxWindow); speed < slowest {
		// Any direction will do. An odd one is unlikely to line up two vertices.
		odd := geom.Point{X: 0.8253356149096783, Y: 0.5646424733950354}
		return frame{direction: odd, stepsPerUnit: 1 / slowest, margin: margin}
	}
	return frame{direction: velocity.Scale(1 / speed), stepsPerUnit: 1 / speed, margin: margin}
}

// project makes o the outline of p.
func (f *frame) project(o *outline, p geom.Placed) {
	o.n = len(p.Shape.Vertices())
	for i, v := range p.Shape.Vertices() {
		v = v.Add(p.Offset)
		o.vertices[i] = geom.Point{X: float64(f.direction.Dot(v) * f.stepsPerUnit), Y: f.direction.Cross(v)}
		o.above[i] = 0
	}
	o.vertices[o.n] = o.vertices[0]
}

// compareHeights fills in which vertices are above which. It reports false if two
// are level within the margin, since then it is not known which edges they will cross.
func (f *frame) compareHeights(a, b *outline) bool {
	tooClose := f.margin * f.margin
	others, aboveOthers := b.vertices[:b.n], b.above[:b.n]
	level := 0
	for i := a.n - 1; i >= 0; i-- {
		y := a.vertices[i].Y
		var above uint32
		for j := len(others) - 1; j >= 0; j-- {
			gap := y - others[j].Y
			isBelow := uint32(bit(gap < 0))
			above = above<<1 | isBelow
			aboveOthers[j] = aboveOthers[j]<<1 | (isBelow ^ 1)
			level |= bit(gap*gap <= tooClose)
		}
		a.above[i] = above
	}
	return level == 0
}

// addCrossings adds to c the crossings of b's edges by a's vertices, which gain heading
// in X at each step. It reports false if one is within the margin of an edge at some step.
func (f *frame) addCrossings(c *crossings, a, b *outline, heading float64) bool {
	last := uint(b.n-1) % 32
	all := uint32(1)<<b.n - 1
	var passing uint32 // the vertices of a with neither none nor all of b's above them
	for i := a.n - 1; i >= 0; i-- {
		passing = passing<<1 | uint32(bit(a.above[i]-1 < all-1))
	}
	for ; passing != 0; passing &= passing - 1 {
		i := bits.TrailingZeros32(passing)
		v := a.vertices[i]
		startsAbove := a.above[i]
		endsAbove := startsAbove>>1 | startsAbove&1<<last
		var inside stepSet
		for edges := startsAbove ^ endsAbove; edges != 0; edges &= edges - 1 {
			j := bits.TrailingZeros32(edges)
			from, to := b.vertices[j], b.vertices[j+1]
			slope := (to.X - from.X) / (to.Y - from.Y)
			past, gap := after(float64(heading * (from.X - v.X + float64(slope*(v.Y-from.Y)))))
			if gap <= f.margin*(f.stepsPerUnit+math.Abs(slope)) {
				return false
			}
			inside ^= past
			c.begun |= past
			c.ended &= past
		}
		c.inside |= inside
	}
	return true
}
