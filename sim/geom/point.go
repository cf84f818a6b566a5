// Package geom holds the plane geometry of the games: points, boxes, and exact
// tests on convex polygons.
//
// Every product is rounded before it is added, so that results are the same
// bits on processors that would otherwise fuse the two.
package geom

import "math"

// A Point is a position or a displacement in the plane.
type Point struct{ X, Y float64 }

// Add returns p moved by q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns the displacement from q to p.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns p multiplied by k.
func (p Point) Scale(k float64) Point { return Point{float64(p.X * k), float64(p.Y * k)} }

// Length returns sqrt(x*x + y*y), as the handouts compute it.
func (p Point) Length() float64 { return math.Sqrt(float64(p.X*p.X) + float64(p.Y*p.Y)) }

// Dot returns the dot product of p and q.
func (p Point) Dot(q Point) float64 { return float64(p.X*q.X) + float64(p.Y*q.Y) }

// Cross returns the cross product of p and q, which is positive if q is anticlockwise of p.
func (p Point) Cross(q Point) float64 { return float64(p.X*q.Y) - float64(p.Y*q.X) }

// A Box is an axis-aligned rectangle that includes its edges.
type Box struct{ Min, Max Point }

// Around returns the square that reaches radius from center on every side.
func Around(center Point, radius float64) Box {
	return Box{Point{center.X - radius, center.Y - radius}, Point{center.X + radius, center.Y + radius}}
}

// Touches reports whether b and c share a point.
func (b Box) Touches(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X && b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

// Contains reports whether p lies in b or on its edge.
func (b Box) Contains(p Point) bool {
	return bit(b.Min.X <= p.X)&bit(p.X <= b.Max.X)&bit(b.Min.Y <= p.Y)&bit(p.Y <= b.Max.Y) != 0
}

// Intersect returns the part of b that is in c. If there is none, the result contains no point.
func (b Box) Intersect(c Box) Box {
	return Box{
		Point{max(b.Min.X, c.Min.X), max(b.Min.Y, c.Min.Y)},
		Point{min(b.Max.X, c.Max.X), min(b.Max.Y, c.Max.Y)},
	}
}

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box {
	return Box{
		Point{min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y)},
		Point{max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y)},
	}
}

// Moved returns b with offset added to both corners.
func (b Box) Moved(offset Point) Box { return Box{b.Min.Add(offset), b.Max.Add(offset)} }

// magnitude returns the largest absolute value of a coordinate in b.
func (b Box) magnitude() float64 { return max(-b.Min.X, -b.Min.Y, b.Max.X, b.Max.Y) }
