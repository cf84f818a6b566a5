package scripts

import (
	"fmt"
	"io"
	"io/fs"

	"simrepl/sim"
	"simrepl/sim/asteroids"
	"simrepl/sim/birds"
	"simrepl/sim/ricks"
)

// A Game is a game with the files that go with it.
type Game struct {
	*sim.Game

	// Folder has a sample of each of the game's files, such as pigs.txt.
	Folder fs.FS
}

// Games is the list of games that one runtime or command offers.
type Games []Game

// BuiltinGames returns Birds, Ricks and Asteroids.
func BuiltinGames() Games {
	var games Games
	for _, game := range []*sim.Game{birds.Game, ricks.Game, asteroids.Game} {
		folder, _ := fs.Sub(FS, "games/"+game.Name) // fails only for a malformed path
		games = append(games, Game{Game: game, Folder: folder})
	}
	return games
}

// Named returns the game with the given name, if there is one.
func (games Games) Named(name string) (Game, bool) {
	for _, game := range games {
		if game.Name == name {
			return game, true
		}
	}
	return Game{}, false
}

// Names lists the games' names.
func (games Games) Names() []string {
	names := make([]string, len(games))
	for i, game := range games {
		names[i] = game.Name
	}
	return names
}

// Sample returns the game's sample world, in which every kind of event happens.
func (g Game) Sample(meter sim.Meter) (*sim.World, error) {
	if g.Folder == nil {
		return nil, fmt.Errorf("%s has no sample", g.Name)
	}
	paths := make([]string, len(g.Files))
	for i, file := range g.Files {
		paths[i] = file.Format.Name + ".txt"
	}
	open := func(path string) (io.ReadCloser, error) { return g.Folder.Open(path) }
	return g.Load(meter, open, paths...)
}
