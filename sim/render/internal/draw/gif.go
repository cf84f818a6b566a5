package draw

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"image"
	"image/color"
	"io"
	"slices"
	"time"

	"simrepl/sim/scene"
)

// A GIF writes a looping animation one frame at a time, each holding only the
// pixels that changed. (Package image/gif wants all frames in memory at once.)
type GIF struct {
	file     io.Writer
	out      bytes.Buffer // what has yet to go to the file
	raster   *Raster
	previous []uint8 // the pixels of the last frame
	indexes  []uint8
	packed   bytes.Buffer
	lzw      lzw.Writer
	clock    time.Duration

	palette []color.NRGBA
	global  int // how much of the palette is in the file's header
	ramped  map[scene.Color]bool
	nearest [1 << 14]struct {
		pixel uint32
		index uint8
	}
}

// unchanged is the transparent index.
const unchanged = 255

// NewGIF returns a writer of frames that the raster paints. They must all be the same size.
func NewGIF(w io.Writer, raster *Raster) *GIF {
	g := &GIF{file: w, raster: raster, ramped: map[scene.Color]bool{}}
	theme := raster.Theme
	g.palette = []color.NRGBA{theme.NRGBA(scene.Field), theme.NRGBA(scene.Paper), theme.NRGBA(scene.Grid), theme.NRGBA(scene.RGB(0xffffff))}
	g.ramp(theme.NRGBA(scene.Paper), theme.NRGBA(scene.Ink), 6)
	for c := scene.Ink; c < scene.PaletteSize; c++ {
		g.ramp(theme.NRGBA(scene.Field), theme.NRGBA(c), 8)
		g.ramp(theme.NRGBA(scene.Field), theme.NRGBA(c.In(scene.Deep)), 5)
	}
	const levels = 3 // a coarse cube for whatever else turns up
	for i := range levels * levels * levels {
		level := func(n int) uint8 { return uint8(40 + n%levels*88) }
		g.palette = append(g.palette, color.NRGBA{level(i), level(i / levels), level(i / levels / levels), 255})
	}
	return g
}

// ramp adds the colours on the way from a background to c, which smooth edges need.
func (g *GIF) ramp(background, c color.NRGBA, steps int) {
	for i := steps; i > 0 && len(g.palette) < unchanged; i-- {
		g.palette = append(g.palette, mix(background, c, float64(i)/float64(steps)))
	}
}

// Expect makes room in the palette for a picture's own colours. Frames do it
// for themselves, but the file is smaller if it was done before the first.
func (g *GIF) Expect(p *Picture) {
	theme := g.raster.Theme
	for _, group := range p.Groups {
		for i := range group.Items {
			for _, c := range [...]scene.Color{group.Items[i].Fill.In(scene.Plain), group.Items[i].Stroke.In(scene.Plain)} {
				if isFixed(c) && len(g.palette) < unchanged && !g.ramped[c] {
					g.ramped[c] = true
					g.ramp(theme.NRGBA(scene.Field), theme.NRGBA(c), 4)
					clear(g.nearest[:])
				}
			}
		}
	}
}

func (g *GIF) index(pixel uint32) uint8 {
	entry := &g.nearest[pixel*2654435761>>18]
	if entry.pixel != pixel { // never 0, since pixels are opaque
		best := 1 << 30
		for i, c := range g.palette {
			dr, dg, db := int(c.R)-int(uint8(pixel)), int(c.G)-int(uint8(pixel>>8)), int(c.B)-int(uint8(pixel>>16))
			if distance := 3*dr*dr + 4*dg*dg + 2*db*db; distance < best {
				best, entry.pixel, entry.index = distance, pixel, uint8(i)
			}
		}
	}
	return entry.index
}

func (g *GIF) writeWords(words ...int) {
	for _, word := range words {
		g.out.Write([]byte{byte(word), byte(word >> 8)})
	}
}

func (g *GIF) writePalette() {
	var table [256 * 3]byte
	for i, c := range g.palette {
		copy(table[3*i:], []byte{c.R, c.G, c.B})
	}
	g.out.Write(table[:])
}

// Frame adds a picture that shows for the given time.
func (g *GIF) Frame(p *Picture, shown time.Duration) error {
	const fullPalette = 0x87
	frame, err := g.raster.Paint(p)
	if err != nil {
		return err
	}
	g.Expect(p)
	if g.previous == nil {
		if err := g.raster.reserve(len(frame.Pix) + len(frame.Pix)/4); err != nil {
			return err
		}
		g.previous, g.global = make([]uint8, len(frame.Pix)), len(g.palette)
		g.out.WriteString("GIF89a")
		g.writeWords(frame.Rect.Dx(), frame.Rect.Dy())
		g.out.Write([]byte{fullPalette | 0x70, 0, 0})
		g.writePalette()
		g.out.WriteString("\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00") // loop for ever
	}
	area, err := g.changes(frame)
	if err != nil {
		return err
	}

	// Delays are in hundredths of a second; rounding the running total keeps the pace true.
	const tick = 10 * time.Millisecond
	delay := (g.clock+shown)/tick - g.clock/tick
	g.clock += shown
	g.out.WriteString("\x21\xf9\x04\x05") // drawn over the last frame, with a transparent index
	g.writeWords(int(delay))
	g.out.Write([]byte{unchanged, 0, ','})
	g.writeWords(area.Min.X, area.Min.Y, area.Dx(), area.Dy())
	if len(g.palette) > g.global {
		g.out.WriteByte(fullPalette)
		g.writePalette()
	} else {
		g.out.WriteByte(0)
	}

	g.packed.Reset()
	g.lzw.Reset(&g.packed, lzw.LSB, 8)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		_, _ = g.lzw.Write(g.indexes[y*frame.Rect.Dx():][area.Min.X:area.Max.X]) // into memory
		if err := g.raster.pass(area.Dx()); err != nil {
			return err
		}
	}
	g.lzw.Close()
	g.out.WriteByte(8)
	for block := range slices.Chunk(g.packed.Bytes(), 255) {
		g.out.WriteByte(byte(len(block)))
		g.out.Write(block)
	}
	g.out.WriteByte(0)
	_, err = g.out.WriteTo(g.file)
	return err
}

// changes fills g.indexes for a frame, and returns the rectangle outside which nothing changed.
func (g *GIF) changes(frame *image.RGBA) (image.Rectangle, error) {
	const run = 32 // pixels compared at once
	width := frame.Rect.Dx()
	if g.indexes == nil {
		g.indexes = make([]uint8, len(frame.Pix)/4)
	}
	same := bytes.Repeat([]byte{unchanged}, width)
	var area image.Rectangle
	for y := range frame.Rect.Dy() {
		if err := g.raster.pass(width); err != nil {
			return area, err
		}
		now, before := frame.Pix[y*frame.Stride:][:4*width], g.previous[y*frame.Stride:][:4*width]
		row := g.indexes[y*width:][:width]
		copy(row, same)
		if bytes.Equal(now, before) {
			continue
		}
		for start := 0; start < width; start += run {
			end := min(start+run, width)
			if bytes.Equal(now[4*start:4*end], before[4*start:4*end]) {
				continue
			}
			for x := start; x < end; x++ {
				if pixel := binary.LittleEndian.Uint32(now[4*x:]); pixel != binary.LittleEndian.Uint32(before[4*x:]) {
					row[x] = g.index(pixel)
				}
			}
			copy(before[4*start:], now[4*start:4*end])
			area = area.Union(image.Rect(start, y, end, y+1))
		}
	}
	if area.Empty() {
		return image.Rect(0, 0, 1, 1), nil
	}
	return area, nil
}

// Close ends the file.
func (g *GIF) Close() error {
	_, err := io.WriteString(g.file, ";")
	return err
}
