package spatial

import (
	"math"
	"slices"

	"simrepl/sim/geom"
)

const (
	// scanLimit is the most entries that are always quicker to scan than to build a grid of.
	scanLimit = 64
	// scansPerBuild is about how many scans of some entries cost as much as building their grid.
	scansPerBuild = 24
)

// An Index proposes the ids whose boxes touch a given box. It only grows: when
// a body moves its id is added again, and the caller's exact test turns down
// what is stale. The zero Index is empty and ready. Copy one with Clone.
//
// A query may reorganise the index, so goroutines share one only after Build.
type Index struct {
	grids   []*grid // each under half the size of the one before
	pending []entry // added since the last grid was built
	scans   int     // how many pending entries queries have looked at since then
	spare   *grid   // memory for the next grid
}

// Add records that id has the given box.
func (x *Index) Add(id int, box geom.Box) {
	if len(x.pending) == cap(x.pending) {
		x.Grow(max(len(x.pending), 4))
	}
	x.pending = appendEntry(x.pending, id, box)
}

// Grow makes room for n more entries, which spares Add some copying.
func (x *Index) Grow(n int) {
	if want := len(x.pending) + n; want > cap(x.pending) {
		x.pending = append(make([]entry, 0, want), x.pending...) // slices.Grow would clear fresh memory again
	}
}

// Len returns the number of entries, stale ones included.
func (x *Index) Len() int {
	n := len(x.pending)
	for _, g := range x.grids {
		n += len(g.entries)
	}
	return n
}

// Reset empties the index and keeps its memory.
func (x *Index) Reset() {
	if len(x.grids) > 0 && !x.grids[0].shared.Load() {
		x.spare = x.grids[0]
	}
	clear(x.grids)
	x.grids = x.grids[:0]
	x.pending = x.pending[:0]
	x.scans = 0
}

// Build readies the index for many queries. From then until the next Add or
// Reset nothing changes it, not even Clone, so goroutines may share it.
func (x *Index) Build() {
	if len(x.pending) > scanLimit {
		x.buildGrid()
		x.pending = nil
	}
}

// Clone builds the index and returns an independent copy that shares its grids.
func (x *Index) Clone() Index {
	x.Build()
	for _, g := range x.grids {
		g.shared.Store(true)
	}
	return Index{grids: slices.Clone(x.grids), pending: slices.Clone(x.pending)}
}

// First returns the lowest id above after that has a box touching box and that
// accept takes. It may call accept in any order, and more than once for an id.
func (x *Index) First(box geom.Box, after int, accept func(id int) bool) (id int, ok bool) {
	x.countScan()
	s := search{box: box, after: after, best: math.MaxInt}
	for _, g := range x.grids {
		g.first(&s, accept)
	}
	s.scan(x.pending, accept)
	if s.best == math.MaxInt {
		return 0, false
	}
	return s.best, true
}

// Append appends the ids that have a box touching box, ascending and each once.
func (x *Index) Append(ids []int, box geom.Box) []int {
	x.countScan()
	start := len(ids)
	for _, g := range x.grids {
		ids = g.appendTouching(ids, &box)
	}
	ids = appendTouching(ids, x.pending, &box)
	slices.Sort(ids[start:])
	return ids[:start+len(slices.Compact(ids[start:]))]
}

// countScan builds a grid of the pending entries once scanning them has cost as much as that will.
func (x *Index) countScan() {
	if n := len(x.pending); n > scanLimit {
		x.scans += n
		if x.scans > scansPerBuild*n {
			x.buildGrid()
		}
	}
}

// buildGrid makes one grid of the pending entries and the grids that are not much
// larger, so that an entry is moved to a new grid only a logarithmic number of times.
func (x *Index) buildGrid() {
	for k := len(x.grids) - 1; k >= 0 && len(x.grids[k].entries) <= 2*len(x.pending); k-- {
		x.pending = append(x.pending, x.grids[k].entries...)
		x.grids = slices.Delete(x.grids, k, k+1)
	}
	g := x.spare
	if g == nil {
		g = new(grid)
	}
	g.build(x.pending, ignoreWork)
	*x = Index{grids: append(x.grids, g), pending: x.pending[:0]}
}

// A search looks for the lowest id above after whose box touches box.
type search struct {
	box         geom.Box
	after, best int
}

func (s *search) scan(entries []entry, accept func(id int) bool) {
	for i := range entries {
		e := &entries[i]
		if touchBit(&e.box, &s.box) != 0 && s.after < e.id && e.id < s.best && accept(e.id) {
			s.best = e.id
		}
	}
}

// appendTouching appends the ids of the entries that touch box.
func appendTouching(ids []int, entries []entry, box *geom.Box) []int {
	n := len(ids)
	ids = slices.Grow(ids, len(entries))[:n+len(entries)]
	for i := range entries { // Every id is written, and the next overwrites one that is not wanted.
		ids[n] = entries[i].id
		n += touchBit(&entries[i].box, box)
	}
	return ids[:n]
}
