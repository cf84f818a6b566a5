package ricks

import (
	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// Each board is a panel with a colour of its own, which its native Rick and the edges that lead to it share.
func look() *scene.Look {
	return &scene.Look{Title: "Ricks", Speed: 10, Paint: paint, Locate: locate, Mark: mark, Jumps: jumps}
}

// boardColor returns the colour of the board with an ID, which is negative if there is no such board.
func boardColor(id int) scene.Color {
	if id < 0 {
		return scene.Gray
	}
	return scene.Series(id)
}

func centerOf(corner geom.Point, length float64) geom.Point {
	return corner.Add(geom.Point{X: length / 2, Y: length / 2})
}

func locate(b sim.Body) scene.Spot {
	s := sim.StepOf(b.World())
	r := ricks.At(s, b.ID())
	spot := scene.Spot{
		At:    centerOf(r.at, r.length),
		Panel: int(r.board.lookUp(s)),
		Color: boardColor(int(r.home.lookUp(s))),
	}
	if spot.Panel >= 0 {
		spot.Speed = r.velocity.Length() / terrains.At(s, spot.Panel).gravity
	}
	return spot
}

func paint(w *sim.World, s *scene.Scene) {
	s.Key = []scene.Shape{
		{Symbol: scene.Target, Stroke: scene.Gray, Fill: scene.Gray.In(scene.Wash), Label: "portal"},
		{Symbol: scene.Diamond, Stroke: scene.Ink, Fill: scene.Ink, Label: "obstacle"},
		{Symbol: scene.Burst, Stroke: scene.Red, Fill: scene.Yellow, Label: "hit"},
	}
	for b := range w.Bodies(Board) {
		switch {
		case b.ID() >= scene.MaxPanels:
			s.AddPanel(scene.Panel{}) // only counted
		case b.State() == sim.Removed:
			s.AddPanel(scene.Panel{Title: b.Name(), Note: "removed", Color: scene.Gray})
		default:
			paintBoard(b, s)
		}
	}
	for b := range w.Bodies(Rick) {
		paintRick(b, s)
	}
}

func paintBoard(b sim.Body, s *scene.Scene) {
	now := sim.StepOf(b.World())
	board := boards.At(now, b.ID())
	sign := func(edge int) scene.Sign {
		beyond := board.edges[edge]
		return scene.Sign{Text: beyond.name(now), Color: boardColor(int(beyond.lookUp(now)))}
	}
	color := boardColor(b.ID())
	panel := scene.Panel{
		Title: b.Name(), Color: color,
		Right: sign(right), Up: sign(up), Left: sign(left), Down: sign(down),
	}
	if gravity := terrains.At(now, b.ID()).gravity; gravity != 1 {
		panel.Note = "gravity " + decimal.Plain(gravity)
	}
	s.AddPanel(panel)
	portal := scene.NewMark(scene.Target, b.ID(), board.portal, color, color.In(scene.Wash))
	portal.Body = scene.Number(b)
	s.Add(scene.Ground, portal)
	for _, at := range board.obstacles.points {
		s.Add(scene.Still, scene.NewMark(scene.Diamond, b.ID(), at, scene.Ink, scene.Ink))
	}
}

func paintRick(b sim.Body, s *scene.Scene) {
	spot := locate(b)
	if b.State() == sim.Removed || spot.Panel >= scene.MaxPanels {
		return
	}
	square := ricks.At(sim.StepOf(b.World()), b.ID()).square()
	shape := scene.Shape{
		Kind: scene.Polygon, Points: scene.Corners(square), Symbol: scene.Block, Panel: spot.Panel,
		Stroke: spot.Color.In(scene.Deep), Fill: spot.Color, Heading: b.Velocity(),
		Label: b.Name(), Body: scene.Number(b),
	}
	if b.State() == Caught {
		shape.Stroke = spot.Color.In(scene.Soft)
		shape.Fill = spot.Color.In(scene.Wash)
		shape.Resting = true
		shape.Label += " (caught)"
	}
	s.Add(scene.Moving, shape)
}

// centerIn returns the middle of the square whose corner and side are in three fields of e.
func centerIn(e sim.Event, x, y, length string) geom.Point {
	return centerOf(geom.Point{X: e.Number(x), Y: e.Number(y)}, e.Number(length))
}

func mark(e sim.Event, s *scene.Scene) {
	panel := e.Body("board").ID()
	switch e.Kind() {
	case "crash":
		s.Add(scene.Trails, scene.Hit(panel, geom.Point{X: e.Number("x"), Y: e.Number("y")}))
	case "clash":
		s.Add(scene.Trails, scene.Hit(panel, centerIn(e, "a_past_x", "a_past_y", "a_length")))
	case "capture":
		s.Add(scene.Marks, scene.NewMark(scene.Cross, panel, centerIn(e, "x", "y", "length"), scene.Ink, scene.None))
	}
}

func jumps(e sim.Event) []scene.Jump {
	switch e.Kind() {
	case "portal":
		return []scene.Jump{{Body: e.Body("rick"), Panel: e.Body("from").ID(), From: centerIn(e, "x", "y", "length")}}
	case "clash":
		panel := e.Body("board").ID()
		return []scene.Jump{
			{Body: e.Body("a"), Panel: panel, From: centerIn(e, "a_past_x", "a_past_y", "a_length")},
			{Body: e.Body("b"), Panel: panel, From: centerIn(e, "b_past_x", "b_past_y", "b_length")},
		}
	}
	return nil
}
