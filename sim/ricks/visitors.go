package ricks

import (
	"slices"

	"simrepl/sim"
	"simrepl/sim/internal/spatial"
)

var visitors = sim.NewCache[visitorLists]()

// visitorLists tells who is on which board while pairs are checked, and so spares testing every pair.
type visitorLists struct {
	open    bool
	boards  []visitorList
	visited []int32         // the boards whose lists are not blank
	ricks   []visitor       // as they were when the checks began
	indexes []spatial.Index // one for each board where two Ricks may touch
	moved   []int           // Ricks who have moved since, and have yet to be entered
}

// A visitorList is who is on one board. So that the zero value is blank, ids and positions count from 1.
type visitorList struct {
	strips coarseStrips
	first  int32 // Rick
	index  int32 // in indexes
}

type visitor struct {
	next     int32 // Rick on the same board, from 1
	mayTouch bool  // a later Rick there shares his strips, or the board has an index
}

// editRick returns a Rick for any change that may move him.
func editRick(s *sim.Step, id int) *rick {
	noteMoved(s, id)
	return ricks.Edit(s, id)
}

func noteMoved(s *sim.Step, id int) {
	if v := visitors.Of(s); v.open {
		v.moved = append(v.moved, id)
	}
}

// eachClashingPair calls found for each pair of free Ricks, in file order, who clash when their turn comes.
func eachClashingPair(s *sim.Step, found func(s *sim.Step, a, b int)) {
	v := visitors.Of(s)
	next := nextClashingOfAll
	if !clashes.Replaced(s) {
		v.gather(s)
		next = nextClashingVisitor
	}
	for a := range s.Joined(Rick) {
		if isAlone := v.open && len(v.moved) == 0 && !v.ricks[a].mayTouch; isAlone {
			continue
		}
		for b := a; isFree(s, a); {
			b = next(s, a, b)
			if b == sim.None {
				break
			}
			found(s, a, b)
		}
	}
	v.close()
}

// nextClashingOfAll returns the first free Rick after the given one who clashes with a, or sim.None.
func nextClashingOfAll(s *sim.Step, a, after int) int {
	for b := after + 1; b < s.Joined(Rick) && isFree(s, a); b++ {
		s.Work(1)
		if isFree(s, b) && clashes.Call(s, sim.Pair{A: a, B: b}) {
			return b
		}
	}
	return sim.None
}

// nextClashingVisitor is nextClashingOfAll under the built-in rule, by which only squares that touch clash.
func nextClashingVisitor(s *sim.Step, a, after int) int {
	v := visitors.Of(s)
	if len(v.moved) > 0 {
		v.enterMoved(s)
	}
	if !v.ricks[a].mayTouch {
		return sim.None
	}
	r := ricks.At(s, a)
	here := &v.boards[r.board.id(s)]
	asked := 0
	b, ok := v.indexOf(s, here).First(r.square(), after, func(b int) bool {
		asked++
		return isFree(s, b) && clashes.Call(s, sim.Pair{A: a, B: b})
	})
	s.Work(asked)
	if !ok {
		return sim.None
	}
	return b
}

// gather lists the free Ricks by board, from the last to the first.
func (v *visitorLists) gather(s *sim.Step) {
	for _, board := range v.visited {
		v.boards[board] = visitorList{}
	}
	count, rows := s.Joined(Rick), ricks.Of(s)
	v.open = true
	v.visited = v.visited[:0]
	v.indexes = v.indexes[:0]
	v.moved = v.moved[:0]
	v.ricks = slices.Grow(v.ricks[:0], count)[:count]
	for id := count - 1; id >= 0; id-- {
		if !isFree(s, id) {
			continue
		}
		r := rows.At(id)
		here, his := v.edit(s, r.board.id(s)), coarseStripsOf(r.square())
		v.ricks[id] = visitor{next: here.first, mayTouch: his.meet(here.strips)}
		here.first = int32(id + 1)
		here.strips = here.strips.with(his)
	}
}

func (v *visitorLists) close() { v.open = false }

// edit returns the list of a board for a change.
func (v *visitorLists) edit(s *sim.Step, board int) *visitorList {
	if board >= len(v.boards) {
		v.boards = append(v.boards, make([]visitorList, s.Len(Board)-len(v.boards))...)
	}
	v.visited = append(v.visited, int32(board))
	return &v.boards[board]
}

// indexOf returns the index of a board's visitors, which is filled when first needed.
func (v *visitorLists) indexOf(s *sim.Step, here *visitorList) *spatial.Index {
	if here.index > 0 {
		return &v.indexes[here.index-1]
	}
	v.indexes = slices.Grow(v.indexes, 1)[:len(v.indexes)+1] // with the memory of an earlier step
	here.index = int32(len(v.indexes))
	index := &v.indexes[here.index-1]
	index.Reset()
	for next := here.first; next > 0; next = v.ricks[next-1].next {
		id := int(next - 1)
		index.Add(id, ricks.At(s, id).square())
		v.ricks[id].mayTouch = true // anyone may move here yet
	}
	return index
}

func (v *visitorLists) enterMoved(s *sim.Step) {
	for _, id := range v.moved {
		if id >= len(v.ricks) || !isFree(s, id) {
			continue
		}
		r := ricks.At(s, id)
		here := v.edit(s, r.board.id(s))
		v.ricks[id].mayTouch = true
		v.indexOf(s, here).Add(id, r.square())
	}
	v.moved = v.moved[:0]
}
