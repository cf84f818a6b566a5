package asteroids

import (
	"simrepl/sim"
	"simrepl/sim/geom"
)

const (
	ruleCollision sim.RuleID = iota
	ruleStopOnCollision
	ruleMaxSteps
	ruleWidth
	ruleHeight
	ruleMove
	ruleCollides
)

func rules() []*sim.Rule {
	return []*sim.Rule{
		ruleCollision: {Default: "vertex", Param: sim.Param{
			Name: "collision", Type: sim.Choice, Choices: []string{geom.VertexRule: "vertex", geom.OverlapRule: "overlap"},
			Doc: `"vertex": a vertex of either is in the other; "overlap": they share any point`,
		}},
		ruleStopOnCollision: {Default: true, Param: sim.Param{Name: "stop_on_collision", Type: sim.Boolean, Doc: "the run ends after the step of the first collision"}},
		ruleMaxSteps:        sim.MaxStepsRule(1000),
		ruleWidth:           sim.SizeRule("width", "the width of the pictures' frame; there are no walls"),
		ruleHeight:          sim.SizeRule("height", "the height of the pictures' frame"),
		ruleMove: sim.FunctionRule(&sim.Function{
			Name: "move", Params: []sim.Param{sim.BodyParam("asteroid", "asteroid")}, Effect: sim.Edits,
			Doc:     "moves the asteroid by (dx, dy)",
			Example: "w.rules.move = function(a) a.x, a.y = (a.x + a.dx) % 1000, (a.y + a.dy) % 1000 end",
			Run: func(a sim.Args) any {
				g, id := engineOf(a.Body.World()), a.Body.ID()
				g.displace(id)
				g.move(id, id+1)
				return nil
			},
		}),
		ruleCollides: sim.FunctionRule(&sim.Function{
			Name: "collides", Params: []sim.Param{sim.BodyParam("a", "asteroid"), sim.BodyParam("b", "asteroid")}, Result: sim.Verdict,
			Doc:     "true if they collide by the test that the rule collision names",
			Example: "w.rules.collides = function(a, b) return a:contains(b.x, b.y) or b:contains(a.x, a.y) end",
			Run:     runCollides,
		}),
	}
}

func runCollides(a sim.Args) any { return engineOf(a.Body.World()).collides(a.Body.ID(), a.Other.ID()) }
