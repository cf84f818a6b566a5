// Package terminal draws scenes with Braille dots and text.
package terminal

import (
	"math"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/render/internal/layout"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
)

// A Screen draws the successive frames of one world.
type Screen struct {
	Columns, Rows int  // the most that a drawing may take
	Color         bool // without it a drawing holds no escape codes

	layout layout.Cells
}

// Draw returns the lines that show a scene.
func (t *Screen) Draw(s *scene.Scene) []string {
	columns := min(max(t.Columns, 20), 1000)
	rows := min(max(t.Rows, 9), 500)
	p, boxes := t.layout.Picture(s, columns, rows)
	g := newGrid(columns, int(p.Size.Y)/layout.CellHeight)
	for i, box := range boxes {
		b := borderAround(box)
		g.drawBorder(b)
		if len(s.Panels) > 0 {
			g.writeSigns(b, s.Panels[i])
		} else {
			g.writeCorners(b, s)
		}
	}
	for _, group := range p.Groups {
		for i := range group.Items {
			g.drawItem(&group.Items[i], group.Clip)
		}
	}

	used := g.write(0, 0, s.Title, columns, scene.Ink)
	used += 2 + g.write(used+2, 0, s.Status, columns, scene.None)
	for _, entry := range s.Key {
		used += 3 + g.write(used+3, 0, layout.Glyph(entry.Symbol)+" "+entry.Label, columns, scene.Gray)
	}
	if note := s.Note(len(boxes)); note != "" {
		g.write(0, len(g)-1, "("+note+")", columns, scene.Gray)
	} else {
		g.write(0, len(g)-1, s.Caption, columns, scene.None)
	}
	return g.lines(t.Color)
}

// A border is the columns and rows of the frame around a panel.
type border struct{ left, right, top, bottom int }

func borderAround(b geom.Box) border {
	return border{
		left: int(b.Min.X)/layout.CellWidth - 1, right: int(b.Max.X)/layout.CellWidth + 1,
		top: int(b.Min.Y)/layout.CellHeight - 1, bottom: int(b.Max.Y)/layout.CellHeight + 1,
	}
}

func (b border) innerWidth() int  { return b.right - b.left - 1 }
func (b border) innerHeight() int { return b.bottom - b.top - 1 }

func (g grid) drawBorder(b border) {
	line := strings.Repeat("─", b.innerWidth())
	g.put(b.left, b.top, "╭"+line+"╮", scene.Grid)
	g.put(b.left, b.bottom, "╰"+line+"╯", scene.Grid)
	for y := b.top + 1; y < b.bottom; y++ {
		g.put(b.left, y, "│", scene.Grid)
		g.put(b.right, y, "│", scene.Grid)
	}
}

// writeCorners writes the coordinates of two corners of the field on its border.
func (g grid) writeCorners(b border, s *scene.Scene) {
	minRow, maxRow := b.top, b.bottom
	if s.YUp {
		minRow, maxRow = b.bottom, b.top
	}
	field := layout.Field(s)
	g.write(b.left+1, minRow, layout.Coordinates(field.Min), b.innerWidth(), scene.Gray)
	text := layout.Coordinates(field.Max)
	g.write(max(b.left+1, b.right-len(text)), maxRow, text, b.innerWidth(), scene.Gray)
}

// writeSigns writes a panel's title above its border, and its neighbours' names on it.
func (g grid) writeSigns(b border, panel scene.Panel) {
	width, height := b.innerWidth(), b.innerHeight()
	used := g.write(b.left+1, b.top-1, panel.Title, width+1, panel.Color)
	if len(panel.Note) <= width-used {
		g.write(b.left+used+2, b.top-1, panel.Note, width-used, scene.Gray)
	}
	across := func(y int, sign scene.Sign) {
		text, cells := picture.Shorten(sign.Text, float64(width), picture.Cells)
		g.write(b.left+1+(width-int(cells))/2, y, text, width, sign.Color)
	}
	down := func(x int, sign scene.Sign) {
		text, letters := picture.Shorten(sign.Text, float64(height), func(rune) float64 { return 1 })
		for i, r := range []rune(text) {
			if picture.Cells(r) == 1 {
				g.put(x, b.top+1+(height-int(letters))/2+i, string(r), sign.Color)
			}
		}
	}
	across(b.top, panel.Up)
	across(b.bottom, panel.Down)
	down(b.left, panel.Left)
	down(b.right, panel.Right)
}

func (g grid) drawItem(item *picture.Item, clip geom.Box) {
	switch item.Kind {
	case scene.Text:
		left := int(math.Round(max(item.At.X-item.Width/2, clip.Min.X)/layout.CellWidth - 0.001))
		right := int(math.Ceil(clip.Max.X / layout.CellWidth))
		g.write(left, int(item.At.Y)/layout.CellHeight, item.Text, right-left, item.Fill)
	case scene.Circle:
		g.drawCircle(item, clip)
	default:
		dotted := item.Kind == scene.Line && item.Stroke.Tone() == scene.Soft // as trails are
		count := 0
		for from, to := range item.Segments() {
			for at := range plane.Walk(from, to, 1) {
				count++
				if !dotted || count%2 == 0 {
					g.dot(at, clip, item.Stroke)
				}
			}
		}
	}
}

func (g grid) drawCircle(circle *picture.Item, clip geom.Box) {
	radius := circle.Size
	g.dot(circle.At.Add(plane.Pt(radius, 0)), clip, circle.Stroke) // however small it is
	solid := circle.Fill != scene.None && circle.Fill.Tone() == scene.Plain && radius < 4*layout.CellHeight
	area := geom.Around(circle.At, radius+1)
	from, to := plane.Clamp(area.Min, clip), plane.Clamp(area.Max, clip)
	for y := math.Floor(from.Y) + 0.5; y < to.Y; y++ {
		for x := math.Floor(from.X) + 0.5; x < to.X; x++ {
			depth := radius - plane.Pt(x, y).Sub(circle.At).Length()
			if depth > -0.5 && (solid || depth <= 0.5) {
				g.dot(plane.Pt(x, y), clip, circle.Stroke)
			} else if math.Abs(depth) > 2 {
				x += math.Floor(math.Abs(depth)) - 2 // no dot is nearer
			}
		}
	}
}
