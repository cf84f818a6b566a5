package scene_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"simrepl/sim"
	"simrepl/sim/birds"
	"simrepl/sim/geom"
	"simrepl/sim/internal/simtest"
	"simrepl/sim/render/frames"
	"simrepl/sim/ricks"
	"simrepl/sim/scene"
)

// withLook gives a game another look until the test ends.
func withLook(t *testing.T, game *sim.Game, look any) {
	own := game.Look
	game.Look = look
	t.Cleanup(func() { game.Look = own })
}

func sceneAfter(t *testing.T, w *sim.World, steps int) *scene.Scene {
	t.Helper()
	if err := w.Step(steps); err != nil {
		t.Fatal(err)
	}
	s, err := (&frames.Builder{World: w}).Now()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTheDefaultLookDrawsNamedCirclesWithTrails(t *testing.T) {
	for _, look := range []any{nil, (*scene.Look)(nil), &scene.Look{YUp: true}} {
		withLook(t, birds.Game, look)
		w := simtest.Sample(birds.Game)
		if err := w.SetRule("width", 800); err != nil {
			t.Fatal(err)
		}
		s := sceneAfter(t, w, 2)
		bird := s.Shapes(scene.Moving)[0]
		trail := s.Shapes(scene.Trails)[0]
		got := fmt.Sprint(s.Title, " ", s.Field.Max, " ", bird.Label, " ", bird.At, " ", trail.Points)
		if diff := cmp.Diff("birds {800 1000} Kestrel {98 807} [{80 820} {98 807}]", got); diff != "" {
			t.Error(diff)
		}
		if bird.Radius == 0 || len(s.Shapes(scene.Still)) == 0 || s.OutOfView == 0 {
			t.Errorf("radius %v, %d still shapes, %d out of view", bird.Radius, len(s.Shapes(scene.Still)), s.OutOfView)
		}
	}
}

func TestTheDefaultLookHasAPanelForEachRegion(t *testing.T) {
	withLook(t, ricks.Game, nil)
	w := simtest.Sample(ricks.Game)
	s := sceneAfter(t, w, 30)
	if len(s.Panels) != w.Len(ricks.Board) || len(s.Shapes(scene.Moving)) != w.Len(ricks.Rick) {
		t.Fatalf("%d panels, %d moving shapes", len(s.Panels), len(s.Shapes(scene.Moving)))
	}
	for _, shape := range s.Shapes(scene.Moving) {
		rick, _ := scene.Numbered(w, shape.Body)
		board, _ := rick.Get("board")
		if s.Panels[shape.Panel].Title != board.(sim.Body).Name() || shape.At == (geom.Point{}) {
			t.Errorf("%s is at %v on the panel %s", rick, shape.At, s.Panels[shape.Panel].Title)
		}
	}
}
