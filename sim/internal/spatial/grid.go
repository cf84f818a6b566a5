package spatial

import (
	"math"
	"slices"
	"sync/atomic"

	"simrepl/sim/geom"
)

const (
	// cellLimit is the most entries that a cell may hold.
	cellLimit = 48
	// samples is how many entries are looked at to choose the cells.
	samples = 15
	// aspect is how many times taller than the spacing of the entries a cell is.
	aspect = 3
)

// A grid files boxes under the cell of their Min corner. That is the quickest
// way for boxes of like size, evenly spread. The misfits, which are far larger
// than a cell or crowd into one, go to a tree, which copes with anything.
type grid struct {
	x, y    axis
	entries []entry // cell by cell and row by row, then the misfits
	starts  []int32 // where each cell's entries start, then where the misfits do
	misfits tree
	cellOf  []int32     // scratch space for build
	shared  atomic.Bool // whether a clone may be reading the grid, so that it cannot be reused
}

// An axis cuts one direction into cells. The outer two go on for ever.
type axis struct {
	origin, perUnit float64
	cells           int
	reach           float64 // no box in a cell is longer than this
}

// cell never decreases as v grows, which is all that correctness needs.
func (a *axis) cell(v float64) int {
	at := float64((v - a.origin) * a.perUnit)
	if !(at > 0) {
		return 0
	}
	if at >= float64(a.cells) {
		return a.cells - 1
	}
	return int(at)
}

// sample returns the kth of some indexes below n. Steps of the golden ratio fall in with no pattern in the input.
func sample(k, n int) int { return int(uint64(uint32(k)*0x9e3779b9) * uint64(n) >> 32) }

// A spread describes the boxes along one axis.
type spread struct{ low, extent, size float64 }

// measure finds where most of the boxes are and how large, from a sample of
// their starts and sizes and the range of all starts. A few far away do not count.
func measure(starts, sizes []float64, low, high float64) spread {
	slices.Sort(starts)
	slices.Sort(sizes)
	from, to := starts[1], starts[len(starts)-2]
	low, high = max(low, from-(to-from)), min(high, to+(to-from))
	return spread{low, high - low, sizes[len(sizes)/2]}
}

// cut returns an axis with at most limit cells, none narrower than width or than the usual box.
func (s spread) cut(width float64, limit int) (a axis, longest float64) {
	width = max(width, s.size, s.extent/float64(limit))
	a = axis{origin: s.low, perUnit: 1 / width, cells: 1}
	if cells := s.extent / width; cells > 1 {
		a.cells = min(int(cells)+1, limit)
	}
	return a, 3 * width
}

// layOut chooses about as many cells as entries, and returns the size of the largest box that fits them.
func (g *grid) layOut(entries []entry) (largest geom.Point) {
	low, high := entries[0].box.Min, entries[0].box.Min
	for i := range entries {
		p := entries[i].box.Min
		stretch(&low.X, &high.X, p.X)
		stretch(&low.Y, &high.Y, p.Y)
	}
	var xs, ys, widths, heights [samples]float64
	for k := range samples {
		box := entries[sample(k, len(entries))].box
		xs[k], ys[k], widths[k], heights[k] = box.Min.X, box.Min.Y, box.Max.X-box.Min.X, box.Max.Y-box.Min.Y
	}
	x, y := measure(xs[:], widths[:], low.X, high.X), measure(ys[:], heights[:], low.Y, high.Y)
	n := len(entries)
	// Tall cells make for few rows, and it is starting on a row that costs.
	height := max(y.size, aspect*math.Sqrt(x.extent*y.extent/float64(n)))
	g.y, largest.Y = y.cut(height, n)
	g.x, largest.X = x.cut(0, n/g.y.cells+1)
	return largest
}

// stretch widens the range from low to high so that it holds v.
func stretch(low, high *float64, v float64) {
	if v < *low {
		*low = v
	}
	if v > *high {
		*high = v
	}
}

// build fills g with a copy of entries, of which there is at least one.
func (g *grid) build(entries []entry, work func(units int)) {
	work(len(entries) / 8)
	largest := g.layOut(entries)
	misfit := int32(g.x.cells * g.y.cells) // the misfits are sorted as one more cell
	g.entries, g.cellOf = resize(g.entries, len(entries)), resize(g.cellOf, len(entries))
	g.starts = resize(g.starts, int(misfit)+2)
	cellOf, counts := g.cellOf, g.starts
	clear(counts)

	var reach geom.Point
	crowded := false
	for i := range entries {
		box, cell := &entries[i].box, misfit
		if size := box.Max.Sub(box.Min); size.X <= largest.X && size.Y <= largest.Y {
			cell = int32(g.y.cell(box.Min.Y)*g.x.cells + g.x.cell(box.Min.X))
			crowded = crowded || counts[cell] == cellLimit
			if size.X > reach.X || size.Y > reach.Y {
				reach = geom.Point{X: max(reach.X, size.X), Y: max(reach.Y, size.Y)}
			}
		}
		cellOf[i] = cell
		counts[cell]++
	}
	g.x.reach, g.y.reach = reach.X*(1+2*ulp), reach.Y*(1+2*ulp)
	if crowded {
		evictCrowds(cellOf, counts, misfit)
	}

	var end int32
	for cell, count := range counts {
		end += count
		g.starts[cell] = end
	}
	for i := len(entries) - 1; i >= 0; i-- {
		start := &g.starts[cellOf[i]]
		*start--
		g.entries[*start] = entries[i]
	}
	g.misfits.build(g.entries[g.starts[misfit]:], work)
}

// evictCrowds makes misfits of all entries in overfull cells.
func evictCrowds(cellOf, counts []int32, misfit int32) {
	for i, cell := range cellOf {
		if counts[cell] > cellLimit {
			cellOf[i] = misfit
		}
	}
	clear(counts)
	for _, cell := range cellOf {
		counts[cell]++
	}
}

// resize returns a slice of n elements with any values, reusing s if it can.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, max(n, cap(s)+cap(s)/4))
	}
	return s[:n]
}

// A block is a rectangle of cells, both ends included.
type block struct{ left, right, bottom, top int }

// near returns the cells whose entries may touch box.
func (g *grid) near(box *geom.Box) block {
	return block{
		g.x.cell(box.Min.X - g.x.reach), g.x.cell(box.Max.X),
		g.y.cell(box.Min.Y - g.y.reach), g.y.cell(box.Max.Y),
	}
}

// row returns the range of the entries in row y of b.
func (g *grid) row(b block, y int) (from, to int32) {
	from = g.starts[y*g.x.cells+b.left]
	return from, max(from, g.starts[y*g.x.cells+b.right+1])
}

func (g *grid) appendTouching(ids []int, box *geom.Box) []int {
	b := g.near(box)
	for y := b.bottom; y <= b.top; y++ {
		from, to := g.row(b, y)
		ids = appendTouching(ids, g.entries[from:to], box)
	}
	if len(g.misfits.nodes) > 0 {
		ids = g.misfits.appendTouching(ids, 0, box)
	}
	return ids
}

func (g *grid) first(s *search, accept func(id int) bool) {
	b := g.near(&s.box)
	for y := b.bottom; y <= b.top; y++ {
		from, to := g.row(b, y)
		s.scan(g.entries[from:to], accept)
	}
	if len(g.misfits.nodes) > 0 {
		g.misfits.first(s, 0, accept)
	}
}
