package asteroids

import (
	"fmt"

	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/geom"
	"simrepl/sim/words"
)

const eventCollide sim.EventID = 0

// vertexOwners says whose vertex was found in the other asteroid.
var vertexOwners = []string{"a", "b", "neither"}

func events() []*sim.EventKind {
	return []*sim.EventKind{eventCollide: {
		Name: "collide", Explain: explainCollide, Public: 4,
		Doc: "two asteroids begin to collide; nx, ny is the unit vector from a's center to b's, or 0, 0 if they share a center",
		Fields: []sim.Param{
			sim.BodyParam("a", "asteroid"), sim.BodyParam("b", "asteroid"), {Name: "nx"}, {Name: "ny"},
			{Name: "a_x"}, {Name: "a_y"}, {Name: "b_x"}, {Name: "b_y"},
			{Name: "vertex_of", Type: sim.Choice, Choices: vertexOwners}, {Name: "vertex_x"}, {Name: "vertex_y"},
		},
	}}
}

// witness returns a vertex of one asteroid that is in the other, and its position in vertexOwners.
func (g *engine) witness(a, b int) (owner float64, vertex geom.Point) {
	outlines := [2]geom.Placed{g.placed(a), g.placed(b)}
	for i, outline := range outlines {
		if at, ok := outline.VertexIn(outlines[1-i]); ok {
			return float64(i), outline.Shape.Vertices()[at].Add(outline.Offset)
		}
	}
	return 2, geom.Point{}
}

func explainCollide(e sim.Event) sim.Reason {
	poker, poked := e.Name("a"), e.Name("b")
	reason := sim.Reason{What: poker + " collides with " + poked, Rule: "collides", Also: []string{"move"}}
	switch e.Get("vertex_of") {
	case "neither":
		reason.Because = "their edges cross, though no vertex of either is in the other"
		return reason
	case "b":
		poker, poked = poked, poker
	}
	reason.Because = fmt.Sprintf("the vertex (%s,%s) of %s is inside %s or on its boundary",
		decimal.Plain(e.Number("vertex_x")), decimal.Plain(e.Number("vertex_y")), poker, poked)
	return reason
}

func explainFinish(e sim.Event) string {
	if e.Get("outcome") == collided {
		return "there was a collision, and stop_on_collision is true"
	}
	return fmt.Sprintf("time %d >= max_steps %s", e.Time(), decimal.Plain(e.Value(ruleMaxSteps)))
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
