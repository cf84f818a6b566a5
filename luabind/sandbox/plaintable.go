package sandbox

import (
	"math/bits"
	"slices"
	"sort"

	lua "github.com/yuin/gopher-lua"
)

const (
	slotBytes  = 16
	grownSlots = 32 // the least room in an array part that no constructor sized
)

// A plainTable is an ordinary table, seen as a View. Its Insert takes any position, as Lua's does.
type plainTable struct{ table *lua.LTable }

func (p plainTable) at(i int) lua.LValue {
	if i < 1 || i >= lua.MaxArrayIndex {
		return p.table.RawGetH(lua.LNumber(i))
	}
	return p.table.RawGetInt(i)
}

// isFarSlot reports whether storing at key would skip slots and outgrow the array part.
func isFarSlot(table *lua.LTable, key lua.LNumber) bool {
	array := insideTable(table).array
	return key > lua.LNumber(len(array)+1) && key >= lua.LNumber(cap(array)) &&
		key < lua.LNumber(lua.MaxArrayIndex) && key == lua.LNumber(int(key))
}

// reach makes room for a far slot under the memory limit and all at once, where
// gopher-lua would copy the array some fifty times with no way to stop it.
func reach(L *lua.LState, table *lua.LTable, key lua.LNumber) {
	t := insideTable(table)
	slots := min(max(int(key)+1, 2*cap(t.array), grownSlots), lua.MaxArrayIndex)
	if err := threadOf(L).meter.Reserve(slots * slotBytes); err != nil {
		Raise(L, err)
	}
	t.array = append(make([]lua.LValue, 0, slots), t.array...)
}

// border returns the length of a table.
func border(L *lua.LState, table *lua.LTable) int {
	n := arrayBorder(insideTable(table).array)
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

// arrayBorder returns a position that is followed by nil. Where holes leave a
// choice, it searches as Lua does, within the size that Lua's array would likely
// have: that of its constructor, or a power of two, or next to none if it is sparse.
func arrayBorder(array []lua.LValue) int {
	if len(array) == 0 || len(array) == cap(array) && len(array) < grownSlots {
		return bisect(array, len(array))
	}
	n := bisect(array, 1<<bits.Len(uint(len(array)-1)))
	if n < 2 || isFilled(array, n/2+1) && isFilled(array, n-1) || isDense(array) {
		return n
	}
	gap := 1
	for isFilled(array, gap) {
		gap *= 2
	}
	return bisect(array, gap)
}

// bisect returns high if that position is filled, and else a border below it.
func bisect(array []lua.LValue, high int) int {
	if high == 0 || isFilled(array, high) {
		return high
	}
	low := 0
	for high-low > 1 {
		if middle := (low + high) >> 1; isFilled(array, middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func isFilled(array []lua.LValue, position int) bool {
	if position > len(array) {
		return false
	}
	_, isNil := array[position-1].(*lua.LNilType)
	return !isNil
}

// isDense reports whether over half of a sample of the slots are filled.
func isDense(array []lua.LValue) bool {
	const sample = 16
	balance := 0
	for i := 0; i < len(array); i += len(array)/sample | 1 {
		if balance++; !isFilled(array, i+1) {
			balance -= 2
		}
	}
	return balance > 0
}

func (p plainTable) Len(L *lua.LState) int { return border(L, p.table) }

func (p plainTable) Get(_ *lua.LState, key lua.LValue) lua.LValue { return p.table.RawGet(key) }

func (p plainTable) Next(_ *lua.LState, key lua.LValue) (k, v lua.LValue) {
	t := insideTable(p.table)
	position, isNumber := key.(lua.LNumber)
	if key == lua.LNil || isNumber && position >= 1 && position < lua.LNumber(lua.MaxArrayIndex) && position == lua.LNumber(int(position)) {
		for i := int(position); i < len(t.array); i++ {
			if isFilled(t.array, i+1) {
				return lua.LNumber(i + 1), t.array[i]
			}
		}
	} else if i, known := t.k2i[key]; known {
		return p.entryFrom(t.keys[i+1:])
	}
	return p.entryFrom(p.forgetRemoved())
}

// entryFrom returns the first of the keys that has a value.
func (p plainTable) entryFrom(keys []lua.LValue) (k, v lua.LValue) {
	for _, key := range keys {
		if value := p.table.RawGetH(key); value != lua.LNil {
			return key, value
		}
	}
	return lua.LNil, lua.LNil
}

// forgetRemoved blanks the removed keys at the front of the hash part, so that
// no later search passes them again, and returns the rest. A traversal that
// stands at a forgotten key goes on from the front, which is right for it.
//
//	while next(set) do set[next(set)] = nil end
func (p plainTable) forgetRemoved() []lua.LValue {
	t := insideTable(p.table)
	first := sort.Search(len(t.keys), func(i int) bool { return t.keys[i] != lua.LNil })
	for ; first < len(t.keys) && p.table.RawGetH(t.keys[first]) == lua.LNil; first++ {
		delete(t.k2i, t.keys[first])
		t.keys[first] = lua.LNil
	}
	if first <= len(t.keys)/2 {
		return t.keys[first:]
	}
	t.keys = slices.Delete(t.keys, 0, first)
	for i, key := range t.keys {
		t.k2i[key] = i
	}
	return t.keys
}

func (p plainTable) Insert(L *lua.LState, pos int, v lua.LValue) {
	n := border(L, p.table)
	if 1 <= pos && pos <= n && n+1 < lua.MaxArrayIndex {
		spend(L, (n-pos)/bytesPerInstruction)
		p.table.RawSetInt(n+1, v)
		array := insideTable(p.table).array
		copy(array[pos:], array[pos-1:n])
		array[pos-1] = v
		return
	}
	for i := n; i >= pos; i-- {
		spend(L, 1)
		p.table.RawSetInt(i+1, p.at(i))
	}
	if isFarSlot(p.table, lua.LNumber(pos)) {
		reach(L, p.table, lua.LNumber(pos))
	}
	p.table.RawSetInt(pos, v)
}

func (p plainTable) Remove(L *lua.LState, pos int) lua.LValue {
	n, removed := border(L, p.table), p.at(pos)
	if n < lua.MaxArrayIndex {
		spend(L, (n-pos)/bytesPerInstruction)
		array := insideTable(p.table).array
		copy(array[pos-1:], array[pos:n])
		array[n-1] = lua.LNil
		return removed
	}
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
