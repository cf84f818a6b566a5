package ricks

import (
	"slices"

	"simrepl/sim"
)

const (
	ruleWidth sim.RuleID = iota
	ruleHeight
	ruleMaxSteps
	ruleCaptureFactor
	ruleMove
	ruleObstacles
	ruleHits
	ruleBounce
	ruleEdge
	ruleClashes
	ruleSendHome
	ruleTooSlow
)

func rules() []*sim.Rule {
	aRick := []sim.Param{sim.BodyParam("rick", "rick")}
	withPoint := []sim.Param{sim.BodyParam("rick", "rick"), {Name: "point", Type: sim.Point}}
	return []*sim.Rule{
		ruleWidth:         sim.SizeRule("width", "every board's extent along x"),
		ruleHeight:        sim.SizeRule("height", "every board's extent along y"),
		ruleMaxSteps:      sim.MaxStepsRule(100),
		ruleCaptureFactor: {Default: 2.0, Param: sim.Param{Name: "capture_factor", Doc: "a Rick is caught at this many times his length, or slower"}},
		ruleMove: sim.FunctionRule(&sim.Function{
			Name: "move", Params: aRick, Effect: sim.Edits,
			Doc:     "adds (dx, dy) divided by the board's gravity, and truncates",
			Example: "w.rules.move = function(rick) rick.x, rick.y = rick.x + rick.dx, rick.y + rick.dy end",
			Run: func(a sim.Args) any {
				engineOf(a.Body.World()).move(a.Body.ID(), editRick(a.Body))
				return nil
			},
		}),
		ruleObstacles: sim.FunctionRule(&sim.Function{
			Name: "obstacles", Params: aRick, Result: &sim.Param{Type: sim.Points},
			Doc:     "the points to test him against: those of the board that he is in",
			Example: "w.rules.obstacles = function(rick) return rick.home.obstacles end",
			Run: func(a sim.Args) any {
				return slices.Clip(engineOf(a.Body.World()).board(readRick(a.Body).board).obstacles.points)
			},
		}),
		ruleHits: sim.FunctionRule(&sim.Function{
			Name: "hits", Params: withPoint, Result: sim.Verdict,
			Doc:     "true if the point is in his square, edges included",
			Example: "w.rules.hits = function(rick, p) return math.abs(p.x - rick.x) + math.abs(p.y - rick.y) < 40 end",
			Run:     func(a sim.Args) any { return hits(readRick(a.Body).square(), a.Point) },
		}),
		ruleBounce: sim.FunctionRule(&sim.Function{
			Name: "bounce", Params: withPoint, Effect: sim.Edits,
			Doc:     "makes his speed (-dx/2, -dy) at a crash",
			Example: "w.rules.bounce = function(rick) rick.dx, rick.dy = -rick.dx, -rick.dy end",
			Run: func(a sim.Args) any {
				bounce(editRick(a.Body))
				return nil
			},
		}),
		ruleEdge: sim.FunctionRule(&sim.Function{
			Name: "edge", Params: aRick, Result: &sim.Param{Type: sim.Choice, Choices: edgeNames, Optional: true},
			Doc:     "the first edge that he touches of left, right, up and down, or nil",
			Example: `w.rules.edge = function(rick) return sim.ricks.rules.edge(rick) and "up" end`,
			Run: func(a sim.Args) any {
				if edge := engineOf(a.Body.World()).edge(readRick(a.Body)); edge != noEdge {
					return edgeNames[edge]
				}
				return nil
			},
		}),
		ruleClashes: sim.FunctionRule(&sim.Function{
			Name: "clashes", Params: []sim.Param{sim.BodyParam("a", "rick"), sim.BodyParam("b", "rick")}, Result: sim.Verdict,
			Doc:     "true if they share a board and their squares overlap or touch",
			Example: "w.rules.clashes = function(a, b) return a.board == b.board end",
			Run:     func(a sim.Args) any { return engineOf(a.Body.World()).clashes(readRick(a.Body), readRick(a.Other)) },
		}),
		ruleSendHome: sim.FunctionRule(&sim.Function{
			Name: "send_home", Params: aRick, Effect: sim.Edits,
			Doc:     "puts him at his home portal, at half speed, after a clash",
			Example: "w.rules.send_home = function(rick) rick.board, rick.x, rick.y = rick.home, rick.start.x, rick.start.y end",
			Run: func(a sim.Args) any {
				engineOf(a.Body.World()).sendHome(a.Body.ID())
				return nil
			},
		}),
		ruleTooSlow: sim.FunctionRule(&sim.Function{
			Name: "too_slow", Params: aRick, Result: sim.Verdict,
			Doc:     "true if his speed is at most capture_factor times his length",
			Example: "w.rules.too_slow = function(rick) return rick.speed / rick.board.gravity <= rick.length end",
			Run:     func(a sim.Args) any { return engineOf(a.Body.World()).tooSlow(readRick(a.Body)) },
		}),
	}
}
