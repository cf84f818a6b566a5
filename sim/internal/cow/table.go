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
	branchPages = 64
	pointerSize = 8
)

// A tableVersion groups its pages in branches, which it shares with other
// versions too, so that saving a small change to a large table stays cheap.
type tableVersion[T comparable] struct {
	branches [][]*[pageRows]T
	rows     int

	// Room for a table of one page, to spare two allocations.
	onlyBranch [1][]*[pageRows]T
	onlyPage   [1]*[pageRows]T
}

// A Table is a list of rows, kept in pages that are copied when first written.
// The zero value is empty and ready to use.
type Table[T comparable] struct {
	// OnLoad, if set, is told of each row that Load changes or brings back.
	OnLoad func(row int)

	pages []*[pageRows]T
	mine  []bool // which pages no version shares
	rows  int
	owned []int            // the same pages, as a list
	base  *tableVersion[T] // the version last saved or loaded
}

// Len returns the number of rows.
func (t *Table[T]) Len() int { return t.rows }

// At returns a row for reading. The pointer goes stale at the next write to the table.
func (t *Table[T]) At(row int) *T { return &t.pages[row>>pageShift][row&(pageRows-1)] }

// Edit returns a row for writing. The pointer is good until the next Save or Load.
func (t *Table[T]) Edit(row int) *T {
	if !t.mine[row>>pageShift] {
		t.own(row >> pageShift)
	}
	return t.At(row)
}

// EditRun returns for writing the rows from row up to the end of its page or
// to end, whichever comes first. It serves loops over many rows.
func (t *Table[T]) EditRun(row, end int) []T {
	t.Edit(row)
	first := row & (pageRows - 1)
	return t.pages[row>>pageShift][first:min(pageRows, first+end-row)]
}

// Get returns a copy of a row, or the zero row if the table is not that long.
func (t *Table[T]) Get(row int) (value T) {
	if row < t.rows {
		return *t.At(row)
	}
	return value
}

// Reach is Edit that first appends zero rows until the table is that long.
func (t *Table[T]) Reach(row int) *T {
	for t.rows <= row {
		var zero T
		t.Append(zero)
	}
	return t.Edit(row)
}

// Append adds a row at the end.
func (t *Table[T]) Append(value T) {
	if t.rows == len(t.pages)*pageRows {
		t.owned = append(t.owned, len(t.pages))
		t.pages = append(t.pages, new([pageRows]T))
		t.mine = append(t.mine, true)
	}
	*t.Edit(t.rows) = value
	t.rows++
}

// Truncate keeps the first rows only.
func (t *Table[T]) Truncate(rows int) {
	keep := (rows + pageRows - 1) >> pageShift
	t.owned = slices.DeleteFunc(t.owned, func(page int) bool { return page >= keep })
	clear(t.pages[keep:])
	t.pages = t.pages[:keep]
	t.mine = t.mine[:keep]
	t.rows = rows
}

func (t *Table[T]) own(page int) {
	t.pages[page] = new(*t.pages[page])
	t.mine[page] = true
	t.owned = append(t.owned, page)
}

func (t *Table[T]) changed() bool { return t.base == nil || len(t.owned) > 0 || t.rows != t.base.rows }

// Save implements Store.
func (t *Table[T]) Save() Version {
	if !t.changed() {
		return t.base
	}
	v := &tableVersion[T]{rows: t.rows}
	if len(t.pages) == 1 {
		v.onlyPage[0] = t.pages[0]
		v.onlyBranch[0] = v.onlyPage[:]
		v.branches = v.onlyBranch[:]
	} else {
		v.branches = t.branches()
	}
	for _, page := range t.owned {
		t.mine[page] = false
	}
	t.base = v
	t.owned = t.owned[:0]
	return v
}

// branches groups the pages, and reuses the branches of base that still hold.
func (t *Table[T]) branches() [][]*[pageRows]T {
	branches := make([][]*[pageRows]T, (len(t.pages)+branchPages-1)/branchPages)
	if t.base != nil {
		copy(branches, t.base.branches)
	}
	for _, page := range t.owned {
		branches[page/branchPages] = nil
	}
	for i, branch := range branches {
		pages := t.pages[i*branchPages : min((i+1)*branchPages, len(t.pages))]
		if len(branch) != len(pages) {
			branches[i] = slices.Clone(pages)
		}
	}
	return branches
}

// Load implements Store.
func (t *Table[T]) Load(version Version) {
	old := t.Save().(*tableVersion[T])
	v := version.(*tableVersion[T])
	if v == old {
		return
	}
	pages := (v.rows + pageRows - 1) >> pageShift
	t.Truncate(min(t.rows, v.rows))
	t.pages = append(t.pages, make([]*[pageRows]T, pages-len(t.pages))...)
	t.mine = append(t.mine, make([]bool, pages-len(t.mine))...)
	t.base = v
	t.rows = v.rows
	for i, branch := range v.branches {
		if !old.has(i, branch) {
			copy(t.pages[i*branchPages:], branch)
		}
	}
	if t.OnLoad != nil {
		v.differences(old, t.OnLoad)
	}
}

func (v *tableVersion[T]) has(i int, branch []*[pageRows]T) bool {
	return i < len(v.branches) && &v.branches[i][0] == &branch[0]
}

// differences reports each row of v that old lacks or holds with another value.
func (v *tableVersion[T]) differences(old *tableVersion[T], report func(row int)) {
	common := min(v.rows, old.rows)
	for i, branch := range v.branches {
		if old.has(i, branch) {
			continue
		}
		for p, page := range branch {
			first := (i*branchPages + p) * pageRows
			if first >= common {
				break
			}
			oldPage := old.branches[i][p]
			if oldPage == page {
				continue
			}
			for r := range min(pageRows, common-first) {
				if page[r] != oldPage[r] {
					report(first + r)
				}
			}
		}
	}
	for row := common; row < v.rows; row++ {
		report(row)
	}
}

// Unshared implements Store.
func (t *Table[T]) Unshared() int {
	if !t.changed() {
		return 0
	}
	return t.size(len(t.owned), min(len(t.owned)*branchPages, len(t.pages)))
}

// Size implements Store.
func (t *Table[T]) Size() int { return t.size(len(t.pages), len(t.pages)) }

// size returns the bytes of a version with so many pages and pointers to pages of its own.
func (t *Table[T]) size(pages, pointers int) int {
	const sliceSize = 3 * pointerSize
	header := int(unsafe.Sizeof(*t.base)) + len(t.pages)/branchPages*sliceSize
	return header + pointers*pointerSize + pages*int(unsafe.Sizeof(*t.pages[0]))
}
