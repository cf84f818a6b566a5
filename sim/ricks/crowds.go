package ricks

import (
	"slices"

	"simrepl/sim/internal/spatial"
)

// crowds is the cache that tells who is where while pairs are checked.
type crowds struct {
	open    bool
	boards  []visitors
	visited []link          // the boards whose visitors are not blank
	ricks   []visitor       // as they were when the checks began
	indexes []spatial.Index // one for each board where two Ricks may touch
	moved   []int           // Ricks who have moved since, and have yet to be entered
}

// visitors is who is on one board. Ids and indexes count from 1 here.
type visitors struct {
	lanes   lanes
	first   int32
	index   int32
	stirred bool // a Rick has moved here, or within, since the checks began
}

type visitor struct {
	next  int32 // on the same board
	close bool  // a later Rick there shares his lanes
}

// editRick returns a Rick for any change that may move him.
func (g *engine) editRick(id int) *rick {
	if g.crowds.open {
		g.crowds.moved = append(g.crowds.moved, id)
	}
	return g.ricks.Edit(id)
}

// gather lists the free Ricks by board, from the last to the first.
func (g *engine) gather() {
	c, ricks := &g.crowds, g.w.Joined(Rick)
	for _, l := range c.visited {
		c.boards[l] = visitors{}
	}
	c.open, c.visited, c.indexes, c.moved = true, c.visited[:0], c.indexes[:0], c.moved[:0]
	c.ricks = slices.Grow(c.ricks[:0], ricks)[:ricks]
	for id := ricks - 1; id >= 0; id-- {
		if g.free(id) {
			r := g.ricks.At(id)
			here, his := g.visit(r), lanesOf(r.square())
			c.ricks[id] = visitor{here.first, his.meet(here.lanes)}
			here.first, here.lanes = int32(id+1), here.lanes.with(his)
		}
	}
}

// visit returns the visitors of a Rick's board, for a change.
func (g *engine) visit(r *rick) *visitors {
	c, l := &g.crowds, g.follow(r.board)
	if int(l) >= len(c.boards) {
		c.boards = append(c.boards, make([]visitors, g.boards.Len()-len(c.boards))...)
	}
	c.visited = append(c.visited, l)
	return &c.boards[l]
}

// indexOf returns the index of a board's visitors, which is filled when first needed.
func (g *engine) indexOf(here *visitors) *spatial.Index {
	c := &g.crowds
	if here.index == 0 {
		c.indexes = slices.Grow(c.indexes, 1)[:len(c.indexes)+1] // with the memory of an earlier step
		here.index = int32(len(c.indexes))
		index := &c.indexes[here.index-1]
		index.Reset()
		for id := int(here.first) - 1; id >= 0; id = int(c.ricks[id].next) - 1 {
			index.Add(id, g.ricks.At(id).square())
		}
	}
	return &c.indexes[here.index-1]
}

func (g *engine) enterMoved() {
	c := &g.crowds
	for _, id := range c.moved {
		if id < len(c.ricks) && g.free(id) {
			here := g.visit(g.ricks.At(id))
			here.stirred = true
			g.indexOf(here).Add(id, g.ricks.At(id).square())
		}
	}
	c.moved = c.moved[:0]
}

// nextTouching returns the first free Rick after the given one who clashes with id now, or nobody.
func (g *engine) nextTouching(id, after int) int {
	c := &g.crowds
	if len(c.moved) > 0 {
		g.enterMoved()
	}
	r, asked := g.ricks.At(id), 0
	here := &c.boards[g.follow(r.board)]
	if !c.ricks[id].close && !here.stirred {
		return nobody
	}
	found, ok := g.indexOf(here).First(r.square(), after, func(candidate int) bool {
		asked++
		return g.free(candidate) && g.clashes(r, g.ricks.At(candidate))
	})
	if g.w.Work(asked); !ok {
		return nobody
	}
	return found
}
