package sandbox

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

func (s *Sandbox) openTable() {
	s.open("table", library{
		{"concat", tableConcat}, {"foreach", tableForEach}, {"foreachi", tableForEachI}, {"getn", tableGetN},
		{"insert", tableInsert}, {"maxn", tableMaxN}, {"remove", tableRemove}, {"sort", tableSort},
	}).RawSetString("unpack", s.globals.RawGetString("unpack"))
}

// argView returns an argument that is a table or a View.
func argView(L *lua.LState, n int) View {
	switch v := L.Get(n).(type) {
	case *lua.LTable:
		return plainTable{v}
	case *lua.LUserData:
		if view, ok := v.Value.(View); ok {
			return view
		}
	}
	wrongType(L, n, "table")
	return nil
}

// item returns the value at a position.
func item(L *lua.LState, list View, i int) lua.LValue {
	if plain, ok := list.(plainTable); ok {
		return plain.at(i)
	}
	return list.Get(L, lua.LNumber(i))
}

func tableGetN(L *lua.LState) int { return push(L, lua.LNumber(argView(L, 1).Len(L))) }

func tableMaxN(L *lua.LState) int {
	view, largest := argView(L, 1), 0.0
	for key, _ := view.Next(L, lua.LNil); key != lua.LNil; key, _ = view.Next(L, key) {
		spend(L, 1)
		if x, ok := key.(lua.LNumber); ok {
			largest = math.Max(largest, float64(x))
		}
	}
	return push(L, lua.LNumber(largest))
}

func tableInsert(L *lua.LState) int {
	list := argView(L, 1)
	end := list.Len(L) + 1
	pos := end
	if L.GetTop() == 3 {
		pos = argInt(L, 2)
	} else if L.GetTop() != 2 {
		fail(L, "wrong number of arguments to 'insert'")
	}
	if _, isPlain := list.(plainTable); !isPlain && (pos < 1 || pos > end) {
		badArgument(L, 2, "position out of bounds")
	}
	list.Insert(L, pos, L.Get(-1))
	return 0
}

func tableRemove(L *lua.LState) int {
	list := argView(L, 1)
	n := list.Len(L)
	pos := optInt(L, 2, n)
	if pos < 1 || pos > n {
		return 0
	}
	return push(L, list.Remove(L, pos))
}

func tableConcat(L *lua.LState) int {
	separator := optString(L, 2, "")
	list := argView(L, 1)
	first, last := optInt(L, 3, 1), optInt(L, 4, list.Len(L))
	out := newBuffer(L, 0)
	for i := first; i <= last; i++ {
		spend(L, 1)
		if v := item(L, list, i); !out.addValue(v) {
			fail(L, "invalid value (%s) at index %d in table for 'concat'", TypeName(v), i)
		}
		if i < last {
			out.add(separator)
		}
	}
	return push(L, out.finish())
}

func tableUnpack(L *lua.LState) int {
	list := argView(L, 1)
	first, last := optInt(L, 2, 1), optInt(L, 3, list.Len(L))
	count := max(0, last-first+1)
	makeRoom(L, count, "too many results to unpack")
	for i := first; i <= last; i++ {
		L.Push(item(L, list, i))
	}
	return count
}

func tableForEach(L *lua.LState) int {
	view, visit := argView(L, 1), argFunction(L, 2)
	for key, value := view.Next(L, lua.LNil); key != lua.LNil; key, value = view.Next(L, key) {
		if result := call(L, visit, key, value); result != lua.LNil {
			return push(L, result)
		}
	}
	return 0
}

func tableForEachI(L *lua.LState) int {
	list, visit := argView(L, 1), argFunction(L, 2)
	for i := range list.Len(L) {
		if result := call(L, visit, lua.LNumber(i+1), item(L, list, i+1)); result != lua.LNil {
			return push(L, result)
		}
	}
	return 0
}
