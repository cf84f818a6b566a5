package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/ctext"
	"simrepl/luabind/sandbox/limit"
)

func (s *Sandbox) openBase() {
	next, step := s.L.NewFunction(baseNext), s.L.NewFunction(ipairsStep)
	s.globals.RawSetString("_G", s.globals)
	s.globals.RawSetString("_VERSION", lua.LString(lua.LuaVersion))
	s.globals.RawSetString("next", next)
	s.install(s.globals, library{
		{"assert", baseAssert}, {"collectgarbage", baseCollectGarbage}, {"dofile", baseDoFile}, {"error", baseError},
		{"getfenv", baseGetFEnv}, {"getmetatable", baseGetMetatable}, {"ipairs", iterator(step, lua.LNumber(0))},
		{"load", baseLoad}, {"loadfile", baseLoadFile}, {"loadstring", baseLoadString}, {"pairs", iterator(next, lua.LNil)},
		{"pcall", basePCall}, {"print", basePrint}, {"rawequal", baseRawEqual}, {"rawget", baseRawGet}, {"rawset", baseRawSet},
		{"require", baseRequire}, {"select", baseSelect}, {"setfenv", baseSetFEnv}, {"setmetatable", baseSetMetatable},
		{"tonumber", baseToNumber}, {"tostring", baseToString}, {"type", baseType}, {"unpack", tableUnpack}, {"xpcall", baseXPCall},
	})
}

func baseAssert(L *lua.LState) int {
	if lua.LVIsFalse(argAny(L, 1)) {
		t := threadOf(L)
		t.throw(t.newError(lua.LString(t.frame(1).prefix()+optString(L, 2, "assertion failed!")), nil))
	}
	return L.GetTop()
}

func baseError(L *lua.LState) int {
	t, value := threadOf(L), L.Get(1)
	var blamed frame
	if level := optInt(L, 2, 1); level > 0 {
		if text, ok := toText(value); ok {
			reserve(L, len(text))
			blamed = t.frame(level)
			value = lua.LString(blamed.prefix() + text)
		}
	}
	e := t.newError(value, nil)
	if blamed.isUsers() {
		e.pointAt(blamed)
	}
	t.throw(e)
	return 0
}

func baseCollectGarbage(L *lua.LState) int {
	switch option := optString(L, 1, "collect"); option {
	case "count":
		return push(L, lua.LNumber(limit.MemoryInUse())/1024)
	case "collect", "step":
		const cost = 1000
		spend(L, cost)
		if err := threadOf(L).meter.Collect(); err != nil {
			Raise(L, err)
		}
		if option == "step" {
			return push(L, lua.LTrue)
		}
	case "setpause", "setstepmul":
		return push(L, lua.LNumber(200))
	case "stop", "restart":
	default:
		badArgument(L, 1, "invalid option '"+option+"'")
	}
	return push(L, lua.LNumber(0))
}

// functionArgument returns the function that the first argument gives, itself or by its level.
func functionArgument(L *lua.LState) *lua.LFunction {
	if fn, ok := L.Get(1).(*lua.LFunction); ok {
		return fn
	}
	n := optInt(L, 1, 1)
	if n < 0 {
		badArgument(L, 1, "level must be non-negative")
	}
	f := threadOf(L).frame(n)
	if f.fn == nil {
		badArgument(L, 1, "invalid level")
	}
	return f.fn
}

func baseGetFEnv(L *lua.LState) int {
	if fn := functionArgument(L); !fn.IsG {
		return push(L, fn.Env)
	}
	return push(L, sandboxOf(L).globals)
}

func baseSetFEnv(L *lua.LState) int {
	env := argTable(L, 2)
	if L.Get(1) == lua.LNil {
		wrongType(L, 1, "number")
	}
	fn := functionArgument(L)
	if L.Get(1) == lua.LNumber(0) {
		sandboxOf(L).globals = env
		return 0
	} else if fn.IsG {
		fail(L, "'setfenv' cannot change environment of given object")
	}
	fn.Env = env
	return push(L, fn)
}

func baseGetMetatable(L *lua.LState) int { return push(L, L.GetMetatable(argAny(L, 1))) }

func baseSetMetatable(L *lua.LState) int {
	table, metatable := argTable(L, 1), L.Get(2)
	if L.GetTop() < 2 || metatable != lua.LNil && metatable.Type() != lua.LTTable {
		badArgument(L, 2, "nil or table expected")
	}
	if L.GetMetaField(table, "__metatable") != lua.LNil {
		fail(L, "cannot change a protected metatable")
	}
	table.Metatable = metatable
	return push(L, table)
}

// iterator returns pairs or ipairs.
func iterator(step *lua.LFunction, start lua.LValue) lua.LGFunction {
	return func(L *lua.LState) int {
		argView(L, 1)
		return push(L, step, L.Get(1), start)
	}
}

func baseNext(L *lua.LState) int {
	key, value := argView(L, 1).Next(L, L.Get(2))
	if key == lua.LNil {
		return push(L, key)
	}
	return push(L, key, value)
}

func ipairsStep(L *lua.LState) int {
	var key lua.LValue = lua.LNumber(argInt(L, 2) + 1)
	value := argView(L, 1).Get(L, key)
	if value == lua.LNil {
		return 0
	}
	return push(L, key, value)
}

func basePrint(L *lua.LState) int {
	s := sandboxOf(L)
	convert := L.GetField(s.globals, "tostring") // a script may have replaced it
	if convert == lua.LNil {
		convert = L.NewFunction(baseToString)
	}
	line := newBuffer(L, 0)
	for i := 1; i <= L.GetTop(); i++ {
		if i > 1 {
			line.add("\t")
		}
		if !line.addValue(call(L, convert, L.Get(i))) {
			fail(L, "'tostring' must return a string to 'print'")
		}
	}
	line.add("\n")
	if _, err := s.io.stdout.Value.(*stream).Write(line.release()); err != nil {
		Raise(L, err)
	}
	return 0
}

func baseRawEqual(L *lua.LState) int { return push(L, lua.LBool(argAny(L, 1) == argAny(L, 2))) }

func baseRawGet(L *lua.LState) int { return push(L, argTable(L, 1).RawGet(argAny(L, 2))) }

func baseRawSet(L *lua.LState) int {
	table := argTable(L, 1)
	if key, ok := L.Get(2).(lua.LNumber); ok && isFarSlot(table, key) {
		reach(L, table, key)
	}
	L.RawSet(table, argAny(L, 2), argAny(L, 3))
	return push(L, table)
}

func baseSelect(L *lua.LState) int {
	count := L.GetTop() - 1
	if text, ok := L.Get(1).(lua.LString); ok && strings.HasPrefix(string(text), "#") {
		return push(L, lua.LNumber(count))
	}
	n := argInt(L, 1)
	if n < 0 {
		n += count + 1
	}
	if n < 1 {
		badArgument(L, 1, "index out of range")
	}
	return max(0, count-n+1)
}

func baseToNumber(L *lua.LState) int {
	var x float64
	var ok bool
	if base := optInt(L, 2, 10); base == 10 {
		x, ok = toNumber(argAny(L, 1))
	} else if text := argString(L, 1); base < 2 || base > 36 {
		badArgument(L, 2, "base out of range")
	} else {
		x, ok = ctext.ParseInBase(text, base)
	}
	if !ok {
		return push(L, lua.LNil)
	}
	return push(L, lua.LNumber(x))
}

func baseToString(L *lua.LState) int { return push(L, toString(L, argAny(L, 1))) }

// typeNames is indexed by lua.LValueType, and spares type an allocation.
var typeNames = [...]lua.LValue{
	lua.LString("nil"), lua.LString("boolean"), lua.LString("number"), lua.LString("string"),
	lua.LString("function"), lua.LString("userdata"), lua.LString("thread"), lua.LString("table"),
}

func baseType(L *lua.LState) int { return push(L, typeNames[argAny(L, 1).Type()]) }
