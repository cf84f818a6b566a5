package draw

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"simrepl/sim/spell"
)

// A Color is a colour of the palette, which follows the [Theme], or a fixed
// one. The zero value, None, is not drawn.
type Color uint32

// The palette. Its hues follow Okabe and Ito's set, which viewers with any
// common colour blindness can tell apart.
const (
	None  Color = iota
	Paper       // around the panels
	Field       // inside them
	Grid
	Ink
	Gray
	Blue
	Red
	Green
	Purple
	Orange
	Cyan
	Yellow
	Brown
	paletteSize
)

const (
	fixed Color = 1 << 24 // the low bits are red, green and blue
	deep  Color = 1 << 25
	soft  Color = 1 << 26
	wash  Color = 1 << 27
	veil  Color = 1 << 28
	tones       = deep | soft | wash | veil
)

// The two fixed colours that faces need.
const (
	white = fixed | 0xffffff
	black = fixed | 0x14181f
)

// SeriesLength is the number of colours after which [Series] repeats.
const SeriesLength = 7

// Series returns the i-th of a cycle of colours for telling things apart. Green comes last.
func Series(i int) Color {
	series := [SeriesLength]Color{Red, Blue, Orange, Purple, Cyan, Brown, Green}
	return series[i%len(series)]
}

// Deep returns c moved toward the ink, for outlines and text.
func (c Color) Deep() Color { return c.toned(deep) }

// Soft returns c moved toward the background, for what is past.
func (c Color) Soft() Color { return c.toned(soft) }

// Wash returns c mostly transparent, for fills that others show through.
func (c Color) Wash() Color { return c.toned(wash) }

func (c Color) toned(tone Color) Color {
	if c == None {
		return None
	}
	return c.base() | tone
}

func (c Color) base() Color { return c &^ tones }

// ColorNames lists the names that [ParseColor] knows.
func ColorNames() []string {
	return []string{"red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "gray", "grey", "black", "white"}
}

// ParseColor reads a name from [ColorNames], "#rgb" or "#rrggbb". Black is the
// ink and white the background, so that both still work on a dark page.
func ParseColor(text string) (Color, error) {
	named := [...]Color{Red, Orange, Yellow, Green, Cyan, Blue, Purple, fixed | 0xf29ec4, Brown, Gray, Gray, Ink, Field}
	if i := slices.Index(ColorNames(), strings.ToLower(text)); i >= 0 {
		return named[i], nil
	}
	if hex, ok := strings.CutPrefix(text, "#"); ok {
		if len(hex) == 3 {
			hex = string([]byte{hex[0], hex[0], hex[1], hex[1], hex[2], hex[2]})
		}
		if rgb, err := strconv.ParseUint(hex, 16, 24); err == nil && len(hex) == 6 {
			return fixed | Color(rgb), nil
		}
	}
	if near := spell.Nearest(text, ColorNames()); near != "" {
		return None, fmt.Errorf("unknown color %q (did you mean %s?)", text, near)
	}
	return None, fmt.Errorf("unknown color %q (use #rrggbb or one of %s)", text, strings.Join(ColorNames(), ", "))
}

// A Theme gives the palette its values.
type Theme uint8

// The themes.
const (
	Light Theme = iota
	Dark
)

var palettes = [...][paletteSize]uint32{
	Light: {
		Paper: 0xf3f1ec, Field: 0xffffff, Grid: 0xe8e6e0, Ink: 0x1c2330, Gray: 0x737b88,
		Blue: 0x0072b2, Red: 0xd9480f, Green: 0x1fae82, Purple: 0xc364a0,
		Orange: 0xe69f00, Cyan: 0x4aaee6, Yellow: 0xf5d928, Brown: 0x7a5230,
	},
	Dark: {
		Paper: 0x11151c, Field: 0x1b212c, Grid: 0x2a3240, Ink: 0xeef1f6, Gray: 0x98a2b3,
		Blue: 0x3d8fe0, Red: 0xf26a32, Green: 0x2cc296, Purple: 0xdb8bbb,
		Orange: 0xf2b32c, Cyan: 0x8fd6fa, Yellow: 0xf5e45a, Brown: 0xb08a64,
	},
}

// NRGBA returns the value of c in the theme.
func (t Theme) NRGBA(c Color) color.NRGBA {
	if c == None {
		return color.NRGBA{}
	}
	rgb := uint32(c)
	if c&fixed == 0 {
		rgb = palettes[t][c.base()]
	}
	value := color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255}
	switch c & tones {
	case deep:
		return mix(value, t.NRGBA(Ink), 0.36)
	case soft:
		return mix(value, t.NRGBA(Field), [...]float64{Light: 0.48, Dark: 0.36}[t])
	case wash:
		value.A = 64
	case veil:
		value.A = 208
	}
	return value
}

// CSS returns the value of c as "#rrggbb", with two more digits if it is not opaque.
func (t Theme) CSS(c Color) string {
	v := t.NRGBA(c)
	if v.A == 255 {
		return fmt.Sprintf("#%02x%02x%02x", v.R, v.G, v.B)
	}
	return fmt.Sprintf("#%02x%02x%02x%02x", v.R, v.G, v.B, v.A)
}

// mix returns the opaque colour that lies the given share of the way from a to b.
func mix(a, b color.NRGBA, share float64) color.NRGBA {
	part := func(a, b uint8) uint8 { return uint8(float64(a) + float64((float64(b)-float64(a))*share) + 0.5) }
	return color.NRGBA{part(a.R, b.R), part(a.G, b.G), part(a.B, b.B), 255}
}
