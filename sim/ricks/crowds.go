package ricks

import (
	"slices"

	"simrepl/sim/geom"
)

// crowds is the cache that tells who is where while pairs are checked.
type crowds struct {
	open    bool
	boards  []visitors
	visited []link       // the boards whose visitors are not blank
	indexes []geom.Index // one for each board that has had company
	moved   []int        // Ricks whose place has yet to be entered
}

// visitors is who has been entered on one board. Both fields count from 1.
type visitors struct {
	first int32 // a Rick
	index int32 // set once there is a second
}

// editRick returns a Rick for any change that may move him.
func (g *engine) editRick(id int) *rick {
	if g.crowds.open {
		g.crowds.moved = append(g.crowds.moved, id)
	}
	return g.ricks.Edit(id)
}

// gather enters every free Rick.
func (g *engine) gather() {
	c := &g.crowds
	for _, l := range c.visited {
		c.boards[l] = visitors{}
	}
	c.open, c.visited, c.indexes, c.moved = true, c.visited[:0], c.indexes[:0], c.moved[:0]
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
	if int(l) >= len(c.boards) {
		c.boards = append(c.boards, make([]visitors, g.boards.Len()-len(c.boards))...)
	}
	here := &c.boards[l]
	if here.first == 0 {
		here.first, c.visited = int32(id+1), append(c.visited, l)
		return
	}
	if here.index == 0 {
		c.indexes = slices.Grow(c.indexes, 1)[:len(c.indexes)+1] // with the memory of an earlier step
		here.index = int32(len(c.indexes))
		c.indexes[here.index-1].Reset()
		c.indexes[here.index-1].Add(int(here.first-1), g.ricks.At(int(here.first-1)).square())
	}
	c.indexes[here.index-1].Add(id, r.square())
}

// nextTouching returns the first free Rick after the given one who clashes with id now, or nobody.
func (g *engine) nextTouching(id, after int) int {
	c := &g.crowds
	for _, moved := range c.moved {
		g.enter(moved)
	}
	c.moved = c.moved[:0]
	r, asked := g.ricks.At(id), 0
	index := c.boards[g.follow(r.board)].index
	if index == 0 {
		return nobody
	}
	found, ok := c.indexes[index-1].First(r.square(), after, func(candidate int) bool {
		asked++
		return g.free(candidate) && g.clashes(r, g.ricks.At(candidate))
	})
	if g.w.Work(asked); !ok {
		return nobody
	}
	return found
}
