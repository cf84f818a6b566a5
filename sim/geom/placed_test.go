package geom

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"simrepl/sim/testenv"
)

// sharedCases returns the fields of each case in a file of known answers.
func sharedCases(t *testing.T, name string) (cases [][]string) {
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

func parsePoints(t *testing.T, text string) []Point {
	var coordinates []float64
	for word := range strings.FieldsSeq(text) {
		v, err := strconv.ParseFloat(word, 64)
		if err != nil {
			t.Fatal(err)
		}
		coordinates = append(coordinates, v)
	}
	return points(coordinates...)
}

func TestKnownPairs(t *testing.T) {
	for _, c := range sharedCases(t, "convex-pairs.txt") {
		a, b := Placed{Shape: polygon(t, parsePoints(t, c[4]))}, Placed{Shape: polygon(t, parsePoints(t, c[5]))}
		for rule, want := range map[Rule]bool{OverlapRule: c[2] != "apart", VertexRule: c[3] != "none"} {
			f := field{bodies: []Mover{{a, Point{1, 2}}, {b, Point{1, 2}}}}
			if a.Collides(b, rule) != want || b.Collides(a, rule) != want || (len(f.colliding(rule)) == 1) != want {
				t.Errorf("%s, rule %d: want %v", c[0], rule, want)
			}
		}
	}
}

func TestKnownPoints(t *testing.T) {
	for _, c := range sharedCases(t, "convex-points.txt") {
		p := Placed{Shape: polygon(t, parsePoints(t, c[3]))}
		if got := p.Contains(parsePoints(t, c[2])[0]); got != (c[1] != "outside") {
			t.Errorf("%s: Contains = %v for a point %s", c[0], got, c[1])
		}
	}
}

func TestOnlyOverlapCatchesAPlus(t *testing.T) {
	wide := Placed{Shape: polygon(t, points(-3, -1, 3, -1, 3, 1, -3, 1))}
	tall := Placed{Shape: polygon(t, points(-1, -3, 1, -3, 1, 3, -1, 3))}
	if wide.Collides(tall, VertexRule) || !wide.Collides(tall, OverlapRule) {
		t.Error("want a collision under the overlap rule alone")
	}
}

func TestOrientIsExact(t *testing.T) {
	r := seeded(3)
	scale := func() float64 { return pick(r, 1, 1, 0.1, 1e14, 1e-20, 1e-150, 1e-160, 1e-300, 5e-324) }
	for range 20_000 {
		unit := scale()
		a, b := lattice(r, 9).Scale(pick(r, unit, unit, scale())), lattice(r, 9).Scale(unit)
		c := a.Add(b.Sub(a).Scale(pick(r, 0, 1, 0.5, 2, -1, r.Float64())))
		c.X = math.Nextafter(c.X, pick(r, c.X, c.X, -1e99, 1e99))
		if got, want := orient(a, b, c), modelOrient(a, b, c); got != want {
			t.Fatalf("orient(%v, %v, %v) = %d, want %d", a, b, c, got, want)
		}
	}
}

func TestPlacedEqualsTheModel(t *testing.T) {
	r, touches := seeded(4), 0
	for range 4000 {
		unit := pick(r, 1, 1, 1, 0.1, 0.1, 0.03, 1e-160, 1e12)
		origin := lattice(r, 1).Scale(pick(r, 0, 0, 0, 0.7, 1e9, 1e15))
		place := func() Placed {
			return Placed{randomShape(r, unit*pick(r, 1, 1, 1, 1, 1e-3, 9)), origin.Add(lattice(r, 2).Scale(unit))}
		}
		a, b := place(), place()
		as, bs := modelOutline(a), modelOutline(b)
		wantIndex, aInB := modelVertexIn(as, bs)
		_, bInA := modelVertexIn(bs, as)
		if index, ok := a.VertexIn(b); index != wantIndex || ok != aInB {
			t.Fatalf("%v.VertexIn(%v) = %d, %v; want %d, %v", as, bs, index, ok, wantIndex, aInB)
		}
		for rule, want := range []bool{aInB || bInA, aInB || bInA || modelEdgesCross(as, bs)} {
			if a.Collides(b, Rule(rule)) != want || b.Collides(a, Rule(rule)) != want {
				t.Fatalf("%v and %v, rule %d: want %v", as, bs, rule, want)
			}
		}
		if a.Bounds() != boundsOf(as) {
			t.Fatalf("Bounds of %v = %v", as, a.Bounds())
		}
		for range 3 {
			u, v := pick(r, as...), pick(r, as...)
			p := pick(r, u, Point{u.X, v.Y}, u.Add(v).Scale(0.5))
			if got := a.Contains(p); got != modelContains(as, p) {
				t.Fatalf("%v.Contains(%v) = %v", as, p, got)
			}
		}
		touches += bit(slices.ContainsFunc(as, func(p Point) bool { return modelOnEdge(bs[0], bs[1], p) }))
	}
	if touches < 200 {
		t.Errorf("only %d exact touches", touches)
	}
}

func TestLargePolygonsTouchAtOnePoint(t *testing.T) {
	shape := polygon(t, regular(MaxVertices, 1024))
	tip, opposite := shape.Vertices()[0], shape.Vertices()[MaxVertices/2]
	a, b := Placed{Shape: shape}, Placed{shape, tip.Sub(opposite)}
	if index, ok := b.VertexIn(a); index != MaxVertices/2 || !ok || !a.Collides(b, OverlapRule) {
		t.Errorf("VertexIn = %d, %v", index, ok)
	}
	for distance, want := range map[float64]bool{2047.999: true, 2048.001: false} {
		b.Offset = Point{0.6, 0.8}.Scale(distance)
		if a.Collides(b, VertexRule) != want || a.Collides(b, OverlapRule) != want {
			t.Errorf("at distance %v: want %v", distance, want)
		}
	}
}
