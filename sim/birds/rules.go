package birds

import (
	"fmt"

	"simrepl/sim"
)

const (
	ruleWidth sim.RuleID = iota
	ruleHeight
	ruleGravity
	ruleMinSpeed
	ruleMaxFlight
	rulePopDXFactor
	rulePopDYFactor
	ruleLaunchDelay
	ruleMove
	ruleStrike
	ruleHits
	ruleDeflect
	ruleTooSlow
	ruleOutside
)

var (
	aBird    = []sim.Param{sim.BodyParam("bird", "bird")}
	birdPair = []sim.Param{sim.BodyParam("bird", "bird"), sim.BodyParam("pig", "pig")}
)

func rules() []*sim.Rule {
	return []*sim.Rule{
		ruleWidth:       sim.SizeRule("width", "the field's extent along x"),
		ruleHeight:      sim.SizeRule("height", "the field's extent along y"),
		ruleGravity:     {Default: 0.0, Param: sim.Param{Name: "gravity", Doc: "taken from dy before each move"}},
		ruleMinSpeed:    {Default: 6.0, Param: sim.Param{Name: "min_speed", Doc: "a bird stops at this speed or less"}},
		ruleMaxFlight:   {Default: 1e5, Param: sim.Param{Name: "max_flight", Type: sim.Whole, Bound: sim.Positive, Doc: "a bird stops after this many steps"}},
		rulePopDXFactor: {Default: 0.5, Param: sim.Param{Name: "pop_dx_factor", Doc: "multiplies dx at a pop"}},
		rulePopDYFactor: {Default: 1.0, Param: sim.Param{Name: "pop_dy_factor", Doc: "multiplies dy at a pop"}},
		ruleLaunchDelay: {Default: 0.0, Param: sim.Param{Name: "launch_delay", Type: sim.Whole, Bound: sim.NotNegative, Doc: "steps between one bird going and the next starting"}},
		ruleMove: sim.FunctionRule(&sim.Function{
			Name: "move", Params: aBird, Effect: sim.Edits,
			Doc:     "applies gravity, then moves the bird by (dx, dy)",
			Example: "w.rules.move = function(bird) bird.dx = bird.dx + 0.01; sim.birds.rules.move(bird) end",
			Run: func(a sim.Args) any {
				engineOf(a.Body.World()).move(a.Body.ID(), editBird(a.Body))
				return nil
			},
		}),
		ruleStrike: sim.FunctionRule(&sim.Function{
			Name: "strike", Params: aBird, Effect: sim.Emits, Result: &sim.Param{Type: sim.BodyRef, Of: "pig", Optional: true},
			Doc:     "pops the first pig that the bird hits, and returns it",
			Example: "w.rules.strike = function(bird) while sim.birds.rules.strike(bird) do end end",
			Run: func(a sim.Args) any {
				w := a.Body.World()
				if pig := engineOf(w).strike(a.Body.ID(), readBird(a.Body)); pig != nobody {
					return w.Body(Pig, pig)
				}
				return nil
			},
		}),
		ruleHits: sim.FunctionRule(&sim.Function{
			Name: "hits", Params: birdPair, Result: sim.Verdict,
			Doc:     "true if their distance is at most the sum of the radii",
			Example: "w.rules.hits = function(bird, pig) return bird.speed > 8 and sim.birds.rules.hits(bird, pig) end",
			Run:     func(a sim.Args) any { return hits(&readBird(a.Body).circle, readPig(a.Other)) },
		}),
		ruleDeflect: sim.FunctionRule(&sim.Function{
			Name: "deflect", Params: birdPair, Effect: sim.Edits,
			Doc:     "changes the bird's velocity at a pop, by the two factors",
			Example: "w.rules.deflect = function(bird) bird.dx, bird.dy = -bird.dy, bird.dx end",
			Run: func(a sim.Args) any {
				engineOf(a.Body.World()).deflect(a.Body.ID())
				return nil
			},
		}),
		ruleTooSlow: sim.FunctionRule(&sim.Function{
			Name: "too_slow", Params: aBird, Result: sim.Verdict,
			Doc:     "true if the bird's speed is at most min_speed",
			Example: "w.rules.too_slow = function(bird) return math.abs(bird.dx) < 1 end",
			Run:     func(a sim.Args) any { return engineOf(a.Body.World()).tooSlow(readBird(a.Body)) },
		}),
		ruleOutside: sim.FunctionRule(&sim.Function{
			Name: "outside", Params: aBird, Result: sim.Verdict,
			Doc:     "true if any part of the bird is past an edge",
			Example: "w.rules.outside = function(bird) return bird.y < 0 or bird.x < 0 or bird.x > 1000 end",
			Run:     func(a sim.Args) any { return engineOf(a.Body.World()).outside(readBird(a.Body)) },
		}),
	}
}

func popMethod() *sim.Function {
	return &sim.Function{
		Name: "pop", Params: birdPair, Effect: sim.Emits,
		Doc:     "pops a living pig, wherever it is: calls the rule deflect and makes the event",
		Example: "w:step(); w.bird:pop(w.pigs[1])",
		Run: func(a sim.Args) any {
			w := a.Body.World()
			if a.Other.State() != Alive {
				w.Fail(fmt.Errorf("pop: %s is %s already", a.Other.Name(), a.Other.StateName()))
			}
			engineOf(w).pop(a.Body.ID(), a.Other.ID())
			return nil
		},
	}
}
