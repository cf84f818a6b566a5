package gametest

import (
	"fmt"
	"testing"

	"simrepl/sim"
	"simrepl/sim/geom"
	st "simrepl/sim/internal/simtest"
	"simrepl/sim/ricks"
)

// Native steps are not stored but run again, under the values that they had,
// from checkpoints that a small budget thins out.
func TestNativeStepsReplayUnderTheirOwnValues(t *testing.T) {
	t.Parallel()
	const steps = 300
	summary := func(w *sim.World) string {
		var sum geom.Point
		for b := range w.Moving() {
			sum = sum.Add(b.Position())
		}
		return fmt.Sprint(w.Time(), w.EventCount(), sum)
	}
	for _, changeEvery := range []int{2, 15, 50, steps + 1} {
		w, r := awkward(ricks.Game), seeded(changeEvery, 0)
		if w.History().SetBudget(200_000); changeEvery > steps {
			w.History().SetBudget(60_000)
		}
		summaries := []string{summary(w)}
		for time := 1; time <= steps; time++ {
			if time%changeEvery == 0 {
				for range 2 * r.IntN(2) { // a step after a rewind leaves a checkpoint here, which the change makes a needed one
					st.OK(t, w.Step(1), st.Err(w.Rewind(1)))
				}
				st.OK(t, w.SetRule("width", between(r, 700, 1000)))
			}
			st.OK(t, w.Step(1))
			summaries = append(summaries, summary(w))
		}
		for time := steps; time >= 0; time-- {
			if kept := w.History().Nearest(time) == time; kept && r.IntN(2) == 0 {
				st.Must(w.Seek(time))
				st.Equal(t, summary(w), summaries[time])
			} else if !kept && changeEvery > steps {
				t.Fatalf("time %d was dropped, though it could be run again", time)
			}
		}
	}
}
