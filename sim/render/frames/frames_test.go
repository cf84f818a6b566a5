package frames_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"simrepl/sim"
	"simrepl/sim/asteroids"
	"simrepl/sim/birds"
	"simrepl/sim/geom"
	st "simrepl/sim/internal/simtest"
	"simrepl/sim/render"
	"simrepl/sim/render/frames"
	"simrepl/sim/ricks"
	"simrepl/sim/scene"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func trails(w *sim.World) (lines []string) {
	for _, shape := range must((&frames.Builder{World: w}).Now()).Shapes(scene.Trails) {
		if shape.Kind == scene.Line {
			lines = append(lines, fmt.Sprint(shape.Panel, shape.Points))
		}
	}
	return lines
}

func TestATrailBreaksAtAPortal(t *testing.T) {
	w := ricks.Game.New()
	// The portal is one stride from the edge, so only the event can tell that he jumped.
	must(w.Add("board", sim.Fields{"name": "loop", "portal": geom.Point{X: 950, Y: 140}}))
	must(w.Add("rick", sim.Fields{"home": "loop", "x": 850, "y": 100, "length": 2, "dx": 50, "dy": 0}))
	check(t, w.Step(4))
	want := []string{"0 [{851 101} {1001 101}]", "0 [{951 141} {1001 141}]"}
	if diff := cmp.Diff(want, trails(w)); diff != "" {
		t.Error(diff)
	}
}

func TestATrailBreaksWhereAScriptMovesABody(t *testing.T) {
	w := birds.Game.New()
	must(w.Add("pig", sim.Fields{"x": 900, "y": 900, "radius": 5}))
	bird := must(w.Add("bird", sim.Fields{"x": 100, "y": 100, "radius": 5, "dx": 10, "dy": 0}))
	check(t, w.Step(5))
	check(t, bird.Set("y", 600))
	check(t, w.Step(5))
	want := []string{"0 [{100 100} {140 100}]", "0 [{150 600} {200 600}]"}
	if diff := cmp.Diff(want, trails(w)); diff != "" {
		t.Error(diff)
	}
}

// The scene of a past time is the one that the world showed then, and making it changes nothing.
func TestThePastLooksAsItDid(t *testing.T) {
	for _, game := range st.Games() {
		w := st.Sample(game)
		picture := func(s *scene.Scene) string {
			return string(must(json.Marshal(new(render.Layout).Picture(s).Pack())))
		}
		live := frames.Builder{World: w}
		then := []string{picture(must(live.Now()))}
		for !w.Done() {
			check(t, w.Step(1))
			then = append(then, picture(must(live.Now())))
		}
		transcript := must(w.Transcript())
		check(t, live.Scenes(frames.Times(w, 7), func(s *scene.Scene) error {
			if picture(s) != then[w.Time()] {
				t.Errorf("%s looks different at time %d", game.Name, w.Time())
			}
			return nil
		}))
		if must(w.Transcript()) != transcript || w.Time() != len(then)-1 {
			t.Errorf("drawing changed the world of %s", game.Name)
		}
	}
}

func TestEventsAreMarked(t *testing.T) {
	w := st.Sample(birds.Game)
	check(t, w.Run())
	check(t, w.Emit("splash", sim.Fields{"x": 5.0, "y": 6.0, "text": "Splash!"}, ""))
	s := must((&frames.Builder{World: w}).Now())
	marks := s.Shapes(scene.Marks)
	if len(marks) != w.Count("pop")+1 || marks[len(marks)-1].At != (geom.Point{X: 5, Y: 6}) || s.Caption != "Splash!" {
		t.Errorf("caption %q, marks %v", s.Caption, marks)
	}
}

func TestSmallAsteroidsGetAFrameThatFits(t *testing.T) {
	w := asteroids.Game.New()
	vertices := []geom.Point{{X: -5, Y: -5}, {X: 5, Y: -5}, {X: 0, Y: 5}}
	must(w.Add("asteroid", sim.Fields{"vertices": vertices, "dx": 1, "dy": 0}))
	check(t, w.Step(3))
	f := frames.Builder{World: w}
	if field := must(f.Now()).Field; field != geom.Around(geom.Point{}, 6) {
		t.Errorf("field = %v", field)
	}
	check(t, w.SetRule("width", 300))
	if field := must(f.Now()).Field; field != (geom.Box{Max: geom.Point{X: 300, Y: 1000}}) {
		t.Errorf("with a width, field = %v", field)
	}
}

func TestFramesStayWithinTheLimit(t *testing.T) {
	w := asteroids.Game.New()
	check(t, w.SetRule("max_steps", 1e6))
	for _, time := range []int{0, 1, 1999, 2000, 3998, 3999, 50_000} {
		check(t, w.Step(time-w.Time()))
		times := frames.Times(w, frames.Stride(w, frames.Max))
		if len(times) > frames.Max || len(times) < min(time+1, 1000) ||
			times[0] != 0 || times[len(times)-1] != time || !slices.IsSorted(times) {
			t.Errorf("time %d: %d frames, from %d to %d", time, len(times), times[0], times[len(times)-1])
		}
	}
}
