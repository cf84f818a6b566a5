package birds

import (
	"simrepl/sim"
	"simrepl/sim/draw"
	"simrepl/sim/geom"
)

func scenery() *sim.Scenery {
	return &sim.Scenery{
		Title: "Birds", YUp: true, Speed: 30,
		Field: func(w *sim.World) geom.Box {
			return geom.Box{Max: geom.Point{X: w.Value(ruleWidth), Y: w.Value(ruleHeight)}}
		},
		Paint: paint,
		Mark:  mark,
		Locate: func(b sim.Body) sim.Spot {
			return sim.Spot{At: readBird(b).center, Color: plumage(b), Stride: readBird(b).velocity.Length()}
		},
	}
}

// plumage returns a bird's colour, which is never the pigs' green.
func plumage(b sim.Body) draw.Color { return draw.Series(b.ID() % (draw.SeriesLength - 1)) }

func (c *circle) shape(b sim.Body, color draw.Color, face draw.Face) draw.Shape {
	return draw.Shape{
		Kind: draw.Circle, At: c.center, Radius: c.radius, Symbol: draw.Dot, Face: face,
		Stroke: color.Deep(), Fill: color, Label: b.Name(), Body: b.Number(),
	}
}

func paint(w *sim.World, s *draw.Scene) {
	for b := range w.Bodies(Pig) {
		shape := readPig(b).shape(b, draw.Green, draw.PigFace)
		switch b.State() {
		case Alive:
			s.Add(draw.Still, shape)
		case Popped:
			shape.Stroke, shape.Fill, shape.Face, shape.Symbol = draw.Green.Soft(), draw.None, draw.PoppedFace, draw.Cross
			s.Add(draw.Still, shape)
		}
	}
	for b := range w.Bodies(Bird) {
		shape, layer := readBird(b).shape(b, plumage(b), draw.BirdFace), draw.Still
		shape.Heading = readBird(b).velocity
		switch b.State() {
		case Flying:
			layer = draw.Moving
		case Stopped, Left:
			shape.Stroke, shape.Fill, shape.Resting = plumage(b).Soft(), plumage(b).Soft(), true
		case sim.Removed:
			continue
		}
		s.Add(layer, shape)
	}
}

func mark(e sim.Event, s *draw.Scene) {
	at := geom.Point{X: e.Number("x"), Y: e.Number("y")}
	switch b := e.Body("bird"); e.Kind() {
	case "start":
		s.Add(draw.Trails, draw.Shape{Kind: draw.Mark, Symbol: draw.Ring, At: at, Stroke: plumage(b).Soft()})
	case "pop":
		// The burst goes on the pig's edge, where the two touched.
		pig := readPig(e.Body("pig"))
		if away := at.Sub(pig.center); away.Length() > pig.radius {
			at = pig.center.Add(away.Scale(pig.radius / away.Length()))
		}
		s.Add(draw.Marks, draw.Hit(0, at))
	}
}
