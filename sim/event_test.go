package sim_test

import (
	"testing"

	"simrepl/sim"
	"simrepl/sim/asteroids"
	"simrepl/sim/birds"
	st "simrepl/sim/internal/simtest"
	"simrepl/sim/param"
)

func TestEventKeepsItsNumbersAndNames(t *testing.T) {
	w := finished(meadow())
	swift := st.Find(w, "Swift")
	st.OK(t, swift.Set("x", 1), swift.Set("name", "Hawk"), swift.Set("name", "Kite"), w.SetPhrase("pop", &sim.Phrase{Template: "{bird:%s} is {bird.name} now"}))
	st.Equal(t, st.Texts(w)[:2], []string{"Time 0: Swift starts at (100.0,100.0)", "Swift is Kite now"})
	st.Equal(t, st.Must(sim.Compare(w, finished(meadow()))).Same, true)
	pop := w.Event(1)
	st.Equal(t, pop.String(), `pop {bird = "Swift", x = 180, y = 100, dx = 5, dy = 0, speed = 5, pig = "Ham"}`)
	st.Equal(t, pop.Body("pig") == st.Find(w, "Ham"), true)
	st.Equal(t, []bool{pop.Same(w.Event(1)), pop.Same(w.Event(2))}, []bool{true, false})
}

func TestEventsTellApartTheBodiesThatHadOneID(t *testing.T) {
	w := meadow()
	popNewPig := func() (sim.Body, sim.Event) {
		st.OK(t, st.Err(w.Seek(0)), w.Step(1))
		pig := st.Must(w.Add("pig", sim.Fields{"x": 120, "y": 100, "radius": 1}))
		st.OK(t, w.Step(1))
		return pig, w.Event(1)
	}
	firstPig, firstPop := popNewPig()
	start := w.Event(0)
	secondPig, secondPop := popNewPig()
	st.Equal(t, []bool{firstPop.Body("pig") == firstPig, secondPop.Body("pig") == secondPig}, []bool{true, true})
	st.Equal(t, st.Must(w.Fork()).Event(1).Name("pig"), "pig 3")
	popNewPig()
	st.Equal(t, []bool{secondPop.Same(w.Event(1)), start.Same(w.Event(0))}, []bool{false, true})
}

func TestEmit(t *testing.T) {
	w, heard := meadow(), 0
	st.OK(t,
		w.SetHandler("pop", &sim.Handler{Source: "cheer.lua:1", Func: func(e sim.Event) error {
			return w.Emit("cheer", sim.Fields{"text": "Hooray", "for": e.Body("bird"), "notes": table(1, "do", 2, "re")}, "cheer.lua:2")
		}}),
		w.On("cheer", func(sim.Event) error { heard++; return nil }),
		w.RunUntilEvent("cheer"))
	cheer := w.Event(2)
	st.Equal(t, []any{heard, w.Count("cheer"), w.Time()}, []any{1, 1, 8})
	st.Equal(t, string(st.Must(cheer.AppendJSON(nil))), `{"kind":"cheer","time":8,"for":"Swift","notes":["do","re"],"text":"Hooray"}`)
	st.Equal(t, cheer.Why(), "A cheer event: emitted at cheer.lua:2 by handler on.pop (cheer.lua:1)")
	st.Refused(t, cheer.Get("notes").(*sim.Data).Set(1, "mi"), "an event cannot be changed")
	st.OK(t, w.SetPhrase("cheer", &sim.Phrase{Template: "Go {for}!"}))
	st.Equal(t, st.Must(cheer.Text()), "Go Swift!")

	st.OK(t, w.SetHandler("pop", nil), w.Emit("finish", sim.Fields{"text": "not yet"}, ""), w.Emit("pop", sim.Fields{"text": "a balloon"}, ""))
	st.Equal(t, st.Texts(w)[5:], []string{"not yet", "a balloon"})
	st.Equal(t, w.Done(), false)
}

func TestEmitRefusals(t *testing.T) {
	w := meadow()
	st.OK(t, w.Step(1))
	st.Refused(t, w.Emit("step", nil, ""), `kind: "step" is not a kind of event`)
	st.Refused(t, w.Emit("note", sim.Fields{"time": 3}, ""), "time: every event has this field already")
	st.Refused(t, w.Emit("note", sim.Fields{"text": 3}, ""), "text: got number, want string")
	st.Refused(t, w.Emit("note", sim.Fields{"f": param.Foreign("function")}, ""), "f: got function, want number, string, boolean, body or table of these")
	for i := range 60 {
		st.OK(t, w.Data().Set(i, w.Data()))
	}
	st.Refused(t, w.Emit("note", sim.Fields{"doubled": w.Data()}, ""),
		"the fields of an event may take at most 16 MiB, counting a table as often as it occurs")
	st.Equal(t, w.EventCount(), 1)
}

func TestWhyNamesReplacedRulesAndCallsNone(t *testing.T) {
	w, calls := meadow(), 0
	st.OK(t,
		w.SetRule("hits", &sim.Replacement{Source: "rules.lua:1", Func: func(a sim.Args) (any, error) { calls++; return a.Other.Name() == "Ham", nil }}),
		w.SetRule("deflect", func(sim.Args) (any, error) { return nil, nil }),
		w.Step(1), w.SetRule("hits", nil), w.SetRule("deflect", nil), st.Err(st.Find(w, "Swift").Call("pop", st.Find(w, "Bacon"))))
	st.Equal(t, st.Whys(w)[1:], []string{
		"Swift pops Ham (rule hits): the rule was replaced at rules.lua:1; rule deflect was replaced",
		"Swift pops Bacon: caused by a script, between steps",
	})
	st.Equal(t, calls, 1)
}

func TestBesideShowsThatNumbersDiffer(t *testing.T) {
	st.Equal(t, []string{sim.Beside(5.7, 6), sim.Beside(5.9996, 6), sim.Beside(6, 6)}, []string{"5.7", "5.9996", "6.0"})
}

func TestCompareMatchesBodiesByName(t *testing.T) {
	const swift, ham, bacon = "Swift|100|100|10|10|0", "Ham|200|100|10\n", "Bacon|500|900|20\n"
	w := finished(st.Load(birds.Game, swift, ham+bacon))
	for pigs, same := range map[string]bool{bacon + ham: true, "Ham|500|900|20\n" + ham: false, "Spam|200|100|10\n" + bacon: false} {
		st.Equal(t, st.Must(sim.Compare(w, finished(st.Load(birds.Game, swift, pigs)))).Same, same)
	}
}

func TestCompare(t *testing.T) {
	report := func(a, b *sim.World) string { return st.Must(sim.Compare(a, b)).String() }
	w, other := finished(meadow()), meadow()
	st.OK(t, other.SetPhrase("pop", &sim.Phrase{}), other.Step(3))
	st.Equal(t, report(w, other), `The runs first differ at time 8:
  first:  pop {bird = "Swift", x = 180, y = 100, dx = 5, dy = 0, speed = 5, pig = "Ham"}
  second: not run that far
The first ended at time 18 with outcome pigs; the second is at time 3 and not finished.`)

	st.Equal(t, report(w, finished(other)), `The runs are the same: 6 events.
The first ended at time 18 with outcome pigs; the second ended at time 18 with outcome pigs.`)

	st.OK(t, w.Emit("note", sim.Fields{"n": table(1, 1)}, ""), other.Emit("note", sim.Fields{"n": table(1, 2)}, ""))
	st.Equal(t, st.Must(sim.Compare(w, other)).Same, false)

	st.OK(t, st.Err(other.Seek(9)), other.SetRule("width", 1001), other.SetRule("gravity", 1e-13), other.Run())
	difference := st.Must(sim.Compare(other, w))
	st.Equal(t, []any{difference.Same, difference.Time}, []any{false, 18})
	st.Refused(t, st.Err(sim.Compare(w, asteroids.Game.New())), "cannot compare a world of birds with one of asteroids")
}
