// Package asteroids is Asteroids: convex polygons drift in straight lines until they collide.
package asteroids

import (
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/records"
)

// Asteroid is the one kind of body.
const Asteroid sim.KindID = 0

// Moving is the one state of an asteroid that is in play.
const Moving sim.State = 0

const (
	collided = "collision"
	timeIsUp = "time"
)

// Game describes Asteroids.
var Game = sim.Define(&sim.Game{
	Name:          "asteroids",
	Doc:           "Asteroids: convex polygons drift in straight lines until they collide",
	Bodies:        []*sim.BodyKind{Asteroid: asteroidKind()},
	Rules:         rules(),
	Events:        events(),
	Outcomes:      []string{collided, timeIsUp},
	ExplainFinish: explainFinish,
	Wordings:      wordings(),
	Files:         []*sim.File{asteroidsFile()},
	Look:          look(),
	NewEngine:     newEngine,
})

// Outline returns a Valid asteroid's polygon where it is now.
func Outline(b sim.Body) geom.Placed { return engineOf(b.World()).placed(b.ID()) }

func readMotion(b sim.Body) *motion { return engineOf(b.World()).motions.At(b.ID()) }
func editMotion(b sim.Body) *motion { return engineOf(b.World()).steer(b.ID()) }

func vertices(b sim.Body) []geom.Point {
	outline := Outline(b)
	points := make([]geom.Point, len(outline.Shape.Vertices()))
	for i, p := range outline.Shape.Vertices() {
		points[i] = p.Add(outline.Offset)
	}
	return points
}

func asteroidKind() *sim.BodyKind {
	center := func(axis string) sim.Param {
		return sim.Param{Name: axis, Optional: true, Doc: "the " + axis + " of its center, the mean of the vertices; setting it moves the asteroid"}
	}
	return &sim.BodyKind{
		Name: "asteroid", Plural: "asteroids", Doc: "a convex polygon that drifts",
		Example: `w:add_asteroid{name = "Shard", vertices = {{0, 0}, {60, 10}, {20, 50}}, dx = 2, dy = 1}`,
		States:  []string{Moving: "moving"},
		Moves:   true, Moving: Moving,
		Fields: []*sim.Field{
			{
				Param:   sim.Param{Name: "vertices", Type: sim.Points, Doc: "its corners where they are now, in either winding"},
				Get:     func(b sim.Body) any { return vertices(b) },
				Prepare: func(_ sim.Body, points any) (any, error) { return geom.NewPolygon(points.([]geom.Point)) },
				Set:     func(b sim.Body, shape any) { engineOf(b.World()).reshape(b.ID(), shape.(*geom.Polygon)) },
				Places:  true,
			},
			{
				Param:     center("x"),
				GetNumber: func(b sim.Body) float64 { return engineOf(b.World()).coordinate(b.ID(), xAxis) },
				SetNumber: func(b sim.Body, x float64) { engineOf(b.World()).setCoordinate(b.ID(), xAxis, x) },
			},
			{
				Param:     center("y"),
				GetNumber: func(b sim.Body) float64 { return engineOf(b.World()).coordinate(b.ID(), yAxis) },
				SetNumber: func(b sim.Body, y float64) { engineOf(b.World()).setCoordinate(b.ID(), yAxis, y) },
			},
			sim.NumberField(sim.DX, readMotion, editMotion, func(m *motion) *float64 { return &m.velocity.X }),
			sim.NumberField(sim.DY, readMotion, editMotion, func(m *motion) *float64 { return &m.velocity.Y }),
		},
		Methods: methods(),
	}
}

func methods() []*sim.Function {
	self := sim.BodyParam("asteroid", "asteroid")
	return []*sim.Function{{
		Name: "move", Params: []sim.Param{self, {Name: "dx"}, {Name: "dy"}}, Effect: sim.Edits,
		Doc:     "moves it by (dx, dy), whatever its own speed",
		Example: "w.asteroids[1]:move(10, -5)",
		Run: func(a sim.Args) any {
			engineOf(a.Body.World()).shift(a.Body.ID(), a.Point)
			return nil
		},
	}, {
		Name: "contains", Params: []sim.Param{self, {Name: "x"}, {Name: "y"}}, Result: sim.Verdict,
		Doc:     "true if the point is inside it or on its boundary",
		Example: "local a = w.asteroids[1]; print(a:contains(a.x, a.y))",
		Run:     func(a sim.Args) any { return Outline(a.Body).Contains(a.Point) },
	}, {
		Name: "collides", Params: []sim.Param{self, sim.BodyParam("other", "asteroid")}, Result: sim.Verdict,
		Doc:     "true if it collides with another now, by the built-in test that the rule collision names",
		Example: "print(w.asteroids[1]:collides(w.asteroids[2]))",
		Run:     runCollides,
	}}
}

func asteroidsFile() *sim.File {
	return &sim.File{
		Format: &records.Format{
			Name: "asteroids", Point: "vertex", PointType: records.Number, MinPoints: 3, MaxPoints: 10_000,
			Columns: []records.Column{{Name: "name", Type: records.Text}, sim.NumberColumn("dx"), sim.NumberColumn("dy")},
		},
		Prompt: "Enter the name of the asteroids file ==> ",
		Kind:   Asteroid,
		Load: func(w *sim.World, r *records.Record) error {
			shape, err := geom.NewPolygon(r.Points)
			if err != nil {
				return err
			}
			g, id := engineOf(w), w.NewBody(Asteroid, r.Texts[0]).ID()
			g.reshape(id, shape)
			g.steer(id).velocity = geom.Point{X: r.Numbers[1], Y: r.Numbers[2]}
			return nil
		},
		Save: func(b sim.Body, r *records.Record) error {
			r.Texts[0], r.Numbers[1], r.Numbers[2], r.Points = b.Name(), b.Velocity().X, b.Velocity().Y, vertices(b)
			return nil
		},
	}
}
