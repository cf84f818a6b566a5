package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/limit"
	"simrepl/luabind/internal/number"
	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/internal/run"
)

func (lib *Library) openBase() {
	globals := lib.state.Globals
	next := lib.state.L.NewFunction(baseNext)
	pairs := iterator(next, lua.LNil)
	ipairs := iterator(lib.state.L.NewFunction(ipairsStep), lua.LNumber(0))
	globals.RawSetString("_G", globals)
	globals.RawSetString("_VERSION", lua.LString(lua.LuaVersion))
	globals.RawSetString("next", next)
	lib.install(globals, functions{
		{"assert", baseAssert}, {"collectgarbage", lib.collectGarbage}, {"dofile", lib.doFile}, {"error", baseError},
		{"getfenv", lib.getFEnv}, {"getmetatable", baseGetMetatable}, {"ipairs", ipairs}, {"load", lib.load},
		{"loadfile", lib.loadFile}, {"loadstring", lib.loadString}, {"pairs", pairs}, {"pcall", basePCall},
		{"print", lib.print}, {"rawequal", baseRawEqual}, {"rawget", baseRawGet}, {"rawset", baseRawSet},
		{"require", lib.require}, {"select", baseSelect}, {"setfenv", lib.setFEnv}, {"setmetatable", baseSetMetatable},
		{"tonumber", baseToNumber}, {"tostring", baseToString}, {"type", baseType}, {"unpack", tableUnpack},
		{"xpcall", baseXPCall},
	})
}

func baseAssert(L *lua.LState) int {
	if lua.LVIsFalse(argAny(L, 1)) {
		run.Throw(L, lua.LString(optString(L, 2, "assertion failed!")), 1)
	}
	return L.GetTop()
}

func baseError(L *lua.LState) int {
	level := optInt(L, 2, 1)
	if text, ok := run.AsString(L.Get(1)); ok && level > 0 {
		run.SpendMemory(L, len(text)) // it is copied to get its place
	}
	run.Throw(L, L.Get(1), level)
	return 0
}

func basePCall(L *lua.LState) int {
	argAny(L, 1)
	if e := run.Catch(L); e != nil {
		return run.Push(L, lua.LFalse, e.Value())
	}
	L.Insert(lua.LTrue, 1)
	return L.GetTop()
}

func baseXPCall(L *lua.LState) int {
	handler := argAny(L, 2)
	L.SetTop(1)
	e := run.Catch(L)
	if e == nil {
		L.Insert(lua.LTrue, 1)
		return L.GetTop()
	}
	// Lua hands a handler its own error, until that too overflows the stack.
	for range run.MaxNesting {
		L.SetTop(0)
		run.Push(L, handler, e.Value())
		e = run.Catch(L)
		if e == nil {
			return run.Push(L, lua.LFalse, L.Get(1))
		}
	}
	return run.Push(L, lua.LFalse, lua.LString("error in error handling"))
}

func (lib *Library) collectGarbage(L *lua.LState) int {
	option := optString(L, 1, "collect")
	switch option {
	case "count":
		return run.Push(L, lua.LNumber(limit.MemoryInUse())/1024)
	case "collect", "step":
		const cost = 1000
		vm.Spend(L, cost)
		if err := lib.state.Meter.Collect(); err != nil {
			run.Raise(L, err)
		}
		if option == "step" {
			return run.Push(L, lua.LTrue)
		}
	case "setpause", "setstepmul":
		return run.Push(L, lua.LNumber(200))
	case "stop", "restart":
	default:
		badArgument(L, 1, "invalid option '"+option+"'")
	}
	return run.Push(L, lua.LNumber(0))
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
	fn := run.FunctionAt(L, n)
	if fn == nil {
		badArgument(L, 1, "invalid level")
	}
	return fn
}

func (lib *Library) getFEnv(L *lua.LState) int {
	if fn := functionArgument(L); !fn.IsG {
		return run.Push(L, fn.Env)
	}
	return run.Push(L, lib.state.Globals)
}

func (lib *Library) setFEnv(L *lua.LState) int {
	env := argTable(L, 2)
	if L.Get(1) == lua.LNil {
		wrongType(L, 1, "number")
	}
	fn := functionArgument(L)
	if L.Get(1) == lua.LNumber(0) {
		lib.state.Globals = env
		return 0
	}
	if fn.IsG {
		run.Fail(L, "'setfenv' cannot change environment of given object")
	}
	fn.Env = env
	return run.Push(L, fn)
}

func baseGetMetatable(L *lua.LState) int { return run.Push(L, L.GetMetatable(argAny(L, 1))) }

func baseSetMetatable(L *lua.LState) int {
	table := argTable(L, 1)
	metatable := L.Get(2)
	if L.GetTop() < 2 || metatable != lua.LNil && metatable.Type() != lua.LTTable {
		badArgument(L, 2, "nil or table expected")
	}
	if L.GetMetaField(table, "__metatable") != lua.LNil {
		run.Fail(L, "cannot change a protected metatable")
	}
	table.Metatable = metatable
	return run.Push(L, table)
}

// iterator returns pairs or ipairs.
func iterator(step *lua.LFunction, start lua.LValue) lua.LGFunction {
	return func(L *lua.LState) int {
		argView(L, 1)
		return run.Push(L, step, L.Get(1), start)
	}
}

func baseNext(L *lua.LState) int {
	key, value := argView(L, 1).Next(L, L.Get(2))
	if key == lua.LNil {
		return run.Push(L, key)
	}
	return run.Push(L, key, value)
}

func ipairsStep(L *lua.LState) int {
	var key lua.LValue = lua.LNumber(argInt(L, 2) + 1)
	value := argView(L, 1).Get(L, key)
	if value == lua.LNil {
		return 0
	}
	return run.Push(L, key, value)
}

func (lib *Library) print(L *lua.LState) int {
	convert := L.GetField(lib.state.Globals, "tostring") // a script may have replaced it
	if convert == lua.LNil {
		convert = L.NewFunction(baseToString)
	}
	line := run.NewBuffer(L, 0)
	for i := 1; i <= L.GetTop(); i++ {
		if i > 1 {
			line.Add("\t")
		}
		if !line.AddValue(run.Call(L, convert, L.Get(i))) {
			run.Fail(L, "'tostring' must return a string to 'print'")
		}
	}
	line.Add("\n")
	if err := lib.stdout.write(line.Release()); err != nil {
		run.Raise(L, err)
	}
	return 0
}

func baseRawEqual(L *lua.LState) int { return run.Push(L, lua.LBool(argAny(L, 1) == argAny(L, 2))) }

func baseRawGet(L *lua.LState) int { return run.Push(L, argTable(L, 1).RawGet(argAny(L, 2))) }

func baseRawSet(L *lua.LState) int {
	table := argTable(L, 1)
	if key, ok := L.Get(2).(lua.LNumber); ok {
		vm.Table{Raw: table}.MakeRoom(L, key)
	}
	L.RawSet(table, argAny(L, 2), argAny(L, 3))
	return run.Push(L, table)
}

func baseSelect(L *lua.LState) int {
	count := L.GetTop() - 1
	if text, ok := L.Get(1).(lua.LString); ok && strings.HasPrefix(string(text), "#") {
		return run.Push(L, lua.LNumber(count))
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
	base := optInt(L, 2, 10)
	if base == 10 {
		x, ok = run.AsNumber(argAny(L, 1))
	} else {
		text := argString(L, 1)
		if base < 2 || base > 36 {
			badArgument(L, 2, "base out of range")
		}
		x, ok = number.ParseInBase(text, base)
	}
	if !ok {
		return run.Push(L, lua.LNil)
	}
	return run.Push(L, lua.LNumber(x))
}

func baseToString(L *lua.LState) int { return run.Push(L, run.Describe(L, argAny(L, 1))) }

// typeNames is indexed by lua.LValueType, and spares type an allocation.
var typeNames = [...]lua.LValue{
	lua.LString("nil"), lua.LString("boolean"), lua.LString("number"), lua.LString("string"),
	lua.LString("function"), lua.LString("userdata"), lua.LString("thread"), lua.LString("table"),
}

func baseType(L *lua.LState) int { return run.Push(L, typeNames[argAny(L, 1).Type()]) }
