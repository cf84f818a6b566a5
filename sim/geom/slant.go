package geom

// A slant is a unit vector that serves as the x axis for boxes. The zero slant
// stands for the true axis. Long thin bodies that lie side by side at an angle
// have upright boxes that all overlap, but slanted ones that do not.
type slant Point

// chooseSlant returns the direction of many of the bodies, if they are long and thin.
func chooseSlant(q *question) slant {
	if q.n < 256 {
		return slant{}
	}
	var thin [samples]*Polygon
	var directions [samples]slant
	n := 0
	for k := range samples {
		body, _ := q.body(sample(k, q.n))
		if shape := body.Shape; shape != nil && len(shape.vertices) <= forecastVertices {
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
func lengthwise(shape *Polygon) slant {
	var longest Point
	for _, v := range shape.vertices {
		if chord := v.Sub(shape.vertices[0]); dot(chord, chord) > dot(longest, longest) {
			longest = chord
		}
	}
	if dot(longest, longest) < minProduct {
		return slant{}
	}
	return slant(longest.Scale(1 / longest.Length()))
}

// suits reports whether a polygon's slanted box is far smaller than its upright one.
func (s slant) suits(shape *Polygon) bool {
	area := func(b Box) float64 { return (b.Max.X - b.Min.X) * (b.Max.Y - b.Min.Y) }
	return s != slant{} && 8*area(s.bounds(Placed{Shape: shape})) < area(shape.bounds)
}

// turn returns p as measured along and across s, which is not zero.
func (s slant) turn(p Point) Point { return Point{dot(Point(s), p), cross(Point(s), p)} }

// bounds returns a slanted box that holds p, but for rounding error. s is not zero.
func (s slant) bounds(p Placed) Box {
	corners := p.Shape.vertices
	if b := p.Shape.bounds; len(corners) > forecastVertices {
		corners = []Point{b.Min, b.Max, {b.Min.X, b.Max.Y}, {b.Max.X, b.Min.Y}}
	}
	first := s.turn(corners[0])
	box := Box{first, first}
	for _, v := range corners[1:] {
		v = s.turn(v)
		box = box.Union(Box{v, v})
	}
	return box.moved(s.turn(p.Offset))
}
