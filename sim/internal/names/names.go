// Package names finds bodies by name.
package names

import (
	"iter"
	"slices"
)

// An Index remembers every name that each body has had, so that it stays good
// when a world is rewound. It only proposes candidates.
type Index struct {
	first map[string]int32   // the lowest id that has had a name
	later map[string][]int32 // the others, in order
}

// NewIndex returns an Index with room for so many names.
func NewIndex(size int) *Index {
	return &Index{first: make(map[string]int32, size), later: map[string][]int32{}}
}

// Add notes that a body has a name.
func (x *Index) Add(name string, id int) {
	first, taken := x.first[name]
	if !taken {
		x.first[name] = int32(id)
		return
	}
	if int(first) == id {
		return
	}
	x.first[name] = min(first, int32(id))
	other := max(first, int32(id))
	if at, listed := slices.BinarySearch(x.later[name], other); !listed {
		x.later[name] = slices.Insert(x.later[name], at, other)
	}
}

// Candidates returns, in order, the bodies that have had a name.
func (x *Index) Candidates(name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		first, ok := x.first[name]
		if !ok || !yield(int(first)) {
			return
		}
		for _, id := range x.later[name] {
			if !yield(int(id)) {
				return
			}
		}
	}
}
