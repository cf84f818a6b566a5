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

// A plainTable is an ordinary table, seen as a View. Its Insert takes any position, as Lua's does.
type plainTable struct{ table *lua.LTable }

func (p plainTable) at(i int) lua.LValue {
	if i < 1 || i >= lua.MaxArrayIndex {
		return p.table.RawGetH(lua.LNumber(i))
	}
	return p.table.RawGetInt(i)
}

// border returns the length of a table. It drops the empty slots at the end of
// the array part, so that the next call need not pass them again.
func border(L *lua.LState, table *lua.LTable) int {
	n := arraySlots(table)
	for ; n > 0 && table.RawGetInt(n) == lua.LNil; n-- {
		table.Remove(n)
	}
	if n < lua.MaxArrayIndex-1 {
		return n
	}
	// The list goes on in the hash part.
	has := func(i int) bool { return plainTable{table}.at(i) != lua.LNil }
	s, step := sandboxOf(L), 1
	if guess := s.longList - 1; guess > n && has(guess) {
		n = guess
	}
	for ; step < 1<<52 && has(n+step); step *= 2 {
		n += step
	}
	for step /= 2; step > 0; step /= 2 {
		if has(n + step) {
			n += step
		}
	}
	s.longList = n
	return n
}

func (p plainTable) Len(L *lua.LState) int { return border(L, p.table) }

func (p plainTable) Get(_ *lua.LState, key lua.LValue) lua.LValue { return p.table.RawGet(key) }

func (p plainTable) Next(_ *lua.LState, key lua.LValue) (k, v lua.LValue) {
	if x, ok := key.(lua.LNumber); ok && x >= 1 && x < lua.LNumber(lua.MaxArrayIndex) && x == lua.LNumber(int(x)) {
		// If the array part has shrunk below key, gopher-lua would skip the first entry of the hash part.
		if slots := arraySlots(p.table); slots == 0 {
			key = lua.LNil
		} else if int(x) > slots {
			key = lua.LNumber(slots)
		}
	}
	return p.table.Next(key)
}

func (p plainTable) Insert(L *lua.LState, pos int, v lua.LValue) {
	n := border(L, p.table)
	if 1 <= pos && pos <= n && n+1 < lua.MaxArrayIndex {
		spend(L, (n-pos)/bytesPerInstruction)
		p.table.Insert(pos, v)
		return
	}
	for i := n; i >= pos; i-- {
		spend(L, 1)
		p.table.RawSetInt(i+1, p.at(i))
	}
	p.table.RawSetInt(pos, v)
}

func (p plainTable) Remove(L *lua.LState, pos int) lua.LValue {
	n := border(L, p.table)
	if n < lua.MaxArrayIndex {
		spend(L, (n-pos)/bytesPerInstruction)
		removed := p.at(pos)
		p.table.RawSetInt(pos, lua.LNil) // or a last slot would keep its value alive
		p.table.Remove(pos)
		return removed
	}
	removed := p.at(pos)
	for i := pos; i <= n; i++ {
		spend(L, 1)
		p.table.RawSetInt(i, p.at(i+1))
	}
	return removed
}

func (p plainTable) Reorder(_ *lua.LState, order []int) {
	values := make([]lua.LValue, len(order))
	for i, from := range order {
		values[i] = p.at(from)
	}
	for i, v := range values {
		p.table.RawSetInt(i+1, v)
	}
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
