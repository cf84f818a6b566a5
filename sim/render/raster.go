package render

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// An Encoder writes one picture file.
type Encoder struct {
	Out   io.Writer
	Dark  bool
	Scale float64              // pixels to the unit
	Spend func(work int) error // is told of the painting as it is done, and can stop it with an error
}

// About how many bytes of memory a file takes for each of its pixels while it is made.
const (
	PNGMemory = 4
	GIFMemory = 9
)

// pixelsPerWork is how many pixels are painted for one unit of work.
const pixelsPerWork = 64

func (e *Encoder) theme() *theme {
	if e.Dark {
		return dark
	}
	return light
}

// Pixels returns the width and height that a picture has in the file.
func (e *Encoder) Pixels(p *Picture) image.Point {
	return image.Pt(max(1, int(math.Round(p.Size.X*e.Scale))), max(1, int(math.Round(p.Size.Y*e.Scale))))
}

// PNG writes a picture as a PNG image.
func (e *Encoder) PNG(p *Picture) error {
	painter := e.newPainter(p)
	painter.clear()
	if err := painter.paint(p.groups); err != nil {
		return err
	}
	return png.Encode(e.Out, painter.image)
}

// A painter turns items into pixels.
type painter struct {
	*Encoder
	image   *image.RGBA
	clip    image.Rectangle
	unspent int // pixels that Spend has yet to hear of

	polygons vector.Rasterizer
	coverage []uint8 // of the last polygon
	widthOf  func(rune) float64
	glyphs   map[glyph]*image.Alpha
}

type glyph struct {
	letter rune
	size   float64 // in pixels
	shift  int     // to the right, in quarters of a pixel
}

func (e *Encoder) newPainter(p *Picture) *painter {
	pixels := image.NewRGBA(image.Rectangle{Max: e.Pixels(p)})
	return &painter{Encoder: e, image: pixels, widthOf: fontWidths(), glyphs: map[glyph]*image.Alpha{}}
}

func (p *painter) clear() {
	draw.Draw(p.image, p.image.Rect, image.NewUniform(p.theme().value(scene.Paper)), image.Point{}, draw.Src)
}

func (p *painter) paint(groups []group) error {
	for _, g := range groups {
		p.clip = pixelsOf(g.clip, p.Scale).Intersect(p.image.Rect)
		for i := range g.items {
			if err := p.paintItem(&g.items[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *painter) paintItem(it *item) error {
	fill, stroke := p.theme().value(it.fill), p.theme().value(it.stroke)
	halfWidth := it.width * p.Scale / 2
	switch it.kind {
	case scene.Circle:
		center, radius := it.at.Scale(p.Scale), it.size*p.Scale
		p.band(band{from: center, to: center, inner: -1, outer: radius}, fill)
		p.band(band{from: center, to: center, inner: radius - halfWidth, outer: radius + halfWidth}, stroke)
	case scene.Text:
		p.text(it, fill)
	default:
		p.polygon(it.points, fill)
		for from, to := range it.segments() {
			p.band(band{from: from.Scale(p.Scale), to: to.Scale(p.Scale), inner: -1, outer: halfWidth}, stroke)
			if err := p.spend(); err != nil {
				return err
			}
		}
	}
	return p.spend()
}

func (p *painter) spend() error {
	work := p.unspent / pixelsPerWork
	p.unspent %= pixelsPerWork
	return p.Spend(work)
}

// blend paints a pixel with the given coverage, from 0 to 255.
func (p *painter) blend(x, y int, c color.NRGBA, coverage uint32) {
	const opaque = 255 * 255
	alpha := coverage * uint32(c.A)
	pixel := p.image.Pix[y*p.image.Stride+4*x:][:3]
	if alpha == opaque {
		pixel[0], pixel[1], pixel[2] = c.R, c.G, c.B
		return
	}
	pixel[0] = uint8((uint32(pixel[0])*(opaque-alpha) + uint32(c.R)*alpha + opaque/2) / opaque)
	pixel[1] = uint8((uint32(pixel[1])*(opaque-alpha) + uint32(c.G)*alpha + opaque/2) / opaque)
	pixel[2] = uint8((uint32(pixel[2])*(opaque-alpha) + uint32(c.B)*alpha + opaque/2) / opaque)
}

func (p *painter) band(b band, c color.NRGBA) {
	if c.A > 0 {
		b.scan(p.clip, func(x, y int, coverage uint32) {
			p.unspent++
			p.blend(x, y, c, coverage)
		})
	}
}

func (p *painter) polygon(points []geom.Point, c color.NRGBA) {
	area := pixelsOf(geom.Bounds(points...), p.Scale).Intersect(p.clip)
	if c.A == 0 || area.Empty() {
		return
	}
	local := func(point geom.Point) (x, y float32) {
		return float32(point.X*p.Scale) - float32(area.Min.X), float32(point.Y*p.Scale) - float32(area.Min.Y)
	}
	p.polygons.Reset(area.Dx(), area.Dy())
	p.polygons.MoveTo(local(points[len(points)-1]))
	for _, point := range points {
		p.polygons.LineTo(local(point))
	}
	p.coverage = append(p.coverage[:0], make([]uint8, area.Dx()*area.Dy())...)
	mask := &image.Alpha{Pix: p.coverage, Stride: area.Dx(), Rect: p.polygons.Bounds()}
	p.polygons.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	p.stamp(mask, area.Min, false, c)
}

// shareBefore is how much of a text comes before its position.
var shareBefore = [...]float64{centered: 0.5, fromLeft: 0, fromRight: 1, upward: 0.5}

func (p *painter) text(it *item, c color.NRGBA) {
	direction := pt(1, 0)
	if it.align == upward {
		direction = pt(0, -1)
	}
	start := offset(it.at, direction, -it.width*shareBefore[it.align], baseline*it.size).Scale(p.Scale)
	start = pt(math.Round(start.X), math.Round(start.Y)) // or a moving label's letters would jostle
	along := 0.0
	for _, letter := range it.text {
		g := glyph{letter: letter, size: it.size * p.Scale, shift: int(4*along) % 4}
		if p.glyphs[g] == nil {
			area, mask, maskOrigin, _, _ := newFace(g.size).Glyph(fixed.Point26_6{X: fixed.I(g.shift) / 4}, letter)
			p.glyphs[g] = image.NewAlpha(area)
			draw.Draw(p.glyphs[g], area, mask, maskOrigin, draw.Src)
		}
		at := start.Add(direction.Scale(math.Floor(along)))
		p.stamp(p.glyphs[g], image.Pt(int(at.X), int(at.Y)), it.align == upward, c)
		along += p.widthOf(letter) * g.size
	}
}

// stamp paints through a mask whose origin is at a pixel, and which may be turned a quarter to the left.
func (p *painter) stamp(mask *image.Alpha, origin image.Point, turned bool, c color.NRGBA) {
	p.unspent += len(mask.Pix)
	for row := range mask.Rect.Dy() {
		for column, coverage := range mask.Pix[row*mask.Stride:][:mask.Rect.Dx()] {
			if coverage == 0 {
				continue
			}
			away := mask.Rect.Min.Add(image.Pt(column, row))
			if turned {
				away = image.Pt(away.Y, -away.X)
			}
			if at := origin.Add(away); at.In(p.clip) {
				p.blend(at.X, at.Y, c, uint32(coverage))
			}
		}
	}
}
