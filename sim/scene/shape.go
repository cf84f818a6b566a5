package scene

import "simrepl/sim/geom"

// A Kind says what a [Shape] is.
type Kind uint8

// The kinds, with the fields that give their geometry.
const (
	Circle  Kind = iota // At, Radius
	Polygon             // Points, moved by At
	Line                // Points, moved by At
	Text                // At
	Mark                // At, Symbol
)

// A Shape is one thing in a scene.
type Shape struct {
	Kind    Kind
	Symbol  Symbol // for a Mark; for other kinds, what stands in when they are too small to see
	Resting bool   // keeps the Heading for the Face, but draws no arrow
	Stroke  Color
	Fill    Color
	Face    *Face // drawn inside a Circle that has the room
	Panel   int
	At      geom.Point
	Radius  float64
	Points  []geom.Point // not copied
	Heading geom.Point   // the direction of an arrow beside the shape, if it is not zero
	Label   string       // names the shape; for Text it is the text
	Body    int          // the [Number] by which a viewer can ask about the shape, or 0
}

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

// A Face is a drawing inside a circle.
type Face struct {
	Turns bool // it is drawn looking to the right, and turns to look along its shape's Heading
	Parts []FacePart
}

// A FacePart is a circle, polygon or line of a face. Its lengths are in radii
// of the face, from the middle, with y pointing down.
type FacePart struct {
	Kind         Kind
	At           geom.Point   // of a Circle
	Radius       float64      // of a Circle
	Points       []geom.Point // of a Polygon or Line
	Stroke, Fill Color
	Width        float64 // of the stroke
}

// Hit returns the mark for a place where two things met.
func Hit(panel int, at geom.Point) Shape {
	return Shape{Kind: Mark, Symbol: Burst, Panel: panel, At: at, Stroke: Red, Fill: Yellow}
}

// Corners returns the outline of a box.
func Corners(b geom.Box) []geom.Point {
	return []geom.Point{b.Min, {X: b.Max.X, Y: b.Min.Y}, b.Max, {X: b.Min.X, Y: b.Max.Y}}
}
