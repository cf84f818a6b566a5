package raster

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"image"
	"io"
	"slices"
	"time"

	"simrepl/sim/render/internal/picture"
)

// Parts of the GIF89a format.
const (
	signature    = "GIF89a"
	hasPalette   = 0x87 // a flag: a table of 256 colours follows
	eightBits    = 0x70 // a flag: for each of red, green and blue
	loopForEver  = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	frameControl = "\x21\xf9\x04\x05" // drawn over the last frame, with a transparent index
	imageStart   = ','
	blockEnd     = 0
	fileEnd      = ";"
	bitsPerIndex = 8
	maxBlockSize = 255
)

// A GIF writes a looping animation one frame at a time, each holding only the
// pixels that changed. (Package image/gif wants all frames in memory at once.)
type GIF struct {
	file         io.Writer
	out          bytes.Buffer // what has yet to go to the file
	painter      *Painter
	palette      *palette
	headerColors int           // how much of the palette is in the file's header
	elapsed      time.Duration // the time that the frames so far take
	previous     []uint8       // the pixels of the last frame
	indexes      []uint8       // of the palette, for each pixel of this frame
	compressor   lzw.Writer
	compressed   bytes.Buffer
}

// NewGIF returns a writer of frames, which must all be the same size.
func NewGIF(w io.Writer, painter *Painter) *GIF {
	return &GIF{file: w, painter: painter, palette: newPalette(painter.Theme)}
}

// Expect makes room in the palette for a picture's own colours. Frames do it
// for themselves, but the file is smaller if it was done before the first.
func (g *GIF) Expect(p *picture.Picture) { g.palette.addColorsOf(p) }

// Frame adds a picture that shows for the given time.
func (g *GIF) Frame(p *picture.Picture, shown time.Duration) error {
	frame, err := g.painter.Paint(p)
	if err != nil {
		return err
	}
	g.Expect(p)
	if g.previous == nil {
		if err := g.begin(frame.Rect.Size()); err != nil {
			return err
		}
	}
	area, err := g.indexChanges(frame)
	if err != nil {
		return err
	}

	// Delays are in hundredths of a second; rounding the running total keeps the speed true.
	const tick = 10 * time.Millisecond
	delay := (g.elapsed+shown)/tick - g.elapsed/tick
	g.elapsed += shown
	g.out.WriteString(frameControl)
	g.writeUint16s(int(delay))
	g.out.Write([]byte{transparent, blockEnd, imageStart})
	g.writeUint16s(area.Min.X, area.Min.Y, area.Dx(), area.Dy())
	if len(g.palette.colors) > g.headerColors {
		g.out.WriteByte(hasPalette)
		g.out.Write(g.palette.table())
	} else {
		g.out.WriteByte(0)
	}
	if err := g.writeIndexes(area, frame.Rect.Dx()); err != nil {
		return err
	}
	_, err = g.out.WriteTo(g.file)
	return err
}

// Close ends the file.
func (g *GIF) Close() error {
	_, err := io.WriteString(g.file, fileEnd)
	return err
}

// begin makes the buffers for frames of a size, and writes the header.
func (g *GIF) begin(size image.Point) error {
	pixels := size.X * size.Y
	if err := g.painter.reserve(4*pixels + pixels); err != nil {
		return err
	}
	g.previous = make([]uint8, 4*pixels)
	g.indexes = make([]uint8, pixels)
	g.headerColors = len(g.palette.colors)
	g.out.WriteString(signature)
	g.writeUint16s(size.X, size.Y)
	g.out.Write([]byte{hasPalette | eightBits, 0, 0})
	g.out.Write(g.palette.table())
	g.out.WriteString(loopForEver)
	return nil
}

func (g *GIF) writeUint16s(values ...int) {
	for _, value := range values {
		g.out.Write([]byte{byte(value), byte(value >> 8)})
	}
}

// indexChanges fills g.indexes for a frame, and returns the rectangle outside which nothing changed.
func (g *GIF) indexChanges(frame *image.RGBA) (area image.Rectangle, err error) {
	const chunk = 32 // pixels compared at once
	width := frame.Rect.Dx()
	unchanged := bytes.Repeat([]byte{transparent}, width)
	for y := range frame.Rect.Dy() {
		g.painter.unspent += width
		if err := g.painter.spend(); err != nil {
			return area, err
		}
		now := frame.Pix[y*frame.Stride:][:4*width]
		before := g.previous[y*frame.Stride:][:4*width]
		row := g.indexes[y*width:][:width]
		copy(row, unchanged)
		if bytes.Equal(now, before) {
			continue
		}
		for start := 0; start < width; start += chunk {
			end := min(start+chunk, width)
			if bytes.Equal(now[4*start:4*end], before[4*start:4*end]) {
				continue
			}
			for x := start; x < end; x++ {
				if pixel := binary.LittleEndian.Uint32(now[4*x:]); pixel != binary.LittleEndian.Uint32(before[4*x:]) {
					row[x] = g.palette.nearest(pixel)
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

// writeIndexes compresses an area of a frame that has the given width.
func (g *GIF) writeIndexes(area image.Rectangle, width int) error {
	g.compressed.Reset()
	g.compressor.Reset(&g.compressed, lzw.LSB, bitsPerIndex)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		_, _ = g.compressor.Write(g.indexes[y*width:][area.Min.X:area.Max.X]) // into memory
		g.painter.unspent += area.Dx()
		if err := g.painter.spend(); err != nil {
			return err
		}
	}
	g.compressor.Close()
	g.out.WriteByte(bitsPerIndex)
	for block := range slices.Chunk(g.compressed.Bytes(), maxBlockSize) {
		g.out.WriteByte(byte(len(block)))
		g.out.Write(block)
	}
	return g.out.WriteByte(blockEnd)
}
