package render

import (
	"fmt"
	"image/color"

	"simrepl/sim/scene"
)

// A theme gives the colours of a scene their values.
type theme struct {
	palette  [scene.PaletteSize]uint32
	softness float64 // how far a soft colour is moved toward the background
}

var light = &theme{softness: 0.48, palette: [...]uint32{
	scene.Paper: 0xf3f1ec, scene.Field: 0xffffff, scene.Grid: 0xe8e6e0, scene.Ink: 0x1c2330, scene.Gray: 0x737b88,
	scene.Blue: 0x0072b2, scene.Red: 0xd9480f, scene.Green: 0x1fae82, scene.Purple: 0xc364a0,
	scene.Orange: 0xe69f00, scene.Cyan: 0x4aaee6, scene.Yellow: 0xf5d928, scene.Brown: 0x7a5230,
}}

var dark = &theme{softness: 0.36, palette: [...]uint32{
	scene.Paper: 0x11151c, scene.Field: 0x1b212c, scene.Grid: 0x2a3240, scene.Ink: 0xeef1f6, scene.Gray: 0x98a2b3,
	scene.Blue: 0x3d8fe0, scene.Red: 0xf26a32, scene.Green: 0x2cc296, scene.Purple: 0xdb8bbb,
	scene.Orange: 0xf2b32c, scene.Cyan: 0x8fd6fa, scene.Yellow: 0xf5e45a, scene.Brown: 0xb08a64,
}}

func (t *theme) value(c scene.Color) color.NRGBA {
	if c == scene.None {
		return color.NRGBA{}
	}
	rgb, fixed := c.Fixed()
	if !fixed {
		rgb = t.palette[c.In(scene.Plain)]
	}
	value := color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
	switch c.Tone() {
	case scene.Deep:
		return mix(value, t.value(scene.Ink), 0.36)
	case scene.Soft:
		return mix(value, t.value(scene.Field), t.softness)
	case scene.Wash:
		value.A = 64
	case scene.Veil:
		value.A = 208
	}
	return value
}

// css returns the value of c as "#rrggbbaa".
func (t *theme) css(c scene.Color) string {
	v := t.value(c)
	return fmt.Sprintf("#%x", []byte{v.R, v.G, v.B, v.A})
}

// mix returns the opaque colour that lies the given share of the way from a to b.
func mix(a, b color.NRGBA, share float64) color.NRGBA {
	part := func(a, b uint8) uint8 { return uint8(float64(a) + float64((float64(b)-float64(a))*share) + 0.5) }
	return color.NRGBA{R: part(a.R, b.R), G: part(a.G, b.G), B: part(a.B, b.B), A: 255}
}
