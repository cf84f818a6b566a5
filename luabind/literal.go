package luabind

import (
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/syntax"
	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/geom"
)

// Literal returns Lua that gives exactly a value: that of a rule or a field, or
// a Lua number, string or boolean. A body is its name, and anything else is nil.
func Literal(value any) string {
	switch v := value.(type) {
	case lua.LValue:
		return Literal(scalar(v))
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return numberLiteral(v)
	case string:
		return syntax.Quote(v)
	case sim.Body:
		return syntax.Quote(v.Name())
	case geom.Point:
		return "{" + Literal(v.X) + ", " + Literal(v.Y) + "}"
	case []geom.Point:
		points := make([]string, len(v))
		for i, p := range v {
			points[i] = Literal(p)
		}
		return "{" + strings.Join(points, ", ") + "}"
	}
	return "nil"
}

func numberLiteral(x float64) string {
	switch {
	case math.IsNaN(x):
		return "0/0"
	case math.IsInf(x, 1):
		return "1/0"
	case math.IsInf(x, -1):
		return "-1/0"
	case x == 0 && math.Signbit(x):
		return "-1/math.huge" // Lua 5.1 shares one constant between 0 and -0
	}
	return string(decimal.AppendExact(nil, x))
}
