package sim

import (
	"sort"

	"simrepl/sim/draw"
	"simrepl/sim/geom"
)

// A Scenery says how a game looks, once for every renderer. Its functions only read.
type Scenery struct {
	Title string
	YUp   bool
	Speed float64 // the steps a second at which it is pleasant to watch

	// Field returns the part of the plane that pictures show.
	Field func(w *World) geom.Box
	// Paint adds the panels and the bodies.
	Paint func(w *World, s *draw.Scene)
	// Mark adds a sign where one of the game's own events happened.
	Mark func(e Event, s *draw.Scene)
	// Locate says where the trail of a body that moves is now.
	Locate func(b Body) Spot
	// Jumps, if not nil, calls left for each body that one of the game's own
	// events took elsewhere, with the place that it was taken from.
	Jumps func(e Event, left func(b Body, panel int, from geom.Point))
}

// A Spot is the end of a body's trail.
type Spot struct {
	At     geom.Point
	Panel  int
	Color  draw.Color
	Stride float64 // how far the body goes in a step
}

// Number returns a positive number that tells b from the other bodies of its world.
func (b Body) Number() int { return 1 + int(b.kind.id) + len(b.w.game.Bodies)*int(b.id) }

// Numbered returns the body with the given Number, if there is one now.
func (w *World) Numbered(number int) (Body, bool) {
	kinds := len(w.game.Bodies)
	kind, id := KindID((number-1)%kinds), (number-1)/kinds
	if number < 1 || id >= w.Len(kind) {
		return Body{}, false
	}
	return w.Body(kind, id), true
}

// Emitted reports whether e came from Emit and not from the game.
func (e Event) Emitted() bool { return e.custom != nil }

// NextEventTime returns the first time, from the given one on, at which there
// is an event. It also looks in the future that the world was rewound from.
func (w *World) NextEventTime(from int) (time int, ok bool) {
	records := &w.log.records
	i := sort.Search(records.Len(), func(i int) bool { return records.At(i).time >= from })
	if i == records.Len() {
		return 0, false
	}
	return records.At(i).time, true
}

// Start returns where a body that moves was before it first did.
func (b Body) Start() geom.Point { return b.extra().start }
