package cases

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/asteroids"
	"simrepl/sim/geom"
)

// That each misreading is exposed and then named is tested with check.

func run(dir string, args ...string) (string, int) {
	return runWith(scripts.BuiltinGames(), dir, args...)
}

func runWith(games scripts.Games, dir string, args ...string) (string, int) {
	var shown strings.Builder
	env := cli.Env{
		Games: games, Stdin: strings.NewReader(""), Stdout: &shown, Stderr: &shown,
		Dir: dir, Getenv: func(string) string { return "" },
	}
	code := Command().Run(env, cli.Limits{}, args)
	return shown.String(), code
}

// contents returns the files under dir, by their paths with slashes.
func contents(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text, _ := os.ReadFile(filepath.Join(dir, path))
			files[path] = string(text)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func generate(t testing.TB, dir string, args ...string) (shown string, files map[string]string) {
	t.Helper()
	shown, code := run(dir, append(args, "out")...)
	if code != 0 {
		t.Fatalf("exit code %d: %s", code, shown)
	}
	return shown, contents(t, filepath.Join(dir, "out"))
}

func writeFile(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func number(b sim.Body, field string) float64 {
	value, _ := b.Get(field)
	x, _ := value.(float64)
	return x
}

// extent returns the box around a body, and false for a board.
func extent(b sim.Body) (geom.Box, bool) {
	switch b.Kind().Name {
	case "board":
		return geom.Box{}, false
	case "asteroid":
		value, _ := b.Get("vertices")
		box := geom.Box{Min: b.Position(), Max: b.Position()}
		for _, p := range value.([]geom.Point) {
			box = box.Union(geom.Box{Min: p, Max: p})
		}
		return box, true
	}
	radius, side := number(b, "radius"), number(b, "radius")+number(b, "length")
	at := b.Position()
	return geom.Box{Min: at.Sub(geom.Point{X: radius, Y: radius}), Max: at.Add(geom.Point{X: side, Y: side})}, true
}

func touch(a, b sim.Body) bool {
	switch a.Kind().Name {
	case "asteroid":
		return asteroids.Outline(a).Collides(asteroids.Outline(b), geom.OverlapRule)
	case "rick":
		first, _ := extent(a)
		second, _ := extent(b)
		return first.Touches(second)
	}
	return a.Position().Sub(b.Position()).Length() <= number(a, "radius")+number(b, "radius")
}

func TestCasesAreSmallRightAndKeepTheAssumptions(t *testing.T) {
	for _, game := range scripts.BuiltinGames() {
		t.Run(game.Name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			shown, files := generate(t, dir, game.Name, "--seed", "7")
			folders, _ := filepath.Glob(filepath.Join(dir, "out", "case*"))
			if !strings.Contains(shown, "expose all") || len(folders) == 0 || len(folders) > 15 {
				t.Errorf("%d cases: %s", len(folders), shown)
			}
			for _, folder := range folders {
				var paths []string
				for _, name := range game.FileNames() {
					paths = append(paths, filepath.Join(folder, name))
				}
				w, err := game.LoadFiles(paths...)
				if err != nil {
					t.Fatal(err)
				}
				checkStart(t, w)
				var right strings.Builder
				w.Output = &right
				expected := files[filepath.Base(folder)+"/expected.txt"]
				if w.Run() != nil || right.String() != expected || w.EventCount() > usualEvents {
					t.Errorf("%s: the right output is\n%s", folder, &right)
				}
			}
		})
	}
}

func checkStart(t *testing.T, w *sim.World) {
	var placed []sim.Body
	for _, kind := range w.Game().Bodies {
		for b := range w.Bodies(kind.ID()) {
			box, ok := extent(b)
			if !ok {
				continue
			}
			if min(box.Min.X, box.Min.Y) <= 0 || max(box.Max.X, box.Max.Y) >= 1000 {
				t.Errorf("%s starts outside", b)
			}
			for _, other := range placed {
				if touch(b, other) {
					t.Errorf("%s starts on %s", b, other)
				}
			}
			placed = append(placed, b)
		}
	}
}

func TestSeeds(t *testing.T) {
	_, first := generate(t, t.TempDir(), "birds")
	_, again := generate(t, t.TempDir(), "birds", "--seed", "1")
	_, other := generate(t, t.TempDir(), "birds", "--seed", "2")
	if !maps.Equal(first, again) || first["case01/birds.txt"] == other["case01/birds.txt"] {
		t.Error("want the same files for the same seed, and others for another")
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "out", "case02"), 0o777); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(dir, "out", "case02", "expected.txt"), "mine")
	shown, code := run(dir, "birds", "out")
	if code != 1 || !strings.Contains(shown, "expected.txt exists already, so nothing was written") {
		t.Errorf("exit code %d: %s", code, shown)
	}
	if got := contents(t, dir); !maps.Equal(got, map[string]string{"out/case02/expected.txt": "mine"}) {
		t.Errorf("got %q", got)
	}
	if _, files := generate(t, dir, "birds", "--overwrite"); files["case02/expected.txt"] == "mine" {
		t.Error("--overwrite left the old file")
	}
}

func TestATeachersRulesAndMisreadings(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "rules.lua"), `w.wording.start = "Time {time}: {bird} is off"`)
	writeFile(t, filepath.Join(dir, "mine.lua"), `return {
		thirds = {says = "A <b>third</b> | no half.", apply = function(w) w.rules.pop_dx_factor = 1 / 3 end},
		halves_both = {says = "?", apply = function(w) w.rules.pop_dy_factor = 0.5 end},
		harmless = {says = "?", apply = function() end},
		hangs = {says = "?", apply = function() while true do end end},
	}`)
	shown, files := generate(t, dir, "birds", "--misreadings", "mine.lua", "--rules", "rules.lua", "--set",
		"width=600", "--set", "min_speed=4")
	for text, wants := range map[string][]string{
		shown: {"expose 40 of the 42 misreadings", "Not exposed: harmless: it changed",
			"Not exposed: hangs: it could not be run: it ran for too long"},
		files["README.md"]: {
			"## Not exposed", `A \<b\>third\</b\> \| no half.`, "no case tells it from `halves_dy_too`",
			"--seed 1 --set width=600 --set min_speed=4 --rules rules.lua --misreadings mine.lua",
		},
		files["case01/expected.txt"]: {"Robin is off"},
	} {
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("no %q in:\n%s", want, text)
			}
		}
	}
}

func TestMistakes(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "file"), "")
	writeFile(t, filepath.Join(dir, "fails.lua"), `w.on.start = function() error("oops") end`)
	for args, want := range map[string]string{
		"birds":                       "name a game (birds, ricks, asteroids) and a folder",
		"bird out":                    "did you mean birds?",
		"birds out --seed -1":         "want a whole number",
		"birds file":                  "file is not a folder",
		"birds out --set width=5":     "no small world",
		"birds out --rules fails.lua": "oops",
	} {
		if shown, code := run(dir, strings.Fields(args)...); code == 0 || !strings.Contains(shown, want) {
			t.Errorf("%s: exit code %d: %s", args, code, shown)
		}
	}
	if got := contents(t, dir); len(got) != 2 {
		t.Errorf("got %q", got)
	}
}

func BenchmarkCases(b *testing.B) {
	for _, game := range scripts.BuiltinGames() {
		b.Run(game.Name, func(b *testing.B) {
			for b.Loop() {
				generate(b, b.TempDir(), game.Name)
			}
		})
	}
}
