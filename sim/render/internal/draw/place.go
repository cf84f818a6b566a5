package draw

import (
	"math"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// A viewport maps the field onto one panel.
type viewport struct {
	field, box geom.Box
	scale      geom.Point // Y is negative when y points up
}

func (v viewport) project(p geom.Point) geom.Point {
	p = p.Sub(v.field.Min)
	origin := v.box.Min
	if v.scale.Y < 0 {
		origin.Y = v.box.Max.Y
	}
	return origin.Add(pt(float64(p.X*v.scale.X), float64(p.Y*v.scale.Y)))
}

// A placer turns the shapes of one frame into items.
type placer struct {
	scene  *scene.Scene
	views  []viewport
	groups []Group // one a panel
	size   geom.Point
	em     float64
	face   *typeface // nil in a terminal, where the unit is a Braille dot
	labels []label
	points []geom.Point // the block that items' points are cut from
}

func newPlacer(s *scene.Scene, boxes []geom.Box, size geom.Point, em float64, face *typeface) *placer {
	p := &placer{scene: s, size: size, em: em, face: face}
	field := shownField(s)
	extent := field.Max.Sub(field.Min)
	for _, b := range boxes {
		scale := pt((b.Max.X-b.Min.X)/extent.X, (b.Max.Y-b.Min.Y)/extent.Y)
		if s.YUp {
			scale.Y = -scale.Y
		}
		p.views = append(p.views, viewport{field, b, scale})
		p.groups = append(p.groups, Group{Clip: b, Items: make([]Item, 0, s.Len()/len(boxes)+8)})
	}
	return p
}

func (p *placer) inTerminal() bool { return p.face == nil }

func (p *placer) add(panel int, item Item) {
	p.groups[panel].Items = append(p.groups[panel].Items, item)
}

func (p *placer) placeShapes() {
	for layer := range scene.LayerCount {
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
			if visible && s.Label != "" && s.Kind != scene.Text && (named <= scene.Crowd || slices.Contains(p.scene.Notable, s.Body)) {
				p.labels = append(p.labels, label{shape: s, around: extent})
			}
		}
	}
}

// place adds the items of one shape, and returns the box that it takes up.
func (p *placer) place(s *scene.Shape, layer scene.Layer, weight float64) (extent geom.Box, visible bool) {
	v := p.views[s.Panel]
	item := Item{Kind: s.Kind, Stroke: s.Stroke, Fill: s.Fill, Width: max(1, p.em/9*weight), Body: s.Body}
	switch s.Kind {
	case scene.Polygon, scene.Line:
		if len(s.Points) == 0 {
			return extent, false
		}
		item.Points = p.projectAll(v, s)
		extent = bounds(item.Points)
	case scene.Circle:
		item.At, item.Size = v.project(s.At), s.Radius*v.scale.X
		extent = geom.Around(item.At, item.Size)
	default:
		item.At = v.project(s.At)
		extent = geom.Around(item.At, 0)
	}
	if !extent.Touches(grow(v.box, p.em/2)) {
		return extent, false
	}

	radius := max(extent.Max.X-extent.Min.X, extent.Max.Y-extent.Min.Y) / 2
	if layer != scene.Custom && weight < 0.5 && radius < p.em/2 && s.Fill != scene.None && !p.inTerminal() {
		// In a throng, small shapes read better as plain spots, and paint in half the time.
		if item.Stroke = scene.None; s.Fill.Tone() == scene.Wash {
			item.Fill = s.Fill.In(scene.Soft)
		}
	}
	switch least := symbolRadius(s.Symbol) * p.em * weight; {
	case s.Kind == scene.Text:
		p.addText(s, item.At)
	case s.Kind == scene.Mark || radius < least && !p.inTerminal() || s.Symbol != scene.NoSymbol && p.inTerminal() && radius < 1.5:
		extent = geom.Around(middle(extent), least)
		p.addSymbol(s, middle(extent), least, weight == 1)
	case s.Kind == scene.Circle:
		p.add(s.Panel, tame(item, v.box))
		if s.Face != nil && !p.inTerminal() && radius >= 0.36*p.em && radius < 20*p.em && weight > 0.6 {
			p.addFace(s, item.At, radius, v.direction(s.Heading))
		}
	default:
		if reach := grow(v.box, 2*p.em); !within(extent, reach) {
			item.Points = clipEdges(item.Points, reach, s.Kind == scene.Polygon)
		}
		if len(item.Points) == 0 {
			return extent, false
		}
		if s.Kind == scene.Line {
			item.Width *= 1.25
			extent = geom.Around(item.Points[0].Add(item.Points[len(item.Points)-1]).Scale(0.5), item.Width)
		}
		p.add(s.Panel, item)
	}
	if s.Heading != (geom.Point{}) && !s.Resting && weight == 1 && !p.inTerminal() && v.box.Contains(middle(extent)) && radius < 20*p.em {
		p.addArrow(s, extent, v.direction(s.Heading))
	}
	return extent, layer != scene.Trails
}

// direction returns the unit vector in the picture for a heading in the field, or one to the right.
func (v viewport) direction(heading geom.Point) geom.Point {
	length := math.Hypot(heading.X, heading.Y)
	if length == 0 {
		return pt(1, 0)
	}
	return pt(heading.X/length, heading.Y/length*math.Copysign(1, v.scale.Y))
}

// projectAll returns a shape's points in the picture, less those too close to the last to matter.
func (p *placer) projectAll(v viewport, s *scene.Shape) []geom.Point {
	if cap(p.points)-len(p.points) < len(s.Points) {
		p.points = make([]geom.Point, 0, max(len(s.Points), 512))
	}
	start := len(p.points)
	for i, point := range s.Points {
		point = v.project(point.Add(s.At))
		if i > 0 && i < len(s.Points)-1 && len(s.Points) > 16 {
			if d := point.Sub(p.points[len(p.points)-1]); math.Abs(d.X)+math.Abs(d.Y) < 1 {
				continue
			}
		}
		p.points = append(p.points, point)
	}
	return p.points[start:len(p.points):len(p.points)]
}

// tame replaces a circle so large that its edge looks straight by one that
// looks the same within the panel and that renderers can handle.
func tame(circle Item, panel geom.Box) Item {
	const largest = 1e5
	if circle.Size > largest {
		away := circle.At.Sub(middle(panel))
		distance := max(away.Length(), 1)
		depth := min(circle.Size-distance, largest)
		circle.At, circle.Size = middle(panel).Add(away.Scale((largest-depth)/distance)), largest
	}
	return circle
}

// measure returns as much of a text as fits in room, and its width.
func (p *placer) measure(text string, size, room float64) (string, float64) {
	if p.inTerminal() {
		text, cells := shorten(text, room/cellWidth, runeCells)
		return text, cells * cellWidth
	}
	text, ems := shorten(text, room/size, p.face.advance)
	return text, ems * size
}

func (p *placer) addText(s *scene.Shape, at geom.Point) {
	text, width := p.measure(s.Label, p.em, p.size.X)
	p.add(s.Panel, Item{Kind: scene.Text, Text: text, At: at, Size: p.em, Width: width, Fill: s.Stroke})
}

func (p *placer) addArrow(s *scene.Shape, extent geom.Box, toward geom.Point) {
	v, centre := p.views[s.Panel], middle(extent)
	reach := (extent.Max.X - extent.Min.X) / 2
	if s.Kind == scene.Polygon && reach > p.em/2 {
		reach = 0
		var sum geom.Point
		for _, point := range s.Points {
			sum = sum.Add(v.project(point.Add(s.At)))
		}
		centre = sum.Scale(1 / float64(len(s.Points)))
		for _, point := range s.Points {
			d := v.project(point.Add(s.At)).Sub(centre)
			reach = max(reach, d.X*toward.X+d.Y*toward.Y)
		}
	}
	at := func(along, across float64) geom.Point {
		return turned(centre, toward, 1, reach+along*p.em, across*p.em)
	}
	p.add(s.Panel, Item{Kind: scene.Polygon, Fill: s.Stroke, Points: []geom.Point{at(0.85, 0), at(0.3, 0.26), at(0.42, 0), at(0.3, -0.26)}})
}

// turned returns the point at (along, across), times scale, in the frame at origin that faces toward.
func turned(origin, toward geom.Point, scale, along, across float64) geom.Point {
	return origin.Add(toward.Scale(along * scale)).Add(pt(-toward.Y, toward.X).Scale(across * scale))
}
