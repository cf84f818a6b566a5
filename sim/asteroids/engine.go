package asteroids

import (
	"math"

	"simrepl/sim"
	"simrepl/sim/cow"
	"simrepl/sim/geom"
	"simrepl/sim/internal/spatial"
)

type engine struct {
	w        *sim.World
	shapes   cow.Table[*geom.Polygon]
	centers  cow.Table[geom.Point] // of the shapes, kept at hand
	motions  cow.Table[motion]
	pins     [2]cow.Table[pin]      // by axis; as long as the last asteroid that needs one
	touching cow.List[spatial.Pair] // the pairs that collided when last checked, in order
	play     cow.Cell[play]
	finder   finder
}

type motion struct{ offset, velocity geom.Point }

// A pin makes a coordinate that was assigned read back exactly, for as long as
// the offset stays the same, when center plus offset would round to another number.
type pin struct {
	offset, coordinate float64
	set                bool
}

type play struct {
	collidedAt int // the time of the latest collision, or -1
	removed    int
	reach      float64 // no shape has a coordinate beyond ±reach
}

type axis int

const (
	xAxis axis = iota
	yAxis
)

func (a axis) of(p geom.Point) float64 {
	if a == xAxis {
		return p.X
	}
	return p.Y
}

func newEngine(w *sim.World) sim.Engine {
	g := &engine{w: w}
	g.play.Value.collidedAt = -1
	return g
}

func engineOf(w *sim.World) *engine { return w.Engine().(*engine) }

func (g *engine) Stores() []cow.Store {
	return []cow.Store{&g.shapes, &g.centers, &g.motions, &g.pins[xAxis], &g.pins[yAxis], &g.touching, &g.play}
}

func (g *engine) Append(sim.KindID) {
	g.shapes.Append(nil)
	g.centers.Append(geom.Point{})
	g.motions.Append(motion{})
}

func (g *engine) Remove(b sim.Body) {
	g.steer(b.ID())
	g.play.Value.removed++
}

func (g *engine) Loaded(sim.Engine) { g.finder.stale, g.finder.checking = true, false }

func (g *engine) inPlay(id int) bool {
	return g.play.Value.removed == 0 || g.w.State(Asteroid, id) == Moving
}

func (g *engine) placed(id int) geom.Placed {
	return geom.Placed{Shape: *g.shapes.At(id), Offset: g.motions.At(id).offset}
}

// steer returns an asteroid's motion for any change but a step's own. After a
// collision has ended the run, such a change lets it go on.
func (g *engine) steer(id int) *motion {
	if g.finder.stale = true; g.w.Finished() {
		g.play.Value.collidedAt = -1
	}
	return g.motions.Edit(id)
}

// displace is steer for a change of place or shape.
func (g *engine) displace(id int) *motion {
	if g.finder.checking {
		g.finder.moved = append(g.finder.moved, id)
	}
	return g.steer(id)
}

func (g *engine) shift(id int, by geom.Point) {
	offset := g.motions.At(id).offset.Add(by)
	g.checkRange(id, offset)
	g.displace(id).offset = offset
}

// checkRange fails if an offset would take a vertex past the limit.
func (g *engine) checkRange(id int, offset geom.Point) {
	bounds := geom.Placed{Shape: *g.shapes.At(id), Offset: offset}.Bounds()
	g.w.CheckRange(Asteroid, id, "position", bounds.Min)
	g.w.CheckRange(Asteroid, id, "position", bounds.Max)
}

func (g *engine) reshape(id int, shape *geom.Polygon) {
	*g.shapes.Edit(id), *g.centers.Edit(id), g.displace(id).offset = shape, shape.Center(), geom.Point{}
	g.unpin(id, xAxis)
	g.unpin(id, yAxis)
	b, p := shape.Bounds(), &g.play.Value
	p.reach = max(p.reach, math.Abs(b.Min.X), math.Abs(b.Min.Y), math.Abs(b.Max.X), math.Abs(b.Max.Y))
	g.w.Retain(96 + 16*len(shape.Vertices()))
}

func (g *engine) center(id int) geom.Point {
	return geom.Point{X: g.coordinate(id, xAxis), Y: g.coordinate(id, yAxis)}
}

func (g *engine) coordinate(id int, a axis) float64 {
	offset := a.of(g.motions.At(id).offset)
	if id < g.pins[a].Len() {
		if p := g.pins[a].At(id); p.set && p.offset == offset {
			return p.coordinate
		}
	}
	return a.of(*g.centers.At(id)) + offset
}

func (g *engine) setCoordinate(id int, a axis, coordinate float64) {
	if coordinate == g.coordinate(id, a) {
		return
	}
	center := a.of(*g.centers.At(id))
	offset := coordinate - center
	if m := g.displace(id); a == xAxis {
		m.offset.X = offset
	} else {
		m.offset.Y = offset
	}
	if center+offset == coordinate {
		g.unpin(id, a)
		return
	}
	for g.pins[a].Len() <= id {
		g.pins[a].Append(pin{})
	}
	*g.pins[a].Edit(id) = pin{offset, coordinate, true}
}

func (g *engine) unpin(id int, a axis) {
	if id < g.pins[a].Len() && g.pins[a].At(id).set {
		g.pins[a].Edit(id).set = false
	}
}
