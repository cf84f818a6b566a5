// Package layout turns a scene into a picture. It tiles the panels, scales the
// shapes to them, and keeps the labels clear of each other.
package layout

import (
	"cmp"
	"math"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

// em is the size of a label. A picture is about 40 of them high, which reads from the back of a room.
const em = 24

const margin = 0.6 * em

// A Layout makes pictures of the successive frames of one world. It remembers
// where labels were, so that they do not hop about.
type Layout struct {
	Size  geom.Point // of the pictures; if it is zero, each takes its scene's own
	Small bool       // makes labels larger, for a picture of its scene's own size that shares a screen
	Bare  bool       // leaves out the title, status and caption

	font  *picture.Font
	slots labelSlots
}

// SizeFor returns the size at which labels look right in a picture that is aspect times as wide as high.
func SizeFor(aspect float64) geom.Point {
	const minWidth, minHeight = 900, 1040
	return plane.Pt(max(minHeight*aspect, minWidth), max(minHeight, minWidth/aspect))
}

// room returns the most space that a scene's picture may take.
func (l *Layout) room(s *scene.Scene) geom.Point {
	size := SizeFor(1.25)
	if len(s.Panels) > 1 {
		size = SizeFor(1.6)
	}
	if l.Small {
		size = size.Scale(0.72)
	}
	return cmp.Or(l.Size, size)
}

// Picture lays out a scene.
func (l *Layout) Picture(s *scene.Scene) *picture.Picture {
	if l.font == nil {
		l.font = picture.NewFont()
	}
	top, bottom := 2.7*em, 2.3*em // the room for the headings
	if l.Bare {
		top = margin + 1.4*em*float64(min(1, len(s.Key)))
		bottom = margin / 2
	}
	margins := plane.Pt(2*margin, top+bottom)
	panels := max(1, len(s.Panels))
	textSize := em * min(1, 1.4/math.Pow(float64(panels), 0.25)) // smaller among many panels

	tiles := tiling{before: plane.Pt(2.3*em, 0.2*em), after: plane.Pt(1.1*em, 1.3*em)}
	if len(s.Panels) > 0 {
		tiles = tiling{before: plane.Pt(1.5, 2.7).Scale(textSize), after: plane.Pt(1.5, 1.6).Scale(textSize)}
	}
	tiles.fit(panels, plane.Size(Field(s)), l.room(s).Sub(margins))
	size := l.Size
	if size == (geom.Point{}) {
		size = tiles.size().Add(margins)
		size = plane.Pt(math.Round(max(size.X, 24*em)), math.Round(size.Y))
	}
	spare := size.Sub(tiles.size())
	area := plane.Rect(plane.Pt(spare.X, spare.Y+top-bottom).Scale(0.5), tiles.size())
	p := newPlacer(s, tiles.boxes(area.Min, true), size, textSize, l.font)

	backdrop := picture.Group{Clip: geom.Box{Max: size}}
	for i, view := range p.views {
		l.addField(&backdrop, view, len(s.Panels) == 0)
		if len(s.Panels) > 0 {
			l.addSigns(&backdrop, s.Panels[i], view.box, textSize)
		}
		if len(s.Panels) > 0 && i == 0 {
			l.addCorners(&backdrop, view, textSize)
		}
	}
	l.addKey(&backdrop, s.Key, plane.Pt(size.X/2, area.Min.Y-1.05*em))
	groups := slices.Insert(p.placeAll(&l.slots), 0, backdrop)
	if !l.Bare {
		// The headings line up with the panels, unless those are narrow.
		area.Min.X += tiles.before.X
		area.Max.X -= tiles.after.X
		if plane.Size(area).X < 20*em {
			area.Min.X = 2 * margin
			area.Max.X = size.X - 2*margin
		}
		l.addHeadings(&groups[len(groups)-1], s, area)
	}
	return &picture.Picture{Size: size, Title: words.Printable(s.Title + ", " + s.Status), Groups: groups}
}

// Field returns the part of the plane that each panel shows: the scene's
// Field, widened where it is too narrow to show anything.
func Field(s *scene.Scene) geom.Box {
	const maxAspect = 6
	field := s.Field
	side := max(plane.Size(field).X, plane.Size(field).Y)
	if side <= 1e-9 || math.IsNaN(side) {
		return geom.Around(field.Min, 1)
	}
	field.Max.X = max(field.Max.X, field.Min.X+side/maxAspect)
	field.Max.Y = max(field.Max.Y, field.Min.Y+side/maxAspect)
	return field
}

// A tiling puts equal panels in rows.
type tiling struct {
	before, after geom.Point // the room left of and above each panel, and right of and below it

	panels, columns, rows int
	panelSize             geom.Point
}

// fit finds the number of columns that gives panels of a shape most of the room.
func (t *tiling) fit(panels int, shape, room geom.Point) {
	t.panels = panels
	best := math.Inf(-1)
	for columns := 1; columns <= panels; columns++ {
		rows := (panels + columns - 1) / columns
		space := plane.Pt(room.X/float64(columns), room.Y/float64(rows)).Sub(t.before).Sub(t.after)
		scale := min(space.X/shape.X, space.Y/shape.Y)
		if scale > best || scale == best && rows == t.rows-1 {
			best = scale
			t.columns, t.rows = columns, rows
			t.panelSize = shape.Scale(scale)
		}
	}
}

// pitch returns the distance from one panel to the next.
func (t *tiling) pitch() geom.Point { return t.panelSize.Add(t.before).Add(t.after) }

func (t *tiling) size() geom.Point {
	return plane.Pt(t.pitch().X*float64(t.columns), t.pitch().Y*float64(t.rows))
}

// boxes returns where the panels go when the first row starts at origin.
func (t *tiling) boxes(origin geom.Point, centerLastRow bool) []geom.Box {
	boxes := make([]geom.Box, t.panels)
	for i := range boxes {
		row := i / t.columns
		column := float64(i % t.columns)
		if centerLastRow && row == t.rows-1 {
			column += float64(t.rows*t.columns-t.panels) / 2
		}
		corner := origin.Add(t.before).Add(plane.Pt(column*t.pitch().X, float64(row)*t.pitch().Y))
		boxes[i] = plane.Rect(corner, t.panelSize)
	}
	return boxes
}
