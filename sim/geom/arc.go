package geom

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

// measureArcs returns the bounds of each of p's arcs, by node.
func (p *Polygon) measureArcs() []Box {
	nodes := 2
	for edges := len(p.vertices); edges > arcEdges; edges = (edges + 1) / 2 {
		nodes *= 2
	}
	boxes := make([]Box, nodes)
	var measure func(a arc) Box
	measure = func(a arc) Box {
		if a.edges() <= arcEdges {
			end := p.vertices[a.to%len(p.vertices)]
			boxes[a.node] = boundsOf(p.vertices[a.from:a.to]).Union(boxAt(end))
		} else {
			first, second := a.halves()
			boxes[a.node] = measure(first).Union(measure(second))
		}
		return boxes[a.node]
	}
	measure(p.outline())
	return boxes
}
