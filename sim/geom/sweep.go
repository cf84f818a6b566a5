package geom

// A Mover is a polygon in straight-line motion. With a nil Shape it is out of play.
type Mover struct {
	Placed
	Velocity Point
}

// A Pair is two ids. Pairs are ordered by their first id, then by their second.
type Pair uint64

// MakePair returns the pair of a and b, where a < b.
func MakePair(a, b int) Pair { return Pair(a)<<32 | Pair(b) }

// IDs returns the ids of p, the lower first.
func (p Pair) IDs() (a, b int) { return int(p >> 32), int(uint32(p)) }

// A Sweep finds the colliding pairs among movers, step after step. The zero
// Sweep is ready. It is for one goroutine and must not be copied once used.
//
// It plans a window of steps at a time, by listing the pairs whose boxes will
// touch in it. When a pair's boxes first do, it forecasts the steps at which
// the answer may change. Only Collides ever gives the answer.
type Sweep struct {
	pace         pace
	window, step int     // the steps planned, and how many of them have been answered
	watches      []watch // ascending
	pairs        []Pair

	// Scratch space.
	boxes      []entry
	velocities []Point
	sorted     []watch
	joiner     joiner
	forecaster *forecaster
}

// A watch is a pair that may collide in the current window.
type watch struct {
	pair      Pair
	due       steps // when to look at it, counted from the start of the window
	foreseen  bool  // whether due comes from a forecast, rather than from the boxes
	colliding bool
}

// A question is what one call of Colliding asks.
type question struct {
	n    int
	body func(id int) Mover
	rule Rule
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
// Colliding reports its work to spend, about a unit for each body or pair that
// it handles, and gives up with the first error that spend returns.
func (s *Sweep) Colliding(n int, body func(id int) Mover, rule Rule, spend func(units int) error) ([]Pair, error) {
	q, m := question{n, body, rule}, meter{spend: spend, owed: 1}
	if s.step == s.window {
		s.plan(&q, &m)
	}
	if m.err == nil {
		s.answer(&q, &m)
	}
	if m.settle(); m.err != nil {
		s.Invalidate()
		return nil, m.err
	}
	s.step++
	s.pace.age++
	return s.pairs, nil
}

// answer looks at the watches that are due and lists those that collide.
func (s *Sweep) answer(q *question, m *meter) {
	s.pairs = resize(s.pairs, len(s.watches))
	pairs, watches, n, now := s.pairs, s.watches, 0, steps(1)<<s.step
	for i := range watches {
		w := &watches[i]
		if w.due&now != 0 && !m.charge(s.look(w, q)) {
			return
		}
		pairs[n] = w.pair
		n += bit(w.colliding)
	}
	s.pairs = pairs[:n]
	m.charge(len(watches) / 16)
}

// look brings w up to date and returns the units of work that it took.
func (s *Sweep) look(w *watch, q *question) int {
	idA, idB := w.pair.IDs()
	a, b := q.body(idA), q.body(idB)
	if !w.foreseen {
		if s.forecaster == nil {
			s.forecaster = new(forecaster)
		}
		w.due, w.foreseen = s.forecaster.changes(&a, &b, q.rule, w.due>>s.step)<<s.step, true
	}
	if w.due>>s.step&1 != 0 {
		w.colliding = a.Collides(b.Placed, q.rule)
	}
	return testUnits(a.Shape, b.Shape)
}

// testUnits is the work of testing two polygons.
func testUnits(a, b *Polygon) int { return 1 + (len(a.vertices)+len(b.vertices))/32 }
