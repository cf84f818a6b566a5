package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/internal/run"
)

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
