package geom

import "math/bits"

// An arc is a run of a polygon's edges, from vertex from to vertex to, where
// the vertex after the last is the first. Halving the outline again and again
// gives a tree of arcs whose boxes let a test skip most of a large polygon.
// Rounding never reorders two coordinates, so the boxes hold at any offset.
type arc struct {
	node     int // its place in the tree: the root is 1, and the halves of k are 2k and 2k+1
	from, to int
}

// arcEdges is the most edges in an arc that is not halved.
const arcEdges = 12

// outline returns the arc of all the edges.
func (p *Polygon) outline() arc { return arc{node: 1, to: len(p.vertices)} }

func (a arc) edges() int { return a.to - a.from }

func (a arc) halves() (first, second arc) {
	middle := (a.from + a.to) / 2
	return arc{node: 2 * a.node, from: a.from, to: middle}, arc{node: 2*a.node + 1, from: middle, to: a.to}
}

// An arcTree holds the bounds of each arc of a polygon, by node.
type arcTree struct{ bounds []Box }

func newArcTree(vertices []Point) *arcTree {
	depth := bits.Len(uint(len(vertices)-1) / arcEdges)
	t := &arcTree{bounds: make([]Box, 2<<depth)}
	t.measure(arc{node: 1, to: len(vertices)}, vertices)
	return t
}

func (t *arcTree) measure(a arc, vertices []Point) Box {
	if a.edges() <= arcEdges {
		t.bounds[a.node] = Bounds(vertices[a.from:a.to]...).Union(Bounds(vertices[a.to%len(vertices)]))
	} else {
		first, second := a.halves()
		t.bounds[a.node] = t.measure(first, vertices).Union(t.measure(second, vertices))
	}
	return t.bounds[a.node]
}
