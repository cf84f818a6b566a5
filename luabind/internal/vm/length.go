package vm

import (
	"math/bits"

	lua "github.com/yuin/gopher-lua"
)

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
