package spatial

import (
	"cmp"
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
// and the id as a fifth, which orders boxes that all overlap.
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
	t.entries = entries
	t.nodes = t.nodes[:0]
	if len(entries) > 0 {
		t.appendSubtree(0, len(entries), 0, work)
	}
}

// appendSubtree appends the nodes that hold the entries in [from, to).
func (t *tree) appendSubtree(from, to, depth int, work func(units int)) {
	entries := t.entries[from:to]
	low, high := extremes(entries)
	at := len(t.nodes)
	t.nodes = append(t.nodes, node{
		box:   geom.Box{Min: low.box.Min, Max: high.box.Max},
		minID: low.id, maxID: high.id,
		from: int32(from), to: int32(to),
	})
	if len(entries) <= leafLimit {
		return
	}
	work(len(entries) / 16)

	d := splitDimension(&low, &high, depth)
	half := 0
	if depth < unevenDepth {
		half = partition(entries, d, (low.along(d)+high.along(d))/2)
	}
	if half == 0 || half == len(entries) {
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.along(d), b.along(d)) })
		half = len(entries) / 2
	}
	t.appendSubtree(from, from+half, depth+1, work)
	t.nodes[at].second = int32(len(t.nodes))
	t.appendSubtree(from+half, to, depth+1, work)
}

// extremes returns the lowest and the highest value that the entries have in each dimension.
func extremes(entries []entry) (low, high entry) {
	low, high = entries[0], entries[0]
	for i := 1; i < len(entries); i++ {
		e := &entries[i]
		widen(&low.box.Min.X, &high.box.Min.X, e.box.Min.X)
		widen(&low.box.Min.Y, &high.box.Min.Y, e.box.Min.Y)
		widen(&low.box.Max.X, &high.box.Max.X, e.box.Max.X)
		widen(&low.box.Max.Y, &high.box.Max.Y, e.box.Max.Y)
		low.id = min(low.id, e.id)
		high.id = max(high.id, e.id)
	}
	return low, high
}

// splitDimension returns the side on which the boxes differ most. Boxes that all
// overlap are split by place and by id in turn, as a query may single them out by either.
func splitDimension(low, high *entry, depth int) dimension {
	allOverlap := high.box.Min.X <= low.box.Max.X && high.box.Min.Y <= low.box.Max.Y
	if allOverlap && depth%2 == 1 {
		return byID
	}
	best := byID
	widest := 0.0
	for d := range byID {
		if width := high.along(d) - low.along(d); width > widest {
			best, widest = d, width
		}
	}
	return best
}

// partition moves the entries that are below limit to the front, and counts them.
func partition(entries []entry, d dimension, limit float64) int {
	below := 0
	for i := range entries {
		isBelow := bit(entries[i].along(d) < limit)
		entries[i], entries[below] = entries[below], entries[i]
		below += isBelow
	}
	return below
}

func (t *tree) appendTouching(ids []int, at int32, box *geom.Box) []int {
	for n := &t.nodes[at]; touchBit(&n.box, box) != 0; n = &t.nodes[at] {
		if n.second == 0 {
			return appendTouching(ids, t.entries[n.from:n.to], box)
		}
		ids = t.appendTouching(ids, at+1, box)
		at = n.second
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
