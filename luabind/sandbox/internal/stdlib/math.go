package stdlib

import (
	"math"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/number"
	"simrepl/luabind/sandbox/internal/run"
)

func (lib *Library) openMath() {
	const radiansPerDegree = math.Pi / 180
	table := lib.open("math", functions{
		{"abs", unary(math.Abs)}, {"acos", unary(math.Acos)}, {"asin", unary(math.Asin)}, {"atan", unary(math.Atan)},
		{"atan2", binary(math.Atan2)}, {"ceil", unary(math.Ceil)}, {"cos", unary(math.Cos)}, {"cosh", unary(math.Cosh)},
		{"deg", unary(func(x float64) float64 { return x / radiansPerDegree })}, {"exp", unary(math.Exp)},
		{"floor", unary(math.Floor)}, {"fmod", binary(math.Mod)}, {"frexp", mathFrexp}, {"ldexp", mathLdexp},
		{"log", unary(math.Log)}, {"log10", unary(number.Log10)}, {"max", extreme(1)}, {"min", extreme(-1)},
		{"mod", binary(math.Mod)}, {"modf", mathModf}, {"pow", binary(number.Pow)},
		{"rad", unary(func(x float64) float64 { return x * radiansPerDegree })},
		{"random", lib.random}, {"randomseed", lib.randomSeed}, {"sin", unary(math.Sin)},
		{"sinh", unary(math.Sinh)}, {"sqrt", unary(math.Sqrt)}, {"tan", unary(math.Tan)}, {"tanh", unary(math.Tanh)},
	})
	table.RawSetString("huge", lua.LNumber(math.Inf(1)))
	table.RawSetString("pi", lua.LNumber(math.Pi))
}

func unary(f func(float64) float64) lua.LGFunction {
	return func(L *lua.LState) int { return run.Push(L, lua.LNumber(f(argNumber(L, 1)))) }
}

func binary(f func(x, y float64) float64) lua.LGFunction {
	return func(L *lua.LState) int { return run.Push(L, lua.LNumber(f(argNumber(L, 1), argNumber(L, 2)))) }
}

// extreme returns max for the direction 1, and min for -1.
func extreme(direction float64) lua.LGFunction {
	return func(L *lua.LState) int {
		best := argNumber(L, 1)
		for i := 2; i <= L.GetTop(); i++ {
			if x := argNumber(L, i); x*direction > best*direction {
				best = x
			}
		}
		return run.Push(L, lua.LNumber(best))
	}
}

func mathFrexp(L *lua.LState) int {
	fraction, exponent := math.Frexp(argNumber(L, 1))
	return run.Push(L, lua.LNumber(fraction), lua.LNumber(exponent))
}

func mathLdexp(L *lua.LState) int {
	return run.Push(L, lua.LNumber(math.Ldexp(argNumber(L, 1), argInt(L, 2))))
}

func mathModf(L *lua.LState) int {
	whole, fraction := math.Modf(argNumber(L, 1))
	if math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return run.Push(L, lua.LNumber(whole), lua.LNumber(fraction))
}

// Random is the generator behind math.random and math.randomseed.
type Random interface {
	Uint64() uint64
	Seed(int64)
}

type generator struct{ rand.PCG }

// NewRandom returns the default generator, which gives the same numbers on every run.
func NewRandom() Random {
	g := &generator{}
	g.Seed(0)
	return g
}

func (g *generator) Seed(seed int64) { g.PCG.Seed(uint64(seed), 0x9e3779b97f4a7c15) }

func (lib *Library) random(L *lua.LState) int {
	count := L.GetTop()
	if count > 2 {
		run.Fail(L, "wrong number of arguments")
	}
	fraction := float64((*lib.options.Random).Uint64()>>11) / (1 << 53)
	if count == 0 {
		return run.Push(L, lua.LNumber(fraction))
	}
	low := 1
	if count == 2 {
		low = argInt(L, 1)
	}
	high := argInt(L, count)
	if low > high {
		badArgument(L, count, "interval is empty")
	}
	return run.Push(L, lua.LNumber(low+int(fraction*float64(high-low+1))))
}

func (lib *Library) randomSeed(L *lua.LState) int {
	(*lib.options.Random).Seed(int64(argInt(L, 1)))
	return 0
}
