package birds

import (
	"math"

	"simrepl/sim"
	"simrepl/sim/geom"
)

// radar is the cache that spares testing a bird against every pig. It indexes
// all the pigs, and remembers those near the stretch that the bird is flying.
type radar struct {
	index   geom.Index
	indexed bool
	moved   []int // pigs that the index has yet to hear of

	blips   []blip   // the living pigs near the stretch, in file order
	stretch geom.Box // where the bird's center may be for blips to hold
	radius  float64  // the bird's, for blips to hold; 0 if they do not
	ahead   float64  // how many steps the next stretch covers
	crowded int      // steps for which to ask the index directly
	found   []int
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
	g.radar.radius = 0
	if parent, ok := from.(*engine); ok {
		parent.indexPigs()
		parent.radar.index.Build()
		g.radar = radar{index: parent.radar.index.Clone(), indexed: true}
		g.pigs.OnLoad = g.pigMoved
	}
}

func (g *engine) indexPigs() {
	r := &g.radar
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
			r.index.Add(pig, g.pigs.At(pig).bounds())
		}
		g.pigs.OnLoad = g.pigMoved
	}
	r.indexed, r.moved = true, r.moved[:0]
}

func (g *engine) firstAlive() int {
	p := &g.play.Value
	for p.firstPig < g.pigs.Len() && g.w.State(Pig, p.firstPig) != Alive {
		p.firstPig++
	}
	return p.firstPig
}

// firstPigHit returns the first living pig that the bird hits, or nobody.
func (g *engine) firstPigHit(b *bird) int {
	r := &g.radar
	if b.radius != r.radius || !r.stretch.Contains(b.center) {
		if g.indexPigs(); r.crowded > 0 {
			return g.searchIndex(b)
		}
		g.scanAhead(b)
	}
	for i := range r.blips {
		if blip := &r.blips[i]; blip.reach.Contains(b.center) && g.canHit(b, blip.pig) {
			return blip.pig
		}
	}
	return nobody
}

func (g *engine) canHit(b *bird, pig int) bool {
	return pig < g.w.Joined(Pig) && g.w.State(Pig, pig) == Alive && hits(&b.circle, g.pigs.At(pig))
}

func (g *engine) searchIndex(b *bird) int {
	g.radar.crowded--
	asked := 0
	pig, ok := g.radar.index.First(b.bounds(), g.firstAlive()-1, func(pig int) bool {
		asked++
		return g.canHit(b, pig)
	})
	if g.w.Work(asked); !ok {
		return nobody
	}
	return pig
}

// scanAhead finds the pigs near the next stretch of the bird's flight. The
// stretch is kept to a length that holds a handful.
func (g *engine) scanAhead(b *bird) {
	const few, many, crowd, longest = 4, 12, 64, 256
	r := &g.radar
	here, there := geom.Around(b.center, 0), geom.Around(b.center.Add(b.velocity.Scale(r.ahead)), 0)
	r.stretch, r.radius = here.Union(there), b.radius
	reach := b.radius + slack(r.stretch.Min, b.radius) + slack(r.stretch.Max, 0)
	r.found, r.blips = r.index.Append(r.found[:0], widen(r.stretch, reach)), r.blips[:0]
	for _, pig := range r.found {
		if pig < g.pigs.Len() && g.w.State(Pig, pig) == Alive {
			r.blips = append(r.blips, blip{widen(g.pigs.At(pig).bounds(), reach), pig})
		}
	}
	switch found := len(r.found); {
	case found > crowd:
		r.ahead, r.crowded, r.radius = 0, found, 0
	case found > many:
		r.ahead /= 2
	case found < few:
		r.ahead = min(float64(2*r.ahead)+8, longest)
	}
	g.w.Work(len(r.found))
}
