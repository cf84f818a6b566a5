// Package geomtest makes points and polygons for tests.
package geomtest

import (
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"simrepl/sim/geom"
	"simrepl/sim/testenv"
)

// Seeded returns a generator that gives the same numbers on every run.
func Seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 7)) }

// Pick returns one of the choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Uniform returns a number from low to high.
func Uniform(r *rand.Rand, low, high float64) float64 { return low + float64(r.Float64()*(high-low)) }

// Lattice returns a point with whole coordinates from -n to n.
func Lattice(r *rand.Rand, n int) geom.Point {
	return geom.Point{X: float64(r.IntN(2*n+1) - n), Y: float64(r.IntN(2*n+1) - n)}
}

// Points makes a point of each two coordinates.
func Points(coordinates ...float64) []geom.Point {
	var ps []geom.Point
	for i := 0; i < len(coordinates); i += 2 {
		ps = append(ps, geom.Point{X: coordinates[i], Y: coordinates[i+1]})
	}
	return ps
}

// Polygon returns the polygon with the given vertices, or fails the test.
func Polygon(t testing.TB, vertices []geom.Point) *geom.Polygon {
	t.Helper()
	p, err := geom.NewPolygon(vertices)
	if err != nil {
		t.Fatalf("NewPolygon(%v): %v", vertices, err)
	}
	return p
}

// Regular returns the vertices of a regular polygon around the origin.
func Regular(n int, radius float64) []geom.Point {
	vertices := make([]geom.Point, n)
	for i := range vertices {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		vertices[i] = geom.Point{X: cos, Y: sin}.Scale(radius)
	}
	return vertices
}

// Subdivided cuts every edge into parts, at rounded points that may dent it.
func Subdivided(vertices []geom.Point, parts int) []geom.Point {
	var out []geom.Point
	for i, a := range vertices {
		edge := vertices[(i+1)%len(vertices)].Sub(a)
		for k := range parts {
			out = append(out, a.Add(edge.Scale(float64(k)/float64(parts))))
		}
	}
	return out
}

// RandomShape returns a polygon a few units wide, mostly on a lattice so that exact touches are common.
func RandomShape(r *rand.Rand, unit float64) *geom.Polygon {
	for {
		var vertices []geom.Point
		if r.IntN(6) == 0 {
			vertices = Regular(3+r.IntN(40), Uniform(r, 1, 4))
		} else {
			for range 3 + r.IntN(3) {
				vertices = append(vertices, Lattice(r, 3))
			}
		}
		for i := range vertices {
			vertices[i] = vertices[i].Scale(unit)
		}
		if r.IntN(4) == 0 {
			vertices = Subdivided(vertices, Pick(r, 2, 3, 7))
		}
		if p, err := geom.NewPolygon(vertices); err == nil {
			return p
		}
	}
}

// SharedCases returns the fields of each case in a file of known answers.
func SharedCases(t *testing.T, name string) (cases [][]string) {
	text, err := os.ReadFile(testenv.Shared(t, "geometry/"+name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "#") {
			cases = append(cases, strings.Split(line, "|"))
		}
	}
	if len(cases) == 0 {
		t.Fatalf("no cases in %s", name)
	}
	return cases
}

// ParsePoints reads coordinates with spaces between them.
func ParsePoints(t *testing.T, text string) []geom.Point {
	var coordinates []float64
	for word := range strings.FieldsSeq(text) {
		v, err := strconv.ParseFloat(word, 64)
		if err != nil {
			t.Fatal(err)
		}
		coordinates = append(coordinates, v)
	}
	return Points(coordinates...)
}
