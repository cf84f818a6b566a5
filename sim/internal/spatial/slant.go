package spatial

import "simrepl/sim/geom"

// A slant is a unit vector that serves as the x axis for boxes. The zero slant
// stands for the true axis. Long thin bodies that lie side by side at an angle
// have upright boxes that all overlap, but slanted ones that do not.
type slant geom.Point

// chooseSlant returns the direction of many of the bodies, if they are long and thin.
func chooseSlant(q *question) slant {
	if q.n < 256 {
		return slant{}
	}
	var thin [samples]*geom.Polygon
	var directions [samples]slant
	n := 0
	for k := range samples {
		body, _ := q.body(sample(k, q.n))
		if shape := body.Shape; shape != nil && len(shape.Vertices()) <= forecastVertices {
			if s := lengthwise(shape); s.suits(shape) {
				thin[n], directions[n] = shape, s
				n++
			}
		}
	}
	best, most := slant{}, samples/4
	for _, s := range directions[:n] {
		suited := 0
		for _, shape := range thin[:n] {
			suited += bit(s.suits(shape))
		}
		if suited > most {
			best, most = s, suited
		}
	}
	return best
}

// lengthwise returns the direction from a polygon's first vertex to the farthest from it.
func lengthwise(shape *geom.Polygon) slant {
	var longest geom.Point
	for _, v := range shape.Vertices() {
		if chord := v.Sub(shape.Vertices()[0]); chord.Dot(chord) > longest.Dot(longest) {
			longest = chord
		}
	}
	if longest.Dot(longest) < minProduct {
		return slant{}
	}
	return slant(longest.Scale(1 / longest.Length()))
}

// suits reports whether a polygon's slanted box is far smaller than its upright one.
func (s slant) suits(shape *geom.Polygon) bool {
	area := func(b geom.Box) float64 { return (b.Max.X - b.Min.X) * (b.Max.Y - b.Min.Y) }
	return s != slant{} && 8*area(s.bounds(geom.Placed{Shape: shape})) < area(shape.Bounds())
}

// turn returns p as measured along and across s, which is not zero.
func (s slant) turn(p geom.Point) geom.Point {
	return geom.Point{X: geom.Point(s).Dot(p), Y: geom.Point(s).Cross(p)}
}

// bounds returns a slanted box that holds p, but for rounding error. s is not zero.
func (s slant) bounds(p geom.Placed) geom.Box {
	corners := p.Shape.Vertices()
	if b := p.Shape.Bounds(); len(corners) > forecastVertices {
		corners = []geom.Point{b.Min, b.Max, {X: b.Min.X, Y: b.Max.Y}, {X: b.Max.X, Y: b.Min.Y}}
	}
	first := s.turn(corners[0])
	box := geom.Box{Min: first, Max: first}
	for _, v := range corners[1:] {
		v = s.turn(v)
		box = box.Union(geom.Box{Min: v, Max: v})
	}
	return box.Moved(s.turn(p.Offset))
}
