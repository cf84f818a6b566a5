package param_test

import (
	"fmt"
	"math"
	"testing"

	"simrepl/sim/geom"
	"simrepl/sim/param"
)

func TestCheck(t *testing.T) {
	choice := param.Param{Type: param.Choice, Choices: []string{"left", "right"}}
	either := param.Param{Type: param.Object, Of: "string or function"}
	for _, c := range []struct {
		param param.Param
		value any
		want  string // the value or the error
	}{
		{param.Param{Type: param.Number}, 3, "3"},
		{param.Param{Type: param.Number}, nil, "got nil, want number"},
		{param.Param{Type: param.Number, Optional: true}, nil, "<nil>"},
		{param.Param{Type: param.Number, Positive: true}, 0, "got 0, want a positive number"},
		{param.Param{Type: param.Whole}, 0.5, "got 0.5, want a whole number"},
		{param.Param{Type: param.Whole}, 1e16, "1e+16 is past the limit of ±1e15"},
		{param.Param{Type: param.Integer}, math.Inf(1), "+Inf"},
		{param.Param{Type: param.Integer}, math.NaN(), "got nan, want whole number"},
		{param.Param{Type: param.Integer, NotNegative: true}, -1, "got -1, want 0 or more"},
		{param.Param{Type: param.Text}, "a\nb", "the name holds a line break"},
		{param.Param{Type: param.Points}, []geom.Point{{}, {X: 2e15}}, "point 2: 2000000000000000 is past the limit of ±1e15"},
		{choice, "lefft", `unknown value "lefft" (did you mean left?)`},
		{choice, true, `got boolean, want "left" or "right"`},
		{either, "", ""},
		{either, param.Foreign("function"), "function"},
		{either, 1.0, "got number, want string or function"},
		{param.Param{Type: param.Link, Of: "board"}, param.Foreign("table"), "got table, want board or its name"},
	} {
		got, err := c.param.Check(c.value)
		if err != nil {
			got = err
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%v as %s: got %q, want %q", c.value, c.param.Want(), got, c.want)
		}
	}
}
