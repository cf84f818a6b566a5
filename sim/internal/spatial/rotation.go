package spatial

import "simrepl/sim/geom"

// A rotation is a unit vector that serves as the x axis for boxes. Long thin
// bodies that lie side by side at an angle have upright boxes that all overlap,
// but rotated ones that do not.
type rotation geom.Point

// upright stands for the true axes. It rotates nothing.
var upright rotation

// chooseRotation returns the direction of many of the bodies, if they are long and thin.
func chooseRotation(q *query) rotation {
	if q.n < 256 {
		return upright
	}
	thin := make([]*geom.Polygon, 0, samples)
	for k := range samples {
		body, _ := q.body(sample(k, q.n))
		shape := body.Shape
		if shape != nil && len(shape.Vertices()) <= forecastVertices && lengthwise(shape).suits(shape) {
			thin = append(thin, shape)
		}
	}
	best := upright
	most := samples / 4
	for _, model := range thin {
		r := lengthwise(model)
		suited := 0
		for _, shape := range thin {
			suited += bit(r.suits(shape))
		}
		if suited > most {
			best, most = r, suited
		}
	}
	return best
}

// lengthwise returns the direction from a polygon's first vertex to the farthest from it.
func lengthwise(shape *geom.Polygon) rotation {
	vertices := shape.Vertices()
	var longest geom.Point
	for _, v := range vertices {
		if chord := v.Sub(vertices[0]); chord.Dot(chord) > longest.Dot(longest) {
			longest = chord
		}
	}
	if longest.Dot(longest) < 0x1p-900 { // Underflow would spoil the length.
		return upright
	}
	return rotation(longest.Scale(1 / longest.Length()))
}

// suits reports whether a polygon's rotated box is far smaller than its upright one.
func (r rotation) suits(shape *geom.Polygon) bool {
	area := func(b geom.Box) float64 { return (b.Max.X - b.Min.X) * (b.Max.Y - b.Min.Y) }
	return r != upright && 8*area(r.bounds(geom.Placed{Shape: shape})) < area(shape.Bounds())
}

// apply returns p as measured along and across r, which is not upright.
func (r rotation) apply(p geom.Point) geom.Point {
	return geom.Point{X: geom.Point(r).Dot(p), Y: geom.Point(r).Cross(p)}
}

// bounds returns a rotated box that holds p, but for rounding error. r is not upright.
func (r rotation) bounds(p geom.Placed) geom.Box {
	corners := p.Shape.Vertices()
	if len(corners) > forecastVertices {
		b := p.Shape.Bounds()
		corners = []geom.Point{b.Min, b.Max, {X: b.Min.X, Y: b.Max.Y}, {X: b.Max.X, Y: b.Min.Y}}
	}
	first := r.apply(corners[0])
	box := geom.Box{Min: first, Max: first}
	for _, v := range corners[1:] {
		v = r.apply(v)
		box = box.Union(geom.Box{Min: v, Max: v})
	}
	return box.Moved(r.apply(p.Offset))
}
