package sim_test

import (
	"errors"
	"math"
	"testing"

	"simrepl/sim"
	"simrepl/sim/birds"
	"simrepl/sim/geom"
	st "simrepl/sim/internal/simtest"
	"simrepl/sim/param"
)

// meadow is a world in which Swift pops Ham at time 8 and stops, and Tern leaves at time 18.
func meadow() *sim.World {
	return st.Load(birds.Game, "Swift|100|100|10|10|0\nTern|900|500|10|10|0", "Ham|200|100|10\nBacon|500|900|20")
}

var errBroken = errors.New("broken")

func broken(sim.Args) (any, error) { return nil, errBroken }

func TestFieldsAreChecked(t *testing.T) {
	w := meadow()
	swift := st.Find(w, "Swift")
	for _, c := range []struct {
		field string
		value any
		want  string
	}{
		{"raduis", 3, `bird has no field "raduis" (did you mean radius?)`},
		{"radius", 0, "bird.radius: got 0, want a positive number"},
		{"radius", "big", "bird.radius: got string, want number"},
		{"dx", nil, "bird.dx: got nil, want number"},
		{"x", math.NaN(), "bird.x: got NaN, want a number (look for 0/0 or the root of a negative number)"},
		{"x", math.Inf(-1), "bird.x: got infinity, want a number within ±1e15 (look for a division by 0)"},
		{"x", 2e15, "bird.x: 2000000000000000 is past the limit of ±1e15"},
		{"speed", -1, "bird.speed: got -1, want 0 or more"},
		{"state", "left", "bird.state: this field is read-only"},
		{"name", param.Foreign("function"), "bird.name: got function, want string"},
	} {
		st.Refused(t, swift.Set(c.field, c.value), c.want)
	}
	st.Equal(t, st.Must(st.Save(w)), st.Must(st.Save(meadow())))
}

func TestAddChecksEverythingFirst(t *testing.T) {
	w := meadow()
	for want, fields := range map[string]sim.Fields{
		"add_pig: radius is missing: want number":                                                  {"x": 1, "y": 1},
		"add_pig: radius: got string, want number":                                                 {"x": 1, "y": 1, "radius": "3"},
		"add_pig: data: got number, want table":                                                    {"x": 1, "y": 1, "radius": 3, "data": 4},
		`add_pig: pig has no field "radios" (did you mean radius?); values of your own go in data`: {"x": 1, "y": 1, "radios": 3},
	} {
		st.Refused(t, st.Err(w.Add("pig", fields)), want)
	}
	st.Refused(t, st.Err(w.Add("pigs", nil)), `birds has no body "pigs" (did you mean pig?)`)
	st.Equal(t, st.Must(w.Add("pig", sim.Fields{"x": 1, "y": 1, "radius": 3})).String(), "pig pig 3")
}

func TestSpeedAngleAndStart(t *testing.T) {
	w := meadow()
	swift := st.Find(w, "Swift")
	st.OK(t, swift.Set("angle", -270), swift.Set("speed", 7), swift.Set("x", 50), w.Step(2), swift.Set("x", 60))
	st.Equal(t, swift.Velocity(), geom.Point{Y: 7})
	st.Equal(t, st.Must(swift.Get("angle")), any(90.0))
	st.Equal(t, st.Must(swift.Get("start")), any(geom.Point{X: 50, Y: 100}))
}

func TestFindFollowsRenamesRemovalsAndRewinds(t *testing.T) {
	w := meadow()
	ham, bacon := st.Find(w, "Ham"), st.Find(w, "Bacon")
	st.OK(t, w.Step(1), bacon.Set("name", "Ham"))
	st.Equal(t, st.Find(w, "Ham") == ham, true)
	st.OK(t, ham.Remove())
	st.Equal(t, st.Find(w, "Ham") == bacon, true)
	_, found := w.Find("Bacon")
	st.Equal(t, found, false)
	st.Must(w.Seek(0))
	st.Equal(t, st.Find(w, "Bacon") == bacon, true)
}

func TestRulesAreChecked(t *testing.T) {
	w := meadow()
	st.Refused(t, w.SetRule("gravty", 1), `birds has no rule "gravty" (did you mean gravity?)`)
	st.Refused(t, w.SetRule("gravity", broken), "rule gravity: got func(sim.Args) (interface {}, error), want number")
	st.Refused(t, w.SetRule("launch_delay", 1.5), "rule launch_delay: got 1.5, want a whole number")
	st.Refused(t, w.SetRule("move", 3), "rule move: got number, want function")

	gravity := st.Must(birds.Game.Rule("gravity"))
	for _, given := range []any{0.5, nil} {
		st.OK(t, w.SetRule("gravity", given))
		value, changed := w.RuleValue(gravity)
		st.Equal(t, changed, given != nil)
		st.Equal(t, value, map[any]any{0.5: 0.5, nil: 0.0}[given])
	}
}

func TestFailedStepNamesItsPlaceAndIsUndone(t *testing.T) {
	w := meadow()
	printed := st.Listen(w)
	st.OK(t, w.SetRule("deflect", &sim.Replacement{Func: broken, Source: "rules.lua:3"}))
	err := w.Run()
	st.Refused(t, err, "broken\nin rule deflect (rules.lua:3) at time 8; the step was undone, and the world is as it was at time 7")
	st.Equal(t, errors.Is(err, errBroken), true)
	st.Equal(t, st.Find(w, "Ham").StateName(), "alive")

	st.OK(t, w.SetRule("deflect", nil), w.SetRule("too_slow", func(sim.Args) (any, error) { return 1.0, nil }))
	st.Refused(t, w.Run(), "rule too_slow returned the wrong value: got number, want true or false\n"+
		"in rule too_slow at time 8; the step was undone, and the world is as it was at time 7")

	st.OK(t, w.SetRule("too_slow", nil), w.Run())
	st.Equal(t, printed.String(), st.Must(finished(meadow()).Transcript()))
}

func finished(w *sim.World) *sim.World { return st.Must(w, w.Run()) }

func TestPanicInARuleUndoesTheStep(t *testing.T) {
	w := meadow()
	st.OK(t, w.On("pop", func(sim.Event) error { panic("out") }))
	defer func() {
		st.Equal(t, recover(), any("out"))
		st.Equal(t, []any{w.Time(), w.Busy(), w.Count("pop")}, []any{7, false, 0})
	}()
	st.OK(t, w.Run())
}

func TestFailedCallBetweenStepsChangesNothing(t *testing.T) {
	w := meadow()
	swift, bacon := st.Find(w, "Swift"), st.Find(w, "Bacon")
	st.OK(t, w.Step(1), w.SetRule("pop_dx_factor", 1e15))
	st.Refused(t, st.Err(swift.Call("pop", bacon)), "the speed of bird Swift: 1e+16 is past the limit of ±1e15")
	st.Equal(t, bacon.StateName(), "alive")

	st.OK(t, w.SetRule("pop_dx_factor", nil), w.On("pop", func(sim.Event) error { return errors.Join(w.SetRule("gravity", 9), errBroken) }))
	st.Refused(t, st.Err(swift.Call("pop", bacon)), "broken")
	_, changed := w.RuleValue(st.Must(birds.Game.Rule("gravity")))
	st.Equal(t, []any{bacon.StateName(), swift.Velocity().X, w.Count("pop"), changed}, []any{"alive", 10.0, 0, false})
}

func TestMethodArgumentsAreChecked(t *testing.T) {
	w := finished(meadow())
	swift, ham := st.Find(w, "Swift"), st.Find(w, "Ham")
	st.Refused(t, st.Err(swift.Call("pop", ham)), "pop: Ham is popped already")
	st.Refused(t, st.Err(swift.Call("pop", swift)), "pop: pig: got bird, want pig")
	st.Refused(t, st.Err(swift.Call("pop", ham, 1)), "pop: got 3 arguments, want 2")
	st.Refused(t, st.Err(swift.Call("pop", st.Find(st.Must(w.Fork()), "Bacon"))),
		"pop: pig: this pig belongs to another world (a fork has bodies of its own: look it up there by name)")
}

func TestHandlersCannotMoveTheWorld(t *testing.T) {
	w, called := meadow(), false
	st.OK(t, w.On("pop", func(sim.Event) error {
		called = true
		st.Refused(t, w.Step(1), "cannot step a world from inside one of its rules or handlers")
		st.Refused(t, st.Err(w.Rewind(1)), "cannot rewind a world from inside one of its rules or handlers")
		st.Refused(t, st.Err(w.Fork()), "cannot fork a world from inside one of its rules or handlers")
		return nil
	}), w.Run())
	st.Equal(t, called, true)
}

func TestGuardIsAskedBeforeEveryChange(t *testing.T) {
	w := meadow()
	st.OK(t, w.Step(1))
	w.Guard = func(*sim.World) error { return errBroken }
	swift := st.Find(w, "Swift")
	for i, err := range []error{
		w.Step(1), st.Err(w.Seek(0)), w.SetRule("gravity", 1), w.On("pop", nil), w.SetPhrase("pop", nil), w.Seed(1), st.Err(w.Random()),
		w.Emit("note", nil, ""), w.Data().Set("a", 1), w.SetData(sim.Table{}), swift.Set("x", 1), swift.Remove(),
		st.Err(swift.Call("pop", st.Find(w, "Ham"))), st.Err(w.Add("pig", sim.Fields{"x": 1, "y": 1, "radius": 1})),
	} {
		if !errors.Is(err, errBroken) {
			t.Errorf("change %d: got %v", i, err)
		}
	}
}

func TestRunUntilEvent(t *testing.T) {
	w := meadow()
	st.OK(t, w.RunUntilEvent("pop"))
	st.Equal(t, w.Time(), 8)
	st.Refused(t, w.RunUntilEvent("pops"), `birds has no event "pops" (did you mean pop?)`)
	st.Refused(t, w.RunUntil(func() (bool, error) { return false, errBroken }), "broken")
	st.OK(t, w.RunUntilEvent("pop"))
	st.Equal(t, []any{w.Time(), w.Outcome()}, []any{18, "pigs"})
}

func TestFinishedWorldGoesOn(t *testing.T) {
	w := finished(meadow())
	st.Must(w.Add("bird", sim.Fields{"name": "Lark", "x": 500, "y": 860, "radius": 10, "dy": 10}))
	st.Equal(t, []any{w.Done(), w.Outcome()}, []any{false, ""})
	printed := st.Listen(w)
	st.OK(t, w.Run())
	st.Equal(t, printed.String(), `Time 18: Lark starts at (500.0,860.0)
Time 19: Lark at (500.0,870.0) pops Bacon
Time 19: Lark at (500.0,870.0) has (dx,dy) = (0.0,10.0)
Time 19: All pigs are popped. The birds win!
`)
	st.Equal(t, st.Texts(w)[5], "Time 18: No more birds. The pigs win!\nRemaining pigs:\nBacon")
}

func TestEditThatLeavesNothingToDoFinishesWithoutAStep(t *testing.T) {
	w := meadow()
	st.OK(t, w.Step(3), st.Find(w, "Ham").Remove(), st.Find(w, "Bacon").Remove(), w.Step(5))
	st.Equal(t, st.Must(st.Last(w).Text()), "Time 3: All pigs are popped. The birds win!")
}

func TestFailedStepPutsBackWhatItsHandlerChanged(t *testing.T) {
	w := meadow()
	st.OK(t, w.On("step", func(e sim.Event) error {
		if e.Time() == 2 {
			return w.SetRule("min_speed", 5) // this step is whole, so its change stays
		}
		return nil
	}))
	st.OK(t, w.On("pop", func(sim.Event) error {
		return errors.Join(w.SetRule("gravity", 9), w.SetRule("min_speed", 1), w.SetRule("move", broken),
			w.SetHandler("step", nil), w.SetPhrase("pop", &sim.Phrase{}), errBroken)
	}))
	st.Equal(t, errors.Is(w.Run(), errBroken), true)

	value := func(name string) any {
		value, _ := w.RuleValue(st.Must(birds.Game.Rule(name)))
		return value
	}
	st.Equal(t, []any{value("gravity"), value("min_speed"), value("move")}, []any{0.0, 5.0, nil})
	st.Equal(t, len(w.Handlers()), 2)
	st.OK(t, w.SetHandler("pop", nil), w.Run())
	st.Equal(t, st.Must(w.Transcript()), st.Must(finished(meadow()).Transcript()))
}
