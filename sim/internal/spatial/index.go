package spatial

import (
	"math"
	"slices"

	"simrepl/sim/geom"
)

const (
	// scanLimit is the most entries that are always quicker to scan than to build on.
	scanLimit = 64
	// scansPerBuild is about how many scans of some entries cost as much as building on them.
	scansPerBuild = 24
)

// An entry is a box with its owner's id.
type entry struct {
	box geom.Box
	id  int
}

// appendEntry appends to entries, which must have room. It writes in place,
// since copying a struct that was just assembled stalls the processor.
func appendEntry(entries []entry, id int, box geom.Box) []entry {
	entries = entries[:len(entries)+1]
	e := &entries[len(entries)-1]
	e.box, e.id = box, id
	return entries
}

// An Index proposes the ids whose boxes touch a given box. It only grows: when
// a body moves its id is added again, and the caller's exact test turns down
// what is stale. The zero Index is empty and ready. Copy one with Clone.
//
// A query may reorganise the index, so goroutines share one only after Build.
type Index struct {
	parts   []*grid // each under half the size of the one before
	loose   []entry // added since the last part was built
	scanned int     // how many loose entries queries have looked at since then
	spare   *grid   // memory for the next part
}

// Add records that id has the given box.
func (x *Index) Add(id int, box geom.Box) {
	if len(x.loose) == cap(x.loose) {
		x.Grow(max(len(x.loose), 4))
	}
	x.loose = appendEntry(x.loose, id, box)
}

// Grow makes room for n more entries, which spares Add some copying.
func (x *Index) Grow(n int) {
	if want := len(x.loose) + n; want > cap(x.loose) {
		x.loose = append(make([]entry, 0, want), x.loose...) // slices.Grow would clear fresh memory again
	}
}

// Len returns the number of entries, stale ones included.
func (x *Index) Len() int {
	n := len(x.loose)
	for _, part := range x.parts {
		n += len(part.entries)
	}
	return n
}

// Reset empties the index and keeps its memory.
func (x *Index) Reset() {
	if len(x.parts) > 0 && !x.parts[0].shared.Load() {
		x.spare = x.parts[0]
	}
	clear(x.parts)
	x.parts, x.loose, x.scanned = x.parts[:0], x.loose[:0], 0
}

// Build readies the index for many queries. From then until the next Add or
// Reset nothing changes it, not even Clone, so goroutines may share it.
func (x *Index) Build() {
	if len(x.loose) > scanLimit {
		x.absorb()
		x.loose = nil
	}
}

// Clone builds the index and returns an independent copy that shares the built parts.
func (x *Index) Clone() Index {
	x.Build()
	for _, part := range x.parts {
		part.shared.Store(true)
	}
	return Index{parts: slices.Clone(x.parts), loose: slices.Clone(x.loose)}
}

// First returns the lowest id above after that has a box touching box and that
// accept takes. It may call accept in any order, and more than once for an id.
func (x *Index) First(box geom.Box, after int, accept func(id int) bool) (id int, ok bool) {
	x.prepare()
	s := search{box: box, after: after, best: math.MaxInt}
	for _, part := range x.parts {
		part.first(&s, accept)
	}
	s.scan(x.loose, accept)
	if s.best == math.MaxInt {
		return 0, false
	}
	return s.best, true
}

// Append appends the ids that have a box touching box, ascending and each once.
func (x *Index) Append(ids []int, box geom.Box) []int {
	x.prepare()
	start := len(ids)
	for _, part := range x.parts {
		ids = part.appendTouching(ids, &box)
	}
	ids = appendTouching(ids, x.loose, &box)
	slices.Sort(ids[start:])
	return ids[:start+len(slices.Compact(ids[start:]))]
}

// prepare builds on the loose entries once scanning them has cost as much as that will.
func (x *Index) prepare() {
	if n := len(x.loose); n > scanLimit {
		if x.scanned += n; x.scanned > scansPerBuild*n {
			x.absorb()
		}
	}
}

// absorb makes one part of the loose entries and the parts that are not much
// larger, so that an entry is built on only a logarithmic number of times.
func (x *Index) absorb() {
	for k := len(x.parts) - 1; k >= 0 && len(x.parts[k].entries) <= 2*len(x.loose); k-- {
		x.loose = append(x.loose, x.parts[k].entries...)
		x.parts = slices.Delete(x.parts, k, k+1)
	}
	part := x.spare
	if part == nil {
		part = new(grid)
	}
	part.build(x.loose, ignoreWork)
	x.parts, x.loose, x.scanned, x.spare = append(x.parts, part), x.loose[:0], 0, nil
}

// A search looks for the lowest id above after whose box touches box.
type search struct {
	box         geom.Box
	after, best int
}

func (s *search) scan(entries []entry, accept func(id int) bool) {
	for i := range entries {
		if e := &entries[i]; touchBit(&e.box, &s.box) != 0 && s.after < e.id && e.id < s.best && accept(e.id) {
			s.best = e.id
		}
	}
}

// appendTouching appends the ids of the entries that touch box.
func appendTouching(ids []int, entries []entry, box *geom.Box) []int {
	n := len(ids)
	ids = slices.Grow(ids, len(entries))[:n+len(entries)]
	for i := range entries {
		ids[n] = entries[i].id
		n += touchBit(&entries[i].box, box)
	}
	return ids[:n]
}
