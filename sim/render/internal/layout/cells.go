package layout

import (
	"math"

	"simrepl/sim/geom"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
)

// A character cell holds this many Braille dots, which are about square.
const (
	CellWidth  = 2
	CellHeight = 4
)

// Cells is [Layout] for a terminal, where the unit is a Braille dot.
type Cells struct{ slots labelSlots }

// Picture lays out as many of a scene's panels as fit, and also returns their
// boxes. It leaves room for their borders, and a row above and below them all.
func (c *Cells) Picture(s *scene.Scene, columns, rows int) (*picture.Picture, []geom.Box) {
	const minPanelSide = 6 * CellHeight
	tiles := tiling{before: plane.Pt(CellWidth, CellHeight), after: plane.Pt(CellWidth, CellHeight)}
	if len(s.Panels) > 0 {
		tiles.before.Y += CellHeight // for a title
		tiles.after.X += CellWidth   // for a gap
	}
	room := plane.Pt(float64(columns*CellWidth), float64((rows-2)*CellHeight))
	for panels := max(1, len(s.Panels)); panels > 0; panels-- {
		tiles.fit(panels, plane.Size(Field(s)), room)
		if max(tiles.panelSize.X, tiles.panelSize.Y) >= minPanelSide {
			break
		}
	}
	tiles.panelSize.X = max(2, math.Floor(tiles.panelSize.X/CellWidth)) * CellWidth
	tiles.panelSize.Y = max(1, math.Floor(tiles.panelSize.Y/CellHeight)) * CellHeight
	size := tiles.size().Add(plane.Pt(0, 2*CellHeight))

	boxes := tiles.boxes(plane.Pt(0, CellHeight), false)
	for i := range boxes {
		boxes[i].Max = boxes[i].Max.Sub(plane.Pt(0.01, 0.01)) // the field's far edges fall on the last dots
	}
	groups := newPlacer(s, boxes, size, CellHeight, nil).placeAll(&c.slots)
	return &picture.Picture{Size: size, Groups: groups}, boxes
}
