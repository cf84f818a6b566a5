package luabind

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// position returns the index, from 0, that a key stands for in a list of the given length.
func position(key lua.LValue, length int) (int, bool) {
	n, ok := key.(lua.LNumber)
	if !ok || !(n >= 1 && n <= lua.LNumber(length)) || n != lua.LNumber(int(n)) {
		return 0, false
	}
	return int(n) - 1, true
}

// A list is a live, read-only list of a world's bodies or events.
type list struct {
	base
	name, advice string
	length       func() int
	at           func(i int) lua.LValue
}

func (l *list) TypeName() string { return "list of " + l.name }

func (l *list) Len(*lua.LState) int { return l.length() }

func (l *list) Get(L *lua.LState, key lua.LValue) lua.LValue {
	if i, ok := position(key, l.length()); ok {
		return l.at(i)
	}
	if name, ok := key.(lua.LString); ok {
		const advice = "pick one as in w.%[1]s[1], or a body with w:find(name)"
		raise(L, fmt.Errorf("w.%s is a list and has no field %q ("+advice+")", l.name, string(name)))
	}
	return lua.LNil
}

func (l *list) assign(L *lua.LState, _, _ lua.LValue) {
	raise(L, fmt.Errorf("w.%s is read-only (%s)", l.name, l.advice))
}
