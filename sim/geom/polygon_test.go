package geom_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"simrepl/sim/geom"
	. "simrepl/sim/internal/geomtest"
)

func TestNewPolygonRefuses(t *testing.T) {
	const crosses = "the outline crosses itself at or after the edge to "
	for _, c := range []struct {
		vertices []geom.Point
		want     string
	}{
		{nil, "a polygon needs at least three vertices, got 0"},
		{Points(0, 0, 1, 1), "a polygon needs at least three vertices, got 2"},
		{Regular(10_001, 1), "a polygon may have at most 10,000 vertices, got 10001"},
		{Points(0, 0, math.NaN(), 0, 0, 1), "vertex 2 (NaN,0) is not within the limit of ±1e15"},
		{Points(0, 0, 1, 0, 0, 2e15), "vertex 3 (0,2e+15) is not within the limit of ±1e15"},
		{Points(0, 0, 4, 0, 4, 0, 0, 4), "repeated vertex: vertex 3 (4,0) is the same as vertex 2"},
		{Points(0, 0, 4, 0, 0, 4, 0, 0), "repeated vertex: vertex 4 (0,0) is the same as vertex 1; leave it out"},
		{Points(0, 0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4), "repeated vertex: vertex 4 (0,0) is the same as vertex 1"},
		{Points(0, 0, 1, 1, 2, 2), "the polygon has no area"},
		{Points(0, 5, 2, 5, 1, 5, 3, 5), "the polygon has no area"},
		{Points(0.1, 0.3, 0.2, 0.6, 0.3, 0.9), "the polygon has no area"},
		{Points(0, 0, 4, 0, 4, 4, 2, 1, 0, 4), "the polygon is not convex: it has a dent at vertex 4 (2,1)"},
		{Points(2, 1e-9, 4, 0, 4, 4, 0, 4, 0, 0), "the polygon is not convex: it has a dent at vertex 1 (2,1e-09)"},
		{Points(0, 0, 4e-200, 0, 1e-200, 1e-200, 0, 4e-200), "the polygon is not convex: it has a dent at vertex 3"},
		{Points(0, 0, 4, 4, 4, 0, 0, 4), crosses + "vertex 2 (4,4)"},
		{Points(0, 10, 6, -8, -9, 3, 9, 3, -6, -8), crosses + "vertex 2 (6,-8)"},
		{Points(0, 0, 3, 0, 1, 0, 4, 0, 0, 4), "the outline crosses itself: it doubles back to vertex 3 (1,0)"},
	} {
		if _, err := geom.NewPolygon(c.vertices); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestManyTinyDentsMakeALargeOne(t *testing.T) {
	vertices := Points(1, 2, 0, 2)
	for i := range 9000 {
		x := float64(i) / 9000
		vertices = append(vertices, geom.Point{x, 1 + 1e-9*x*(1-x)})
	}
	_, err := geom.NewPolygon(append(vertices, geom.Point{1, 1}))
	if err == nil || !strings.Contains(err.Error(), "dent") {
		t.Errorf("got %v, want a dent", err)
	}
}

func TestNewPolygonAccepts(t *testing.T) {
	for _, vertices := range [][]geom.Point{
		Points(0, 0, 2, 0, 4, 0, 4, 4, 0, 4, 0, 2),
		Points(0, 0, 1, 0, 0.5, 1e-20),
		Points(1e15-1, 1e15-1, 1e15, 1e15-1, 1e15, 1e15),
		Points(0, 0, 5e-324, 0, 0, 5e-324),
		Points(0, 0.3, 1, 0.30000000000000004, 2, 0.3, 1, 1),
		Regular(geom.MaxVertices, 1),
		Subdivided(Regular(5, 1), 2000),
	} {
		Polygon(t, vertices)
		slices.Reverse(vertices)
		Polygon(t, vertices)
	}
}

func TestComputedPointsOnEdgesAreForgiven(t *testing.T) {
	r := Seeded(1)
	for range 3000 {
		vertices, origin := Regular(3+r.IntN(5), 1), Lattice(r, 9).Scale(Pick(r, 0, 0.1, 1e3, 1e9))
		u, v := geom.Point{Uniform(r, 1, 9), Uniform(r, -1, 1)}, geom.Point{Uniform(r, -0.5, 0.5), Uniform(r, 1, 9)}
		for i, p := range vertices {
			vertices[i] = origin.Add(geom.Point{u.Dot(p), v.Dot(p)})
		}
		Polygon(t, Subdivided(vertices, 2+r.IntN(9)))
	}
}

func TestPolygonKeepsItsOwnVertices(t *testing.T) {
	for _, n := range []int{3, 4, 5, 8, 9, 13, 100} {
		given := Regular(n, 3)
		p, want := Polygon(t, given), slices.Clone(given)
		clear(given)
		var sum geom.Point
		bounds := geom.Box{want[0], want[0]}
		for _, v := range want {
			sum, bounds = sum.Add(v), bounds.Union(geom.Around(v, 0))
		}
		center := (geom.Point{sum.X / float64(n), sum.Y / float64(n)})
		if p.Center() != center || p.Bounds() != bounds {
			t.Errorf("%d vertices: center %v, bounds %v; want %v, %v", n, p.Center(), p.Bounds(), center, bounds)
		}
		if !slices.Equal(p.Vertices(), want) {
			t.Errorf("got %v, want %v", p.Vertices(), want)
		}
	}
}

// modelConvex reports whether distinct vertices, not all on a line, are all on one side of every edge.
func modelConvex(vertices []geom.Point) bool {
	sides := map[int]bool{}
	for i, a := range vertices {
		b := vertices[(i+1)%len(vertices)]
		for j, c := range vertices {
			if j != i && c == a || c != a && c != b && modelOnEdge(a, b, c) {
				return false
			}
			sides[modelOrient(a, b, c)] = true
		}
	}
	return sides[1] != sides[-1]
}

// checkJudgement takes each two bytes as a vertex. On so coarse a lattice nothing is within rounding error.
func checkJudgement(t *testing.T, data []byte, exponent int8) {
	var vertices []geom.Point
	for i := 0; i+1 < min(len(data), 24); i += 2 {
		vertices = append(vertices,
			geom.Point{float64(int8(data[i])), float64(int8(data[i+1]))}.Scale(math.Ldexp(1, 4*int(exponent)-468)))
	}
	if _, err := geom.NewPolygon(vertices); (err == nil) != modelConvex(vertices) {
		t.Fatalf("NewPolygon(%v): %v", vertices, err)
	}
}

func TestNewPolygonEqualsTheModel(t *testing.T) {
	r := Seeded(2)
	for range 5000 {
		data := make([]byte, 2*(3+r.IntN(4)))
		for i := range data {
			data[i] = byte(r.IntN(4))
		}
		checkJudgement(t, data, Pick[int8](r, 117, 117, 117, -128))
	}
}

func FuzzNewPolygon(f *testing.F) {
	f.Add([]byte{0, 0, 4, 0, 4, 4, 0, 4}, int8(117), 1.0, 0.5)
	f.Add([]byte{0, 0, 2, 0, 4, 0, 2, 1, 2, 5}, int8(-100), math.Inf(1), 5e-324)
	f.Fuzz(func(t *testing.T, data []byte, exponent int8, x, y float64) {
		checkJudgement(t, data, exponent)
		p, err := geom.NewPolygon(Points(0, 0, 1, 0, x, y, 0, 1))
		for i := 0; err == nil && i < 4; i++ {
			if v := p.Vertices()[i]; !(geom.Placed{Shape: p}).Contains(v) {
				t.Errorf("%v does not contain %v", p.Vertices(), v)
			}
		}
	})
}
