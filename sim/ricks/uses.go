package ricks

import (
	"fmt"

	"simrepl/sim"
)

// checkUnused refuses the removal of a board that a Rick or another board refers to.
func checkUnused(b sim.Body) error {
	w, g := b.World(), engineOf(b.World())
	if g.countUses(); g.uses[b.ID()] == 0 {
		return nil
	}
	leadsHere := func(l link) bool { return g.lookUp(l) == link(b.ID()) }
	for r := range w.Bodies(Rick) {
		if r.State() != sim.Removed && (leadsHere(readRick(r).home) || leadsHere(readRick(r).board)) {
			return fmt.Errorf("%s is in use: the Rick of %s is in it or native to it", b, r.Name())
		}
	}
	for neighbour := range w.Bodies(Board) {
		for edge, to := range readBoard(neighbour).edges {
			if leadsHere(to) && neighbour != b && neighbour.State() != sim.Removed {
				return fmt.Errorf("%s is in use: the %s edge of %s leads to it", b, edgeNames[edge], neighbour.Name())
			}
		}
	}
	return nil
}

// countUses fills the cache of how many links lead to each board from other
// bodies. Edits and removals keep it up to date, so that removing many boards
// does not take a scan for each; a Rick's journey, a load or a new or renamed body empties it.
func (g *engine) countUses() {
	if g.uses != nil {
		return
	}
	g.uses = make([]int32, g.boards.Len())
	for _, kind := range []sim.KindID{Board, Rick} {
		for b := range g.w.Bodies(kind) {
			g.addUses(b, 1)
		}
	}
}

// addUses counts the links of b so many more times.
func (g *engine) addUses(b sim.Body, times int32) {
	if g.uses == nil || b.State() == sim.Removed {
		return
	}
	var links []link
	self := link(nobody)
	if b.Kind().ID() == Board {
		links, self = readBoard(b).edges[:], link(b.ID())
	} else {
		links = []link{readRick(b).home, readRick(b).board}
	}
	for _, l := range links {
		if l = g.lookUp(l); l >= 0 && l != self {
			g.uses[l] += times
		}
	}
}
