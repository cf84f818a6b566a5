package layout

import (
	"simrepl/sim/geom"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
)

// clutter is a grid that says how much it would hurt to cover each part of a picture.
type clutter struct {
	cellSize      float64
	columns, rows int
	weights       []uint8
}

func newClutter(groups []picture.Group, size geom.Point, em float64) clutter {
	const lineWeight, bodyWeight = 2, 10
	const maxSegments = 2000 // among more, a label covers some wherever it goes
	c := clutter{cellSize: max(2, em/3)}
	c.columns = int(size.X/c.cellSize) + 1
	c.rows = int(size.Y/c.cellSize) + 1
	c.weights = make([]uint8, c.columns*c.rows)
	segments := 0
	for _, g := range groups {
		for i := range g.Items {
			switch item := &g.Items[i]; item.Kind {
			case scene.Line:
				for from, to := range item.Segments() {
					segments++
					if segments >= maxSegments {
						break
					}
					for at := range plane.Walk(from, to, c.cellSize) {
						c.raise(geom.Around(at, 0), lineWeight)
					}
				}
			case scene.Circle, scene.Polygon:
				extent := geom.Around(item.At, item.Size)
				if len(item.Points) > 0 {
					extent = plane.Bounds(item.Points...)
				}
				if plane.Size(extent).X < 12*em { // a larger shape is background
					c.raise(extent, bodyWeight)
				}
			}
		}
	}
	return c
}

// eachRow calls visit with the weights under b, a row at a time.
func (c *clutter) eachRow(b geom.Box, visit func(row []uint8)) {
	index := func(v float64, limit int) int { return int(min(max(v/c.cellSize, 0), float64(limit-1))) }
	left, right := index(b.Min.X, c.columns), index(b.Max.X, c.columns)
	top, bottom := index(b.Min.Y, c.rows), index(b.Max.Y, c.rows)
	for y := top; y <= bottom; y++ {
		visit(c.weights[y*c.columns+left : y*c.columns+right+1])
	}
}

func (c *clutter) raise(b geom.Box, weight uint8) {
	c.eachRow(b, func(row []uint8) {
		for i := range row {
			row[i] = max(row[i], weight)
		}
	})
}

func (c *clutter) mean(b geom.Box) float64 {
	var sum, count int
	c.eachRow(plane.Grow(b, -c.cellSize/3), func(row []uint8) {
		for _, weight := range row {
			sum += int(weight)
		}
		count += len(row)
	})
	return float64(sum) / float64(max(count, 1))
}
