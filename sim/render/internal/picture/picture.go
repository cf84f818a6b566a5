// Package picture holds a scene once it is laid out: a flat list of circles,
// polygons, lines and text that each renderer only has to copy.
package picture

import (
	"image"
	"iter"
	"math"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// A Picture is in units of about a pixel, with y pointing down. It is drawn on scene.Paper, group by group.
type Picture struct {
	Size   geom.Point
	Title  string
	Groups []Group // the first is the backdrop, which seldom changes from frame to frame
}

// Len returns the number of items.
func (p *Picture) Len() (items int) {
	for _, g := range p.Groups {
		items += len(g.Items)
	}
	return items
}

// Pixels returns the size of the picture at scale pixels to the unit.
func (p *Picture) Pixels(scale float64) image.Point {
	return image.Pt(max(1, int(math.Round(p.Size.X*scale))), max(1, int(math.Round(p.Size.Y*scale))))
}

// A Group is a list of items that are cut off at the edge of a box.
type Group struct {
	Clip  geom.Box
	Items []Item
}

// Add puts items on top of the others.
func (g *Group) Add(items ...Item) { g.Items = append(g.Items, items...) }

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
	Kind         scene.Kind // never Mark
	Align        Align
	Stroke, Fill scene.Color
	Width        float64 // of the stroke, or of the text
	At           geom.Point
	Size         float64 // a circle's radius, or a text's em
	Points       []geom.Point
	Text         string
	Body         int // as in scene.Shape
}

// Line returns the item for a straight line.
func Line(color scene.Color, width float64, from, to geom.Point) Item {
	return Item{Kind: scene.Line, Stroke: color, Width: width, Points: []geom.Point{from, to}}
}

// Segments yields the two ends of each segment of a line or polygon.
func (item *Item) Segments() iter.Seq2[geom.Point, geom.Point] {
	return func(yield func(from, to geom.Point) bool) {
		points := item.Points
		for i := 1; i < len(points); i++ {
			if !yield(points[i-1], points[i]) {
				return
			}
		}
		if item.Kind == scene.Polygon && len(points) > 2 {
			yield(points[len(points)-1], points[0])
		}
	}
}
