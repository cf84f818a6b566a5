package scene

import (
	"cmp"

	"simrepl/sim"
	"simrepl/sim/geom"
)

// A Look says how a game looks, once for every renderer; a pointer to one goes
// in sim.Game.Look. Any part may be left out. Its functions only read the world.
type Look struct {
	Title string // by default, the game's name
	YUp   bool
	Speed float64 // the steps a second at which it is pleasant to watch; by default, 30

	// Field returns the part of the plane that pictures show. The default is [RuleField].
	Field func(w *sim.World) geom.Box
	// Paint adds the panels and the bodies. The default adds a panel for each
	// region, and a named circle for each body that has x and y.
	Paint func(w *sim.World, s *Scene)
	// Locate says where the trail of a body that moves is now. The default is its x and y.
	Locate func(b sim.Body) Spot
	// Mark adds a sign where one of the game's own events happened.
	Mark func(e sim.Event, s *Scene)
	// Jumps returns the bodies that one of the game's own events took elsewhere.
	Jumps func(e sim.Event) []Jump
}

// A Spot is the end of a body's trail.
type Spot struct {
	At    geom.Point
	Panel int
	Color Color
	Speed float64 // how far the body goes in a step
}

// A Jump is a break in a body's trail, with the place that the body was taken from.
type Jump struct {
	Body  sim.Body
	Panel int
	From  geom.Point
}

// LookOf returns how a game looks, with the defaults filled in. Only Mark and Jumps may be nil.
func LookOf(game *sim.Game) Look {
	var look Look
	if own, _ := game.Look.(*Look); own != nil {
		look = *own
	}
	look.Title = cmp.Or(look.Title, game.Name)
	look.Speed = cmp.Or(look.Speed, 30)
	if look.Field == nil {
		look.Field = RuleField
	}
	if look.Paint == nil {
		look.Paint = paintCircles
	}
	if look.Locate == nil {
		look.Locate = locate
	}
	return look
}

// RuleField returns the field from the origin to the rules width and height. One that the game lacks is 1000.
func RuleField(w *sim.World) geom.Box {
	side := func(name string) float64 {
		if rule, err := w.Game().Rule(name); err == nil {
			value, _ := w.RuleValue(rule)
			if length, ok := value.(float64); ok {
				return length
			}
		}
		return 1000
	}
	return geom.Box{Max: geom.Point{X: side("width"), Y: side("height")}}
}

func locate(b sim.Body) Spot {
	return Spot{At: b.Position(), Panel: panelOf(b), Color: Series(b.ID()), Speed: b.Velocity().Length()}
}

// panelOf returns the panel of the region that b is in, or -1 if that region does not exist.
func panelOf(b sim.Body) int {
	if b.Kind().Region == "" {
		return 0
	}
	value, _ := b.Get(b.Kind().Region)
	if region, ok := value.(sim.Body); ok {
		return region.ID()
	}
	return -1
}

func paintCircles(w *sim.World, s *Scene) {
	if kind := w.Game().RegionKind(); kind != nil {
		for region := range w.Bodies(kind.ID()) {
			s.AddPanel(Panel{Title: region.Name(), Color: Series(region.ID())})
		}
	}
	for _, kind := range w.Game().Bodies {
		if !hasNumber(kind, "x") || !hasNumber(kind, "y") {
			continue
		}
		sized := hasNumber(kind, "radius")
		for b := range w.Bodies(kind.ID()) {
			shape := Shape{Symbol: Dot, Panel: panelOf(b), At: b.Position(), Fill: Gray}
			if sized {
				radius, _ := b.Get("radius")
				shape.Radius = max(0, radius.(float64))
			}
			if kind.Moves {
				shape.Fill = Series(b.ID())
			}
			if geom.Around(shape.At, shape.Radius).Touches(s.Field) {
				s.AddBody(b, shape)
			} else if b.State() != sim.Removed {
				s.OutOfView++
			}
		}
	}
}

func hasNumber(kind *sim.BodyKind, name string) bool {
	field, err := kind.Field(name)
	return err == nil && field.IsNumber()
}

// AddBody adds a filled shape for a body, with its name, an outline and, if it moves, its heading.
// One that is out of play is pale, and one that was removed is left out.
func (s *Scene) AddBody(b sim.Body, shape Shape) {
	layer := Still
	shape.Label = b.Name()
	shape.Body = Number(b)
	shape.Stroke = shape.Fill.In(Deep)
	if b.Kind().Moves {
		shape.Heading = b.Velocity()
	}
	switch {
	case b.State() == sim.Removed:
		return
	case !b.InPlay():
		shape.Fill = shape.Fill.In(Soft)
		shape.Stroke = shape.Fill
		shape.Resting = true
	case b.Kind().Moves && b.State() == b.Kind().Moving:
		layer = Moving
	}
	s.Add(layer, shape)
}

// Number returns a positive number that tells b from the other bodies of its world.
func Number(b sim.Body) int {
	return 1 + int(b.Kind().ID()) + len(b.World().Game().Bodies)*b.ID()
}

// Numbered returns the body of w with the given [Number], if there is one now.
func Numbered(w *sim.World, number int) (sim.Body, bool) {
	kinds := w.Game().Bodies
	if number < 1 || len(kinds) == 0 {
		return sim.Body{}, false
	}
	kind := kinds[(number-1)%len(kinds)].ID()
	id := (number - 1) / len(kinds)
	if id >= w.Len(kind) {
		return sim.Body{}, false
	}
	return w.Body(kind, id), true
}
