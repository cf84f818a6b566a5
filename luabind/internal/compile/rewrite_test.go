package compile_test

import (
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"simrepl/luabind/internal/compile"
)

// What the passes mend is tested against lua5.1, in package sandbox.
func TestSoundCodeIsLeftAlone(t *testing.T) {
	for _, body := range []string{
		"a.x, a.y = a.x + a.dx, a.y + a.dy",
		"local x, y = 1, 2 x, y = x + a.dx, y + a.dy a.x, a.y = x, y",
		"a = a or 5 a = f(a) g, h = h, g",
		"for i = 1, 10 do if a[i] then break end end",
		"for k, v in pairs(a.list) do f(k, v) end",
		"while a.x < 5 do a = {1, 2, x = a} end",
	} {
		source := "return function(a) " + body + " end"
		chunk, err := compile.Parse(&compile.Source{Text: source}, compile.Script)
		if err != nil {
			t.Fatal(err)
		}
		ours, err := chunk.Compile()
		if err != nil {
			t.Fatal(err)
		}
		stmts, err := parse.Parse(strings.NewReader(source), "")
		if err != nil {
			t.Fatal(err)
		}
		stock, err := lua.Compile(stmts, "")
		if err != nil {
			t.Fatal(err)
		}
		if got, want := ours.FunctionPrototypes[0], stock.FunctionPrototypes[0]; !slices.Equal(got.Code, want.Code) {
			t.Errorf("%s\ngot\n%v\nwant\n%v", body, got, want)
		}
	}
}
