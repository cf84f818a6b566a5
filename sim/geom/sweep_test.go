package geom

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A field is a world of movers with its sweep.
type field struct {
	bodies []Mover
	sweep  Sweep
	units  int
}

func (f *field) move() {
	for i := range f.bodies {
		b := &f.bodies[i]
		b.Offset = b.Offset.Add(b.Velocity)
	}
}

func (f *field) colliding(rule Rule) []Pair {
	pairs, _ := f.sweep.Colliding(len(f.bodies), func(id int) (Placed, Point) { return f.bodies[id].Placed, f.bodies[id].Velocity }, rule,
		func(units int) error { f.units += units; return nil })
	return pairs
}

func (f *field) allPairs(rule Rule) []Pair {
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
func rocks(t testing.TB, n int) []Mover {
	r, side := seeded(n), 30*math.Sqrt(float64(n))
	snap := func(x, y float64) Point { return Point{math.Round(x*64) / 64, math.Round(y*64) / 64} }
	bodies := make([]Mover, n)
	for i := range bodies {
		x, y, radius := uniform(r, 0, side), uniform(r, 0, side), uniform(r, 2, 6)
		vertices, turn, winding := make([]Point, 3+r.IntN(6)), uniform(r, 0, 7), pick(r, 2*math.Pi, -2*math.Pi)
		for k := range vertices {
			sin, cos := math.Sincos(turn + winding*(float64(k)+uniform(r, -0.25, 0.25))/float64(len(vertices)))
			vertices[k] = snap(x+radius*cos, y+radius*sin)
		}
		bodies[i] = Mover{Placed{Shape: polygon(t, vertices)}, snap(uniform(r, -1, 1), uniform(r, -1, 1))}
	}
	return bodies
}

// randomMovers returns a maker of bodies that share a scale, a place and a kind of motion.
func randomMovers(r *rand.Rand) func() Mover {
	unit := pick(r, 1, 1, 1, 0.1, 0.1, 1e-9, 1e9, 0x1p-395, 1e-170)
	origin := lattice(r, 1).Scale(unit * pick(r, 0, 0, 1e3, 1e9, 1e12, 1e13, 1e14, 1e15))
	drift := lattice(r, 1).Scale(unit * pick(r, 0, 0, 0.3, 1e6, 1e12))
	spread, speed := pick(r, 3, 10, 40), pick(r, 0, 1e-15, 1e-3, 0.1, 0.1, 0.25, 0.25, 1, 20)
	smooth, needles := r.IntN(3) == 0, r.IntN(5) == 0
	return func() Mover {
		m := Mover{
			Placed{randomShape(r, unit*pick(r, 1, 1, 1, 1, 1, 1, 0.01, 30)), origin.Add(lattice(r, spread).Scale(unit))},
			lattice(r, 2).Scale(unit * speed),
		}
		if smooth {
			m.Velocity = Point{uniform(r, -1, 1), uniform(r, -1, 1)}.Scale(unit * speed)
		}
		if needles && r.IntN(8) > 0 {
			m.Shape, _ = NewPolygon(points(0, 0, 60*unit, 40*unit, 0, unit))
		}
		switch m.Velocity = m.Velocity.Add(drift); r.IntN(30) {
		case 0:
			m.Shape = nil
		case 1: // it comes from far away
			m.Velocity = lattice(r, 3).Scale(1e6 * unit)
			m.Offset = m.Offset.Sub(m.Velocity.Sub(drift).Scale(float64(r.IntN(70))))
		}
		return m
	}
}

func TestSweepEqualsAllPairs(t *testing.T) {
	found := 0
	for seed := range 400 {
		r := seeded(seed)
		next, rule, editEvery := randomMovers(r), Rule(seed%2), pick(r, 1, 3, 40, 1000, 1000, 1000)
		var f field
		for range pick(r, 0, 1, 2, 5, 12, 12, 25, 25, 25, 60) {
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

func TestSweepOnRocks(t *testing.T) {
	for _, rule := range []Rule{VertexRule, OverlapRule} {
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
		r, rule := seeded(seed), Rule(seed%2)
		needle, origin := polygon(t, points(0, 0, 90, 60, 0, 1)), Point{1, -1}.Scale(pick(r, 0, 0.1, 1e12))
		var f field
		for range 260 {
			at := origin.Add(Point{1, 10}.Scale(float64(r.IntN(400)))).Add(lattice(r, 4))
			f.bodies = append(f.bodies, Mover{Placed{needle, at}, lattice(r, 3).Scale(pick(r, 0.5, 0.1))})
			if r.IntN(5) == 0 {
				f.bodies[len(f.bodies)-1].Shape = randomShape(r, 1)
			}
		}
		for step := range 70 {
			if got, want := f.colliding(rule), f.allPairs(rule); !slices.Equal(got, want) || f.sweep.slant == (slant{}) {
				t.Fatalf("seed %d, step %d, slant %v:\ngot  %x\nwant %x", seed, step, f.sweep.slant, got, want)
			}
			if f.move(); seed >= 4 {
				f.sweep.Invalidate()
			}
		}
	}
}

// oddWorlds change a field of rocks in ways that defeat a simple grid. None has many more collisions than bodies.
func oddWorlds(t testing.TB) map[string]func(i int, m *Mover) {
	huge, round := polygon(t, regular(5, 1e9)), polygon(t, regular(MaxVertices, 1000))
	flat, upright := polygon(t, points(0, 0, 1e6, 0, 0, 1)), polygon(t, points(0, 0, 1, 0, 0, 1e6))
	slanted, small := polygon(t, points(0, 0, 1e6, 7e5, 0, 1)), polygon(t, regular(4, 1))
	return map[string]func(int, *Mover){
		"usual": func(int, *Mover) {},
		"one huge": func(i int, m *Mover) {
			if i == 7 {
				m.Shape = huge
			}
		},
		"a few 10,000-gons": func(i int, m *Mover) {
			if i < 3 {
				m.Placed = Placed{round, Point{1500, 1500}.Scale(float64(i))}
			}
		},
		"all fast": func(_ int, m *Mover) { m.Velocity = m.Velocity.Scale(1e4) },
		"some fast": func(i int, m *Mover) {
			if i%50 == 0 {
				m.Velocity = m.Velocity.Scale(1e3)
			}
		},
		"fast together": func(_ int, m *Mover) { m.Velocity = m.Velocity.Add(Point{1e5, 1e5}) },
		"far apart":     func(i int, m *Mover) { m.Offset = Point{float64(i%3-1) * 9e14, float64(i%2) * 9e14} },
		"on a line": func(i int, m *Mover) {
			*m = Mover{Placed{small, Point{float64(i) * 9, 0}}, Point{m.Velocity.X, 0}}
		},
		"flat and upright needles": func(i int, m *Mover) {
			*m = Mover{Placed{flat, Point{0, float64(i) * 9}}, m.Velocity}
			if i%2 == 0 {
				m.Placed = Placed{upright, Point{float64(i) * -9, 0}}
			}
		},
		"slanted needles": func(i int, m *Mover) { m.Placed = Placed{slanted, Point{0, float64(i) * 20}} },
	}
}

func oddField(t testing.TB, n int, change func(int, *Mover)) *field {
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
			f.colliding(VertexRule)
			f.move()
		}
		if each := f.units / (n * steps); each > 60 {
			t.Errorf("%s: %d units for each body and step", name, each)
		}
	}
}

func TestSweepStopsAtALimit(t *testing.T) {
	body, stop := Mover{Placed: Placed{Shape: polygon(t, regular(4, 1))}}, errors.New("stop")
	for _, limit := range []int{0, 50_000, 150_000, 500_000, 2_000_000} {
		var s Sweep
		spent := 0
		_, err := s.Colliding(100_000, func(int) (Placed, Point) { return body.Placed, body.Velocity }, VertexRule, func(units int) error {
			if spent > limit {
				t.Errorf("limit %d: spend was called again after it failed", limit)
			}
			if spent += units; spent > limit {
				return stop
			}
			return nil
		})
		if !errors.Is(err, stop) || spent > limit+110_000 || len(s.watches) > spent {
			t.Errorf("limit %d: error %v after %d units, with %d pairs kept", limit, err, spent, len(s.watches))
		}
		pairs, err := s.Colliding(2, func(int) (Placed, Point) { return body.Placed, body.Velocity }, VertexRule, func(int) error { return nil })
		if err != nil || !slices.Equal(pairs, []Pair{MakePair(0, 1)}) {
			t.Errorf("limit %d: afterwards got %x, %v", limit, pairs, err)
		}
	}
}

func TestSweepSurvivesAPanicInSpend(t *testing.T) {
	f := field{bodies: rocks(t, 2000)}
	func() {
		defer func() { _ = recover() }()
		_, _ = f.sweep.Colliding(len(f.bodies), func(id int) (Placed, Point) { return f.bodies[id].Placed, f.bodies[id].Velocity }, VertexRule,
			func(int) error { panic("stop") })
		t.Error("spend was not called")
	}()
	if got, want := f.colliding(VertexRule), f.allPairs(VertexRule); !slices.Equal(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}

func TestSweepDoesNotAllocate(t *testing.T) {
	f := field{bodies: rocks(t, 5)}
	for i := range f.bodies {
		f.bodies[i].Velocity = Point{1, 0}
	}
	f.bodies[1] = f.bodies[0]
	allocations := testing.AllocsPerRun(5, func() {
		for range 200 {
			f.colliding(VertexRule)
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
