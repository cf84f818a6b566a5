package asteroids

import (
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/internal/spatial"
)

// finder is the cache that spares testing every pair. The sweep finds the pairs
// as the step's move left them; the index finds those that a handler then makes.
type finder struct {
	sweep  spatial.Sweep
	stale  bool // the asteroids did something else than drift since the sweep last saw them
	bodies int  // what it last saw
	rule   geom.Rule

	checking bool  // pairs are being gone through
	moved    []int // asteroids that a handler has moved meanwhile
	index    spatial.Index
	near     []int
	extra    []spatial.Pair // pairs to test that the sweep did not find, in order
	touching []spatial.Pair
}

func (g *engine) mover(id int) (outline geom.Placed, velocity geom.Point) {
	if !g.inPlay(id) {
		return outline, velocity
	}
	m := g.motions.At(id)
	return geom.Placed{Shape: *g.shapes.At(id), Offset: m.offset}, m.velocity
}

func (g *engine) swept() []spatial.Pair {
	f, bodies, rule := &g.finder, g.w.Joined(Asteroid), g.collisionRule()
	if f.stale || bodies != f.bodies || rule != f.rule {
		f.sweep.Invalidate()
	}
	f.stale, f.bodies, f.rule = false, bodies, rule
	f.sweep.Horizon = int(g.w.Value(ruleMaxSteps)) - g.w.Time() + 1
	return f.sweep.Colliding(bodies, g.mover, rule, g.w.Work)
}

// nearPairs calls found for each pair, in file order, that collides when its turn comes.
func (g *engine) nearPairs(found func(spatial.Pair)) {
	f, pairs := &g.finder, g.swept()
	f.checking, f.moved, f.extra = true, f.moved[:0], f.extra[:0]
	for indexed := false; len(pairs) > 0 || len(f.extra) > 0; {
		var pair spatial.Pair
		if len(pairs) == 0 || len(f.extra) > 0 && f.extra[0] <= pairs[0] {
			if pair, f.extra = f.extra[0], f.extra[1:]; len(pairs) > 0 && pairs[0] == pair {
				pairs = pairs[1:]
			}
		} else {
			pair, pairs = pairs[0], pairs[1:]
		}
		if f.stale {
			if a, b := pair.IDs(); !g.inPlay(a) || !g.inPlay(b) || indexed && !g.collides(a, b) {
				continue
			}
		}
		if found(pair); len(f.moved) > 0 {
			g.proposeAfter(pair, indexed)
			indexed = true
		}
	}
	f.checking = false
}

// proposeAfter queues the later pairs that the moved asteroids may have joined.
func (g *engine) proposeAfter(done spatial.Pair, indexed bool) {
	f := &g.finder
	slices.Sort(f.moved)
	moved := slices.DeleteFunc(slices.Compact(f.moved), func(id int) bool { return id >= f.bodies })
	if f.moved = f.moved[:0]; indexed {
		for _, id := range moved {
			f.index.Add(id, g.placed(id).Bounds())
		}
	} else {
		f.index.Reset()
		for id := range f.bodies {
			f.index.Add(id, g.placed(id).Bounds())
		}
	}
	for _, id := range moved {
		f.near = f.index.Append(f.near[:0], g.placed(id).Bounds())
		g.w.Work(1 + len(f.near))
		for _, other := range f.near {
			if other == id {
				continue
			}
			pair := spatial.MakePair(min(id, other), max(id, other))
			if at, queued := slices.BinarySearch(f.extra, pair); pair > done && !queued {
				f.extra = slices.Insert(f.extra, at, pair)
			}
		}
	}
}
