package spatial

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"simrepl/sim/geom"
	. "simrepl/sim/internal/geomtest"
)

// layouts make the ith box of a set.
var layouts = map[string]func(r *rand.Rand, i int) geom.Box{
	"even": func(r *rand.Rand, _ int) geom.Box {
		return geom.Around(geom.Point{X: Uniform(r, 0, 31600), Y: Uniform(r, 0, 31600)}, Uniform(r, 15, 24))
	},
	"points": func(r *rand.Rand, _ int) geom.Box { return geom.Around(Lattice(r, 500), 0) },
	"ties": func(r *rand.Rand, _ int) geom.Box {
		return between(Lattice(r, 6).Scale(0.1), Lattice(r, 6).Scale(0.1))
	},
	"one box": func(*rand.Rand, int) geom.Box { return geom.Around(geom.Point{X: 50, Y: 50}, 4) },
	"portals": func(r *rand.Rand, _ int) geom.Box {
		corner, side := Lattice(r, 1).Scale(400), float64(2+r.IntN(7))
		return geom.Box{Min: corner, Max: corner.Add(geom.Point{X: side, Y: side})}
	},
	"row": func(r *rand.Rand, _ int) geom.Box {
		return geom.Around(geom.Point{X: Uniform(r, 0, 1e5), Y: 3}, 1)
	},
	"column": func(r *rand.Rand, _ int) geom.Box {
		return geom.Around(geom.Point{X: 3, Y: Uniform(r, 0, 1e5)}, 0)
	},
	"diagonal": func(_ *rand.Rand, i int) geom.Box {
		return geom.Around(geom.Point{X: float64(i), Y: float64(i)}, 0.5)
	},
	"clusters": func(r *rand.Rand, _ int) geom.Box {
		return geom.Around(Lattice(r, 1).Scale(1e15).Add(Lattice(r, 200)), 1)
	},
	"one huge": func(r *rand.Rand, i int) geom.Box {
		return geom.Around(Lattice(r, 999), 1+1e15*float64(bit(i == 9)))
	},
	"all scales": func(r *rand.Rand, _ int) geom.Box {
		scale := math.Ldexp(1, 40-r.IntN(1110))
		return geom.Around(Lattice(r, 100).Scale(scale), scale)
	},
	"needles": func(_ *rand.Rand, i int) geom.Box {
		if at := float64(i); i%2 == 0 {
			return geom.Box{Min: geom.Point{X: 0, Y: at}, Max: geom.Point{X: 1e6, Y: at}}
		}
		return geom.Box{Min: geom.Point{X: -float64(i), Y: 0}, Max: geom.Point{X: -float64(i), Y: 1e6}}
	},
}

func between(p, q geom.Point) geom.Box { return geom.Around(p, 0).Union(geom.Around(q, 0)) }

func layoutNames() []string { return slices.Sorted(maps.Keys(layouts)) }

func scanned(entries []entry, box geom.Box) []int {
	var ids []int
	for _, e := range entries {
		if e.box.Touches(box) {
			ids = append(ids, e.id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func checkQuery(t *testing.T, r *rand.Rand, x *Index, entries []entry, box geom.Box) {
	t.Helper()
	want := scanned(entries, box)
	if got := x.Append([]int{1 << 30}, box); got[0] != 1<<30 || !slices.Equal(got[1:], want) {
		t.Errorf("Append(%v) = %v, want %v", box, got, want)
	}
	after, accept := r.IntN(len(entries)+1)-1, func(id int) bool { return id%3 != 0 }
	at := slices.IndexFunc(want, func(id int) bool { return id > after && accept(id) })
	if got, ok := x.First(box, after, accept); ok != (at >= 0) || ok && got != want[at] {
		t.Errorf("First(%v, %d) = %d, %v among %v", box, after, got, ok, want)
	}
}

func TestIndexEqualsAScan(t *testing.T) {
	for seed, name := range layoutNames() {
		t.Run(name, func(t *testing.T) {
			r, next := Seeded(seed), layouts[name]
			var x Index
			var entries []entry
			for round := 0; round < 60 && !t.Failed(); round++ {
				switch r.IntN(8) {
				case 0:
					x.Reset()
					entries = nil
				case 1:
					x.Build()
				case 2:
					x = x.Clone()
				}
				for range Pick(r, 0, 1, 30, 70, 70, 600) {
					e := entry{next(r, len(entries)), Pick(r, len(entries), r.IntN(len(entries)+1))}
					entries = append(entries, e)
					x.Add(e.id, e.box)
				}
				if x.Len() != len(entries) {
					t.Fatalf("Len = %d, want %d", x.Len(), len(entries))
				}
				for range Pick(r, 1, 30) {
					box := next(r, r.IntN(len(entries)+1))
					checkQuery(t, r, &x, entries, Pick(r, box, geom.Around(box.Max, 0), box.Union(next(r, 0))))
				}
			}
			inf := math.Inf(1)
			checkQuery(t, r, &x, entries, geom.Box{Min: geom.Point{X: -inf, Y: -inf}, Max: geom.Point{X: inf, Y: inf}})
		})
	}
}

func TestJoinFindsEachPairOnce(t *testing.T) {
	var j joiner
	for seed, name := range layoutNames() {
		for _, n := range []int{0, 9, 40, 400} {
			r, entries := Seeded(seed), make([]entry, n)
			var got, want []Pair
			for id := range entries {
				entries[id] = entry{layouts[name](r, id), id}
				for _, other := range scanned(entries[:id], entries[id].box) {
					want = append(want, MakePair(other, id))
				}
			}
			j.join(entries, ignoreWork, func(entries []entry, matches []match) bool {
				for _, m := range matches {
					a, b := entries[m.a].id, entries[m.b].id
					got = append(got, MakePair(a, b))
				}
				return true
			})
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Errorf("%s, %d boxes: got %d pairs, want %d", name, n, len(got), len(want))
			}
		}
	}
}

func filled(name string, n int) (x *Index, entries []entry) {
	x, r := new(Index), Seeded(n)
	for id := range n {
		entries = append(entries, entry{layouts[name](r, id), id})
		x.Add(id, entries[id].box)
	}
	return x, entries
}

func TestClonesAreIndependent(t *testing.T) {
	x, entries := filled("points", 1000)
	x.Build()
	var group sync.WaitGroup
	for seed := range 4 {
		group.Go(func() {
			r, own, ownEntries := Seeded(seed), x.Clone(), slices.Clone(entries)
			if seed%2 == 0 {
				own.Reset()
				ownEntries = nil
			}
			for id := range 300 {
				box := geom.Around(Lattice(r, 500), 30)
				own.Add(id, box)
				ownEntries = append(ownEntries, entry{box, id})
				checkQuery(t, r, &own, ownEntries, box)
				checkQuery(t, r, x, entries, box)
			}
		})
	}
	group.Wait()
}

func TestFirstWalksACrowdQuickly(t *testing.T) {
	const n = 20_000
	x, entries := filled("one box", n)
	x.Build()
	asked := 0
	for id := range n - 1 {
		if next, ok := x.First(entries[id].box, id, func(int) bool { asked++; return true }); !ok || next != id+1 {
			t.Fatalf("First after %d = %d, %v", id, next, ok)
		}
	}
	if asked > 4*n {
		t.Errorf("accept was called %d times", asked)
	}
}

func TestRefillingAnIndexDoesNotAllocate(t *testing.T) {
	for _, n := range []int{30, 500} {
		x, entries := filled("points", n)
		allocations := testing.AllocsPerRun(5, func() {
			x.Reset()
			for _, e := range entries {
				x.Add(e.id, e.box)
			}
			for _, e := range entries {
				x.First(e.box, -1, func(id int) bool { return id == e.id })
			}
		})
		if allocations > 0 {
			t.Errorf("%d entries: %v allocations", n, allocations)
		}
	}
}
