package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	stateMark = "== state ==\n"
	worldDump = `io.write(w.time, " ", tostring(w.done), "\n", w:transcript())
for _, list in ipairs{"birds", "pigs", "boards", "ricks", "asteroids"} do
  local ok, bodies = pcall(function() return w[list] end)
  for _, b in ipairs(ok and bodies or {}) do
    print(b, list ~= "boards" and ("%.17g %.17g"):format(b.x, b.y))
  end
end
`
)

// TestSaveBringsBackTheState makes entries, saves them, and checks that the
// script leaves the same world and the same values, also from another folder.
func TestSaveBringsBackTheState(t *testing.T) {
	var manyLocals, manyClosures strings.Builder
	for i := range 300 {
		fmt.Fprintf(&manyLocals, "local n%d = %d\nlocal again = %[1]d\n", i, i)
		fmt.Fprintf(&manyClosures, "local n%d = %d\nfunction f%[1]d() return n%[1]d end\n", i, i)
	}
	for _, c := range []struct {
		name, flags, entries, probe string
		want                        string // the probe's values, if they are known beforehand
		absent                      string // from the script
	}{
		{name: "commands", entries: ":step 50\n:back 20\nw.rules.gravity = 0.1\n:run\n:reset\n:step 7",
			probe: "w.time", want: "7"},
		{name: "flags", flags: "birds birds.txt pigs.txt --set gravity=0.01 --wording course --rules rules.lua",
			entries: ":step 20", probe: "w.rules.gravity, w.rules.min_speed", want: "0.01\t2"},
		{name: "ricks", entries: ":load ricks boards.txt ricks.txt\n:step 30", probe: "#w.boards", want: "2"},
		{name: "asteroids", entries: ":load asteroids rocks.txt\n:step 3", probe: "w.asteroids[1].dx", want: "0.1"},
		{name: "a big world", entries: ":load birds birds.txt many.txt\n:step 3\nw.quiet = true",
			probe: "#w.pigs", want: "8000"},
		{name: "typed load", entries: `w = sim.birds.load("birds.txt", 'pigs.txt')` + "\ndofile 'rules.lua'\n:run",
			probe: "#w.pigs", want: "1"},
		{name: "expressions", entries: "t = {1, 2, 3}\ntable.remove(t)\nx = _\n(table.remove)(t)\n" +
			"=x + _\nreturn _ * 2, 0\nw:step()\nif x then return _ + 1 end",
			probe: "#t, x, _", want: "1\t3\t11"},
		{name: "locals",
			entries: "local a, b = 1, 2\nlocal c\nlocal function f() a = a + 1 return a end\nf()\nlocal b = b * 5",
			probe:   "a, b, c, f()", want: "2\t10\tnil\t3"},
		{name: "a local declared again",
			entries: "local x = 1\nfunction get() return x end\nfunction set(v) x = v end\nlocal x = 2\nset(7)",
			probe:   "get(), x", want: "7\t2"},
		{name: "a wrapped global",
			entries: "function twice(x) return 2 * x end\nlocal twice = function(x) return twice(twice(x)) end",
			probe:   "twice(1)", want: "4"},
		{name: "chained handlers", entries: "n = 0\n" + strings.Repeat("local old = w.on.pop\n"+
			"w.on.pop = function(e) if old then old(e) end n = n + 1 end\n", 3) + "w:run_until('pop')",
			probe: "n", want: "3"},
		{name: "over 200 locals", entries: manyLocals.String(), probe: "n0, n299, again", want: "0\t299\t299"},
		{name: "over 200 closures", entries: manyClosures.String(), probe: "f0(), f299()", want: "0\t299"},
		{name: "slips", entries: "wrold:step()\nx = = 1\n:step 3", probe: "w.time", want: "3", absent: "wrold"},
		{name: "a failure after statements", entries: "x = 1; w:step(4); error('boom'); x = 2",
			probe: "x, w.time", want: "1\t4", absent: "boom"},
		{name: "a failure in a loop", entries: "t = {}\nfor i = 1, 9 do t[i] = i; w:step(); assert(i < 5) end",
			probe: "#t, w.time", want: "5\t5"},
		{name: "a failure in an expression", entries: "w:step(2) + nil\n=w:step(), error()\n...\n;",
			probe: "w.time", want: "3"},
		{name: "a script with a slip", entries: ":load slip.lua\n:step", probe: "w.time", want: "1", absent: "random"},
		{name: "a failing rule",
			entries: "w.on.step = function(e) assert(e.time < 12) end\n:run\nw.on.step = nil\n:step",
			probe:   "w.time", want: "12"},
		{name: "a stopped run", flags: "--max-instructions 5000 ricks --sample",
			entries: "w.quiet = true; w.rules.capture_factor = 0; w.rules.max_steps = 1e9; w:run()",
			probe:   "w.time > 100, w.time"},
		{name: "a stopped loop", flags: "--max-instructions 5000", entries: "n = 0\nwhile true do n = n + 1 end",
			probe: "n > 100, n", absent: "while"},
		{name: "a stopped loop that edits",
			flags:   "--max-instructions 5000 asteroids --sample --set stop_on_collision=false",
			entries: "for i = 1, 1e9 do w:step(i == 1 and 0 or 1); w.data.seen = true; w.rules.max_steps = 1e6 end",
			probe:   "w.time > 10, w.time, w.data.seen"},
		{name: "answers", entries: "name = sim.ask('Who? ')\nMorty \"C-137\"\n" +
			"w = sim.birds.load(sim.ask('? '), sim.ask('? '))\nbirds.txt\npigs.txt",
			probe: "name, #w.pigs", want: "Morty \"C-137\"\t1"},
		{name: "scripts", flags: "-e y=1 script.lua one", entries: ":load script.lua two\n:watch rules.lua",
			probe: "y, words, w.rules.min_speed", want: "1\toneonetwotwo\t2"},
		{name: "written files", entries: "w:step(2)\nw:save('b.txt', 'p.txt')\nw:export('now.svg')\n:load writes.lua",
			probe: "w.time", want: "4"},
		{name: "comments and strings", entries: "s = [==[\n]] end\n]==] -- end\nu = 'local \\' x' --[[ a\nb ]] v = 1",
			probe: "#s, u, v", want: "7\tlocal ' x\t1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for name, text := range map[string]string{
				"birds.txt":  "Hawk \"H\"|100.1|800|20|8|-6\n",
				"pigs.txt":   "Noel|600|468|29\n",
				"many.txt":   strings.Repeat("Noel|600|468|29\n", 8000),
				"boards.txt": "a|1|50|50|b|B|a|a|463|146\nb|2|100|100|a|a|a|a\n",
				"ricks.txt":  "a|100|100|5|40|5\nB|300|300|5|-30|25\n",
				"rocks.txt":  "Ceres|0.1|-0.0|0.1|0.2|3.3|0.1|1|2.7\n",
				"rules.lua":  "w.rules.min_speed = 2 -- no final newline",
				"script.lua": "#!/usr/bin/env simrepl\nwords = (words or '') .. arg[1] .. ...\nreturn",
				"writes.lua": "w:export('a.csv'); w:step()\nw:export(\n'b.csv') w:step()",
				"slip.lua":   "x = math.random( +",
				"dump.lua":   worldDump,
			} {
				writeFile(t, filepath.Join(dir, name), text)
			}
			look := fmt.Sprintf("io.write(%q) print(%s)\n", stateMark, c.probe)
			if c.name != "a big world" {
				look += ":load " + filepath.Join(dir, "dump.lua") + "\n"
			}
			first := simrepl(dir, c.entries+"\n:save saved\n"+look, strings.Fields("-i "+c.flags)...)
			_, want, found := strings.Cut(first.stdout, stateMark)
			asKnown := strings.HasPrefix(want, c.want+"\n") || c.want == "" && strings.HasPrefix(want, "true\t")
			if !found || !asKnown || strings.Contains(first.stderr, "note: it") {
				t.Fatalf("at the prompt, got %.200q, want %q\n%s", want, c.want, first.stderr)
			}
			saved := filepath.Join(dir, "saved.lua")
			if c.absent != "" && strings.Contains(readFile(t, saved), c.absent) {
				t.Errorf("the script has %q", c.absent)
			}
			if c.name != "typed load" {
				os.Remove(filepath.Join(dir, "rules.lua"))
			}
			for _, folder := range []string{dir, t.TempDir()} {
				again := simrepl(folder, look, "-i", saved)
				_, got, _ := strings.Cut(again.stdout, stateMark)
				if diff := cmp.Diff(want, got); diff != "" || again.code != 0 {
					t.Fatalf("%s\n%s\n%s", again.stderr, diff, readFile(t, saved))
				}
			}
			// What was brought back can be saved in its turn.
			simrepl(dir, ":save second.lua\n", "-i", "saved.lua")
			second := simrepl(dir, look, "-i", "second.lua")
			if _, got, _ := strings.Cut(second.stdout, stateMark); got != want {
				t.Errorf("saved again: %s\n%s", second.stderr, cmp.Diff(want, got))
			}
		})
	}
}
