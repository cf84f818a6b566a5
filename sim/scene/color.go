package scene

import (
	"fmt"
	"strconv"
	"strings"

	"simrepl/sim/spell"
)

// A Color is a colour of the palette, which follows a picture's theme, or a
// fixed one from [RGB]. Either may have a tone. The zero value, None, is not drawn.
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
	PaletteSize
)

const (
	fixed     Color = 1 << 24 // the bits below it are red, green and blue
	toneShift       = 25
)

// RGB returns the colour 0xRRGGBB, which is the same in every theme.
func RGB(rgb uint32) Color { return fixed | Color(rgb)&(fixed-1) }

// Fixed returns the value that [RGB] made c from, if it did.
func (c Color) Fixed() (rgb uint32, ok bool) { return uint32(c & (fixed - 1)), c&fixed != 0 }

// A Tone is a variation of a colour.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Deep       // moved toward the ink, for outlines and text
	Soft       // moved toward the background, for what is past
	Wash       // mostly transparent, for fills that others show through
	Veil       // slightly transparent, for the backing of a label
)

// Tone returns the tone of c.
func (c Color) Tone() Tone { return Tone(c >> toneShift) }

// In returns c in a tone, in place of the one that it has.
func (c Color) In(tone Tone) Color {
	if c == None {
		return None
	}
	return c&(1<<toneShift-1) | Color(tone)<<toneShift
}

// SeriesLength is the number of colours after which [Series] repeats.
const SeriesLength = 7

// Series returns the i-th of a cycle of colours for telling things apart. Green comes last.
func Series(i int) Color {
	return [SeriesLength]Color{Red, Blue, Orange, Purple, Cyan, Brown, Green}[i%SeriesLength]
}

// colorNames is in the order that a message gives it.
var colorNames = strings.Fields("red orange yellow green cyan blue purple pink brown gray grey black white")

// Black is the ink and white the background, so that both still work on a dark page.
var namedColors = map[string]Color{
	"red": Red, "orange": Orange, "yellow": Yellow, "green": Green, "cyan": Cyan, "blue": Blue, "purple": Purple,
	"pink": RGB(0xf29ec4), "brown": Brown, "gray": Gray, "grey": Gray, "black": Ink, "white": Field,
}

// ParseColor reads a name such as "red", or "#rgb" or "#rrggbb".
func ParseColor(text string) (Color, error) {
	if color, ok := namedColors[strings.ToLower(text)]; ok {
		return color, nil
	}
	if hex, ok := strings.CutPrefix(text, "#"); ok {
		if len(hex) == 3 {
			hex = string([]byte{hex[0], hex[0], hex[1], hex[1], hex[2], hex[2]})
		}
		if rgb, err := strconv.ParseUint(hex, 16, 24); err == nil && len(hex) == 6 {
			return RGB(uint32(rgb)), nil
		}
	}
	if near := spell.Nearest(text, colorNames); near != "" {
		return None, fmt.Errorf("unknown color %q (did you mean %s?)", text, near)
	}
	return None, fmt.Errorf("unknown color %q (use #rrggbb or one of %s)", text, strings.Join(colorNames, ", "))
}
