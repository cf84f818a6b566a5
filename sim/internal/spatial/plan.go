package spatial

import (
	"cmp"
	"math"
	"slices"

	"simrepl/sim/geom"
)

// fetchBatch is how many bodies are fetched before any of their shapes is
// read, so that the processor can wait for several cache misses at once.
const fetchBatch = 32

// plan starts a window: it finds the candidates, and schedules the first test of each.
func (s *Sweep) plan(q *query) {
	s.step = 0
	s.rotation = chooseRotation(q)
	s.window = s.sizer.next()
	if s.Horizon > 0 { // Cut it into windows of equal length.
		windows := (s.Horizon + s.window - 1) / s.window
		s.window = (s.Horizon + windows - 1) / windows
	}
	for s.window > 1 && !s.findCandidates(q) {
		s.window = s.sizer.shorten(s.window)
	}
	if s.window == 1 {
		s.findColliding(q)
	}
	s.sortCandidates(q.work)

	clear(s.schedule[:])
	s.colliding = resize(s.colliding, (len(s.candidates)+63)/64)
	clear(s.colliding)
	for i := len(s.candidates) - 1; i >= 0; i-- {
		if s.candidates[i].due == 0 {
			s.setColliding(i, true)
		}
		s.enqueue(i, 0)
		lightWork(i, q.work)
	}
}

// loadBoxes lists the box that each body sweeps in the window, and empties the candidates.
func (s *Sweep) loadBoxes(q *query) {
	s.velocities = resize(s.velocities, q.n)
	s.candidates = resize(s.candidates, q.n)[:0]
	boxes := resize(s.boxes, q.n)[:0]
	lastStep := float64(s.window - 1)
	rotated := s.rotation != upright
	needsMargin := s.window > 1 || rotated
	for start := 0; start < q.n; start += fetchBatch {
		batch := s.fetched[:min(fetchBatch, q.n-start)]
		q.work(len(batch))
		for k := range batch {
			batch[k].Placed, batch[k].velocity = q.body(start + k)
		}
		for k := range batch {
			body := &batch[k]
			if body.Shape == nil {
				continue
			}
			box := body.Bounds()
			velocity := body.velocity
			if rotated {
				box = s.rotation.bounds(body.Placed)
				velocity = s.rotation.apply(velocity)
			}
			if needsMargin {
				box = swept(box, velocity.Scale(lastStep), body.margin())
				s.velocities[start+k] = velocity
			}
			boxes = appendEntry(boxes, start+k, box)
		}
	}
	s.boxes = boxes
}

// swept returns the box that holds box all along travel, with a margin.
func swept(box geom.Box, travel geom.Point, margin float64) geom.Box {
	half := travel.Scale(0.5)
	reach := geom.Point{X: math.Abs(half.X) + margin, Y: math.Abs(half.Y) + margin}
	return geom.Box{Min: box.Min.Add(half).Sub(reach), Max: box.Max.Add(half).Add(reach)}
}

// findColliding plans a window of one step, whose candidates are just the pairs that collide.
func (s *Sweep) findColliding(q *query) {
	s.loadBoxes(q)
	s.joiner.join(s.boxes, q.work, func(entries []entry, matches []match) bool {
		for _, match := range matches {
			idA, idB := entries[match.a].id, entries[match.b].id
			a, _ := q.body(idA)
			b, _ := q.body(idB)
			if a.Collides(b, q.rule) {
				s.candidates = append(s.candidates, candidate{pair: MakePair(idA, idB)})
			}
			q.work(testUnits(a.Shape, b.Shape))
		}
		return true
	})
}

// findCandidates lists the pairs whose boxes will touch in the window. It reports
// false if there are so many that a shorter window would be quicker or smaller.
func (s *Sweep) findCandidates(q *query) bool {
	s.loadBoxes(q)
	matchesLeft := 8*len(s.boxes) + 256
	maxCandidates := 2*len(s.boxes) + 1<<19
	window := stepSet(1)<<s.window - 1
	middle := float64(s.window-1) / 2
	return s.joiner.join(s.boxes, q.work, func(entries []entry, matches []match) bool {
		n := len(s.candidates)
		candidates := slices.Grow(s.candidates, len(matches))[:n+len(matches)]
		for _, match := range matches { // Every pair is written, and the next overwrites one that is never due.
			a, b := &entries[match.a], &entries[match.b]
			due := window & touchingSteps(&a.box, &b.box, s.velocities[a.id], s.velocities[b.id], middle)
			c := &candidates[n]
			c.pair = MakePair(a.id, b.id)
			c.due = due
			c.isForecast = false
			n += bit(due != 0)
			matchesLeft += 8*int(due&1) - 1 // No window can avoid a pair that touches already.
		}
		s.candidates = candidates[:n]
		q.work(len(matches))
		return matchesLeft >= 0 && n <= maxCandidates
	})
}

// touchingSteps returns the steps at which two moving boxes touch, given the boxes
// that they sweep in a window, their velocities, and the middle of the window.
func touchingSteps(a, b *geom.Box, va, vb geom.Point, middle float64) stepSet {
	fromX, toX := touchingTimes(b.Min.X-a.Max.X, b.Max.X-a.Min.X, va.X, vb.X, middle)
	fromY, toY := touchingTimes(b.Min.Y-a.Max.Y, b.Max.Y-a.Min.Y, va.Y, vb.Y, middle)
	begun, _ := after(max(fromX, fromY) + middle)
	ended, _ := after(min(toX, toY) + middle)
	return begun &^ ended
}

// touchingTimes is touchingSteps on one axis, with times counted from the middle.
// The swept boxes would touch if a were shifted by anything from low to high.
func touchingTimes(low, high, va, vb, middle float64) (from, to float64) {
	half := float64(0.5*(high-low)) - float64(middle*(math.Abs(va)+math.Abs(vb)))
	stepsPerUnit := 1 / (va - vb + 0x1p-500) // far below any margin, but no division by zero
	at := float64(0.5 * (low + high) * stepsPerUnit)
	span := float64(half * math.Abs(stepsPerUnit))
	return at - span, at + span
}

// sortCandidates puts the candidates in the order of their pairs. Many are given a radix sort.
func (s *Sweep) sortCandidates(work func(units int)) {
	if len(s.candidates) <= 64 {
		slices.SortFunc(s.candidates, func(a, b candidate) int { return cmp.Compare(a.pair, b.pair) })
		return
	}
	var usedBits Pair
	for i := range s.candidates {
		usedBits |= s.candidates[i].pair
	}
	for shift := 0; shift < 64; shift += 8 {
		if byte(usedBits>>shift) == 0 {
			continue
		}
		from, to := s.candidates, resize(s.sorted, len(s.candidates))
		var starts [256]int
		for i := range from {
			starts[byte(from[i].pair>>shift)]++
		}
		sum := 0
		for digit, count := range starts {
			starts[digit] = sum
			sum += count
		}
		for i := range from {
			at := &starts[byte(from[i].pair>>shift)]
			to[*at] = from[i]
			*at++
			lightWork(i, work)
		}
		s.candidates, s.sorted = to, from
	}
}
