package asteroids

import (
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

func look() *scene.Look {
	return &scene.Look{Title: "Asteroids", YUp: true, Field: field, Paint: paint, Mark: mark}
}

// field returns the frame that the rules width and height give. Space has no
// walls, so while they are unchanged, asteroids that start far outside that
// frame, or in a speck of it, get one that fits them.
func field(w *sim.World) geom.Box {
	frame := scene.RuleField(w)
	_, widthChanged := w.RuleValue(width)
	_, heightChanged := w.RuleValue(height)
	if widthChanged || heightChanged || w.Len(Asteroid) == 0 {
		return frame
	}
	var starts geom.Box
	outside := 0
	for b := range w.Bodies(Asteroid) {
		shape := Outline(b).Shape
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

func paint(w *sim.World, s *scene.Scene) {
	for b := range w.Moving() {
		outline := Outline(b)
		if !outline.Bounds().Touches(s.Field) {
			s.OutOfView++
			continue
		}
		points := outline.Shape.Vertices()
		if w.Len(Asteroid) <= scene.Crowd {
			// This hides the trails, which would run through the name.
			s.Add(scene.Ground, scene.Shape{Kind: scene.Polygon, Points: points, At: outline.Offset, Fill: scene.Field})
		}
		color := scene.Series(b.ID())
		shape := scene.Shape{
			Kind: scene.Polygon, Points: points, At: outline.Offset, Symbol: scene.Dot,
			Stroke: color, Fill: color.In(scene.Wash), Label: b.Name(), Body: scene.Number(b),
		}
		if b.Position() == b.Start() { // later the trail shows the way
			shape.Heading = b.Velocity()
		}
		s.Add(scene.Moving, shape)
	}
}

func mark(e sim.Event, s *scene.Scene) {
	if e.Kind() != "collide" {
		return
	}
	point := func(name string) geom.Point { return geom.Point{X: e.Number(name + "_x"), Y: e.Number(name + "_y")} }
	at := point("vertex")
	if e.Get("vertex_of") == "neither" {
		at = point("a").Add(point("b")).Scale(0.5)
	}
	s.Add(scene.Marks, scene.Hit(0, at))
}
