package scene_test

import (
	"testing"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

func TestThinningSparesSmallLayers(t *testing.T) {
	s := new(scene.Scene)
	s.Add(scene.Moving, scene.Shape{})
	for i := range 100_000 {
		s.Add(scene.Still, scene.Shape{At: geom.Point{X: float64(i)}})
	}
	kept := s.Shapes(scene.Still)
	if s.Len() > scene.MaxShapes || len(kept) < scene.MaxShapes/2 || len(s.Shapes(scene.Moving)) != 1 {
		t.Fatalf("kept %d shapes, %d of them still", s.Len(), len(kept))
	}
	for i, shape := range kept {
		if shape.At.X != float64(8*i) {
			t.Fatalf("shape %d is number %v: not evenly thinned", i, shape.At.X)
		}
	}
	if want := "showing 12501 of 100001 shapes"; s.Thinned() != want {
		t.Errorf("note = %q, want %q", s.Thinned(), want)
	}
}
