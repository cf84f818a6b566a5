package render

import (
	"image"
	"math"

	"simrepl/sim/geom"
)

func pt(x, y float64) geom.Point { return geom.Point{X: x, Y: y} }

func rect(corner, size geom.Point) geom.Box { return geom.Box{Min: corner, Max: corner.Add(size)} }

func sizeOf(b geom.Box) geom.Point { return b.Max.Sub(b.Min) }

func longerSide(b geom.Box) float64 { return max(sizeOf(b).X, sizeOf(b).Y) }

func middle(b geom.Box) geom.Point { return b.Min.Add(b.Max).Scale(0.5) }

func grow(b geom.Box, by float64) geom.Box {
	return geom.Box{Min: b.Min.Sub(pt(by, by)), Max: b.Max.Add(pt(by, by))}
}

func within(inner, outer geom.Box) bool { return outer.Intersect(inner) == inner }

// clamp returns the point of a box that is nearest to p.
func clamp(p geom.Point, to geom.Box) geom.Point {
	return pt(min(max(p.X, to.Min.X), to.Max.X), min(max(p.Y, to.Min.Y), to.Max.Y))
}

// pixelsOf returns the pixels that a box touches, at scale pixels to the unit.
func pixelsOf(b geom.Box, scale float64) image.Rectangle {
	left, top := math.Floor(b.Min.X*scale), math.Floor(b.Min.Y*scale)
	right, bottom := math.Ceil(b.Max.X*scale), math.Ceil(b.Max.Y*scale)
	return image.Rect(int(left), int(top), int(right), int(bottom))
}

// offset returns the point that lies along a unit direction from origin, and then across it to the right.
func offset(origin, direction geom.Point, along, across float64) geom.Point {
	return origin.Add(direction.Scale(along)).Add(pt(-direction.Y, direction.X).Scale(across))
}

// walk visits points from a to b, both included, at most a step apart along each axis.
func walk(a, b geom.Point, step float64, visit func(geom.Point)) {
	steps := math.Ceil(max(longerSide(geom.Bounds(a, b)), step) / step)
	for i := 0.0; i <= steps; i++ {
		visit(a.Add(b.Sub(a).Scale(i / steps)))
	}
}

// A band is the points whose distance from a segment lies between inner and
// outer. Lines, discs and rings are all bands: a circle's segment has no length.
type band struct {
	from, to     geom.Point
	inner, outer float64
}

// scan visits the pixels of clip that the band covers, with how much of each, up to 255. It looks only near
// the segment, where a general rasterizer would sweep its whole box, and long trails are most of a frame.
func (b band) scan(clip image.Rectangle, visit func(x, y int, coverage uint32)) {
	reach := b.outer + 0.5
	area := pixelsOf(grow(geom.Bounds(b.from, b.to), reach), 1).Intersect(clip)
	length := max(b.to.Sub(b.from).Length(), 1e-9)
	direction := b.to.Sub(b.from).Scale(1 / length)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		dy := float64(y) + 0.5 - b.from.Y
		left, right := area.Min.X, area.Max.X
		if math.Abs(direction.Y) > 1e-4 {
			crossing := b.from.X + dy*direction.X/direction.Y
			spread := reach / math.Abs(direction.Y)
			left = max(left, int(crossing-spread))
			right = min(right, int(crossing+spread)+1)
		}
		for x := left; x < right; x++ {
			away := pt(float64(x)+0.5-b.from.X, dy)
			if along := away.Dot(direction); along > length {
				away = away.Sub(direction.Scale(length))
			} else if along > 0 {
				away = away.Sub(direction.Scale(along))
			}
			distance := away.Length()
			if coverage := 0.5 + min(b.outer-distance, distance-b.inner); coverage >= 1 {
				visit(x, y, 255)
			} else if coverage > 0 {
				visit(x, y, uint32(255*coverage))
			} else {
				x += int(-coverage) // the band is no nearer
			}
		}
	}
}

// clipOutline cuts a closed outline, or an open line, to a box. What lay outside
// runs along the box's edge, so the box should be larger than what is shown.
func clipOutline(points []geom.Point, to geom.Box, closed bool) []geom.Point {
	points = clipSide(points, closed, func(p geom.Point) float64 { return to.Min.X - p.X })
	points = clipSide(points, closed, func(p geom.Point) float64 { return p.X - to.Max.X })
	points = clipSide(points, closed, func(p geom.Point) float64 { return to.Min.Y - p.Y })
	points = clipSide(points, closed, func(p geom.Point) float64 { return p.Y - to.Max.Y })
	for i, p := range points {
		points[i] = clamp(p, to)
	}
	return points
}

// clipSide cuts off what lies beyond one side of a box.
func clipSide(points []geom.Point, closed bool, beyond func(geom.Point) float64) (kept []geom.Point) {
	for i, p := range points {
		inner, outer := points[(i+len(points)-1)%len(points)], p
		if beyond(inner) > 0 { // starting from the inner end loses least to rounding
			inner, outer = outer, inner
		}
		if (closed || i > 0) && beyond(inner) <= 0 && beyond(outer) > 0 {
			share := beyond(inner) / (beyond(inner) - beyond(outer))
			kept = append(kept, inner.Add(outer.Sub(inner).Scale(share)))
		}
		if beyond(p) <= 0 {
			kept = append(kept, p)
		}
	}
	return kept
}
