package geom_test

import (
	"math"
	"slices"
	"testing"

	"simrepl/sim/geom"
	. "simrepl/sim/internal/geomtest"
)

func TestKnownPairs(t *testing.T) {
	for _, c := range SharedCases(t, "convex-pairs.txt") {
		a := geom.Placed{Shape: Polygon(t, ParsePoints(t, c[4]))}
		b := geom.Placed{Shape: Polygon(t, ParsePoints(t, c[5]))}
		for rule, want := range map[geom.Rule]bool{geom.OverlapRule: c[2] != "apart", geom.VertexRule: c[3] != "none"} {
			if a.Collides(b, rule) != want || b.Collides(a, rule) != want {
				t.Errorf("%s, rule %d: want %v", c[0], rule, want)
			}
		}
	}
}

func TestKnownPoints(t *testing.T) {
	for _, c := range SharedCases(t, "convex-points.txt") {
		p := geom.Placed{Shape: Polygon(t, ParsePoints(t, c[3]))}
		if got := p.Contains(ParsePoints(t, c[2])[0]); got != (c[1] != "outside") {
			t.Errorf("%s: Contains = %v for a point %s", c[0], got, c[1])
		}
	}
}

func TestOnlyOverlapCatchesAPlus(t *testing.T) {
	wide := geom.Placed{Shape: Polygon(t, Points(-3, -1, 3, -1, 3, 1, -3, 1))}
	tall := geom.Placed{Shape: Polygon(t, Points(-1, -3, 1, -3, 1, 3, -1, 3))}
	if wide.Collides(tall, geom.VertexRule) || !wide.Collides(tall, geom.OverlapRule) {
		t.Error("want a collision under the overlap rule alone")
	}
}

func TestOrientIsExact(t *testing.T) {
	r := Seeded(3)
	scale := func() float64 { return Pick(r, 1, 1, 0.1, 1e14, 1e-20, 1e-150, 1e-160, 1e-300, 5e-324) }
	for range 20_000 {
		unit := scale()
		a, b := Lattice(r, 9).Scale(Pick(r, unit, unit, scale())), Lattice(r, 9).Scale(unit)
		c := a.Add(b.Sub(a).Scale(Pick(r, 0, 1, 0.5, 2, -1, r.Float64())))
		c.X = math.Nextafter(c.X, Pick(r, c.X, c.X, -1e99, 1e99))
		if got, want := geom.Orient(a, b, c), modelOrient(a, b, c); got != want {
			t.Fatalf("orient(%v, %v, %v) = %d, want %d", a, b, c, got, want)
		}
	}
}

func TestPlacedEqualsTheModel(t *testing.T) {
	r, touches := Seeded(4), 0
	for range 4000 {
		unit := Pick(r, 1, 1, 1, 0.1, 0.1, 0.03, 1e-160, 1e12)
		origin := Lattice(r, 1).Scale(Pick(r, 0, 0, 0, 0.7, 1e9, 1e15))
		place := func() geom.Placed {
			return geom.Placed{RandomShape(r, unit*Pick(r, 1, 1, 1, 1, 1e-3, 9)), origin.Add(Lattice(r, 2).Scale(unit))}
		}
		a, b := place(), place()
		as, bs := modelOutline(a), modelOutline(b)
		wantIndex, aInB := modelVertexIn(as, bs)
		_, bInA := modelVertexIn(bs, as)
		if index, ok := a.VertexIn(b); index != wantIndex || ok != aInB {
			t.Fatalf("%v.VertexIn(%v) = %d, %v; want %d, %v", as, bs, index, ok, wantIndex, aInB)
		}
		for rule, want := range []bool{aInB || bInA, aInB || bInA || modelEdgesCross(as, bs)} {
			if a.Collides(b, geom.Rule(rule)) != want || b.Collides(a, geom.Rule(rule)) != want {
				t.Fatalf("%v and %v, rule %d: want %v", as, bs, rule, want)
			}
		}
		if a.Bounds() != boundsOf(as) {
			t.Fatalf("Bounds of %v = %v", as, a.Bounds())
		}
		for range 3 {
			u, v := Pick(r, as...), Pick(r, as...)
			p := Pick(r, u, geom.Point{u.X, v.Y}, u.Add(v).Scale(0.5))
			if got := a.Contains(p); got != modelContains(as, p) {
				t.Fatalf("%v.Contains(%v) = %v", as, p, got)
			}
		}
		if slices.ContainsFunc(as, func(p geom.Point) bool { return modelOnEdge(bs[0], bs[1], p) }) {
			touches++
		}
	}
	if touches < 200 {
		t.Errorf("only %d exact touches", touches)
	}
}

func TestLargePolygonsTouchAtOnePoint(t *testing.T) {
	shape := Polygon(t, Regular(geom.MaxVertices, 1024))
	tip, opposite := shape.Vertices()[0], shape.Vertices()[geom.MaxVertices/2]
	a, b := geom.Placed{Shape: shape}, geom.Placed{shape, tip.Sub(opposite)}
	if index, ok := b.VertexIn(a); index != geom.MaxVertices/2 || !ok || !a.Collides(b, geom.OverlapRule) {
		t.Errorf("VertexIn = %d, %v", index, ok)
	}
	for distance, want := range map[float64]bool{2047.999: true, 2048.001: false} {
		b.Offset = geom.Point{0.6, 0.8}.Scale(distance)
		if a.Collides(b, geom.VertexRule) != want || a.Collides(b, geom.OverlapRule) != want {
			t.Errorf("at distance %v: want %v", distance, want)
		}
	}
}
