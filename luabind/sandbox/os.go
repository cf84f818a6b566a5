package sandbox

import (
	"time"

	lua "github.com/yuin/gopher-lua"
)

func (s *Sandbox) openOS() {
	s.open("os", library{{"clock", osClock}, {"exit", osExit}, {"time", osTime}})
}

func osClock(L *lua.LState) int {
	return push(L, lua.LNumber(time.Since(sandboxOf(L).started).Seconds()))
}

func osExit(L *lua.LState) int {
	code := 0
	if L.Get(1) == lua.LFalse {
		code = 1
	} else if L.Get(1) != lua.LTrue {
		code = optInt(L, 1, 0)
	}
	Raise(L, &Exit{code})
	return 0
}

func osTime(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return push(L, lua.LNumber(time.Now().Unix()))
	}
	const required = -1
	date := argTable(L, 1)
	field := func(name string, absent int) int {
		if x, ok := toNumber(L.GetField(date, name)); ok {
			return int(x)
		} else if absent == required {
			fail(L, "field '%s' missing in date table", name)
		}
		return absent
	}
	day, month, year := field("day", required), field("month", required), field("year", required)
	moment := time.Date(year, time.Month(month), day, field("hour", 12), field("min", 0), field("sec", 0), 0, time.Local)
	return push(L, lua.LNumber(moment.Unix()))
}
