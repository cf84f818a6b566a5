package birds

import (
	"simrepl/sim"
	"simrepl/sim/cow"
)

const nobody = -1

type engine struct {
	w     *sim.World
	birds cow.Table[bird]
	pigs  cow.Table[circle]
	play  cow.Cell[play]
	radar radar
}

// play is whose turn it is and who is left.
type play struct {
	flying   int // a bird, or nobody
	flown    int // steps since it started
	goneAt   int // when the last bird went, or -1
	nextBird int // no bird before this one is waiting
	waiting  int
	alive    int
}

func newEngine(w *sim.World) sim.Engine {
	g := &engine{w: w}
	g.play.Value = play{flying: nobody, goneAt: -1}
	return g
}

func engineOf(w *sim.World) *engine { return w.Engine().(*engine) }

func (g *engine) Stores() []cow.Store { return []cow.Store{&g.birds, &g.pigs, &g.play} }

func (g *engine) Append(kind sim.KindID) {
	if kind == Bird {
		g.birds.Append(bird{})
		g.play.Value.waiting++
	} else {
		g.pigs.Append(circle{})
		g.play.Value.alive++
	}
}

func (g *engine) Remove(b sim.Body) {
	switch kind, state := b.Kind().ID(), b.State(); {
	case kind == Pig && state == Alive:
		g.play.Value.alive--
	case kind == Bird && state == Waiting:
		g.play.Value.waiting--
	case kind == Bird && state == Flying:
		g.land(b.ID(), sim.Removed)
	}
}

// land ends the flight of a bird.
func (g *engine) land(id int, state sim.State) {
	g.w.SetState(Bird, id, state)
	g.play.Value.flying, g.play.Value.goneAt = nobody, g.w.Time()
}
