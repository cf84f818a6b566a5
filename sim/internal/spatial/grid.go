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
	// aspect is how many times taller than the spacing of the entries a cell is.
	aspect = 3
)

// A grid files boxes under the cell of their Min corner. That is the quickest
// way for boxes of like size, evenly spread. The outliers, which are far larger
// than a cell or overfill one, go to a tree, which copes with anything.
type grid struct {
	x, y     axis
	entries  []entry // cell by cell and row by row, then the outliers
	starts   []int32 // where each cell's entries start, then where the outliers do
	outliers tree
	cellOf   []int32     // scratch space for build
	shared   atomic.Bool // whether a clone may be reading the grid, so that it cannot be reused
}

// An axis cuts one direction into cells. The outer two go on for ever.
type axis struct {
	origin, cellsPerUnit float64
	cells                int
	limit                float64 // a longer box is an outlier
	longest              float64 // no box in a cell is longer than this
}

// cell never decreases as v grows, which is all that correctness needs.
func (a *axis) cell(v float64) int {
	at := float64((v - a.origin) * a.cellsPerUnit)
	if !(at > 0) {
		return 0
	}
	if at >= float64(a.cells) {
		return a.cells - 1
	}
	return int(at)
}

// A spread describes the boxes along one axis: where most of them start, and their usual size.
type spread struct{ low, extent, size float64 }

// measure takes a sample of the boxes' starts and sizes, and the range of all starts. A few far away do not count.
func measure(starts, sizes []float64, low, high float64) spread {
	slices.Sort(starts)
	slices.Sort(sizes)
	from, to := starts[1], starts[len(starts)-2]
	low = max(low, from-(to-from))
	high = min(high, to+(to-from))
	return spread{low: low, extent: high - low, size: sizes[len(sizes)/2]}
}

// cut returns an axis with at most maxCells, none narrower than width or than the usual box.
func (s spread) cut(width float64, maxCells int) axis {
	width = max(width, s.size, s.extent/float64(maxCells))
	a := axis{origin: s.low, cellsPerUnit: 1 / width, cells: 1, limit: 3 * width}
	if cells := s.extent / width; cells > 1 {
		a.cells = min(int(cells)+1, maxCells)
	}
	return a
}

// chooseCells lays out about as many cells as there are entries.
func (g *grid) chooseCells(entries []entry) {
	n := len(entries)
	low, high := entries[0].box.Min, entries[0].box.Min
	for i := range entries {
		p := entries[i].box.Min
		widen(&low.X, &high.X, p.X)
		widen(&low.Y, &high.Y, p.Y)
	}
	var xs, ys, widths, heights [samples]float64
	for k := range samples {
		box := entries[sample(k, n)].box
		xs[k], ys[k] = box.Min.X, box.Min.Y
		widths[k], heights[k] = box.Max.X-box.Min.X, box.Max.Y-box.Min.Y
	}
	x := measure(xs[:], widths[:], low.X, high.X)
	y := measure(ys[:], heights[:], low.Y, high.Y)
	// Tall cells make for few rows, and it is starting on a row that costs.
	g.y = y.cut(aspect*math.Sqrt(x.extent*y.extent/float64(n)), n)
	g.x = x.cut(0, n/g.y.cells+1)
}

// widen makes the range from low to high hold v.
func widen(low, high *float64, v float64) {
	if v < *low {
		*low = v
	} else if v > *high {
		*high = v
	}
}

// build fills g with a copy of entries, of which there is at least one. It is a
// counting sort by cell, with the outliers as one more cell.
func (g *grid) build(entries []entry, work func(units int)) {
	g.chooseCells(entries)
	outlier := int32(g.x.cells * g.y.cells)
	g.entries = resize(g.entries, len(entries))
	g.cellOf = resize(g.cellOf, len(entries))
	g.starts = resize(g.starts, int(outlier)+2)
	g.assignCells(entries, outlier, work)

	starts, sorted := g.starts, g.entries
	var end int32
	for cell, count := range starts {
		end += count
		starts[cell] = end
	}
	for i, cell := range slices.Backward(g.cellOf) {
		starts[cell]--
		sorted[starts[cell]] = entries[i]
		lightWork(i, work)
	}
	g.outliers.build(sorted[starts[outlier]:], work)
}

// assignCells fills in cellOf, and leaves in starts how many entries each cell has.
func (g *grid) assignCells(entries []entry, outlier int32, work func(units int)) {
	cellOf, counts := g.cellOf, g.starts
	clear(counts)
	var longest geom.Point
	overfull := false
	for i := range entries {
		box := &entries[i].box
		cell := outlier
		if size := box.Max.Sub(box.Min); size.X <= g.x.limit && size.Y <= g.y.limit {
			cell = int32(g.y.cell(box.Min.Y)*g.x.cells + g.x.cell(box.Min.X))
			overfull = overfull || counts[cell] == cellLimit
			if size.X > longest.X || size.Y > longest.Y {
				longest = geom.Point{X: max(longest.X, size.X), Y: max(longest.Y, size.Y)}
			}
		}
		cellOf[i] = cell
		counts[cell]++
		lightWork(i, work)
	}
	g.x.longest = longest.X * (1 + 2*ulp)
	g.y.longest = longest.Y * (1 + 2*ulp)
	if !overfull {
		return
	}
	for i, cell := range cellOf {
		if counts[cell] > cellLimit {
			cellOf[i] = outlier
		}
	}
	clear(counts)
	for _, cell := range cellOf {
		counts[cell]++
	}
}

// A block is a rectangle of cells, both ends included.
type block struct{ left, right, bottom, top int }

// near returns the cells whose entries may touch box.
func (g *grid) near(box *geom.Box) block {
	return block{
		left: g.x.cell(box.Min.X - g.x.longest), right: g.x.cell(box.Max.X),
		bottom: g.y.cell(box.Min.Y - g.y.longest), top: g.y.cell(box.Max.Y),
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
	if len(g.outliers.nodes) > 0 {
		ids = g.outliers.appendTouching(ids, 0, box)
	}
	return ids
}

func (g *grid) first(s *search, accept func(id int) bool) {
	b := g.near(&s.box)
	for y := b.bottom; y <= b.top; y++ {
		from, to := g.row(b, y)
		s.scan(g.entries[from:to], accept)
	}
	if len(g.outliers.nodes) > 0 {
		g.outliers.first(s, 0, accept)
	}
}
