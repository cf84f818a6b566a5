package spatial

import (
	"cmp"
	"math"
	"slices"

	"simrepl/sim/geom"
)

// A pace chooses the length of each window from how the earlier ones fared.
type pace struct {
	age      int // steps since the last interruption
	expected int // steps from one interruption to the next, lately; 0 before the first
	halvings int // of maxWindow, because longer windows gave too many pairs
	patience int // windows to go before a longer one is tried again
}

func (p *pace) interrupt() {
	if p.age > 0 {
		p.expected, p.age = max(min(p.age, maxWindow), cmp.Or(p.expected, maxWindow)/2), 0
	}
}

// next returns the length of the next window.
func (p *pace) next() int {
	if p.patience > 0 {
		p.patience--
	} else if p.halvings > 0 {
		p.halvings--
	}
	return min(maxWindow>>p.halvings, max(cmp.Or(p.expected, maxWindow), 3*min(p.age, maxWindow)))
}

// shorten returns a length to try in place of a window that gave too many pairs.
func (p *pace) shorten(window int) int {
	for p.patience = 32; maxWindow>>p.halvings >= window; {
		p.halvings++
	}
	return maxWindow >> p.halvings
}

// plan starts a window.
func (s *Sweep) plan(q *question, work func(units int)) {
	s.window, s.step, s.slant = s.pace.next(), 0, chooseSlant(q)
	if s.Horizon > 0 { // windows of equal length
		windows := (s.Horizon + s.window - 1) / s.window
		s.window = (s.Horizon + windows - 1) / windows
	}
	for s.window > 1 && !s.planAhead(q, work) {
		s.window = s.pace.shorten(s.window)
	}
	if s.window == 1 {
		s.planNow(q, work)
	}
	s.sortWatches(work)
	s.fillCalendar(work)
}

// load lists the box that each body sweeps in the window, and empties the watches.
func (s *Sweep) load(q *question, work func(units int)) {
	boxes, last := resize(s.boxes, q.n)[:0], float64(s.window-1)
	s.velocities, s.watches = resize(s.velocities, q.n), resize(s.watches, q.n)[:0]
	exact := s.window == 1 && s.slant == slant{}
	for start := 0; start < q.n; start += fetchBatch {
		batch := s.fetched[:min(fetchBatch, q.n-start)]
		work(len(batch))
		for k := range batch {
			batch[k].Placed, batch[k].Velocity = q.body(start + k)
		}
		for k := range batch {
			body, id := &batch[k], start+k
			if body.Shape == nil {
				continue
			}
			box, velocity := body.Bounds(), body.Velocity
			if s.slant != (slant{}) {
				box, velocity = s.slant.bounds(body.Placed), s.slant.turn(velocity)
			}
			if !exact {
				box, s.velocities[id] = swept(box, velocity.Scale(last), body.margin()), velocity
			}
			boxes = appendEntry(boxes, id, box)
		}
	}
	s.boxes = boxes
}

// planNow plans a window of one step, which keeps only the pairs that collide.
func (s *Sweep) planNow(q *question, work func(units int)) {
	s.load(q, work)
	s.joiner.join(s.boxes, work, func(entries []entry, matches []match) bool {
		for _, match := range matches {
			idA, idB := entries[match.a].id, entries[match.b].id
			a, _ := q.body(idA)
			b, _ := q.body(idB)
			if a.Collides(b, q.rule) {
				s.watches = append(s.watches, watch{pair: MakePair(min(idA, idB), max(idA, idB))})
			}
			work(testUnits(a.Shape, b.Shape))
		}
		return true
	})
}

// planAhead watches the pairs whose boxes will touch in the window. It gives
// up if there are so many that a shorter window would be quicker or smaller.
func (s *Sweep) planAhead(q *question, work func(units int)) bool {
	s.load(q, work)
	allowance, room := 8*len(s.boxes)+256, 2*len(s.boxes)+1<<19
	window, middle := steps(1)<<s.window-1, float64(s.window-1)/2
	return s.joiner.join(s.boxes, work, func(entries []entry, matches []match) bool {
		n := len(s.watches)
		watches := slices.Grow(s.watches, len(matches))[:n+len(matches)]
		for _, match := range matches {
			a, b := &entries[match.a], &entries[match.b]
			due := window & meeting(&a.box, &b.box, s.velocities[a.id], s.velocities[b.id], middle)
			w := &watches[n]
			w.pair, w.due, w.foreseen = MakePair(min(a.id, b.id), max(a.id, b.id)), due, false
			n += bit(due != 0)
			allowance += 8*int(due&1) - 1 // no window can avoid a pair that touches already
		}
		s.watches = watches[:n]
		work(len(matches))
		return allowance >= 0 && n <= room
	})
}

// swept returns the box that holds box all along travel, with a margin.
func swept(box geom.Box, travel geom.Point, margin float64) geom.Box {
	half := travel.Scale(0.5)
	reach := geom.Point{X: math.Abs(half.X) + margin, Y: math.Abs(half.Y) + margin}
	return geom.Box{Min: box.Min.Add(half).Sub(reach), Max: box.Max.Add(half).Add(reach)}
}

// meeting returns the steps at which two moving boxes touch, given the boxes
// that they sweep in a window, their velocities, and the middle of the window.
func meeting(a, b *geom.Box, va, vb geom.Point, middle float64) steps {
	fromX, toX := meetingAlong(b.Min.X-a.Max.X, b.Max.X-a.Min.X, va.X, vb.X, middle)
	fromY, toY := meetingAlong(b.Min.Y-a.Max.Y, b.Max.Y-a.Min.Y, va.Y, vb.Y, middle)
	begun, _ := after(max(fromX, fromY) + middle)
	ended, _ := after(min(toX, toY) + middle)
	return begun &^ ended
}

// meetingAlong is meeting on one axis, with times counted from the middle. The
// swept boxes would touch if a were shifted by anything from low to high.
func meetingAlong(low, high, va, vb, middle float64) (from, to float64) {
	half := float64(0.5*(high-low)) - float64(middle*(math.Abs(va)+math.Abs(vb)))
	perUnit := 1 / (va - vb + 0x1p-500) // far below any margin, but no division by zero
	at, span := float64(0.5*(low+high)*perUnit), float64(half*math.Abs(perUnit))
	return at - span, at + span
}

// sortWatches puts the watches in the order of their pairs, a byte at a time.
func (s *Sweep) sortWatches(work func(units int)) {
	if len(s.watches) <= 64 {
		slices.SortFunc(s.watches, func(a, b watch) int { return cmp.Compare(a.pair, b.pair) })
		return
	}
	var used Pair
	for i := range s.watches {
		used |= s.watches[i].pair
	}
	for shift := 0; shift < 64; shift += 8 {
		if byte(used>>shift) == 0 {
			continue
		}
		from, to := s.watches, resize(s.sorted, len(s.watches))
		work(len(from) / 16)
		var starts [256]int
		for i := range from {
			starts[byte(from[i].pair>>shift)]++
		}
		sum := 0
		for digit, count := range starts {
			starts[digit], sum = sum, sum+count
		}
		for i := range from {
			at := &starts[byte(from[i].pair>>shift)]
			to[*at] = from[i]
			*at++
		}
		s.watches, s.sorted = to, from
	}
}
