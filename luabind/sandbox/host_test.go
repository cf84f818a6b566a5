package sandbox_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
)

func TestOnlySafeNamesExist(t *testing.T) {
	r := plain(t)
	const list = "local function list(t) for k in pairs(t) do io.write(k, ' ') end end "
	r.expect(list+"list(_G)", "_G _VERSION next assert collectgarbage dofile error getfenv getmetatable ipairs load loadfile "+
		"loadstring pairs pcall print rawequal rawget rawset require select setfenv setmetatable tonumber tostring type unpack xpcall "+
		"coroutine string table math io os ")
	r.expect(list+"list(require 'os') list(require 'io')",
		"clock exit time close flush input lines open output read type write stdin stdout stderr ")
	r.expect("print(getfenv(print) == _G, getmetatable(io.stdin), (pcall(require, 'debug')), (pcall(setmetatable, io.stdin, {})))", "true\tfile\tfalse\tfalse")
}

func TestOutputIsRepeatable(t *testing.T) {
	const source = "local t = {} print(t, print, t, math.random(1e9), math.random())"
	first, err := plain(t).run(source)
	if err != nil || !strings.HasPrefix(first, "table: 0x00000001\tfunction: 0x00000002\ttable: 0x00000001\t") {
		t.Fatal(first, err)
	}
	plain(t).expect(source, strings.TrimSpace(first))
}

type fixedRandom struct{ seed int64 }

func (f *fixedRandom) Uint64() uint64  { return 1<<64 - 1 }
func (f *fixedRandom) Seed(seed int64) { f.seed = seed }

func TestRandomCanBeSwapped(t *testing.T) {
	r, generator := plain(t), &fixedRandom{}
	r.Random = generator
	r.expect("math.randomseed(7) print(math.random(6), math.random(-2, 2), math.random() < 1)", "6\t2\ttrue")
	if generator.seed != 7 {
		t.Errorf("seed = %d", generator.seed)
	}
}

// withRules adds run(f), which calls f as a game calls a rule.
func withRules(r *rig) *rig {
	r.L.Register("run", func(L *lua.LState) int {
		rule := L.Get(1)
		err := r.Try(L, func(L *lua.LState) {
			L.Push(rule)
			L.Call(0, 0)
		})
		if e, ok := errors.AsType[*sandbox.Error](err); ok {
			e.Note("in rule move")
			sandbox.Raise(L, e)
		}
		return 0
	})
	return r
}

func TestTryAndRaise(t *testing.T) {
	r := withRules(plain(t))
	r.expectError("local function move()\n error('stuck')\nend\nrun(move)",
		"test.lua:2: stuck\n    2 | error('stuck')\nin rule move\ntraceback:\n  test.lua:2: in the function at line 1\n  test.lua:4: in main chunk")
	r.expect("print(pcall(run, function() error('stuck') end))", "false\ttest.lua:1: stuck\nin rule move")
	r.expect("local t = {} print(select(2, pcall(run, function() error(t) end)) == t)", "true")
	r.expect("local n = 0 local function bump() n = n + 1 end pcall(run, error) bump() print(n)", "1")
	r.expectError("coroutine.wrap(function() run(coroutine.yield) end)()", "attempt to yield across")
	r.expect("run(function() print(coroutine.wrap(function() coroutine.yield(5) end)()) end)", "5")

	cause := errors.New("100% wrong")
	r.L.Register("fail", func(L *lua.LState) int {
		sandbox.Raise(L, fmt.Errorf("add_pig: %w", cause))
		return 0
	})
	if _, err := r.run("\nrun(fail)"); !errors.Is(err, cause) || err.Error() != "test.lua:2: add_pig: 100% wrong" {
		t.Errorf("got %v", err)
	}
}

var catchers = []string{
	"pcall(f)", "xpcall(f, print)", "xpcall(error, f)", "pcall(run, f)", "load(f)",
	"coroutine.resume(coroutine.create(function() f() end))", "pcall(coroutine.wrap(function() pcall(f) end))",
}

func TestNothingCatchesExit(t *testing.T) {
	for _, catcher := range catchers {
		output, err := withRules(plain(t)).run("local function f() os.exit(4) end " + catcher + " print 'survived'")
		if exit, ok := errors.AsType[*sandbox.Exit](err); !ok || exit.Code != 4 || output != "" {
			t.Errorf("%s: %q, %v", catcher, output, err)
		}
	}
}

func TestNothingHidesGoPanics(t *testing.T) {
	r := withRules(plain(t))
	r.L.Register("f", func(L *lua.LState) int { return []int{}[L.GetTop()] })
	for _, catcher := range catchers {
		output, err := r.run(catcher + " print 'survived'")
		if text := report(err); !errors.Is(err, sandbox.ErrInternal) || output != "" ||
			!strings.HasPrefix(text, "test.lua:1: internal error: runtime error: index out of range") ||
			strings.Contains(text, ".go") {
			t.Errorf("%s: %q, %s", catcher, output, text)
		}
	}
	r.expect("print 'still usable'", "still usable")
}

func TestEntries(t *testing.T) {
	r := plain(t)
	for _, c := range []struct{ source, want string }{
		{"1 + 1, 'a';", "[2 a]"}, {"=3", "[3]"}, {"", "[]"}, {"-- note", "[]"},
		{"local a, b = 1, 2", "[]"}, {"a, b = b, a", "[]"}, {"a, b", "[2 1]"},
		{"local a = a + 1 local b", "[]"}, {"a, b", "[3 nil]"},
		{"local function f(n) return n < 1 and 0 or n + f(n - 1) end", "[]"}, {"f(3)", "[6]"},
		{"do local hidden = 1 end", "[]"}, {"hidden", "[nil]"},
		{"1 +", "unfinished"}, {"if a then", "unfinished"}, {"f(", "unfinished"}, {"x = [[", "unfinished"},
		{"t = {\n1,", "unfinished"},
		{"function g()", "unfinished"}, {"x = 'a\\", "unfinished"},
		{"x = 'a", "stdin:1: unfinished string near ''a'"}, {"1 + * 2", "stdin:1: unexpected symbol near '*'"},
		{"x = = 2", "stdin:1: unexpected symbol near '='"}, {"break", "stdin:1: no loop to break near '<eof>'"},
	} {
		var got any
		fn, err := r.LoadEntry(c.source, "stdin")
		if err == nil {
			got, err = r.Call(fn)
		}
		if sandbox.Unfinished(err) {
			got = "unfinished"
		} else if err != nil {
			got = err
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%q: got %v, want %s", c.source, got, c.want)
		}
	}
	for entry, hint := range map[string]string{"a += 1": "no +=", "a != 1": "~=", "7 // 2": "math.floor",
		"print 1": "parentheses"} {
		if _, err := r.LoadEntry(entry, "stdin"); !strings.Contains(report(err), hint) || sandbox.Unfinished(err) {
			t.Errorf("%q: %s", entry, report(err))
		}
	}
}

func TestLoadingFiles(t *testing.T) {
	const swap = "local a, b = 1, 2 a, b = b, a return a .. b"
	r := newRig(t, sandbox.Options{Modules: fstest.MapFS{
		"demo/swap.lua":  {Data: []byte(swap)},
		"demo/apply.lua": {Data: []byte("return function(f) f() end")},
		"mine.lua":       {Data: []byte("return 'bundled'")},
	}})
	r.write("mine.lua", "loads = (loads or 0) + 1 return ...")
	r.write("saved.lua", "\uFEFF#!/usr/bin/env simrepl\r\nprint(#[[a\r\nb]])\r\nerror('here')\r\n")
	r.write("swap.lua", swap)
	r.write("loop.lua", "require 'loop'")
	r.write("broken.lua", "\nx = = 1")
	r.write("course/helper.lua", "return 'beside the script'")
	r.Files().AllowReading("course")

	r.expect("print(require 'demo.swap', require 'swap', dofile 'swap.lua', loadfile 'swap.lua'())", "21\t21\t21\t21")
	r.expect("print(require 'mine', require 'mine', loads, require 'helper')", "mine\tmine\t1\tbeside the script")
	r.expect("print(pcall(dofile, 'saved.lua'))", "3\nfalse\tsaved.lua:4: here")
	r.expect("print(loadfile 'swop.lua')", "nil\tswop.lua: no such file (did you mean swap.lua?)")
	r.expectError("\ndofile 'none.lua'", "test.lua:2: none.lua: no such file")
	r.expectError("require 'broken'", "broken.lua:2: unexpected symbol near '='\n    2 | x = = 1")
	r.expectError("require 'loop'", "module 'loop' requires itself")
	r.expectError("require 'demo.swop'", "did you mean demo.swap?")
	r.expectError("require 'demo.apply'(function() error('x') end)",
		"traceback:\n  test.lua:1: in function 'f'\n  test.lua:1: in main chunk")
	r.expect("\n\nfunction f()\nend", "")
	if got := sandbox.Where(r.L.GetGlobal("f").(*lua.LFunction)); got != "test.lua:3" {
		t.Errorf("Where = %s", got)
	}
}

// A flock is a View of a slice.
type flock struct{ items []lua.LValue }

func (f *flock) TypeName() string    { return "flock" }
func (f *flock) Len(*lua.LState) int { return len(f.items) }

func (f *flock) Get(_ *lua.LState, key lua.LValue) lua.LValue {
	if i := int(lua.LVAsNumber(key)); 1 <= i && i <= len(f.items) {
		return f.items[i-1]
	}
	return lua.LNil
}

func (f *flock) Next(L *lua.LState, key lua.LValue) (k, v lua.LValue) {
	if i := lua.LVAsNumber(key) + 1; int(i) <= len(f.items) {
		return i, f.Get(L, i)
	}
	return lua.LNil, lua.LNil
}

func (f *flock) Insert(_ *lua.LState, pos int, v lua.LValue) {
	f.items = slices.Insert(f.items, pos-1, v)
}

func (f *flock) Remove(_ *lua.LState, pos int) lua.LValue {
	v := f.items[pos-1]
	f.items = slices.Delete(f.items, pos-1, pos)
	return v
}

func (f *flock) Reorder(_ *lua.LState, order []int) {
	old := slices.Clone(f.items)
	for i, from := range order {
		f.items[i] = old[from-1]
	}
}

func TestViews(t *testing.T) {
	r := plain(t)
	r.L.SetGlobal("v", &lua.LUserData{Value: &flock{}, Metatable: lua.LNil})
	r.expect("table.insert(v, 2) table.insert(v, 1, 3) table.insert(v, 1) table.insert(v, 9) print(table.concat(v, ','))", "3,2,1,9")
	r.expect("table.sort(v) print(table.remove(v), table.remove(v, 1), table.remove(v, 7), table.unpack(v))",
		"9\t1\tnil\t2\t3")
	r.expect("for i, x in ipairs(v) do io.write(i, x) end for i, x in pairs(v) do io.write(i, x) end", "12231223")
	r.expect("print(table.getn(v), table.maxn(v), next(v, 1))", "2\t2\t2\t3")
	r.expectError("table.insert(v, 9, 1)", "position out of bounds")
	r.expectError("table.sort(v, function() table.remove(v) end)", "changed the length")
	r.expectError("return v + 1", "arithmetic on global 'v' (a flock value)")
	r.expectError("return v.x", "index global 'v' (a flock value)")
	r.expectError("return v < 1", "compare flock with number")
	r.expectError("math.floor(v)", "number expected, got flock")
}

func FuzzRun(f *testing.F) {
	for _, program := range readCases(f, "testdata/cases.txt") {
		f.Add(program)
	}
	f.Fuzz(func(t *testing.T, source string) {
		meter := sandbox.NewMeter(sandbox.Limits{MaxInstructions: 100_000, Timeout: time.Second})
		defer meter.Close()
		box := sandbox.New(sandbox.Options{Meter: meter})
		defer box.Close()
		fn, err := box.LoadEntry(source, "fuzz")
		if err == nil {
			_, err = box.Call(fn)
		}
		if text := report(err); errors.Is(err, sandbox.ErrInternal) || strings.HasPrefix(text, "not a *sandbox.Error") {
			t.Error(text)
		}
	})
}
