package geom_test

import (
	"fmt"
	"testing"

	"simrepl/sim/geom"
	"simrepl/sim/internal/geomtest"
)

func BenchmarkNewPolygon(b *testing.B) {
	r := geomtest.Seeded(1)
	outlines := make([][]geom.Point, 100_000)
	for i := range outlines {
		outlines[i] = geomtest.Regular(3+r.IntN(6), geomtest.Uniform(r, 2, 6))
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
		vertices := geomtest.Subdivided(geomtest.Regular(5, 1), 2000)
		for b.Loop() {
			geomtest.Polygon(b, vertices)
		}
	})
}

func BenchmarkNearMissOfLargePolygons(b *testing.B) {
	round, diamond := geomtest.Polygon(b, geomtest.Regular(geom.MaxVertices, 1)), geomtest.Polygon(b, geomtest.Subdivided(geomtest.Regular(4, 1), 2500))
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
