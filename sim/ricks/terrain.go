package ricks

import "simrepl/sim"

// A terrain is the part of a board that every step reads.
type terrain struct {
	gravity   float64
	obstacles strips
}

var terrains = sim.NewColumn(Board, terrain{gravity: 1}).OnAssign(func(s *sim.Step, _ int) { forgetTerrains(s) })

// terrainCopies has, for each Rick, a copy of the terrain that he is on, so that
// a step reads memory in order and does not wait for one board after another.
var terrainCopies = sim.NewCache[struct {
	byRick  []terrainCopy
	changes int // to any terrain
}]()

type terrainCopy struct {
	terrain
	board   int // from 1, so that the zero value is of no board
	changes int // when it was made
}

func forgetTerrains(s *sim.Step) { terrainCopies.Of(s).changes++ }

func terrainUnder(s *sim.Step, rick rickRef) *terrain {
	copies, board := terrainCopies.Of(s), rick.Row.board.id(s)
	if rick.ID >= len(copies.byRick) {
		copies.byRick = append(copies.byRick, make([]terrainCopy, s.Len(Rick)-len(copies.byRick))...)
	}
	his := &copies.byRick[rick.ID]
	if his.board != board+1 || his.changes != copies.changes {
		*his = terrainCopy{terrain: *terrains.At(s, board), board: board + 1, changes: copies.changes}
	}
	return &his.terrain
}
