// Package games lists the games. A new game is registered here and nowhere else.
package games

import (
	"simrepl/sim"
	"simrepl/sim/asteroids"
	"simrepl/sim/birds"
	"simrepl/sim/ricks"
)

// All returns every game.
func All() []*sim.Game {
	return []*sim.Game{
		birds.Game,
		ricks.Game,
		asteroids.Game,
	}
}

// Named returns the game with the given name, or nil.
func Named(name string) *sim.Game {
	for _, game := range All() {
		if game.Name == name {
			return game
		}
	}
	return nil
}
