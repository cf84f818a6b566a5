package layout

import (
	"math"
	"strconv"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
)

// keyPitch is the width of one entry of the key.
const keyPitch = 5 * em

var deepGray = scene.Gray.In(scene.Deep)

// A textStyle says how a text is set.
type textStyle struct {
	align picture.Align
	size  float64
	color scene.Color
}

// text returns an item for as much of a text as fits in room.
func (l *Layout) text(text string, at geom.Point, room float64, style textStyle) picture.Item {
	text, ems := picture.Shorten(text, room/style.size, l.font.Width)
	return picture.Item{
		Kind: scene.Text, Text: text, At: at, Width: ems * style.size,
		Align: style.align, Size: style.size, Fill: style.color,
	}
}

// heading returns an item for a text, in smaller letters if it would otherwise be cut.
func (l *Layout) heading(text string, at geom.Point, room, size float64) (item picture.Item) {
	for _, share := range []float64{1, 0.85, 0.7} {
		item = l.text(text, at, room, textStyle{align: picture.Start, size: share * size, color: scene.Ink})
		if !strings.HasSuffix(item.Text, "…") {
			break
		}
	}
	return item
}

// addHeadings adds the title and status above the panels' area, and the caption and any note below it.
func (l *Layout) addHeadings(g *picture.Group, s *scene.Scene, area geom.Box) {
	width := plane.Size(area).X
	above := area.Min.Y - 1.15*em
	status := l.text(s.Status, plane.Pt(area.Max.X, above+0.1*em), width/2,
		textStyle{align: picture.End, size: 1.2 * em, color: scene.Ink})
	room := width - max(status.Width, 6*em) - em
	if len(s.Key) > 0 {
		room = max(4*em, (width-keyPitch*float64(len(s.Key)))/2)
	}
	title := l.heading(s.Title, plane.Pt(area.Min.X, above), room, 1.5*em)

	below := area.Max.Y + 0.9*em
	note := l.text(s.Note(len(s.Panels)), plane.Pt(area.Max.X, below), width,
		textStyle{align: picture.End, size: 0.75 * em, color: deepGray})
	caption := l.heading(s.Caption, plane.Pt(area.Min.X, below), width-note.Width-em/2, 0.95*em)
	g.Add(title, status, note, caption)
}

// addKey adds a row of symbols and their meanings, centred on a point.
func (l *Layout) addKey(g *picture.Group, key []scene.Shape, at geom.Point) {
	style := textStyle{align: picture.Start, size: 0.8 * em, color: deepGray}
	at.X -= keyPitch * float64(len(key)) / 2
	for _, entry := range key {
		addSymbol(g, &entry, at.Add(plane.Pt(em, 0)), 0.85*em*symbols[entry.Symbol].radius)
		g.Add(l.text(entry.Label, at.Add(plane.Pt(1.7*em, 0)), keyPitch-1.7*em, style))
		at.X += keyPitch
	}
}

// addField adds a panel's background, grid and outline.
func (l *Layout) addField(g *picture.Group, v viewport, numbered bool) {
	const maxGridLines = 12
	addNumber := func(value float64, at geom.Point, align picture.Align, room float64) {
		if numbered {
			text := Number(value + 0) // adding 0 turns -0 into 0
			size := min(0.72*em, room/(0.6*float64(len(text))))
			g.Add(l.text(text, at, 2*room, textStyle{align: align, size: size, color: scene.Gray}))
		}
	}
	g.Add(picture.Item{Kind: scene.Polygon, Points: scene.Corners(v.box), Fill: scene.Field})
	step := roundStep(max(plane.Size(v.field).X, plane.Size(v.field).Y) / 5)
	for i := range maxGridLines {
		x := (math.Ceil(v.field.Min.X/step) + float64(i)) * step
		y := (math.Ceil(v.field.Min.Y/step) + float64(i)) * step
		at := v.project(plane.Pt(x, y))
		if x <= v.field.Max.X {
			g.Add(picture.Line(scene.Grid, 1.5, plane.Pt(at.X, v.box.Min.Y), plane.Pt(at.X, v.box.Max.Y)))
			addNumber(x, plane.Pt(at.X, v.box.Max.Y+0.75*em), picture.Middle, 3.2*em)
		}
		if y <= v.field.Max.Y {
			g.Add(picture.Line(scene.Grid, 1.5, plane.Pt(v.box.Min.X, at.Y), plane.Pt(v.box.Max.X, at.Y)))
			addNumber(y, plane.Pt(v.box.Min.X-0.35*em, at.Y), picture.End, 2.4*em)
		}
	}
	outline := scene.Corners(plane.Grow(v.box, 1))
	g.Add(picture.Item{Kind: scene.Polygon, Points: outline, Stroke: scene.Gray.In(scene.Soft), Width: 2})
}

// roundStep returns the largest of 1, 2 and 5 times a power of ten that is at most about limit.
func roundStep(limit float64) float64 {
	limit *= 1.01
	power := math.Pow10(int(math.Floor(math.Log10(limit))))
	for _, multiple := range []float64{5, 2} {
		if multiple*power <= limit {
			return multiple * power
		}
	}
	return power
}

// addCorners writes the coordinates of two corners of a panel, which show which way the axes point.
func (l *Layout) addCorners(g *picture.Group, v viewport, textSize float64) {
	inset := plane.Pt(0.3, 0.6).Scale(textSize)
	room := plane.Size(v.box).X
	style := textStyle{align: picture.Start, size: 0.6 * textSize, color: scene.Gray}
	g.Add(l.text(Coordinates(v.field.Min), v.project(v.field.Min).Add(inset), room, style))
	style.align = picture.End
	g.Add(l.text(Coordinates(v.field.Max), v.project(v.field.Max).Sub(inset), room, style))
}

// Number returns x as pictures write it, with at most six digits.
func Number(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }

// Coordinates returns p as pictures write it.
func Coordinates(p geom.Point) string { return Number(p.X) + "," + Number(p.Y) }

// addSigns adds a panel's title, and at each edge the name and colour of where it leads.
func (l *Layout) addSigns(g *picture.Group, panel scene.Panel, b geom.Box, textSize float64) {
	size := plane.Size(b)
	title := l.text(panel.Title, plane.Pt(b.Min.X, b.Min.Y-1.85*textSize), size.X,
		textStyle{align: picture.Start, size: 1.15 * textSize, color: panel.Color.In(scene.Deep)})
	note := l.text(panel.Note, plane.Pt(b.Max.X, b.Min.Y-1.75*textSize), size.X-title.Width-textSize/2,
		textStyle{align: picture.End, size: 0.72 * textSize, color: scene.Gray})
	g.Add(title, note)

	addSign := func(sign scene.Sign, at, outward geom.Point) {
		style := textStyle{align: picture.Middle, size: 0.75 * textSize, color: sign.Color.In(scene.Deep)}
		length := size.X
		reach := plane.Pt(length/2-2, 0)
		if outward.X != 0 {
			style.align = picture.Upward
			length = size.Y
			reach = plane.Pt(0, length/2-2)
		}
		bar := at.Add(outward.Scale(2))
		g.Add(picture.Line(sign.Color.In(scene.Soft), 4, bar.Sub(reach), bar.Add(reach)))
		g.Add(l.text(sign.Text, at.Add(outward.Scale(0.55*textSize+2)), length, style))
	}
	middle := plane.Middle(b)
	addSign(panel.Right, plane.Pt(b.Max.X, middle.Y), plane.Pt(1, 0))
	addSign(panel.Up, plane.Pt(middle.X, b.Min.Y), plane.Pt(0, -1))
	addSign(panel.Left, plane.Pt(b.Min.X, middle.Y), plane.Pt(-1, 0))
	addSign(panel.Down, plane.Pt(middle.X, b.Max.Y), plane.Pt(0, 1))
}
