package geom

import (
	"fmt"
	"math"
	"slices"
)

const (
	// MaxVertices is the most vertices that a polygon may have.
	MaxVertices = 10_000
	// maxCoordinate bounds a vertex on both axes.
	maxCoordinate = 1e15
)

// A Polygon is a convex outline in either winding. It never changes, so any
// number of bodies and goroutines may share it.
type Polygon struct {
	bounds   Box
	vertices []Point
	large    *summary // nil for a polygon of at most arcEdges vertices
}

// A summary holds what would be slow to work out again for a large polygon.
type summary struct {
	center Point
	arcs   []Box // the bounds of each arc, by arc.node
}

// NewPolygon returns the polygon with a copy of the given vertices, or an error
// that says why they are not a convex outline. Vertices along an edge are
// allowed, and so is a dent that is within rounding error.
func NewPolygon(vertices []Point) (*Polygon, error) {
	switch n := len(vertices); {
	case n < 3:
		return nil, fmt.Errorf("a polygon needs at least three vertices, got %d", n)
	case n > MaxVertices:
		return nil, fmt.Errorf("a polygon may have at most 10,000 vertices, got %d", n)
	}
	for i, v := range vertices {
		if !(math.Abs(v.X) <= maxCoordinate && math.Abs(v.Y) <= maxCoordinate) {
			return nil, fmt.Errorf("%s is not within the limit of ±1e15", describe(vertices, i))
		}
	}
	bounds := boundsOf(vertices)
	if err := checkOutline(vertices, bounds); err != nil {
		return nil, err
	}
	p := allocate(vertices)
	p.bounds = bounds
	if len(vertices) > arcEdges {
		p.large = &summary{center: mean(vertices), arcs: arcBounds(vertices)}
	}
	return p, nil
}

// allocate returns a polygon with a copy of vertices. A small one is a single
// object, which halves the allocations and the cache misses.
func allocate(vertices []Point) *Polygon {
	switch n := len(vertices); {
	case n <= 4:
		block := new(struct {
			Polygon
			room [4]Point
		})
		block.vertices = append(block.room[:0:n], vertices...)
		return &block.Polygon
	case n <= 8:
		block := new(struct {
			Polygon
			room [8]Point
		})
		block.vertices = append(block.room[:0:n], vertices...)
		return &block.Polygon
	}
	return &Polygon{vertices: slices.Clip(slices.Clone(vertices))}
}

// Vertices returns the vertices in their given order. The caller must not change them.
func (p *Polygon) Vertices() []Point { return p.vertices }

// Center returns the mean of the vertices, summed in their given order.
func (p *Polygon) Center() Point {
	if p.large != nil {
		return p.large.center
	}
	return mean(p.vertices)
}

// Bounds returns the smallest box that holds the polygon.
func (p *Polygon) Bounds() Box { return p.bounds }

func mean(points []Point) Point {
	var sum Point
	for _, p := range points {
		sum = sum.Add(p)
	}
	n := float64(len(points))
	return Point{sum.X / n, sum.Y / n}
}

func boundsOf(points []Point) Box {
	b := Box{points[0], points[0]}
	for _, p := range points[1:] {
		b = b.Union(Box{p, p})
	}
	return b
}

// An arc is a run of a polygon's edges, from vertex from to vertex to, where
// the vertex after the last is the first. Halving the outline again and again
// gives a tree of arcs whose boxes let a test skip most of a large polygon.
// Rounding never reorders two coordinates, so the boxes hold at any offset.
type arc struct{ node, from, to int }

// arcEdges is the most edges in an arc that is not halved.
const arcEdges = 12

func (p *Polygon) outline() arc { return arc{1, 0, len(p.vertices)} }

func (a arc) edges() int { return a.to - a.from }

func (a arc) halves() (arc, arc) {
	mid := (a.from + a.to) / 2
	return arc{2 * a.node, a.from, mid}, arc{2*a.node + 1, mid, a.to}
}

func arcBounds(vertices []Point) []Box {
	n, nodes := len(vertices), 2
	for edges := n; edges > arcEdges; edges = (edges + 1) / 2 {
		nodes *= 2
	}
	boxes := make([]Box, nodes)
	var fill func(a arc) Box
	fill = func(a arc) Box {
		if a.edges() <= arcEdges {
			end := vertices[a.to%n]
			boxes[a.node] = boundsOf(vertices[a.from:a.to]).Union(Box{end, end})
		} else {
			first, second := a.halves()
			boxes[a.node] = fill(first).Union(fill(second))
		}
		return boxes[a.node]
	}
	fill(arc{1, 0, n})
	return boxes
}
