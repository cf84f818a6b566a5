package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"simrepl/sim/testenv"
)

func TestEveryDemoFinishesWithoutATerminal(t *testing.T) {
	shows := map[string][]string{
		"aim":        {"The best shot is at -29.2 degrees", "pops Porridge"},
		"atari":      {"splits in two", "Time 600: Simulation ended"},
		"barriers":   {"hits Haystack, Strength 232.0", "Haystack crumbles", "The birds win!"},
		"cross":      {"ended with no collisions", "their edges cross"},
		"gravity":    {"The runs first differ at time 38"},
		"multiverse": {"gravity in meadow is now 4", "Rick of garage leaves garage by the left edge for void"},
		"tour":       {"That is the tour"},
	}
	for _, name := range demoNames() {
		got := simrepl(t.TempDir(), "", "demo", name)
		if got.code != 0 || got.stderr != "" || shows[name] == nil {
			t.Errorf("%s: exit code %d, %s", name, got.code, got.stderr)
		}
		for _, want := range shows[name] {
			if !strings.Contains(got.stdout, want) {
				t.Errorf("%s does not show %q:\n%s", name, want, got.stdout)
			}
		}
	}
}

func TestScenarioScripts(t *testing.T) {
	for game, want := range map[string]string{
		"birds":     "Time 60: All pigs are popped. The birds win!\nWinner: the birds\n",
		"ricks":     "west\tcaught\twest\neast\tfree\twest\n",
		"asteroids": "the vertex (600,500) of Dart is inside Crate or on its boundary\n",
	} {
		got := simrepl(t.TempDir(), "", filepath.Join(testenv.Root(), "scripts", "examples", game+".lua"))
		if got.code != 0 || !strings.HasSuffix(got.stdout, want) {
			t.Errorf("%s: %+v; want it to end with %q", game, got, want)
		}
	}
}

func TestBarriersPrintsTheFall2016Scenarios(t *testing.T) {
	dir := testenv.Shared(t, "course/birds-2016-fall")
	dotForComma := regexp.MustCompile(`\((\d+\.\d)\.(\d+\.\d)\)`)
	for _, n := range []string{"1", "3"} {
		want := strings.ReplaceAll(readFile(t, filepath.Join(dir, "scenario"+n+".txt")), "\r\n", "\n")
		want = strings.TrimSuffix(dotForComma.ReplaceAllString(want, "($1,$2)"), "\n")
		got := simrepl(dir, "bird"+n+".txt\npig"+n+".txt\nbarrier"+n+".txt\n", "demo", "barriers")
		if diff := cmp.Diff(want, got.stdout); diff != "" {
			t.Errorf("scenario %s: %s\n%s", n, got.stderr, diff)
		}
	}
}

func TestAWordingPrintsTheSpring2016Outputs(t *testing.T) {
	dir := testenv.Shared(t, "course/birds-2016-spring")
	wording := filepath.Join(testenv.Root(), "scripts", "examples", "spring2016.lua")
	for _, n := range []string{"1", "2", "4"} {
		belowPrompts := strings.SplitN(readFile(t, filepath.Join(dir, "out"+n+".txt")), "\n", 3)[2]
		got := simrepl(dir, "", "birds", "birds"+n+".txt", "pigs"+n+".txt", "--rules", wording)
		if diff := cmp.Diff(belowPrompts, got.stdout); diff != "" {
			t.Errorf("case %s: %s\n%s", n, got.stderr, diff)
		}
	}
}
