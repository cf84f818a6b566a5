package draw

import (
	"math"

	"simrepl/sim/geom"
)

// A Symbol is a sign of fixed size. Symbols differ in outline, so colour is never the only clue.
type Symbol uint8

// The symbols.
const (
	NoSymbol Symbol = iota
	Dot
	Block
	Burst
	Cross
	Diamond
	Ring
	Target
)

// radius returns the symbol's size in ems.
func (s Symbol) radius() float64 {
	return [...]float64{NoSymbol: 0, Dot: 0.2, Block: 0.34, Burst: 0.6, Cross: 0.24, Diamond: 0.3, Ring: 0.22, Target: 0.5}[s]
}

func (s Symbol) glyph() string {
	return [...]string{NoSymbol: "·", Dot: "•", Block: "■", Burst: "*", Cross: "×", Diamond: "◆", Ring: "o", Target: "◎"}[s]
}

// Hit returns the mark for a place where two things met.
func Hit(panel int, at geom.Point) Shape {
	return Shape{Kind: Mark, Symbol: Burst, Panel: panel, At: at, Stroke: Red, Fill: Yellow}
}

// A Face says what a circle is a picture of.
type Face uint8

// The faces.
const (
	NoFace Face = iota
	BirdFace
	PigFace
	PoppedFace
)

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

func (p *placer) addSymbol(s *Shape, at geom.Point, radius float64, roomy bool) {
	item := Item{Kind: Circle, At: at, Size: radius, Stroke: s.Stroke, Fill: s.Fill, Width: max(0.8, radius/6), Body: s.Body}
	if p.inTerminal() {
		item.Size = 0
		if roomy {
			item.Kind, item.Text, item.Fill, item.Width = Text, s.Symbol.glyph(), s.Stroke, cellWidth
			item.At = clamp(at, p.views[s.Panel].box)
		}
		p.add(s.Panel, item)
		return
	}
	switch s.Symbol {
	case Block:
		item.Kind, item.Points = Polygon, Corners(geom.Around(at, radius))
	case Burst:
		item.Kind, item.Points, item.Width = Polygon, star(at, radius, 0.5, 8), max(0.6, radius/9)
	case Diamond:
		item.Kind, item.Points = Polygon, star(at, radius, 1, 2)
	case Cross:
		c := Corners(geom.Around(at, radius))
		p.add(s.Panel, line(s.Stroke, radius/2, c[0], c[2]))
		item = line(s.Stroke, radius/2, c[1], c[3])
		item.Body = s.Body
	case Ring:
		item.Fill, item.Width = Field, radius/2.2
	case Target:
		p.add(s.Panel, item)
		item.Size, item.Fill = radius*0.45, Field
	}
	p.add(s.Panel, item)
}

// addFace draws within the circle, so that its outline stays the true one.
func (p *placer) addFace(s *Shape, at geom.Point, radius float64, toward geom.Point) {
	if s.Face != BirdFace {
		toward = pt(1, 0)
	}
	upright := math.Copysign(1, toward.X)
	spot := func(along, down float64) geom.Point { return turned(at, toward, radius, along, down*upright) }
	disc := func(along, down, size float64, fill Color) {
		p.add(s.Panel, Item{Kind: Circle, At: spot(along, down), Size: size * radius, Fill: fill})
	}
	if s.Face == BirdFace {
		beak := []geom.Point{spot(0.98, 0.1), spot(0.3, -0.08), spot(0.3, 0.46)}
		p.add(s.Panel, Item{Kind: Polygon, Points: beak, Fill: Yellow, Stroke: black, Width: radius / 18})
		disc(0.14, -0.36, 0.29, white)
		disc(0.22, -0.34, 0.14, black)
		return
	}
	if s.Face == PoppedFace {
		stroke := func(a, b geom.Point) { p.add(s.Panel, line(s.Stroke, radius/9, a, b)) }
		for _, eye := range [...]float64{-0.38, 0.38} {
			stroke(spot(eye-0.15, -0.38), spot(eye+0.15, -0.08))
			stroke(spot(eye-0.15, -0.08), spot(eye+0.15, -0.38))
		}
		stroke(spot(-0.25, 0.4), spot(0.25, 0.4))
		return
	}
	p.add(s.Panel, line(fixed|0xa6ebcd, 0.56*radius, spot(-0.14, 0.24), spot(0.14, 0.24)))
	for _, side := range [...]float64{-1, 1} {
		disc(0.16*side, 0.24, 0.09, fixed|0x14624b)
		disc(0.45*side, -0.27, 0.2, white)
		disc(0.42*side, -0.26, 0.1, black)
	}
}
