package render

import (
	"image"
	"math"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

const maxLabels = 3 * scene.Crowd

type label struct {
	shape  *scene.Shape
	around geom.Box // what the shape takes up
}

// A slot is a place for a label. The zero value is inside its shape.
type slot struct {
	side int // an index of sides
	ring int // from 0, the nearest
}

const rings = 3

// sides lists where a label may go, best first: inside its shape, then around it.
var sides = [...]geom.Point{
	{}, {Y: -1}, {Y: 1}, {X: 1}, {X: -1}, {X: 1, Y: -1}, {X: -1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1},
}

// labelSlots remembers where each label was last put, so that it does not hop about.
type labelSlots map[labelKey]slot

type labelKey struct {
	body int
	text string
}

// A labeler finds room for the labels of one frame.
type labeler struct {
	*drawing
	taken    []geom.Box  // by text
	clutter  *image.Gray // how much it would hurt to cover each cell of the picture
	cellSize float64
}

// placeLabels returns the items for the labels that find room. No two overlap,
// each stays in its panel, and they cover as little else as they can.
func (d *drawing) placeLabels(slots *labelSlots) []item {
	if len(d.labels) == 0 {
		return nil
	}
	slices.Reverse(d.labels) // the front layers choose first
	d.labels = d.labels[:min(len(d.labels), maxLabels)]
	room := newLabeler(d)
	previous := *slots
	*slots = labelSlots{}

	var leaders, items []item
	for _, l := range d.labels {
		maxWidth := min(12*d.em, 0.8*sizeOf(d.panels[l.shape.Panel].clip).X)
		text := d.text(l.shape.Label, maxWidth, item{size: d.em, fill: l.shape.Stroke.In(scene.Deep)})
		size := pt(text.width+0.5*d.em, 1.15*d.em)
		if d.terminal {
			size = pt(text.width, d.em)
		}
		key := labelKey{body: l.shape.Body, text: l.shape.Label}
		best, found := room.bestSlot(l, size, previous[key])
		if !found || text.text == "" {
			continue
		}
		(*slots)[key] = best
		box, _ := room.slotBox(l, best, size)
		room.taken = append(room.taken, box)
		text.at = middle(box)

		if !d.terminal && best.ring > 0 {
			end := clamp(middle(l.around), box)
			leaders = append(leaders, line(text.fill.In(scene.Soft), d.em/16, clamp(end, l.around), end))
		}
		if !d.terminal && (best != slot{} || l.shape.Fill.Tone() != scene.Wash) { // it needs a backing
			reach := pt(max(0, size.X-size.Y)/2, 0)
			items = append(items, line(scene.Field.In(scene.Veil), size.Y, text.at.Sub(reach), text.at.Add(reach)))
		}
		items = append(items, text)
	}
	return append(leaders, items...)
}

// newLabeler notes what is in the panels already.
func newLabeler(d *drawing) *labeler {
	const lineWeight, bodyWeight = 2, 10
	const maxSegments = 2000 // among more, a label covers some wherever it goes
	r := &labeler{drawing: d, cellSize: max(2, d.em/3)}
	r.clutter = image.NewGray(pixelsOf(geom.Box{Max: d.size}, 1/r.cellSize))
	raise := func(b geom.Box, weight uint8) { r.eachCell(b, func(cell *uint8) { *cell = max(*cell, weight) }) }
	segments := 0
	for _, p := range d.panels {
		for _, it := range p.items {
			switch {
			case it.kind == scene.Text && len(r.taken) < maxLabels:
				r.taken = append(r.taken, r.textBox(it.at, pt(it.width, d.em)))
			case it.kind == scene.Line && segments < maxSegments:
				for from, to := range it.segments() {
					segments++
					walk(from, to, r.cellSize, func(at geom.Point) { raise(geom.Around(at, 0.01), lineWeight) })
				}
			case it.kind != scene.Line && sizeOf(it.extent()).X < 12*d.em: // a larger shape is background
				raise(it.extent(), bodyWeight)
			}
		}
	}
	return r
}

// eachCell visits the clutter under b, and returns the number of its cells.
func (r *labeler) eachCell(b geom.Box, visit func(cell *uint8)) int {
	area := pixelsOf(b, 1/r.cellSize).Intersect(r.clutter.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			visit(&r.clutter.Pix[y*r.clutter.Stride+x])
		}
	}
	return area.Dx() * area.Dy()
}

// textBox returns the box of a size around a point; in a terminal it covers whole cells.
func (r *labeler) textBox(at, size geom.Point) geom.Box {
	corner := at.Sub(size.Scale(0.5))
	if r.terminal {
		corner = pt(math.Round(corner.X/cellWidth)*cellWidth, math.Round(corner.Y/cellHeight)*cellHeight)
	}
	return rect(corner, size)
}

// bestSlot returns the free slot in which a label of the given size costs least.
func (r *labeler) bestSlot(l label, size geom.Point, last slot) (best slot, found bool) {
	const sideCost, ringCost, misleadingCost = 0.02, 0.6, 1.5
	const stickiness = 0.45 // how much better a slot must be for a label to move there
	bestCost := math.Inf(1)
	for i := range rings * len(sides) {
		s := slot{side: i % len(sides), ring: i / len(sides)}
		box, free := r.slotBox(l, s, size)
		if !free {
			continue
		}
		cost := sideCost*float64(s.side) + ringCost*float64(s.ring)
		if s != (slot{}) {
			sum := 0
			count := r.eachCell(grow(box, -r.cellSize/3), func(cell *uint8) { sum += int(*cell) })
			cost += float64(sum) / float64(max(count, 1))
		}
		if s == last {
			cost -= stickiness
		}
		if cost < bestCost && r.misleads(l, box) { // the slow test is only for slots that can win
			cost += misleadingCost
		}
		if cost < bestCost {
			best, bestCost = s, cost
		}
	}
	return best, !math.IsInf(bestCost, 1)
}

// slotBox returns where a label of the given size would be in a slot, and whether there is room for it.
func (r *labeler) slotBox(l label, s slot, size geom.Point) (box geom.Box, free bool) {
	panel := r.panels[l.shape.Panel].clip
	spacing := geom.Point{}
	if r.terminal {
		panel = grow(panel, 1)
		spacing = pt(1, -1) // words need a blank between them; rows may touch
	}
	side := sides[s.side]
	half := sizeOf(l.around).Scale(0.5)
	if s.side == 0 && (s.ring > 0 || l.shape.Face != nil || size.X >= 1.6*half.X || size.Y >= half.Y) {
		return box, false
	}
	if side.X != 0 && side.Y != 0 {
		half = half.Scale(0.75)
	}
	gap := r.em * (0.1 + 0.9*float64(s.ring))
	center := middle(l.around).Add(pt(side.X*(half.X+gap+size.X/2), side.Y*(half.Y+gap+size.Y/2)))
	if side.X == 0 && side.Y != 0 { // slide along the panel's edge rather than give the slot up
		center.X = min(max(center.X, panel.Min.X+size.X/2+0.5), panel.Max.X-size.X/2-0.5)
	}
	box = r.textBox(center, size)
	spaced := geom.Box{Min: box.Min.Sub(spacing), Max: box.Max.Add(spacing)}
	return box, within(box, panel) && !slices.ContainsFunc(r.taken, spaced.Touches)
}

// misleads reports whether a label in a box would be nearer to another labelled shape than to its own.
func (r *labeler) misleads(l label, box geom.Box) bool {
	gap := func(to label) float64 {
		center := middle(to.around)
		return clamp(center, box).Sub(center).Length() - sizeOf(to.around).X/2
	}
	own := gap(l)
	return own > 0 && slices.ContainsFunc(r.labels, func(other label) bool { return gap(other) < own-1 })
}
