package birds

import (
	"fmt"

	"simrepl/sim"
	"simrepl/sim/param"
)

var (
	width       = sim.SizeRule("width", "the field's extent along x")
	height      = sim.SizeRule("height", "the field's extent along y")
	gravity     = sim.NewValue(sim.Number("gravity", "taken from dy before each move"), 0)
	minSpeed    = sim.NewValue(sim.Number("min_speed", "a bird stops at this speed or less"), 6)
	popDXFactor = sim.NewValue(sim.Number("pop_dx_factor", "multiplies dx at a pop"), 0.5)
	popDYFactor = sim.NewValue(sim.Number("pop_dy_factor", "multiplies dy at a pop"), 1)

	maxFlight = sim.NewValue(param.Param{
		Name: "max_flight", Type: param.Whole, Positive: true, Doc: "a bird stops after this many steps",
	}, 100_000)

	launchDelay = sim.NewValue(param.Param{
		Name: "launch_delay", Type: param.Whole, NotNegative: true,
		Doc: "steps between one bird going and the next starting",
	}, 0)
)

var (
	aBird      = []param.Param{sim.BodyParam("bird", "bird")}
	birdAndPig = []param.Param{sim.BodyParam("bird", "bird"), sim.BodyParam("pig", "pig")}
)

var move = sim.NewAction(sim.Function{
	Name: "move", Params: aBird, Effect: sim.Edits,
	Doc:     "applies gravity, then moves the bird by (dx, dy)",
	Example: "w.rules.move = function(bird) bird.dx = bird.dx + 0.01; sim.birds.rules.move(bird) end",
}, func(s *sim.Step, bird birdRef) {
	b := bird.Row
	velocity := b.velocity
	velocity.Y -= s.Value(gravity)
	center := b.center.Add(velocity)
	if sim.NearLimit(velocity) || sim.NearLimit(center) {
		s.CheckRange(Bird, bird.ID, "speed", velocity)
		s.CheckRange(Bird, bird.ID, "position", center)
	}
	b.velocity = velocity
	b.center = center
})

var strike = sim.NewQuery(sim.Function{
	Name: "strike", Params: aBird, Effect: sim.Emits,
	Result:  &param.Param{Type: param.Object, Of: "pig", Optional: true},
	Doc:     "pops the first pig that the bird hits, and returns it",
	Example: "w.rules.strike = function(bird) while sim.birds.rules.strike(bird) do end end",
}, func(s *sim.Step, bird birdRef) int {
	pig := firstPigHit(s, bird)
	if pig != sim.None {
		pop(s, bird.ID, pig)
	}
	return pig
})

var hits = sim.NewQuery(sim.Function{
	Name: "hits", Params: birdAndPig, Result: sim.Verdict,
	Doc:     "true if their distance is at most the sum of the radii",
	Example: "w.rules.hits = function(bird, pig) return bird.speed > 8 and sim.birds.rules.hits(bird, pig) end",
}, func(s *sim.Step, on sim.Pair) bool {
	bird, pig := birds.At(s, on.A), pigs.At(s, on.B)
	return bird.distance(pig) <= bird.radius+pig.radius
})

func (c *circle) distance(other *circle) float64 { return c.center.Sub(other.center).Length() }

var deflect = sim.NewAction(sim.Function{
	Name: "deflect", Params: birdAndPig, Effect: sim.Edits,
	Doc:     "changes the bird's velocity at a pop, by the two factors",
	Example: "w.rules.deflect = function(bird) bird.dx, bird.dy = -bird.dy, bird.dx end",
}, func(s *sim.Step, on sim.Pair) {
	b := birds.Edit(s, on.A)
	velocity := b.velocity
	velocity.X *= s.Value(popDXFactor)
	velocity.Y *= s.Value(popDYFactor)
	s.CheckRange(Bird, on.A, "speed", velocity)
	b.velocity = velocity
})

var tooSlow = sim.NewQuery(sim.Function{
	Name: "too_slow", Params: aBird, Result: sim.Verdict,
	Doc:     "true if the bird's speed is at most min_speed",
	Example: "w.rules.too_slow = function(bird) return math.abs(bird.dx) < 1 end",
}, func(s *sim.Step, bird birdRef) bool {
	return bird.Row.velocity.Length() <= s.Value(minSpeed)
})

var outside = sim.NewQuery(sim.Function{
	Name: "outside", Params: aBird, Result: sim.Verdict,
	Doc:     "true if any part of the bird is past an edge",
	Example: "w.rules.outside = function(bird) return bird.y < 0 or bird.x < 0 or bird.x > 1000 end",
}, func(s *sim.Step, bird birdRef) bool {
	x, y, r := bird.Row.center.X, bird.Row.center.Y, bird.Row.radius
	return x-r < 0 || y-r < 0 || x+r > s.Value(width) || y+r > s.Value(height)
})

var popMethod = sim.NewAction(sim.Function{
	Name: "pop", Params: birdAndPig, Effect: sim.Emits,
	Doc:     "pops a living pig, wherever it is: calls the rule deflect and makes the event",
	Example: "w:step(); w.bird:pop(w.pigs[1])",
}, func(s *sim.Step, on sim.Pair) {
	if pig := s.Body(Pig, on.B); pig.State() != Alive {
		s.Fail(fmt.Errorf("pop: %s is %s already", pig.Name(), pig.StateName()))
	}
	pop(s, on.A, on.B)
})
