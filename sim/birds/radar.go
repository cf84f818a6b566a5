package birds

import (
	"math"
	"slices"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/internal/spatial"
)

// radar is the cache that spares testing a bird against every pig. It indexes
// the pigs, and remembers those near the stretch that the bird is flying.
type radar struct {
	index   spatial.Index
	indexed bool
	moved   []int // pigs that the index has yet to hear of
	wasted  int   // how many popped pigs it has proposed
	pruned  bool  // it leaves out the popped, whom a rewind may bring back

	blips   []blip   // the living pigs near the stretch, in file order
	stretch geom.Box // where the bird's center may be for blips to hold
	calm    geom.Box // a part of the stretch that no blip reaches into
	radius  float64  // the bird's, for blips to hold; 0 if they do not
	ahead   float64  // how many steps the next stretch covers
	found   []int
	spare   []blip
}

type blip struct {
	reach geom.Box // the bird's center is in here when it hits the pig
	pig   int
}

// bounds returns a box around c that is wide enough for any rounding in hits.
func (c *circle) bounds() geom.Box {
	return geom.Around(c.center, c.radius+slack(c.center, c.radius))
}

func slack(p geom.Point, size float64) float64 {
	return float64((math.Abs(p.X)+math.Abs(p.Y)+size)*0x1p-40) + 1e-150
}

func widen(b geom.Box, by float64) geom.Box {
	return geom.Box{Min: b.Min.Sub(geom.Point{X: by, Y: by}), Max: b.Max.Add(geom.Point{X: by, Y: by})}
}

func (g *engine) editPig(pig int) *circle {
	g.pigMoved(pig)
	return g.pigs.Edit(pig)
}

func (g *engine) pigMoved(pig int) {
	r := &g.radar
	if r.radius = 0; !r.indexed || len(r.moved) > 0 && r.moved[len(r.moved)-1] == pig {
		return
	}
	if r.moved = append(r.moved, pig); r.index.Len()+len(r.moved) > 2*g.pigs.Len() {
		r.indexed = false // most entries are stale
	}
}

func (g *engine) Loaded(from sim.Engine) {
	r := &g.radar
	if parent, ok := from.(*engine); ok {
		parent.indexPigs()
		*r = radar{index: parent.radar.index.Clone(), indexed: true, pruned: parent.radar.pruned}
		g.pigs.OnLoad = g.pigMoved
	} else if r.radius = 0; r.pruned {
		r.indexed, r.pruned = false, false
	}
}

func (g *engine) indexPigs() {
	r := &g.radar
	if r.wasted > 4*g.pigs.Len()+1024 {
		r.indexed, r.pruned, r.wasted = false, true, 0
	}
	if r.indexed {
		for _, pig := range r.moved {
			if pig < g.pigs.Len() {
				r.index.Add(pig, g.pigs.At(pig).bounds())
			}
		}
	} else {
		r.index.Reset()
		r.index.Grow(g.pigs.Len())
		for pig := range g.pigs.Len() {
			if !r.pruned || g.w.State(Pig, pig) == Alive {
				r.index.Add(pig, g.pigs.At(pig).bounds())
			}
		}
		g.pigs.OnLoad = g.pigMoved
	}
	r.indexed, r.moved = true, r.moved[:0]
}

// firstPigHit returns the first living pig that the bird hits, or nobody.
func (g *engine) firstPigHit(b *bird) int {
	if r := &g.radar; b.radius == r.radius && r.calm.Contains(b.center) {
		return nobody
	}
	return g.searchBlips(b)
}

func (g *engine) searchBlips(b *bird) int {
	r := &g.radar
	if b.radius != r.radius || !r.stretch.Contains(b.center) {
		g.scanAhead(b)
	}
	room := math.Inf(1)
	for i := range r.blips {
		away := gap(&r.blips[i].reach, b.center)
		if room = min(room, away); away <= 0 && g.canHit(b, r.blips[i].pig) {
			r.calm = nowhere
			return r.blips[i].pig
		}
	}
	r.calm = geom.Around(b.center, room).Intersect(r.stretch) // any rounding here is far within the slack
	g.w.Work(len(r.blips) / 16)
	return nobody
}

var nowhere = geom.Box{Min: geom.Point{X: 1}}

// gap returns how far p is outside box along an axis, or minus how far it is inside.
func gap(box *geom.Box, p geom.Point) float64 {
	return -min(p.X-box.Min.X, box.Max.X-p.X, p.Y-box.Min.Y, box.Max.Y-p.Y)
}

// forget drops a popped pig's blip, in time that grows with its place in the list.
func (r *radar) forget(pig int) {
	for i := 0; i < len(r.blips) && r.blips[i].pig <= pig; i++ {
		if r.blips[i].pig == pig {
			copy(r.blips[1:], r.blips[:i])
			r.blips = r.blips[1:]
		}
	}
}

func (g *engine) canHit(b *bird, pig int) bool {
	return hits(&b.circle, g.pigs.At(pig)) && pig < g.w.Joined(Pig) && g.w.State(Pig, pig) == Alive
}

// scanAhead finds the pigs near the next stretch of the bird's flight. The
// stretch is kept to a length that holds a handful. If the bird is in a crowd
// however short it is, it is made long instead, so that scans are rare.
func (g *engine) scanAhead(b *bird) {
	const few, many, crowd, longest = 2, 5, 64, 256
	r := &g.radar
	g.indexPigs()
	r.stretch = geom.Around(b.center, 0).Union(geom.Around(b.center.Add(b.velocity.Scale(r.ahead)), 0))
	g.scan(b)
	switch found := len(r.found); {
	case found > crowd && r.ahead == 0:
		r.stretch = geom.Around(b.center, max(b.radius, float64(crowd*b.velocity.Length())))
		g.scan(b)
	case found > crowd:
		r.ahead = 0
	case found > many:
		r.ahead /= 2
	case found < few:
		r.ahead = min(float64(2*r.ahead)+0.25, longest)
	}
}

func (g *engine) scan(b *bird) {
	r := &g.radar
	reach := b.radius + slack(r.stretch.Min, b.radius) + slack(r.stretch.Max, 0)
	r.found, r.spare = r.index.Append(r.found[:0], widen(r.stretch, reach)), r.spare[:0]
	// With no branch that hangs on a pig, the processor fetches them all at once.
	for _, pig := range r.found {
		if pig < g.pigs.Len() {
			r.spare = append(r.spare, blip{widen(g.pigs.At(pig).bounds(), reach), pig})
		}
	}
	r.spare = slices.DeleteFunc(r.spare, func(b blip) bool { return g.w.State(Pig, b.pig) != Alive })
	r.blips, r.radius, r.wasted = r.spare, b.radius, r.wasted+len(r.found)-len(r.spare)
	g.w.Work(len(r.found))
}
