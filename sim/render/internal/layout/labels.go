package layout

import (
	"math"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
)

const maxLabels = 3 * scene.Crowd

type label struct {
	shape  *scene.Shape
	around geom.Box // what the shape takes up
}

// A slot is a place for a label: a side of its shape, and a distance from it.
type slot struct {
	side int // an index of sides
	ring int // from 0, the nearest
}

// sides lists where a label may go, best first: inside its shape, then around it.
var sides = [...]geom.Point{
	{}, {Y: -1}, {Y: 1}, {X: 1}, {X: -1}, {X: 1, Y: -1}, {X: -1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1},
}

const rings = 3

// inside is the slot within the shape itself.
var inside = slot{}

// labelSlots remembers where each label was last put.
type labelSlots map[labelKey]slot

type labelKey struct {
	body int
	text string
}

func (l label) key() labelKey { return labelKey{body: l.shape.Body, text: l.shape.Label} }

// A labeler finds room for the labels of one frame.
type labeler struct {
	*placer
	previous labelSlots
	clutter  clutter
	taken    []geom.Box // by text
}

// placeLabels returns the items for the labels that find room. No two overlap,
// each stays in its panel, and they cover as little else as they can.
func (p *placer) placeLabels(slots *labelSlots) []picture.Item {
	if len(p.labels) == 0 {
		return nil
	}
	slices.Reverse(p.labels) // the front layers choose first
	p.labels = p.labels[:min(len(p.labels), maxLabels)]
	room := labeler{placer: p, previous: *slots, clutter: newClutter(p.groups, p.size, p.em), taken: p.textBoxes()}
	*slots = labelSlots{}

	var leaders, items []picture.Item
	for _, l := range p.labels {
		text, width := p.shorten(l.shape.Label, min(12*p.em, 0.8*plane.Size(p.views[l.shape.Panel].box).X))
		size := plane.Pt(width+0.5*p.em, 1.15*p.em)
		if p.inTerminal() {
			size = plane.Pt(width, CellHeight)
		}
		best, box, found := room.bestSlot(l, size)
		if !found || text == "" {
			continue
		}
		(*slots)[l.key()] = best
		room.taken = append(room.taken, box)

		at := plane.Middle(box)
		item := picture.Item{Kind: scene.Text, Text: text, At: at, Size: p.em, Width: width, Fill: l.shape.Stroke}
		if p.inTerminal() {
			items = append(items, item)
			continue
		}
		item.Fill = item.Fill.In(scene.Deep)
		if best.ring > 0 {
			end := plane.Clamp(plane.Middle(l.around), box)
			leaders = append(leaders, picture.Line(item.Fill.In(scene.Soft), p.em/16, plane.Clamp(end, l.around), end))
		}
		if best != inside || l.shape.Fill.Tone() != scene.Wash { // it needs a backing
			reach := plane.Pt(max(0, size.X-size.Y)/2, 0)
			items = append(items, picture.Line(scene.Field.In(scene.Veil), size.Y, at.Sub(reach), at.Add(reach)))
		}
		items = append(items, item)
	}
	return append(leaders, items...)
}

// textBoxes returns the boxes of the text that is in the panels already.
func (p *placer) textBoxes() (boxes []geom.Box) {
	for _, g := range p.groups {
		for i := range g.Items {
			if item := &g.Items[i]; item.Kind == scene.Text && len(boxes) < maxLabels {
				boxes = append(boxes, p.textBox(item.At, plane.Pt(item.Width, p.em)))
			}
		}
	}
	return boxes
}

// textBox returns the box of a size around a point; in a terminal it covers whole cells.
func (p *placer) textBox(at, size geom.Point) geom.Box {
	corner := at.Sub(size.Scale(0.5))
	if p.inTerminal() {
		corner = plane.Pt(math.Round(corner.X/CellWidth)*CellWidth, math.Round(corner.Y/CellHeight)*CellHeight)
	}
	return plane.Rect(corner, size)
}

// bestSlot returns the free slot in which a label of the given size costs least, and its box there.
func (r *labeler) bestSlot(l label, size geom.Point) (best slot, bestBox geom.Box, found bool) {
	const (
		sideCost       = 0.02
		ringCost       = 0.6
		misleadingCost = 1.5
		stickiness     = 0.45 // how much better a slot must be for a label to move there
	)
	last, placedBefore := r.previous[l.key()]
	bestCost := math.Inf(1)
	for i := range rings * len(sides) {
		s := slot{side: i % len(sides), ring: i / len(sides)}
		box, fits := r.slotBox(l, s, size)
		if !fits || r.isTaken(box) {
			continue
		}
		cost := sideCost*float64(s.side) + ringCost*float64(s.ring)
		if s != inside {
			cost += r.clutter.mean(box)
		}
		if cost < bestCost+stickiness && r.misleads(l, box) { // the slow test is only for slots that can win
			cost += misleadingCost
		}
		if placedBefore && s == last {
			cost -= stickiness
		}
		if cost < bestCost {
			best = s
			bestCost = cost
			bestBox = box
			found = true
		}
	}
	return best, bestBox, found
}

// slotBox returns where a label of the given size would be in a slot, and whether it fits there.
func (r *labeler) slotBox(l label, s slot, size geom.Point) (box geom.Box, fits bool) {
	panel := r.views[l.shape.Panel].box
	if r.inTerminal() {
		panel = plane.Grow(panel, 1)
	}
	side := sides[s.side]
	half := plane.Size(l.around).Scale(0.5)
	center := plane.Middle(l.around)
	if s.side == inside.side {
		box = r.textBox(center, size)
		roomy := l.shape.Face == nil && size.X < 1.6*half.X && size.Y < half.Y
		return box, s == inside && roomy && plane.Within(box, panel)
	}
	if side.X != 0 && side.Y != 0 {
		half = half.Scale(0.75)
	}
	gap := r.em * (0.1 + 0.9*float64(s.ring))
	center = center.Add(plane.Pt(side.X*(half.X+gap+size.X/2), side.Y*(half.Y+gap+size.Y/2)))
	if side.X == 0 { // slide along the panel's edge rather than give the slot up
		center.X = min(max(center.X, panel.Min.X+size.X/2+0.5), panel.Max.X-size.X/2-0.5)
	}
	box = r.textBox(center, size)
	return box, plane.Within(box, panel)
}

func (r *labeler) isTaken(box geom.Box) bool {
	if r.inTerminal() { // rows may touch; words need a blank between them
		box = geom.Box{Min: box.Min.Add(plane.Pt(-1, 1)), Max: box.Max.Add(plane.Pt(1, -1))}
	}
	return slices.ContainsFunc(r.taken, box.Touches)
}

// misleads reports whether a label in a box would be nearer to another labelled shape than to its own.
func (r *labeler) misleads(l label, box geom.Box) bool {
	gap := func(to label) float64 {
		center := plane.Middle(to.around)
		return plane.Clamp(center, box).Sub(center).Length() - plane.Size(to.around).X/2
	}
	own := gap(l)
	return own > 0 && slices.ContainsFunc(r.labels, func(other label) bool { return gap(other) < own-1 })
}
