package spatial

import (
	"math/bits"

	"simrepl/sim/geom"
)

// A Sweep finds the colliding pairs among polygons in straight-line motion, step
// after step. The zero Sweep is ready. It is for one goroutine and must not be
// copied once used.
//
// It plans a window of steps at a time, by listing the pairs whose boxes will
// touch in it (plan.go). When a pair's boxes first do, it forecasts the steps at
// which the answer may change (forecast.go). Only the exact test ever gives the answer.
type Sweep struct {
	// Horizon, if positive, is how many more calls of Colliding are expected, the
	// next included. It only saves planning past them.
	Horizon int

	sizer        windowSizer
	window, step int             // the steps planned, and how many of them have been answered
	candidates   []candidate     // ascending
	schedule     [maxWindow]link // for each step, the list of the candidates that are due
	colliding    []uint64        // a bit for each candidate
	pairs        []Pair
	unfinished   bool // whether the last call ended in a panic

	// Scratch space.
	fetched    [fetchBatch]mover
	rotation   rotation
	boxes      []entry
	velocities []geom.Point
	sorted     []candidate
	joiner     joiner
	forecaster forecaster
}

// A mover is a polygon in straight-line motion. With a nil Shape it is out of play.
type mover struct {
	geom.Placed
	velocity geom.Point
}

// A candidate is a pair that may collide in the current window.
type candidate struct {
	pair       Pair
	due        stepSet // when to test it, counted from the start of the window; empty if it is known to collide
	next       link    // the next candidate that is due at the same step
	isForecast bool    // whether due comes from a forecast, rather than from the boxes
}

// A link is the index of a candidate, plus one. Zero ends a list.
type link uint32

// A query holds the arguments of one call of Colliding.
type query struct {
	n    int
	body func(id int) (geom.Placed, geom.Point)
	rule geom.Rule
	work func(units int)
}

// Invalidate makes the next call of Colliding assume nothing about the last.
func (s *Sweep) Invalidate() {
	s.window, s.step = 0, 0
	s.sizer.interrupt()
}

// Colliding returns the pairs among bodies 0 to n-1 that collide now, ascending.
// The slice is valid until the next call. Body gives a body's outline and
// velocity, or a nil Shape for one that is out of play.
//
// Between two calls every body must have added its velocity to its Offset
// exactly once. After any other change, to n and rule too, call Invalidate.
//
// Colliding reports to work about a unit for each body or pair that it handles.
// Work may give up by panicking, and the next call then starts afresh.
func (s *Sweep) Colliding(
	n int, body func(id int) (geom.Placed, geom.Point), rule geom.Rule, work func(units int),
) []Pair {
	q := query{n: n, body: body, rule: rule, work: work}
	if s.unfinished {
		s.Invalidate()
	}
	s.unfinished = true
	if s.step == s.window {
		s.plan(&q)
	}
	for next := s.schedule[s.step]; next != 0; {
		i := int(next - 1)
		next = s.candidates[i].next
		s.update(i, &q)
		s.enqueue(i, s.step+1)
	}
	s.listColliding()
	work(1 + len(s.colliding) + len(s.pairs)/16)
	s.unfinished = false
	s.step++
	s.sizer.age++
	return s.pairs
}

// enqueue schedules candidate i for the first step, from the given one on, at which it is due.
func (s *Sweep) enqueue(i, from int) {
	c := &s.candidates[i]
	if step := from + bits.TrailingZeros64(uint64(c.due>>from)); step < s.window {
		c.next = s.schedule[step]
		s.schedule[step] = link(i + 1)
	}
}

// update brings the answer for candidate i up to date.
func (s *Sweep) update(i int, q *query) {
	c := &s.candidates[i]
	idA, idB := c.pair.IDs()
	var a, b mover
	a.Placed, a.velocity = q.body(idA)
	b.Placed, b.velocity = q.body(idB)
	if !c.isForecast {
		c.due = s.forecaster.changes(&a, &b, q.rule, c.due>>s.step) << s.step
		c.isForecast = true
	}
	if c.due>>s.step&1 != 0 {
		s.setColliding(i, a.Collides(b.Placed, q.rule))
	}
	q.work(testUnits(a.Shape, b.Shape))
}

func (s *Sweep) setColliding(i int, collides bool) {
	word := &s.colliding[uint(i)/64]
	place := uint(i) % 64
	*word = *word&^(1<<place) | uint64(bit(collides))<<place
}

func (s *Sweep) listColliding() {
	pairs := s.pairs[:0]
	for word, set := range s.colliding {
		for ; set != 0; set &= set - 1 {
			pairs = append(pairs, s.candidates[64*word+bits.TrailingZeros64(set)].pair)
		}
	}
	s.pairs = pairs
}

// testUnits is the work of testing two polygons.
func testUnits(a, b *geom.Polygon) int {
	n, m := len(a.Vertices()), len(b.Vertices())
	return 1 + min(n, m)/8 + max(n, m)/1024
}
