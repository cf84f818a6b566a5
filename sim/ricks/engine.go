package ricks

import (
	"simrepl/sim"
	"simrepl/sim/cow"
)

const nobody = -1

type engine struct {
	w       *sim.World
	boards  cow.Table[board]
	ricks   cow.Table[rick]
	caught  cow.Table[int32]  // in the order of capture
	awaited cow.Table[string] // the names that negative links stand for
	play    cow.Cell[play]
	crowds  crowds
	uses    []int32 // see countUses
}

type play struct {
	free     int
	resolved int // how many of the awaited names have been resolved
}

func newEngine(w *sim.World) sim.Engine { return &engine{w: w} }

func engineOf(w *sim.World) *engine { return w.Engine().(*engine) }

func (g *engine) Stores() []cow.Store {
	return []cow.Store{&g.boards, &g.ricks, &g.caught, &g.awaited, &g.play}
}

func (g *engine) Append(kind sim.KindID) {
	if g.uses = nil; kind == Board {
		self := link(g.boards.Len())
		g.boards.Append(board{gravity: 1, edges: [4]link{self, self, self, self}, obstacles: noObstacles})
	} else {
		g.ricks.Append(rick{})
		g.play.Value.free++
	}
}

func (g *engine) Remove(b sim.Body) {
	if g.addUses(b, -1); b.Kind().ID() == Rick && b.State() == Free {
		g.play.Value.free--
	}
}

func (g *engine) Loaded(sim.Engine) { g.crowds.open, g.uses = false, nil }

func (g *engine) free(id int) bool { return g.w.State(Rick, id) == Free }

func (g *engine) board(l link) *board { return g.boards.At(int(g.follow(l))) }
