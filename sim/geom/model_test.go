package geom_test

import (
	"math/big"

	"simrepl/sim/geom"
)

// This file holds the slow, plain models that the tests compare with.

func modelOrient(a, b, c geom.Point) int {
	diff := func(u, v float64) *big.Rat {
		r := new(big.Rat).SetFloat64(u)
		return r.Sub(r, new(big.Rat).SetFloat64(v))
	}
	left, right := diff(b.X, a.X), diff(b.Y, a.Y)
	return left.Mul(left, diff(c.Y, a.Y)).Cmp(right.Mul(right, diff(c.X, a.X)))
}

func modelOutline(p geom.Placed) []geom.Point {
	var outline []geom.Point
	for _, v := range p.Shape.Vertices() {
		outline = append(outline, v.Add(p.Offset))
	}
	return outline
}

func modelOnEdge(a, b, p geom.Point) bool {
	return geom.Box{a, a}.Union(geom.Box{b, b}).Contains(p) && modelOrient(a, b, p) == 0
}

// modelContains casts its ray upward, unlike Contains.
func modelContains(outline []geom.Point, p geom.Point) bool {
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

func modelVertexIn(a, b []geom.Point) (int, bool) {
	for i, v := range a {
		if modelContains(b, v) {
			return i, true
		}
	}
	return 0, false
}

func modelEdgesCross(a, b []geom.Point) bool {
	for i, s := range a {
		for j, u := range b {
			t, v := a[(i+1)%len(a)], b[(j+1)%len(b)]
			if boundsOf([]geom.Point{s, t}).Touches(boundsOf([]geom.Point{u, v})) &&
				modelOrient(s, t, u)*modelOrient(s, t, v) < 0 && modelOrient(u, v, s)*modelOrient(u, v, t) < 0 {
				return true
			}
		}
	}
	return false
}

func boundsOf(points []geom.Point) geom.Box {
	b := geom.Around(points[0], 0)
	for _, p := range points {
		b = b.Union(geom.Around(p, 0))
	}
	return b
}
