package spatial

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"simrepl/sim/geom"
)

// benchmarkRuns times fresh runs of some steps, leaving out the moving. Its
// figure is that of the quickest run, which a busy machine disturbs least.
func benchmarkRuns(b *testing.B, bodies []mover, steps int, rule geom.Rule, edited bool) {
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
		b.Run(fmt.Sprint("vertex/", n), func(b *testing.B) { benchmarkRuns(b, bodies, 100, geom.VertexRule, false) })
		b.Run(fmt.Sprint("overlap/", n), func(b *testing.B) { benchmarkRuns(b, bodies, 100, geom.OverlapRule, false) })
		b.Run(fmt.Sprint("edited/", n), func(b *testing.B) { benchmarkRuns(b, bodies, 100, geom.VertexRule, true) })
	}
}

func BenchmarkSweepOddWorlds(b *testing.B) {
	worlds := oddWorlds(b)
	for _, name := range slices.Sorted(maps.Keys(worlds)) {
		b.Run(name, func(b *testing.B) {
			benchmarkRuns(b, oddField(b, 10_000, worlds[name]).bodies, 100, geom.VertexRule, false)
		})
	}
}

func BenchmarkSweepStepOfFive(b *testing.B) {
	f := field{bodies: rocks(b, 5)}
	b.ReportAllocs()
	for b.Loop() {
		f.colliding(geom.VertexRule)
		f.move()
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
		from := entries[i/40%len(entries)].box.Min.Add(geom.Point{X: 300, Y: 150}.Scale(float64(i % 40)))
		ids = x.Append(ids[:0], between(from, from.Add(geom.Point{X: 300, Y: 150})))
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
