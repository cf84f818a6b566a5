// Package scripts holds the Lua scripts and sample files that are embedded in
// the binary. The scripts use only the public Lua API.
package scripts

import (
	"embed"
	"io"

	"simrepl/sim"
)

// FS holds every bundled file. Scripts reach its modules through require.
//
//go:embed */*
var FS embed.FS

// Sample returns the game's sample world, in which every kind of event happens.
func Sample(game *sim.Game, meter sim.Meter) (*sim.World, error) {
	paths := make([]string, len(game.Files))
	for i, file := range game.Files {
		paths[i] = "samples/" + game.Name + "/" + file.Format.Name + ".txt"
	}
	return game.Load(meter, func(path string) (io.ReadCloser, error) { return FS.Open(path) }, paths...)
}
