package render

import (
	"strconv"

	"github.com/mattn/go-runewidth"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"

	"simrepl/sim/geom"
	"simrepl/sim/words"
)

// baseline is how far below the middle of a line its letters stand, in ems.
const baseline = 0.36

// newFace returns the pictures' font. Its widths are close to Arial's, which browsers use in its place.
func newFace(pixels float64) font.Face {
	outlines, _ := opentype.Parse(gomedium.TTF) // part of the program, so neither call fails
	face, _ := opentype.NewFace(outlines, &opentype.FaceOptions{Size: pixels, DPI: 72})
	return face
}

// fontWidths returns a function that gives a character's width in ems.
func fontWidths() func(rune) float64 {
	const pixels = 256
	face := newFace(pixels)
	return func(r rune) float64 {
		if advance, found := face.GlyphAdvance(r); found {
			return float64(advance) / 64 / pixels
		}
		return 1 // what a browser's own fonts may take
	}
}

// cells returns the width of r in a terminal.
func cells(r rune) float64 { return float64(runewidth.RuneWidth(r)) }

// shorten returns text, printable and cut with an ellipsis to fit room, and its width.
func shorten(text string, room float64, widthOf func(rune) float64) (short string, width float64) {
	const maxBytes = 1024 // more than any picture has room for
	text = words.Printable(text[:min(len(text), maxBytes)])
	ellipsis := widthOf('…')
	cut, cutWidth := 0, 0.0 // the last place that leaves room for the ellipsis
	for i, r := range text {
		if width+ellipsis <= room {
			cut, cutWidth = i, width
		}
		width += widthOf(r)
	}
	switch {
	case width <= room:
		return text, width
	case cut == 0:
		return "", 0
	}
	return text[:cut] + "…", cutWidth + ellipsis
}

// Number returns x as pictures write it, with at most six digits.
func Number(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }

func coordinates(p geom.Point) string { return Number(p.X) + "," + Number(p.Y) }
