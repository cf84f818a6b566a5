package ricks

import (
	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/draw"
	"simrepl/sim/geom"
)

// Each board is a panel with a colour of its own, which its native Rick and the edges that lead to it share.
func scenery() *sim.Scenery {
	return &sim.Scenery{
		Title: "Ricks", Speed: 10,
		Field: func(w *sim.World) geom.Box {
			return geom.Box{Max: geom.Point{X: w.Value(ruleWidth), Y: w.Value(ruleHeight)}}
		},
		Paint: paint, Mark: mark, Locate: locate, Jumps: jumps,
	}
}

func (g *engine) color(l link) draw.Color {
	if l = g.lookUp(l); l < 0 {
		return draw.Gray
	}
	return draw.Series(int(l))
}

func centerOf(corner geom.Point, length float64) geom.Point {
	return corner.Add(geom.Point{X: length / 2, Y: length / 2})
}

func locate(b sim.Body) sim.Spot {
	g, r := engineOf(b.World()), readRick(b)
	spot := sim.Spot{At: centerOf(r.at, r.length), Panel: int(g.lookUp(r.board)), Color: g.color(r.home)}
	if spot.Panel >= 0 {
		spot.Stride = r.velocity.Length() / g.boards.At(spot.Panel).gravity
	}
	return spot
}

func paint(w *sim.World, s *draw.Scene) {
	g, hit := engineOf(w), draw.Hit(0, geom.Point{})
	hit.Label = "hit"
	s.Key = []draw.Shape{
		{Symbol: draw.Target, Stroke: draw.Gray, Fill: draw.Gray.Wash(), Label: "portal"},
		{Symbol: draw.Diamond, Stroke: draw.Ink, Fill: draw.Ink, Label: "obstacle"},
		hit,
	}
	for b := range w.Bodies(Board) {
		if b.ID() < draw.MaxPanels {
			g.paintBoard(b, s)
		} else {
			s.AddPanel(draw.Panel{}) // only counted
		}
	}
	for b := range w.Bodies(Rick) {
		r, spot := readRick(b), locate(b)
		if b.State() == sim.Removed || spot.Panel >= draw.MaxPanels {
			continue
		}
		shape := draw.Shape{
			Kind: draw.Polygon, Points: draw.Corners(r.square()), Symbol: draw.Block, Panel: spot.Panel,
			Stroke: spot.Color.Deep(), Fill: spot.Color, Heading: r.velocity, Label: b.Name(), Body: b.Number(),
		}
		if b.State() == Caught {
			shape.Stroke, shape.Fill, shape.Resting = spot.Color.Soft(), spot.Color.Wash(), true
			shape.Label += " (caught)"
		}
		s.Add(draw.Moving, shape)
	}
}

func (g *engine) paintBoard(b sim.Body, s *draw.Scene) {
	if b.State() == sim.Removed {
		s.AddPanel(draw.Panel{Title: b.Name(), Note: "removed", Color: draw.Gray})
		return
	}
	board, color := readBoard(b), g.color(link(b.ID()))
	sign := func(edge int) draw.Sign {
		return draw.Sign{Text: g.boardName(board.edges[edge]), Color: g.color(board.edges[edge])}
	}
	panel := draw.Panel{Title: b.Name(), Color: color, Right: sign(right), Up: sign(up), Left: sign(left), Down: sign(down)}
	if board.gravity != 1 {
		panel.Note = "gravity " + decimal.Plain(board.gravity)
	}
	s.AddPanel(panel)
	s.Add(draw.Ground, draw.Shape{
		Kind: draw.Mark, Symbol: draw.Target, Panel: b.ID(), At: board.portal, Stroke: color, Fill: color.Wash(), Body: b.Number(),
	})
	for _, at := range board.obstacles.points {
		s.Add(draw.Still, draw.Shape{Kind: draw.Mark, Symbol: draw.Diamond, Panel: b.ID(), At: at, Stroke: draw.Ink, Fill: draw.Ink})
	}
}

// place returns the middle of the square whose corner and side are in three fields of e.
func place(e sim.Event, x, y, length string) geom.Point {
	return centerOf(geom.Point{X: e.Number(x), Y: e.Number(y)}, e.Number(length))
}

func mark(e sim.Event, s *draw.Scene) {
	switch e.Kind() {
	case "crash":
		s.Add(draw.Trails, draw.Hit(e.Body("board").ID(), geom.Point{X: e.Number("x"), Y: e.Number("y")}))
	case "clash":
		s.Add(draw.Trails, draw.Hit(e.Body("board").ID(), place(e, "a_past_x", "a_past_y", "a_length")))
	case "capture":
		s.Add(draw.Marks, draw.Shape{
			Kind: draw.Mark, Symbol: draw.Cross, Panel: e.Body("board").ID(), At: place(e, "x", "y", "length"), Stroke: draw.Ink,
		})
	}
}

func jumps(e sim.Event, left func(b sim.Body, panel int, from geom.Point)) {
	switch e.Kind() {
	case "portal":
		left(e.Body("rick"), e.Body("from").ID(), place(e, "x", "y", "length"))
	case "clash":
		left(e.Body("a"), e.Body("board").ID(), place(e, "a_past_x", "a_past_y", "a_length"))
		left(e.Body("b"), e.Body("board").ID(), place(e, "b_past_x", "b_past_y", "b_length"))
	}
}
