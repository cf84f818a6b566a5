package picture

import (
	"github.com/mattn/go-runewidth"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"simrepl/sim/words"
)

// Baseline is how far below the middle of a line its letters stand, in ems.
const Baseline = 0.36

// A Font is the font of the pictures. Its widths are close to Arial's, which
// SVG viewers and browsers use in its place. It is not safe for concurrent use.
type Font struct {
	Outlines *sfnt.Font

	buffer sfnt.Buffer
	widths map[rune]float64
}

// NewFont reads the font.
func NewFont() *Font {
	outlines, err := sfnt.Parse(gomedium.TTF)
	if err != nil {
		panic(err) // the font is part of the program
	}
	return &Font{Outlines: outlines, widths: map[rune]float64{}}
}

// Width returns the width of r in ems. A character that the font lacks is
// given the full em that it may take in a browser.
func (f *Font) Width(r rune) float64 {
	width, known := f.widths[r]
	if known {
		return width
	}
	width = 1
	if glyph, _ := f.Outlines.GlyphIndex(&f.buffer, r); glyph != 0 {
		em := fixed.I(256)
		advance, _ := f.Outlines.GlyphAdvance(&f.buffer, glyph, em, font.HintingNone)
		width = float64(advance) / float64(em)
	}
	f.widths[r] = width
	return width
}

// Cells returns the width of r in a terminal.
func Cells(r rune) float64 { return float64(runewidth.RuneWidth(r)) }

// Shorten returns text, printable and cut with an ellipsis to fit room, and its width.
func Shorten(text string, room float64, widthOf func(rune) float64) (short string, width float64) {
	const maxBytes = 1024 // more than any picture has room for
	text = words.Printable(text[:min(len(text), maxBytes)])
	ellipsis := widthOf('…')
	cut := 0 // the last place that leaves room for the ellipsis
	cutWidth := 0.0
	for i, r := range text {
		if width+ellipsis <= room {
			cut = i
			cutWidth = width
		}
		width += widthOf(r)
		if width > room && cut == 0 {
			return "", 0
		}
		if width > room {
			return text[:cut] + "…", cutWidth + ellipsis
		}
	}
	return text, width
}
