package spatial

import "slices"

// joinBatch is how many pairs of boxes are compared before a visit, and the most that a visit gets.
const joinBatch = 512

// A match is two entries whose boxes touch, by their places in a slice.
type match struct{ a, b int32 }

// A joiner finds all pairs of touching boxes. It holds only scratch space.
type joiner struct {
	grid     grid
	entries  []entry
	matches  []match // found and not yet visited
	compared int     // since the last visit
}

// A visitor takes some matches among entries and reports whether to go on.
type visitor func(entries []entry, matches []match) bool

// join visits each touching pair once, in batches of neighbours. It reports
// whether it got to the end before visit stopped it.
func (j *joiner) join(entries []entry, work func(units int), visit visitor) bool {
	j.matches = j.matches[:0]
	j.compared = 0
	n := int32(len(entries))
	if n <= leafLimit {
		j.entries = entries
		for i := range n {
			j.compare(i, i+1, n)
		}
		return j.flush(work, visit)
	}
	g := &j.grid
	g.build(entries, work)
	j.entries = g.entries
	firstOutlier := n - int32(len(g.outliers.entries))
	for i := range n {
		box := &g.entries[i].box
		b := g.near(box)
		if i < firstOutlier { // Entries before this one have found it already.
			ownRow := g.y.cell(box.Min.Y)
			_, to := g.row(b, ownRow)
			j.compare(i, i+1, to)
			b.bottom = ownRow + 1
		} else {
			j.compareOutliers(i, 0, firstOutlier)
		}
		for y := b.bottom; y <= b.top; y++ {
			from, to := g.row(b, y)
			j.compare(i, from, to)
		}
		if j.compared >= joinBatch && !j.flush(work, visit) {
			return false
		}
	}
	return j.flush(work, visit)
}

// compare matches entry i against the entries in [from, to).
func (j *joiner) compare(i, from, to int32) {
	others := j.entries[from:to]
	n := len(j.matches)
	if n+len(others) > cap(j.matches) {
		j.matches = append(make([]match, 0, 2*(n+len(others))), j.matches...)
	}
	matches := j.matches[:n+len(others)]
	box := &j.entries[i].box
	for k := range others { // Every pair is written, and the next overwrites one that does not touch.
		matches[n] = match{a: i, b: from + int32(k)}
		n += touchBit(&others[k].box, box)
	}
	j.matches = j.matches[:n]
	j.compared += 1 + len(others)
}

// compareOutliers matches entry i against the later outliers under a node. The outliers start at base.
func (j *joiner) compareOutliers(i, at, base int32) {
	nodes := j.grid.outliers.nodes
	box := &j.entries[i].box
	for n := &nodes[at]; base+n.to > i+1 && touchBit(&n.box, box) != 0; n = &nodes[at] {
		if n.second == 0 {
			j.compare(i, max(base+n.from, i+1), base+n.to)
			return
		}
		j.compareOutliers(i, at+1, base)
		at = n.second
	}
}

// flush visits the matches found so far, and reports whether to go on.
func (j *joiner) flush(work func(units int), visit visitor) bool {
	work(j.compared / 8)
	for batch := range slices.Chunk(j.matches, joinBatch) {
		if !visit(j.entries, batch) {
			return false
		}
	}
	j.matches = j.matches[:0]
	j.compared = 0
	return true
}
