package asteroids

import (
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
)

var (
	collision = sim.NewValue(param.Param{
		Name: "collision", Type: param.Choice,
		Choices: []string{geom.VertexRule: "vertex", geom.OverlapRule: "overlap"},
		Doc:     `"vertex": a vertex of either is in the other; "overlap": they share any point`,
	}, "vertex")

	stopOnCollision = sim.NewValue(param.Param{
		Name: "stop_on_collision", Type: param.Boolean, Doc: "the run ends after the step of the first collision",
	}, true)

	maxSteps = sim.MaxStepsRule(1000)
	width    = sim.SizeRule("width", "the width of the pictures' frame; there are no walls")
	height   = sim.SizeRule("height", "the height of the pictures' frame")
)

var anAsteroid = sim.BodyParam("asteroid", "asteroid")

var move = sim.NewAction(sim.Function{
	Name: "move", Params: []param.Param{anAsteroid}, Effect: sim.Edits,
	Doc:     "moves the asteroid by (dx, dy)",
	Example: "w.rules.move = function(a) a.x, a.y = (a.x + a.dx) % 1000, (a.y + a.dy) % 1000 end",
}, func(s *sim.Step, id int) {
	noteMoved(s, id)
	drift(s, id, id+1)
})

var collides = sim.NewQuery(sim.Function{
	Name: "collides", Result: sim.Verdict,
	Params:  []param.Param{sim.BodyParam("a", "asteroid"), sim.BodyParam("b", "asteroid")},
	Doc:     "true if they collide by the test that the rule collision names",
	Example: "w.rules.collides = function(a, b) return a:contains(b.x, b.y) or b:contains(a.x, a.y) end",
}, outlinesCollide)

func outlinesCollide(s *sim.Step, on sim.Pair) bool {
	return outline(s, on.A).Collides(outline(s, on.B), collisionTest(s))
}

func collisionTest(s *sim.Step) geom.Rule { return geom.Rule(s.Value(collision)) }

var moveMethod = sim.NewAction(sim.Function{
	Name: "move", Params: []param.Param{anAsteroid, sim.Number("dx", ""), sim.Number("dy", "")}, Effect: sim.Edits,
	Doc:     "moves it by (dx, dy), whatever its own speed",
	Example: "w.asteroids[1]:move(10, -5)",
}, func(s *sim.Step, on sim.At) {
	offset := motions.At(s, on.ID).offset.Add(on.Point)
	checkRange(s, on.ID, offset)
	noteMoved(s, on.ID)
	motions.Edit(s, on.ID).offset = offset
})

var containsMethod = sim.NewQuery(sim.Function{
	Name: "contains", Params: []param.Param{anAsteroid, sim.Number("x", ""), sim.Number("y", "")}, Result: sim.Verdict,
	Doc:     "true if the point is inside it or on its boundary",
	Example: "local a = w.asteroids[1]; print(a:contains(a.x, a.y))",
}, func(s *sim.Step, on sim.At) bool {
	return outline(s, on.ID).Contains(on.Point)
})

var collidesMethod = sim.NewQuery(sim.Function{
	Name: "collides", Params: []param.Param{anAsteroid, sim.BodyParam("other", "asteroid")}, Result: sim.Verdict,
	Doc:     "true if it collides with another now, by the built-in test that the rule collision names",
	Example: "print(w.asteroids[1]:collides(w.asteroids[2]))",
}, outlinesCollide)
