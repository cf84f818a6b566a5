package check

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/grade/cases"
	"simrepl/scripts"
)

// generate returns the cases of a game by name, and the misreadings with what the README says catches each.
func generate(t *testing.T, game scripts.Game) (
	homeworks map[string]*homework, names []string, caughtBy map[string]string,
) {
	h := &homework{TB: t, dir: t.TempDir(), game: game, files: game.FileNames()}
	var shown strings.Builder
	if code := cases.Command().Run(h.env("", &shown), cli.Limits{}, []string{game.Name, "."}); code != 0 {
		t.Fatal(shown.String())
	}
	readme, _ := os.ReadFile(filepath.Join(h.dir, "README.md"))
	homeworks, caughtBy = map[string]*homework{}, map[string]string{}
	for line := range strings.Lines(string(readme)) {
		switch cells := strings.Split(strings.Trim(line, "| \n"), " | "); {
		case strings.HasPrefix(line, "| `"):
			names = append(names, strings.Trim(cells[0], "`"))
			caughtBy[names[len(names)-1]] = cells[2]
		case strings.HasPrefix(line, "| case") && cells[0] != "case":
			homeworks[cells[0]] = &homework{TB: t, dir: filepath.Join(h.dir, cells[0]), game: game, files: h.files}
		}
	}
	if !strings.Contains(shown.String(), "expose all") || len(names) < 20 {
		t.Fatalf("%d misreadings: %s", len(names), &shown)
	}
	return homeworks, names, caughtBy
}

func TestEveryMisreadingIsExposedAndNamed(t *testing.T) {
	games := map[string]scripts.Game{}
	for _, game := range scripts.BuiltinGames() {
		games[game.Name] = game
		games[game.Name+" without lines.lua"] = undescribed(game)
	}
	for name, game := range games {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			homeworks, names, caughtBy := generate(t, game)
			for _, h := range homeworks {
				expected, _ := os.ReadFile(filepath.Join(h.dir, "expected.txt"))
				h.expect(string(expected), Match, "")
			}
			// Without a description, a list that the output lacks does not tell two misreadings apart.
			_, err := fs.Stat(game.Folder, "lines.lua")
			described := err == nil
			for i, name := range names {
				_, best, alone := strings.Cut(caughtBy[name], "**")
				if !alone {
					best = caughtBy[name]
				}
				h := homeworks[best[:len("case01")]]
				wordings := game.WordingNames()
				report := h.check(h.output(wordings[i%len(wordings)], name))
				got := strings.Fields(named(report))
				if !slices.Contains(got, name) || described && alone && len(got) > 1 || report.CutOff {
					t.Errorf("%s in %s: got %s %q, cut off: %v", name, best, report.Verdict, got, report.CutOff)
				}
			}
		})
	}
}

// TestPairs wants each wrong output explained, and each explanation to print that very output.
func TestPairs(t *testing.T) {
	for _, game := range scripts.BuiltinGames() {
		t.Run(game.Name, func(t *testing.T) {
			t.Parallel()
			homeworks, names, caughtBy := generate(t, game)
			random := rand.New(rand.NewPCG(1, 2))
			for range 12 {
				order := random.Perm(len(names))
				a, b := names[order[0]], names[order[1]]
				h := homeworks[strings.TrimLeft(caughtBy[a], "*")[:len("case01")]]
				output := h.output("", a, b)
				report := h.check(output)
				if report.Verdict != Match && len(report.Explanations) == 0 {
					t.Errorf("%s+%s: got %s, unexplained", a, b, report.Verdict)
				}
				for _, explanation := range strings.Fields(named(report))[:min(len(report.Explanations), 3)] {
					if h.output("", strings.Split(explanation, "+")...) != output {
						t.Errorf("%s+%s: %s does not reproduce it", a, b, explanation)
					}
				}
			}
		})
	}
}
