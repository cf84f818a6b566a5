package layout

import (
	"math"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
)

// A viewport maps the field onto one panel.
type viewport struct {
	field, box geom.Box
	origin     geom.Point // where field.Min is in the picture
	scale      geom.Point // Y is negative when y points up
}

func (v *viewport) project(p geom.Point) geom.Point {
	p = p.Sub(v.field.Min)
	return v.origin.Add(plane.Pt(float64(p.X*v.scale.X), float64(p.Y*v.scale.Y)))
}

// direction returns the unit vector in the picture for a heading in the field, or one to the right.
func (v *viewport) direction(heading geom.Point) geom.Point {
	length := math.Hypot(heading.X, heading.Y)
	if length == 0 {
		return plane.Pt(1, 0)
	}
	return plane.Pt(heading.X/length, heading.Y/length*math.Copysign(1, v.scale.Y))
}

// A placer turns the shapes of one frame into items.
type placer struct {
	scene  *scene.Scene
	size   geom.Point      // of the picture
	em     float64         // the size of a label
	font   *picture.Font   // nil in a terminal
	views  []viewport      // one a panel
	groups []picture.Group // one a panel
	labels []label         // to be placed once the shapes are
	points []geom.Point    // the block that items' points are cut from, which spares an allocation for each
}

func newPlacer(s *scene.Scene, boxes []geom.Box, size geom.Point, em float64, font *picture.Font) *placer {
	p := &placer{scene: s, size: size, em: em, font: font}
	field := Field(s)
	for _, b := range boxes {
		v := viewport{field: field, box: b, origin: b.Min}
		v.scale = plane.Pt(plane.Size(b).X/plane.Size(field).X, plane.Size(b).Y/plane.Size(field).Y)
		if s.YUp {
			v.origin.Y = b.Max.Y
			v.scale.Y = -v.scale.Y
		}
		p.views = append(p.views, v)
		p.groups = append(p.groups, picture.Group{Clip: b, Items: make([]picture.Item, 0, s.Len()/len(boxes)+8)})
	}
	return p
}

func (p *placer) inTerminal() bool { return p.font == nil }

// placeAll returns a group for each panel, and then one for the labels.
func (p *placer) placeAll(slots *labelSlots) []picture.Group {
	for layer := range scene.LayerCount {
		p.placeLayer(layer)
	}
	return append(p.groups, picture.Group{Clip: geom.Box{Max: p.size}, Items: p.placeLabels(slots)})
}

func (p *placer) placeLayer(layer scene.Layer) {
	shapes := p.scene.Shapes(layer)
	// Symbols and strokes shrink as the crowd grows.
	weight := max(0.2, min(1, math.Pow(scene.Crowd/float64(max(1, len(shapes))), 0.35)))
	named := 0
	for i := range shapes {
		if shapes[i].Label != "" {
			named++
		}
	}
	for i := range shapes {
		s := &shapes[i]
		if s.Panel >= len(p.views) {
			continue
		}
		extent, visible := p.place(s, layer, weight)
		if !visible || s.Label == "" || s.Kind == scene.Text || layer == scene.Trails {
			continue
		}
		if named <= scene.Crowd || slices.Contains(p.scene.Notable, s.Body) {
			p.labels = append(p.labels, label{shape: s, around: extent})
		}
	}
}

// place adds the items of one shape, and returns the box that its label should be near.
func (p *placer) place(s *scene.Shape, layer scene.Layer, weight float64) (extent geom.Box, visible bool) {
	v := &p.views[s.Panel]
	g := &p.groups[s.Panel]
	item := picture.Item{Kind: s.Kind, Stroke: s.Stroke, Fill: s.Fill, Width: max(1, p.em/9*weight), Body: s.Body}
	switch s.Kind {
	case scene.Polygon, scene.Line:
		if len(s.Points) == 0 {
			return extent, false
		}
		item.Points = p.projectPoints(v, s)
		extent = plane.Bounds(item.Points...)
	case scene.Circle:
		item.Size = s.Radius * v.scale.X
		fallthrough
	default:
		item.At = v.project(s.At)
		extent = geom.Around(item.At, item.Size)
	}
	if !extent.Touches(plane.Grow(v.box, p.em/2)) {
		return extent, false
	}

	radius := max(plane.Size(extent).X, plane.Size(extent).Y) / 2
	symbolRadius := symbols[s.Symbol].radius * p.em * weight
	tooSmall := radius < symbolRadius
	if p.inTerminal() {
		tooSmall = s.Symbol != scene.NoSymbol && radius < 1.5
	}
	detailed := !p.inTerminal() && radius < 20*p.em // it may have a face and an arrow

	// In a dense crowd, small shapes read better as plain spots, and paint in half the time.
	if !p.inTerminal() && layer != scene.Custom && weight < 0.5 && radius < p.em/2 && s.Fill != scene.None {
		item.Stroke = scene.None
		if s.Fill.Tone() == scene.Wash {
			item.Fill = s.Fill.In(scene.Soft)
		}
	}
	switch {
	case s.Kind == scene.Text:
		text, width := p.shorten(s.Label, p.size.X)
		g.Add(picture.Item{Kind: scene.Text, Text: text, At: item.At, Size: p.em, Width: width, Fill: s.Stroke})
	case s.Kind == scene.Mark || tooSmall:
		extent = geom.Around(plane.Middle(extent), symbolRadius)
		if p.inTerminal() {
			addGlyph(g, s, plane.Middle(extent), weight < 1)
		} else {
			addSymbol(g, s, plane.Middle(extent), symbolRadius)
		}
	case s.Kind == scene.Circle:
		g.Add(limitCircle(item, v.box))
		if s.Face != nil && detailed && radius >= 0.36*p.em && weight > 0.6 {
			addFace(g, s.Face, item.At, radius, v.direction(s.Heading))
		}
	default:
		if reach := plane.Grow(v.box, 2*p.em); !plane.Within(extent, reach) {
			item.Points = plane.Clip(item.Points, reach, s.Kind == scene.Polygon)
		}
		if len(item.Points) == 0 {
			return extent, false
		}
		if s.Kind == scene.Line {
			item.Width *= 1.25
			midway := item.Points[0].Add(item.Points[len(item.Points)-1]).Scale(0.5)
			extent = geom.Around(midway, item.Width)
		}
		g.Add(item)
	}
	hasArrow := s.Heading != (geom.Point{}) && !s.Resting
	if hasArrow && detailed && weight == 1 && v.box.Contains(plane.Middle(extent)) {
		g.Add(p.arrow(s, extent))
	}
	return extent, true
}

// projectPoints returns a shape's points in the picture. Of many, it drops those too close to the last to matter.
func (p *placer) projectPoints(v *viewport, s *scene.Shape) []geom.Point {
	const blockSize, many = 512, 16
	if cap(p.points)-len(p.points) < len(s.Points) {
		p.points = make([]geom.Point, 0, max(len(s.Points), blockSize))
	}
	start := len(p.points)
	for i, point := range s.Points {
		point = v.project(point.Add(s.At))
		if len(s.Points) > many && i > 0 && i < len(s.Points)-1 {
			if d := point.Sub(p.points[len(p.points)-1]); math.Abs(d.X)+math.Abs(d.Y) < 1 {
				continue
			}
		}
		p.points = append(p.points, point)
	}
	return slices.Clip(p.points[start:])
}

// limitCircle replaces a circle so large that its edge looks straight by one
// that looks the same within the panel and that renderers can handle.
func limitCircle(circle picture.Item, panel geom.Box) picture.Item {
	const maxRadius = 1e5
	if circle.Size > maxRadius {
		away := circle.At.Sub(plane.Middle(panel))
		distance := max(away.Length(), 1)
		depth := min(circle.Size-distance, maxRadius)
		circle.At = plane.Middle(panel).Add(away.Scale((maxRadius - depth) / distance))
		circle.Size = maxRadius
	}
	return circle
}

// shorten returns as much of a label as fits in room, and its width.
func (p *placer) shorten(text string, room float64) (string, float64) {
	if p.inTerminal() {
		text, cells := picture.Shorten(text, room/CellWidth, picture.Cells)
		return text, cells * CellWidth
	}
	text, ems := picture.Shorten(text, room/p.em, p.font.Width)
	return text, ems * p.em
}

// arrow returns the arrowhead that stands just ahead of a shape.
func (p *placer) arrow(s *scene.Shape, extent geom.Box) picture.Item {
	v := &p.views[s.Panel]
	direction := v.direction(s.Heading)
	center := plane.Middle(extent)
	reach := plane.Size(extent).X / 2
	if s.Kind == scene.Polygon && reach > p.em/2 {
		var sum geom.Point
		for _, point := range s.Points {
			sum = sum.Add(v.project(point.Add(s.At)))
		}
		center = sum.Scale(1 / float64(len(s.Points)))
		reach = 0
		for _, point := range s.Points {
			reach = max(reach, v.project(point.Add(s.At)).Sub(center).Dot(direction))
		}
	}
	at := func(along, across float64) geom.Point {
		return plane.Offset(center, direction, reach+along*p.em, across*p.em)
	}
	outline := []geom.Point{at(0.85, 0), at(0.3, 0.26), at(0.42, 0), at(0.3, -0.26)}
	return picture.Item{Kind: scene.Polygon, Fill: s.Stroke, Points: outline}
}
