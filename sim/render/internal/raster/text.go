package raster

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
)

// shareBefore is how much of a text comes before its position.
var shareBefore = [...]float64{picture.Middle: 0.5, picture.Start: 0, picture.End: 1, picture.Upward: 0.5}

func (p *Painter) text(item *picture.Item, c color.NRGBA) {
	if p.glyphs == nil {
		p.glyphs = &glyphCache{font: picture.NewFont(), faces: map[float64]font.Face{}, masks: map[glyph]*image.Alpha{}}
	}
	upward := item.Align == picture.Upward
	direction := plane.Pt(1, 0)
	if upward {
		direction = plane.Pt(0, -1)
	}
	before := item.Width * shareBefore[item.Align]
	start := plane.Offset(item.At.Scale(p.Scale), direction, -before*p.Scale, picture.Baseline*item.Size*p.Scale)
	start = plane.Pt(math.Round(start.X), math.Round(start.Y)) // or a moving label's letters would jostle
	size := item.Size * p.Scale
	along := 0.0
	for _, letter := range item.Text {
		at := start.Add(direction.Scale(math.Floor(along)))
		mask := p.glyphs.mask(glyph{letter: letter, size: size, shift: int(4*along) % 4})
		p.stamp(mask, image.Pt(int(at.X), int(at.Y)), upward, c)
		along += p.glyphs.font.Width(letter) * size
	}
}

type glyph struct {
	letter rune
	size   float64 // in pixels
	shift  int     // to the right, in quarters of a pixel
}

type glyphCache struct {
	font  *picture.Font
	faces map[float64]font.Face // by size
	masks map[glyph]*image.Alpha
}

func (c *glyphCache) mask(g glyph) *image.Alpha {
	if mask := c.masks[g]; mask != nil {
		return mask
	}
	if c.faces[g.size] == nil {
		options := &opentype.FaceOptions{Size: g.size, DPI: 72}
		c.faces[g.size], _ = opentype.NewFace(c.font.Outlines, options) // never fails
	}
	area, drawn, _, _, _ := c.faces[g.size].Glyph(fixed.Point26_6{X: fixed.I(g.shift) / 4}, g.letter)
	mask := image.NewAlpha(area)
	if alpha, ok := drawn.(*image.Alpha); ok {
		copy(mask.Pix, alpha.Pix) // the face draws its next glyph over this one
	}
	c.masks[g] = mask
	return mask
}
