package ricks

import (
	"fmt"

	"simrepl/sim"
)

func boardsFile() *sim.File {
	return &sim.File{
		Kind: Board, Prompt: "Board file name => ", CheckSave: checkEdges,
		Columns: []sim.FileColumn{
			{Field: "name"},
			{Field: "gravity", Whole: true},
			{Field: "portal.x", Name: "portalx", Whole: true, Aliases: []string{"px", "xportal", "x"}},
			{Field: "portal.y", Name: "portaly", Whole: true, Aliases: []string{"py", "yportal", "y"}},
			{Field: "right"}, {Field: "up"}, {Field: "left"}, {Field: "down"},
		},
		Points: &sim.FilePoints{Field: "obstacles", Name: "obstacle", Whole: true, Max: maxObstacles},
	}
}

func ricksFile() *sim.File {
	return &sim.File{
		Kind: Rick, Prompt: "Rick file name => ", CheckSave: checkAtHome,
		Columns: []sim.FileColumn{
			{Field: "home", Name: "board", Aliases: []string{"boardname", "home", "homeboard", "name"}},
			{Field: "x", Whole: true},
			{Field: "y", Whole: true},
			{Field: "length", Whole: true},
			{Field: "dx"}, {Field: "dy"},
		},
	}
}

func checkAtHome(s *sim.Step, id int) error {
	r, name := ricks.At(s, id), s.Name(Rick, id)
	if err := r.home.check(s); err != nil {
		return fmt.Errorf("the Rick of %s: %w", name, err)
	}
	if r.home.lookUp(s) != r.board.lookUp(s) {
		return fmt.Errorf("the Rick of %s is in %s, but a ricks file starts every Rick at home (w:reset() first)",
			name, r.board.name(s))
	}
	return nil
}
