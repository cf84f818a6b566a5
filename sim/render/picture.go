// Package render draws scenes. A [Layout] turns one into a [Picture]: circles, polygons, lines and text in their
// final places, which an [Encoder] copies to an SVG, PNG or GIF file. A [Screen] does the same in a terminal.
//
// Below it, frames makes the scenes of a run, page is the web page, and export writes a world to a file.
package render

import (
	"iter"
	"math"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// A Picture is in units of about a pixel, with y pointing down.
type Picture struct {
	Size geom.Point

	title  string
	groups []group // from back to front: the backdrop, one for each panel, and the labels
}

// Len returns the number of circles, polygons, lines and texts.
func (p *Picture) Len() (items int) {
	for _, g := range p.groups {
		items += len(g.items)
	}
	return items
}

// A group is a list of items that are cut off at the edge of a box.
type group struct {
	clip  geom.Box
	items []item
}

func (g *group) add(items ...item) { g.items = append(g.items, items...) }

// An item is a circle, polygon, line or text. Lines have round ends and
// corners; text has the fill colour and is centred vertically.
type item struct {
	kind         scene.Kind // never Mark
	align        alignment
	stroke, fill scene.Color
	width        float64 // of the stroke, or of the text
	at           geom.Point
	size         float64 // a circle's radius, or a text's em
	points       []geom.Point
	text         string
	body         int // as in scene.Shape
}

// An alignment says which part of a text is at its position.
type alignment uint8

const (
	centered alignment = iota
	fromLeft
	fromRight
	upward // centred, and turned to read from bottom to top
)

func line(color scene.Color, width float64, points ...geom.Point) item {
	return item{kind: scene.Line, stroke: color, width: width, points: points}
}

// extent returns the box around an item's points, or its circle.
func (it *item) extent() geom.Box {
	if len(it.points) > 0 {
		return geom.Bounds(it.points...)
	}
	return geom.Around(it.at, it.size)
}

// segments yields the two ends of each segment of a line or polygon.
func (it *item) segments() iter.Seq2[geom.Point, geom.Point] {
	return func(yield func(from, to geom.Point) bool) {
		for i := 1; i < len(it.points); i++ {
			if !yield(it.points[i-1], it.points[i]) {
				return
			}
		}
		if it.kind == scene.Polygon && len(it.points) > 2 {
			yield(it.points[len(it.points)-1], it.points[0])
		}
	}
}

// Packed is a picture as the web page paints it, in whole numbers, which are
// short and quick to write as JSON. page/assets/types.d.ts explains them.
type Packed struct {
	Width  int                    `json:"width"`
	Height int                    `json:"height"`
	Groups [][][]int              `json:"groups"`
	Light  map[scene.Color]string `json:"light"`
	Dark   map[scene.Color]string `json:"dark"`
	Texts  []string               `json:"texts"`
}

// Pack returns the picture for the web page.
func (p *Picture) Pack() Packed {
	tenths := func(length float64) int { return int(math.Round(10 * length)) }
	packed := Packed{
		Width: tenths(p.Size.X), Height: tenths(p.Size.Y),
		Light: map[scene.Color]string{}, Dark: map[scene.Color]string{},
	}
	color := func(c scene.Color) int {
		if c != scene.None && packed.Light[c] == "" {
			packed.Light[c] = light.css(c)
			packed.Dark[c] = dark.css(c)
		}
		return int(c)
	}
	row := make([]int, 0, 16*p.Len()) // each starts where the last ended, which spares allocations
	for _, g := range p.groups {
		rows := [][]int{{tenths(g.clip.Min.X), tenths(g.clip.Min.Y), tenths(g.clip.Max.X), tenths(g.clip.Max.Y)}}
		for _, it := range g.items {
			row = append(row[len(row):], int(it.kind), it.body, color(it.stroke), color(it.fill), tenths(it.width))
			for _, point := range it.points {
				row = append(row, tenths(point.X), tenths(point.Y))
			}
			if it.kind == scene.Circle || it.kind == scene.Text {
				row = append(row, tenths(it.at.X), tenths(it.at.Y), tenths(it.size))
			}
			if it.kind == scene.Text {
				row = append(row, int(it.align), len(packed.Texts))
				packed.Texts = append(packed.Texts, it.text)
			}
			rows = append(rows, row)
		}
		packed.Groups = append(packed.Groups, rows)
	}
	return packed
}
