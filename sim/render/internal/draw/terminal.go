package draw

import (
	"fmt"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// A character cell holds this many Braille dots, which are about square.
const cellWidth, cellHeight = 2, 4

// A Terminal draws the successive frames of one world with Braille dots and text.
type Terminal struct {
	Columns, Rows int  // the most that a drawing may take
	Color         bool // without it a drawing holds no escape codes

	slots labelSlots
	cells [][]cell
}

type cell struct {
	text  string // covers the dots
	wide  bool   // the second half of the character to the left
	dots  uint8
	color scene.Color
}

func runeCells(r rune) float64 { return float64(runewidth.RuneWidth(r)) }

// Draw returns the lines that show a scene.
func (t *Terminal) Draw(s *scene.Scene) []string {
	columns, rows := min(max(t.Columns, 20), 1000), min(max(t.Rows, 9), 500)
	field := shownField(s)
	extent, room := field.Max.Sub(field.Min), pt(float64(columns*cellWidth), float64((rows-2)*cellHeight))
	before, after := pt(cellWidth, cellHeight), pt(cellWidth, cellHeight)
	if len(s.Panels) > 0 {
		before.Y, after.X = 2*cellHeight, 2*cellWidth
	}
	n := max(1, len(s.Panels))
	tiles := tile(n, extent, room, before, after)
	for n > 1 && max(tiles.panel.X, tiles.panel.Y) < 6*cellHeight {
		n--
		tiles = tile(n, extent, room, before, after)
	}
	tiles.panel = pt(max(2, math.Floor(tiles.panel.X/cellWidth))*cellWidth, max(1, math.Floor(tiles.panel.Y/cellHeight))*cellHeight)
	size := tiles.size().Add(pt(0, 2*cellHeight))
	t.cells = make([][]cell, int(size.Y)/cellHeight)
	for y := range t.cells {
		t.cells[y] = make([]cell, columns)
	}

	boxes := tiles.boxes(n, pt(0, cellHeight), false)
	for i := range boxes {
		var panel *scene.Panel
		if len(s.Panels) > 0 {
			panel = &s.Panels[i]
		}
		t.border(boxes[i], panel, s)
		boxes[i].Max = boxes[i].Max.Sub(pt(0.01, 0.01)) // the field's far edges fall on the last dots
	}
	p := newPlacer(s, boxes, size, cellHeight, nil)
	p.placeShapes()
	for _, g := range append(p.groups, Group{Items: p.placeLabels(&t.slots), Clip: box(0, 0, size.X, size.Y)}) {
		for i := range g.Items {
			t.item(&g.Items[i], g.Clip)
		}
	}

	used := t.write(0, 0, s.Title, columns, scene.Ink)
	used += 2 + t.write(used+2, 0, s.Status, columns-used-2, scene.None)
	for _, entry := range s.Key {
		used += 3 + t.write(used+3, 0, symbolGlyph(entry.Symbol)+" "+entry.Label, columns, scene.Gray)
	}
	t.write(0, len(t.cells)-1, s.Caption, columns, scene.None)
	if note := s.Note(n); note != "" {
		t.cells[len(t.cells)-1] = make([]cell, columns)
		t.write(0, len(t.cells)-1, "("+note+")", columns, scene.Gray)
	}
	return t.lines()
}

// border frames a panel. On the frame stand its neighbours' names, or else the field's coordinates.
func (t *Terminal) border(b geom.Box, panel *scene.Panel, s *scene.Scene) {
	left, right := int(b.Min.X)/cellWidth-1, int(b.Max.X)/cellWidth
	top, bottom := int(b.Min.Y)/cellHeight-1, int(b.Max.Y)/cellHeight
	width, height := right-left-1, bottom-top-1
	t.write(left, top, "╭"+strings.Repeat("─", width)+"╮", width+2, scene.Grid)
	t.write(left, bottom, "╰"+strings.Repeat("─", width)+"╯", width+2, scene.Grid)
	for y := top + 1; y < bottom; y++ {
		t.write(left, y, "│", 1, scene.Grid)
		t.write(right, y, "│", 1, scene.Grid)
	}
	if panel == nil {
		field := shownField(s)
		near, far := top, bottom
		if s.YUp {
			near, far = bottom, top
		}
		t.write(left+1, near, coordinates(field.Min), width, scene.Gray)
		t.write(max(left+1, right-len(coordinates(field.Max))), far, coordinates(field.Max), width, scene.Gray)
		return
	}
	used := t.write(left+1, top-1, panel.Title, width+1, panel.Color)
	if len(panel.Note) <= width-used {
		t.write(left+used+2, top-1, panel.Note, width-used, scene.Gray)
	}
	for y, sign := range map[int]scene.Sign{top: panel.Up, bottom: panel.Down} {
		text, cells := shorten(sign.Text, float64(width), runeCells)
		t.write(left+1+(width-int(cells))/2, y, text, width, sign.Color)
	}
	for x, sign := range map[int]scene.Sign{left: panel.Left, right: panel.Right} {
		text, letters := shorten(sign.Text, float64(height), func(rune) float64 { return 1 })
		for i, r := range []rune(text) {
			if runeCells(r) == 1 {
				t.write(x, top+1+(height-int(letters))/2+i, string(r), 1, sign.Color)
			}
		}
	}
}

// write puts as much of a text as fits in room cells at a cell, and returns how many it took.
func (t *Terminal) write(x, y int, text string, room int, color scene.Color) int {
	if y < 0 || y >= len(t.cells) || x < 0 {
		return 0
	}
	row, start := t.cells[y], x
	if strings.Trim(text, "─╭╮╰╯") != "" { // a frame may be longer than any name
		text, _ = shorten(text, float64(min(room, len(row)-x)), runeCells)
	}
	for _, r := range text {
		width := runewidth.RuneWidth(r)
		if width == 0 && x > start {
			row[x-1].text += string(r)
		}
		if width == 0 || x+width > len(row) {
			continue
		}
		// Half of a wide character cannot stay.
		if row[x].wide {
			row[x-1] = cell{}
		}
		if x+width < len(row) && row[x+width].wide {
			row[x+width] = cell{}
		}
		row[x] = cell{text: string(r), color: color}
		if width == 2 {
			row[x+1] = cell{wide: true, color: color}
		}
		x += width
	}
	return x - start
}

func (t *Terminal) item(item *Item, clip geom.Box) {
	color := item.Stroke
	dot := func(at geom.Point) {
		x, y := int(at.X), int(at.Y)
		if !clip.Contains(at) || x/cellWidth >= len(t.cells[0]) || y/cellHeight >= len(t.cells) {
			return
		}
		if c := &t.cells[y/cellHeight][x/cellWidth]; c.text == "" && !c.wide {
			c.dots |= [cellWidth][cellHeight]uint8{{1, 2, 4, 64}, {8, 16, 32, 128}}[x%cellWidth][y%cellHeight]
			c.color = color
		}
	}
	switch item.Kind {
	case scene.Text:
		x := int(math.Round(max(item.At.X-item.Width/2, clip.Min.X)/cellWidth - 0.001))
		t.write(x, int(item.At.Y)/cellHeight, item.Text, int(math.Ceil(clip.Max.X/cellWidth))-x, item.Fill)
	case scene.Circle:
		dot(item.At.Add(pt(item.Size, 0)))
		solid := item.Fill != scene.None && item.Fill.Tone() == scene.Plain && item.Size < 4*cellHeight
		area := geom.Around(item.At, item.Size+1)
		from, to := clamp(area.Min, clip), clamp(area.Max, clip)
		for y := math.Floor(from.Y) + 0.5; y < to.Y; y++ {
			for x := math.Floor(from.X) + 0.5; x < to.X; x++ {
				switch depth := item.Size - pt(x, y).Sub(item.At).Length(); {
				case depth > -0.5 && (solid || depth <= 0.5):
					dot(pt(x, y))
				case math.Abs(depth) > 2:
					x += math.Floor(math.Abs(depth)) - 2 // no dot is nearer
				}
			}
		}
	case scene.Line:
		count := 0
		item.edges(func(a, b geom.Point) {
			walk(a, b, 1, func(at geom.Point) {
				if count++; color.Tone() != scene.Soft || count%2 == 0 { // trails are dotted
					dot(at)
				}
			})
		})
	default:
		item.edges(func(a, b geom.Point) { walk(a, b, 1, dot) })
	}
}

func (t *Terminal) lines() []string {
	lines := make([]string, len(t.cells))
	for y, row := range t.cells {
		for len(row) > 0 && row[len(row)-1] == (cell{}) {
			row = row[:len(row)-1]
		}
		var b strings.Builder
		pen := scene.None
		for _, c := range row {
			if t.Color && c.color != pen && c != (cell{}) {
				pen = c.color
				b.WriteString(escape(pen))
			}
			switch {
			case c.text != "" || c.wide:
				b.WriteString(c.text)
			case c.dots != 0:
				b.WriteRune(0x2800 + rune(c.dots))
			default:
				b.WriteByte(' ')
			}
		}
		if pen != scene.None {
			b.WriteString(escape(scene.None))
		}
		lines[y] = b.String()
	}
	return lines
}

// escape returns the code for a colour. It keeps to the 256 that terminals
// share, and to shades that show on a light or a dark background.
func escape(c scene.Color) string {
	switch c = c.In(scene.Plain); {
	case c == scene.None:
		return "\x1b[0m"
	case c == scene.Ink:
		return "\x1b[0;1m"
	case isFixed(c):
		v := Light.NRGBA(c)
		level := func(v uint8) int { return max(0, int(v)-35) / 40 }
		return fmt.Sprintf("\x1b[0;38;5;%dm", 16+36*level(v.R)+6*level(v.G)+level(v.B))
	}
	codes := [scene.PaletteSize]int{
		scene.Paper: 250, scene.Field: 250, scene.Grid: 242, scene.Gray: 245, scene.Blue: 32, scene.Red: 202, scene.Green: 36,
		scene.Purple: 175, scene.Orange: 214, scene.Cyan: 74, scene.Yellow: 178, scene.Brown: 137,
	}
	return fmt.Sprintf("\x1b[0;38;5;%dm", codes[c])
}
