package ricks

import (
	"fmt"

	"simrepl/sim"
)

// uses counts, for each board, the links that lead to it from other bodies, so
// that removing many boards does not take a scan for each. It is nil until
// needed. Edits and removals keep it up to date; any other change forgets it.
var uses = sim.NewCache[[]int32]()

func forgetUses(s *sim.Step) { *uses.Of(s) = nil }

func countUses(s *sim.Step, board int) int32 {
	counts := uses.Of(s)
	if *counts == nil {
		*counts = make([]int32, s.Len(Board))
		for _, kind := range []sim.KindID{Board, Rick} {
			for id := range s.Len(kind) {
				addUses(s, kind, id, 1)
			}
		}
	}
	return (*counts)[board]
}

// addUses counts the links of a body so many more times.
func addUses(s *sim.Step, kind sim.KindID, id int, times int32) {
	counts := *uses.Of(s)
	if counts == nil || s.State(kind, id) == sim.Removed {
		return
	}
	var links []link
	if kind == Board {
		links = boards.At(s, id).edges[:]
	} else {
		links = []link{ricks.At(s, id).home, ricks.At(s, id).board}
	}
	for _, l := range links {
		to := int(l.lookUp(s))
		if toItself := kind == Board && to == id; to >= 0 && !toItself {
			counts[to] += times
		}
	}
}

// checkUnused refuses the removal of a board that a Rick or another board refers to.
func checkUnused(s *sim.Step, board int) error {
	if countUses(s, board) == 0 {
		return nil
	}
	b := s.Body(Board, board)
	leadsHere := func(l link) bool { return l.lookUp(s) == link(board) }
	for id := range s.Len(Rick) {
		r := ricks.At(s, id)
		if s.State(Rick, id) != sim.Removed && (leadsHere(r.home) || leadsHere(r.board)) {
			return fmt.Errorf("%s is in use: the Rick of %s is in it or native to it", b, s.Name(Rick, id))
		}
	}
	for id := range s.Len(Board) {
		for edge, to := range boards.At(s, id).edges {
			if id != board && s.State(Board, id) != sim.Removed && leadsHere(to) {
				return fmt.Errorf("%s is in use: the %s edge of %s leads to it", b, edgeNames[edge], s.Name(Board, id))
			}
		}
	}
	return nil
}
