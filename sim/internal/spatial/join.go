package spatial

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
	j.entries, j.matches, j.compared = entries, j.matches[:0], 0
	if len(entries) <= leafLimit {
		for i := range int32(len(entries)) {
			j.compare(i, i+1, int32(len(entries)))
		}
		return j.flush(work, visit)
	}
	g := &j.grid
	g.build(entries, work)
	j.entries = g.entries
	fitting := int32(len(g.entries) - len(g.misfits.entries))
	for i := range int32(len(g.entries)) {
		box := &g.entries[i].box
		b := g.near(box)
		if i < fitting { // entries before this one have found it already
			b.bottom = g.y.cell(box.Min.Y)
			_, to := g.row(b, b.bottom)
			j.compare(i, i+1, to)
			b.bottom++
		} else {
			j.compareMisfits(i, 0, fitting)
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
	others, n := j.entries[from:to], len(j.matches)
	if n+len(others) > cap(j.matches) {
		j.matches = append(make([]match, 0, 2*(n+len(others))), j.matches...)
	}
	matches, box := j.matches[:n+len(others)], &j.entries[i].box
	for k := range others {
		matches[n] = match{i, from + int32(k)}
		n += touchBit(&others[k].box, box)
	}
	j.matches = j.matches[:n]
	j.compared += 1 + len(others)
}

// compareMisfits matches entry i against the later misfits under a node. The misfits start at base.
func (j *joiner) compareMisfits(i, at, base int32) {
	nodes, box := j.grid.misfits.nodes, &j.entries[i].box
	for n := &nodes[at]; base+n.to > i+1 && touchBit(&n.box, box) != 0; n = &nodes[at] {
		if n.second == 0 {
			j.compare(i, max(base+n.from, i+1), base+n.to)
			return
		}
		j.compareMisfits(i, at+1, base)
		at = n.second
	}
}

func (j *joiner) flush(work func(units int), visit visitor) bool {
	work(j.compared / 8)
	ok := true
	for from := 0; ok && from < len(j.matches); from += joinBatch {
		ok = visit(j.entries, j.matches[from:min(from+joinBatch, len(j.matches))])
	}
	j.matches, j.compared = j.matches[:0], 0
	return ok
}
