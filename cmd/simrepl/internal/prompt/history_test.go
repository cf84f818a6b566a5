package prompt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func historyFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "history")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestHistorySurvivesDamage(t *testing.T) {
	h := history{path: historyFile(t, historyHeading+"\n\"a\"\n\x00\xff\n\"b\"\n\"cut sho")}
	added := []string{"two\n\tlines", "é\xff", strings.Repeat("long", 5000)}
	for _, entry := range added {
		h.add(entry)
	}
	if got := h.load(); !slices.Equal(got, append([]string{"a", "b"}, added...)) {
		t.Errorf("got %.20q", got)
	}
}

func TestHistoryIsSharedAndBounded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "history")
	var prompts sync.WaitGroup
	for id := range 2 {
		prompts.Go(func() {
			h := history{path: path}
			for i := range 1100 {
				h.add(fmt.Sprint(id, i))
			}
		})
	}
	prompts.Wait()
	stored := func() []string {
		text, _ := os.ReadFile(path)
		entries, _ := parseHistory(string(text))
		return entries
	}
	all := stored()
	if len(all) != 2200 {
		t.Fatalf("%d entries were kept", len(all))
	}
	want := all[len(all)-historyEntries:]
	if got := (&history{path: path}).load(); !slices.Equal(got, want) || !slices.Equal(stored(), want) {
		t.Errorf("loaded %d entries and left %d", len(got), len(stored()))
	}
}

func TestHistoryLeavesOtherFilesAlone(t *testing.T) {
	for _, text := range []string{"simrepl history 2\n\"a\"\n", "my notes\n"} {
		path := historyFile(t, text)
		h := history{path: path}
		got := h.load()
		h.add("x")
		if after, _ := os.ReadFile(path); got != nil || string(after) != text {
			t.Errorf("loaded %q and left %q", got, after)
		}
	}
}

func FuzzHistory(f *testing.F) {
	f.Add("\"a\"\n\"b", "x\ny")
	f.Fuzz(func(t *testing.T, junk, entry string) {
		h := history{path: historyFile(t, historyHeading+"\n"+junk)}
		h.add(entry)
		if got := h.load(); entry != "" && len(entry) <= longestEntry && got[len(got)-1] != entry {
			t.Errorf("got %q", got)
		}
	})
}

func TestHistoryOfTheFirstReleaseOpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/history-release1")
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"w:step(3)", "function twice(x)\n  return 2 * x\nend", `name = "Café \"Ω\" \\"`, ":back 2", ":quit",
	}
	h := history{path: historyFile(t, string(stored))}
	if got := h.load(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
