package asteroids

import (
	"fmt"

	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// Whose vertex was found in the other asteroid.
const (
	ownerA = iota
	ownerB
	noOwner
)

var vertexOwners = []string{ownerA: "a", ownerB: "b", noOwner: "neither"}

var collideEvent = &sim.EventKind{
	Name: "collide", Explain: explainCollide,
	Doc: "two asteroids begin to collide; " +
		"nx, ny is the unit vector from a's center to b's, or 0, 0 if they share a center",
	Fields: []sim.EventField{
		sim.Subject("a", "asteroid"), sim.Subject("b", "asteroid"),
		sim.Given(sim.Number("nx", "")), sim.Given(sim.Number("ny", "")),
	},
	Details: []sim.EventField{
		sim.After("a_x", "a.x"), sim.After("a_y", "a.y"),
		sim.After("b_x", "b.x"), sim.After("b_y", "b.y"),
		sim.Given(param.Param{Name: "vertex_of", Type: param.Choice, Choices: vertexOwners}),
		sim.Given(sim.Number("vertex_x", "")), sim.Given(sim.Number("vertex_y", "")),
	},
}

func explainCollide(e sim.Event) sim.Reason {
	owner, other := e.Name("a"), e.Name("b")
	reason := sim.Reason{What: owner + " collides with " + other, Rule: "collides", Also: []string{"move"}}
	switch e.Get("vertex_of") {
	case vertexOwners[noOwner]:
		reason.Because = "their edges cross, though no vertex of either is in the other"
		return reason
	case vertexOwners[ownerB]:
		owner, other = other, owner
	}
	reason.Because = fmt.Sprintf("the vertex (%s,%s) of %s is inside %s or on its boundary",
		decimal.Plain(e.Number("vertex_x")), decimal.Plain(e.Number("vertex_y")), owner, other)
	return reason
}

func explainFinish(e sim.Event) string {
	if e.Get("outcome") == collided {
		return "there was a collision, and stop_on_collision is true"
	}
	return sim.ExplainMaxSteps(e, maxSteps)
}

func wordings() map[string]sim.Wording {
	return map[string]sim.Wording{sim.DefaultWording: {
		"roster": {Func: func(dst []byte, e sim.Event) ([]byte, error) {
			return sim.AppendRoster(dst, e.World(), Asteroid), nil
		}},
		"collide": {Template: "Time {time}: {a} at ({a_x},{a_y}) collides with {b} at ({b_x},{b_y})"},
		"finish": {Func: func(dst []byte, e sim.Event) ([]byte, error) {
			collisions := "no collisions"
			if n := e.World().Count("collide"); n > 0 {
				collisions = words.Count(n, "collision")
			}
			return fmt.Appendf(dst, "Time %d: Simulation ended with %s", e.Time(), collisions), nil
		}},
	}}
}
