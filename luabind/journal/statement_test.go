package journal

import (
	"slices"
	"strings"
	"testing"

	"simrepl/luabind/internal/compile"
)

var splits = [][]string{
	{"x = 1", "y = .5", "z = 1.", "f()"},
	{"local a, b", "local function f() return 1 end", "function g() end"},
	{"for i = 1, f(function() do end end) do x() end", "do end", "while a do end"},
	{"repeat local y until y", "f 'end'", "f{a}", "f [[ ]] .x = ..."},
	{"a = b (c)()", "t[a] = not b and nil", "u = 1e-3"},
	{"x = 1", "if x then return end y = 2"},
	{"a, b.c"},
}

func texts(statements []statement) (list []string) {
	for _, s := range statements {
		list = append(list, s.text)
	}
	return list
}

func TestSplit(t *testing.T) {
	for _, want := range splits {
		for _, between := range []string{" ", "; ", " -- end\n", " --[=[ ]] ]=] "} {
			if got := texts(split(strings.Join(want, between))); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestCalls(t *testing.T) {
	for source, want := range map[string]string{
		"w:run()": "run", "sim.view(w, f(v))": "view", "f 'x'": "f",
		"w:fork():run()": "", "w.x = f()": "", "w.time": "",
	} {
		if got := wholeStatement(source).calledName(); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

// FuzzSplit checks against the real parser that the pieces are the statements.
func FuzzSplit(f *testing.F) {
	for _, pieces := range splits {
		f.Add(strings.Join(pieces, " "))
	}
	f.Fuzz(func(t *testing.T, source string) {
		pieces := split(source)
		whole, err := compile.Parse(&compile.Source{Text: source}, compile.Script)
		if err != nil {
			return
		}
		count := 0
		for _, piece := range pieces {
			chunk, err := compile.Parse(&compile.Source{Text: piece.text}, compile.Script)
			if err != nil || len(chunk.Stmts) != 1 && !piece.returns {
				t.Fatalf("%q is not one statement: %v", piece.text, err)
			}
			count += len(chunk.Stmts)
		}
		if count != len(whole.Stmts) {
			t.Fatalf("got %q, want %d statements", texts(pieces), len(whole.Stmts))
		}
	})
}
