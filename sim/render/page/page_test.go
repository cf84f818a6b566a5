package page_test

import (
	"encoding/json"
	"testing"

	"simrepl/sim"
	"simrepl/sim/asteroids"
	"simrepl/sim/geom"
	"simrepl/sim/render"
	"simrepl/sim/render/frames"
	"simrepl/sim/render/page"
)

// BenchmarkFrame is the work of one frame of the live page, with 1,000 moving bodies.
func BenchmarkFrame(b *testing.B) {
	w := asteroids.Game.New()
	for i := range 1000 {
		at := geom.Point{X: float64(i%32) * 30.7, Y: float64(i/32) * 30.7}
		vertices := []geom.Point{at, {X: at.X + 12, Y: at.Y}, {X: at.X + 14, Y: at.Y + 9}, {X: at.X, Y: at.Y + 13}}
		if _, err := w.Add("asteroid", sim.Fields{"vertices": vertices, "dx": 1, "dy": 1}); err != nil {
			b.Fatal(err)
		}
	}
	builder := frames.Builder{World: w}
	var layout render.Layout
	for b.Loop() {
		s, err := builder.Now()
		if err != nil {
			b.Fatal(err)
		}
		if _, err := json.Marshal(page.FrameOf(w, s, &layout, nil)); err != nil {
			b.Fatal(err)
		}
	}
}
