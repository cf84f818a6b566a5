package spatial

import (
	"cmp"
	"math"
	"slices"

	"simrepl/sim/geom"
)

const (
	// leafLimit is the most entries in a node without children.
	leafLimit = 16
	// Below this depth nodes are split by count, so that no input makes the tree deep.
	unevenDepth = 40
)

// A tree is a hierarchy of bounding boxes. It takes a box as a point in four
// dimensions, which sets large boxes apart from small ones and wide from tall,
// and the id as a fifth, which orders a crowd.
type tree struct {
	entries []entry
	nodes   []node // the root is first, and a node's first child follows it
}

type node struct {
	box          geom.Box
	minID, maxID int
	from, to     int32 // its entries
	second       int32 // its second child, or 0 in a leaf
}

// A dimension is a number of an entry by which a node can be split.
type dimension int

const (
	byMinX dimension = iota
	byMinY
	byMaxX
	byMaxY
	byID
)

func (e *entry) along(d dimension) float64 {
	switch d {
	case byMinX:
		return e.box.Min.X
	case byMinY:
		return e.box.Min.Y
	case byMaxX:
		return e.box.Max.X
	case byMaxY:
		return e.box.Max.Y
	}
	return float64(e.id)
}

// build makes t the tree of entries, which it reorders and keeps.
func (t *tree) build(entries []entry, work func(units int)) {
	t.entries, t.nodes = entries, t.nodes[:0]
	if len(entries) > 0 {
		t.grow(0, len(entries), 0, work)
	}
}

// grow appends the subtree that holds the entries in [from, to).
func (t *tree) grow(from, to, depth int, work func(units int)) {
	entries := t.entries[from:to]
	inf := math.Inf(1)
	n := node{geom.Box{Min: geom.Point{X: inf, Y: inf}, Max: geom.Point{X: -inf, Y: -inf}}, math.MaxInt, math.MinInt, int32(from), int32(to), 0}
	core := geom.Box{Min: n.box.Max, Max: n.box.Min} // what all the boxes share; inside out if nothing
	for i := range entries {
		e := &entries[i]
		stretch(&n.box.Min.X, &core.Min.X, e.box.Min.X)
		stretch(&n.box.Min.Y, &core.Min.Y, e.box.Min.Y)
		stretch(&core.Max.X, &n.box.Max.X, e.box.Max.X)
		stretch(&core.Max.Y, &n.box.Max.Y, e.box.Max.Y)
		n.minID, n.maxID = min(n.minID, e.id), max(n.maxID, e.id)
	}
	at := len(t.nodes)
	t.nodes = append(t.nodes, n)
	if len(entries) <= leafLimit {
		return
	}
	work(len(entries) / 16)

	low := [...]float64{n.box.Min.X, n.box.Min.Y, core.Max.X, core.Max.Y, float64(n.minID)}
	high := [...]float64{core.Min.X, core.Min.Y, n.box.Max.X, n.box.Max.Y, float64(n.maxID)}
	d, widest := byID, 0.0
	// Boxes that all overlap are split by place and by id in turn, as a query may single them out by either.
	if crowd := core.Touches(core); !crowd || depth%2 == 0 {
		for k := range byID {
			if width := high[k] - low[k]; width > widest {
				d, widest = k, width
			}
		}
	}
	half := 0
	if depth < unevenDepth {
		half = partition(entries, d, (low[d]+high[d])/2)
	}
	if half == 0 || half == len(entries) {
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.along(d), b.along(d)) })
		half = len(entries) / 2
	}
	t.grow(from, from+half, depth+1, work)
	t.nodes[at].second = int32(len(t.nodes))
	t.grow(from+half, to, depth+1, work)
}

// partition moves the entries that are below limit to the front, and counts them.
func partition(entries []entry, d dimension, limit float64) int {
	below := 0
	for i := range entries {
		step := bit(entries[i].along(d) < limit)
		entries[i], entries[below] = entries[below], entries[i]
		below += step
	}
	return below
}

func (t *tree) appendTouching(ids []int, at int32, box *geom.Box) []int {
	for n := &t.nodes[at]; touchBit(&n.box, box) != 0; n = &t.nodes[at] {
		if n.second == 0 {
			return appendTouching(ids, t.entries[n.from:n.to], box)
		}
		ids, at = t.appendTouching(ids, at+1, box), n.second
	}
	return ids
}

func (t *tree) first(s *search, at int32, accept func(id int) bool) {
	n := &t.nodes[at]
	if n.maxID <= s.after || n.minID >= s.best || touchBit(&n.box, &s.box) == 0 {
		return
	}
	if n.second == 0 {
		s.scan(t.entries[n.from:n.to], accept)
		return
	}
	a, b := at+1, n.second
	if t.nodes[b].minID < t.nodes[a].minID {
		a, b = b, a
	}
	t.first(s, a, accept)
	t.first(s, b, accept)
}
