package asteroids

import (
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/internal/spatial"
)

var (
	touching      = sim.NewSlice[spatial.Pair]() // the pairs that collided when last checked, in order
	lastCollision = sim.NewVariable(never)       // its time
)

const never = -1

func step(s *sim.Step) {
	moveAll(s)
	checkPairs(s)
}

func outcome(s *sim.Step) string {
	switch {
	case s.Value(stopOnCollision) != 0 && *lastCollision.Of(s) == s.Time():
		return collided
	case float64(s.Time()) >= s.Value(maxSteps):
		return timeIsUp
	}
	return ""
}

// checkPairs makes an event of each pair, in file order, that collides and did not at the last check.
func checkPairs(s *sim.Step) {
	before := touching.Of(s).Items()
	hadAny := len(before) > 0
	now := finder.Of(s).buffer[:0]
	eachCollidingPair(s, func(pair spatial.Pair) {
		now = append(now, pair)
		for len(before) > 0 && before[0] < pair {
			before = before[1:]
		}
		if len(before) == 0 || before[0] != pair {
			collide(s, pair)
		}
	})
	finder.Of(s).buffer = now
	if hadAny || len(now) > 0 {
		touching.Of(s).Set(now)
	}
}

func collide(s *sim.Step, pair spatial.Pair) {
	a, b := pair.IDs()
	*lastCollision.Of(s) = s.Time()
	event := s.Begin(collideEvent, a, b)
	between := center(s, b).Sub(center(s, a))
	if distance := between.Length(); distance > 0 {
		event.Set("nx", between.X/distance)
		event.Set("ny", between.Y/distance)
	}
	owner, vertex := vertexInside(outline(s, a), outline(s, b))
	event.Set("vertex_of", float64(owner))
	event.Set("vertex_x", vertex.X)
	event.Set("vertex_y", vertex.Y)
	event.Happen()
}

// vertexInside returns a vertex of either outline that is in the other, and whose it is.
func vertexInside(a, b geom.Placed) (owner int, vertex geom.Point) {
	if i, ok := a.VertexIn(b); ok {
		return ownerA, a.Shape.Vertices()[i].Add(a.Offset)
	}
	if i, ok := b.VertexIn(a); ok {
		return ownerB, b.Shape.Vertices()[i].Add(b.Offset)
	}
	return noOwner, geom.Point{}
}
