package check

import (
	"cmp"
	"math"
	"slices"

	"simrepl/sim"
)

// A student is the document of the output, with what all comparisons with it share.
type student struct {
	*document
	reader *reader
	has    map[string]bool      // the kinds of its events, and the groups of its roster
	steps  map[string]*document // by the text of a run's step, which most runs have in common
}

func newStudent(r *reader, d *document) *student {
	s := &student{document: d, reader: r, has: map[string]bool{}, steps: map[string]*document{}}
	for _, event := range d.events {
		s.has[event.kind] = true
	}
	for _, entry := range d.roster.items {
		s.has[entry.group] = true
	}
	return s
}

// readStep reads what a step printed, less the sorts of print and groups of the roster that the student leaves out.
func (s *student) readStep(text []byte) *document {
	d := s.steps[string(text)]
	if d == nil {
		d = s.reader.read(splitRows(string(text)), never)
		d.events = slices.DeleteFunc(d.events, func(r *record) bool { return r.isPrint() && !s.has[r.kind] })
		d.roster.items = slices.DeleteFunc(d.roster.items, func(l *line) bool { return !s.has[l.group] })
		s.steps[string(text)] = d
	}
	return d
}

// goesOnAfter reports whether an output that has no more events shows that the program got past one.
func (s *student) goesOnAfter(event *record) bool {
	return s.ended && !event.isPrint() || len(s.listings) > 0 && s.listings[len(s.listings)-1].time > event.time
}

// A comparison holds a run against the student's output, step by step.
type comparison struct {
	matcher
	student *student
	patient bool // if the student has an event where the run has none, go on to the run's next, to show that

	events, listings int // how many of the student's have agreed
	unsure           int // how many of the unsure lines before the next event are passed
	pastRoster       bool
	early            *difference // of the next listing from the state a step before its time

	wrong  *difference // the first wrong result
	cutOff *difference // the first result that is missing because the output stops
}

func (c *comparison) isOver() bool { return c.wrong != nil || c.cutOff != nil }

// next returns the student's next event, or nil.
func (c *comparison) next() *record {
	if c.events == len(c.student.events) {
		return nil
	}
	return c.student.events[c.events]
}

// isInOrder reports whether a time is one that the student's clock had yet to pass.
func (c *comparison) isInOrder(time int) bool {
	return time != noTime && (c.events == 0 || time >= c.student.events[c.events-1].time)
}

// end ends the comparison with a wrong result, or with one that is only missing because the output stops.
func (c *comparison) end(d *difference, outputStops bool) {
	if outputStops && d.got == nil {
		c.cutOff = d
	} else {
		c.wrong = d
	}
}

// watch takes the next step of the run, and reports whether there is need of more.
func (c *comparison) watch(w *sim.World, printed []byte) bool {
	c.w = w
	if len(printed) > 0 {
		c.compareStep(c.student.readStep(printed))
	}
	c.pastRoster = w.Started()
	got := c.next()
	overdue := got != nil && (w.Done() || c.isInOrder(got.time) && got.time < w.Time())
	switch {
	case c.isOver():
	case !overdue:
		c.wrong = c.compareListings()
	case w.Done() || !c.patient:
		c.wrong = c.differ(got.line, nil)
	}
	return !c.isOver()
}

func (c *comparison) compareStep(step *document) {
	if !c.pastRoster {
		extra, missing := c.unmatched(c.student.roster.items, step.roster.items)
		if len(missing) > 0 { // extra lines are no results
			c.end(c.firstDifference(extra, missing), len(c.student.events) == 0)
		}
	}
	for _, want := range step.events {
		if !c.isOver() {
			c.findEvent(want)
		}
	}
}

// findEvent looks for an event of the run in the student's next one, and then in the unsure lines before that.
func (c *comparison) findEvent(want *record) {
	got := c.next()
	unsure := c.student.unsure
	var d *difference
	if got != nil {
		unsure = got.unsure
		d = c.compareEvents(got, want)
		if d == nil {
			c.events++
			c.unsure = 0
			c.compareEnding(got, want)
			return
		}
	}

	gotIsClosest := got != nil && got.kind == want.kind && got.time == want.time
	for i, maybe := range unsure[c.unsure:] {
		if maybe.time != want.time {
			continue
		}
		other := c.compareEvents(maybe, want)
		if other == nil {
			c.unsure += i + 1
			return
		}
		if !gotIsClosest && (maybe.kind == want.kind || len(maybe.items) > 0) {
			d = other
		}
	}

	d = cmp.Or(d, c.differ(nil, want.line))
	if d.got != nil && c.isInOrder(d.got.time) {
		d.time = min(d.time, d.got.time)
	}
	c.end(d, !c.student.goesOnAfter(want))
}

// compareEnding compares the lists of two events, if they are endings and the wording has lists.
func (c *comparison) compareEnding(got, want *record) {
	if want.kind != finishKind || len(want.items)+len(want.emptyLists) == 0 && !want.pattern.NobodyLeft {
		return
	}
	extra, missing := c.unmatched(got.items, want.items)
	d := c.firstDifference(extra, missing)
	if d == nil {
		return
	}
	list := cmp.Or(d.got, d.want).group
	d.got = cmp.Or(d.got, got.emptyLists[list])
	d.want = cmp.Or(d.want, want.emptyLists[list])
	lacksTheLast := len(extra) == 0 && slices.Equal(missing, want.items[len(want.items)-len(missing):])
	c.end(d, lacksTheLast && (len(got.emptyLists) == 0 || len(got.items) == 0) && c.next() == nil)
}

// compareListings compares the listings that are due with the bodies as they are, and returns the first difference.
func (c *comparison) compareListings() *difference {
	now := c.w.Time()
	for _, l := range c.student.listings[c.listings:] {
		var d *difference
		switch {
		case l.time == now+1 && !hasStem(l.words, "end|after"): // it may be printed before the step of its time
			c.early = c.compareListing(l)
			if c.early != nil && !c.w.Done() {
				return nil
			}
			d = c.early
		case l.time > now && !c.w.Done():
			return nil
		case l.time == now:
			d = c.compareListing(l)
		default:
			return c.differ(l.line, nil)
		}
		if d != nil {
			return nearer(d, c.early)
		}
		c.listings++
		c.early = nil
	}
	return nil
}

func (c *comparison) compareListing(l *record) *difference {
	reader := c.student.reader
	now := newRecord(listingKind, &line{time: c.w.Time()})
	var want []*line
	for b := range c.w.Moving() {
		status := reader.scan(row{text: reader.whereabouts(b)})
		status.owner = now
		want = append(want, status)
	}
	extra, missing := c.unmatched(l.items, want)
	outputStops := l == c.student.listings[len(c.student.listings)-1] && c.next() == nil
	inUnknownWords := len(l.items) == 0
	if len(extra) == 0 && (outputStops || inUnknownWords) {
		return nil
	}
	return c.firstDifference(extra, missing)
}

// nearer returns the difference whose two lines have the closer numbers. B may be nil.
func nearer(a, b *difference) *difference {
	if b == nil || b.got == nil || b.want == nil || a.got != nil && a.want != nil && a.gap() <= b.gap() {
		return a
	}
	return b
}

func (d *difference) gap() (sum float64) {
	for i := range min(len(d.got.numbers), len(d.want.numbers)) {
		sum += math.Abs(d.got.numbers[i].value - d.want.numbers[i].value)
	}
	return sum
}
