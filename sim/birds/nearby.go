package birds

import (
	"math"
	"slices"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/internal/spatial"
)

var nearby = sim.NewCache[nearbyPigs]()

// nearbyPigs spares testing a bird against every pig. It indexes the pigs, and
// remembers those near the path that the bird will fly next.
type nearbyPigs struct {
	index     spatial.Index
	indexed   bool
	moved     []int // pigs that the index has yet to hear of
	wasted    int   // how many popped pigs it has proposed
	aliveOnly bool  // it leaves out the popped, whom a rewind may bring back

	candidates []candidate // the living pigs near the path, in file order
	path       geom.Box    // the candidates hold while the bird's center is in here
	radius     float64     // and while the bird has this radius; 0 if they do not hold
	clear      geom.Box    // a part of the path that no candidate reaches into
	stepsAhead float64     // how many steps the next path covers

	found  []int // buffers
	buffer []candidate
}

type candidate struct {
	pig   int
	reach geom.Box // the bird's center is in here when it hits the pig
	name  string   // fetched only so that the wording of a pop finds it in the processor's cache
}

var emptyBox = geom.Box{Min: geom.Point{X: 1}}

// firstPigHit returns the first living pig that a bird hits, or sim.None.
func firstPigHit(s *sim.Step, bird birdRef) int {
	if hits.Replaced(s) {
		return searchAllPigs(s, bird.ID)
	}
	n, b := nearby.Of(s), bird.Row
	if b.radius == n.radius && n.clear.Contains(b.center) {
		return sim.None
	}
	return n.search(s, bird)
}

// isHit reports whether a bird hits a pig that is there to be popped, and still is when the rule has answered.
func isHit(s *sim.Step, bird, pig int) bool {
	return pig < s.Joined(Pig) && s.State(Pig, pig) == Alive &&
		hits.Call(s, sim.Pair{A: bird, B: pig}) && s.State(Pig, pig) == Alive
}

func searchAllPigs(s *sim.Step, bird int) int {
	for pig := range s.Joined(Pig) {
		s.Work(1)
		if isHit(s, bird, pig) {
			return pig
		}
		if s.State(Bird, bird) == sim.Removed {
			break
		}
	}
	return sim.None
}

func (n *nearbyPigs) search(s *sim.Step, bird birdRef) int {
	b := bird.Row
	if b.radius != n.radius || !n.path.Contains(b.center) {
		n.lookAhead(s, b)
	}
	room := math.Inf(1)
	for i := range n.candidates {
		c := &n.candidates[i]
		away := gap(&c.reach, b.center)
		if away <= 0 && isHit(s, bird.ID, c.pig) {
			n.clear = emptyBox
			return c.pig
		}
		room = min(room, away)
	}
	n.clear = geom.Around(b.center, room).Intersect(n.path) // any rounding here is far within the slack
	s.Work(len(n.candidates) / 16)
	return sim.None
}

// gap returns how far p is outside box along an axis, or minus how far it is inside.
func gap(box *geom.Box, p geom.Point) float64 {
	return -min(p.X-box.Min.X, box.Max.X-p.X, p.Y-box.Min.Y, box.Max.Y-p.Y)
}

// forget drops a popped pig from the candidates, in time that grows with its place among them.
func (n *nearbyPigs) forget(pig int) {
	for i := 0; i < len(n.candidates) && n.candidates[i].pig <= pig; i++ {
		if n.candidates[i].pig == pig {
			copy(n.candidates[1:], n.candidates[:i])
			n.candidates = n.candidates[1:]
		}
	}
}

// lookAhead chooses the next path and finds its candidates. The path is kept to
// a length that has a handful. If the bird is in a crowd however short that is,
// the path is made long instead, so that searches of the index are rare.
func (n *nearbyPigs) lookAhead(s *sim.Step, b *bird) {
	const few, many, crowd, mostSteps = 2, 5, 64, 256
	n.updateIndex(s)
	end := b.center.Add(b.velocity.Scale(n.stepsAhead))
	n.path = geom.Bounds(b.center, end)
	n.findCandidates(s, b.radius)
	switch found := len(n.found); {
	case found > crowd && n.stepsAhead == 0:
		n.path = geom.Around(b.center, max(b.radius, float64(crowd*b.velocity.Length())))
		n.findCandidates(s, b.radius)
	case found > crowd:
		n.stepsAhead = 0
	case found > many:
		n.stepsAhead /= 2
	case found < few:
		n.stepsAhead = min(float64(2*n.stepsAhead)+0.25, mostSteps)
	}
}

func (n *nearbyPigs) findCandidates(s *sim.Step, radius float64) {
	rows := pigs.Of(s)
	reach := radius + slack(n.path.Min, radius) + slack(n.path.Max, 0)
	n.found = n.index.Append(n.found[:0], widen(n.path, reach))
	// The loops are kept apart and short, so that the processor fetches all the pigs at once.
	n.buffer = slices.Grow(n.buffer[:0], len(n.found))[:len(n.found)]
	alive := 0
	for _, pig := range n.found {
		n.buffer[alive].pig = pig
		if pig < rows.Len() && s.State(Pig, pig) == Alive {
			alive++
		}
	}
	n.candidates = n.buffer[:alive]
	for i := range n.candidates {
		c := &n.candidates[i]
		c.reach = widen(rows.At(c.pig).bounds(), reach)
		c.name = s.Name(Pig, c.pig)
	}
	n.radius = radius
	n.wasted += len(n.found) - len(n.candidates)
	s.Work(len(n.found))
}

// bounds returns a box around c that is wide enough for any rounding in the rule hits.
func (c *circle) bounds() geom.Box {
	return geom.Around(c.center, c.radius+slack(c.center, c.radius))
}

func slack(p geom.Point, size float64) float64 {
	return float64((math.Abs(p.X)+math.Abs(p.Y)+size)*0x1p-40) + 1e-150
}

func widen(b geom.Box, by float64) geom.Box {
	margin := geom.Point{X: by, Y: by}
	return geom.Box{Min: b.Min.Sub(margin), Max: b.Max.Add(margin)}
}

func (n *nearbyPigs) updateIndex(s *sim.Step) {
	rows := pigs.Of(s)
	if n.wasted > 4*rows.Len()+1024 {
		n.indexed = false
		n.aliveOnly = true
		n.wasted = 0
	}
	if !n.indexed {
		n.rebuildIndex(s)
	}
	for _, pig := range n.moved {
		if pig < rows.Len() {
			n.index.Add(pig, rows.At(pig).bounds())
		}
	}
	n.moved = n.moved[:0]
}

func (n *nearbyPigs) rebuildIndex(s *sim.Step) {
	rows := pigs.Of(s)
	n.index.Reset()
	n.index.Grow(rows.Len())
	for pig := range rows.Len() {
		if !n.aliveOnly || s.State(Pig, pig) == Alive {
			n.index.Add(pig, rows.At(pig).bounds())
		}
	}
	n.indexed = true
	n.moved = n.moved[:0]
	watchRewinds(s)
}

// watchRewinds makes the index hear of the pigs that a rewind moves or brings back.
func watchRewinds(s *sim.Step) { pigs.Of(s).OnLoad = func(pig int) { notePigMoved(s, pig) } }

func notePigMoved(s *sim.Step, pig int) {
	n := nearby.Of(s)
	n.radius = 0
	if !n.indexed || len(n.moved) > 0 && n.moved[len(n.moved)-1] == pig {
		return
	}
	n.moved = append(n.moved, pig)
	if n.index.Len()+len(n.moved) > 2*s.Len(Pig) {
		n.indexed = false // most entries are stale
	}
}

// refreshNearby follows a rewind, or a fork, which shares its parent's index.
func refreshNearby(s, parent *sim.Step) {
	n := nearby.Of(s)
	if parent != nil {
		inherited := nearby.Of(parent)
		inherited.updateIndex(parent)
		*n = nearbyPigs{index: inherited.index.Clone(), indexed: true, aliveOnly: inherited.aliveOnly}
		watchRewinds(s)
		return
	}
	n.radius = 0
	if n.aliveOnly {
		n.indexed = false
		n.aliveOnly = false
	}
}
