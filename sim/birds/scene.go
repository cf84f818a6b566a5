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

func paint(w *sim.World, s *scene.Scene) {
	for pig := range w.Bodies(Pig) {
		at, radius := pig.Position(), radiusOf(pig)
		switch pig.State() {
		case Alive:
			s.AddBody(pig, scene.Shape{At: at, Radius: radius, Symbol: scene.Dot, Fill: scene.Green, Face: pigFace})
		case Popped:
			s.Add(scene.Still, scene.Shape{
				At: at, Radius: radius, Symbol: scene.Cross, Stroke: poppedGreen, Face: poppedFace,
				Label: pig.Name(), Body: scene.Number(pig),
			})
		}
	}
	for bird := range w.Bodies(Bird) {
		s.AddBody(bird, scene.Shape{
			At: bird.Position(), Radius: radiusOf(bird), Symbol: scene.Dot, Fill: birdColor(bird), Face: birdFace,
		})
	}
}

func mark(e sim.Event, s *scene.Scene) {
	at := geom.Point{X: e.Number("x"), Y: e.Number("y")}
	switch e.Kind() {
	case "start":
		color := birdColor(e.Body("bird")).In(scene.Soft)
		s.Add(scene.Trails, scene.NewMark(scene.Ring, 0, at, color, scene.None))
	case "pop":
		// The burst goes on the pig's edge, where the two touched.
		pig := e.Body("pig")
		if away := at.Sub(pig.Position()); away.Length() > radiusOf(pig) {
			at = pig.Position().Add(away.Scale(radiusOf(pig) / away.Length()))
		}
		s.Add(scene.Marks, scene.Hit(0, at))
	}
}

var (
	white       = scene.RGB(0xffffff)
	black       = scene.RGB(0x14181f)
	snout       = scene.RGB(0xa6ebcd)
	nostril     = scene.RGB(0x14624b)
	poppedGreen = scene.Green.In(scene.Soft)
)

var birdFace = []scene.Shape{
	{ // beak
		Kind: scene.Polygon, Points: []geom.Point{{X: 0.98, Y: 0.1}, {X: 0.3, Y: -0.08}, {X: 0.3, Y: 0.46}},
		Fill: scene.Yellow, Stroke: black, Width: 1.0 / 18,
	},
	{At: geom.Point{X: 0.14, Y: -0.36}, Radius: 0.29, Fill: white}, // eye
	{At: geom.Point{X: 0.22, Y: -0.34}, Radius: 0.14, Fill: black}, // pupil
}

var pigFace = []scene.Shape{
	{Kind: scene.Line, Points: []geom.Point{{X: -0.14, Y: 0.24}, {X: 0.14, Y: 0.24}}, Stroke: snout, Width: 0.56},
	{At: geom.Point{X: -0.16, Y: 0.24}, Radius: 0.09, Fill: nostril}, // left nostril, eye and pupil
	{At: geom.Point{X: -0.45, Y: -0.27}, Radius: 0.2, Fill: white},
	{At: geom.Point{X: -0.42, Y: -0.26}, Radius: 0.1, Fill: black},
	{At: geom.Point{X: 0.16, Y: 0.24}, Radius: 0.09, Fill: nostril}, // right nostril, eye and pupil
	{At: geom.Point{X: 0.45, Y: -0.27}, Radius: 0.2, Fill: white},
	{At: geom.Point{X: 0.42, Y: -0.26}, Radius: 0.1, Fill: black},
}

var poppedFace = []scene.Shape{
	poppedLine(geom.Point{X: -0.53, Y: -0.38}, geom.Point{X: -0.23, Y: -0.08}), // a cross for the left eye
	poppedLine(geom.Point{X: -0.53, Y: -0.08}, geom.Point{X: -0.23, Y: -0.38}),
	poppedLine(geom.Point{X: 0.23, Y: -0.38}, geom.Point{X: 0.53, Y: -0.08}), // and one for the right
	poppedLine(geom.Point{X: 0.23, Y: -0.08}, geom.Point{X: 0.53, Y: -0.38}),
	poppedLine(geom.Point{X: -0.25, Y: 0.4}, geom.Point{X: 0.25, Y: 0.4}), // mouth
}

func poppedLine(from, to geom.Point) scene.Shape {
	return scene.Shape{Kind: scene.Line, Points: []geom.Point{from, to}, Stroke: poppedGreen, Width: 1.0 / 9}
}
