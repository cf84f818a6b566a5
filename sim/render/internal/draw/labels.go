package draw

import (
	"math"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

const maxLabels = 3 * scene.Crowd

type label struct {
	shape  *scene.Shape
	around geom.Box
}

// labelSlots remembers on which side of its shape each label was last put.
type labelSlots map[labelKey]int

type labelKey struct {
	body int
	text string
}

// sides lists where a label may go, best first: inside its shape, then around it.
var sides = [...]geom.Point{
	{}, {Y: -1}, {Y: 1}, {X: 1}, {X: -1}, {X: 1, Y: -1}, {X: -1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1},
}

const (
	rings      = 3    // how many distances from the shape are tried
	stickiness = 0.45 // how much better a slot must be for a label to move there
)

// placeLabels returns the items for the labels that find room. No two overlap,
// each stays in its panel, and they cover as little else as they can.
func (p *placer) placeLabels(slots *labelSlots) []Item {
	if len(p.labels) == 0 {
		return nil
	}
	slices.Reverse(p.labels) // the front layers choose first
	p.labels = p.labels[:min(len(p.labels), maxLabels)]
	busy := p.clutter()
	previous, now := *slots, labelSlots{}
	var taken []geom.Box
	for _, g := range p.groups {
		for _, item := range g.Items {
			if item.Kind == scene.Text && len(taken) < maxLabels {
				taken = append(taken, p.textBox(item.At, pt(item.Width, p.em)))
			}
		}
	}
	var leaders, items []Item
	for _, l := range p.labels {
		panel := p.views[l.shape.Panel].box
		text, width := p.measure(l.shape.Label, p.em, min(12*p.em, 0.8*(panel.Max.X-panel.Min.X)))
		size := pt(width+0.5*p.em, 1.15*p.em)
		if p.inTerminal() {
			size, panel = pt(width, cellHeight), grow(panel, 1)
		}
		key := labelKey{l.shape.Body, l.shape.Label}
		last, seen := previous[key]
		best, bestCost, bestBox := -1, math.Inf(1), geom.Box{}
		for slot := range rings * len(sides) {
			b, possible := p.slotBox(l, slot, size, panel)
			if !possible || slices.ContainsFunc(taken, p.spaced(b).Touches) {
				continue
			}
			cost := 0.02*float64(slot%len(sides)) + 0.6*float64(slot/len(sides))
			if slot > 0 {
				cost += busy.mean(b)
			}
			if cost < bestCost+stickiness && p.misleads(l, b) {
				cost += 1.5
			}
			if seen && slot == last {
				cost -= stickiness
			}
			if cost < bestCost {
				best, bestCost, bestBox = slot, cost, b
			}
		}
		if best < 0 || text == "" {
			continue
		}
		now[key], taken = best, append(taken, bestBox)
		at, color := middle(bestBox), l.shape.Stroke
		if !p.inTerminal() {
			color = color.In(scene.Deep)
			if best >= len(sides) {
				end := clamp(middle(l.around), bestBox)
				leaders = append(leaders, line(color.In(scene.Soft), p.em/16, clamp(end, l.around), end))
			}
			if best > 0 || l.shape.Fill.Tone() != scene.Wash {
				reach := pt(max(0, size.X-size.Y)/2, 0)
				items = append(items, line(scene.Field.In(scene.Veil), size.Y, at.Sub(reach), at.Add(reach)))
			}
		}
		items = append(items, Item{Kind: scene.Text, Text: text, At: at, Size: p.em, Width: width, Fill: color})
	}
	*slots = now
	return append(leaders, items...)
}

// misleads reports whether a label in a box would be nearer to another labelled shape than to its own.
func (p *placer) misleads(l label, b geom.Box) bool {
	gap := func(to label) float64 {
		centre := middle(to.around)
		return clamp(centre, b).Sub(centre).Length() - (to.around.Max.X-to.around.Min.X)/2
	}
	own := gap(l)
	return own > 0 && slices.ContainsFunc(p.labels, func(other label) bool { return gap(other) < own-1 })
}

// spaced returns the box that other labels must stay out of.
func (p *placer) spaced(b geom.Box) geom.Box {
	if p.inTerminal() { // rows may touch; words need a blank between them
		return geom.Box{Min: b.Min.Add(pt(-1, 1)), Max: b.Max.Add(pt(1, -1))}
	}
	return b
}

// textBox returns the box of a size around a point; in a terminal it covers whole cells.
func (p *placer) textBox(at, size geom.Point) geom.Box {
	corner := at.Sub(size.Scale(0.5))
	if p.inTerminal() {
		corner = pt(math.Round(corner.X/cellWidth)*cellWidth, math.Round(corner.Y/cellHeight)*cellHeight)
	}
	return box(corner.X, corner.Y, size.X, size.Y)
}

// slotBox returns where a label of the given size would be in a slot.
func (p *placer) slotBox(l label, slot int, size geom.Point, panel geom.Box) (geom.Box, bool) {
	side, ring := sides[slot%len(sides)], float64(slot/len(sides))
	half, centre := l.around.Max.Sub(l.around.Min).Scale(0.5), middle(l.around)
	if side == (geom.Point{}) {
		b := p.textBox(centre, size)
		return b, ring == 0 && l.shape.Face == nil && size.X < 1.6*half.X && size.Y < half.Y && within(b, panel)
	}
	if side.X != 0 && side.Y != 0 {
		half = half.Scale(0.75)
	}
	gap := p.em * (0.1 + 0.9*ring)
	centre = centre.Add(pt(side.X*(half.X+gap+size.X/2), side.Y*(half.Y+gap+size.Y/2)))
	if side.X == 0 { // slide along the panel's edge rather than give the slot up
		centre.X = min(max(centre.X, panel.Min.X+size.X/2+0.5), panel.Max.X-size.X/2-0.5)
	}
	b := p.textBox(centre, size)
	return b, within(b, panel)
}

// A clutter grid says how much it would hurt to cover each part of a picture.
type clutter struct {
	cell          float64
	columns, rows int
	weights       []uint8
}

func (p *placer) clutter() clutter {
	const lineWeight, bodyWeight = 2, 10
	const mostSegments = 2000 // among more, a label covers some wherever it goes
	segments := 0
	c := clutter{cell: max(2, p.em/3)}
	c.columns, c.rows = int(p.size.X/c.cell)+1, int(p.size.Y/c.cell)+1
	c.weights = make([]uint8, c.columns*c.rows)
	for _, g := range p.groups {
		for i := range g.Items {
			item := &g.Items[i]
			extent := geom.Around(item.At, item.Size)
			if len(item.Points) > 0 {
				extent = bounds(item.Points)
			}
			switch {
			case item.Kind == scene.Line:
				item.edges(func(a, b geom.Point) {
					if segments++; segments < mostSegments {
						walk(a, b, c.cell, func(at geom.Point) { c.raise(geom.Around(at, 0), lineWeight) })
					}
				})
			case item.Kind != scene.Text && extent.Max.X-extent.Min.X < 12*p.em:
				c.raise(extent, bodyWeight)
			}
		}
	}
	return c
}

// each calls visit with the cells under b, a row at a time.
func (c clutter) each(b geom.Box, visit func(row []uint8)) {
	index := func(v float64, limit int) int { return int(min(max(v/c.cell, 0), float64(limit-1))) }
	left, right := index(b.Min.X, c.columns), index(b.Max.X, c.columns)
	for y, bottom := index(b.Min.Y, c.rows), index(b.Max.Y, c.rows); y <= bottom; y++ {
		visit(c.weights[y*c.columns+left : y*c.columns+right+1])
	}
}

func (c clutter) raise(b geom.Box, weight uint8) {
	c.each(b, func(row []uint8) {
		for i := range row {
			row[i] = max(row[i], weight)
		}
	})
}

func (c clutter) mean(b geom.Box) float64 {
	sum, count := 0, 0
	c.each(grow(b, -c.cell/3), func(row []uint8) {
		for _, weight := range row {
			sum += int(weight)
		}
		count += len(row)
	})
	return float64(sum) / float64(max(count, 1))
}
