package main

import (
	"path/filepath"
	"strings"
	"testing"

	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
)

// withGame completes a game that ends at time 3, and returns a command that offers only that, with no sample.
func withGame(t *testing.T, game *sim.Game) (dir string, command func(stdin string, args ...string) result) {
	game.Outcomes = []string{"time"}
	game.Step = func(*sim.Step) {}
	game.Outcome = func(s *sim.Step) string {
		if s.Time() >= 3 {
			return "time"
		}
		return ""
	}
	games := scripts.Games{{Game: sim.MustDefine(game)}}
	dir = t.TempDir()
	return dir, func(stdin string, args ...string) result {
		var stdout, stderr strings.Builder
		env := testEnv(dir, strings.NewReader(stdin), &stdout, &stderr, args...)
		env.Games = games
		code := run(env)
		return result{stdout: stdout.String(), stderr: stderr.String(), code: code}
	}
}

func wantEnding(t *testing.T, got result, ending string) {
	t.Helper()
	if got.code != 0 || got.stderr != "" || !strings.HasSuffix(got.stdout, ending) {
		t.Errorf("got %+v, want it to end with %q", got, ending)
	}
}

func TestAGameWithNoFiles(t *testing.T) {
	_, command := withGame(t, &sim.Game{Name: "clock"})
	for _, args := range []string{"--help", "clock --help", "clock", "clock --sample", "clock --json --trace"} {
		wantEnding(t, command("", strings.Fields(args)...), "")
	}
	wantEnding(t, command(":help\n:rules\nw\n:load clock\n:step 2\n:save saved\nw.time", "-i"), "2\n")
	wantEnding(t, command("w.time", "-i", "saved.lua"), "2\n")
	if got := command("", "clock", "a.txt"); got.code != 2 || !strings.Contains(got.stderr, "clock takes no files") {
		t.Errorf("with a file: %+v", got)
	}
}

func TestAGameWithNoSample(t *testing.T) {
	sheep := &sim.BodyKind{Name: "sheep", Plural: "sheep", Fields: []*sim.Field{
		{Param: param.Param{Name: "x", Type: param.Number}},
		{Param: param.Param{Name: "shorn", Type: param.Boolean}, Default: true},
		{Param: param.Param{Name: "home", Type: param.Point}, Default: geom.Point{X: 1, Y: 2}},
		{Param: param.Param{Name: "owner", Type: param.Text}, Default: "nobody"},
	}}
	file := &sim.File{Columns: []sim.FileColumn{{Field: "name"}, {Field: "x"}}}
	dir, command := withGame(t, &sim.Game{Name: "flock", Bodies: []*sim.BodyKind{sheep}, Files: []*sim.File{file}})
	writeFile(t, filepath.Join(dir, "sheep.txt"), "Dolly|0.1\n")

	if got := command("", "flock", "--sample"); got.code != 1 || !strings.Contains(got.stderr, "flock has no sample") {
		t.Errorf("--sample: %+v", got)
	}
	if got := command(":run", "-i"); got.code != 0 || !strings.Contains(got.stderr, "load one with :load flock") {
		t.Errorf("a command with no world: %+v", got)
	}
	wantEnding(t, command("", "flock", "--help"), "")
	wantEnding(t, command("sheep.txt\n", "flock"), "")
	const probe = "s = w.sheep[1]\nw.time, s.name, s.x, s.shorn, s.home.y"
	const want = "1\tDolly\t0.1\ttrue\t2\n"
	wantEnding(t, command(":load flock sheep.txt\nw\n:step\n:save saved\n"+probe, "-i"), want)
	wantEnding(t, command(probe, "-i", "saved.lua"), want)
}
