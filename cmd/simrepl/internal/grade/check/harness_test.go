package check

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/scripts"
	"simrepl/sim"
)

// A homework is a game's files in a folder, with the flags that go with them.
type homework struct {
	testing.TB
	dir          string
	game         scripts.Game
	files, flags []string
}

func builtin(name string) scripts.Game {
	game, _ := scripts.BuiltinGames().Named(name)
	return game
}

// newHomework uses the given input files, or else the game's sample.
func newHomework(t testing.TB, game string, texts ...string) *homework {
	h := &homework{TB: t, dir: t.TempDir(), game: builtin(game)}
	for i, name := range h.game.FileNames() {
		sample, _ := fs.ReadFile(h.game.Folder, name)
		if texts != nil {
			sample = []byte(texts[i])
		}
		h.files = append(h.files, h.write(name, string(sample)))
	}
	return h
}

func (h *homework) write(name, text string) string {
	if err := os.WriteFile(filepath.Join(h.dir, name), []byte(text), 0o666); err != nil {
		h.Fatal(err)
	}
	return name
}

func (h *homework) env(stdin string, out *strings.Builder) cli.Env {
	return cli.Env{
		Games: scripts.Games{h.game}, Stdin: strings.NewReader(stdin), Stdout: out, Stderr: out,
		Dir: h.dir, Getenv: func(string) string { return "" },
	}
}

// withLab calls do with the homework's rules and bodies.
func (h *homework) withLab(do func(lab *misread.Lab, bodies *sim.World) error) {
	h.Helper()
	var flags misread.Flags
	set := cli.NewFlags()
	flags.Declare(set)
	if err := set.Parse(h.flags); err != nil {
		h.Fatal(err)
	}
	var shown strings.Builder
	if cli.Run(h.env("", &shown), "", cli.Limits{}, func(host *cli.Host) error {
		lab, err := flags.Open(host, h.game.Name)
		if err != nil {
			return err
		}
		defer lab.Close()
		bodies, err := host.Load(lab.Game.Game, h.files)
		if err != nil {
			return err
		}
		return do(lab, bodies)
	}) != 0 {
		h.Fatal(shown.String())
	}
}

// output returns what a program with the given misreadings prints.
func (h *homework) output(wording string, names ...string) string {
	h.Helper()
	var text strings.Builder
	h.withLab(func(lab *misread.Lab, bodies *sim.World) error {
		catalogue, _ := lab.Catalogue()
		unwanted := func(m *misread.Misreading) bool { return !slices.Contains(names, m.Name) }
		chosen := slices.DeleteFunc(slices.Clone(catalogue), unwanted)
		if len(chosen) != len(names) {
			h.Errorf("not all of %q are in the catalogue", names)
		}
		keep := func(_ *sim.World, printed []byte) bool {
			text.Write(printed)
			return true
		}
		_, _, err := lab.Run(misread.Trial{Bodies: bodies, Wording: wording, Misreadings: chosen, Watch: keep})
		return err
	})
	return text.String()
}

// differs returns an output's first wrong result in the first wording, without the search for a misreading.
func (h *homework) differs(o *output) (d *difference) {
	h.withLab(func(lab *misread.Lab, bodies *sim.World) error {
		c := &comparison{student: h.read(lab, bodies, o), patient: true}
		_, _, err := lab.Run(misread.Trial{Bodies: bodies, Wording: lab.Game.WordingNames()[0], Watch: c.watch})
		d = c.wrong
		return err
	})
	return d
}

// read reads an output by the game's description alone.
func (h *homework) read(lab *misread.Lab, bodies *sim.World, o *output) *student {
	r, err := newReader(lab, bodies)
	if err != nil {
		h.Error(err)
	}
	return newStudent(r, r.read(o.rows, never))
}

// run checks an output, and returns all that the command prints.
func (h *homework) run(output string, flags ...string) (string, int) {
	var shown strings.Builder
	args := slices.Concat([]string{h.game.Name, "--output", "-"}, h.files, h.flags, flags)
	code := Command().Run(h.env(output, &shown), cli.Limits{}, args)
	return shown.String(), code
}

func (h *homework) check(output string, flags ...string) *Report {
	h.Helper()
	shown, code := h.run(output, append(flags, "--json")...)
	var report Report
	if err := json.Unmarshal([]byte(shown), &report); err != nil || (code == 0) != (report.Verdict == Match) ||
		code > 1 {
		h.Fatalf("exit code %d, %v:\n%s", code, err, shown)
	}
	return &report
}

// named lists a report's explanations, as in "a b+c".
func named(r *Report) string {
	var all []string
	for _, explanation := range r.Explanations {
		var names []string
		for _, m := range explanation {
			names = append(names, m.Name)
		}
		all = append(all, strings.Join(names, "+"))
	}
	return strings.Join(all, " ")
}

// expect checks an output, and wants a verdict with exactly these explanations.
func (h *homework) expect(output string, verdict Verdict, explanations string) *Report {
	h.Helper()
	report := h.check(output)
	if report.Verdict != verdict || named(report) != explanations {
		shown, _ := h.run(output)
		h.Errorf("want %s %q, got:\n%s\nfor:\n%s", verdict, explanations, shown, output)
	}
	return report
}

// edited replaces pairs of texts, each of which must be there.
func edited(t testing.TB, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("no %q in:\n%s", pairs[i], text)
		}
		text = strings.ReplaceAll(text, pairs[i], pairs[i+1])
	}
	return text
}
