package render

import (
	"math"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// A drawing turns the shapes of one frame into items.
type drawing struct {
	scene    *scene.Scene
	size     geom.Point         // of the picture
	em       float64            // the size of a label
	widthOf  func(rune) float64 // in ems
	terminal bool               // the unit is a Braille dot

	panels []panel
	labels []label // to be placed once the shapes are
}

// A panel is a group that shows the field.
type panel struct {
	group
	field  geom.Box
	origin geom.Point // where field.Min is in the picture
	scale  geom.Point // Y is negative when y points up
}

func (p *panel) project(point geom.Point) geom.Point {
	point = point.Sub(p.field.Min)
	return p.origin.Add(pt(float64(point.X*p.scale.X), float64(point.Y*p.scale.Y)))
}

// outline returns a shape's points in the picture. Of many, it drops those too close to the last to matter.
func (p *panel) outline(s *scene.Shape) []geom.Point {
	const many = 16
	points := make([]geom.Point, 0, len(s.Points))
	for i, point := range s.Points {
		point = p.project(point.Add(s.At))
		if len(s.Points) <= many || i == 0 || i == len(s.Points)-1 || point.Sub(points[len(points)-1]).Length() >= 1 {
			points = append(points, point)
		}
	}
	return points
}

// direction returns the unit vector in the picture for a heading in the field, or one to the right.
func (p *panel) direction(heading geom.Point) geom.Point {
	length := math.Hypot(heading.X, heading.Y)
	if length == 0 {
		return pt(1, 0)
	}
	return pt(heading.X/length, heading.Y/length*math.Copysign(1, p.scale.Y))
}

// text returns an item in the given style, with as much of a text as fits in room.
func (d *drawing) text(text string, room float64, style item) item {
	style.kind = scene.Text
	style.text, style.width = shorten(text, room/style.size, d.widthOf)
	style.width *= style.size
	return style
}

// placeAll returns a group for each panel, in the given boxes, and then one for the labels.
func (d *drawing) placeAll(boxes []geom.Box, slots *labelSlots) (groups []group) {
	field := fieldOf(d.scene)
	for _, box := range boxes {
		p := panel{group: group{clip: box, items: make([]item, 0, d.scene.Len()/len(boxes))}, field: field}
		p.origin = box.Min
		p.scale = pt(sizeOf(box).X/sizeOf(field).X, sizeOf(box).Y/sizeOf(field).Y)
		if d.scene.YUp {
			p.origin.Y = box.Max.Y
			p.scale.Y = -p.scale.Y
		}
		d.panels = append(d.panels, p)
	}
	for layer := range scene.LayerCount {
		d.placeLayer(layer)
	}
	for _, p := range d.panels {
		groups = append(groups, p.group)
	}
	return append(groups, group{clip: geom.Box{Max: d.size}, items: d.placeLabels(slots)})
}

func (d *drawing) placeLayer(layer scene.Layer) {
	shapes := d.scene.Shapes(layer)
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
		if s.Panel >= len(d.panels) {
			continue
		}
		extent, visible := d.place(s, layer, weight)
		labeled := visible && s.Label != "" && s.Kind != scene.Text
		if labeled && (named <= scene.Crowd || slices.Contains(d.scene.Notable, s.Body)) {
			d.labels = append(d.labels, label{shape: s, around: extent})
		}
	}
}

// place adds the items of one shape, and returns the box that its label should be near.
func (d *drawing) place(s *scene.Shape, layer scene.Layer, weight float64) (extent geom.Box, visible bool) {
	p := &d.panels[s.Panel]
	it := item{
		kind: s.Kind, stroke: s.Stroke, fill: s.Fill, width: max(1, d.em/9*weight), body: s.Body,
		at: p.project(s.At), size: s.Radius * p.scale.X,
	}
	if s.Kind == scene.Polygon || s.Kind == scene.Line {
		it.points = p.outline(s)
	}
	extent = it.extent()
	if !extent.Touches(grow(p.clip, d.em/2)) {
		return extent, false
	}

	radius := longerSide(extent) / 2
	symbolRadius := symbols[s.Symbol].radius * d.em * weight
	tooSmall := radius < symbolRadius
	if d.terminal {
		tooSmall = s.Symbol != scene.NoSymbol && radius < 1.5
	}
	detailed := !d.terminal && radius < 20*d.em // it may have a face and an arrow

	// In a dense crowd, small shapes read better as plain spots, and paint in half the time.
	if detailed && layer != scene.Custom && weight < 0.5 && radius < d.em/2 && s.Fill != scene.None {
		it.stroke = scene.None
		if s.Fill.Tone() == scene.Wash {
			it.fill = s.Fill.In(scene.Soft)
		}
	}
	switch {
	case s.Kind == scene.Text:
		p.add(d.text(s.Label, d.size.X, item{at: it.at, size: d.em, fill: s.Stroke}))
	case s.Kind == scene.Mark || tooSmall:
		at := middle(extent)
		extent = geom.Around(at, symbolRadius)
		switch {
		case !d.terminal:
			p.addSymbol(s, at, symbolRadius)
		case weight < 1: // a single dot
			p.add(item{kind: scene.Circle, at: at, stroke: s.Stroke, fill: s.Fill})
		default:
			glyph := symbols[s.Symbol].glyph
			p.add(item{kind: scene.Text, text: glyph, at: clamp(at, p.clip), fill: s.Stroke, width: cellWidth})
		}
	case s.Kind == scene.Circle:
		p.add(limitCircle(it, p.clip))
		if detailed && radius >= 0.36*d.em && weight > 0.6 {
			p.addFace(s.Face, it.at, radius, p.direction(s.Heading))
		}
	default:
		if reach := grow(p.clip, 2*d.em); !within(extent, reach) {
			it.points = clipOutline(it.points, reach, s.Kind == scene.Polygon)
		}
		if len(it.points) == 0 {
			return extent, false
		}
		if s.Kind == scene.Line {
			it.width *= 1.25
			extent = geom.Around(middle(it.extent()), it.width)
		}
		p.add(it)
	}
	if s.Heading != (geom.Point{}) && !s.Resting && detailed && weight == 1 && p.clip.Contains(middle(extent)) {
		p.add(d.arrow(extent, it.points, p.direction(s.Heading), s.Stroke))
	}
	return extent, true
}

// limitCircle replaces a circle so large that its edge looks straight by one
// that looks the same within the panel and that renderers can handle.
func limitCircle(circle item, panel geom.Box) item {
	const maxRadius = 1e5
	if circle.size > maxRadius {
		away := circle.at.Sub(middle(panel))
		distance := max(away.Length(), 1)
		depth := min(circle.size-distance, maxRadius)
		circle.at = middle(panel).Add(away.Scale((maxRadius - depth) / distance))
		circle.size = maxRadius
	}
	return circle
}

// arrow returns the arrowhead that stands just ahead of a shape, which may have an outline.
func (d *drawing) arrow(extent geom.Box, outline []geom.Point, direction geom.Point, color scene.Color) item {
	center := middle(extent)
	reach := sizeOf(extent).X / 2
	if len(outline) > 0 && reach > d.em/2 {
		reach = 0
		for _, point := range outline {
			reach = max(reach, point.Sub(center).Dot(direction))
		}
	}
	at := func(along, across float64) geom.Point {
		return offset(center, direction, reach+along*d.em, across*d.em)
	}
	head := []geom.Point{at(0.85, 0), at(0.3, 0.26), at(0.42, 0), at(0.3, -0.26)}
	return item{kind: scene.Polygon, fill: color, points: head}
}

var symbols = [...]struct {
	radius float64 // in ems
	glyph  string  // in a terminal
}{
	scene.NoSymbol: {radius: 0, glyph: "·"},
	scene.Dot:      {radius: 0.2, glyph: "•"},
	scene.Block:    {radius: 0.34, glyph: "■"},
	scene.Burst:    {radius: 0.6, glyph: "*"},
	scene.Cross:    {radius: 0.24, glyph: "×"},
	scene.Diamond:  {radius: 0.3, glyph: "◆"},
	scene.Ring:     {radius: 0.22, glyph: "o"},
	scene.Target:   {radius: 0.5, glyph: "◎"},
}

func (g *group) addSymbol(s *scene.Shape, at geom.Point, radius float64) {
	it := item{at: at, size: radius, stroke: s.Stroke, fill: s.Fill, width: max(0.8, radius/6), body: s.Body}
	switch s.Symbol {
	case scene.Block:
		it.points = scene.Corners(geom.Around(at, radius))
	case scene.Burst:
		it.points = star(at, radius, radius/2, 8)
		it.width = max(0.6, radius/9)
	case scene.Diamond:
		it.points = star(at, radius, radius, 2)
	case scene.Cross: // an outline with no inside
		corners := scene.Corners(geom.Around(at, radius))
		it.points = []geom.Point{corners[0], corners[2], at, corners[1], corners[3], at}
		it.width = radius / 2
	case scene.Ring:
		it.fill = scene.Field
		it.width = radius / 2.2
	case scene.Target:
		g.add(it)
		it.size = radius * 0.45
		it.fill = scene.Field
	}
	if it.points != nil {
		it.kind = scene.Polygon
	}
	g.add(it)
}

// star returns an outline whose corners lie in turn at an outer and an inner distance from a point.
func star(at geom.Point, outer, inner float64, spikes int) (points []geom.Point) {
	for i := range 2 * spikes {
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(spikes))
		points = append(points, at.Add(pt(sin, -cos).Scale(outer)))
		outer, inner = inner, outer
	}
	return points
}

func (g *group) addFace(face []scene.Shape, center geom.Point, radius float64, direction geom.Point) {
	upright := math.Copysign(1, direction.X) // a face that looks left is mirrored
	project := func(p geom.Point) geom.Point { return offset(center, direction, p.X*radius, p.Y*upright*radius) }
	for _, part := range face {
		it := item{
			kind: part.Kind, at: project(part.At), size: part.Radius * radius,
			stroke: part.Stroke, fill: part.Fill, width: part.Width * radius,
		}
		for _, p := range part.Points {
			it.points = append(it.points, project(p))
		}
		g.add(it)
	}
}
