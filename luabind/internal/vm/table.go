package vm

import (
	"math/bits"
	"slices"
	"sort"

	lua "github.com/yuin/gopher-lua"
)

const (
	slotBytes  = 16
	grownSlots = 32 // the least room in an array part that no constructor sized
	mostSlots  = 10 << 20
)

// With this done first, sandboxes with the default limit can start in parallel.
func init() { lua.MaxArrayIndex = mostSlots }

// CapArrays bounds what one instruction can allocate: t[n] = 1 fills an array up
// to n, unless n is past lua.MaxArrayIndex. The cap holds for the whole process.
func CapArrays(maxMemory int64) {
	const fewestSlots = 1 << 16
	slots := int(min(max(maxMemory/slotBytes/4, fewestSlots), mostSlots))
	if lua.MaxArrayIndex != slots {
		lua.MaxArrayIndex = slots
	}
}

// A Table has the raw operations that gopher-lua's own does wrongly, slowly or past the limits.
type Table struct{ Raw *lua.LTable }

// At returns the value at a position.
func (t Table) At(i int) lua.LValue {
	if i < 1 || i >= lua.MaxArrayIndex {
		return t.Raw.RawGetH(lua.LNumber(i))
	}
	return t.Raw.RawGetInt(i)
}

// Get returns the value of a key.
func (t Table) Get(_ *lua.LState, key lua.LValue) lua.LValue { return t.Raw.RawGet(key) }

// isArrayKey reports whether key belongs in the array part.
func isArrayKey(key lua.LNumber) bool {
	return key >= 1 && key < lua.LNumber(lua.MaxArrayIndex) && key == lua.LNumber(int(key))
}

// isFarSlot reports whether storing at key would skip slots and outgrow the array part.
func isFarSlot(table *lua.LTable, key lua.LNumber) bool {
	array := insideTable(table).array
	return key > lua.LNumber(len(array)+1) && key >= lua.LNumber(cap(array)) && isArrayKey(key)
}

// MakeRoom prepares to store at key. It grows the array part under the memory limit
// and all at once, where gopher-lua would copy it some fifty times and could not be stopped.
func (t Table) MakeRoom(L *lua.LState, key lua.LNumber) {
	if !isFarSlot(t.Raw, key) {
		return
	}
	fields := insideTable(t.Raw)
	slots := min(max(int(key)+1, 2*cap(fields.array), grownSlots), lua.MaxArrayIndex)
	Reserve(L, slots*slotBytes)
	fields.array = append(make([]lua.LValue, 0, slots), fields.array...)
}

// Next returns the entry after key, the first for lua.LNil, and lua.LNil after the last.
func (t Table) Next(L *lua.LState, key lua.LValue) (k, v lua.LValue) {
	h := HookOf(L)
	fields := insideTable(t.Raw)
	position, isNumber := key.(lua.LNumber)
	if key == lua.LNil || isNumber && isArrayKey(position) {
		for i := int(position); i < len(fields.array); i++ {
			if h.isFilled(fields.array, i+1) {
				return lua.LNumber(i + 1), fields.array[i]
			}
		}
	} else if i, known := fields.k2i[key]; known {
		return t.firstEntry(h, fields.keys[i+1:])
	}
	return t.firstEntry(h, t.forgetRemoved(h))
}

// firstEntry returns the first of the keys that has a value.
func (t Table) firstEntry(h *Hook, keys []lua.LValue) (k, v lua.LValue) {
	for _, key := range keys {
		h.Probes++
		if value := t.Raw.RawGetH(key); value != lua.LNil {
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
func (t Table) forgetRemoved(h *Hook) []lua.LValue {
	fields := insideTable(t.Raw)
	keys := fields.keys
	first := sort.Search(len(keys), func(i int) bool { return keys[i] != lua.LNil })
	for first < len(keys) && t.Raw.RawGetH(keys[first]) == lua.LNil {
		h.Probes++
		delete(fields.k2i, keys[first])
		keys[first] = lua.LNil
		first++
	}
	if first <= len(keys)/2 {
		return keys[first:]
	}
	h.Probes += len(keys)
	fields.keys = slices.Delete(keys, 0, first)
	for i, key := range fields.keys {
		fields.k2i[key] = i
	}
	return fields.keys
}

// Insert moves up the items from pos on, and stores v there. As in Lua, any position will do.
func (t Table) Insert(L *lua.LState, pos int, v lua.LValue) {
	n := t.Len(L)
	if 1 <= pos && pos <= n && n+1 < lua.MaxArrayIndex {
		SpendBytes(L, n-pos)
		t.Raw.RawSetInt(n+1, v)
		array := insideTable(t.Raw).array
		copy(array[pos:], array[pos-1:n])
		array[pos-1] = v
		return
	}
	for i := n; i >= pos; i-- {
		Spend(L, 1)
		t.Raw.RawSetInt(i+1, t.At(i))
	}
	t.MakeRoom(L, lua.LNumber(pos))
	t.Raw.RawSetInt(pos, v)
}

// Remove returns the item at pos, from 1 to Len, and moves down those after it.
func (t Table) Remove(L *lua.LState, pos int) lua.LValue {
	n := t.Len(L)
	removed := t.At(pos)
	if n < lua.MaxArrayIndex {
		SpendBytes(L, n-pos)
		array := insideTable(t.Raw).array
		copy(array[pos-1:], array[pos:n])
		array[n-1] = lua.LNil
		return removed
	}
	for i := pos; i <= n; i++ {
		Spend(L, 1)
		t.Raw.RawSetInt(i, t.At(i+1))
	}
	return removed
}

// Reorder moves the item at position order[i] to position i+1.
func (t Table) Reorder(_ *lua.LState, order []int) {
	values := make([]lua.LValue, len(order))
	for i, from := range order {
		values[i] = t.At(from)
	}
	for i, v := range values {
		t.Raw.RawSetInt(i+1, v)
	}
}

// Len returns a border of the table: a position that is followed by nil.
func (t Table) Len(L *lua.LState) int {
	h := HookOf(L)
	n := h.border(insideTable(t.Raw).array)
	if n < lua.MaxArrayIndex-1 {
		return n
	}
	// The list goes on in the hash part.
	if guess := h.longList - 1; guess > n && t.At(guess) != lua.LNil {
		n = guess
	}
	step := 1
	for step < 1<<52 && t.At(n+step) != lua.LNil {
		n += step
		step *= 2
	}
	for step /= 2; step > 0; step /= 2 {
		if t.At(n+step) != lua.LNil {
			n += step
		}
	}
	h.longList = n
	return n
}

// border returns a border of an array part. Where holes leave a choice, it
// searches as Lua does, within the size that Lua's array would likely have: that
// of its constructor, or a power of two, or next to none if it is sparse.
func (h *Hook) border(array []lua.LValue) int {
	if len(array) == 0 || len(array) == cap(array) && len(array) < grownSlots {
		return h.bisect(array, len(array))
	}
	n := h.bisect(array, 1<<bits.Len(uint(len(array)-1)))
	if n < 2 || h.isFilled(array, n/2+1) && h.isFilled(array, n-1) || h.isDense(array) {
		return n
	}
	gap := 1
	for h.isFilled(array, gap) {
		gap *= 2
	}
	return h.bisect(array, gap)
}

// bisect returns high if that position is filled, and else a border below it.
func (h *Hook) bisect(array []lua.LValue, high int) int {
	if high == 0 || h.isFilled(array, high) {
		return high
	}
	low := 0
	for high-low > 1 {
		middle := (low + high) >> 1
		if h.isFilled(array, middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func (h *Hook) isFilled(array []lua.LValue, position int) bool {
	if uint(position-1) >= uint(len(array)) {
		return false
	}
	h.Probes++
	_, isNil := array[position-1].(*lua.LNilType)
	return !isNil
}

// isDense reports whether over half of a sample of the slots are filled.
func (h *Hook) isDense(array []lua.LValue) bool {
	const sample = 16
	balance := 0
	for i := 0; i < len(array); i += len(array)/sample | 1 {
		if h.isFilled(array, i+1) {
			balance++
		} else {
			balance--
		}
	}
	return balance > 0
}
