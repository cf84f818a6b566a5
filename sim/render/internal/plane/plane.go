// Package plane has the steps on points, boxes and lines that the renderers share.
package plane

import (
	"iter"
	"math"

	"simrepl/sim/geom"
)

// Pt returns the point (x, y).
func Pt(x, y float64) geom.Point { return geom.Point{X: x, Y: y} }

// Rect returns the box of a size whose least corner is given.
func Rect(corner, size geom.Point) geom.Box { return geom.Box{Min: corner, Max: corner.Add(size)} }

// Size returns the width and height of b.
func Size(b geom.Box) geom.Point { return b.Max.Sub(b.Min) }

// Middle returns the centre of b.
func Middle(b geom.Box) geom.Point { return b.Min.Add(b.Max).Scale(0.5) }

// Grow returns b with each side moved outward.
func Grow(b geom.Box, by float64) geom.Box {
	return geom.Box{Min: b.Min.Sub(Pt(by, by)), Max: b.Max.Add(Pt(by, by))}
}

// Within reports whether all of inner lies in outer.
func Within(inner, outer geom.Box) bool {
	return outer.Contains(inner.Min) && outer.Contains(inner.Max)
}

// Clamp returns the point of a box that is nearest to p.
func Clamp(p geom.Point, to geom.Box) geom.Point {
	return Pt(min(max(p.X, to.Min.X), to.Max.X), min(max(p.Y, to.Min.Y), to.Max.Y))
}

// Bounds returns the smallest box that holds one or more points.
func Bounds(points ...geom.Point) geom.Box {
	b := geom.Box{Min: points[0], Max: points[0]}
	for _, p := range points[1:] {
		b = b.Union(geom.Box{Min: p, Max: p})
	}
	return b
}

// Offset returns the point that lies along a unit direction from origin, and then across it to the right.
func Offset(origin, direction geom.Point, along, across float64) geom.Point {
	return origin.Add(direction.Scale(along)).Add(Pt(-direction.Y, direction.X).Scale(across))
}

// Walk yields points from a to b, both included, at most a step apart along each axis.
func Walk(a, b geom.Point, step float64) iter.Seq[geom.Point] {
	return func(yield func(geom.Point) bool) {
		d := b.Sub(a)
		steps := math.Ceil(max(math.Abs(d.X), math.Abs(d.Y), step) / step)
		for i := 0.0; i <= steps; i++ {
			if !yield(a.Add(d.Scale(i / steps))) {
				return
			}
		}
	}
}

// Clip cuts a closed outline, or an open line, to a box. What lay outside
// runs along the box's edge, so the box should be larger than what is shown.
func Clip(points []geom.Point, to geom.Box, closed bool) []geom.Point {
	points = clipSide(points, closed, func(p geom.Point) float64 { return to.Min.X - p.X })
	points = clipSide(points, closed, func(p geom.Point) float64 { return p.X - to.Max.X })
	points = clipSide(points, closed, func(p geom.Point) float64 { return to.Min.Y - p.Y })
	points = clipSide(points, closed, func(p geom.Point) float64 { return p.Y - to.Max.Y })
	for i, p := range points {
		points[i] = Clamp(p, to)
	}
	return points
}

// clipSide cuts off what lies beyond one side of a box.
func clipSide(points []geom.Point, closed bool, beyond func(geom.Point) float64) (kept []geom.Point) {
	for i, p := range points {
		previous := points[(i+len(points)-1)%len(points)]
		if (closed || i > 0) && (beyond(previous) > 0) != (beyond(p) > 0) {
			// Starting from the inner end loses least to rounding.
			inner, outer := previous, p
			if beyond(inner) > 0 {
				inner, outer = outer, inner
			}
			share := beyond(inner) / (beyond(inner) - beyond(outer))
			kept = append(kept, inner.Add(outer.Sub(inner).Scale(share)))
		}
		if beyond(p) <= 0 {
			kept = append(kept, p)
		}
	}
	return kept
}
