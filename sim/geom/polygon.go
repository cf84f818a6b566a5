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
	large    *arcTree // nil for a polygon of at most arcEdges vertices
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
			return nil, fmt.Errorf("%s is not within the limit of ±1e15", vertexLabel(vertices, i))
		}
	}
	bounds := Bounds(vertices...)
	if err := checkOutline(vertices, bounds); err != nil {
		return nil, err
	}
	p := allocate(vertices)
	p.bounds = bounds
	if len(vertices) > arcEdges {
		p.large = newArcTree(vertices)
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
	var sum Point
	for _, v := range p.vertices {
		sum = sum.Add(v)
	}
	n := float64(len(p.vertices))
	return Point{X: sum.X / n, Y: sum.Y / n}
}

// Bounds returns the smallest box that holds the polygon.
func (p *Polygon) Bounds() Box { return p.bounds }
