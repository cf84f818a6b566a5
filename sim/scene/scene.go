// Package scene says what a picture of a world shows, in the game's own coordinates.
//
// A game's [Look] fills a [Scene] with shapes, and package render draws it.
package scene

import (
	"cmp"
	"fmt"
	"strings"

	"simrepl/sim/geom"
)

// Past these limits a scene is thinned, with a note.
const (
	MaxShapes = 20000
	MaxPanels = 48
)

// Crowd is how many shapes a layer can have before labels, arrows and faces would hide more than they tell.
const Crowd = 40

// A Scene is what one frame shows. The zero value is empty.
type Scene struct {
	Title       string   // top left
	Status      string   // top right
	Caption     string   // under the panels
	Key         []Shape  // marks whose labels say what they mean; shown above the panels
	Field       geom.Box // what each panel shows
	YUp         bool
	Panels      []Panel // none means one plain panel
	PanelPlural string  // what a note calls the panels, if not "panels"
	Notable     []int   // the bodies that keep their labels in a crowd
	OutOfView   int     // how many bodies were left out for being outside the Field

	layers      [LayerCount]layer
	offered     int // shapes that were added
	kept        int // those of them that are still in the layers
	extraPanels int // those past MaxPanels
}

// A Panel is one of several fields shown side by side.
type Panel struct {
	Title, Note           string
	Color                 Color
	Right, Up, Left, Down Sign
}

// A Sign is a name written along a panel's edge.
type Sign struct {
	Text  string
	Color Color
}

// A Layer orders shapes from back to front. Each is thinned by itself, so a
// crowd in one does not cost another its few shapes.
type Layer uint8

// The layers, from back to front.
const (
	Trails Layer = iota
	Ground       // signs that lie under the bodies
	Still        // bodies and scenery that do not move
	Moving
	Marks  // where events happened
	Custom // the user's own
	LayerCount
)

type layer struct {
	shapes   []Shape
	offered  int
	halvings uint // one shape in 1<<halvings is kept
}

// AddPanel adds a panel, whose index is the number added before it. Panels
// past [MaxPanels] are only counted, and their shapes are left out.
func (s *Scene) AddPanel(p Panel) {
	if len(s.Panels) == MaxPanels {
		s.extraPanels++
		return
	}
	s.Panels = append(s.Panels, p)
}

// Add puts a shape on top of a layer. Past [MaxShapes], the fullest layer is thinned evenly.
func (s *Scene) Add(to Layer, shape Shape) {
	if shape.Panel < 0 || shape.Panel >= max(1, len(s.Panels)) {
		return
	}
	l := &s.layers[to]
	skipped := l.offered&(1<<l.halvings-1) != 0
	l.offered++
	s.offered++
	if skipped {
		return
	}
	l.shapes = append(l.shapes, shape)
	s.kept++
	if s.kept <= MaxShapes {
		return
	}
	fullest := &s.layers[0]
	for i := range s.layers {
		if len(s.layers[i].shapes) > len(fullest.shapes) {
			fullest = &s.layers[i]
		}
	}
	half := (len(fullest.shapes) + 1) / 2
	for i := range half {
		fullest.shapes[i] = fullest.shapes[2*i]
	}
	s.kept -= len(fullest.shapes) - half
	fullest.shapes = fullest.shapes[:half]
	fullest.halvings++
}

// Shapes returns the shapes kept in a layer.
func (s *Scene) Shapes(in Layer) []Shape { return s.layers[in].shapes }

// Len returns the number of shapes kept.
func (s *Scene) Len() int { return s.kept }

// Clear empties the scene and keeps its memory for the next frame.
func (s *Scene) Clear() {
	var empty Scene
	for i := range s.layers {
		empty.layers[i].shapes = s.layers[i].shapes[:0]
	}
	*s = empty
}

// Note says what is left out of a picture that shows so many of the scene's panels, or is "" if nothing is.
func (s *Scene) Note(panelsShown int) string {
	var notes []string
	if s.offered > s.kept {
		notes = append(notes, fmt.Sprintf("showing %d of %d shapes", s.kept, s.offered))
	}
	if panels := len(s.Panels) + s.extraPanels; panels > panelsShown {
		notes = append(notes, fmt.Sprintf("showing %d of %d %s", panelsShown, panels, cmp.Or(s.PanelPlural, "panels")))
	}
	if s.OutOfView > 0 {
		notes = append(notes, fmt.Sprintf("%d out of view", s.OutOfView))
	}
	return strings.Join(notes, ", ")
}

// Thinned is the part of the Note that tells of the limits on shapes and panels.
func (s Scene) Thinned() string {
	s.OutOfView = 0
	return s.Note(len(s.Panels))
}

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
	Panel   int
	At      geom.Point
	Radius  float64
	Points  []geom.Point // not copied
	Heading geom.Point   // the direction of an arrow beside the shape, if it is not zero
	Label   string       // names the shape; for Text it is the text
	Body    int          // the [Number] by which a viewer can ask about the shape, or 0

	// Face is drawn inside a Circle that has the room. It looks to the right, and turns with any Heading.
	// Its circles, polygons and lines are measured in radii from the middle, with y pointing down.
	Face  []Shape
	Width float64 // of the stroke of a part of a Face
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

// NewMark returns the shape for a symbol.
func NewMark(symbol Symbol, panel int, at geom.Point, stroke, fill Color) Shape {
	return Shape{Kind: Mark, Symbol: symbol, Panel: panel, At: at, Stroke: stroke, Fill: fill}
}

// Hit returns the mark for a place where two things met.
func Hit(panel int, at geom.Point) Shape { return NewMark(Burst, panel, at, Red, Yellow) }

// Corners returns the outline of a box.
func Corners(b geom.Box) []geom.Point {
	return []geom.Point{b.Min, {X: b.Max.X, Y: b.Min.Y}, b.Max, {X: b.Min.X, Y: b.Max.Y}}
}
