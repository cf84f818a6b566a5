package check

import (
	"regexp"
	"strings"
	"testing"
)

func TestOnTopOfValues(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs)
	usual := h.output("")
	h.flags = []string{"--set", "gravity=0.02", "--set", "pop_dx_factor=0.75"}
	h.expect(h.output(""), Match, "")
	h.expect(h.output("", "halves_dy_too"), Result, "halves_dy_too")
	h.expect(usual, Result, "")
}

// A rules file may use w, and Lua variables, modules and random numbers that no fork would copy.
func TestOnTopOfRules(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs)
	h.write("wind.lua", `
		gusts = gusts or 0
		local strength = math.random(2, 9) / 100
		w.rules.move = function(bird)
			gusts = gusts + 1
			if gusts % 10 == 0 then w.bird.dy = w.bird.dy + strength end
			sim.birds.rules.move(bird)
		end`)
	h.flags = []string{"--rules", h.write("rules.lua", `require "wind"`)}
	h.expect(h.output(""), Match, "")
	h.expect(h.output("", "next_bird_late", "halves_dy_too"), Result, "halves_dy_too+next_bird_late")
}

func TestARulesFilesOwnWording(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs)
	usual := h.output("")
	h.flags = []string{"--rules", h.write("rules.lua", `
		print("Welcome")
		w.wording.roster = false
		w.wording.start = "{bird} takes off on tick {time}"
		w.wording.pop = "Tick {time}: {bird} eats {pig}\n  velocity now {dx:%.2f} by {dy:%.2f}"
		w.wording.stop = function(e) return ("Tick %d: %s naps"):format(e.time, e.bird.name) end
		w.wording.leave = "Tick {time}: {bird} is gone at {x}/{y}"
		w.wording.finish = "Game over after {time}"
		w.on.step = function(e) if e.time % 50 == 0 and w.bird then print("height", w.bird.y) end end`)}
	right := h.output("")
	h.expect(right, Match, "")
	h.expect(strings.ToUpper(right), Layout, "")
	h.expect(usual, Wording, "")
	h.expect(edited(t, right, "height\t", "height\t1"), Result, "")
	h.expect(edited(t, right, "eats Noel", "eats Otis"), Result, "")
	h.expect(h.output("", "halves_dy_too"), Result, "halves_dy_too")
	twice := regexp.MustCompile(`(Tick .* gone .*\n)(Game over)`).ReplaceAllString(right, "$1$1$2")
	if d := h.expect(twice, Result, "").Difference; *d.Time == 0 {
		t.Error("a line that has no time is taken to be at time 0")
	}
	r := h.expect(h.output("", "next_bird_late"), Result, "next_bird_late")
	if !strings.Contains(r.Difference.Why, "Wren starts") {
		t.Errorf("got %+v", r.Difference)
	}
}

func TestATeachersMisreadings(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs)
	h.flags = []string{"--misreadings", h.write("mine.lua", `return {
		thirds = {says = "You take a third.", apply = function(w) w.rules.pop_dx_factor = 1 / 3 end},
		hangs = {says = "?", apply = function(w) w.rules.move = function() while true do end end end},
		hovers = {says = "?", apply = function(w) w.rules.move = function() end; w.rules.max_flight = 1e12 end},
		broken = {says = "?", apply = function(w) w.rules.mvoe = nil end},
		halves_dy_too = {says = "Reworded.", apply = function(w) w.rules.pop_dy_factor = 0.5 end},
	}`)}
	r := h.expect(h.output("", "next_bird_late", "thirds"), Result, "next_bird_late+thirds")
	if len(r.Untried) != 2 || r.Untried[0] != (Untried{Name: "hangs", Reason: "it ran for too long"}) ||
		!strings.Contains(r.Untried[1].Reason, "mine.lua:5") {
		t.Errorf("got %+v", r.Untried)
	}
	if got, _ := h.run(h.output("", "halves_dy_too")); !strings.Contains(got, "halves_dy_too: Reworded.") {
		t.Error(got)
	}
	if got, code := h.run(h.output("", "thirds"), "--max-instructions", "1e6"); code != 3 {
		t.Errorf("exit code %d: %s", code, got)
	}
}

func TestMistakes(t *testing.T) {
	h := newHomework(t, "birds")
	for source, want := range map[string]string{
		``:                             "mine.lua: returns nil, want {NAME = {says",
		`return {{says = "x"}}`:        "the entry 1 is not a named misreading",
		`return {a = {says = "x"}}`:    "a.apply: got nil, want function",
		`return {a = {apply = print}}`: "a.says: got nil, want string",
		`return {["a|b"] = {}}`:        "a name has only letters",
		`return {`:                     "mine.lua:1:",
	} {
		if got, code := h.run(h.output(""), "--misreadings", h.write("mine.lua", source)); code != 1 ||
			!strings.Contains(got, want) {
			t.Errorf("%s: exit code %d: %s", source, code, got)
		}
	}
	if got, code := h.run("", "--output", ""); code != 2 || !strings.Contains(got, "--output FILE") {
		t.Errorf("exit code %d: %s", code, got)
	}
}
