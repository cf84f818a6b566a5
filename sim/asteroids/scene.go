package asteroids

import (
	"simrepl/sim"
	"simrepl/sim/draw"
	"simrepl/sim/geom"
)

func scenery() *sim.Scenery {
	return &sim.Scenery{
		Title: "Asteroids", YUp: true, Speed: 30,
		Field: field, Paint: paint, Mark: mark,
		Locate: func(b sim.Body) sim.Spot {
			return sim.Spot{At: engineOf(b.World()).center(b.ID()), Color: draw.Series(b.ID()), Stride: readMotion(b).velocity.Length()}
		},
	}
}

// field returns the frame that the rules width and height give. Space has no
// walls, so while they are unchanged, asteroids that start far outside that
// frame, or in a speck of it, get one that fits them.
func field(w *sim.World) geom.Box {
	frame := geom.Box{Max: geom.Point{X: w.Value(ruleWidth), Y: w.Value(ruleHeight)}}
	_, wider := w.RuleValue(w.Game().Rules[ruleWidth])
	_, higher := w.RuleValue(w.Game().Rules[ruleHeight])
	if wider || higher || w.Len(Asteroid) == 0 {
		return frame
	}
	g := engineOf(w)
	var starts geom.Box
	outside := 0
	for b := range w.Bodies(Asteroid) {
		shape := *g.shapes.At(b.ID())
		start := geom.Placed{Shape: shape, Offset: b.Start().Sub(shape.Center())}.Bounds()
		if !start.Touches(frame) {
			outside++
		}
		if b.ID() == 0 {
			starts = start
		}
		starts = starts.Union(start)
	}
	size := starts.Max.Sub(starts.Min)
	side := max(size.X, size.Y)
	if 4*outside <= w.Len(Asteroid) && side > frame.Max.X/8 {
		return frame
	}
	return geom.Around(starts.Min.Add(size.Scale(0.5)), side*0.6)
}

func paint(w *sim.World, s *draw.Scene) {
	g := engineOf(w)
	for b := range w.Moving() {
		outline, color := g.placed(b.ID()), draw.Series(b.ID())
		if !outline.Bounds().Touches(s.Field) {
			s.OutOfView++
			continue
		}
		shape := draw.Shape{Kind: draw.Polygon, Points: outline.Shape.Vertices(), At: outline.Offset, Fill: draw.Field}
		if w.Len(Asteroid) <= draw.Crowd {
			s.Add(draw.Ground, shape) // hides the trails, which would run through the name
		}
		shape.Stroke, shape.Fill, shape.Symbol, shape.Label, shape.Body = color, color.Wash(), draw.Dot, b.Name(), b.Number()
		if b.Position() == b.Start() { // later the trail shows the way
			shape.Heading = readMotion(b).velocity
		}
		s.Add(draw.Moving, shape)
	}
}

func mark(e sim.Event, s *draw.Scene) {
	if e.Kind() != "collide" {
		return
	}
	at := geom.Point{X: e.Number("vertex_x"), Y: e.Number("vertex_y")}
	if e.Get("vertex_of") == "neither" {
		at = geom.Point{X: e.Number("a_x") + e.Number("b_x"), Y: e.Number("a_y") + e.Number("b_y")}.Scale(0.5)
	}
	s.Add(draw.Marks, draw.Hit(0, at))
}
