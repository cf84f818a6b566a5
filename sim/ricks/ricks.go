// Package ricks is the Rickverse: Ricks cross boards through portals, crash
// into obstacles, clash with each other, and are caught when they get slow.
package ricks

import (
	"fmt"
	"slices"

	"simrepl/sim"
	"simrepl/sim/geom"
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
	noEdge = -1
)

var edgeNames = []string{right: "right", up: "up", left: "left", down: "down"}

// Game describes the Rickverse.
var Game = sim.Define(&sim.Game{
	Name:          "ricks",
	Doc:           "the Rickverse: Ricks cross boards through portals until the Council catches them",
	Bodies:        []*sim.BodyKind{Board: boardKind(), Rick: rickKind()},
	Rules:         rules(),
	Events:        events(),
	Outcomes:      []string{allCaught, timeIsUp},
	ExplainFinish: explainFinish,
	Wordings:      wordings(),
	Files:         []*sim.File{boardsFile(), ricksFile()},
	Look:          look(),
	NewEngine:     newEngine,
})

type board struct {
	gravity   float64
	portal    geom.Point
	edges     [4]link
	obstacles *obstacles
	lanes     lanes // the obstacles', kept at hand
}

func (b *board) setObstacles(o *obstacles) { b.obstacles, b.lanes = o, o.lanes }

type rick struct {
	at, velocity geom.Point
	length       float64
	home, board  link
}

func (r *rick) square() geom.Box {
	return geom.Box{Min: r.at, Max: r.at.Add(geom.Point{X: r.length, Y: r.length})}
}

func readBoard(b sim.Body) *board { return engineOf(b.World()).boards.At(b.ID()) }
func editBoard(b sim.Body) *board { return engineOf(b.World()).boards.Edit(b.ID()) }
func readRick(b sim.Body) *rick   { return engineOf(b.World()).ricks.At(b.ID()) }
func editRick(b sim.Body) *rick   { return engineOf(b.World()).editRick(b.ID()) }

func boardKind() *sim.BodyKind {
	fields := []*sim.Field{{
		Param:   sim.Param{Name: "name", Type: sim.Text, Doc: "its name, matched without regard to letter case"},
		Get:     func(b sim.Body) any { return b.Name() },
		Prepare: func(b sim.Body, name any) (any, error) { return name, checkRename(b, name.(string)) },
		Set:     renameBoard,
	},
		sim.NumberField(sim.Param{Name: "gravity", Bound: sim.Positive, Optional: true, Plain: true, Doc: "divides the speed of a Rick who moves here; 1 if left out"},
			readBoard, editBoard, func(b *board) *float64 { return &b.gravity }),
		{
			Param: sim.Param{Name: "portal", Type: sim.Point, Doc: "where Ricks arrive"},
			Get:   func(b sim.Body) any { return readBoard(b).portal },
			Set:   func(b sim.Body, p any) { editBoard(b).portal = p.(geom.Point) },
		}}
	for edge, name := range edgeNames {
		fields = append(fields, linkField(
			sim.Param{Name: name, Optional: true, Doc: "the board beyond this edge; itself if left out"},
			func(b sim.Body) link { return readBoard(b).edges[edge] },
			func(b sim.Body) link { return link(b.ID()) },
			func(b sim.Body, to link) { editBoard(b).edges[edge] = to }))
	}
	return &sim.BodyKind{
		Name: "board", Plural: "boards", Doc: "a dimension, with a portal and four neighbours",
		Example: `w:add_board{name = "attic", gravity = 2, portal = {500, 500}, left = w.boards[1], obstacles = {{620, 510}}}`,
		States:  []string{"open"}, FoldNames: true, Hidden: true, CheckRemove: checkUnused,
		Fields: append(fields, &sim.Field{
			Param:   sim.Param{Name: "obstacles", Type: sim.Points, Optional: true, Doc: "the points that Ricks crash into"},
			Get:     func(b sim.Body) any { return slices.Clip(readBoard(b).obstacles.points) },
			Extend:  func(b sim.Body, p geom.Point) (any, error) { return readBoard(b).obstacles.with(p) },
			Prepare: func(_ sim.Body, points any) (any, error) { return newObstacles(points.([]geom.Point)) },
			Set: func(b sim.Body, o any) {
				b.World().Retain(o.(*obstacles).cost)
				editBoard(b).setObstacles(o.(*obstacles))
			},
		}),
	}
}

func rickKind() *sim.BodyKind {
	number := func(p sim.Param, pick func(*rick) *float64) *sim.Field {
		return sim.NumberField(p, readRick, editRick, pick)
	}
	home := linkField(sim.Param{Name: "home", Doc: "the board that he is native to"},
		func(b sim.Body) link { return readRick(b).home }, nil, setHome)
	home.Prepare = func(b sim.Body, to any) (any, error) {
		if err := checkNoNative(b, b.World(), sim.LinkName(to)); err != nil {
			return nil, err
		}
		return checkLink(b, to)
	}
	return &sim.BodyKind{
		Name: "rick", Plural: "ricks", Doc: "a square that travels between boards",
		Example: `w:add_rick{home = w:add_board{name = "cellar", portal = {80, 80}}, x = 100, y = 300, length = 8, dx = 30, dy = 12}`,
		States:  []string{Free: "free", Caught: "caught"},
		Moves:   true, Moving: Free, FoldNames: true, Region: "board",
		Fields: []*sim.Field{
			{
				Param: sim.Param{Name: "name", Type: sim.Text, Doc: "the name of his home"},
				Get:   func(b sim.Body) any { return engineOf(b.World()).boardName(readRick(b).home) },
			},
			home,
			linkField(sim.Param{Name: "board", Optional: true, Doc: "the board that he is in; his home if left out"},
				func(b sim.Body) link { return readRick(b).board },
				func(b sim.Body) link { return readRick(b).home },
				func(b sim.Body, to link) { editRick(b).board = to }),
			number(sim.Param{Name: "x", Plain: true, Doc: "the x of his top-left corner"}, func(r *rick) *float64 { return &r.at.X }),
			number(sim.Param{Name: "y", Plain: true, Doc: "the y of his top-left corner; y points down"}, func(r *rick) *float64 { return &r.at.Y }),
			number(sim.Param{Name: "length", Plain: true, Bound: sim.Positive, Doc: "the side of his square"}, func(r *rick) *float64 { return &r.length }),
			number(sim.DX, func(r *rick) *float64 { return &r.velocity.X }),
			number(sim.DY, func(r *rick) *float64 { return &r.velocity.Y }),
		},
	}
}

// other returns the body of a kind, other than b and not removed, that has the given name.
func other(b sim.Body, w *sim.World, kind sim.KindID, name string) (sim.Body, bool) {
	found, ok := w.FindKind(kind, name)
	return found, ok && found != b && found.State() != sim.Removed
}

func checkBoardName(b sim.Body, w *sim.World, name string) error {
	if twin, ok := other(b, w, Board, name); ok {
		return fmt.Errorf("there is a board named %q already", twin.Name())
	}
	return nil
}

func checkNoNative(b sim.Body, w *sim.World, home string) error {
	if native, ok := other(b, w, Rick, home); ok {
		return fmt.Errorf("board %q has a Rick already, and a board has one native Rick at most", native.Name())
	}
	return nil
}

// nativeOf returns the Rick whose home is a board.
func nativeOf(b sim.Body) (sim.Body, bool) {
	native, ok := b.World().FindKind(Rick, b.Name())
	return native, ok && engineOf(b.World()).lookUp(readRick(native).home) == link(b.ID())
}

// checkRename also refuses a name that would bring a board a second Rick, one who was waiting for it.
func checkRename(b sim.Body, name string) error {
	if err := checkBoardName(b, b.World(), name); err != nil || !b.Valid() {
		return err
	}
	if native, ok := nativeOf(b); ok && native.State() != sim.Removed {
		return checkNoNative(native, b.World(), name)
	}
	return nil
}

func renameBoard(b sim.Body, name any) {
	w := b.World()
	if name == b.Name() {
		return
	}
	if native, ok := nativeOf(b); ok {
		w.Rename(native, name.(string))
	}
	engineOf(w).renameAwaited(link(b.ID()), name.(string))
	w.Rename(b, name.(string))
	engineOf(w).uses = nil
}

func setHome(b sim.Body, home link) {
	r := editRick(b)
	if r.home = home; r.length == 0 { // a new Rick starts at home
		r.board = home
	}
	b.World().Rename(b, engineOf(b.World()).boardName(home))
}
