// Package cow provides copy-on-write containers. Saving one costs next to
// nothing, and a saved version shares all that has not changed since, which is
// what makes a world cheap to checkpoint, rewind and fork.
package cow

import (
	"slices"
	"unsafe"
)

// A Store is a container whose contents can be saved and put back.
type Store interface {
	// Save returns the contents as an immutable version.
	Save() Version
	// Load replaces the contents by a version from a store of the same type.
	Load(Version)
	// Unshared returns the bytes that the store holds and no version does.
	Unshared() int
	// Size returns the bytes that a version sharing nothing would hold.
	Size() int
}

// A Version is what a Store saved. It is safe for concurrent use.
type Version any

const (
	pageShift   = 5
	pageRows    = 1 << pageShift
	pointerSize = 8
)

type tableVersion[T any] struct {
	pages []*[pageRows]T
	rows  int
}

// A Table is a list of rows, kept in pages that are copied when first written.
// The zero value is empty and ready to use.
type Table[T comparable] struct {
	// OnLoad, if set, is told of each row that Load changes or brings back.
	OnLoad func(row int)

	pages []*[pageRows]T
	rows  int
	mine  []bool           // which pages no version shares; empty until the first write after a Save
	owned int              // how many those are
	saved *tableVersion[T] // the version equal to the contents, if there is one
}

// Len returns the number of rows.
func (t *Table[T]) Len() int { return t.rows }

// At returns a row for reading. The pointer goes stale at the next write to the table.
func (t *Table[T]) At(row int) *T { return &t.pages[row>>pageShift][row&(pageRows-1)] }

// Edit returns a row for writing. The pointer is good until the next Save or Load.
func (t *Table[T]) Edit(row int) *T {
	page := row >> pageShift
	if page >= len(t.mine) || !t.mine[page] {
		t.own(page)
	}
	return &t.pages[page][row&(pageRows-1)]
}

// EditRun returns for writing the rows from row up to the end of its page or
// to end, whichever comes first. It serves loops over many rows.
func (t *Table[T]) EditRun(row, end int) []T {
	t.Edit(row)
	first := row & (pageRows - 1)
	return t.pages[row>>pageShift][first:min(pageRows, first+end-row)]
}

// Append adds a row at the end.
func (t *Table[T]) Append(value T) {
	if t.rows == len(t.pages)*pageRows {
		t.detach()
		t.pages, t.mine = append(t.pages, new([pageRows]T)), append(t.mine, true)
		t.owned++
	}
	*t.Edit(t.rows) = value
	t.rows++
}

// Truncate keeps the first rows only.
func (t *Table[T]) Truncate(rows int) {
	if rows == t.rows {
		return
	}
	t.detach()
	keep := (rows + pageRows - 1) >> pageShift
	for _, mine := range t.mine[keep:] {
		if mine {
			t.owned--
		}
	}
	clear(t.pages[keep:])
	t.pages, t.mine, t.rows = t.pages[:keep], t.mine[:keep], rows
}

// detach gives the table a list of pages of its own.
func (t *Table[T]) detach() {
	if t.saved != nil {
		t.saved, t.pages = nil, slices.Clone(t.pages)
		t.mine = append(t.mine[:0], make([]bool, len(t.pages))...)
	}
}

func (t *Table[T]) own(page int) {
	t.detach()
	copied := *t.pages[page]
	t.pages[page], t.mine[page] = &copied, true
	t.owned++
}

// Save implements Store.
func (t *Table[T]) Save() Version {
	if t.saved == nil {
		t.saved, t.mine, t.owned = &tableVersion[T]{t.pages, t.rows}, t.mine[:0], 0
	}
	return t.saved
}

// Load implements Store.
func (t *Table[T]) Load(version Version) {
	v := version.(*tableVersion[T])
	if v == t.saved {
		return
	}
	oldPages, oldRows := t.pages, t.rows
	t.saved, t.pages, t.rows, t.mine, t.owned = v, v.pages, v.rows, t.mine[:0], 0
	if t.OnLoad == nil {
		return
	}
	for p, page := range t.pages {
		first, end := p*pageRows, min((p+1)*pageRows, t.rows)
		if end <= oldRows && page == oldPages[p] {
			continue
		}
		for row := first; row < end; row++ {
			if row >= oldRows || page[row-first] != oldPages[p][row-first] {
				t.OnLoad(row)
			}
		}
	}
}

// Unshared implements Store.
func (t *Table[T]) Unshared() int { return t.owned*t.pageSize() + len(t.mine)*pointerSize }

// Size implements Store.
func (t *Table[T]) Size() int { return len(t.pages) * (t.pageSize() + pointerSize) }

func (t *Table[T]) pageSize() int { return int(unsafe.Sizeof([pageRows]T{})) }
