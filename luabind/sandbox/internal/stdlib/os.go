package stdlib

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/internal/run"
)

func (lib *Library) openOS() {
	lib.open("os", functions{{"clock", lib.clock}, {"exit", osExit}, {"time", osTime}})
}

func (lib *Library) clock(L *lua.LState) int {
	return run.Push(L, lua.LNumber(time.Since(lib.started).Seconds()))
}

func osExit(L *lua.LState) int {
	code := 0
	if L.Get(1) == lua.LFalse {
		code = 1
	} else if L.Get(1) != lua.LTrue {
		code = optInt(L, 1, 0)
	}
	run.Raise(L, &run.Exit{Code: code})
	return 0
}

func osTime(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return run.Push(L, lua.LNumber(time.Now().Unix()))
	}
	const required = -1
	date := argTable(L, 1)
	field := func(name string, absent int) int {
		if x, ok := run.AsNumber(L.GetField(date, name)); ok {
			return int(x)
		}
		if absent == required {
			run.Fail(L, "field '%s' missing in date table", name)
		}
		return absent
	}
	day, month, year := field("day", required), field("month", required), field("year", required)
	hour, minute, second := field("hour", 12), field("min", 0), field("sec", 0)
	moment := time.Date(year, time.Month(month), day, hour, minute, second, 0, time.Local)
	return run.Push(L, lua.LNumber(moment.Unix()))
}
