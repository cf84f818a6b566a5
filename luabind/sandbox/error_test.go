package sandbox_test

import (
	"strings"
	"testing"
)

func TestReport(t *testing.T) {
	_, err := plain(t).run("local world = {}\nlocal function advance()\n\twrold:step()\nend\nadvance()\n")
	const want = `test.lua:3: attempt to index global 'wrold' (a nil value)
    3 | wrold:step()
hint: did you mean world?
traceback:
  test.lua:3: in function 'advance'
  test.lua:5: in main chunk`
	if got := report(err); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestHints(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"print(math.flor(2.5))",
			"field 'flor' (a nil value)\n    1 | print(math.flor(2.5))\nhint: did you mean math.floor?"},
		{"local m = math\nlocal function f() return m.flor(1) end f()", "did you mean m.floor?"},
		{"local a = {b = {count = 1}} print(a.b.cuont + 1)", "did you mean b.count?"},
		{"local s = 'x' s:uper()", "did you mean s:upper?"},
		{"local speed = 1\nprint(math.floor(spede))", "global 'spede' is nil; did you mean speed?"},
		{"count = 1 for i = 1, cuont do end", "did you mean count?"},
		{"do local total = 1 end\nprint(total + 1)", "the local 'total' of line 1 is not visible here"},
		{"local A = {} function A:put(n) self.total = n end A.put(5)", "call a method with a colon: A:put(...)"},
		{"local A = {} function A.add(a, b) return a + b end A:add(1, 2)", "call it with a dot: A.add(...)"},
		{"local s = 'abc' s.upper()", "call a method with a colon: s:upper(...)"},
		{"math:floor(2.5)", "call it with a dot: math.floor(...)"},
		{"print(1 + None)", "Lua spells it nil"},
		{"ok = True\nassert(ok)", "'True' at line 1 is an unset variable; Lua spells it true"},
		{"for i in range(10) do end", "count with 'for i = 1, n do'"},
		{"print('a' + 'b')", "join strings with .."},
		{"local t = {} print(t.x > 1)", "field 'x' is a nil value"},
		{"print(1 < 2 < 3)", "comparisons do not chain"},
		{"print('5' > 3)", "tonumber"},
		{"os.execute('ls')", "os.execute is not available in the sandbox"},
		{"io.open('missing.txt'):read()", "the latest io.open gave nil: missing.txt: no such file"},
		{"table.sort({3, 3, 3, 3, 3}, function(a, b) return a <= b end)", "not <= or >="},
		{"local function f() return 1 + f() end f()", "in function 'f' (repeatedly)\n  ..."},
		{"coroutine.yield()", "only a coroutine can yield"},
		{"coroutine.wrap(function()\nerror('x')\nend)()",
			"test.lua:2: in the function at line 1\n  test.lua:3: in main chunk"},
		{"local function f() error('x', 2) end\nf()", "test.lua:2: x\n    2 | f()"},
		{"error({})", "test.lua:1: (error object is a table value)"},
		{"error(setmetatable({}, {__tostring = function() return 'mine' end}))", "test.lua:1: mine"},
		{"error() -- \x1b[2J", "1 | error() --  [2J"},
		{"require 'shapes.lua'", `did you mean require "shapes"?`},

		{"if 1 != 2 then end", "test.lua:1: 'then' expected near '!'\n    1 | if 1 != 2 then end\nhint: Lua writes 'not equal' as ~="},
		{"t.x += 1", "Lua has no +="},
		{"print(7 // 2)", "math.floor(a / b)"},
		{"if a && b then end", "'and'"},
		{"x = 1\n# note", "a comment starts with --"},
		{"function f()\n  print(1)\n", "(to close 'function' at line 1) near '<eof>'\n    1 | function f()"},
		{"function f(x)\n  if x then\n    print(x)\nend\nf(1)", "the 'if' at line 2 seems to have no 'end'"},
		{"if a then\nelse if b then\nend", "did you mean 'elseif'?"},
		{"if a then x = 1\nelif b then end", "Lua spells it 'elseif'"},
		{"for i in range(10):\n  print(i)", "Lua's blocks have no colon"},
		{"def f(x):", "function name(a, b)"},
		{"funcion f() end", "did you mean 'function'?"},
		{"x = [1, 2]", "a list is written with braces"},
		{"x = {a: 1}", "name = value"},
		{"if x = 1 then end", "compare with =="},
		{"print(“a”)", "use straight quotes"},
		{"goto done", "Lua 5.1 has no goto"},
		{"::done::", "Lua 5.1 has no goto"},
		{"while x do continue end", "Lua has no 'continue'"},
		{"print('abc)", "close it with ' on the same line"},
		{"x = 1 end", "this 'end' closes nothing"},
		{"\xff\xfep\x00", "saved as UTF-8"},
	} {
		plain(t).expectError(c.source, c.want)
	}
}

func TestNoHintWithoutCause(t *testing.T) {
	for _, source := range []string{
		"local A = {} function A:put(n) error('full') end A:put(5)",
		"local A = {} function A:put(n) return n + 1 end A.put(A)",
		"True = true assert(not True)",
		"zebra()",
	} {
		if _, err := plain(t).run(source); err == nil || strings.Contains(report(err), "hint") {
			t.Errorf("%s\n%s", source, report(err))
		}
	}
}
