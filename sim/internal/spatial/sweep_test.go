package spatial

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"simrepl/sim/geom"
	. "simrepl/sim/internal/geomtest"
)

// A field is a world of movers with its sweep.
type field struct {
	bodies []mover
	sweep  Sweep
	units  int
}

func (f *field) move() {
	for i := range f.bodies {
		b := &f.bodies[i]
		b.Offset = b.Offset.Add(b.velocity)
	}
}

func (f *field) body(id int) (geom.Placed, geom.Point) {
	return f.bodies[id].Placed, f.bodies[id].velocity
}

func (f *field) colliding(rule geom.Rule) []Pair {
	return f.sweep.Colliding(len(f.bodies), f.body, rule, func(units int) { f.units += units })
}

func (f *field) allPairs(rule geom.Rule) []Pair {
	var pairs []Pair
	for i, a := range f.bodies {
		for j := i + 1; a.Shape != nil && j < len(f.bodies); j++ {
			if b := &f.bodies[j]; b.Shape != nil && a.Collides(b.Placed, rule) {
				pairs = append(pairs, MakePair(i, j))
			}
		}
	}
	return pairs
}

// rocks returns n polygons of 3 to 8 vertices, one to 900 square units, at speeds of about 1.
func rocks(t testing.TB, n int) []mover {
	r, side := Seeded(n), 30*math.Sqrt(float64(n))
	snap := func(x, y float64) geom.Point { return geom.Point{X: math.Round(x*64) / 64, Y: math.Round(y*64) / 64} }
	bodies := make([]mover, n)
	for i := range bodies {
		x, y, radius := Uniform(r, 0, side), Uniform(r, 0, side), Uniform(r, 2, 6)
		vertices, turn, winding := make([]geom.Point, 3+r.IntN(6)), Uniform(r, 0, 7), Pick(r, 2*math.Pi, -2*math.Pi)
		for k := range vertices {
			sin, cos := math.Sincos(turn + winding*(float64(k)+Uniform(r, -0.25, 0.25))/float64(len(vertices)))
			vertices[k] = snap(x+radius*cos, y+radius*sin)
		}
		bodies[i] = mover{geom.Placed{Shape: Polygon(t, vertices)}, snap(Uniform(r, -1, 1), Uniform(r, -1, 1))}
	}
	return bodies
}

// randomMovers returns a maker of bodies that share a scale, a place and a kind of motion.
func randomMovers(r *rand.Rand) func() mover {
	unit := Pick(r, 1, 1, 1, 0.1, 0.1, 1e-9, 1e9, 0x1p-395, 1e-170)
	origin := Lattice(r, 1).Scale(unit * Pick(r, 0, 0, 1e3, 1e9, 1e12, 1e13, 1e14, 1e15))
	drift := Lattice(r, 1).Scale(unit * Pick(r, 0, 0, 0.3, 1e6, 1e12))
	spread, speed := Pick(r, 3, 10, 40), Pick(r, 0, 1e-15, 1e-3, 0.1, 0.1, 0.25, 0.25, 1, 20)
	smooth, needles := r.IntN(3) == 0, r.IntN(5) == 0
	return func() mover {
		m := mover{
			geom.Placed{Shape: RandomShape(r, unit*Pick(r, 1, 1, 1, 1, 1, 1, 0.01, 30)),
				Offset: origin.Add(Lattice(r, spread).Scale(unit))},
			Lattice(r, 2).Scale(unit * speed),
		}
		if smooth {
			m.velocity = geom.Point{X: Uniform(r, -1, 1), Y: Uniform(r, -1, 1)}.Scale(unit * speed)
		}
		if needles && r.IntN(8) > 0 {
			m.Shape, _ = geom.NewPolygon(Points(0, 0, 60*unit, 40*unit, 0, unit))
		}
		switch m.velocity = m.velocity.Add(drift); r.IntN(30) {
		case 0:
			m.Shape = nil
		case 1: // it comes from far away
			m.velocity = Lattice(r, 3).Scale(1e6 * unit)
			m.Offset = m.Offset.Sub(m.velocity.Sub(drift).Scale(float64(r.IntN(70))))
		}
		return m
	}
}

func TestSweepEqualsAllPairs(t *testing.T) {
	found := 0
	for seed := range 400 {
		r := Seeded(seed)
		next, rule, editEvery := randomMovers(r), geom.Rule(seed%2), Pick(r, 1, 3, 40, 1000, 1000, 1000)
		var f field
		for range Pick(r, 0, 1, 2, 5, 12, 12, 25, 25, 25, 60) {
			f.bodies = append(f.bodies, next())
		}
		for step := range 80 {
			got, want := f.colliding(rule), f.allPairs(rule)
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d, step %d:\ngot  %x\nwant %x", seed, step, got, want)
			}
			found += len(got)
			f.move()
			if r.IntN(editEvery) == 0 {
				f.bodies = append(f.bodies, next())
				f.bodies = slices.Delete(f.bodies, 0, r.IntN(2))
				f.sweep.Invalidate()
			}
		}
	}
	if found < 10_000 {
		t.Errorf("only %d collisions: the worlds are too empty to test much", found)
	}
}

func TestSweepOnKnownPairs(t *testing.T) {
	for _, c := range SharedCases(t, "convex-pairs.txt") {
		a := geom.Placed{Shape: Polygon(t, ParsePoints(t, c[4]))}
		b := geom.Placed{Shape: Polygon(t, ParsePoints(t, c[5]))}
		for rule, want := range map[geom.Rule]bool{geom.OverlapRule: c[2] != "apart", geom.VertexRule: c[3] != "none"} {
			f := field{bodies: []mover{{a, geom.Point{X: 1, Y: 2}}, {b, geom.Point{X: 1, Y: 2}}}}
			if got := len(f.colliding(rule)) == 1; got != want {
				t.Errorf("%s, rule %d: want %v", c[0], rule, want)
			}
		}
	}
}

func TestSweepOnRocks(t *testing.T) {
	for _, rule := range []geom.Rule{geom.VertexRule, geom.OverlapRule} {
		f := field{bodies: rocks(t, 400)}
		for step := range 130 {
			if got, want := f.colliding(rule), f.allPairs(rule); !slices.Equal(got, want) {
				t.Fatalf("rule %d, step %d:\ngot  %x\nwant %x", rule, step, got, want)
			}
			f.move()
		}
	}
}

func TestSweepOnSlantedNeedles(t *testing.T) {
	for seed := range 6 {
		r, rule := Seeded(seed), geom.Rule(seed%2)
		needle, origin := Polygon(t, Points(0, 0, 90, 60, 0, 1)), geom.Point{X: 1, Y: -1}.Scale(Pick(r, 0, 0.1, 1e12))
		var f field
		for range 260 {
			at := origin.Add(geom.Point{X: 1, Y: 10}.Scale(float64(r.IntN(400)))).Add(Lattice(r, 4))
			f.bodies = append(f.bodies,
				mover{geom.Placed{Shape: needle, Offset: at}, Lattice(r, 3).Scale(Pick(r, 0.5, 0.1))})
			if r.IntN(5) == 0 {
				f.bodies[len(f.bodies)-1].Shape = RandomShape(r, 1)
			}
		}
		for step := range 70 {
			got, want := f.colliding(rule), f.allPairs(rule)
			if !slices.Equal(got, want) || f.sweep.rotation == upright {
				t.Fatalf("seed %d, step %d, slant %v:\ngot  %x\nwant %x", seed, step, f.sweep.rotation, got, want)
			}
			if f.move(); seed >= 4 {
				f.sweep.Invalidate()
			}
		}
	}
}

// oddWorlds change a field of rocks in ways that defeat a simple grid. None has many more collisions than bodies.
func oddWorlds(t testing.TB) map[string]func(i int, m *mover) {
	huge, round := Polygon(t, Regular(5, 1e9)), Polygon(t, Regular(geom.MaxVertices, 1000))
	flat, tall := Polygon(t, Points(0, 0, 1e6, 0, 0, 1)), Polygon(t, Points(0, 0, 1, 0, 0, 1e6))
	slanted, small := Polygon(t, Points(0, 0, 1e6, 7e5, 0, 1)), Polygon(t, Regular(4, 1))
	return map[string]func(int, *mover){
		"usual": func(int, *mover) {},
		"one huge": func(i int, m *mover) {
			if i == 7 {
				m.Shape = huge
			}
		},
		"a few 10,000-gons": func(i int, m *mover) {
			if i < 3 {
				m.Placed = geom.Placed{Shape: round, Offset: geom.Point{X: 1500, Y: 1500}.Scale(float64(i))}
			}
		},
		"all fast": func(_ int, m *mover) { m.velocity = m.velocity.Scale(1e4) },
		"some fast": func(i int, m *mover) {
			if i%50 == 0 {
				m.velocity = m.velocity.Scale(1e3)
			}
		},
		"fast together": func(_ int, m *mover) { m.velocity = m.velocity.Add(geom.Point{X: 1e5, Y: 1e5}) },
		"far apart": func(i int,
			m *mover) {
			m.Offset = geom.Point{X: float64(i%3-1) * 9e14, Y: float64(i%2) * 9e14}
		},
		"on a line": func(i int, m *mover) {
			*m = mover{geom.Placed{Shape: small, Offset: geom.Point{X: float64(i) * 9, Y: 0}},
				geom.Point{X: m.velocity.X, Y: 0}}
		},
		"flat and upright needles": func(i int, m *mover) {
			*m = mover{geom.Placed{Shape: flat, Offset: geom.Point{X: 0, Y: float64(i) * 9}}, m.velocity}
			if i%2 == 0 {
				m.Placed = geom.Placed{Shape: tall, Offset: geom.Point{X: float64(i) * -9, Y: 0}}
			}
		},
		"slanted needles": func(i int, m *mover) {
			m.Placed = geom.Placed{Shape: slanted, Offset: geom.Point{X: 0, Y: float64(i) * 20}}
		},
	}
}

func oddField(t testing.TB, n int, change func(int, *mover)) *field {
	f := &field{bodies: rocks(t, n)}
	for i := range f.bodies {
		change(i, &f.bodies[i])
	}
	return f
}

func TestSweepWorkGrowsWithTheBodies(t *testing.T) {
	for name, change := range oddWorlds(t) {
		const n, steps = 5000, 20
		f := oddField(t, n, change)
		for range steps {
			f.colliding(geom.VertexRule)
			f.move()
		}
		if each := f.units / (n * steps); each > 60 {
			t.Errorf("%s: %d units for each body and step", name, each)
		}
	}
}

// collidingWithin gives up, as a world does, once the work passes limit. It returns the work done.
func (f *field) collidingWithin(limit int) (spent int, gaveUp bool) {
	defer func() {
		if cause := recover(); cause != nil && !gaveUp {
			panic(cause)
		}
	}()
	f.sweep.Colliding(len(f.bodies), f.body, geom.VertexRule, func(units int) {
		spent += units
		if spent > limit {
			gaveUp = true
			panic("stop")
		}
	})
	return spent, false
}

// Each two triangles here have boxes that touch all along, and collide for only a part of that time.
func TestForecastsSpareTheExactTests(t *testing.T) {
	const pairs = 50
	lower := Polygon(t, Points(0, 0, 100, 0, 0, 100))
	upper := Polygon(t, Points(100, 100, 40, 95, 95, 40))
	for _, rule := range []geom.Rule{geom.VertexRule, geom.OverlapRule} {
		var f field
		for i := range pairs {
			at := geom.Point{X: 1000 * float64(i)}
			f.bodies = append(f.bodies,
				mover{Placed: geom.Placed{Shape: lower, Offset: at}},
				mover{Placed: geom.Placed{Shape: upper, Offset: at}, velocity: geom.Point{X: -0.51, Y: -0.32}})
		}
		fetched, collisions := 0, 0
		body := func(id int) (geom.Placed, geom.Point) {
			fetched++
			return f.body(id)
		}
		for step := range maxWindow {
			got := f.sweep.Colliding(len(f.bodies), body, rule, ignoreWork)
			if want := f.allPairs(rule); !slices.Equal(got, want) {
				t.Fatalf("rule %d, step %d:\ngot  %x\nwant %x", rule, step, got, want)
			}
			collisions += len(got)
			f.move()
		}
		if collisions == 0 || collisions == pairs*maxWindow {
			t.Fatalf("rule %d: no pair's answer changes, so there is nothing to forecast", rule)
		}
		// A body is fetched for the plan, for the forecast, and for the test at the step that it foretold.
		if each := fetched / len(f.bodies); each > 3 {
			t.Errorf("rule %d: each body was fetched %d times in %d steps, want 3", rule, each, maxWindow)
		}
	}
}

func TestSweepStopsAtALimit(t *testing.T) {
	body := mover{Placed: geom.Placed{Shape: Polygon(t, Regular(4, 1))}}
	for _, limit := range []int{0, 50_000, 150_000, 500_000, 2_000_000} {
		f := field{bodies: slices.Repeat([]mover{body}, 100_000)}
		spent, gaveUp := f.collidingWithin(limit)
		if kept := len(f.sweep.candidates); !gaveUp || spent > limit+110_000 || kept > spent {
			t.Errorf("limit %d: gave up %v after %d units, with %d pairs kept", limit, gaveUp, spent, kept)
		}
		f.bodies = f.bodies[:2]
		if pairs := f.colliding(geom.VertexRule); !slices.Equal(pairs, []Pair{MakePair(0, 1)}) {
			t.Errorf("limit %d: afterwards got %x", limit, pairs)
		}
	}
}

func TestSweepSurvivesGivingUpAtAnyPoint(t *testing.T) {
	bodies := rocks(t, 400)
	for _, stepsBefore := range []int{0, 10} {
		for limit, gaveUp := 0, true; gaveUp; limit += 1 + limit/16 {
			f := field{bodies: slices.Clone(bodies)}
			for range stepsBefore {
				f.colliding(geom.VertexRule)
				f.move()
			}
			_, gaveUp = f.collidingWithin(limit)
			if !gaveUp && limit == 0 {
				t.Fatal("no work was reported")
			}
			if !gaveUp {
				f.move()
			}
			if got, want := f.colliding(geom.VertexRule), f.allPairs(geom.VertexRule); !slices.Equal(got, want) {
				t.Fatalf("limit %d after %d steps:\ngot  %x\nwant %x", limit, stepsBefore, got, want)
			}
		}
	}
}

func TestSweepDoesNotAllocate(t *testing.T) {
	f := field{bodies: rocks(t, 5)}
	for i := range f.bodies {
		f.bodies[i].velocity = geom.Point{X: 1, Y: 0}
	}
	f.bodies[1] = f.bodies[0]
	allocations := testing.AllocsPerRun(5, func() {
		for range 200 {
			f.colliding(geom.VertexRule)
			f.move()
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations in 200 steps", allocations)
	}
}

func TestPair(t *testing.T) {
	if a, b := MakePair(70_000, 999_999).IDs(); a != 70_000 || b != 999_999 {
		t.Errorf("IDs = %d, %d", a, b)
	}
	if MakePair(1, 999_999) >= MakePair(2, 3) {
		t.Error("pairs are not ordered by their first id")
	}
}
