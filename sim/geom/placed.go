package geom

import "math/bits"

// A Rule says when two polygons collide.
type Rule int

const (
	// VertexRule finds a collision when a vertex of either polygon is inside the other or on its boundary.
	VertexRule Rule = iota
	// OverlapRule finds a collision when the polygons share any point.
	OverlapRule
)

// A Placed is a polygon moved by an offset. Its tests are exact on the rounded
// sums vertex + offset, even where rounding has dented the outline or made
// vertices coincide.
type Placed struct {
	Shape  *Polygon
	Offset Point
}

// Bounds returns the smallest box that holds p.
func (p Placed) Bounds() Box { return p.Shape.bounds.Moved(p.Offset) }

// Contains reports whether point is inside p or on its boundary.
func (p Placed) Contains(point Point) bool {
	return p.Bounds().Contains(point) && p.crossings(p.Shape.outline(), point) != even
}

// VertexIn returns the index of the first vertex of p that other contains.
func (p Placed) VertexIn(other Placed) (index int, ok bool) {
	return p.vertexIn(p.Shape.outline(), other)
}

// Collides reports whether p and other collide under rule.
func (p Placed) Collides(other Placed, rule Rule) bool {
	if !p.Bounds().Touches(other.Bounds()) {
		return false
	}
	if rule == OverlapRule {
		// Unless the outlines meet, one polygon holds all of the other or none of it.
		return other.Contains(p.vertex(0)) || p.Contains(other.vertex(0)) ||
			p.meets(p.Shape.outline(), other, other.Shape.outline())
	}
	if _, ok := p.VertexIn(other); ok {
		return true
	}
	_, ok := other.VertexIn(p)
	return ok
}

// vertex returns vertex i in place. The vertex after the last is the first.
func (p Placed) vertex(i int) Point {
	return p.Shape.vertices[i*bit(i < len(p.Shape.vertices))].Add(p.Offset)
}

func (p Placed) arcBounds(a arc) Box {
	if p.Shape.large == nil {
		return p.Bounds()
	}
	return p.Shape.large.bounds[a.node].Moved(p.Offset)
}

// vertexIn is VertexIn for the vertices of arc a.
func (p Placed) vertexIn(a arc, other Placed) (index int, ok bool) {
	target := other.Bounds()
	if !p.arcBounds(a).Touches(target) {
		return 0, false
	}
	if a.edges() > arcEdges {
		if !other.enters(other.Shape.outline(), p.arcBounds(a)) { // Then all the vertices are on one side.
			if other.Contains(p.vertex(a.from)) {
				return a.from, true
			}
			return 0, false
		}
		first, second := a.halves()
		if index, ok := p.vertexIn(first, other); ok {
			return index, true
		}
		return p.vertexIn(second, other)
	}
	vertices := p.Shape.vertices[a.from:a.to]
	var near uint // the set of the vertices in target; building it takes no unpredictable branch
	for i := len(vertices) - 1; i >= 0; i-- {
		near = near<<1 | uint(target.containsBit(vertices[i].Add(p.Offset)))
	}
	for ; near != 0; near &= near - 1 {
		i := bits.TrailingZeros(near)
		if other.crossings(other.Shape.outline(), vertices[i].Add(p.Offset)) != even {
			return a.from + i, true
		}
	}
	return 0, false
}

// enters reports whether arc a of p shares a point with box.
func (p Placed) enters(a arc, box Box) bool {
	if !p.arcBounds(a).Touches(box) {
		return false
	}
	if a.edges() > arcEdges {
		first, second := a.halves()
		return p.enters(first, box) || p.enters(second, box)
	}
	for i := a.from; i < a.to; i++ {
		s, t := p.vertex(i), p.vertex(i+1)
		u, v := box.Min, box.Max // the diagonal that runs across the edge
		if (s.X < t.X) == (s.Y < t.Y) {
			u.Y, v.Y = v.Y, u.Y
		}
		if Bounds(s, t).Touches(box) && orient(s, t, u)*orient(s, t, v) <= 0 {
			return true
		}
	}
	return false
}

// A parity tells how often the ray going right from a point crosses some edges.
type parity int

const (
	even parity = iota
	odd
	onEdge // the point is on one of them
)

// crossings returns the parity of the edges of arc a.
func (p Placed) crossings(a arc, point Point) parity {
	if p.Shape.large != nil {
		if box := p.arcBounds(a); !box.Contains(point) {
			if point.X > box.Max.X {
				return even
			}
			// The arc is all to the right, above or below, so its ends decide.
			return parity(bit(p.vertex(a.from).Y > point.Y) ^ bit(p.vertex(a.to).Y > point.Y))
		}
		if a.edges() > arcEdges {
			first, second := a.halves()
			count := p.crossings(first, point)
			if count == onEdge {
				return onEdge
			}
			return min(count^p.crossings(second, point), onEdge)
		}
	}
	// The sets of the arc's vertices that are above the point, and level with it.
	above := uint(bit(p.vertex(a.to).Y > point.Y))
	var level uint
	vertices := p.Shape.vertices[a.from:a.to]
	for i := len(vertices) - 1; i >= 0; i-- {
		y := vertices[i].Y + p.Offset.Y
		above = above<<1 | uint(bit(y > point.Y))
		level = level<<1 | uint(bit(y == point.Y))
	}
	for ; level != 0; level &= level - 1 {
		i := a.from + bits.TrailingZeros(level)
		from, to := p.vertex(i), p.vertex(i+1)
		if from.X == point.X || to.Y == point.Y && (from.X < point.X) != (to.X < point.X) {
			return onEdge
		}
	}
	count := even
	spanning := (above ^ above>>1) & (1<<len(vertices) - 1) // the edges with one end above
	for edges := spanning; edges != 0; edges &= edges - 1 {
		i := a.from + bits.TrailingZeros(edges)
		from, to := p.vertex(i), p.vertex(i+1)
		side := orient(from, to, point)
		if side == 0 {
			return onEdge
		}
		count ^= parity(bit(side > 0) ^ bit(from.Y > point.Y))
	}
	return count
}

// meets reports whether arc a of p shares a point with arc b of q.
func (p Placed) meets(a arc, q Placed, b arc) bool {
	target := q.arcBounds(b)
	if !p.arcBounds(a).Touches(target) {
		return false
	}
	if a.edges() < b.edges() {
		return q.meets(b, p, a)
	}
	if a.edges() > arcEdges {
		first, second := a.halves()
		return p.meets(first, q, b) || p.meets(second, q, b)
	}
	for i := a.from; i < a.to; i++ {
		s, t := p.vertex(i), p.vertex(i+1)
		edge := Bounds(s, t)
		if !edge.Touches(target) {
			continue
		}
		for j := b.from; j < b.to; j++ {
			u, v := q.vertex(j), q.vertex(j+1)
			if edge.Touches(Bounds(u, v)) &&
				orient(s, t, u)*orient(s, t, v) <= 0 && orient(u, v, s)*orient(u, v, t) <= 0 {
				return true
			}
		}
	}
	return false
}
