package asteroids

import (
	"math"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
)

// An asteroid keeps its shape as it was given, and an offset that each step adds to.
var (
	shapes  = sim.NewColumn[*geom.Polygon](Asteroid, nil)
	centers = sim.NewColumn(Asteroid, geom.Point{}) // of the shapes, kept at hand
	motions = sim.NewColumn(Asteroid, motion{}).OnAssign(noteChanged)

	// pins are as long as the last asteroid that needs one.
	pins = [...]*sim.Store[sim.Rows[pin]]{xAxis: sim.NewRows[pin](), yAxis: sim.NewRows[pin]()}

	largestCoordinate = sim.NewVariable(0.0) // of any shape, without its sign
)

type motion struct{ offset, velocity geom.Point }

// A pin makes a coordinate that was assigned read back exactly, for as long as
// the offset stays the same, when center plus offset would round to another number.
type pin struct {
	offset, coordinate float64
	set                bool
}

// apply returns a center moved by an offset. The pin may be nil.
func (p *pin) apply(center, offset float64) float64 {
	if p != nil && p.offset == offset {
		return p.coordinate
	}
	return center + offset
}

type axis int

const (
	xAxis axis = iota
	yAxis
)

func (a axis) of(p *geom.Point) *float64 {
	if a == xAxis {
		return &p.X
	}
	return &p.Y
}

func inPlay(s *sim.Step, id int) bool { return s.State(Asteroid, id) == Moving }

func allInPlay(s *sim.Step) bool { return s.InPlay(Asteroid) == s.Len(Asteroid) }

func outline(s *sim.Step, id int) geom.Placed {
	return geom.Placed{Shape: *shapes.At(s, id), Offset: motions.At(s, id).offset}
}

// moveAll calls the rule move for each asteroid in play. The built-in one is done in a single pass.
func moveAll(s *sim.Step) {
	count := s.Joined(Asteroid)
	s.Work(count)
	if !move.Replaced(s) {
		drift(s, 0, count)
		return
	}
	finder.Of(s).stale = true
	for id := range count {
		if inPlay(s, id) {
			move.Call(s, id)
		}
	}
}

// drift adds its velocity to the offset of each asteroid in play from first up to end.
func drift(s *sim.Step, first, end int) {
	safeDistance := max(param.MaxMagnitude-*largestCoordinate.Of(s), 0) / 2
	safeSquare := safeDistance * safeDistance
	rows, everyOne := motions.Of(s), allInPlay(s)
	for first < end {
		run := rows.EditRun(first, end)
		for i := range run {
			if !everyOne && !inPlay(s, first+i) {
				continue
			}
			offset := run[i].offset.Add(run[i].velocity)
			if offset.Dot(offset) >= safeSquare {
				checkRange(s, first+i, offset)
			}
			run[i].offset = offset
		}
		first += len(run)
	}
}

// checkRange fails if an offset would take a vertex past the limit.
func checkRange(s *sim.Step, id int, offset geom.Point) {
	bounds := geom.Placed{Shape: *shapes.At(s, id), Offset: offset}.Bounds()
	s.CheckRange(Asteroid, id, "position", bounds.Min)
	s.CheckRange(Asteroid, id, "position", bounds.Max)
}

// noteChanged must precede any change to an asteroid but a step's own drift.
// After a collision has ended the run, such a change lets it go on.
func noteChanged(s *sim.Step, _ int) {
	finder.Of(s).stale = true
	if s.Finished() {
		*lastCollision.Of(s) = never
	}
}

// noteMoved is noteChanged for a change of place or shape.
func noteMoved(s *sim.Step, id int) {
	if f := finder.Of(s); f.checking {
		f.moved = append(f.moved, id)
	}
	noteChanged(s, id)
}

func reshape(s *sim.Step, id int, shape *geom.Polygon) {
	const polygonBytes, vertexBytes = 96, 16
	noteMoved(s, id)
	*shapes.Edit(s, id) = shape
	*centers.Edit(s, id) = shape.Center()
	motions.Edit(s, id).offset = geom.Point{}
	unpin(s, id, xAxis)
	unpin(s, id, yAxis)
	b, largest := shape.Bounds(), largestCoordinate.Of(s)
	*largest = max(*largest, math.Abs(b.Min.X), math.Abs(b.Min.Y), math.Abs(b.Max.X), math.Abs(b.Max.Y))
	s.Retain(polygonBytes + vertexBytes*len(shape.Vertices()))
}

func center(s *sim.Step, id int) geom.Point {
	return geom.Point{X: coordinate(s, id, xAxis), Y: coordinate(s, id, yAxis)}
}

// coordinate returns where an asteroid's center is along an axis.
func coordinate(s *sim.Step, id int, a axis) float64 {
	return findPin(s, id, a).apply(*a.of(centers.At(s, id)), *a.of(&motions.At(s, id).offset))
}

func setCoordinate(s *sim.Step, id int, a axis, x float64) {
	center := *a.of(centers.At(s, id))
	offset := a.of(&motions.Edit(s, id).offset)
	p := findPin(s, id, a)
	if x == p.apply(center, *offset) {
		return
	}
	noteMoved(s, id)
	*offset = x - center
	if center+*offset != x {
		*pins[a].Of(s).Reach(id) = pin{offset: *offset, coordinate: x, set: true}
	} else if p != nil {
		unpin(s, id, a)
	}
}

func unpin(s *sim.Step, id int, a axis) {
	if findPin(s, id, a) != nil {
		pins[a].Of(s).Edit(id).set = false
	}
}

func findPin(s *sim.Step, id int, a axis) *pin {
	if rows := pins[a].Of(s); id < rows.Len() && rows.At(id).set {
		return rows.At(id)
	}
	return nil
}
