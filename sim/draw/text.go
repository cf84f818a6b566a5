package draw

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/sfnt"
	fixedpoint "golang.org/x/image/math/fixed"
)

// Printable returns text on one line, with every character that could command
// a terminal, reorder text or break a document written out as an escape.
func Printable(text string) string {
	const joiner, nonJoiner = '\u200d', '\u200c' // part of the spelling in several scripts
	plain := func(r rune) bool { return unicode.IsGraphic(r) || r == joiner || r == nonJoiner }
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, func(r rune) bool { return !plain(r) }) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case plain(r):
			b.WriteRune(r)
		case r == '\t' || r == '\n':
			b.WriteByte(' ')
		default:
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// shorten returns text, printable and cut with an ellipsis to fit room, and its width.
func shorten(text string, room float64, advance func(rune) float64) (string, float64) {
	const longest = 1024 // bytes: more than any picture has room for
	text = Printable(text[:min(len(text), longest)])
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

// PrintableLines is [Printable] for text that keeps its line breaks and tabs.
func PrintableLines(text string) string {
	var b strings.Builder
	for {
		end := strings.IndexAny(text, "\n\t")
		if end < 0 {
			return b.String() + Printable(text)
		}
		b.WriteString(Printable(text[:end]) + text[end:end+1])
		text = text[end+1:]
	}
}
