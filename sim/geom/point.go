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
func (p Point) Add(q Point) Point { return Point{X: p.X + q.X, Y: p.Y + q.Y} }

// Sub returns the displacement from q to p.
func (p Point) Sub(q Point) Point { return Point{X: p.X - q.X, Y: p.Y - q.Y} }

// Scale returns p multiplied by k.
func (p Point) Scale(k float64) Point { return Point{X: float64(p.X * k), Y: float64(p.Y * k)} }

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
	reach := Point{X: radius, Y: radius}
	return Box{Min: center.Sub(reach), Max: center.Add(reach)}
}

// Bounds returns the smallest box that holds the points, of which there is at least one.
func Bounds(points ...Point) Box {
	b := Box{Min: points[0], Max: points[0]}
	for _, p := range points[1:] {
		b = b.Union(Box{Min: p, Max: p})
	}
	return b
}

// Touches reports whether b and c share a point.
func (b Box) Touches(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X && b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

// Contains reports whether p lies in b or on its edge.
func (b Box) Contains(p Point) bool { return b.containsBit(p) != 0 }

// containsBit is Contains as 1 or 0, without a branch.
func (b Box) containsBit(p Point) int {
	return bit(b.Min.X <= p.X) & bit(p.X <= b.Max.X) & bit(b.Min.Y <= p.Y) & bit(p.Y <= b.Max.Y)
}

// Intersect returns the part of b that is in c. If there is none, the result contains no point.
func (b Box) Intersect(c Box) Box {
	return Box{
		Min: Point{X: max(b.Min.X, c.Min.X), Y: max(b.Min.Y, c.Min.Y)},
		Max: Point{X: min(b.Max.X, c.Max.X), Y: min(b.Max.Y, c.Max.Y)},
	}
}

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box {
	return Box{
		Min: Point{X: min(b.Min.X, c.Min.X), Y: min(b.Min.Y, c.Min.Y)},
		Max: Point{X: max(b.Max.X, c.Max.X), Y: max(b.Max.Y, c.Max.Y)},
	}
}

// Moved returns b with offset added to both corners.
func (b Box) Moved(offset Point) Box { return Box{Min: b.Min.Add(offset), Max: b.Max.Add(offset)} }

// bit compiles without a branch, which pays where the outcome is a coin toss.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
