package raster

import (
	"image/color"
	"math"

	"simrepl/sim/render/internal/picture"
	"simrepl/sim/scene"
)

// transparent is the index that shows the frame before. The colours have those below it.
const transparent = 255

// A palette holds the colours of a GIF.
type palette struct {
	theme  *picture.Theme
	colors []color.NRGBA
	added  map[scene.Color]bool // the fixed colours that have their shades
	cache  [1 << cacheBits]struct {
		pixel uint32 // never 0 once set, since pixels are opaque
		index uint8
	}
}

const cacheBits = 14

func newPalette(theme *picture.Theme) *palette {
	p := &palette{theme: theme, added: map[scene.Color]bool{}}
	for _, c := range []scene.Color{scene.Field, scene.Paper, scene.Grid, scene.RGB(0xffffff)} {
		p.colors = append(p.colors, theme.NRGBA(c))
	}
	p.addShades(scene.Paper, scene.Ink, 6)
	for c := scene.Ink; c < scene.PaletteSize; c++ {
		p.addShades(scene.Field, c, 8)
		p.addShades(scene.Field, c.In(scene.Deep), 5)
	}
	levels := []uint8{40, 128, 216} // a coarse cube for whatever else turns up
	for _, b := range levels {
		for _, g := range levels {
			for _, r := range levels {
				p.colors = append(p.colors, color.NRGBA{R: r, G: g, B: b, A: 255})
			}
		}
	}
	return p
}

// addShades adds the colours on the way from a background to c, which smooth edges need.
func (p *palette) addShades(background, c scene.Color, steps int) {
	for i := steps; i > 0 && len(p.colors) < transparent; i-- {
		shade := picture.Mix(p.theme.NRGBA(background), p.theme.NRGBA(c), float64(i)/float64(steps))
		p.colors = append(p.colors, shade)
	}
}

// addColorsOf adds a picture's fixed colours, while there is room.
func (p *palette) addColorsOf(pic *picture.Picture) {
	add := func(c scene.Color) {
		if _, fixed := c.Fixed(); fixed && len(p.colors) < transparent && !p.added[c] {
			p.added[c] = true
			p.addShades(scene.Field, c, 4)
			clear(p.cache[:])
		}
	}
	for _, g := range pic.Groups {
		for i := range g.Items {
			add(g.Items[i].Fill.In(scene.Plain))
			add(g.Items[i].Stroke.In(scene.Plain))
		}
	}
}

// nearest returns the index of the colour that is most like a pixel, whose low byte is red.
func (p *palette) nearest(pixel uint32) uint8 {
	const hashFactor = 2654435761
	entry := &p.cache[pixel*hashFactor>>(32-cacheBits)]
	if entry.pixel == pixel {
		return entry.index
	}
	entry.pixel = pixel
	best := math.MaxInt
	for i, c := range p.colors {
		red := int(c.R) - int(uint8(pixel))
		green := int(c.G) - int(uint8(pixel>>8))
		blue := int(c.B) - int(uint8(pixel>>16))
		if distance := 3*red*red + 4*green*green + 2*blue*blue; distance < best {
			best = distance
			entry.index = uint8(i)
		}
	}
	return entry.index
}

// table returns the palette as a GIF file holds it.
func (p *palette) table() []byte {
	table := make([]byte, 3*256)
	for i, c := range p.colors {
		copy(table[3*i:], []byte{c.R, c.G, c.B})
	}
	return table
}
