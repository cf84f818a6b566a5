package render

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"io"
	"reflect"
	"slices"
	"time"

	"simrepl/sim/scene"
)

// A GIF writes a looping animation one frame at a time, each holding only the pixels that changed.
type GIF struct {
	*painter
	elapsed  time.Duration // the time that the frames so far take
	previous []uint8       // the pixels of the last frame
	changes  *image.Paletted

	backdrop       group // seldom changes, and would take most of the painting
	backdropPixels []uint8

	palette  color.Palette        // starts with the transparent colour, which shows the frame before
	inHeader color.Palette        // as much of it as there was for the first frame
	added    map[scene.Color]bool // the fixed colours that are in it
	nearest  [64][64][64]uint8    // indexes by the high bits of red, green and blue; 0 until looked up
}

// GIF begins an animation, whose frames have the size of a picture and mostly its colours.
func (e *Encoder) GIF(typical *Picture) *GIF {
	g := &GIF{painter: e.newPainter(typical), palette: color.Palette{color.Transparent}, added: map[scene.Color]bool{}}
	g.previous = make([]uint8, len(g.image.Pix))
	g.changes = image.NewPaletted(g.image.Rect, nil)
	for _, c := range []scene.Color{scene.Field, scene.Paper, scene.Grid, scene.RGB(0xffffff)} {
		g.addShades(c, c, 1)
	}
	g.addShades(scene.Paper, scene.Ink, 6)
	for c := scene.Ink; c < scene.PaletteSize; c++ {
		g.addShades(scene.Field, c, 8)
		g.addShades(scene.Field, c.In(scene.Deep), 5)
	}
	levels := []uint8{40, 128, 216} // a coarse cube for whatever else turns up
	for i := range 27 {
		g.palette = append(g.palette, color.NRGBA{R: levels[i%3], G: levels[i/3%3], B: levels[i/9], A: 255})
	}
	g.addColorsOf(typical)
	return g
}

// addShades adds, while there is room, the colours on the way from a background to c, which smooth edges need.
func (g *GIF) addShades(background, c scene.Color, steps int) {
	for i := steps; i > 0 && len(g.palette) < 256; i-- {
		g.palette = append(g.palette, mix(g.theme().value(background), g.theme().value(c), float64(i)/float64(steps)))
	}
}

func (g *GIF) addColorsOf(p *Picture) {
	for _, group := range p.groups {
		for _, it := range group.items {
			for _, c := range []scene.Color{it.fill.In(scene.Plain), it.stroke.In(scene.Plain)} {
				if _, fixed := c.Fixed(); fixed && len(g.palette) < 256 && !g.added[c] {
					g.added[c] = true
					g.addShades(scene.Field, c, 4)
					clear(g.nearest[:])
				}
			}
		}
	}
}

// Frame adds a picture that shows for the given time.
func (g *GIF) Frame(p *Picture, shown time.Duration) error {
	if err := g.paintBackdrop(p.groups[0]); err != nil {
		return err
	}
	if err := g.paint(p.groups[1:]); err != nil {
		return err
	}
	g.addColorsOf(p)
	frame, err := g.findChanges()
	if err != nil {
		return err
	}

	// Delays are in hundredths of a second; rounding the running total keeps the speed true.
	const tick = 10 * time.Millisecond
	delay := (g.elapsed+shown)/tick - g.elapsed/tick
	g.elapsed += shown
	first := g.inHeader == nil
	if first {
		g.inHeader = g.palette
	}

	// Package gif wants all frames in memory at once, so each is encoded as a file, and cut out of that.
	const headerSize = 13 + 3*256
	const loopForever = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	var file bytes.Buffer
	err = gif.EncodeAll(&file, &gif.GIF{
		Image: []*image.Paletted{frame}, Delay: []int{int(delay)}, Disposal: []byte{gif.DisposalNone},
		Config: image.Config{ColorModel: g.inHeader, Width: g.image.Rect.Dx(), Height: g.image.Rect.Dy()},
	})
	if err != nil {
		return err
	}
	part := file.Bytes()[headerSize : file.Len()-len(gifEnd)]
	if first {
		part = slices.Concat(file.Bytes()[:headerSize], []byte(loopForever), part)
	}
	_, err = g.Out.Write(part)
	return err
}

const gifEnd = ";"

// Close ends the file.
func (g *GIF) Close() error {
	_, err := io.WriteString(g.Out, gifEnd)
	return err
}

func (g *GIF) paintBackdrop(backdrop group) error {
	const maxKeptBytes = 64 << 20
	if reflect.DeepEqual(backdrop, g.backdrop) {
		copy(g.image.Pix, g.backdropPixels)
		return nil
	}
	g.clear()
	err := g.paint([]group{backdrop})
	if len(g.image.Pix) <= maxKeptBytes {
		g.backdrop = backdrop
		g.backdropPixels = append(g.backdropPixels[:0], g.image.Pix...)
	}
	return err
}

// findChanges returns the pixels that differ from the last frame's, in the smallest rectangle that holds them.
func (g *GIF) findChanges() (*image.Paletted, error) {
	const chunk = 32 // pixels compared at once
	var area image.Rectangle
	clear(g.changes.Pix)
	width := g.image.Rect.Dx()
	for y := range g.image.Rect.Dy() {
		now, before := g.image.Pix[4*y*width:], g.previous[4*y*width:]
		for start := 0; start < width; start += chunk {
			end := min(start+chunk, width)
			if bytes.Equal(now[4*start:4*end], before[4*start:4*end]) {
				continue
			}
			for x := start; x < end; x++ {
				if binary.LittleEndian.Uint32(now[4*x:]) != binary.LittleEndian.Uint32(before[4*x:]) {
					g.changes.Pix[y*width+x] = g.indexOf(now[4*x:])
				}
			}
			copy(before[4*start:], now[4*start:4*end])
			area = area.Union(image.Rect(start, y, end, y+1))
		}
		if err := g.Spend(1 + width/pixelsPerWork); err != nil {
			return nil, err
		}
	}
	if area.Empty() {
		area = image.Rect(0, 0, 1, 1)
	}
	g.changes.Palette = g.palette
	return g.changes.SubImage(area).(*image.Paletted), nil
}

// indexOf returns the colour of the palette that is most like a pixel.
func (g *GIF) indexOf(pixel []uint8) uint8 {
	index := &g.nearest[pixel[0]/4][pixel[1]/4][pixel[2]/4]
	if *index == 0 {
		*index = uint8(g.palette.Index(color.RGBA{R: pixel[0], G: pixel[1], B: pixel[2], A: 255}))
	}
	return *index
}
