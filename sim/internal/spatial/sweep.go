package spatial

import (
	"math/bits"

	"simrepl/sim/geom"
)

// A Mover is a polygon in straight-line motion. With a nil Shape it is out of play.
type Mover struct {
	geom.Placed
	Velocity geom.Point
}

// A Pair is two ids. Pairs are ordered by their first id, then by their second.
type Pair uint64

// MakePair returns the pair of a and b, where a < b.
func MakePair(a, b int) Pair { return Pair(a)<<32 | Pair(b) }

// IDs returns the ids of p, the lower first.
func (p Pair) IDs() (a, b int) { return int(p >> 32), int(uint32(p)) }

// fetchBatch is how many bodies are fetched before any of their shapes is
// read, so that the processor can wait for several cache misses at once.
const fetchBatch = 32

// A Sweep finds the colliding pairs among movers, step after step. The zero
// Sweep is ready. It is for one goroutine and must not be copied once used.
//
// It plans a window of steps at a time, by listing the pairs whose boxes will
// touch in it. When a pair's boxes first do, it forecasts the steps at which
// the answer may change. Only Collides ever gives the answer.
type Sweep struct {
	// Horizon, if positive, is how many more calls of Colliding are expected, the
	// next included. It only saves planning past them.
	Horizon int

	pace         pace
	window, step int             // the steps planned, and how many of them have been answered
	watches      []watch         // ascending
	calendar     [maxWindow]link // the watches that are due at each step
	colliding    []uint64        // a bit for each watch
	pairs        []Pair
	unfinished   bool // whether the last call ended in an error or a panic

	// Scratch space.
	fetched    [fetchBatch]Mover
	slant      slant
	boxes      []entry
	velocities []geom.Point
	sorted     []watch
	joiner     joiner
	forecaster *forecaster
}

// A watch is a pair that may collide in the current window.
type watch struct {
	pair     Pair
	due      steps // when to look at it, counted from the start of the window; empty if it is known to collide
	next     link  // the next watch that is due at the same step
	foreseen bool  // whether due comes from a forecast, rather than from the boxes
}

// A link is an index of a watch, plus one. Zero ends a list.
type link uint32

// A question is what one call of Colliding asks.
type question struct {
	n    int
	body func(id int) (geom.Placed, geom.Point)
	rule geom.Rule
}

// Invalidate makes the next call of Colliding assume nothing about the last.
func (s *Sweep) Invalidate() {
	s.window, s.step = 0, 0
	s.pace.interrupt()
}

// Colliding returns the pairs among bodies 0 to n-1 that collide now,
// ascending. The slice is valid until the next call.
//
// Between two calls every body must have done Offset = Offset.Add(Velocity)
// exactly once. After any other change, to n and rule too, call Invalidate.
//
// Colliding reports to work about a unit for each body or pair that it handles.
// Work may give up by panicking, and the next call then starts afresh.
func (s *Sweep) Colliding(n int, body func(id int) (geom.Placed, geom.Point), rule geom.Rule, work func(units int)) []Pair {
	q := question{n, body, rule}
	if s.unfinished {
		s.Invalidate()
	}
	s.unfinished = true
	if s.step == s.window {
		s.plan(&q, work)
	}
	s.answer(&q, work)
	s.unfinished = false
	s.step++
	s.pace.age++
	return s.pairs
}

// fillCalendar books the first look at each watch of a new window.
func (s *Sweep) fillCalendar(work func(units int)) {
	work(len(s.watches) / 16)
	clear(s.calendar[:])
	s.colliding = resize(s.colliding, (len(s.watches)+63)/64)
	clear(s.colliding)
	for i := len(s.watches) - 1; i >= 0; i-- {
		s.colliding[i/64] |= uint64(bit(s.watches[i].due == 0)) << (i % 64)
		s.book(i, 0)
	}
}

// book enters watch i in the calendar for the first step, from the given one on, at which it is due.
func (s *Sweep) book(i, from int) {
	w := &s.watches[i]
	if step := from + bits.TrailingZeros64(uint64(w.due>>from)); step < s.window {
		w.next, s.calendar[step] = s.calendar[step], link(i+1)
	}
}

// answer looks at the watches that are due and lists those that collide.
func (s *Sweep) answer(q *question, work func(units int)) {
	for next := s.calendar[s.step]; next != 0; {
		i := int(next - 1)
		next = s.watches[i].next
		work(s.look(i, q))
		s.book(i, s.step+1)
	}
	pairs := s.pairs[:0]
	for word, set := range s.colliding {
		for ; set != 0; set &= set - 1 {
			pairs = append(pairs, s.watches[64*word+bits.TrailingZeros64(set)].pair)
		}
	}
	s.pairs = pairs
	work(1 + len(s.colliding) + len(pairs)/16)
}

// look brings watch i up to date and returns the units of work that it took.
func (s *Sweep) look(i int, q *question) int {
	w := &s.watches[i]
	idA, idB := w.pair.IDs()
	var a, b Mover
	a.Placed, a.Velocity = q.body(idA)
	b.Placed, b.Velocity = q.body(idB)
	if !w.foreseen {
		if s.forecaster == nil {
			s.forecaster = new(forecaster)
		}
		w.due, w.foreseen = s.forecaster.changes(&a, &b, q.rule, w.due>>s.step)<<s.step, true
	}
	if w.due>>s.step&1 != 0 {
		word, place := &s.colliding[i/64], uint(i)%64
		*word = *word&^(1<<place) | uint64(bit(a.Collides(b.Placed, q.rule)))<<place
	}
	return testUnits(a.Shape, b.Shape)
}

// testUnits is the work of testing two polygons.
func testUnits(a, b *geom.Polygon) int {
	n, m := len(a.Vertices()), len(b.Vertices())
	return 1 + min(n, m)/8 + max(n, m)/1024
}
