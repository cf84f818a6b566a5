package ricks

import (
	"math"
	"slices"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
)

var (
	width         = sim.SizeRule("width", "every board's extent along x")
	height        = sim.SizeRule("height", "every board's extent along y")
	maxSteps      = sim.MaxStepsRule(100)
	captureFactor = sim.NewValue(sim.Number("capture_factor",
		"a Rick is caught at this many times his length, or slower"), 2)
)

var (
	aRick        = []param.Param{sim.BodyParam("rick", "rick")}
	rickAndPoint = []param.Param{sim.BodyParam("rick", "rick"), {Name: "point", Type: param.Point}}
)

var move = sim.NewAction(sim.Function{
	Name: "move", Params: aRick, Effect: sim.Edits,
	Doc:     "adds (dx, dy) divided by the board's gravity, and truncates",
	Example: "w.rules.move = function(rick) rick.x, rick.y = rick.x + rick.dx, rick.y + rick.dy end",
}, func(s *sim.Step, rick rickRef) {
	noteMoved(s, rick.ID)
	r := rick.Row
	gravity := terrainUnder(s, rick).gravity
	at := geom.Point{X: truncate(r.at.X + r.velocity.X/gravity), Y: truncate(r.at.Y + r.velocity.Y/gravity)}
	if sim.NearLimit(at) {
		s.CheckRange(Rick, rick.ID, "position", at)
	}
	r.at = at
})

// truncate rounds toward zero. Adding 0 turns -0 into 0.
func truncate(x float64) float64 { return math.Trunc(x) + 0 }

var obstacles = sim.NewQuery(sim.Function{
	Name: "obstacles", Params: aRick, Result: &param.Param{Type: param.Points},
	Doc:     "the points to test him against: those of the board that he is in",
	Example: "w.rules.obstacles = function(rick) return rick.home.obstacles end",
}, func(s *sim.Step, id int) []geom.Point {
	here := boards.At(s, ricks.At(s, id).board.id(s))
	return slices.Clip(here.obstacles.points)
})

var hits = sim.NewQuery(sim.Function{
	Name: "hits", Params: rickAndPoint, Result: sim.Verdict,
	Doc:     "true if the point is in his square, edges included",
	Example: "w.rules.hits = function(rick, p) return math.abs(p.x - rick.x) + math.abs(p.y - rick.y) < 40 end",
}, func(s *sim.Step, on sim.At) bool {
	return ricks.At(s, on.ID).square().Contains(on.Point)
})

var bounce = sim.NewAction(sim.Function{
	Name: "bounce", Params: rickAndPoint, Effect: sim.Edits,
	Doc:     "makes his speed (-dx/2, -dy) at a crash",
	Example: "w.rules.bounce = function(rick) rick.dx, rick.dy = -rick.dx, -rick.dy end",
}, func(s *sim.Step, on sim.At) {
	r := ricks.Edit(s, on.ID)
	r.velocity = geom.Point{X: -r.velocity.X / 2, Y: -r.velocity.Y}
})

var edge = sim.NewQuery(sim.Function{
	Name: "edge", Params: aRick, Result: &param.Param{Type: param.Choice, Choices: edgeNames, Optional: true},
	Doc:     "the first edge that he touches of left, right, up and down, or nil",
	Example: `w.rules.edge = function(rick) return sim.ricks.rules.edge(rick) and "up" end`,
}, func(s *sim.Step, rick rickRef) int {
	r := rick.Row
	switch {
	case r.at.X <= 0:
		return left
	case r.at.X+r.length >= s.Value(width):
		return right
	case r.at.Y <= 0:
		return up
	case r.at.Y+r.length >= s.Value(height):
		return down
	}
	return sim.None
})

var clashes = sim.NewQuery(sim.Function{
	Name: "clashes", Params: []param.Param{sim.BodyParam("a", "rick"), sim.BodyParam("b", "rick")}, Result: sim.Verdict,
	Doc:     "true if they share a board and their squares overlap or touch",
	Example: "w.rules.clashes = function(a, b) return a.board == b.board end",
}, func(s *sim.Step, on sim.Pair) bool {
	a, b := ricks.At(s, on.A), ricks.At(s, on.B)
	return a.board.id(s) == b.board.id(s) && a.square().Touches(b.square())
})

var sendHome = sim.NewAction(sim.Function{
	Name: "send_home", Params: aRick, Effect: sim.Edits,
	Doc: "puts him at his home portal, at half speed, after a clash",
	Example: "w.rules.send_home = function(rick) " +
		"rick.board, rick.x, rick.y = rick.home, rick.start.x, rick.start.y end",
}, func(s *sim.Step, id int) {
	arrive(s, id, ricks.At(s, id).home)
	r := ricks.Edit(s, id)
	r.velocity = r.velocity.Scale(0.5)
})

var tooSlow = sim.NewQuery(sim.Function{
	Name: "too_slow", Params: aRick, Result: sim.Verdict,
	Doc:     "true if his speed is at most capture_factor times his length",
	Example: "w.rules.too_slow = function(rick) return rick.speed / rick.board.gravity <= rick.length end",
}, func(s *sim.Step, id int) bool {
	r := ricks.At(s, id)
	return r.velocity.Length() <= s.Value(captureFactor)*r.length
})
