package main

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/param"
)

// This file is a whole fourth game, and the model for adding one. Snails crawl
// to the right, each slower for its shell, until all are past the line.

const snail sim.KindID = 0

const (
	crawling sim.State = iota
	arrived
)

var (
	snailX     = &sim.Field{Param: sim.Coordinate("x", "how far it has come")}
	snailDX    = &sim.Field{Param: sim.DX, Default: 1}
	snailShell = &sim.Field{Param: param.Param{Name: "shell", Type: param.Whole, Positive: true}, Default: 1}

	finishLine = sim.NewValue(sim.Number("line", "the x that a snail must reach"), 100)
	aSnail     = []param.Param{sim.BodyParam("snail", "snail")}
)

var crawl = sim.NewAction(sim.Function{
	Name: "crawl", Params: aSnail, Effect: sim.Edits, Doc: "adds dx divided by the weight of the shell",
}, func(s *sim.Step, id int) {
	snailX.SetNumber(s, id, snailX.GetNumber(s, id)+snailDX.GetNumber(s, id)/snailShell.GetNumber(s, id))
})

var isHome = sim.NewQuery(sim.Function{
	Name: "is_home", Params: aSnail, Result: sim.Verdict, Doc: "true if it is on the line or past it",
}, func(s *sim.Step, id int) bool {
	return snailX.GetNumber(s, id) >= s.Value(finishLine)
})

var arrival = &sim.EventKind{
	Name: "arrive", Doc: "a snail reaches the line",
	Fields: []sim.EventField{sim.Subject("snail", "snail"), sim.After("x", "snail.x"), sim.After("y", "snail.y")},
}

var snails = scripts.Game{
	Game: sim.MustDefine(&sim.Game{
		Name: "snails", Doc: "Snails: a slow race",
		Bodies: []*sim.BodyKind{snail: {
			Name: "snail", Moves: true, States: []string{crawling: "crawling", arrived: "arrived"},
			Fields: []*sim.Field{
				snailX, {Param: sim.Coordinate("y", "its lane")}, snailDX, {Param: sim.DY, Default: 0}, snailShell,
				{Param: param.Param{Name: "team", Type: param.Choice, Choices: []string{"red", "blue"}}, Default: "red"},
			},
		}},
		Files:    []*sim.File{{Kind: snail, Columns: sim.Columns("name", "x", "y", "dx", "shell")}},
		Rules:    []*sim.Rule{finishLine, &crawl.Rule, &isHome.Rule},
		Events:   []*sim.EventKind{arrival},
		Outcomes: []string{"home"},
		Wordings: map[string]sim.Wording{sim.DefaultWording: {
			"arrive": {Template: "Time {time}: {snail} arrives at ({x},{y})"},
			"finish": {Template: "Time {time}: All snails are home"},
		}},
		Step: func(s *sim.Step) {
			for id := range s.Joined(snail) {
				if s.State(snail, id) != crawling {
					continue
				}
				crawl.Call(s, id)
				if isHome.Call(s, id) {
					s.SetState(snail, id, arrived)
					s.Begin(arrival, id).Happen()
				}
			}
		},
		Outcome: func(s *sim.Step) string {
			if s.InPlay(snail) == 0 {
				return "home"
			}
			return ""
		},
	}),
	Folder: fstest.MapFS{
		"snails.txt": {Data: []byte("Ada|0|300|10|1\nBo|10|600|14|2\n")},
		"misreadings.lua": {Data: []byte(`return {
			past_the_line = {says = "A snail on the line has arrived.", apply = function(w)
				w.rules.is_home = function(snail) return snail.x > snail.world.rules.line end
			end},
			no_shell = {says = "Divide by the weight of the shell.", apply = function(w)
				w.rules.crawl = function(snail) snail.x = snail.x + snail.dx end
			end},
		}`)},
		"invent.lua": {Data: []byte(`return function(w)
			for i, name in ipairs{"Cy", "Di"} do
				w:add_snail{name = name, x = 0, y = 100 * i, dx = math.random(4, 20), shell = i}
			end
		end`)},
	},
}

const snailsOutput = `Time 10: Ada arrives at (100.0,300.0)
Time 13: Bo arrives at (101.0,600.0)
Time 13: All snails are home
`

// withSnails runs the command with the toy game, and returns what it printed. It must exit with the given code.
func withSnails(t *testing.T, dir, stdin string, code int, args ...string) string {
	t.Helper()
	var printed strings.Builder
	env := testEnv(dir, strings.NewReader(stdin), &printed, &printed, args...)
	env.Games = append(env.Games, snails)
	if got := run(env); got != code {
		t.Fatalf("%q: exit code %d, want %d: %s", args, got, code, &printed)
	}
	return printed.String()
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestToyGameHasACommand(t *testing.T) {
	dir := t.TempDir()
	if got := withSnails(t, dir, "", 0, "snails", "--sample"); got != snailsOutput {
		t.Errorf("got:\n%s", got)
	}
	wantParts(t, withSnails(t, dir, "", 0, "snails", "--sample", "--set", "line=20", "--trace", "--json"),
		`{"kind":"position","time":1,"name":"Bo","x":17,"y":600,"dx":14,"dy":0}`,
		`{"kind":"arrive","time":2,"snail":"Ada","x":20,"y":300,`)
	writeFile(t, filepath.Join(dir, "bad.txt"), "Cy|0|0|5|1.5")
	wantParts(t, withSnails(t, dir, "bad.txt\n", 1, "snails"),
		"Enter the name of the snails file ==> ", `bad.txt:1: field 5 (shell): got "1.5", want a whole number`)
}

func TestToyGameHasLuaAndHistory(t *testing.T) {
	withSnails(t, t.TempDir(), "", 0, "-e", `
		local w = sim.snails.sample()
		local ada = w:find("Ada")
		w:step(4)
		ada.team = "blue"
		w:run()
		assert(w.outcome == "home" and w.time == 13 and ada.state == "arrived")
		w:seek(3)
		assert(ada.x == 30 and ada.team == "red" and ada.state == "crawling" and #w.events == 0)

		local v = w:fork()
		v.rules.crawl = function(snail) sim.snails.rules.crawl(snail); sim.snails.rules.crawl(snail) end
		w:run(); v:run()
		assert(v.time == 8 and sim.compare(w, v).time == 7)

		w:reset()
		w.on.arrive = function() error("no") end
		assert(not pcall(w.run, w) and w.time == 9 and ada.x == 90)
		w:save("saved.txt")
		assert(sim.snails.load("saved.txt").snails[2].x == 73)`)
}

func TestToyGameHasHelpAndIsSaved(t *testing.T) {
	dir := t.TempDir()
	entries := ":load snails\nw:add_snail{x = 1, y = 2, team = 'blue'}\n:step 5\n:help is_home\n:save lesson.lua\n"
	wantParts(t, withSnails(t, dir, entries, 0, "-i"), "w.rules.is_home(snail)", "True if it is on the line")
	wantParts(t, withSnails(t, dir, "w.time, w.snails[3].x, w.snails[3].team\n", 0, "-i", "lesson.lua"), "5\t6\tblue\n")
}

func TestToyGameHasPictures(t *testing.T) {
	dir := t.TempDir()
	args := []string{"snails", "--sample"}
	starts := map[string]string{
		"a.svg": "<svg", "a.png": "\x89PNG", "a.gif": "GIF89a", "a.html": "<html", "a.csv": "time,kind,snail,x,y,",
	}
	for name := range starts {
		args = append(args, "--export", name)
	}
	withSnails(t, dir, "", 0, args...)
	for name, start := range starts {
		wantParts(t, readFile(t, filepath.Join(dir, name))[:60], start)
	}
	wantParts(t, readFile(t, filepath.Join(dir, "a.svg")), "<circle", ">Ada<", ">Bo<")
	wantParts(t, withSnails(t, dir, "", 0, "-e", "w = sim.snails.sample(); w:step(5); w:show()"), "Ada", "Bo", "Time 5")
}

func TestToyGameHasCasesAndCheck(t *testing.T) {
	dir := t.TempDir()
	wantParts(t, withSnails(t, dir, "", 0, "cases", "snails", "set"), "to expose all 2 misreadings")
	cases, _ := filepath.Glob(filepath.Join(dir, "set", "case*"))
	if len(cases) == 0 {
		t.Fatal("no case was written")
	}
	for _, folder := range cases {
		withSnails(t, folder, "", 0, "check", "snails", "snails.txt", "--output", "expected.txt")
	}

	writeFile(t, filepath.Join(dir, "snails.txt"), string(snails.Folder.(fstest.MapFS)["snails.txt"].Data))
	wrong := strings.Replace(snailsOutput, "10: Ada arrives at (100.0", "11: Ada arrives at (110.0", 1)
	writeFile(t, filepath.Join(dir, "out.txt"), wrong)
	wantParts(t, withSnails(t, dir, "", 1, "check", "snails", "snails.txt", "--output", "out.txt"),
		"past_the_line", "A snail on the line has arrived.")
}
