package sim_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"simrepl/sim"
	"simrepl/sim/birds"
	st "simrepl/sim/internal/simtest"
)

func TestSeekRefusesTimesThatAreNotThere(t *testing.T) {
	w := meadow()
	st.OK(t, w.Step(5))
	st.Refused(t, st.Err(w.Seek(-1)), "there is no time -1: a run starts at time 0")
	st.Refused(t, st.Err(w.Seek(6)), "time 6 has not been run: the latest is 5")
	st.OK(t, st.Err(w.Rewind(99)), st.Err(w.Seek(5)), st.Err(w.Seek(2)), w.Seed(1))
	st.Refused(t, st.Err(w.Seek(3)), "time 3 has not been run: the latest is 2")
}

func TestSeekKeepsTheRulesOfNowAndCallsNone(t *testing.T) {
	w := finished(meadow())
	st.OK(t, w.SetRule("move", broken), w.SetRule("gravity", 5), w.On("pop", func(sim.Event) error { return errBroken }))
	st.OK(t, st.Err(w.Seek(3)), st.Err(w.Seek(9)))
	st.Equal(t, string(st.Find(w, "Tern").AppendPosition(nil)), "(910.0,500.0)")
	st.Equal(t, errors.Is(w.Step(1), errBroken), true)
}

func TestBodyFromAnUndoneTimeIsStale(t *testing.T) {
	const stale = "this pig does not exist at time 1: it was added later, or in a step that was undone"
	w, fields := meadow(), sim.Fields{"name": "Late", "x": 1, "y": 1, "radius": 1}
	st.OK(t, w.Step(2))
	late := st.Must(w.Add("pig", fields))
	data := late.Data()
	st.Equal(t, st.Must(w.Rewind(1)), true)
	for _, err := range []error{st.Err(late.Get("x")), late.Set("x", 2), late.Remove(), late.SetData(sim.Table{}), data.Set("a", 1), w.Data().Set("a", late)} {
		st.Refused(t, err, stale)
	}
	st.Equal(t, late.String(), "pig (not in the world at this time)")
	st.Must(w.Seek(2))
	st.OK(t, late.Check())

	st.Must(w.Rewind(1))
	st.Equal(t, st.Must(w.Add("pig", fields)).ID(), late.ID())
	st.Refused(t, late.Check(), stale)
}

func TestEventOfADiscardedFutureStaysReadable(t *testing.T) {
	w := finished(meadow())
	pop, finish := w.Event(1), st.Last(w)
	st.OK(t, st.Err(w.Seek(1)), st.Find(w, "Ham").Remove())
	for range 9 {
		st.OK(t, w.Emit("note", nil, ""), w.Step(1))
	}
	st.Equal(t, pop.Number("x"), 180.0)
	st.Equal(t, st.Must(finish.Text()), "Time 18: No more birds. The pigs win!\nRemaining pigs:\nBacon")
	st.Equal(t, w.Time(), 10)
}

// hovering returns a world whose every step is scripted, and counts itself in the data.
func hovering(t *testing.T) *sim.World {
	w := st.Load(birds.Game, "Swift|100|100|10|0|0", "Ham|200|100|10")
	st.OK(t, w.SetRule("min_speed", -1), w.SetRule("max_flight", 1e9), w.On("step", func(e sim.Event) error { return w.Data().Set("time", e.Time()) }))
	return w
}

func TestBudgetDropsTheOldestTimes(t *testing.T) {
	w := hovering(t)
	w.History().SetBudget(1 << 20)
	st.OK(t, w.Step(5000))
	oldest := w.History().Nearest(4000)
	st.Refused(t, st.Err(w.Seek(4000)), fmt.Sprint("time 4000 was dropped to keep history within 1 MiB: the nearest time kept is ", oldest))
	for _, time := range []int{oldest, 5000} {
		st.Must(w.Seek(time))
		st.Equal(t, w.Data().Get("time"), any(float64(time)))
	}
	st.Must(w.Seek(0))
	st.Equal(t, w.Data().Get("time"), nil)
}

func TestEditThatOverflowsTheBudgetMisleadsNoSeek(t *testing.T) {
	w := hovering(t)
	w.History().SetBudget(1 << 20)
	st.OK(t, w.Step(20), w.Data().Set("text", string(make([]byte, 2<<20))))
	st.Refused(t, st.Err(w.Seek(15)), "time 15 was dropped to keep history within 1 MiB: the nearest time kept is 20")
	st.OK(t, w.Step(2))
	st.Equal(t, st.Must(w.Seek(0)), true) // it undoes the edit, though that was dropped too
}

func TestReadingDataCostsNoHistory(t *testing.T) {
	w := hovering(t)
	w.History().SetBudget(1 << 20)
	st.OK(t, w.Step(20))
	for range 1 << 18 {
		w.Data().Get("a key that is read in a loop")
	}
	st.OK(t, w.Step(2), st.Err(w.Seek(10)))
}

func TestMemoryStaysWithinTheBudget(t *testing.T) {
	const budget = 2 << 20
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	w, before := hovering(t), heap()
	w.History().SetBudget(budget)
	st.OK(t, w.Step(50_000))
	if grown := heap() - before; grown > budget*3/2 {
		t.Errorf("history takes %d bytes of a budget of %d", grown, budget)
	}
	runtime.KeepAlive(w)
}

func TestVisitIsReadOnlyAndWorksInAHandler(t *testing.T) {
	w := meadow()
	swift, seen := st.Find(w, "Swift"), []float64{}
	st.OK(t, w.On("pop", func(sim.Event) error {
		return w.History().Visit(slices.Values([]int{0, 7, 3, 8}), func() error {
			seen = append(seen, swift.Position().X)
			st.Refused(t, swift.Set("x", 1), "bird.x: the world is read-only while it is being worded or drawn")
			return nil
		})
	}), w.Run())
	st.Equal(t, seen, []float64{100, 170, 130, 180})
	st.Equal(t, st.Must(sim.Compare(w, finished(meadow()))).Same, true)
	st.Refused(t, w.History().Visit(slices.Values([]int{2}), func() error { return errBroken }), "broken")
	st.Equal(t, []any{w.Time(), w.Busy()}, []any{18, false})
}

func TestRandomNumbersAreRewoundAndForked(t *testing.T) {
	w := meadow()
	st.OK(t, w.Seed(7), w.Step(1))
	first := st.Must(st.Must(w.Fork()).Random())
	st.Equal(t, st.Must(w.Random()), first)
	st.Equal(t, st.Must(w.Random()) == first, false)
	st.Must(w.Seek(0))
	st.Equal(t, st.Must(w.Random()), first)
}

func TestEventTellsItsBodyFromALaterOneWithTheSameID(t *testing.T) {
	w := meadow()
	popAddedPig := func(name string) (sim.Body, sim.Event) {
		st.Must(w.Seek(0))
		st.OK(t, w.Step(1))
		pig := st.Must(w.Add("pig", sim.Fields{"name": name, "x": 130, "y": 100, "radius": 1}))
		st.OK(t, w.Step(1))
		return pig, w.Event(1)
	}
	first, firstPop := popAddedPig("First")
	second, secondPop := popAddedPig("Second")
	st.Equal(t, second.ID(), first.ID())
	st.Equal(t, []bool{firstPop.Body("pig") == first, secondPop.Body("pig") == second}, []bool{true, true})
	st.Equal(t, firstPop.Name("pig"), "pig (not in the world at this time)")
	st.Equal(t, st.Must(w.Fork()).Event(1).Name("pig"), "Second")
}
