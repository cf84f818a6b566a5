package render

import (
	"fmt"
	"image"
	"math"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// A character cell holds this many Braille dots, which are about square.
const cellWidth, cellHeight = 2, 4

// A Screen draws the successive frames of one world in a terminal, with Braille dots and text.
type Screen struct {
	Columns, Rows int  // the most that a drawing may take
	Color         bool // without it a drawing holds no escape codes

	slots labelSlots
}

// Draw returns the lines that show a scene, with as many of its panels as fit.
func (t *Screen) Draw(s *scene.Scene) []string {
	columns := min(max(t.Columns, 20), 1000)
	tiles := tileCells(s, columns, min(max(t.Rows, 9), 500)-2) // the first and last rows are for headings
	size := tiles.size().Add(pt(0, 2*cellHeight))
	g := make(grid, int(size.Y)/cellHeight)
	for y := range g {
		g[y] = make([]cell, columns)
	}
	boxes := tiles.boxes(pt(0, cellHeight), false)
	for i := range boxes {
		boxes[i].Max = boxes[i].Max.Sub(pt(0.01, 0.01)) // the field's far edges fall on the last dots
		g.drawBorder(boxes[i], s, i)
	}
	inEms := func(r rune) float64 { return cells(r) * cellWidth / cellHeight }
	d := &drawing{scene: s, size: size, em: cellHeight, widthOf: inEms, terminal: true}
	for _, group := range d.placeAll(boxes, &t.slots) {
		for i := range group.items {
			g.drawItem(&group.items[i], group.clip)
		}
	}

	used := g.write(0, 0, s.Title, columns, scene.Ink)
	used += 2 + g.write(used+2, 0, s.Status, columns, scene.None)
	for _, entry := range s.Key {
		used += 3 + g.write(used+3, 0, symbols[entry.Symbol].glyph+" "+entry.Label, columns, scene.Gray)
	}
	if note := s.Note(len(boxes)); note != "" {
		g.write(0, len(g)-1, "("+note+")", columns, scene.Gray)
	} else {
		g.write(0, len(g)-1, s.Caption, columns, scene.None)
	}
	return g.lines(t.Color)
}

// tileCells gives whole cells to as many of a scene's panels as fit, with room for their borders.
func tileCells(s *scene.Scene, columns, rows int) tiling {
	const minPanelSide = 6 * cellHeight
	tiles := tiling{before: pt(cellWidth, cellHeight), after: pt(cellWidth, cellHeight)}
	if len(s.Panels) > 0 {
		tiles.before.Y += cellHeight // for a title
		tiles.after.X += cellWidth   // for a gap
	}
	for panels := max(1, len(s.Panels)); panels > 0; panels-- {
		tiles.fit(panels, sizeOf(fieldOf(s)), pt(float64(columns*cellWidth), float64(rows*cellHeight)))
		if max(tiles.panelSize.X, tiles.panelSize.Y) >= minPanelSide {
			break
		}
	}
	tiles.panelSize.X = max(2, math.Floor(tiles.panelSize.X/cellWidth)) * cellWidth
	tiles.panelSize.Y = max(1, math.Floor(tiles.panelSize.Y/cellHeight)) * cellHeight
	return tiles
}

// drawBorder frames a panel, with its title and its neighbours' names. A plain one has two corners' coordinates.
func (g grid) drawBorder(box geom.Box, s *scene.Scene, index int) {
	left, right := int(box.Min.X)/cellWidth-1, int(box.Max.X)/cellWidth+1
	top, bottom := int(box.Min.Y)/cellHeight-1, int(box.Max.Y)/cellHeight+1
	width, height := right-left-1, bottom-top-1
	g.put(left, top, "╭"+strings.Repeat("─", width)+"╮", scene.Grid)
	g.put(left, bottom, "╰"+strings.Repeat("─", width)+"╯", scene.Grid)
	for y := top + 1; y < bottom; y++ {
		g.put(left, y, "│", scene.Grid)
		g.put(right, y, "│", scene.Grid)
	}
	if len(s.Panels) == 0 {
		if s.YUp {
			top, bottom = bottom, top
		}
		far := coordinates(fieldOf(s).Max)
		g.write(left+1, top, coordinates(fieldOf(s).Min), width, scene.Gray)
		g.write(max(left+1, right-len(far)), bottom, far, width, scene.Gray)
		return
	}

	signs := s.Panels[index]
	used := g.write(left+1, top-1, signs.Title, width+1, signs.Color)
	if len(signs.Note) <= width-used {
		g.write(left+used+2, top-1, signs.Note, width-used, scene.Gray)
	}
	for y, sign := range map[int]scene.Sign{top: signs.Up, bottom: signs.Down} {
		text, length := shorten(sign.Text, float64(width), cells)
		g.put(left+1+(width-int(length))/2, y, text, sign.Color)
	}
	for x, sign := range map[int]scene.Sign{left: signs.Left, right: signs.Right} {
		text, length := shorten(sign.Text, float64(height), func(rune) float64 { return 1 })
		for i, r := range []rune(text) {
			if cells(r) == 1 {
				g.put(x, top+1+(height-int(length))/2+i, string(r), sign.Color)
			}
		}
	}
}

func (g grid) drawItem(it *item, clip geom.Box) {
	dot := func(at geom.Point) {
		if clip.Contains(at) {
			g.dot(image.Pt(int(at.X), int(at.Y)), it.stroke)
		}
	}
	switch it.kind {
	case scene.Text:
		left := int(math.Round(max(it.at.X-it.width/2, clip.Min.X)/cellWidth - 0.001))
		right := int(math.Ceil(clip.Max.X / cellWidth))
		g.write(left, int(it.at.Y)/cellHeight, it.text, right-left, it.fill)
	case scene.Circle:
		dot(it.at.Add(pt(it.size, 0))) // however small it is
		ring := band{from: it.at, to: it.at, inner: it.size, outer: it.size}
		if it.fill != scene.None && it.fill.Tone() == scene.Plain && it.size < 4*cellHeight {
			ring.inner = -1
		}
		ring.scan(pixelsOf(clip, 1), func(x, y int, _ uint32) { g.dot(image.Pt(x, y), it.stroke) })
	default:
		dotted := it.kind == scene.Line && it.stroke.Tone() == scene.Soft // as trails are
		count := 0
		for from, to := range it.segments() {
			walk(from, to, 1, func(at geom.Point) {
				count++
				if !dotted || count%2 == 0 {
					dot(at)
				}
			})
		}
	}
}

// A grid is the rows of character cells of one drawing.
type grid [][]cell

type cell struct {
	text       string // covers the dots
	secondHalf bool   // of the wide character to the left
	dots       uint8
	color      scene.Color
}

// A Braille character is the blank one plus a bit for each of its dots.
const blankBraille = '\u2800'

var brailleBits = [cellWidth][cellHeight]uint8{{1, 2, 4, 64}, {8, 16, 32, 128}}

// dot sets a dot within a panel, unless it is under text.
func (g grid) dot(at image.Point, color scene.Color) {
	if c := &g[at.Y/cellHeight][at.X/cellWidth]; c.text == "" && !c.secondHalf {
		c.dots |= brailleBits[at.X%cellWidth][at.Y%cellHeight]
		c.color = color
	}
}

// write is put for any text, of which it takes as much as fits in room cells. It returns how many that is.
func (g grid) write(x, y int, text string, room int, color scene.Color) int {
	text, width := shorten(text, float64(min(room, len(g[0])-x)), cells)
	g.put(x, y, text, color)
	return int(width)
}

// put places printable text from a cell on.
func (g grid) put(start, y int, text string, color scene.Color) {
	if y < 0 || y >= len(g) || start < 0 {
		return
	}
	row := g[y]
	x := start
	for _, r := range text {
		width := int(cells(r))
		if width == 0 && x > start {
			row[x-1].text += string(r)
		}
		if width == 0 || x+width > len(row) {
			continue
		}
		// Half of a wide character cannot stay.
		if row[x].secondHalf {
			row[x-1] = cell{}
		}
		if x+width < len(row) && row[x+width].secondHalf {
			row[x+width] = cell{}
		}
		row[x] = cell{text: string(r), color: color}
		if width == 2 {
			row[x+1] = cell{secondHalf: true, color: color}
		}
		x += width
	}
}

func (g grid) lines(colored bool) (lines []string) {
	for _, row := range g {
		var line strings.Builder
		pen := scene.None
		for _, c := range row {
			if colored && c.color != pen && c != (cell{}) {
				pen = c.color
				line.WriteString(escapeCode(pen))
			}
			switch {
			case c.text != "" || c.secondHalf:
				line.WriteString(c.text)
			case c.dots != 0:
				line.WriteRune(blankBraille + rune(c.dots))
			default:
				line.WriteByte(' ')
			}
		}
		text := strings.TrimRight(line.String(), " ")
		if pen != scene.None {
			text += escapeCode(scene.None)
		}
		lines = append(lines, text)
	}
	return lines
}

// colorNumbers picks, from the 256 colours that terminals share, shades that show on a light or a dark background.
var colorNumbers = [scene.PaletteSize]int{
	scene.Paper: 250, scene.Field: 250, scene.Grid: 242, scene.Gray: 245, scene.Blue: 32, scene.Red: 202,
	scene.Green: 36, scene.Purple: 175, scene.Orange: 214, scene.Cyan: 74, scene.Yellow: 178, scene.Brown: 137,
}

func escapeCode(c scene.Color) string {
	const reset, bold, numbered = "\x1b[0m", "\x1b[0;1m", "\x1b[0;38;5;%dm"
	c = c.In(scene.Plain)
	rgb, fixed := c.Fixed()
	switch {
	case c == scene.None:
		return reset
	case c == scene.Ink:
		return bold
	case fixed: // the nearest in the cube of six levels, which starts at number 16
		level := func(value uint32) int { return max(0, int(value&0xff)-35) / 40 }
		return fmt.Sprintf(numbered, 16+36*level(rgb>>16)+6*level(rgb>>8)+level(rgb))
	}
	return fmt.Sprintf(numbered, colorNumbers[c])
}
