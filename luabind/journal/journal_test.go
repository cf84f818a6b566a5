package journal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind"
	"simrepl/luabind/sandbox"
)

func newJournal(t *testing.T, dir string) *Journal {
	t.Helper()
	files, err := sandbox.NewFiles(sandbox.FileOptions{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	r := luabind.New(luabind.Options{Options: sandbox.Options{Files: files}})
	t.Cleanup(r.Close)
	return New(r)
}

// enter runs an entry, and returns its first value.
func enter(t *testing.T, j *Journal, entry string) string {
	t.Helper()
	values, err := j.Enter(entry)
	if err != nil {
		t.Fatal(err)
	}
	if len(values) == 0 {
		return ""
	}
	return values[0].String()
}

func TestAFailedAttemptRestoresEveryWorld(t *testing.T) {
	j := newJournal(t, t.TempDir())
	enter(t, j, "w = sim.birds.sample(); w:step(5); runs = {w:fork()}; first = w.birds[1]")
	const source = "runs[1]:run(); w:reset(); w.on.pop = print; first:remove(); runs = nil; error()"
	if j.Attempt(luabind.Script{Name: "bad.lua", Source: source}) == nil {
		t.Error("no error")
	}
	got := enter(t, j, "table.concat({w.time, runs[1].time, first.state, tostring(w.on.pop)}, ' ')")
	if want := "5 5 flying nil"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAStoppedEntryKeepsAnAnswerThatNamesAFile(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "pigs.txt"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	j := newJournal(t, dir)
	j.runtime.L.SetGlobal("answer_and_stop", j.runtime.L.NewFunction(func(*lua.LState) int {
		j.Answered("pigs.txt")
		j.runtime.Meter().Interrupt()
		return 0
	}))
	if _, err := j.Enter("do n = 1; answer_and_stop(); while true do end end"); err == nil {
		t.Fatal("no error")
	}
	j.runtime.Meter().Reset()
	if _, err := j.Save("saved.lua"); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(filepath.Join(dir, "saved.lua"))
	if want := "saved_answers = {(saved_folder .. \"pigs.txt\")}\nn = 1\n"; !strings.HasSuffix(string(saved), want) {
		t.Errorf("got %s", saved)
	}
}

func TestALongDraftEndsAtItsLastLineOrItsFault(t *testing.T) {
	filler := strings.Repeat("1,\n", 2000)
	for _, rest := range []string{
		"}",
		"[==[\n]]\n} \\\n]==] }",
		"--[[\n}\n]] -- }\n}",
		"'a\\\nb' }",
		"'unfinished",
		"1..2",
	} {
		j := newJournal(t, t.TempDir())
		var draft Draft
		lines := strings.Split("t = {\n"+filler+rest, "\n")
		for i, line := range lines {
			if unfinished := j.Extend(&draft, line); unfinished != (i < len(lines)-1) {
				t.Fatalf("%q: at %q, unfinished is %t", rest, line, unfinished)
			}
		}
	}
}
