package draw

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

// em is the size of a label. A picture is about 40 of them high, which reads
// from the back of a room.
const em = 24

// A Layout makes pictures of the successive frames of one world. It remembers
// where labels were, so that they do not hop about.
type Layout struct {
	// Size is the pictures' size in units. If it is zero, each takes its scene's own.
	Size geom.Point
	// Small makes labels larger, for a picture of its scene's own size that shares a screen.
	Small bool
	// Bare leaves out the title, status and caption.
	Bare bool

	face  *typeface
	slots labelSlots
}

// SizeFor returns the size at which labels look right in a picture that is aspect times as wide as high.
func SizeFor(aspect float64) geom.Point {
	const leastWidth, leastHeight = 900, 1040
	return pt(max(leastHeight*aspect, leastWidth), max(leastHeight, leastWidth/aspect))
}

// A tiling puts equal panels in rows.
type tiling struct {
	columns, rows int
	panel         geom.Point // the size of one
	before, after geom.Point // the room around each
}

func (t tiling) pitch() geom.Point { return t.panel.Add(t.before).Add(t.after) }

func (t tiling) size() geom.Point {
	return pt(t.pitch().X*float64(t.columns), t.pitch().Y*float64(t.rows))
}

// tile finds the number of columns that gives n panels most of the room.
func tile(n int, field, room, before, after geom.Point) tiling {
	best, bestScale := tiling{}, math.Inf(-1)
	for columns := 1; columns <= n; columns++ {
		rows := (n + columns - 1) / columns
		scale := min((room.X/float64(columns)-before.X-after.X)/field.X, (room.Y/float64(rows)-before.Y-after.Y)/field.Y)
		if scale > bestScale || scale == bestScale && rows == best.rows-1 {
			best, bestScale = tiling{columns, rows, field.Scale(scale), before, after}, scale
		}
	}
	return best
}

// boxes returns where n panels go when the first row starts at origin. A short last row is centred.
func (t tiling) boxes(n int, origin geom.Point, centred bool) []geom.Box {
	boxes := make([]geom.Box, n)
	for i := range boxes {
		column, row := float64(i%t.columns), i/t.columns
		if centred && row == t.rows-1 {
			column += float64(t.rows*t.columns-n) / 2
		}
		at := origin.Add(t.before).Add(pt(column*t.pitch().X, float64(row)*t.pitch().Y))
		boxes[i] = box(at.X, at.Y, t.panel.X, t.panel.Y)
	}
	return boxes
}

// Picture lays out a scene.
func (l *Layout) Picture(s *scene.Scene) *Picture {
	if l.face == nil {
		l.face = newTypeface()
	}
	size := SizeFor(1.25)
	if len(s.Panels) > 1 {
		size = SizeFor(1.6)
	}
	if l.Small {
		size = size.Scale(0.72)
	}
	size = cmp.Or(l.Size, size)
	const margin = 0.6 * em
	top, bottom := 2.7*em, 2.3*em
	if l.Bare {
		top, bottom = margin+1.4*em*float64(min(1, len(s.Key))), margin/2
	}
	n, field := max(1, len(s.Panels)), shownField(s)
	text := em * min(1, 1.4/math.Pow(float64(n), 0.25)) // smaller among many panels
	before, after := pt(2.3*em, 0.2*em), pt(1.1*em, 1.3*em)
	if len(s.Panels) > 0 {
		before, after = pt(1.5*text, 2.7*text), pt(1.5*text, 1.6*text)
	}
	t := tile(n, field.Max.Sub(field.Min), size.Sub(pt(2*margin, top+bottom)), before, after)
	if l.Size == (geom.Point{}) {
		size = t.size().Add(pt(2*margin, top+bottom))
		size = pt(math.Round(max(size.X, 24*em)), math.Round(size.Y))
	}
	origin := pt(size.X-t.size().X, size.Y-t.size().Y+top-bottom).Scale(0.5)

	p := newPlacer(s, t.boxes(n, origin, true), size, text, l.face)
	backdrop := Group{Clip: box(0, 0, size.X, size.Y)}
	for i, view := range p.views {
		backdrop.Items = l.appendField(backdrop.Items, view, len(s.Panels) == 0)
		if len(s.Panels) > 0 {
			backdrop.Items = l.appendSigns(backdrop.Items, s.Panels[i], view.box, text)
		}
		if i == 0 && len(s.Panels) > 0 { // the corners of one panel show which way the axes point
			backdrop.Items = append(backdrop.Items,
				l.text(coordinates(field.Min), view.project(field.Min).Add(pt(0.3*text, 0.6*text)), Start, 0.6*text, t.panel.X, scene.Gray),
				l.text(coordinates(field.Max), view.project(field.Max).Sub(pt(0.3*text, 0.6*text)), End, 0.6*text, t.panel.X, scene.Gray))
		}
	}
	backdrop.Items = l.appendKey(backdrop.Items, s.Key, pt(size.X/2, origin.Y-1.05*em))
	p.placeShapes()
	front := Group{Clip: backdrop.Clip, Items: p.placeLabels(&l.slots)}
	if !l.Bare {
		left, right := origin.X+before.X, origin.X+t.size().X-after.X
		if right-left < 20*em {
			left, right = 2*margin, size.X-2*margin
		}
		front.Items = l.appendHeadings(front.Items, s, geom.Box{Min: pt(left, origin.Y), Max: pt(right, origin.Y+t.size().Y)})
	}
	groups := append(append([]Group{backdrop}, p.groups...), front)
	return &Picture{Width: size.X, Height: size.Y, Title: words.Printable(s.Title + ", " + s.Status), Groups: groups}
}

// text returns an item for as much of a text as fits in room.
func (l *Layout) text(text string, at geom.Point, align Align, size, room float64, color scene.Color) Item {
	text, width := shorten(text, room/size, l.face.advance)
	return Item{Kind: scene.Text, Text: text, At: at, Align: align, Size: size, Width: width * size, Fill: color}
}

func (l *Layout) appendHeadings(items []Item, s *scene.Scene, around geom.Box) []Item {
	width, y := around.Max.X-around.Min.X, around.Min.Y-1.15*em
	status := l.text(s.Status, pt(around.Max.X, y+0.1*em), End, 1.2*em, width/2, scene.Ink)
	room := width - max(status.Width, 6*em) - em
	if len(s.Key) > 0 {
		room = max(4*em, (width-keyPitch*float64(len(s.Key)))/2)
	}
	title := l.squeezed(s.Title, pt(around.Min.X, y), 1.5*em, room)
	y = around.Max.Y + 0.9*em
	note := l.text(s.Note(len(s.Panels)), pt(around.Max.X, y), End, 0.75*em, width, scene.Gray.In(scene.Deep))
	caption := l.squeezed(s.Caption, pt(around.Min.X, y), 0.95*em, width-note.Width-em/2)
	return append(items, title, status, note, caption)
}

// squeezed returns an item for a heading, in smaller letters if it would otherwise be cut.
func (l *Layout) squeezed(text string, at geom.Point, size, room float64) Item {
	for _, share := range [...]float64{1, 0.85} {
		if item := l.text(text, at, Start, share*size, room, scene.Ink); !strings.HasSuffix(item.Text, "…") {
			return item
		}
	}
	return l.text(text, at, Start, 0.7*size, room, scene.Ink)
}

const keyPitch = 5 * em

// appendKey adds a row of symbols and their meanings, centred on a point.
func (l *Layout) appendKey(items []Item, key []scene.Shape, at geom.Point) []Item {
	p := placer{face: l.face, groups: []Group{{Items: items}}}
	at.X -= keyPitch * float64(len(key)) / 2
	for _, entry := range key {
		word := l.text(entry.Label, at.Add(pt(1.7*em, 0)), Start, 0.8*em, keyPitch-1.7*em, scene.Gray.In(scene.Deep))
		p.addSymbol(&entry, at.Add(pt(em, 0)), 0.85*em*symbolRadius(entry.Symbol), true)
		p.add(0, word)
		at.X += keyPitch
	}
	return p.groups[0].Items
}

// appendField adds a panel's background and grid, with coordinates if asked.
func (l *Layout) appendField(items []Item, v viewport, numbered bool) []Item {
	items = append(items, Item{Kind: scene.Polygon, Points: scene.Corners(v.box), Fill: scene.Field})
	size := v.field.Max.Sub(v.field.Min)
	step := roundStep(max(size.X, size.Y) / 5)
	number := func(value float64, at geom.Point, align Align, room float64) {
		text := strconv.FormatFloat(value+0, 'g', 6, 64) // adding 0 turns -0 into 0
		scale := min(0.72*em, room/(0.6*float64(len(text))))
		if numbered {
			items = append(items, l.text(text, at, align, scale, 2*room, scene.Gray))
		}
	}
	for i := range 12 {
		x, y := (math.Ceil(v.field.Min.X/step)+float64(i))*step, (math.Ceil(v.field.Min.Y/step)+float64(i))*step
		at := v.project(pt(x, y))
		if x <= v.field.Max.X {
			items = append(items, line(scene.Grid, 1.5, pt(at.X, v.box.Min.Y), pt(at.X, v.box.Max.Y)))
			number(x, pt(at.X, v.box.Max.Y+0.75*em), Middle, 3.2*em)
		}
		if y <= v.field.Max.Y {
			items = append(items, line(scene.Grid, 1.5, pt(v.box.Min.X, at.Y), pt(v.box.Max.X, at.Y)))
			number(y, pt(v.box.Min.X-0.35*em, at.Y), End, 2.4*em)
		}
	}
	return append(items, Item{Kind: scene.Polygon, Points: scene.Corners(grow(v.box, 1)), Stroke: scene.Gray.In(scene.Soft), Width: 2})
}

func coordinates(p geom.Point) string {
	return strconv.FormatFloat(p.X, 'g', 6, 64) + "," + strconv.FormatFloat(p.Y, 'g', 6, 64)
}

// roundStep returns the largest of 1, 2 and 5 times a power of ten that is at most about limit.
func roundStep(limit float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(limit * 1.01))))
	for _, multiple := range [...]float64{5, 2} {
		if multiple*power <= limit*1.01 {
			return multiple * power
		}
	}
	return power
}

// appendSigns adds a panel's title, and at each edge the name and colour of where it leads.
func (l *Layout) appendSigns(items []Item, panel scene.Panel, b geom.Box, size float64) []Item {
	extent, mid := b.Max.Sub(b.Min), middle(b)
	title := l.text(panel.Title, pt(b.Min.X, b.Min.Y-1.85*size), Start, 1.15*size, extent.X, panel.Color.In(scene.Deep))
	items = append(items, title, l.text(panel.Note, pt(b.Max.X, b.Min.Y-1.75*size), End, 0.72*size, extent.X-title.Width-size/2, scene.Gray))
	for _, edge := range [...]struct {
		sign         scene.Sign
		at, outwards geom.Point
	}{
		{panel.Right, pt(b.Max.X, mid.Y), pt(1, 0)}, {panel.Up, pt(mid.X, b.Min.Y), pt(0, -1)},
		{panel.Left, pt(b.Min.X, mid.Y), pt(-1, 0)}, {panel.Down, pt(mid.X, b.Max.Y), pt(0, 1)},
	} {
		align, along, length := Middle, pt(1, 0), extent.X
		if edge.outwards.X != 0 {
			align, along, length = Upward, pt(0, 1), extent.Y
		}
		bar, reach := edge.at.Add(edge.outwards.Scale(2)), along.Scale(length/2-2)
		items = append(items,
			line(edge.sign.Color.In(scene.Soft), 4, bar.Sub(reach), bar.Add(reach)),
			l.text(edge.sign.Text, edge.at.Add(edge.outwards.Scale(0.55*size+2)), align, 0.75*size, length, edge.sign.Color.In(scene.Deep)))
	}
	return items
}

func line(color scene.Color, width float64, points ...geom.Point) Item {
	return Item{Kind: scene.Line, Stroke: color, Width: width, Points: points}
}
