package geom_test

import (
	"fmt"
	"testing"

	"simrepl/sim/geom"
	. "simrepl/sim/internal/geomtest"
)

func BenchmarkNewPolygon(b *testing.B) {
	r := Seeded(1)
	outlines := make([][]geom.Point, 100_000)
	for i := range outlines {
		outlines[i] = Regular(3+r.IntN(6), Uniform(r, 2, 6))
	}
	b.Run("100000 rocks", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			for _, vertices := range outlines {
				_, _ = geom.NewPolygon(vertices)
			}
		}
	})
	b.Run("10000 vertices along edges", func(b *testing.B) {
		vertices := Subdivided(Regular(5, 1), 2000)
		for b.Loop() {
			Polygon(b, vertices)
		}
	})
}

func BenchmarkNearMissOfLargePolygons(b *testing.B) {
	round, diamond := Polygon(b, Regular(geom.MaxVertices, 1)), Polygon(b, Subdivided(Regular(4, 1), 2500))
	for name, other := range map[string]geom.Placed{"round": {round, geom.Point{1.2001, 1.6}}, "flat": {diamond, geom.Point{1, 1 + 1e-9}}} {
		for rule := range geom.Rule(2) {
			b.Run(fmt.Sprint(name, "/rule", rule), func(b *testing.B) {
				for b.Loop() {
					other.Collides(geom.Placed{Shape: other.Shape}, rule)
				}
			})
		}
	}
}
