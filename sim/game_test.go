package sim_test

import (
	"fmt"
	"testing"

	"simrepl/sim"
	st "simrepl/sim/internal/simtest"
	"simrepl/sim/param"
)

// dots returns a fresh description of a game that has dots, and ends after three steps.
func dots() *sim.Game {
	return &sim.Game{
		Name:     "dots",
		Bodies:   []*sim.BodyKind{{Name: "dot", Fields: []*sim.Field{{Param: sim.Number("x", "")}}}},
		Outcomes: []string{"over"},
		Step:     func(*sim.Step) {},
		Outcome: func(s *sim.Step) string {
			if s.Time() == 3 {
				return "over"
			}
			return ""
		},
	}
}

func addField(g *sim.Game, f *sim.Field) { g.Bodies[0].Fields = append(g.Bodies[0].Fields, f) }

func addEvent(g *sim.Game, fields ...sim.EventField) *sim.EventKind {
	kind := &sim.EventKind{Name: "blink", Fields: fields}
	g.Events = append(g.Events, kind)
	return kind
}

func TestDefineNamesWhatIsWrong(t *testing.T) {
	aDot := []param.Param{sim.BodyParam("dot", "dot")}
	zero := func(*sim.Step, int) float64 { return 0 }
	rest := func(*sim.Step, int) {}
	for want, spoil := range map[string]func(g *sim.Game){
		"there is no Step": func(g *sim.Game) { g.Step = nil },
		"it needs an Outcome function, and the list of its Outcomes": func(g *sim.Game) { g.Outcomes = nil },

		"body 1 has no name":               func(g *sim.Game) { g.Bodies[0].Name = "" },
		"body dot: field x is there twice": func(g *sim.Game) { addField(g, &sim.Field{Param: sim.Number("x", "")}) },
		"body dot: a body that Moves needs the numbers x, y, dx and dy": func(g *sim.Game) {
			g.Bodies[0].Moves = true
		},
		`body dot: its Region "x" is not one of its Link fields`: func(g *sim.Game) { g.Bodies[0].Region = "x" },
		"body dot: field size: its Default: got string, want number": func(g *sim.Game) {
			addField(g, &sim.Field{Param: sim.Number("size", ""), Default: "big"})
		},
		"body dot: field dx: its Default: got nil, want number": func(g *sim.Game) {
			addField(g, &sim.Field{Param: sim.DX})
		},
		`body dot: field on: dots has no body "dit" (did you mean dot?)`: func(g *sim.Game) {
			addField(g, &sim.Field{Param: param.Param{Name: "on", Type: param.Link, Of: "dit"}})
		},
		"body dot: it is part of dots already": func(g *sim.Game) { g.Bodies = sim.MustDefine(dots()).Bodies },
		"store 1: there is no kind of body with the id 4": func(g *sim.Game) {
			g.Stores = []sim.AnyStore{sim.NewColumn(4, 0)}
		},

		"rule width: got 0, want a positive number": func(g *sim.Game) {
			g.Rules = []*sim.Rule{sim.SizeRule("width", "")}
			g.Rules[0].Default = 0
		},
		"rule motto: got a string, want a number, a boolean or a choice": func(g *sim.Game) {
			g.Rules = []*sim.Rule{sim.NewValue(param.Param{Name: "motto"}, "go")}
		},
		"rule meet: its Params must start with the bodies that its code takes": func(g *sim.Game) {
			meet := sim.NewAction(sim.Function{Name: "meet", Params: aDot}, func(*sim.Step, sim.Pair) {})
			g.Rules = []*sim.Rule{&meet.Rule}
		},

		`event blink: field x: "dot.x" does not start with one of the event's subjects`: func(g *sim.Game) {
			addEvent(g, sim.After("x", "dot.x"))
		},
		`event blink: field x: dot has no field "xx" (choose from name, x, state)`: func(g *sim.Game) {
			addEvent(g, sim.Subject("dot", "dot"), sim.After("x", "dot.xx"))
		},
		"event blink: field time: every event has this field already": func(g *sim.Game) {
			addEvent(g, sim.Given(sim.Number("time", "")))
		},
		"event finish is there twice": func(g *sim.Game) { addEvent(g).Name = "finish" },
		`handout: wording.blink: {tme}: a blink event has no field "tme" (did you mean time?)`: func(g *sim.Game) {
			addEvent(g)
			g.Wordings = map[string]sim.Wording{"handout": {"blink": {Template: "{tme}"}}}
		},

		`file 1: column 2: dot has no field "xx" (choose from name, x, state)`: func(g *sim.Game) {
			g.Files = []*sim.File{{Columns: sim.Columns("name", "xx")}}
		},
		"file 1: column 1: state is read-only": func(g *sim.Game) {
			g.Files = []*sim.File{{Columns: sim.Columns("state")}}
		},
		"file 1: it has no column for x, which every dot needs": func(g *sim.Game) {
			g.Files = []*sim.File{{Columns: sim.Columns("name")}}
		},
		"file 1: it has no Columns":       func(g *sim.Game) { g.Files = []*sim.File{nil} },
		"file 1: column x is there twice": func(g *sim.Game) { g.Files = []*sim.File{{Columns: sim.Columns("x", "x")}} },

		"one of its Outcomes is empty":       func(g *sim.Game) { g.Outcomes = []string{""} },
		"one of its Bodies is nil":           func(g *sim.Game) { g.Bodies = append(g.Bodies, nil) },
		"body dot: one of its Fields is nil": func(g *sim.Game) { addField(g, nil) },
		"rule 1 has no name":                 func(g *sim.Game) { g.Rules = []*sim.Rule{nil} },
		"event 1 has no name":                func(g *sim.Game) { g.Events = []*sim.EventKind{nil} },
		"store 1 was not made by one of the New functions": func(g *sim.Game) {
			g.Stores = []sim.AnyStore{new(sim.Store[int])}
		},
		"field wind: there is no Get": func(g *sim.Game) { g.Fields = []*sim.WorldField{{Param: sim.Number("wind", "")}} },

		"body dot: every body has a name; a field of its own for that must be a Text with Get": func(g *sim.Game) {
			addField(g, &sim.Field{Param: param.Param{Name: "name"}})
		},
		"body dot: field data: the name is taken": func(g *sim.Game) {
			addField(g, &sim.Field{Param: sim.Number("data", "")})
		},
		"body dot: field mood: its Type cannot be Integer, Strings, or a Choice with no Choices": func(g *sim.Game) {
			addField(g, &sim.Field{Param: param.Param{Name: "mood", Type: param.Choice}})
		},
		"body dot: field y: a number needs GetNumber and SetNumber, not Get and Set": func(g *sim.Game) {
			addField(g, &sim.Field{Param: sim.Number("y", ""), GetNumber: zero, Set: func(*sim.Step, int, any) {}})
		},
		"body dot: field y: only a plain field can have a Default": func(g *sim.Game) {
			addField(g, &sim.Field{Param: sim.Number("y", ""), GetNumber: zero, Default: 1})
		},
		"body dot: field y: its column must be among the Stores, and be one of dots": func(g *sim.Game) {
			addField(g, sim.NewColumn(0, 0.0).Field(sim.Number("y", ""), func(y *float64) *float64 { return y }))
		},
		"body dot: dx and dy cannot be read-only, since speed and angle set them": func(g *sim.Game) {
			g.Bodies[0].Moves = true
			for _, name := range []string{"y", "dx", "dy"} {
				addField(g, &sim.Field{Param: sim.Number(name, ""), GetNumber: zero})
			}
		},
		"body dot: method x: the name is taken": func(g *sim.Game) {
			g.Bodies[0].Methods = []*sim.Function{sim.NewAction(sim.Function{Name: "x", Params: aDot}, rest).Builtin}
		},

		"rule dx: got nil, want number": func(g *sim.Game) { g.Rules = []*sim.Rule{sim.NewValue(sim.DX, nil)} },
		"rule rest: make it with NewAction or NewQuery, from a function": func(g *sim.Game) {
			g.Rules = []*sim.Rule{&sim.NewAction[int](sim.Function{Name: "rest", Params: aDot}, nil).Rule}
		},
		"rule rest: only a point or two numbers may follow the bodies in its Params": func(g *sim.Game) {
			params := []param.Param{aDot[0], {Name: "motto"}}
			g.Rules = []*sim.Rule{&sim.NewAction(sim.Function{Name: "rest", Params: params}, rest).Rule}
		},
		"rule pick: its Result is not what its code returns": func(g *sim.Game) {
			pick := sim.NewQuery(sim.Function{Name: "pick", Params: aDot}, func(*sim.Step, int) int { return 0 })
			g.Rules = []*sim.Rule{&pick.Rule}
		},
	} {
		g := dots()
		spoil(g)
		st.Refused(t, st.Err(sim.Define(g)), "game dots: "+want)
	}
	st.Refused(t, st.Err(sim.Define(&sim.Game{})), "a game needs a Name")
	st.Refused(t, st.Err(sim.Define(sim.MustDefine(dots()))), "game dots is defined already")
}

func TestAGameNeedsNoFilesRulesEventsOrWording(t *testing.T) {
	g := sim.MustDefine(dots())
	st.Refused(t, st.Err(g.LoadFiles("dots.txt")), "dots takes no files; got 1 file")
	w := st.Must(g.LoadFiles())
	st.OK(t, w.SetPhrase("finish", &sim.Phrase{Template: "{outcome} at {time}"}), w.Run())
	st.Equal(t, st.Must(w.Transcript()), "over at 3\n")
	st.Equal(t, st.Whys(w), []string{"The run ends: the outcome is over"})
}

func TestAGameMayHaveManyRulesAndEventFields(t *testing.T) {
	const many = 70
	g := dots()
	var fields []sim.EventField
	var queries []*sim.Query[int, bool]
	for i := range many {
		fields = append(fields, sim.Given(param.Param{Name: fmt.Sprint("f", i), Type: param.Boolean}))
		f := sim.Function{Name: fmt.Sprint("r", i), Params: []param.Param{sim.BodyParam("dot", "dot")}, Result: sim.Verdict}
		queries = append(queries, sim.NewQuery(f, func(*sim.Step, int) bool { return false }))
		g.Rules = append(g.Rules, &queries[i].Rule)
	}
	blink := addEvent(g, fields...)
	g.Step = func(s *sim.Step) {
		event := s.Begin(blink)
		for i, query := range queries {
			if query.Call(s, 0) {
				event.Set(fmt.Sprint("f", i), 1)
			}
		}
		event.Happen()
	}
	w := sim.MustDefine(g).New()
	st.Must(w.Add("dot", sim.Fields{"x": 1}))
	st.OK(t, w.SetRule("r69", func(sim.Args) (any, error) { return true, nil }), w.Step(1))
	st.Equal(t, []any{w.Event(0).Get("f5"), w.Event(0).Get("f69")}, []any{false, true})
}

func TestAFaultInAGamesOwnStepIsAnError(t *testing.T) {
	const undone = "\nat time 1; the step was undone, and the world is as it was at time 0"
	g := dots()
	blink := addEvent(g, sim.Given(sim.Number("size", "")))
	g.Step = func(s *sim.Step) { s.Begin(blink).Set("sise", 1).Happen() }
	st.Refused(t, sim.MustDefine(g).New().Run(), `a blink event has no field "sise" (did you mean size?)`+undone)

	g = dots()
	g.Outcomes = []string{"done"}
	w := sim.MustDefine(g).New()
	st.Refused(t, w.Run(), `"over" is not among the Outcomes of dots`+
		"\nat time 3; the step was undone, and the world is as it was at time 2")
}
