// Package asteroids is Asteroids: convex polygons drift in straight lines until they collide.
package asteroids

import (
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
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
var Game = sim.MustDefine(&sim.Game{
	Name:   "asteroids",
	Doc:    "Asteroids: convex polygons drift in straight lines until they collide",
	Bodies: []*sim.BodyKind{Asteroid: asteroidKind()},
	Stores: []sim.AnyStore{
		shapes, centers, motions, pins[xAxis], pins[yAxis], largestCoordinate, touching, lastCollision, finder,
	},
	Files: []*sim.File{{
		Kind:    Asteroid,
		Columns: sim.Columns("name", "dx", "dy"),
		Points:  &sim.FilePoints{Field: "vertices", Name: "vertex", Min: 3, Max: geom.MaxVertices},
	}},
	Rules:    []*sim.Rule{collision, stopOnCollision, maxSteps, width, height, &move.Rule, &collides.Rule},
	Events:   []*sim.EventKind{collideEvent},
	Outcomes: []string{collided, timeIsUp},
	Wordings: wordings(),
	Look:     look(),

	Start:         checkPairs,
	Step:          step,
	Outcome:       outcome,
	ExplainFinish: explainFinish,
	Loaded:        resetFinder,
})

// Outline returns a Valid asteroid's polygon where it is now.
func Outline(b sim.Body) geom.Placed { return outline(sim.StepOf(b.World()), b.ID()) }

func asteroidKind() *sim.BodyKind {
	return &sim.BodyKind{
		Name: "asteroid", Doc: "a convex polygon that drifts",
		Example: `w:add_asteroid{name = "Shard", vertices = {{0, 0}, {60, 10}, {20, 50}}, dx = 2, dy = 1}`,
		States:  []string{Moving: "moving"},
		Moves:   true, Moving: Moving,
		Fields: []*sim.Field{
			verticesField(),
			centerField("x", xAxis),
			centerField("y", yAxis),
			motions.Field(sim.DX, func(m *motion) *float64 { return &m.velocity.X }),
			motions.Field(sim.DY, func(m *motion) *float64 { return &m.velocity.Y }),
		},
		Methods:  []*sim.Function{moveMethod.Builtin, containsMethod.Builtin, collidesMethod.Builtin},
		Removing: noteChanged,
	}
}

func verticesField() *sim.Field {
	return &sim.Field{
		Param: param.Param{
			Name: "vertices", Type: param.Points, Doc: "its corners where they are now, in either winding",
		},
		Places: true,
		Get: func(s *sim.Step, id int) any {
			placed := outline(s, id)
			points := make([]geom.Point, len(placed.Shape.Vertices()))
			for i, p := range placed.Shape.Vertices() {
				points[i] = p.Add(placed.Offset)
			}
			return points
		},
		Prepare: func(_ *sim.Step, _ int, points any) (any, error) { return geom.NewPolygon(points.([]geom.Point)) },
		Set:     func(s *sim.Step, id int, shape any) { reshape(s, id, shape.(*geom.Polygon)) },
	}
}

func centerField(name string, a axis) *sim.Field {
	p := sim.Number(name, "the "+name+" of its center, the mean of the vertices; setting it moves the asteroid")
	p.Optional = true
	return &sim.Field{
		Param:     p,
		GetNumber: func(s *sim.Step, id int) float64 { return coordinate(s, id, a) },
		SetNumber: func(s *sim.Step, id int, x float64) { setCoordinate(s, id, a, x) },
	}
}
