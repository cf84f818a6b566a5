package scripts

import (
	"errors"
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

	// Folder holds the following. Each is optional, and so is the folder.
	//
	//	pigs.txt, ...    a sample of each of the game's files, by its [Game.FileNames]
	//	misreadings.lua  returns its usual mistakes, as a file for --misreadings does
	//	invent.lua       returns a function that fills an empty world, for "simrepl cases"
	//	lines.lua        returns a description of its output for "simrepl check"; see games/lines.d.lua
	//
	// The function of invent.lua is called as invent(w, preview), with the value
	// rules in force in w and with math.random seeded. It returns false to throw
	// the world away. preview(world, time) returns a copy of a world that has been
	// run until then under all the rules in force, or nil if that fails.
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

// FileNames returns the usual name of each of the game's files, such as pigs.txt.
func (g Game) FileNames() []string {
	names := make([]string, len(g.Files))
	for i, file := range g.Files {
		names[i] = file.Format.Name + ".txt"
	}
	return names
}

// Open opens a file of the game's folder. The error for a missing one, or for
// a missing folder, is [fs.ErrNotExist].
func (g Game) Open(name string) (io.ReadCloser, error) {
	if g.Folder == nil {
		return nil, fs.ErrNotExist
	}
	return g.Folder.Open(name)
}

// ErrNoSample is behind the error of Sample for a game that has none.
var ErrNoSample = errors.New("has no sample")

// Sample returns the game's sample world, in which every kind of event happens.
func (g Game) Sample(meter sim.Meter) (*sim.World, error) {
	w, err := g.Load(meter, g.Open, g.FileNames()...)
	if errors.Is(err, fs.ErrNotExist) || len(g.Files) == 0 {
		return nil, fmt.Errorf("%s %w", g.Name, ErrNoSample)
	}
	return w, err
}
