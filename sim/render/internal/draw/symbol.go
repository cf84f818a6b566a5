package draw

import (
	"math"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// radius returns the symbol's size in ems.
func symbolRadius(s scene.Symbol) float64 {
	return [...]float64{scene.NoSymbol: 0, scene.Dot: 0.2, scene.Block: 0.34, scene.Burst: 0.6, scene.Cross: 0.24, scene.Diamond: 0.3, scene.Ring: 0.22, scene.Target: 0.5}[s]
}

func symbolGlyph(s scene.Symbol) string {
	return [...]string{scene.NoSymbol: "·", scene.Dot: "•", scene.Block: "■", scene.Burst: "*", scene.Cross: "×", scene.Diamond: "◆", scene.Ring: "o", scene.Target: "◎"}[s]
}

// star returns the outline of a star whose inner corners lie at the given share of its radius.
func star(at geom.Point, radius, inner float64, spikes int) []geom.Point {
	points := make([]geom.Point, 2*spikes)
	for i := range points {
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(spikes))
		reach := radius
		if i%2 == 1 {
			reach *= inner
		}
		points[i] = at.Add(pt(sin, -cos).Scale(reach))
	}
	return points
}

func (p *placer) addSymbol(s *scene.Shape, at geom.Point, radius float64, roomy bool) {
	item := Item{Kind: scene.Circle, At: at, Size: radius, Stroke: s.Stroke, Fill: s.Fill, Width: max(0.8, radius/6), Body: s.Body}
	if p.inTerminal() {
		item.Size = 0
		if roomy {
			item.Kind, item.Text, item.Fill, item.Width = scene.Text, symbolGlyph(s.Symbol), s.Stroke, cellWidth
			item.At = clamp(at, p.views[s.Panel].box)
		}
		p.add(s.Panel, item)
		return
	}
	switch s.Symbol {
	case scene.Block:
		item.Kind, item.Points = scene.Polygon, scene.Corners(geom.Around(at, radius))
	case scene.Burst:
		item.Kind, item.Points, item.Width = scene.Polygon, star(at, radius, 0.5, 8), max(0.6, radius/9)
	case scene.Diamond:
		item.Kind, item.Points = scene.Polygon, star(at, radius, 1, 2)
	case scene.Cross:
		c := scene.Corners(geom.Around(at, radius))
		p.add(s.Panel, line(s.Stroke, radius/2, c[0], c[2]))
		item = line(s.Stroke, radius/2, c[1], c[3])
		item.Body = s.Body
	case scene.Ring:
		item.Fill, item.Width = scene.Field, radius/2.2
	case scene.Target:
		p.add(s.Panel, item)
		item.Size, item.Fill = radius*0.45, scene.Field
	}
	p.add(s.Panel, item)
}

// addFace draws within the circle, so that its outline stays the true one.
func (p *placer) addFace(s *scene.Shape, at geom.Point, radius float64, toward geom.Point) {
	if !s.Face.Turns {
		toward = pt(1, 0)
	}
	upright := math.Copysign(1, toward.X)
	spot := func(q geom.Point) geom.Point { return turned(at, toward, radius, q.X, q.Y*upright) }
	for _, part := range s.Face.Parts {
		item := Item{Kind: part.Kind, At: spot(part.At), Size: part.Radius * radius, Stroke: part.Stroke, Fill: part.Fill, Width: part.Width * radius}
		for _, q := range part.Points {
			item.Points = append(item.Points, spot(q))
		}
		p.add(s.Panel, item)
	}
}

func shownField(s *scene.Scene) geom.Box {
	const longest = 6 // times the shorter side
	f := s.Field
	size := f.Max.Sub(f.Min)
	side := max(size.X, size.Y)
	if !(side > 1e-9) {
		return geom.Around(f.Min, 1)
	}
	f.Max.X = max(f.Max.X, f.Min.X+side/longest)
	f.Max.Y = max(f.Max.Y, f.Min.Y+side/longest)
	return f
}
