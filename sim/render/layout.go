package render

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

const (
	em       = 24 // the size of a label; a picture is about 40 high, which reads from the back of a room
	margin   = 0.6 * em
	keyPitch = 5 * em // the width of one entry of the key
)

var deepGray = scene.Gray.In(scene.Deep)

// A Layout makes pictures of the successive frames of one world. It tiles the panels, scales the
// shapes to them, and keeps the labels clear of each other and, from frame to frame, in their places.
type Layout struct {
	Size  geom.Point // of the pictures; if it is zero, each takes its scene's own
	Small bool       // makes labels larger, for a picture of its scene's own size that shares a screen
	Bare  bool       // leaves out the title, status and caption

	widthOf func(rune) float64
	slots   labelSlots
}

// SizeFor returns the size at which labels look right in a picture that is aspect times as wide as high.
func SizeFor(aspect float64) geom.Point {
	const minWidth, minHeight = 900, 1040
	return pt(max(minHeight*aspect, minWidth), max(minHeight, minWidth/aspect))
}

// Picture lays out a scene.
func (l *Layout) Picture(s *scene.Scene) *Picture {
	if l.widthOf == nil {
		l.widthOf = fontWidths()
	}
	room := SizeFor(1.25)
	if len(s.Panels) > 1 {
		room = SizeFor(1.6)
	}
	if l.Small {
		room = room.Scale(0.72)
	}
	top, bottom := 2.7*em, 2.3*em // for the headings
	if l.Bare {
		top, bottom = margin+1.4*em*float64(min(1, len(s.Key))), margin/2
	}
	margins := pt(2*margin, top+bottom)
	panels := max(1, len(s.Panels))
	textSize := em * min(1, 1.4/math.Pow(float64(panels), 0.25)) // smaller among many panels

	tiles := tiling{before: pt(2.3*em, 0.2*em), after: pt(1.1*em, 1.3*em)}
	if len(s.Panels) > 0 {
		tiles = tiling{before: pt(1.5, 2.7).Scale(textSize), after: pt(1.5, 1.6).Scale(textSize)}
	}
	tiles.fit(panels, sizeOf(fieldOf(s)), cmp.Or(l.Size, room).Sub(margins))
	needed := tiles.size().Add(margins)
	size := cmp.Or(l.Size, pt(math.Round(max(needed.X, 24*em)), math.Round(needed.Y)))
	spare := size.Sub(tiles.size())
	area := rect(pt(spare.X, spare.Y+top-bottom).Scale(0.5), tiles.size())

	d := &drawing{scene: s, size: size, em: textSize, widthOf: l.widthOf}
	groups := d.placeAll(tiles.boxes(area.Min, true), &l.slots)
	backdrop := group{clip: geom.Box{Max: size}}
	for i := range d.panels {
		d.addField(&backdrop, &d.panels[i])
		if len(s.Panels) > 0 {
			d.addSigns(&backdrop, i)
		}
	}
	d.addKey(&backdrop, pt(size.X/2, area.Min.Y-1.05*em))
	if !l.Bare {
		// The headings line up with the panels, unless those are narrow.
		area.Min.X += tiles.before.X
		area.Max.X -= tiles.after.X
		if sizeOf(area).X < 20*em {
			area.Min.X, area.Max.X = 2*margin, size.X-2*margin
		}
		d.addHeadings(&groups[len(groups)-1], area)
	}
	title := words.Printable(s.Title + ", " + s.Status)
	return &Picture{Size: size, title: title, groups: slices.Insert(groups, 0, backdrop)}
}

// fieldOf returns a scene's Field, widened where it is too narrow to show anything.
func fieldOf(s *scene.Scene) geom.Box {
	const maxAspect = 6
	side := longerSide(s.Field)
	if side <= 1e-9 || math.IsNaN(side) {
		return geom.Around(s.Field.Min, 1)
	}
	return s.Field.Union(rect(s.Field.Min, pt(side/maxAspect, side/maxAspect)))
}

// A tiling puts equal panels in rows.
type tiling struct {
	before, after         geom.Point // the room left of and above each panel, and right of and below it
	panels, columns, rows int
	panelSize             geom.Point
}

// fit finds the number of columns that gives panels of a shape most of the room.
func (t *tiling) fit(panels int, shape, room geom.Point) {
	t.panels = panels
	best := math.Inf(-1)
	for columns := 1; columns <= panels; columns++ {
		rows := (panels + columns - 1) / columns
		space := pt(room.X/float64(columns), room.Y/float64(rows)).Sub(t.before).Sub(t.after)
		scale := min(space.X/shape.X, space.Y/shape.Y)
		if scale > best || scale == best && rows == t.rows-1 {
			best = scale
			t.columns, t.rows = columns, rows
			t.panelSize = shape.Scale(scale)
		}
	}
}

// span returns the room that so many columns and rows of panels take.
func (t *tiling) span(columns, rows float64) geom.Point {
	pitch := t.panelSize.Add(t.before).Add(t.after)
	return pt(pitch.X*columns, pitch.Y*rows)
}

func (t *tiling) size() geom.Point { return t.span(float64(t.columns), float64(t.rows)) }

// boxes returns where the panels go when the first row starts at origin.
func (t *tiling) boxes(origin geom.Point, centerLastRow bool) (boxes []geom.Box) {
	for i := range t.panels {
		column, row := float64(i%t.columns), i/t.columns
		if centerLastRow && row == t.rows-1 {
			column += float64(t.rows*t.columns-t.panels) / 2
		}
		boxes = append(boxes, rect(origin.Add(t.before).Add(t.span(column, float64(row))), t.panelSize))
	}
	return boxes
}

// heading returns a text from the left, in smaller letters if it would otherwise be cut.
func (d *drawing) heading(text string, at geom.Point, room, size float64) (it item) {
	for _, share := range []float64{1, 0.85, 0.7} {
		it = d.text(text, room, item{at: at, align: fromLeft, size: share * size, fill: scene.Ink})
		if !strings.HasSuffix(it.text, "…") {
			break
		}
	}
	return it
}

// addHeadings adds the title and status above the panels' area, and the caption and any note below it.
func (d *drawing) addHeadings(g *group, area geom.Box) {
	s := d.scene
	width := sizeOf(area).X
	left, right := area.Min.X, area.Max.X
	above, below := area.Min.Y-1.15*em, area.Max.Y+0.9*em
	status := d.text(s.Status, width/2,
		item{at: pt(right, above+0.1*em), align: fromRight, size: 1.2 * em, fill: scene.Ink})
	note := d.text(s.Note(len(s.Panels)), width,
		item{at: pt(right, below), align: fromRight, size: 0.75 * em, fill: deepGray})
	titleRoom := width - max(status.width, 6*em) - em
	if len(s.Key) > 0 {
		titleRoom = max(4*em, (width-keyPitch*float64(len(s.Key)))/2)
	}
	g.add(d.heading(s.Title, pt(left, above), titleRoom, 1.5*em), status)
	g.add(note, d.heading(s.Caption, pt(left, below), width-note.width-em/2, 0.95*em))
}

// addKey adds a row of symbols and their meanings, centred on a point.
func (d *drawing) addKey(g *group, at geom.Point) {
	at.X -= keyPitch * float64(len(d.scene.Key)) / 2
	for _, entry := range d.scene.Key {
		g.addSymbol(&entry, at.Add(pt(em, 0)), 0.85*em*symbols[entry.Symbol].radius)
		style := item{at: at.Add(pt(1.7*em, 0)), align: fromLeft, size: 0.8 * em, fill: deepGray}
		g.add(d.text(entry.Label, keyPitch-1.7*em, style))
		at.X += keyPitch
	}
}

// addField adds a panel's background, grid and outline. The grid of a plain panel is numbered.
func (d *drawing) addField(g *group, p *panel) {
	const maxGridLines = 12
	addNumber := func(value float64, at geom.Point, align alignment, room float64) {
		if len(d.scene.Panels) == 0 {
			text := Number(value + 0) // adding 0 turns -0 into 0
			size := min(0.72*em, room/(0.6*float64(len(text))))
			g.add(d.text(text, 2*room, item{at: at, align: align, size: size, fill: scene.Gray}))
		}
	}
	box := p.clip
	g.add(item{kind: scene.Polygon, points: scene.Corners(box), fill: scene.Field})
	step := roundStep(1.01 * longerSide(p.field) / 5)
	for i := range maxGridLines {
		x := (math.Ceil(p.field.Min.X/step) + float64(i)) * step
		y := (math.Ceil(p.field.Min.Y/step) + float64(i)) * step
		at := p.project(pt(x, y))
		if x <= p.field.Max.X {
			g.add(line(scene.Grid, 1.5, pt(at.X, box.Min.Y), pt(at.X, box.Max.Y)))
			addNumber(x, pt(at.X, box.Max.Y+0.75*em), centered, 3.2*em)
		}
		if y <= p.field.Max.Y {
			g.add(line(scene.Grid, 1.5, pt(box.Min.X, at.Y), pt(box.Max.X, at.Y)))
			addNumber(y, pt(box.Min.X-0.35*em, at.Y), fromRight, 2.4*em)
		}
	}
	g.add(item{kind: scene.Polygon, points: scene.Corners(grow(box, 1)), stroke: scene.Gray.In(scene.Soft), width: 2})
}

// roundStep returns the largest of 1, 2 and 5 times a power of ten that is at most limit.
func roundStep(limit float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(limit))))
	for _, multiple := range []float64{5, 2} {
		if multiple*power <= limit {
			return multiple * power
		}
	}
	return power
}

// addSigns adds a panel's title, and at each edge the name and colour of where it leads.
func (d *drawing) addSigns(g *group, index int) {
	signs := d.scene.Panels[index]
	p := &d.panels[index]
	box := p.clip
	size := sizeOf(box)
	title := d.text(signs.Title, size.X, item{
		at: pt(box.Min.X, box.Min.Y-1.85*d.em), align: fromLeft, size: 1.15 * d.em, fill: signs.Color.In(scene.Deep),
	})
	g.add(title, d.text(signs.Note, size.X-title.width-d.em/2,
		item{at: pt(box.Max.X, box.Min.Y-1.75*d.em), align: fromRight, size: 0.72 * d.em, fill: scene.Gray}))

	addSign := func(sign scene.Sign, outward geom.Point, length float64, align alignment) {
		bar := middle(box).Add(pt(outward.X*(size.X/2+2), outward.Y*(size.Y/2+2)))
		reach := pt(outward.Y, outward.X).Scale(length/2 - 2)
		at := bar.Add(outward.Scale(0.55 * d.em))
		g.add(line(sign.Color.In(scene.Soft), 4, bar.Sub(reach), bar.Add(reach)))
		g.add(d.text(sign.Text, length, item{at: at, align: align, size: 0.75 * d.em, fill: sign.Color.In(scene.Deep)}))
	}
	addSign(signs.Right, pt(1, 0), size.Y, upward)
	addSign(signs.Up, pt(0, -1), size.X, centered)
	addSign(signs.Left, pt(-1, 0), size.Y, upward)
	addSign(signs.Down, pt(0, 1), size.X, centered)

	if index == 0 { // two corners' coordinates show which way the axes point
		addCorner := func(corner, inset geom.Point, align alignment) {
			at := p.project(corner).Add(inset.Scale(d.em))
			g.add(d.text(coordinates(corner), size.X, item{at: at, align: align, size: 0.6 * d.em, fill: scene.Gray}))
		}
		down := math.Copysign(0.6, p.scale.Y)
		addCorner(p.field.Min, pt(0.3, down), fromLeft)
		addCorner(p.field.Max, pt(-0.3, -down), fromRight)
	}
}
