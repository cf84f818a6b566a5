package draw

import (
	"math"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// A Picture is a scene laid out, in units of about a pixel, with y pointing
// down. It is drawn on [Paper], group by group.
type Picture struct {
	Width, Height float64
	Title         string
	// Groups[0] is the backdrop, which seldom changes from frame to frame.
	Groups []Group
}

// Len returns the number of items.
func (p *Picture) Len() (items int) {
	for _, g := range p.Groups {
		items += len(g.Items)
	}
	return items
}

// A Group is a list of items that are cut off at the edge of a box.
type Group struct {
	Clip  geom.Box
	Items []Item
}

// An Align says which part of a text is at its position.
type Align uint8

// The alignments.
const (
	Middle Align = iota
	Start
	End
	Upward // centred, and turned to read from bottom to top
)

// An Item is a circle, polygon, line or text in a picture. Lines have round
// ends and corners; text has the Fill colour and is centred vertically.
type Item struct {
	Kind         scene.Kind
	Align        Align
	Stroke, Fill scene.Color
	Width        float64 // of the stroke, or of the text
	At           geom.Point
	Size         float64 // a circle's radius, or a text's em
	Points       []geom.Point
	Text         string
	Body         int
}

func (a Item) equal(b Item) bool {
	return a.Kind == b.Kind && a.Align == b.Align && a.Stroke == b.Stroke && a.Fill == b.Fill && a.Width == b.Width &&
		a.At == b.At && a.Size == b.Size && a.Text == b.Text && slices.Equal(a.Points, b.Points)
}

func pt(x, y float64) geom.Point { return geom.Point{X: x, Y: y} }

func box(x, y, width, height float64) geom.Box {
	return geom.Box{Min: pt(x, y), Max: pt(x+width, y+height)}
}

func grow(b geom.Box, by float64) geom.Box {
	return geom.Box{Min: b.Min.Sub(pt(by, by)), Max: b.Max.Add(pt(by, by))}
}

func middle(b geom.Box) geom.Point { return b.Min.Add(b.Max).Scale(0.5) }

func within(inner, outer geom.Box) bool {
	return outer.Contains(inner.Min) && outer.Contains(inner.Max)
}

func bounds(points []geom.Point) geom.Box {
	b := geom.Box{Min: points[0], Max: points[0]}
	for _, p := range points[1:] {
		b = b.Union(geom.Box{Min: p, Max: p})
	}
	return b
}

// clipEdges cuts a closed outline, or an open line, to a box. What lay outside
// runs along the box's edge, so the box should be larger than what is shown.
func clipEdges(points []geom.Point, to geom.Box, closed bool) []geom.Point {
	beyond := [...]func(geom.Point) float64{
		func(p geom.Point) float64 { return to.Min.X - p.X },
		func(p geom.Point) float64 { return p.X - to.Max.X },
		func(p geom.Point) float64 { return to.Min.Y - p.Y },
		func(p geom.Point) float64 { return p.Y - to.Max.Y },
	}
	for _, excess := range beyond {
		var kept []geom.Point
		for i, p := range points {
			previous := points[(i+len(points)-1)%len(points)]
			was, is := excess(previous), excess(p)
			if (closed || i > 0) && (was > 0) != (is > 0) {
				near, far, a, b := previous, p, was, is
				if was > 0 { // starting from the inner end loses least to rounding
					near, far, a, b = p, previous, is, was
				}
				kept = append(kept, near.Add(far.Sub(near).Scale(a/(a-b))))
			}
			if is <= 0 {
				kept = append(kept, p)
			}
		}
		points = kept
	}
	for i, p := range points {
		points[i] = clamp(p, to)
	}
	return points
}

func clamp(p geom.Point, to geom.Box) geom.Point {
	return pt(min(max(p.X, to.Min.X), to.Max.X), min(max(p.Y, to.Min.Y), to.Max.Y))
}

// walk calls visit at points from a to b, both included, at most a step apart.
func walk(a, b geom.Point, step float64, visit func(geom.Point)) {
	d := b.Sub(a)
	n := math.Ceil(max(math.Abs(d.X), math.Abs(d.Y), step) / step)
	for i := 0.0; i <= n; i++ {
		visit(a.Add(d.Scale(i / n)))
	}
}

// edges calls visit for each segment of a line or polygon.
func (a *Item) edges(visit func(from, to geom.Point)) {
	for i := 1; i < len(a.Points); i++ {
		visit(a.Points[i-1], a.Points[i])
	}
	if a.Kind == scene.Polygon && len(a.Points) > 2 {
		visit(a.Points[len(a.Points)-1], a.Points[0])
	}
}
