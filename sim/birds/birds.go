// Package birds is CS1 Birds: birds fly one after another and pop the pigs they touch.
package birds

import (
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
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
var Game = sim.MustDefine(&sim.Game{
	Name:   "birds",
	Doc:    "CS1 Birds: birds fly one after another and pop the pigs they touch",
	Bodies: []*sim.BodyKind{Bird: birdKind(), Pig: pigKind()},
	Fields: []*sim.WorldField{birdInFlight},
	Stores: []sim.AnyStore{birds, pigs, turns, nearby},
	Files: []*sim.File{
		{Kind: Bird, Columns: sim.Columns("name", "x", "y", "radius", "dx", "dy")},
		{Kind: Pig, Columns: sim.Columns("name", "x", "y", "radius"), AfterPrompt: "\n"},
	},
	Rules: []*sim.Rule{
		width, height, gravity, minSpeed, maxFlight, popDXFactor, popDYFactor, launchDelay,
		&move.Rule, &strike.Rule, &hits.Rule, &deflect.Rule, &tooSlow.Rule, &outside.Rule,
	},
	Events:   []*sim.EventKind{startEvent, popEvent, stopEvent, leaveEvent},
	Outcomes: []string{birdsWin, pigsWin},
	Wordings: wordings(),
	Look:     look(),

	Start:         launch,
	Resume:        launch, // an edit may have made a bird due
	Step:          step,
	Outcome:       outcome,
	ExplainFinish: explainFinish,
	Loaded:        refreshNearby,
})

var (
	birds = sim.NewColumn(Bird, bird{})
	pigs  = sim.NewColumn(Pig, circle{}).OnAssign(notePigMoved)
	turns = sim.NewVariable(turn{bird: sim.None, goneAt: -1})
)

// A circle is all of a pig, and most of a bird.
type circle struct {
	center geom.Point
	radius float64
}

type bird struct {
	circle
	velocity geom.Point
}

type birdRef = sim.Ref[bird]

// A turn says which bird is flying, and which is next.
type turn struct {
	bird   int // or sim.None
	flown  int // steps since it started
	goneAt int // when the last bird went, or -1
	next   int // no bird before this one is waiting
}

var (
	centerX = sim.Coordinate("x", "the x of its center")
	centerY = sim.Coordinate("y", "the y of its center; y points up")
	radius  = param.Param{
		Name: "radius", Type: param.Number, Positive: true, Doc: "its size", Aliases: []string{"r", "rad", "size"},
	}
)

func birdKind() *sim.BodyKind {
	return &sim.BodyKind{
		Name: "bird", Doc: "a circle that flies when its turn comes",
		Example: `w:add_bird{name = "Swift", x = 100, y = 500, radius = 15, dx = 9, dy = 1}`,
		States:  []string{Waiting: "waiting", Flying: "flying", Stopped: "stopped", Left: "left"},
		Moves:   true, Moving: Flying,
		Fields: []*sim.Field{
			birds.Field(centerX, func(b *bird) *float64 { return &b.center.X }),
			birds.Field(centerY, func(b *bird) *float64 { return &b.center.Y }),
			birds.Field(radius, func(b *bird) *float64 { return &b.radius }),
			birds.Field(sim.DX, func(b *bird) *float64 { return &b.velocity.X }),
			birds.Field(sim.DY, func(b *bird) *float64 { return &b.velocity.Y }),
		},
		Methods: []*sim.Function{popMethod.Builtin},
		Removing: func(s *sim.Step, id int) {
			if s.State(Bird, id) == Flying {
				endTurn(s)
			}
		},
	}
}

func pigKind() *sim.BodyKind {
	return &sim.BodyKind{
		Name: "pig", Doc: "a circle that waits to be popped",
		Example: `w:add_pig{name = "Truffle", x = 700, y = 560, radius = 30}`,
		States:  []string{Alive: "alive", Popped: "popped"},
		Fields: []*sim.Field{
			pigs.Field(centerX, func(c *circle) *float64 { return &c.center.X }),
			pigs.Field(centerY, func(c *circle) *float64 { return &c.center.Y }),
			pigs.Field(radius, func(c *circle) *float64 { return &c.radius }),
		},
	}
}

// InFlight returns the bird that is flying, if one is.
func InFlight(w *sim.World) (sim.Body, bool) {
	if id := turns.Of(sim.StepOf(w)).bird; id != sim.None {
		return w.Body(Bird, id), true
	}
	return sim.Body{}, false
}

var birdInFlight = &sim.WorldField{
	Param: param.Param{Name: "bird", Type: param.Object, Of: "bird", Optional: true, Doc: "the bird in flight, or nil"},
	Get: func(w *sim.World) any {
		if b, ok := InFlight(w); ok {
			return b
		}
		return nil
	},
}
