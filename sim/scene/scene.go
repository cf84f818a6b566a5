// Package scene says what a picture of a world shows, in the game's own coordinates.
//
// A game's [Look] fills a [Scene] with shapes, and the packages under sim/render draw it.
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
	kept        int // shapes in all layers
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
	if skipped {
		return
	}
	l.shapes = append(l.shapes, shape)
	s.kept++
	if s.kept > MaxShapes {
		s.halveFullestLayer()
	}
}

func (s *Scene) halveFullestLayer() {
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
	empty := Scene{Panels: s.Panels[:0]}
	for i := range s.layers {
		empty.layers[i].shapes = s.layers[i].shapes[:0]
	}
	*s = empty
}

// Thinned says what was left out for being past a limit, or is "" if nothing was.
func (s *Scene) Thinned() string { return strings.Join(s.thinned(len(s.Panels)), ", ") }

// Note says all that is left out of a picture that shows so many of the scene's panels.
func (s *Scene) Note(panelsShown int) string {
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
	if panels := len(s.Panels) + s.extraPanels; panels > panelsShown {
		notes = append(notes, fmt.Sprintf("showing %d of %d %s", panelsShown, panels, cmp.Or(s.PanelPlural, "panels")))
	}
	return notes
}
