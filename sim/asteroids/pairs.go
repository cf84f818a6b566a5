package asteroids

import (
	"slices"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/internal/spatial"
)

var finder = sim.NewCache[pairFinder]()

// A pairFinder spares testing every pair. The sweep finds the pairs as the
// step's move left them; the index finds those that a handler then makes.
type pairFinder struct {
	sweep  spatial.Sweep
	stale  bool      // the asteroids did something else than drift since the sweep last saw them
	bodies int       // how many it last saw
	test   geom.Rule // and how it tested them

	checking bool  // pairs are being gone through
	moved    []int // asteroids that a handler has moved meanwhile
	index    spatial.Index
	indexed  bool           // the index is of this check
	extra    []spatial.Pair // pairs to test that the sweep did not find, in order

	near   []int // buffers
	buffer []spatial.Pair
}

func resetFinder(s, _ *sim.Step) {
	f := finder.Of(s)
	f.stale = true
	f.checking = false
}

// eachCollidingPair calls found for each pair, in file order, that collides when its turn comes.
func eachCollidingPair(s *sim.Step, found func(spatial.Pair)) {
	f := finder.Of(s)
	if collides.Replaced(s) {
		f.stale = true
		testAllPairs(s, found)
		return
	}
	swept := f.sweptPairs(s)
	f.checking = true
	f.indexed = false
	f.moved = f.moved[:0]
	f.extra = f.extra[:0]
	for len(swept) > 0 || len(f.extra) > 0 {
		pair := takeFirst(&swept, &f.extra)
		if f.stale && !f.stillCollides(s, pair) {
			continue
		}
		found(pair)
		if len(f.moved) > 0 {
			f.proposeAfter(s, pair)
		}
	}
	f.checking = false
}

func testAllPairs(s *sim.Step, found func(spatial.Pair)) {
	count := s.Joined(Asteroid)
	for a := range count {
		for b := a + 1; b < count && inPlay(s, a); b++ {
			s.Work(1)
			if inPlay(s, b) && collides.Call(s, sim.Pair{A: a, B: b}) {
				found(spatial.MakePair(a, b))
			}
		}
	}
}

// takeFirst takes the least pair from the heads of two sorted lists, from both if both have it.
func takeFirst(a, b *[]spatial.Pair) spatial.Pair {
	if len(*a) == 0 || len(*b) > 0 && (*b)[0] < (*a)[0] {
		a, b = b, a
	}
	first := (*a)[0]
	*a = (*a)[1:]
	if len(*b) > 0 && (*b)[0] == first {
		*b = (*b)[1:]
	}
	return first
}

// stillCollides tests a pair again after a handler has changed some asteroid.
func (f *pairFinder) stillCollides(s *sim.Step, pair spatial.Pair) bool {
	a, b := pair.IDs()
	return inPlay(s, a) && inPlay(s, b) && (!f.indexed || collides.Call(s, sim.Pair{A: a, B: b}))
}

func (f *pairFinder) sweptPairs(s *sim.Step) []spatial.Pair {
	bodies, test := s.Joined(Asteroid), collisionTest(s)
	if f.stale || bodies != f.bodies || test != f.test {
		f.sweep.Invalidate()
	}
	f.stale = false
	f.bodies = bodies
	f.test = test
	f.sweep.Horizon = int(s.Value(maxSteps)) - s.Time() + 1
	shapes, motions, everyOne := shapes.Of(s), motions.Of(s), allInPlay(s)
	body := func(id int) (outline geom.Placed, velocity geom.Point) {
		if !everyOne && !inPlay(s, id) {
			return outline, velocity
		}
		m := motions.At(id)
		return geom.Placed{Shape: *shapes.At(id), Offset: m.offset}, m.velocity
	}
	return f.sweep.Colliding(bodies, body, test, s.Work)
}

// proposeAfter queues the later pairs that the moved asteroids may have joined.
func (f *pairFinder) proposeAfter(s *sim.Step, done spatial.Pair) {
	slices.Sort(f.moved)
	moved := slices.DeleteFunc(slices.Compact(f.moved), func(id int) bool { return id >= f.bodies })
	f.moved = f.moved[:0]
	f.updateIndex(s, moved)
	for _, id := range moved {
		f.near = f.index.Append(f.near[:0], outline(s, id).Bounds())
		s.Work(1 + len(f.near))
		for _, other := range f.near {
			if other == id {
				continue
			}
			pair := spatial.MakePair(id, other)
			if at, queued := slices.BinarySearch(f.extra, pair); pair > done && !queued {
				f.extra = slices.Insert(f.extra, at, pair)
			}
		}
	}
}

func (f *pairFinder) updateIndex(s *sim.Step, moved []int) {
	if f.indexed {
		for _, id := range moved {
			f.index.Add(id, outline(s, id).Bounds())
		}
		return
	}
	f.index.Reset()
	for id := range f.bodies {
		f.index.Add(id, outline(s, id).Bounds())
	}
	f.indexed = true
}
