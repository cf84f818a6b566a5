// Package draw turns a scene of shapes into pictures.
//
// A [Scene] is in a game's own coordinates. A [Layout] tiles its panels, keeps
// its labels clear of each other and gives a [Picture]: a flat list of circles,
// polygons, lines and text that the SVG, PNG, GIF and JSON renderers only have
// to copy. A [Terminal] lays the same scene out on character cells.
package draw

import (
	"fmt"
	"strings"

	"simrepl/sim/geom"
)

// Past these limits a scene is thinned, with a note.
const (
	MaxShapes = 20000
	MaxPanels = 48
)

// A Scene is what one frame shows. The zero value is empty.
type Scene struct {
	Title   string   // top left
	Status  string   // top right
	Caption string   // under the panels
	Key     []Shape  // marks whose labels say what they mean; shown above the panels
	Field   geom.Box // what each panel shows
	YUp     bool
	Panels  []Panel // none means one plain panel
	Notable []int   // the bodies that keep their labels in a crowd
	// OutOfView counts the bodies that were left out for being outside the Field.
	OutOfView int

	layers [layerCount]layer
	kept   int
	hidden int // panels past MaxPanels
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
	layerCount
)

// A Kind says what a [Shape] or an [Item] is.
type Kind uint8

// The kinds, with the fields that give their geometry.
const (
	Circle  Kind = iota // At, Radius
	Polygon             // Points, moved by At
	Line                // Points, moved by At
	Text                // At
	Mark                // At, Symbol; a Layout turns it into the other kinds
)

// A Shape is one thing in a scene.
type Shape struct {
	Kind   Kind
	Symbol Symbol // for a Mark; for other kinds, what stands in when they are too small to see
	Face   Face   // drawn inside a Circle that has the room
	Stroke Color
	Fill   Color
	Panel  int
	At     geom.Point
	Radius float64
	Points []geom.Point // not copied
	// Heading is the direction of an arrow beside the shape, if it is not zero.
	Heading geom.Point
	// Resting keeps the Heading for the face, but draws no arrow.
	Resting bool
	// Label names the shape; for Text it is the text.
	Label string
	// Body is a positive number by which a viewer can ask about the shape, or 0.
	Body int
}

type layer struct {
	shapes  []Shape
	offered int
	shift   uint // one shape in 1<<shift is kept
}

// AddPanel adds a panel, whose index is the number added before it. Shapes on
// panels past [MaxPanels] are left out.
func (s *Scene) AddPanel(p Panel) {
	if len(s.Panels) == MaxPanels {
		s.hidden++
		return
	}
	s.Panels = append(s.Panels, p)
}

// Add puts a shape on top of a layer. Past [MaxShapes], the fullest layer is
// thinned evenly.
func (s *Scene) Add(to Layer, shape Shape) {
	if shape.Panel < 0 || shape.Panel >= max(1, len(s.Panels)) {
		return
	}
	l := &s.layers[to]
	l.offered++
	if (l.offered-1)&(1<<l.shift-1) != 0 {
		return
	}
	l.shapes = append(l.shapes, shape)
	if s.kept++; s.kept > MaxShapes {
		s.thin()
	}
}

func (s *Scene) thin() {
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
	fullest.shift++
}

// Shapes returns the shapes kept in a layer.
func (s *Scene) Shapes(in Layer) []Shape { return s.layers[in].shapes }

// Len returns the number of shapes kept.
func (s *Scene) Len() int { return s.kept }

// Clear empties the scene and keeps its memory for the next frame.
func (s *Scene) Clear() {
	empty := Scene{Panels: s.Panels[:0]}
	for i := range s.layers {
		empty.layers[i].shapes = s.layers[i].shapes[:0]
	}
	*s = empty
}

// Thinned says what was left out for being past a limit, or is "" if nothing was.
func (s *Scene) Thinned() string { return strings.Join(s.thinned(len(s.Panels)), ", ") }

// Note says all that a picture of the scene leaves out.
func (s *Scene) Note() string { return s.note(len(s.Panels)) }

func (s *Scene) note(panelsShown int) string {
	notes := s.thinned(panelsShown)
	if s.OutOfView > 0 {
		notes = append(notes, fmt.Sprintf("%d out of view", s.OutOfView))
	}
	return strings.Join(notes, ", ")
}

func (s *Scene) thinned(panelsShown int) (notes []string) {
	offered := 0
	for i := range s.layers {
		offered += s.layers[i].offered
	}
	if offered > s.kept {
		notes = append(notes, fmt.Sprintf("showing %d of %d shapes", s.kept, offered))
	}
	if all := len(s.Panels) + s.hidden; all > panelsShown {
		notes = append(notes, fmt.Sprintf("showing %d of %d boards", panelsShown, all))
	}
	return notes
}

// field returns Field, widened where it is too narrow to show anything.
func (s *Scene) field() geom.Box {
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
