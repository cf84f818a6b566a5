package draw

import (
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/sfnt"
	fixedpoint "golang.org/x/image/math/fixed"

	"simrepl/sim/words"
)

// shorten returns text, printable and cut with an ellipsis to fit room, and its width.
func shorten(text string, room float64, advance func(rune) float64) (string, float64) {
	const longest = 1024 // bytes: more than any picture has room for
	text = words.Printable(text[:min(len(text), longest)])
	ellipsis := advance('…')
	width, cut, cutWidth := 0.0, 0, 0.0
	for i, r := range text {
		if width+ellipsis <= room {
			cut, cutWidth = i, width
		}
		if width += advance(r); width > room {
			if cut == 0 {
				return "", 0
			}
			return text[:cut] + "…", cutWidth + ellipsis
		}
	}
	return text, width
}

// A typeface is the font of the pictures. Its widths are close to Arial's,
// which SVG viewers and browsers use in its place.
type typeface struct {
	font     *sfnt.Font
	buffer   sfnt.Buffer
	advances map[rune]float64
}

// baseline is how far below the middle of a line its letters stand, in ems.
const baseline = 0.36

func newTypeface() *typeface {
	parsed, err := sfnt.Parse(gomedium.TTF)
	if err != nil {
		panic(err) // the font is part of the program
	}
	return &typeface{font: parsed, advances: map[rune]float64{}}
}

// advance returns the width of r in ems. A character that the font lacks is
// given the full em that it may take in a browser.
func (t *typeface) advance(r rune) float64 {
	width, known := t.advances[r]
	if known {
		return width
	}
	width = 1
	if glyph, _ := t.font.GlyphIndex(&t.buffer, r); glyph != 0 {
		const em = 256
		units, _ := t.font.GlyphAdvance(&t.buffer, glyph, fixedpoint.I(em), font.HintingNone)
		width = float64(units) / 64 / em
	}
	t.advances[r] = width
	return width
}
