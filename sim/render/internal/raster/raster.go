// Package raster paints pictures as pixels, and writes them as animated GIF files.
package raster

import (
	"image"
	"image/color"
	"math"
	"slices"

	"golang.org/x/image/vector"

	"simrepl/sim/geom"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
)

// A Painter paints the successive frames of one world.
type Painter struct {
	Theme *picture.Theme
	Scale float64 // pixels to the unit
	// Spend, if set, is told of the work as it is done, and can stop it with an error.
	Spend func(work int) error
	// Reserve, if set, is told of each large allocation, and can refuse it with an error.
	Reserve func(bytes int) error

	image   *image.RGBA
	clip    image.Rectangle
	unspent int // pixels gone over since the last call of Spend

	backdrop       []picture.Item
	backdropPixels []uint8 // kept from the second frame on

	polygons vector.Rasterizer
	mask     image.Alpha
	glyphs   *glyphCache
}

// Paint returns the pixels of a picture, which stay valid until the next call.
func (p *Painter) Paint(pic *picture.Picture) (*image.RGBA, error) {
	area := image.Rectangle{Max: pic.Pixels(p.Scale)}
	first := p.image == nil || p.image.Rect != area
	if first {
		if err := p.reserve(4 * area.Dx() * area.Dy()); err != nil {
			return nil, err
		}
		p.image = image.NewRGBA(area)
		p.backdropPixels = nil
	}
	if err := p.paintBackdrop(pic.Groups[0], !first); err != nil {
		return nil, err
	}
	for _, g := range pic.Groups[1:] {
		if err := p.paintGroup(g); err != nil {
			return nil, err
		}
	}
	return p.image, nil
}

// paintBackdrop covers the whole image, with the pixels that it kept if the backdrop is as it was.
func (p *Painter) paintBackdrop(backdrop picture.Group, keep bool) error {
	const maxKeptBytes = 64 << 20
	pix := p.image.Pix
	if p.backdropPixels != nil && slices.EqualFunc(p.backdrop, backdrop.Items, lookAlike) {
		copy(pix, p.backdropPixels)
		return nil
	}
	paper := p.Theme.NRGBA(scene.Paper)
	filled := copy(pix, []uint8{paper.R, paper.G, paper.B, 255})
	for filled < len(pix) {
		filled += copy(pix[filled:], pix[:filled])
	}
	if err := p.paintGroup(backdrop); err != nil {
		return err
	}
	if keep && len(pix) <= maxKeptBytes {
		p.backdrop = backdrop.Items
		p.backdropPixels = append(p.backdropPixels[:0], pix...)
	}
	return nil
}

func lookAlike(a, b picture.Item) bool {
	return a.Kind == b.Kind && a.Align == b.Align && a.Stroke == b.Stroke && a.Fill == b.Fill && a.Width == b.Width &&
		a.At == b.At && a.Size == b.Size && a.Text == b.Text && slices.Equal(a.Points, b.Points)
}

func (p *Painter) paintGroup(g picture.Group) error {
	p.clip = pixelsOf(p.scaled(g.Clip)).Intersect(p.image.Rect)
	for i := range g.Items {
		if err := p.paintItem(&g.Items[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *Painter) paintItem(item *picture.Item) error {
	fill := p.Theme.NRGBA(item.Fill)
	stroke := p.Theme.NRGBA(item.Stroke)
	halfWidth := item.Width * p.Scale / 2
	switch item.Kind {
	case scene.Circle:
		center := item.At.Scale(p.Scale)
		radius := item.Size * p.Scale
		p.ring(center, math.Inf(-1), radius, fill)
		p.ring(center, radius-halfWidth, radius+halfWidth, stroke)
	case scene.Text:
		p.text(item, fill)
	default:
		p.polygon(item.Points, fill)
		for from, to := range item.Segments() {
			p.segment(from.Scale(p.Scale), to.Scale(p.Scale), halfWidth, stroke)
			if err := p.spend(); err != nil {
				return err
			}
		}
	}
	return p.spend()
}

func (p *Painter) reserve(bytes int) error {
	if p.Reserve == nil {
		return nil
	}
	return p.Reserve(bytes)
}

// spend reports the unspent pixels as work, once there are enough of them.
func (p *Painter) spend() error {
	const batch, pixelsPerUnit = 1 << 18, 64
	if p.unspent < batch || p.Spend == nil {
		return nil
	}
	work := p.unspent / pixelsPerUnit
	p.unspent = 0
	return p.Spend(work)
}

func (p *Painter) scaled(b geom.Box) geom.Box {
	return geom.Box{Min: b.Min.Scale(p.Scale), Max: b.Max.Scale(p.Scale)}
}

// pixelsOf returns the pixels that a box touches.
func pixelsOf(b geom.Box) image.Rectangle {
	left, top := math.Floor(b.Min.X), math.Floor(b.Min.Y)
	right, bottom := math.Ceil(b.Max.X), math.Ceil(b.Max.Y)
	return image.Rect(int(left), int(top), int(right), int(bottom))
}

// blend paints a pixel with the given coverage, from 0 to 255.
func (p *Painter) blend(x, y int, c color.NRGBA, coverage uint32) {
	const opaque = 255 * 255
	i := y*p.image.Stride + 4*x
	pixel := p.image.Pix[i : i+3 : i+3]
	alpha := coverage * uint32(c.A)
	if alpha == opaque {
		pixel[0], pixel[1], pixel[2] = c.R, c.G, c.B
		return
	}
	pixel[0] = uint8((uint32(pixel[0])*(opaque-alpha) + uint32(c.R)*alpha + opaque/2) / opaque)
	pixel[1] = uint8((uint32(pixel[1])*(opaque-alpha) + uint32(c.G)*alpha + opaque/2) / opaque)
	pixel[2] = uint8((uint32(pixel[2])*(opaque-alpha) + uint32(c.B)*alpha + opaque/2) / opaque)
}

// shade paints a pixel whose middle lies the given depth inside an edge.
func (p *Painter) shade(x, y int, c color.NRGBA, depth float64) {
	if depth >= 0.5 {
		p.blend(x, y, c, 255)
	} else if depth > -0.5 {
		p.blend(x, y, c, uint32((depth+0.5)*255))
	}
}

// ring paints what lies between two distances from a point.
func (p *Painter) ring(center geom.Point, inner, outer float64, c color.NRGBA) {
	if c.A == 0 {
		return
	}
	area := pixelsOf(geom.Around(center, outer+0.5)).Intersect(p.clip)
	p.unspent += area.Dx() * area.Dy()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		dy := float64(y) + 0.5 - center.Y
		for x := area.Min.X; x < area.Max.X; x++ {
			dx := float64(x) + 0.5 - center.X
			distance := plane.Pt(dx, dy).Length()
			if dx < -1 && distance < inner-1 {
				x += int(-2*dx) - 1 // across the hole
				continue
			}
			depth := outer - distance
			if distance-inner < depth { // min is slower, since it allows for NaN
				depth = distance - inner
			}
			p.shade(x, y, c, depth)
		}
	}
}

// segment paints what lies within halfWidth of the segment from a to b. It visits
// only the pixels near the line, where a general rasterizer would sweep its
// whole box, and long trails are most of a frame.
func (p *Painter) segment(a, b geom.Point, halfWidth float64, c color.NRGBA) {
	if c.A == 0 {
		return
	}
	reach := halfWidth + 0.5
	area := pixelsOf(plane.Grow(plane.Bounds(a, b), reach)).Intersect(p.clip)
	length := max(b.Sub(a).Length(), 1e-9)
	direction := b.Sub(a).Scale(1 / length)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		dy := float64(y) + 0.5 - a.Y
		left, right := area.Min.X, area.Max.X
		if math.Abs(direction.Y) > 1e-4 {
			crossing := a.X + dy*direction.X/direction.Y
			spread := reach / math.Abs(direction.Y)
			left = max(left, int(crossing-spread))
			right = min(right, int(crossing+spread)+1)
		}
		p.unspent += max(0, right-left)
		for x := left; x < right; x++ {
			offset := plane.Pt(float64(x)+0.5-a.X, dy)
			along := offset.Dot(direction)
			if along < 0 {
				along = 0
			} else if along > length {
				along = length
			}
			p.shade(x, y, c, halfWidth-offset.Sub(direction.Scale(along)).Length())
		}
	}
}

func (p *Painter) polygon(points []geom.Point, c color.NRGBA) {
	if c.A == 0 || len(points) < 3 {
		return
	}
	area := pixelsOf(p.scaled(plane.Bounds(points...))).Intersect(p.clip)
	if area.Empty() {
		return
	}
	p.polygons.Reset(area.Dx(), area.Dy())
	for i, point := range points {
		x := float32(point.X*p.Scale) - float32(area.Min.X)
		y := float32(point.Y*p.Scale) - float32(area.Min.Y)
		if i == 0 {
			p.polygons.MoveTo(x, y)
		} else {
			p.polygons.LineTo(x, y)
		}
	}
	p.polygons.ClosePath()
	p.mask.Pix = append(p.mask.Pix[:0], make([]uint8, area.Dx()*area.Dy())...)
	p.mask.Stride = area.Dx()
	p.mask.Rect = image.Rectangle{Max: area.Size()}
	p.polygons.Draw(&p.mask, p.mask.Rect, image.Opaque, image.Point{})
	p.stamp(&p.mask, area.Min, false, c)
}

// stamp paints through a mask whose origin is at a pixel, turned a quarter to the left if upward.
func (p *Painter) stamp(mask *image.Alpha, origin image.Point, upward bool, c color.NRGBA) {
	p.unspent += len(mask.Pix)
	for row := range mask.Rect.Dy() {
		for column, coverage := range mask.Pix[row*mask.Stride:][:mask.Rect.Dx()] {
			if coverage == 0 {
				continue
			}
			offset := mask.Rect.Min.Add(image.Pt(column, row))
			if upward {
				offset = image.Pt(offset.Y, -offset.X)
			}
			if at := origin.Add(offset); at.In(p.clip) {
				p.blend(at.X, at.Y, c, uint32(coverage))
			}
		}
	}
}
