package geom

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"
)

// benchmarkRuns times fresh runs of some steps, leaving out the moving. Its
// figure is that of the quickest run, which a busy machine disturbs least.
func benchmarkRuns(b *testing.B, bodies []Mover, steps int, rule Rule, edited bool) {
	best := time.Hour
	b.ReportAllocs()
	own := slices.Clone(bodies)
	for b.Loop() {
		copy(own, bodies)
		f := field{bodies: own}
		var took time.Duration
		for range steps + 1 {
			if edited {
				f.sweep.Invalidate()
			}
			start := time.Now()
			f.colliding(rule)
			took += time.Since(start)
			f.move()
		}
		best = min(best, took)
	}
	b.ReportMetric(float64(best)/float64(steps*len(bodies)), "ns/body-step")
}

func BenchmarkSweep(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		bodies := rocks(b, n)
		b.Run(fmt.Sprint("vertex/", n), func(b *testing.B) { benchmarkRuns(b, bodies, 100, VertexRule, false) })
		b.Run(fmt.Sprint("overlap/", n), func(b *testing.B) { benchmarkRuns(b, bodies, 100, OverlapRule, false) })
		b.Run(fmt.Sprint("edited/", n), func(b *testing.B) { benchmarkRuns(b, bodies, 100, VertexRule, true) })
	}
}

func BenchmarkSweepOddWorlds(b *testing.B) {
	worlds := oddWorlds(b)
	for _, name := range slices.Sorted(maps.Keys(worlds)) {
		b.Run(name, func(b *testing.B) {
			benchmarkRuns(b, oddField(b, 10_000, worlds[name]).bodies, 100, VertexRule, false)
		})
	}
}

func BenchmarkSweepStepOfFive(b *testing.B) {
	f := field{bodies: rocks(b, 5)}
	b.ReportAllocs()
	for b.Loop() {
		f.colliding(VertexRule)
		f.move()
	}
}

func BenchmarkNewPolygon(b *testing.B) {
	bodies := rocks(b, 100_000)
	b.Run("100000 rocks", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			for i := range bodies {
				bodies[i].Shape, _ = NewPolygon(bodies[i].Shape.Vertices())
			}
		}
	})
	b.Run("10000 vertices along edges", func(b *testing.B) {
		vertices := subdivided(regular(5, 1), 2000)
		for b.Loop() {
			polygon(b, vertices)
		}
	})
}

func BenchmarkNearMissOfLargePolygons(b *testing.B) {
	round, diamond := polygon(b, regular(MaxVertices, 1)), polygon(b, subdivided(regular(4, 1), 2500))
	for name, other := range map[string]Placed{"round": {round, Point{1.2001, 1.6}}, "flat": {diamond, Point{1, 1 + 1e-9}}} {
		for rule := range Rule(2) {
			b.Run(fmt.Sprint(name, "/rule", rule), func(b *testing.B) {
				for b.Loop() {
					other.Collides(Placed{Shape: other.Shape}, rule)
				}
			})
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	for _, name := range layoutNames() {
		x, entries := filled(name, 100_000)
		x.Build()
		b.Run(name+"/build", func(b *testing.B) {
			for b.Loop() {
				var x Index
				x.Grow(len(entries))
				for _, e := range entries {
					x.Add(e.id, e.box)
				}
				x.Build()
			}
		})
		b.Run(name+"/first", func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 1) % len(entries) {
				x.First(entries[i].box, i, func(int) bool { return true })
			}
		})
	}
}

func BenchmarkIndexAlongPaths(b *testing.B) {
	x, entries := filled("even", 100_000)
	x.Build()
	var ids []int
	for i := 0; b.Loop(); i++ {
		from := entries[i/40%len(entries)].box.Min.Add(Point{300, 150}.Scale(float64(i % 40)))
		ids = x.Append(ids[:0], between(from, from.Add(Point{300, 150})))
	}
}

func BenchmarkIndexAddsAmongQueries(b *testing.B) {
	_, entries := filled("even", 100_000)
	for b.Loop() {
		var x Index
		for _, e := range entries {
			x.First(e.box, -1, func(int) bool { return true })
			x.Add(e.id, e.box)
		}
	}
}
