package birds

import (
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

func look() *scene.Look {
	return &scene.Look{Title: "Birds", YUp: true, Paint: paint, Locate: locate, Mark: mark}
}

func radiusOf(b sim.Body) float64 {
	s := sim.StepOf(b.World())
	if b.Kind().ID() == Pig {
		return pigs.At(s, b.ID()).radius
	}
	return birds.At(s, b.ID()).radius
}

// birdColor returns a bird's colour, which is never the pigs' green.
func birdColor(bird sim.Body) scene.Color { return scene.Series(bird.ID() % (scene.SeriesLength - 1)) }

func locate(bird sim.Body) scene.Spot {
	return scene.Spot{At: bird.Position(), Color: birdColor(bird), Speed: bird.Velocity().Length()}
}

func shapeOf(b sim.Body, color scene.Color, face *scene.Face) scene.Shape {
	return scene.Shape{
		Kind: scene.Circle, At: b.Position(), Radius: radiusOf(b), Symbol: scene.Dot, Face: face,
		Stroke: color.In(scene.Deep), Fill: color, Label: b.Name(), Body: scene.Number(b),
	}
}

func paint(w *sim.World, s *scene.Scene) {
	for pig := range w.Bodies(Pig) {
		shape := shapeOf(pig, scene.Green, pigFace)
		switch pig.State() {
		case Alive:
			s.Add(scene.Still, shape)
		case Popped:
			shape.Stroke = poppedGreen
			shape.Fill = scene.None
			shape.Face = poppedFace
			shape.Symbol = scene.Cross
			s.Add(scene.Still, shape)
		}
	}
	for bird := range w.Bodies(Bird) {
		shape := shapeOf(bird, birdColor(bird), birdFace)
		shape.Heading = bird.Velocity()
		layer := scene.Still
		switch bird.State() {
		case Flying:
			layer = scene.Moving
		case Stopped, Left:
			shape.Fill = shape.Fill.In(scene.Soft)
			shape.Stroke = shape.Fill
			shape.Resting = true
		case sim.Removed:
			continue
		}
		s.Add(layer, shape)
	}
}

func mark(e sim.Event, s *scene.Scene) {
	at := geom.Point{X: e.Number("x"), Y: e.Number("y")}
	switch e.Kind() {
	case "start":
		color := birdColor(e.Body("bird")).In(scene.Soft)
		s.Add(scene.Trails, scene.Shape{Kind: scene.Mark, Symbol: scene.Ring, At: at, Stroke: color})
	case "pop":
		// The burst goes on the pig's edge, where the two touched.
		pig := e.Body("pig")
		if away := at.Sub(pig.Position()); away.Length() > radiusOf(pig) {
			at = pig.Position().Add(away.Scale(radiusOf(pig) / away.Length()))
		}
		s.Add(scene.Marks, scene.Hit(0, at))
	}
}
