package luabind

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim/birds"
)

func TestWhichRulesAreLifted(t *testing.T) {
	r := newRig(t, "", sandbox.Limits{})
	deflect, _ := birds.Game.Rule("deflect")
	for body, want := range map[string]bool{
		"a.x, a.y = a.x + a.dx, a.y + a.dy":                   true,
		"a.x = (a.x + a.dx) % 1000; a.dy = 0":                 true,
		"return math.sqrt((a.x - b.x)^2) < limit * a.speed":   true,
		"for i = 1, 3 do if a.x > i then return true end end": true,
		"while a.x > b.x do a.x = a.x - 1 end":                false,
		"a.x = 0 / 0; a.x = 1":                                false,
		"a.dx = 1; a.dy = a.speed":                            false,
		"a.dx = math.random()":                                false,
		"print(a.x)":                                          false,
		"local c = a; c.x = 1":                                false,
		"a = b; a.x = 1":                                      false,
		"a.data.n = 1":                                        false,
		"limit = a.x":                                         false,
		"a.x = 1; a.y = w.birds[1].x":                         false,
		"a.x = 1; a.y = w.time":                               false,
		"a.x = unset":                                         false,
		"return a.name":                                       false,
		"return a":                                            false,
		"return extra.x":                                      false,
		"local function f() return a.x end; a.x = 1; a.y = 2": false,
	} {
		fn := r.must(t, "w = sim.birds.sample(); local limit = 2; return function(a, b, extra) "+body+" end")[0].(*lua.LFunction)
		if l := liftRule(birds.Game, deflect.Builtin, fn); (l != nil && l.Ready(r.isPure)) != want {
			t.Errorf("%s: lifted is %v", body, !want)
		}
	}
}

// ruleWriter writes random arithmetic on the fields of a and b.
type ruleWriter struct{ *rand.Rand }

func (g ruleWriter) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g ruleWriter) field() string { return g.pick("a.x", "a.y", "a.dx", "a.dy", "b.x", "b.radius") }

func (g ruleWriter) value(depth int) string {
	if depth == 0 {
		return g.pick(g.field(), g.field(), g.field(), "0", "2.5", "n", "up", "G", "T.k")
	}
	x, y := g.value(depth-1), g.value(g.IntN(depth))
	return g.pick("("+x+g.pick(" + ", " - ", " * ", " / ", " % ")+y+")", "- "+x, "math.min("+x+", "+y+")",
		"("+g.test()+" and "+x+" or "+y+")", x)
}

func (g ruleWriter) test() string { return g.value(0) + g.pick(" < ", " >= ", " == ") + g.value(0) }

func (g ruleWriter) block(depth int) (text string) {
	for range 1 + g.IntN(3) {
		choices := []string{
			g.field() + " = " + g.value(g.IntN(3)),
			"a.dx, a.dy = " + g.value(1) + ", " + g.value(0),
			"n = " + g.value(2),
		}
		if depth > 0 {
			choices = append(choices, "if "+g.test()+" then "+g.block(depth-1)+" else "+g.block(depth-1)+" end",
				"for _ = 1, 2 do n = n + a.x end")
		}
		text += g.pick(choices...) + "\n"
	}
	return text
}

func TestLiftedRulesDoWhatTheyWouldUnlifted(t *testing.T) {
	r, g, failures := newRig(t, "", sandbox.Limits{}), ruleWriter{rand.New(rand.NewPCG(1, 2))}, 0
	deflect, _ := birds.Game.Rule("deflect")
	var lifted [2]int
	for range 1000 {
		rule := "function(a, b) local n = 1 %s\n" + strings.ReplaceAll(g.block(g.IntN(3)), "%", "%%") + "end"
		var outcomes [2]string
		for i, spoiler := range []string{"", "local _ = a.state"} {
			results := r.must(t, `local up = 3; G, T = -4, {k = 0.5}
				local w, rule = sim.birds.sample(), `+fmt.Sprintf(rule, spoiler)+`
				w.quiet, w.rules.max_flight, w.rules.deflect = true, 200, rule
				local _, message = pcall(w.run, w)
				local lines = {message or "", w:transcript()}
				for _, b in ipairs{w.birds[1], unpack(w.pigs)} do lines[#lines + 1] = ("%.17g %.17g %.17g"):format(b.x, b.y, b.radius) end
				return table.concat(lines, "\n"), rule`)
			if liftRule(birds.Game, deflect.Builtin, results[1].(*lua.LFunction)) != nil {
				lifted[i]++
			}
			outcomes[i] = results[0].String()
		}
		if outcomes[0] != outcomes[1] {
			t.Fatalf("%s\nlifted:\n%s\nunlifted:\n%s", rule, outcomes[0], outcomes[1])
		}
		if outcomes[0][0] != '\n' {
			failures++
		}
	}
	if failures < 50 || failures > 500 || lifted[0] < 300 || lifted[1] > 0 {
		t.Errorf("%d rules failed, and of each version %v were lifted, which leaves a side untested", failures, lifted)
	}
}

// A lifted rule reaches its bodies' fields without calling their metamethods.
func TestLiftingSparesMetamethods(t *testing.T) {
	for spoiler, wantLifted := range map[string]bool{"": true, "local _ = bird.state": false} {
		r := newRig(t, "", sandbox.Limits{})
		w, _ := r.World(r.must(t, `local w = sim.birds.sample()
			w.quiet = true
			w.rules.move = function(bird) `+spoiler+` bird.x, bird.y = bird.x + bird.dx, bird.y + bird.dy end
			return w`)[0])
		calls := 0
		for _, event := range []string{"__index", "__newindex"} {
			metamethod := r.metatable.RawGetString(event).(*lua.LFunction).GFunction
			r.metatable.RawSetString(event, r.L.NewFunction(func(L *lua.LState) int {
				calls++
				return metamethod(L)
			}))
		}
		if err := r.Do(w.Run); err != nil {
			t.Fatal(err)
		}
		if w.Time() < 100 || (calls == 0) != wantLifted {
			t.Errorf("with %q in the rule, %d steps called %d metamethods", spoiler, w.Time(), calls)
		}
	}
}
