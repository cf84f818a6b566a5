package geom

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// This file holds the slow, plain models that the tests compare with, and their random inputs.

func modelOrient(a, b, c Point) int {
	diff := func(u, v float64) *big.Rat {
		r := new(big.Rat).SetFloat64(u)
		return r.Sub(r, new(big.Rat).SetFloat64(v))
	}
	left, right := diff(b.X, a.X), diff(b.Y, a.Y)
	return left.Mul(left, diff(c.Y, a.Y)).Cmp(right.Mul(right, diff(c.X, a.X)))
}

func modelOutline(p Placed) []Point {
	var outline []Point
	for _, v := range p.Shape.Vertices() {
		outline = append(outline, v.Add(p.Offset))
	}
	return outline
}

func modelOnEdge(a, b, p Point) bool {
	return Box{a, a}.Union(Box{b, b}).Contains(p) && modelOrient(a, b, p) == 0
}

// modelContains casts its ray upward, unlike Contains.
func modelContains(outline []Point, p Point) bool {
	inside := false
	for i, a := range outline {
		b := outline[(i+1)%len(outline)]
		if modelOnEdge(a, b, p) {
			return true
		}
		if a.X > b.X {
			a, b = b, a
		}
		if a.X <= p.X && p.X < b.X && modelOrient(a, b, p) < 0 {
			inside = !inside
		}
	}
	return inside
}

func modelVertexIn(a, b []Point) (int, bool) {
	for i, v := range a {
		if modelContains(b, v) {
			return i, true
		}
	}
	return 0, false
}

func modelEdgesCross(a, b []Point) bool {
	for i, s := range a {
		for j, u := range b {
			t, v := a[(i+1)%len(a)], b[(j+1)%len(b)]
			if boundsOf([]Point{s, t}).Touches(boundsOf([]Point{u, v})) &&
				modelOrient(s, t, u)*modelOrient(s, t, v) < 0 && modelOrient(u, v, s)*modelOrient(u, v, t) < 0 {
				return true
			}
		}
	}
	return false
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 7)) }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func uniform(r *rand.Rand, low, high float64) float64 { return low + float64(r.Float64()*(high-low)) }

// lattice returns a point with whole coordinates from -n to n.
func lattice(r *rand.Rand, n int) Point {
	return Point{float64(r.IntN(2*n+1) - n), float64(r.IntN(2*n+1) - n)}
}

func points(coordinates ...float64) []Point {
	var ps []Point
	for i := 0; i < len(coordinates); i += 2 {
		ps = append(ps, Point{coordinates[i], coordinates[i+1]})
	}
	return ps
}

func polygon(t testing.TB, vertices []Point) *Polygon {
	t.Helper()
	p, err := NewPolygon(vertices)
	if err != nil {
		t.Fatalf("NewPolygon(%v): %v", vertices, err)
	}
	return p
}

func regular(n int, radius float64) []Point {
	vertices := make([]Point, n)
	for i := range vertices {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		vertices[i] = Point{cos, sin}.Scale(radius)
	}
	return vertices
}

// subdivided cuts every edge into parts, at rounded points that may dent it.
func subdivided(vertices []Point, parts int) []Point {
	var out []Point
	for i, a := range vertices {
		edge := vertices[(i+1)%len(vertices)].Sub(a)
		for k := range parts {
			out = append(out, a.Add(edge.Scale(float64(k)/float64(parts))))
		}
	}
	return out
}

// randomShape returns a polygon a few units wide, mostly on a lattice so that exact touches are common.
func randomShape(r *rand.Rand, unit float64) *Polygon {
	for {
		var vertices []Point
		if r.IntN(6) == 0 {
			vertices = regular(3+r.IntN(40), uniform(r, 1, 4))
		} else {
			for range 3 + r.IntN(3) {
				vertices = append(vertices, lattice(r, 3))
			}
		}
		for i := range vertices {
			vertices[i] = vertices[i].Scale(unit)
		}
		if r.IntN(4) == 0 {
			vertices = subdivided(vertices, pick(r, 2, 3, 7))
		}
		if p, err := NewPolygon(vertices); err == nil {
			return p
		}
	}
}
