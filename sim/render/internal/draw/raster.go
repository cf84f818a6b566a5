package draw

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	fixedpoint "golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// MaxSide is the most pixels that a side of a picture may have.
const MaxSide = 8192

// pixels returns the size of the picture at scale pixels to the unit.
func (p *Picture) pixels(scale float64) image.Point {
	return image.Pt(max(1, int(math.Round(p.Width*scale))), max(1, int(math.Round(p.Height*scale))))
}

// A Raster paints pictures as pixels.
type Raster struct {
	Theme Theme
	Scale float64 // pixels to the unit
	// Spend, if set, is told of the work as it is done, and can stop it with an error.
	Spend func(work int) error
	// Reserve, if set, is told of each large allocation, and can refuse it with an error.
	Reserve func(bytes int) error

	image    *image.RGBA
	clip     image.Rectangle
	painted  int // pixels since the last call of Spend
	backdrop []Item
	blank    []uint8 // the pixels of the backdrop, kept from the second frame on
	polygons vector.Rasterizer
	mask     image.Alpha
	face     *typeface
	sizes    map[float64]font.Face
	glyphs   map[glyphKey]*image.Alpha
}

type glyphKey struct {
	r     rune
	size  float64
	shift int // to the right, in quarters of a pixel
}

// WritePNG writes a picture as a PNG file.
func (r *Raster) WritePNG(w io.Writer, p *Picture) error {
	painted, err := r.Paint(p)
	if err != nil {
		return err
	}
	return png.Encode(w, painted)
}

// Paint returns the pixels of a picture, which stay valid until the next call.
func (r *Raster) Paint(p *Picture) (*image.RGBA, error) {
	const mostKept = 64 << 20 // bytes of backdrop
	area := image.Rectangle{Max: p.pixels(r.Scale)}
	first := r.image == nil || r.image.Rect != area
	if first {
		if err := r.reserve(4 * area.Dx() * area.Dy()); err != nil {
			return nil, err
		}
		r.image, r.blank = image.NewRGBA(area), nil
	}
	if r.blank != nil && slices.EqualFunc(r.backdrop, p.Groups[0].Items, Item.equal) {
		copy(r.image.Pix, r.blank)
	} else {
		paper := r.Theme.NRGBA(scene.Paper)
		pix := r.image.Pix
		for n := copy(pix, []uint8{paper.R, paper.G, paper.B, 255}); n < len(pix); {
			n += copy(pix[n:], pix[:n])
		}
		if err := r.paintGroup(p.Groups[0]); err != nil {
			return nil, err
		}
		if !first && len(pix) <= mostKept {
			r.backdrop, r.blank = p.Groups[0].Items, append(r.blank[:0], pix...)
		}
	}
	for _, g := range p.Groups[1:] {
		if err := r.paintGroup(g); err != nil {
			return nil, err
		}
	}
	return r.image, nil
}

func (r *Raster) paintGroup(g Group) error {
	r.clip = r.image.Rect
	r.clip = r.cover(geom.Box{Min: g.Clip.Min.Scale(r.Scale), Max: g.Clip.Max.Scale(r.Scale)})
	var err error
	for i := range g.Items {
		item := &g.Items[i]
		fill, stroke := r.Theme.NRGBA(item.Fill), r.Theme.NRGBA(item.Stroke)
		at, size, half := item.At.Scale(r.Scale), item.Size*r.Scale, item.Width*r.Scale/2
		switch item.Kind {
		case scene.Circle:
			r.ring(at, math.Inf(-1), size, fill)
			r.ring(at, size-half, size+half, stroke)
		case scene.Text:
			r.text(item, fill)
		default:
			r.polygon(item.Points, fill)
			item.edges(func(a, b geom.Point) {
				if err == nil {
					r.segment(a.Scale(r.Scale), b.Scale(r.Scale), half, stroke)
					err = r.spend()
				}
			})
		}
		if err == nil {
			err = r.spend()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Raster) reserve(bytes int) error {
	if r.Reserve == nil {
		return nil
	}
	return r.Reserve(bytes)
}

// pass counts pixels that an encoder has gone over.
func (r *Raster) pass(pixels int) error {
	r.painted += pixels
	return r.spend()
}

func (r *Raster) spend() error {
	const batch, pixelsPerUnit = 1 << 18, 64
	if r.painted < batch || r.Spend == nil {
		return nil
	}
	work := r.painted / pixelsPerUnit
	r.painted = 0
	return r.Spend(work)
}

// cover returns the pixels within the clip that a box touches.
func (r *Raster) cover(b geom.Box) image.Rectangle {
	return image.Rect(int(math.Floor(b.Min.X)), int(math.Floor(b.Min.Y)), int(math.Ceil(b.Max.X)), int(math.Ceil(b.Max.Y))).Intersect(r.clip)
}

// blend paints a pixel with the given coverage, from 0 to 255.
func (r *Raster) blend(x, y int, c color.NRGBA, coverage uint32) {
	i := y*r.image.Stride + 4*x
	pixel, alpha := r.image.Pix[i:i+3:i+3], coverage*uint32(c.A)
	const whole = 255 * 255
	if alpha == whole {
		pixel[0], pixel[1], pixel[2] = c.R, c.G, c.B
		return
	}
	pixel[0] = uint8((uint32(pixel[0])*(whole-alpha) + uint32(c.R)*alpha + whole/2) / whole)
	pixel[1] = uint8((uint32(pixel[1])*(whole-alpha) + uint32(c.G)*alpha + whole/2) / whole)
	pixel[2] = uint8((uint32(pixel[2])*(whole-alpha) + uint32(c.B)*alpha + whole/2) / whole)
}

// shade paints a pixel whose middle lies the given depth inside an edge.
func (r *Raster) shade(x, y int, c color.NRGBA, depth float64) {
	if depth >= 0.5 {
		r.blend(x, y, c, 255)
	} else if depth > -0.5 {
		r.blend(x, y, c, uint32((depth+0.5)*255))
	}
}

// ring paints what lies between two distances from a point.
func (r *Raster) ring(at geom.Point, inner, outer float64, c color.NRGBA) {
	if c.A == 0 {
		return
	}
	area := r.cover(geom.Around(at, outer+0.5))
	r.painted += area.Dx() * area.Dy()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		dy := float64(y) + 0.5 - at.Y
		for x := area.Min.X; x < area.Max.X; x++ {
			dx := float64(x) + 0.5 - at.X
			distance := pt(dx, dy).Length()
			if dx < -1 && distance < inner-1 {
				x += int(-2*dx) - 1 // across the hole
				continue
			}
			depth := outer - distance
			if distance-inner < depth {
				depth = distance - inner
			}
			r.shade(x, y, c, depth)
		}
	}
}

// segment paints what lies within half of the segment from a to b. It visits
// only the pixels near the line, where a general rasterizer would sweep its
// whole box, and long trails are most of a frame.
func (r *Raster) segment(a, b geom.Point, half float64, c color.NRGBA) {
	if c.A == 0 {
		return
	}
	d, reach := b.Sub(a), half+0.5
	area := r.cover(grow(bounds([]geom.Point{a, b}), reach))
	length := max(d.Length(), 1e-9)
	d = d.Scale(1 / length)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		left, right, dy := area.Min.X, area.Max.X, float64(y)+0.5-a.Y
		if math.Abs(d.Y) > 1e-4 {
			x, spread := a.X+dy*d.X/d.Y, reach/math.Abs(d.Y)
			left, right = max(left, int(x-spread)), min(right, int(x+spread)+1)
		}
		r.painted += max(0, right-left)
		for x := left; x < right; x++ {
			offset := pt(float64(x)+0.5-a.X, dy)
			along := float64(offset.X*d.X) + float64(offset.Y*d.Y)
			if along < 0 {
				along = 0
			} else if along > length {
				along = length
			}
			r.shade(x, y, c, half-offset.Sub(d.Scale(along)).Length())
		}
	}
}

func (r *Raster) polygon(points []geom.Point, c color.NRGBA) {
	if c.A == 0 || len(points) < 3 {
		return
	}
	b := bounds(points)
	area := r.cover(geom.Box{Min: b.Min.Scale(r.Scale), Max: b.Max.Scale(r.Scale)})
	if area.Empty() {
		return
	}
	r.polygons.Reset(area.Dx(), area.Dy())
	for i, p := range points {
		x, y := float32(p.X*r.Scale)-float32(area.Min.X), float32(p.Y*r.Scale)-float32(area.Min.Y)
		if i == 0 {
			r.polygons.MoveTo(x, y)
		} else {
			r.polygons.LineTo(x, y)
		}
	}
	r.polygons.ClosePath()
	n := area.Dx() * area.Dy()
	r.mask = image.Alpha{Pix: slices.Grow(r.mask.Pix[:0], n)[:n], Stride: area.Dx(), Rect: image.Rectangle{Max: area.Size()}}
	clear(r.mask.Pix)
	r.polygons.Draw(&r.mask, r.mask.Rect, image.Opaque, image.Point{})
	r.stamp(&r.mask, area.Min, false, c)
}

// stamp paints through a mask whose origin is at a pixel, turned a quarter to the left if asked.
func (r *Raster) stamp(mask *image.Alpha, origin image.Point, upward bool, c color.NRGBA) {
	r.painted += len(mask.Pix)
	for row := range mask.Rect.Dy() {
		for column, coverage := range mask.Pix[row*mask.Stride:][:mask.Rect.Dx()] {
			if coverage == 0 {
				continue
			}
			at := mask.Rect.Min.Add(image.Pt(column, row))
			if upward {
				at = image.Pt(at.Y, -at.X)
			}
			if at = at.Add(origin); at.In(r.clip) {
				r.blend(at.X, at.Y, c, uint32(coverage))
			}
		}
	}
}

func (r *Raster) text(item *Item, c color.NRGBA) {
	if r.face == nil {
		r.face, r.sizes, r.glyphs = newTypeface(), map[float64]font.Face{}, map[glyphKey]*image.Alpha{}
	}
	toward := pt(1, 0)
	if item.Align == Upward {
		toward = pt(0, -1)
	}
	along := -item.Width * [...]float64{Middle: 0.5, Start: 0, End: 1, Upward: 0.5}[item.Align]
	// Rounding the start by itself keeps a moving label's letters from jostling.
	start := turned(item.At.Scale(r.Scale), toward, r.Scale, along, baseline*item.Size)
	start, along = pt(math.Round(start.X), math.Round(start.Y)), 0
	size := item.Size * r.Scale
	for _, letter := range item.Text {
		at := start.Add(toward.Scale(math.Floor(along)))
		r.stamp(r.glyph(glyphKey{letter, size, int(4*along) % 4}), image.Pt(int(at.X), int(at.Y)), item.Align == Upward, c)
		along += r.face.advance(letter) * size
	}
}

func (r *Raster) glyph(key glyphKey) *image.Alpha {
	size := key.size
	if r.glyphs[key] == nil {
		if r.sizes[size] == nil {
			r.sizes[size], _ = opentype.NewFace(r.face.font, &opentype.FaceOptions{Size: size, DPI: 72}) // never fails
		}
		area, mask, _, _, _ := r.sizes[size].Glyph(fixedpoint.Point26_6{X: fixedpoint.Int26_6(16 * key.shift)}, key.r)
		glyph := image.NewAlpha(area)
		if alpha, ok := mask.(*image.Alpha); ok {
			copy(glyph.Pix, alpha.Pix)
		}
		r.glyphs[key] = glyph
	}
	return r.glyphs[key]
}
