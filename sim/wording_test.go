package sim_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"simrepl/sim"
	"simrepl/sim/birds"
	st "simrepl/sim/internal/simtest"
)

func popWorded(template string) (string, error) {
	w := meadow()
	if err := errors.Join(st.Find(w, "Ham").Data().Set("mass", 2.5), w.Data().Set("level", "easy"), w.Run()); err != nil {
		return "", err
	}
	if err := w.SetPhrase("pop", &sim.Phrase{Template: template}); err != nil {
		return "", err
	}
	return w.Event(1).Text()
}

func TestTemplates(t *testing.T) {
	for template, want := range map[string]string{
		"Time {time}: {bird} eats {pig} ({kind})":                     "Time 8: Swift eats Ham (pop)",
		"{x} {x:%.2f} {x:%5d}|{dx:%-4g}|{dy:%+.0e} {time:%03d}":       "180.0 180.00   180|5   |+0e+00 008",
		"{pig:%5s}|{ speed }":                                         "  Ham|5.0",
		"{{{pig}}} 100%":                                              "{Ham} 100%",
		"{pig.radius} {pig.state} {pig.data.mass} {world.data.level}": "10.0 popped 2.5 easy",
		"": "",
	} {
		st.Equal(t, st.Must(popWorded(template)), want)
	}
}

func TestFaultyTemplates(t *testing.T) {
	for template, want := range map[string]string{
		"é {bird":          "the { at column 3 has no partner (write {{ for the character itself)",
		"a}":               "the } at column 2 has no partner (write }} for the character itself)",
		"{}":               "{}: name a field, as in {time}",
		"{brid}":           `{brid}: a pop event has no field "brid" (did you mean bird?)`,
		"{x:.2f}":          `{x:.2f}: unknown format ".2f": want one such as %.2f, %5d or %s`,
		"{x:%999d}":        `{x:%999d}: unknown format "%999d": want one such as %.2f, %5d or %s`,
		"{bird:%d}":        "{bird:%d}: got bird, want number",
		"{pig.data}":       "{data} is a table, which has no text",
		"{world}":          "{world} is a world, which has no text",
		"{pig.data.maas}":  `data has no field "maas"`,
		"{pig.radius.max}": `radius has no field "max"`,
	} {
		st.Refused(t, st.Err(popWorded(template)), "wording.pop: "+want)
	}
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"Time {time}: {bird} at {x:%.2f}", "{{{pig.data.mass:%-8s}}}", "{x:%+05d", "{world.data.level}}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		text, err := popWorded(template)
		if err != nil && !strings.HasPrefix(err.Error(), "wording.pop: ") || strings.Contains(text, "%!") && !strings.Contains(template, "!") {
			t.Errorf("got %q, %v", text, err)
		}
		st.Equal(t, st.Must(popWorded(strings.NewReplacer("{", "{{", "}", "}}").Replace(template))), template)
	})
}

func TestWordingAppliesToThePast(t *testing.T) {
	w := finished(meadow())
	st.Refused(t, st.Err(birds.Game.Wording("corse")), `birds has no wording "corse" (did you mean course?)`)
	st.OK(t, w.SetWording(sim.Wording{
		"roster": {}, "start": {}, "stop": {}, "finish": {}, "pop": {Template: "pop"},
		"step": {Func: func(dst []byte, e sim.Event) ([]byte, error) {
			if bird, ok := birds.InFlight(e.World()); ok && e.Time()%6 == 0 {
				dst = append(dst, bird.String()...)
			}
			return dst, nil
		}},
	}))
	st.Equal(t, st.Must(w.Transcript()), `bird Swift
pop
bird Tern
Time 18: Tern at location (1000.0,500.0) has left the game
`)
	st.OK(t, w.SetWording(nil))
	st.Equal(t, st.Must(w.Transcript()), st.Must(finished(meadow()).Transcript()))
}

func TestWordingCannotChangeTheWorld(t *testing.T) {
	w := meadow()
	st.Listen(w)
	st.OK(t, w.SetPhrase("pop", &sim.Phrase{Func: func(dst []byte, e sim.Event) ([]byte, error) { return dst, e.Body("pig").Remove() }}))
	st.Equal(t, errors.Is(w.Run(), sim.ErrReadOnly), true)
	st.Equal(t, []any{w.Time(), w.Busy()}, []any{7, false})
}

func TestTranscriptShowsWhatAFinishHandlerFound(t *testing.T) {
	w := st.Load(birds.Game, "", "Ham|200|100|10\nBacon|500|900|20")
	printed := st.Listen(w)
	st.OK(t, w.SetPhrase("step", &sim.Phrase{Template: "{world.data.pig}"}), w.Data().Set("pig", st.Find(w, "Bacon")))
	st.OK(t, w.On("finish", func(e sim.Event) error {
		if e.Time() > 0 {
			return st.Find(w, "Bacon").Set("name", "Winner")
		}
		return errors.Join(st.Find(w, "Ham").Remove(), st.Err(w.Add("bird", sim.Fields{"name": "Lark", "x": 50, "y": 50, "radius": 1})))
	}), w.Run())
	st.Equal(t, w.Count("finish"), 2)
	st.Equal(t, st.Must(w.Transcript()), printed.String())
}

func TestTraceQuietAndJSON(t *testing.T) {
	w := meadow()
	printed := st.Listen(w)
	w.Quiet, w.Trace = true, true
	st.OK(t, w.Step(6))
	w.Quiet = false
	st.OK(t, w.Step(1))
	st.Equal(t, printed.String(), "Time 7: Swift is at (170.0,100.0)\n")

	printed.Reset()
	w.JSON = true
	st.OK(t, w.Run())
	lines := strings.Split(strings.TrimSpace(printed.String()), "\n")
	for _, line := range lines {
		st.Equal(t, json.Valid([]byte(line)), true)
	}
	st.Equal(t, lines[2:4], []string{
		`{"kind":"start","time":8,"bird":"Tern","x":900,"y":500,"dx":10,"dy":0,"speed":10,"text":"Time 8: Tern starts at (900.0,500.0)"}`,
		`{"kind":"position","time":8,"name":"Tern","x":900,"y":500,"dx":10,"dy":0}`,
	})
}
