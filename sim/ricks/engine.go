package ricks

import (
	"simrepl/sim"
	"simrepl/sim/cow"
	"simrepl/sim/geom"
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

// crowds is the cache that tells who is where while pairs are checked.
type crowds struct {
	open    bool
	onBoard []geom.Index
	used    []link // the boards whose index is not empty
	moved   []int  // Ricks whose place the indexes have yet to hear of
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

// editRick returns a Rick for any change that may move him.
func (g *engine) editRick(id int) *rick {
	if g.crowds.open {
		g.crowds.moved = append(g.crowds.moved, id)
	}
	return g.ricks.Edit(id)
}

// gather indexes the free Ricks by board and place.
func (g *engine) gather() {
	c := &g.crowds
	for _, l := range c.used {
		c.onBoard[l].Reset()
	}
	c.open, c.used, c.moved = true, c.used[:0], c.moved[:0]
	for id := range g.w.Joined(Rick) {
		g.enter(id)
	}
}

func (g *engine) enter(id int) {
	if id >= g.w.Joined(Rick) || !g.free(id) {
		return
	}
	c, r := &g.crowds, g.ricks.At(id)
	l := g.follow(r.board)
	if int(l) >= len(c.onBoard) {
		c.onBoard = append(c.onBoard, make([]geom.Index, g.boards.Len()-len(c.onBoard))...)
	}
	if c.onBoard[l].Len() == 0 {
		c.used = append(c.used, l)
	}
	c.onBoard[l].Add(id, r.square())
}

// nextTouching returns the first free Rick after the given one who clashes with id now, or nobody.
func (g *engine) nextTouching(id, after int) int {
	c := &g.crowds
	for _, moved := range c.moved {
		g.enter(moved)
	}
	c.moved = c.moved[:0]
	r, asked := g.ricks.At(id), 0
	crowd := &c.onBoard[g.follow(r.board)]
	if crowd.Len() == 1 {
		return nobody
	}
	found, ok := crowd.First(r.square(), after, func(candidate int) bool {
		asked++
		return g.free(candidate) && g.clashes(r, g.ricks.At(candidate))
	})
	if g.w.Work(asked); !ok {
		return nobody
	}
	return found
}
