// Package birds is CS1 Birds: birds fly one after another and pop the pigs they touch.
package birds

import (
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/records"
)

// The kinds of body.
const (
	Bird sim.KindID = iota
	Pig
)

// The states of a bird.
const (
	Waiting sim.State = iota
	Flying
	Stopped
	Left
)

// The states of a pig.
const (
	Alive sim.State = iota
	Popped
)

const (
	birdsWin = "birds"
	pigsWin  = "pigs"
)

// Game describes CS1 Birds.
var Game = sim.Define(&sim.Game{
	Name:          "birds",
	Doc:           "CS1 Birds: birds fly one after another and pop the pigs they touch",
	Bodies:        []*sim.BodyKind{Bird: birdKind(), Pig: pigKind()},
	Rules:         rules(),
	Events:        events(),
	Outcomes:      []string{birdsWin, pigsWin},
	ExplainFinish: explainFinish,
	Wordings:      wordings(),
	Files:         []*sim.File{birdsFile(), pigsFile()},
	Look:          look(),
	NewEngine:     newEngine,
	Fields: []*sim.WorldField{{
		Param: sim.Param{Name: "bird", Type: sim.BodyRef, Of: "bird", Optional: true, Doc: "the bird in flight, or nil"},
		Get: func(w *sim.World) any {
			if b, ok := InFlight(w); ok {
				return b
			}
			return nil
		},
	}},
})

// InFlight returns the bird that is flying, if one is.
func InFlight(w *sim.World) (sim.Body, bool) {
	if id := engineOf(w).play.Value.flying; id != nobody {
		return w.Body(Bird, id), true
	}
	return sim.Body{}, false
}

// A circle is all of a pig, and most of a bird.
type circle struct {
	center geom.Point
	radius float64
}

type bird struct {
	circle
	velocity geom.Point
}

func readBird(b sim.Body) *bird  { return engineOf(b.World()).birds.At(b.ID()) }
func editBird(b sim.Body) *bird  { return engineOf(b.World()).birds.Edit(b.ID()) }
func readPig(b sim.Body) *circle { return engineOf(b.World()).pigs.At(b.ID()) }
func editPig(b sim.Body) *circle { return engineOf(b.World()).editPig(b.ID()) }

func circleFields(read, edit func(sim.Body) *circle) []*sim.Field {
	return []*sim.Field{
		sim.NumberField(sim.Param{Name: "x", Doc: "the x of its center"}, read, edit, func(c *circle) *float64 { return &c.center.X }),
		sim.NumberField(sim.Param{Name: "y", Doc: "the y of its center; y points up"}, read, edit, func(c *circle) *float64 { return &c.center.Y }),
		sim.NumberField(sim.Param{Name: "radius", Bound: sim.Positive, Doc: "its size"}, read, edit, func(c *circle) *float64 { return &c.radius }),
	}
}

func birdKind() *sim.BodyKind {
	return &sim.BodyKind{
		Name: "bird", Plural: "birds", Doc: "a circle that flies when its turn comes",
		Example: `w:add_bird{name = "Swift", x = 100, y = 500, radius = 15, dx = 9, dy = 1}`,
		States:  []string{Waiting: "waiting", Flying: "flying", Stopped: "stopped", Left: "left"},
		Moves:   true, Moving: Flying,
		Fields: append(
			circleFields(func(b sim.Body) *circle { return &readBird(b).circle }, func(b sim.Body) *circle { return &editBird(b).circle }),
			sim.NumberField(sim.DX, readBird, editBird, func(b *bird) *float64 { return &b.velocity.X }),
			sim.NumberField(sim.DY, readBird, editBird, func(b *bird) *float64 { return &b.velocity.Y }),
		),
		Methods: []*sim.Function{popMethod()},
	}
}

func pigKind() *sim.BodyKind {
	return &sim.BodyKind{
		Name: "pig", Plural: "pigs", Doc: "a circle that waits to be popped",
		Example: `w:add_pig{name = "Truffle", x = 700, y = 560, radius = 30}`,
		States:  []string{Alive: "alive", Popped: "popped"},
		Fields:  circleFields(readPig, editPig),
	}
}

func circleColumns() []records.Column {
	return []records.Column{
		{Name: "name", Type: records.Text},
		sim.NumberColumn("x"),
		sim.NumberColumn("y"),
		{Name: "radius", Type: records.Number, Positive: true},
	}
}

func loadCircle(r *records.Record) circle {
	return circle{geom.Point{X: r.Numbers[1], Y: r.Numbers[2]}, r.Numbers[3]}
}

func (c *circle) save(b sim.Body, r *records.Record) {
	r.Texts[0], r.Numbers[1], r.Numbers[2], r.Numbers[3] = b.Name(), c.center.X, c.center.Y, c.radius
}

func birdsFile() *sim.File {
	return &sim.File{
		Format: &records.Format{Name: "birds", Columns: append(circleColumns(), sim.NumberColumn("dx"), sim.NumberColumn("dy"))},
		Prompt: "Enter the name of the birds file ==> ",
		Kind:   Bird,
		Load: func(w *sim.World, r *records.Record) error {
			*editBird(w.NewBody(Bird, r.Texts[0])) = bird{loadCircle(r), geom.Point{X: r.Numbers[4], Y: r.Numbers[5]}}
			return nil
		},
		Save: func(b sim.Body, r *records.Record) error {
			readBird(b).save(b, r)
			r.Numbers[4], r.Numbers[5] = b.Velocity().X, b.Velocity().Y
			return nil
		},
	}
}

func pigsFile() *sim.File {
	return &sim.File{
		Format:      &records.Format{Name: "pigs", Columns: circleColumns()},
		Prompt:      "Enter the name of the pigs file ==> ",
		AfterPrompt: "\n",
		Kind:        Pig,
		Load: func(w *sim.World, r *records.Record) error {
			*editPig(w.NewBody(Pig, r.Texts[0])) = loadCircle(r)
			return nil
		},
		Save: func(b sim.Body, r *records.Record) error {
			readPig(b).save(b, r)
			return nil
		},
	}
}
