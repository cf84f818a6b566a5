package layout

import (
	"math"

	"simrepl/sim/geom"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
)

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

// Glyph returns the character that stands for a symbol in a terminal.
func Glyph(s scene.Symbol) string { return symbols[s].glyph }

// addGlyph is addSymbol for a terminal. In a crowd, a symbol is a single dot.
func addGlyph(g *picture.Group, s *scene.Shape, at geom.Point, crowded bool) {
	if crowded {
		g.Add(picture.Item{Kind: scene.Circle, At: at, Stroke: s.Stroke, Fill: s.Fill})
		return
	}
	at = plane.Clamp(at, g.Clip)
	g.Add(picture.Item{Kind: scene.Text, Text: Glyph(s.Symbol), At: at, Fill: s.Stroke, Width: CellWidth})
}

func addSymbol(g *picture.Group, s *scene.Shape, at geom.Point, radius float64) {
	item := picture.Item{
		Kind: scene.Circle, At: at, Size: radius,
		Stroke: s.Stroke, Fill: s.Fill, Width: max(0.8, radius/6), Body: s.Body,
	}
	switch s.Symbol {
	case scene.Block:
		item.Kind = scene.Polygon
		item.Points = scene.Corners(geom.Around(at, radius))
	case scene.Burst:
		item.Kind = scene.Polygon
		item.Points = star(at, radius, radius/2, 8)
		item.Width = max(0.6, radius/9)
	case scene.Diamond:
		item.Kind = scene.Polygon
		item.Points = star(at, radius, radius, 2)
	case scene.Cross:
		corners := scene.Corners(geom.Around(at, radius))
		g.Add(picture.Line(s.Stroke, radius/2, corners[0], corners[2]))
		item = picture.Line(s.Stroke, radius/2, corners[1], corners[3])
		item.Body = s.Body
	case scene.Ring:
		item.Fill = scene.Field
		item.Width = radius / 2.2
	case scene.Target:
		g.Add(item)
		item.Size = radius * 0.45
		item.Fill = scene.Field
	}
	g.Add(item)
}

// star returns an outline whose corners lie in turn at an outer and an inner distance from a point.
func star(at geom.Point, outer, inner float64, spikes int) []geom.Point {
	points := make([]geom.Point, 2*spikes)
	for i := range points {
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(spikes))
		reach := outer
		if i%2 == 1 {
			reach = inner
		}
		points[i] = at.Add(plane.Pt(sin, -cos).Scale(reach))
	}
	return points
}

func addFace(g *picture.Group, face *scene.Face, center geom.Point, radius float64, direction geom.Point) {
	if !face.Turns {
		direction = plane.Pt(1, 0)
	}
	upright := math.Copysign(1, direction.X) // a face that looks left is mirrored
	project := func(p geom.Point) geom.Point {
		return plane.Offset(center, direction, p.X*radius, p.Y*upright*radius)
	}
	for _, part := range face.Parts {
		item := picture.Item{
			Kind: part.Kind, At: project(part.At), Size: part.Radius * radius,
			Stroke: part.Stroke, Fill: part.Fill, Width: part.Width * radius,
		}
		for _, p := range part.Points {
			item.Points = append(item.Points, project(p))
		}
		g.Add(item)
	}
}
