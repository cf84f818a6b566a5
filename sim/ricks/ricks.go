// Package ricks is the Rickverse: Ricks cross boards through portals, crash
// into obstacles, clash with each other, and are caught when they get slow.
package ricks

import (
	"fmt"
	"slices"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
)

// The kinds of body.
const (
	Board sim.KindID = iota
	Rick
)

// The states of a Rick.
const (
	Free sim.State = iota
	Caught
)

const (
	allCaught = "caught"
	timeIsUp  = "time"
)

// The edges of a board, in the order of the boards file.
const (
	right = iota
	up
	left
	down
)

var edgeNames = []string{right: "right", up: "up", left: "left", down: "down"}

// Game describes the Rickverse.
var Game = sim.MustDefine(&sim.Game{
	Name:   "ricks",
	Doc:    "the Rickverse: Ricks cross boards through portals until the Council catches them",
	Bodies: []*sim.BodyKind{Board: boardKind(), Rick: rickKind()},
	Stores: []sim.AnyStore{boards, terrains, terrainCopies, ricks, caught, awaited, resolved, visitors, uses},
	Files:  []*sim.File{boardsFile(), ricksFile()},
	Rules: []*sim.Rule{
		width, height, maxSteps, captureFactor,
		&move.Rule, &obstacles.Rule, &hits.Rule, &bounce.Rule, &edge.Rule, &clashes.Rule, &sendHome.Rule, &tooSlow.Rule,
	},
	Events:   []*sim.EventKind{crashEvent, portalEvent, clashEvent, captureEvent},
	Outcomes: []string{allCaught, timeIsUp},
	Wordings: wordings(),
	Look:     look(),

	Start:         resolveLinks,
	Resume:        resolveLinks,
	Step:          step,
	Outcome:       outcome,
	ExplainFinish: explainFinish,
	Loaded: func(s, _ *sim.Step) {
		visitors.Of(s).close()
		forgetTerrains(s)
		forgetUses(s)
	},
})

var (
	boards = sim.NewColumn(Board, board{obstacles: new(obstacleList)})
	ricks  = sim.NewColumn(Rick, rick{}).OnAssign(noteMoved)
	caught = sim.NewRows[int32]() // in the order of capture
)

type board struct {
	portal    geom.Point
	edges     [4]link
	obstacles *obstacleList
}

type rick struct {
	at, velocity geom.Point
	length       float64
	home, board  link
}

type rickRef = sim.Ref[rick]

func (r *rick) square() geom.Box {
	return geom.Box{Min: r.at, Max: r.at.Add(geom.Point{X: r.length, Y: r.length})}
}

func boardKind() *sim.BodyKind {
	name := &sim.Field{
		Param:   param.Param{Name: "name", Type: param.Text, Doc: "its name, matched without regard to letter case"},
		Get:     func(s *sim.Step, id int) any { return s.Name(Board, id) },
		Prepare: func(s *sim.Step, id int, name any) (any, error) { return name, checkBoardName(s, id, name.(string)) },
		Set:     func(s *sim.Step, id int, name any) { renameBoard(s, id, name.(string)) },
	}
	gravity := terrains.Field(param.Param{
		Name: "gravity", Type: param.Number, Positive: true, Optional: true, Plain: true, Aliases: []string{"g"},
		Doc: "divides the speed of a Rick who moves here; 1 if left out",
	}, func(t *terrain) *float64 { return &t.gravity })
	portal := &sim.Field{
		Param: param.Param{Name: "portal", Type: param.Point, Doc: "where Ricks arrive"},
		Get:   func(s *sim.Step, id int) any { return boards.At(s, id).portal },
		Set:   func(s *sim.Step, id int, p any) { boards.Edit(s, id).portal = p.(geom.Point) },
	}
	return &sim.BodyKind{
		Name: "board", Doc: "a dimension, with a portal and four neighbours",
		Example: `w:add_board{name = "attic", gravity = 2, portal = {500, 500}, left = w.boards[1], ` +
			`obstacles = {{620, 510}}}`,
		States: []string{"open"}, FoldNames: true, Hidden: true,
		Fields: []*sim.Field{
			name, gravity, portal, edgeField(right), edgeField(up), edgeField(left), edgeField(down), obstaclesField(),
		},
		Added: func(s *sim.Step, id int) {
			itself := link(id)
			boards.Edit(s, id).edges = [4]link{itself, itself, itself, itself}
			forgetUses(s)
		},
		CheckRemove: checkUnused,
		Removing:    func(s *sim.Step, id int) { addUses(s, Board, id, -1) },
	}
}

func edgeField(edge int) *sim.Field {
	name := edgeNames[edge]
	return linkField{
		Param: param.Param{
			Name: name, Optional: true, Aliases: []string{name + "board"},
			Doc: "the board beyond this edge; itself if left out",
		},
		kind:      Board,
		get:       func(s *sim.Step, id int) link { return boards.At(s, id).edges[edge] },
		set:       func(s *sim.Step, id int, to link) { boards.Edit(s, id).edges[edge] = to },
		byDefault: func(_ *sim.Step, id int) link { return link(id) },
	}.field()
}

func obstaclesField() *sim.Field {
	return &sim.Field{
		Param: param.Param{
			Name: "obstacles", Type: param.Points, Optional: true, Doc: "the points that Ricks crash into",
		},
		Get: func(s *sim.Step, id int) any { return slices.Clip(boards.At(s, id).obstacles.points) },
		Extend: func(s *sim.Step, id int, p geom.Point) (any, error) {
			return boards.At(s, id).obstacles.with(p)
		},
		Prepare: func(_ *sim.Step, _ int, points any) (any, error) { return newObstacleList(points.([]geom.Point)) },
		Set: func(s *sim.Step, id int, prepared any) {
			list := prepared.(*obstacleList)
			boards.Edit(s, id).obstacles = list
			terrains.Edit(s, id).obstacles = list.strips
			forgetTerrains(s)
			s.Retain(list.cost)
		},
	}
}

func rickKind() *sim.BodyKind {
	name := &sim.Field{
		Param: param.Param{Name: "name", Type: param.Text, Doc: "the name of his home"},
		Get:   func(s *sim.Step, id int) any { return ricks.At(s, id).home.name(s) },
	}
	homeOf := func(s *sim.Step, id int) link { return ricks.At(s, id).home }
	home := linkField{
		Param: param.Param{Name: "home", Doc: "the board that he is native to"},
		kind:  Rick, get: homeOf, set: setHome, check: checkNoNative,
	}
	board := linkField{
		Param: param.Param{Name: "board", Optional: true, Doc: "the board that he is in; his home if left out"},
		kind:  Rick, byDefault: homeOf,
		get: func(s *sim.Step, id int) link { return ricks.At(s, id).board },
		set: func(s *sim.Step, id int, to link) { editRick(s, id).board = to },
	}
	x := sim.Coordinate("x", "the x of his top-left corner")
	y := sim.Coordinate("y", "the y of his top-left corner; y points down")
	x.Plain, y.Plain = true, true
	length := param.Param{
		Name: "length", Type: param.Number, Plain: true, Positive: true, Aliases: []string{"len", "size", "side"},
		Doc: "the side of his square",
	}
	return &sim.BodyKind{
		Name: "rick", Doc: "a square that travels between boards",
		Example: `w:add_rick{home = w:add_board{name = "cellar", portal = {80, 80}}, ` +
			`x = 100, y = 300, length = 8, dx = 30, dy = 12}`,
		States: []string{Free: "free", Caught: "caught"},
		Moves:  true, Moving: Free, FoldNames: true, Region: "board",
		Fields: []*sim.Field{
			name, home.field(), board.field(),
			ricks.Field(x, func(r *rick) *float64 { return &r.at.X }),
			ricks.Field(y, func(r *rick) *float64 { return &r.at.Y }),
			ricks.Field(length, func(r *rick) *float64 { return &r.length }),
			ricks.Field(sim.DX, func(r *rick) *float64 { return &r.velocity.X }),
			ricks.Field(sim.DY, func(r *rick) *float64 { return &r.velocity.Y }),
		},
		Added:    func(s *sim.Step, _ int) { forgetUses(s) },
		Removing: func(s *sim.Step, id int) { addUses(s, Rick, id, -1) },
	}
}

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
