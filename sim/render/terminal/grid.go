package terminal

import (
	"fmt"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/render/internal/layout"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/scene"
)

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

var brailleBits = [layout.CellWidth][layout.CellHeight]uint8{{1, 2, 4, 64}, {8, 16, 32, 128}}

func newGrid(columns, rows int) grid {
	g := make(grid, rows)
	for y := range g {
		g[y] = make([]cell, columns)
	}
	return g
}

// dot sets the dot at a point, unless it is outside clip or under text.
func (g grid) dot(at geom.Point, clip geom.Box, color scene.Color) {
	x, y := int(at.X), int(at.Y)
	column, row := x/layout.CellWidth, y/layout.CellHeight
	if !clip.Contains(at) || column >= len(g[0]) || row >= len(g) {
		return
	}
	if c := &g[row][column]; c.text == "" && !c.secondHalf {
		c.dots |= brailleBits[x%layout.CellWidth][y%layout.CellHeight]
		c.color = color
	}
}

// write is put for any text, of which it takes as much as fits in room cells.
func (g grid) write(x, y int, text string, room int, color scene.Color) int {
	text, _ = picture.Shorten(text, float64(min(room, len(g[0])-x)), picture.Cells)
	return g.put(x, y, text, color)
}

// put places printable text from a cell on, and returns how many cells it took.
func (g grid) put(x, y int, text string, color scene.Color) int {
	if y < 0 || y >= len(g) || x < 0 {
		return 0
	}
	row := g[y]
	start := x
	for _, r := range text {
		width := int(picture.Cells(r))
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
	return x - start
}

func (g grid) lines(colored bool) []string {
	lines := make([]string, len(g))
	for y, row := range g {
		for len(row) > 0 && row[len(row)-1] == (cell{}) {
			row = row[:len(row)-1]
		}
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
		if pen != scene.None {
			line.WriteString(escapeCode(scene.None))
		}
		lines[y] = line.String()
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
