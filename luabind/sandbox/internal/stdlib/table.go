package stdlib

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/internal/run"
)

// A View is the Value of a userdata that pairs, ipairs, next, unpack and the
// table library treat as a table. The # operator, indexing and assignment go
// through the userdata's own metatable. Positions start at 1. A read-only View
// raises its own error in Insert, Remove and Reorder.
type View interface {
	Len(L *lua.LState) int
	// Get returns lua.LNil for an absent key.
	Get(L *lua.LState, key lua.LValue) lua.LValue
	// Next returns the entry after key, the first for lua.LNil, and lua.LNil after the last.
	Next(L *lua.LState, key lua.LValue) (k, v lua.LValue)
	// Insert is called with pos from 1 to Len+1.
	Insert(L *lua.LState, pos int, v lua.LValue)
	// Remove is called with pos from 1 to Len.
	Remove(L *lua.LState, pos int) lua.LValue
	// Reorder moves the item at position order[i] to position i+1.
	Reorder(L *lua.LState, order []int)
}

func (lib *Library) openTable() {
	table := lib.open("table", functions{
		{"concat", tableConcat}, {"foreach", tableForEach}, {"foreachi", tableForEachI}, {"getn", tableGetN},
		{"insert", tableInsert}, {"maxn", tableMaxN}, {"remove", tableRemove}, {"sort", tableSort},
	})
	table.RawSetString("unpack", lib.state.Globals.RawGetString("unpack"))
}

// argView returns an argument that is a table or a View.
func argView(L *lua.LState, n int) View {
	switch v := L.Get(n).(type) {
	case *lua.LTable:
		return vm.Table{Raw: v}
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
	if plain, ok := list.(vm.Table); ok {
		return plain.At(i)
	}
	return list.Get(L, lua.LNumber(i))
}

func tableGetN(L *lua.LState) int { return run.Push(L, lua.LNumber(argView(L, 1).Len(L))) }

func tableMaxN(L *lua.LState) int {
	view := argView(L, 1)
	largest := 0.0
	for key, _ := view.Next(L, lua.LNil); key != lua.LNil; key, _ = view.Next(L, key) {
		vm.Spend(L, 1)
		if x, ok := key.(lua.LNumber); ok {
			largest = math.Max(largest, float64(x))
		}
	}
	return run.Push(L, lua.LNumber(largest))
}

func tableInsert(L *lua.LState) int {
	list := argView(L, 1)
	end := list.Len(L) + 1
	pos := end
	if L.GetTop() == 3 {
		pos = argInt(L, 2)
	} else if L.GetTop() != 2 {
		run.Fail(L, "wrong number of arguments to 'insert'")
	}
	if _, isPlain := list.(vm.Table); !isPlain && (pos < 1 || pos > end) {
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
	return run.Push(L, list.Remove(L, pos))
}

func tableConcat(L *lua.LState) int {
	separator := optString(L, 2, "")
	list := argView(L, 1)
	first := optInt(L, 3, 1)
	last := optInt(L, 4, list.Len(L))
	out := run.NewBuffer(L, 0)
	for i := first; i <= last; i++ {
		vm.Spend(L, 1)
		if v := item(L, list, i); !out.AddValue(v) {
			run.Fail(L, "invalid value (%s) at index %d in table for 'concat'", run.TypeName(v), i)
		}
		if i < last {
			out.Add(separator)
		}
	}
	return run.Push(L, out.Finish())
}

func tableUnpack(L *lua.LState) int {
	list := argView(L, 1)
	first := optInt(L, 2, 1)
	last := optInt(L, 3, list.Len(L))
	count := max(0, last-first+1)
	growStack(L, count, "too many results to unpack")
	for i := first; i <= last; i++ {
		L.Push(item(L, list, i))
	}
	return count
}

func tableForEach(L *lua.LState) int {
	view := argView(L, 1)
	visit := argFunction(L, 2)
	for key, value := view.Next(L, lua.LNil); key != lua.LNil; key, value = view.Next(L, key) {
		if result := run.Call(L, visit, key, value); result != lua.LNil {
			return run.Push(L, result)
		}
	}
	return 0
}

func tableForEachI(L *lua.LState) int {
	list := argView(L, 1)
	visit := argFunction(L, 2)
	for i := range list.Len(L) {
		if result := run.Call(L, visit, lua.LNumber(i+1), item(L, list, i+1)); result != lua.LNil {
			return run.Push(L, result)
		}
	}
	return 0
}

// A sorter is a quicksort that makes the same comparisons as Lua's, so that
// equal items end up in the same order.
type sorter struct {
	L       *lua.LState
	compare lua.LValue // lua.LNil for "<"
	values  []lua.LValue
	order   []int // the position that each value came from
}

func tableSort(L *lua.LState) int {
	const bytesPerItem = 40
	list := argView(L, 1)
	if L.Get(2) != lua.LNil {
		argFunction(L, 2)
	}
	n := list.Len(L)
	run.SpendMemory(L, n*bytesPerItem)
	s := sorter{L: L, compare: L.Get(2), values: make([]lua.LValue, n), order: make([]int, n)}
	for i := range n {
		s.values[i] = item(L, list, i+1)
		s.order[i] = i + 1
	}
	s.sort(0, n-1)
	if list.Len(L) != n {
		run.Fail(L, "the order function changed the length of the list")
	}
	list.Reorder(L, s.order)
	return 0
}

func (s *sorter) less(i, j int) bool {
	if min(i, j) < 0 || max(i, j) >= len(s.values) {
		run.FailWithHint(s.L, "invalid order function for sorting",
			"it must give false for equal items: compare with < or >, not <= or >=")
	}
	if s.compare == lua.LNil {
		return run.Less(s.L, s.values[i], s.values[j])
	}
	return lua.LVAsBool(run.Call(s.L, s.compare, s.values[i], s.values[j]))
}

func (s *sorter) swap(i, j int) {
	s.values[i], s.values[j] = s.values[j], s.values[i]
	s.order[i], s.order[j] = s.order[j], s.order[i]
}

// sort recurses only into the smaller side, which bounds its depth.
func (s *sorter) sort(low, high int) {
	for low < high {
		middle := s.orderThree(low, high)
		if high-low < 3 {
			return
		}
		pivot := s.partition(low, middle, high)
		if pivot-low < high-pivot {
			s.sort(low, pivot-1)
			low = pivot + 1
		} else {
			s.sort(pivot+1, high)
			high = pivot - 1
		}
	}
}

// orderThree sorts the first, middle and last items among themselves.
func (s *sorter) orderThree(low, high int) (middle int) {
	if s.less(high, low) {
		s.swap(low, high)
	}
	middle = (low + high) / 2
	switch {
	case middle == low:
	case s.less(middle, low):
		s.swap(middle, low)
	case s.less(high, middle):
		s.swap(middle, high)
	}
	return middle
}

// partition splits a range around its middle item, and returns where that item ends up.
func (s *sorter) partition(low, middle, high int) int {
	pivot := high - 1
	s.swap(middle, pivot)
	for i, j := low+1, pivot-1; ; i, j = i+1, j-1 {
		for s.less(i, pivot) {
			i++
		}
		for s.less(pivot, j) {
			j--
		}
		if j < i {
			s.swap(pivot, i)
			return i
		}
		s.swap(i, j)
	}
}
