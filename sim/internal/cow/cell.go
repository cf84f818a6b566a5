package cow

import (
	"slices"
	"unsafe"
)

// A Cell is a Store of one small value.
type Cell[T comparable] struct {
	Value T
	saved *T
}

// Save implements Store.
func (c *Cell[T]) Save() Version {
	if c.saved == nil || *c.saved != c.Value {
		c.saved = new(c.Value)
	}
	return c.saved
}

// Load implements Store.
func (c *Cell[T]) Load(version Version) {
	c.saved = version.(*T)
	c.Value = *c.saved
}

// Unshared implements Store.
func (c *Cell[T]) Unshared() int { return c.Size() }

// Size implements Store.
func (c *Cell[T]) Size() int { return int(unsafe.Sizeof(c.Value)) }

// A Slice is a Store of a slice that is replaced whole.
type Slice[T any] struct {
	items []T
	saved *[]T
}

// Items returns the slice for reading, until the next Set.
func (l *Slice[T]) Items() []T { return l.items }

// Set replaces the slice by a copy of items.
func (l *Slice[T]) Set(items []T) {
	if l.saved != nil {
		l.items = slices.Clone(items)
		l.saved = nil
		return
	}
	l.items = append(l.items[:0], items...)
}

// Save implements Store.
func (l *Slice[T]) Save() Version {
	if l.saved == nil {
		l.saved = new(l.items)
	}
	return l.saved
}

// Load implements Store.
func (l *Slice[T]) Load(version Version) {
	l.saved = version.(*[]T)
	l.items = *l.saved
}

// Unshared implements Store.
func (l *Slice[T]) Unshared() int {
	if l.saved != nil {
		return 0
	}
	return l.Size()
}

// Size implements Store.
func (l *Slice[T]) Size() int {
	var item T
	return cap(l.items) * int(unsafe.Sizeof(item))
}
