package luabind

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/testenv"
)

var update = flag.Bool("update", false, "rewrite the generated files in docs")

// A rig is a Runtime in an empty folder, with both output streams in one buffer.
type rig struct {
	*Runtime
	out bytes.Buffer
}

func newRig(t testing.TB, input string, limits sandbox.Limits) *rig {
	t.Helper()
	files, err := sandbox.NewFiles(sandbox.FileOptions{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	r, meter := &rig{}, sandbox.NewMeter(limits)
	r.Runtime = New(Options{Options: sandbox.Options{
		Stdin: bufio.NewReader(strings.NewReader(input)), Stdout: &r.out, Stderr: &r.out, Files: files, Meter: meter,
	}, Display: Display{View: func([]*sim.World) (string, error) { return "an address", nil }}})
	t.Cleanup(func() {
		r.Close()
		meter.Close()
	})
	return r
}

func (r *rig) run(source, name string) ([]lua.LValue, error) {
	fn, err := r.Load(source, name)
	if err != nil {
		return nil, err
	}
	return r.Call(fn)
}

func (r *rig) must(t testing.TB, source string) []lua.LValue {
	t.Helper()
	results, err := r.run(source, "test.lua")
	if failure, ok := errors.AsType[*sandbox.Error](err); ok {
		t.Fatal(failure.Report())
	} else if err != nil {
		t.Fatal(err)
	}
	return results
}

// TestScripts runs the specification in testdata. Each file returns nothing, and calls test(name, body).
func TestScripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*_spec.lua")
	read := func(path string) string {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(source)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			r := newRig(t, "first answer\r\n", sandbox.Limits{})
			r.L.SetGlobal("take_output", r.L.NewFunction(func(L *lua.LState) int {
				L.Push(lua.LString(r.out.Next(r.out.Len())))
				return 1
			}))
			for _, file := range []string{"testdata/expect.lua", path} {
				if _, err := r.run(read(file), filepath.Base(file)); err != nil {
					t.Fatal(err)
				}
			}
			tests := r.L.GetGlobal("tests").(*lua.LTable)
			for i := 1; i <= tests.Len(); i++ {
				test := tests.RawGetInt(i).(*lua.LTable)
				t.Run(test.RawGetString("name").String(), func(t *testing.T) {
					r.out.Reset()
					if _, err := r.Call(test.RawGetString("body")); err != nil {
						t.Error(err.(*sandbox.Error).Report()) //nolint:errorlint // Call's error is always one
					}
				})
			}
		})
	}
}

func TestEveryNameHasHelpAndAnExampleThatRuns(t *testing.T) {
	for _, c := range newAPI(scripts.BuiltinGames()).chapters() {
		game := "birds"
		if c.game != nil {
			game = c.game.Name
		}
		for _, topic := range c.members {
			t.Run(game+"/"+topic.path(), func(t *testing.T) {
				if topic.doc == "" || topic.example == "" {
					t.Fatal("it needs a meaning and an example")
				}
				r := newRig(t, "an answer\n", sandbox.Limits{})
				r.must(t, "w = sim."+game+".sample()")
				if help, err := r.Help(topic.path()); err != nil || !strings.Contains(help, topic.example) {
					t.Errorf("Help = %q, %v; want the example", help, err)
				}
				r.must(t, topic.example+"\nw:run()")
			})
		}
	}
}

func TestHelp(t *testing.T) {
	r := newRig(t, "", sandbox.Limits{})
	r.must(t, "w = sim.ricks.sample()")
	for name, want := range map[string]string{
		"":           "send_home()",
		"step":       "w:step([n])",
		"v:rewind()": "w:rewind([n])",
		"move":       "w.rules.move(rick)",
		"deflect":    "w.rules.deflect(bird, pig)",
		"rick":       "A square that travels",
		"math.floor": "part of Lua 5.1",
	} {
		if got, err := r.Help(name); err != nil || !strings.Contains(got, want) {
			t.Errorf("Help(%q) = %q, %v; want it to hold %q", name, got, err, want)
		}
	}
	if _, err := r.Help("rewnd"); err == nil || err.Error() != `there is no help on "rewnd" (did you mean rewind?)` {
		t.Errorf("Help(rewnd): %v", err)
	}
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for name, want := range map[string]string{"lua-reference.md": reference(), "simrepl.d.lua": stubs()} {
		path := filepath.Join(testenv.Root(), "docs", name)
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("docs/%s is stale: run go test ./luabind -update", name)
		}
	}
}

func TestComplete(t *testing.T) {
	r := newRig(t, "", sandbox.Limits{})
	r.must(t, `w = sim.birds.sample(); r = sim.ricks.sample(); w.data.score = 1; s = "x"
		trap = setmetatable({}, {__index = function() sprung = true end})`)
	for line, want := range map[string][]string{
		"pri":                        {"print"},
		"x = whi":                    {"while"},
		"sim.bi":                     {"birds"},
		"w:ru":                       {"run", "run_until"},
		"w.ru":                       {"rules"},
		"print(w.rules.pop_":         {"pop_dx_factor", "pop_dy_factor"},
		"w.birds[1].ra":              {"radius"},
		"w.birds[1]:p":               {"pop"},
		"w.on.l":                     {"leave"},
		"w.data.s":                   {"score"},
		`w:find("Tr`:                 {"Trotter", "Truffle"},
		`w:find("Wren").sp`:          {"speed"},
		`r:board("garage").left.gra`: {"gravity"},
		`r:run_until('cl`:            {"clash"},
		"s:up":                       {"upper"},
		`"a"..ipai`:                  {"ipairs"},
		"w.nothing.x":                nil,
		"trap.a.b":                   nil,
		`print("w`:                   nil,
	} {
		start, got := r.Complete(line)
		if !slices.Equal(got, want) || len(got) > 0 && !strings.HasPrefix(got[0], line[start:]) {
			t.Errorf("Complete(%q) = %d, %q; want %q", line, start, got, want)
		}
	}
	if r.L.GetGlobal("sprung") != lua.LNil {
		t.Error("completion called a function of the user's")
	}
}

func FuzzComplete(f *testing.F) {
	for _, seed := range []string{`w:find("Wren").x`, "w.birds[1].", `a["`, "]..", `'\`} {
		f.Add(seed)
	}
	r := newRig(f, "", sandbox.Limits{})
	r.must(f, "w = sim.birds.sample()")
	f.Fuzz(func(t *testing.T, line string) {
		start, candidates := r.Complete(line)
		for _, candidate := range candidates {
			if !strings.HasPrefix(candidate, line[start:]) {
				t.Errorf("%q does not finish %q", candidate, line)
			}
		}
	})
}

func TestFormat(t *testing.T) {
	r := newRig(t, "", sandbox.Limits{})
	r.must(t, "w = sim.birds.sample(); w.quiet = true; w:run_until('pop'); loop = {}; loop.next = loop")
	for expression, want := range map[string]string{
		`"a\tb"`:                             "a\tb",
		`0.1 + 0.2`:                          "0.3",
		`{1, "two\n\27", x = {y = true}}`:    `{1, "two\n\027", x = {y = true}}`,
		`{[3] = 1, ["a b"] = 2}`:             `{[3] = 1, ["a b"] = 2}`,
		`{["end"] = 1}`:                      `{["end"] = 1}`,
		`loop`:                               "{next = {...}}",
		`function() end`:                     "function (test.lua:1)",
		`w.pigs[1]`:                          `pig Truffle {x = 470, y = 560, radius = 32, state = "popped"}`,
		`w.events[1].bird.start`:             "{x = 80, y = 820}",
		`{w}`:                                "{birds world at time 38: 4 birds, 5 pigs, 2 events}",
		`{(("x"):rep(40)):byte(1, 40)}`:      "{\n" + strings.Repeat("  120,\n", 30) + "  ... (10 more)\n}",
		`setmetatable({}, {__tostring = f})`: "{}",
	} {
		if diff := cmp.Diff(want, r.Format(r.must(t, "return "+expression)[0])); diff != "" {
			t.Errorf("Format(%s):\n%s", expression, diff)
		}
	}
}

func TestALimitInARuleLeavesTheWorldWhole(t *testing.T) {
	r := newRig(t, "", sandbox.Limits{MaxInstructions: 100_000})
	_, err := r.run(`w = sim.birds.sample()
		w.rules.move = function(bird) sim.birds.rules.move(bird); while w.time == 5 do end end
		pcall(w.run, w)`, "slow.lua")
	failure, _ := errors.AsType[*sandbox.Error](err)
	if _, stopped := errors.AsType[*sandbox.Stop](err); !stopped || failure == nil {
		t.Fatalf("got %v, want a limit", err)
	}
	if want := "in rule move (slow.lua:2) at time 5; the step was undone, and the world is as it was at time 4"; !strings.Contains(failure.Report(), want) {
		t.Errorf("the report is %q; want it to hold %q", failure.Report(), want)
	}
	r.options.Meter.Reset()
	r.must(t, "assert(w.time == 4 and w.bird.x == 80 + 4 * 9); w.rules.move = nil; w:run(); assert(w.time == 374)")
}

func TestAReplacedRuleGetsTwoNumbers(t *testing.T) {
	params := []param.Param{sim.BodyParam("ball", "ball"), sim.Number("dx", ""), sim.Number("dy", "")}
	push := sim.NewAction(sim.Function{Name: "push", Params: params, Effect: sim.Edits}, func(*sim.Step, sim.At) {})
	game := sim.MustDefine(&sim.Game{
		Name: "balls", Bodies: []*sim.BodyKind{{Name: "ball"}}, Rules: []*sim.Rule{&push.Rule},
		Step:    func(s *sim.Step) { push.Call(s, sim.At{Point: geom.Point{X: 3, Y: 4}}) },
		Outcome: func(*sim.Step) string { return "" }, Outcomes: []string{"over"},
	})
	r := newRig(t, "", sandbox.Limits{})
	r.L.SetGlobal("w", r.Wrap(game.New()))
	r.must(t, `local ball = w:add_ball{}
		w.rules.push = function(...) got = {...} end
		w:step()
		assert(got[1] == ball and got[2] == 3 and got[3] == 4)`)
}
