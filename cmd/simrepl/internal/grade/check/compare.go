package check

import (
	"cmp"
	"math"
	"slices"

	"simrepl/sim"
)

// A part is one of those of an output.
type part int

const (
	inEvents part = iota
	inRoster
	inListing
	inEnding
)

// A difference is where a run and the student's output diverge.
type difference struct {
	mismatch
	part  part
	time  int
	event *record // the run's record, if it has got that far
}

// A student is the document of the output, with what all comparisons with it share.
type student struct {
	*document
	reader *reader
	kinds  map[string]bool      // of the records that it has
	steps  map[string]*document // by the text of a run's step, which most runs have in common
}

func newStudent(r *reader, d *document) *student {
	s := &student{document: d, reader: r, kinds: map[string]bool{}, steps: map[string]*document{}}
	for _, record := range d.records {
		s.kinds[record.kind] = true
	}
	return s
}

// readStep reads what a step printed, less the sorts of print that the student leaves out.
func (s *student) readStep(text []byte) *document {
	d := s.steps[string(text)]
	if d == nil {
		d = s.reader.readRows(splitRows(string(text)))
		d.drop(func(kind string) bool { return isPrint(kind) && !s.kinds[kind] })
		s.steps[string(text)] = d
	}
	return d
}

// A comparison holds a run against the student's output, step by step.
type comparison struct {
	matcher
	student *student

	records, listings int // how many of the student's have agreed
	unsure            int // how many of the unsure lines before the next record are passed
	pastRoster        bool
	lastEvent         *record // of the run

	// How the next listing compared with the state a step before its time.
	earlyAgrees   bool
	earlyMismatch *mismatch

	wrong             *difference // the first wrong result
	cutOff            *difference // the first result that is missing because the output stops
	firstLostFraction *difference
}

// outcome returns the difference that ends the comparison, or nil.
func (c *comparison) outcome() *difference { return cmp.Or(c.wrong, c.cutOff) }

// next returns the student's next record, which is empty at the end.
func (c *comparison) next() *record { return c.student.records[c.records] }

func (c *comparison) noMoreRecords() bool { return c.next().kind == "" }

// watch takes the next step of the run, and reports whether there is need of more.
func (c *comparison) watch(w *sim.World, printed []byte) bool {
	c.w = w
	if !w.Started() {
		c.compareListings()
		return true
	}
	if len(printed) > 0 {
		c.compareStep(c.student.readStep(printed))
	}
	c.pastRoster = true
	if c.outcome() != nil {
		return false
	}

	got := c.next()
	overdue := w.Done() || c.isInOrder(got.time) && got.time < w.Time()
	if !c.noMoreRecords() && overdue {
		c.wrong = &difference{mismatch: mismatch{got: got.head()}, time: got.time}
		return false
	}
	c.compareListings()
	allCompared := c.noMoreRecords() && c.listings == len(c.student.listings)
	if allCompared && !w.Done() && w.Time() > c.student.lastTime {
		c.cutOff = &difference{time: w.Time()}
	}
	return c.outcome() == nil
}

// isInOrder reports whether the time of the student's next record is one that its clock had yet to pass.
func (c *comparison) isInOrder(time int) bool {
	return time != noTime && (c.records == 0 || time >= c.student.records[c.records-1].time)
}

// agreed is told of lines that agree, and remembers the first that lacked a fraction.
func (c *comparison) agreed(d difference) {
	if c.lostFraction && c.firstLostFraction == nil {
		c.firstLostFraction = &d
	}
}

// end ends the comparison with a wrong result, or with one that is only missing because the output stops.
func (c *comparison) end(d difference, outputStops bool) {
	if outputStops {
		c.cutOff = &d
	} else {
		c.wrong = &d
	}
}

func (c *comparison) compareStep(step *document) {
	if !c.pastRoster {
		c.compareRoster(step.roster)
	}
	for _, want := range step.events() {
		if c.outcome() == nil {
			c.compareEvent(want)
		}
	}
}

// compareRoster passes over the groups that the student leaves out whole, and over extra lines.
func (c *comparison) compareRoster(roster []item) {
	given := map[string]bool{}
	for _, i := range c.student.roster {
		given[i.label] = true
	}
	roster = slices.DeleteFunc(slices.Clone(roster), func(i item) bool { return !given[i.label] })
	extra, missing := c.unmatched(c.student.roster, roster)
	c.agreed(difference{part: inRoster})
	if len(missing) > 0 {
		d := difference{mismatch: *firstMismatch(extra, missing), part: inRoster}
		c.end(d, d.got == nil && len(c.student.events()) == 0)
	}
}

// compareEvent looks for an event of the run in the student's next record, and then in the unsure lines before it.
func (c *comparison) compareEvent(want *record) {
	c.lastEvent = want
	got := c.next()
	d := difference{mismatch: mismatch{want: want.head()}, time: max(want.time, 0), event: want}
	if !c.noMoreRecords() {
		m := c.compareRecords(got, want)
		if m == nil {
			c.records++
			c.unsure = 0
			d.mismatch = mismatch{got: got.lastLine(), want: want.lastLine()}
			c.agreed(d)
			if want.kind == finishKind {
				c.compareEnding(got, want)
			}
			return
		}
		d.mismatch = *m
	}

	gotIsCloser := got.kind == want.kind && got.time == want.time
	for i, unsure := range got.unsure[c.unsure:] {
		if unsure.time != want.time {
			continue
		}
		m := c.compareRecords(unsure, want)
		if m == nil {
			c.unsure += i + 1
			d.mismatch = mismatch{got: unsure.head(), want: want.head()}
			c.agreed(d)
			return
		}
		if !gotIsCloser && (unsure.kind == want.kind || len(unsure.lines) > 1) {
			d.mismatch = *m
		}
	}

	if d.got != nil && c.isInOrder(d.got.time) {
		d.time = min(d.time, d.got.time)
	}
	c.end(d, d.got == nil && !c.student.goesOnAfter(want))
}

// goesOnAfter reports whether an output that has no more records shows that the program got past an event.
func (s *student) goesOnAfter(event *record) bool {
	if s.ended && !isPrint(event.kind) {
		return true
	}
	return len(s.listings) > 0 && s.listings[len(s.listings)-1].heading.time > event.time
}

func (c *comparison) compareEnding(got, want *record) {
	if len(want.listed)+len(want.emptyLists) == 0 && !want.nobodyLeft {
		return // this wording has no lists
	}
	extra, missing := c.unmatched(got.listed, want.listed)
	d := difference{part: inEnding, time: max(want.time, 0), event: want}
	c.agreed(d)
	m := firstMismatch(extra, missing)
	if m == nil {
		return
	}
	d.mismatch = *m
	if d.got == nil {
		d.got = labelled(got.emptyLists, missing[0].label)
	}
	if d.want == nil {
		d.want = labelled(want.emptyLists, extra[0].label)
	}
	tail := want.listed[len(want.listed)-len(missing):]
	lacksTheLast := len(extra) == 0 && d.got == nil && slices.Equal(missing, tail)
	c.end(d, lacksTheLast && (len(got.emptyLists) == 0 || len(got.listed) == 0) && c.noMoreRecords())
}

// compareListings compares the listings that are due with the bodies as they are.
func (c *comparison) compareListings() {
	for _, l := range c.student.listings[c.listings:] {
		time := l.heading.time
		if l.mayBeEarly && time == c.w.Time()+1 {
			c.earlyMismatch = c.compareListing(l)
			c.earlyAgrees = c.earlyMismatch == nil
		}
		if time > c.w.Time() && !c.w.Done() {
			return
		}
		if d := c.listingDiffers(l); d != nil {
			c.wrong = d
			return
		}
		c.agreed(difference{mismatch: mismatch{got: l.heading}, part: inListing, time: time})
		c.listings++
		c.earlyAgrees = false
		c.earlyMismatch = nil
	}
}

// listingDiffers returns how a listing that is due differs from the nearer of the states that it may show, or nil.
func (c *comparison) listingDiffers(l *listing) *difference {
	if c.earlyAgrees {
		return nil
	}
	time := l.heading.time
	m := &mismatch{got: l.heading}
	if time == c.w.Time() {
		m = c.compareListing(l)
	}
	switch {
	case m == nil:
		return nil
	case c.earlyMismatch != nil && c.earlyMismatch.gap() < m.gap():
		return &difference{mismatch: *c.earlyMismatch, part: inListing, time: time - 1}
	}
	return &difference{mismatch: *m, part: inListing, time: time}
}

// compareListing compares a listing with the bodies as they are.
func (c *comparison) compareListing(l *listing) *mismatch {
	reader := c.student.reader
	var want []item
	for b := range c.w.Moving() {
		want = append(want, item{line: reader.scan(row{text: reader.whereabouts(b)})})
	}
	extra, missing := c.unmatched(l.items, want)
	outputStops := l == c.student.listings[len(c.student.listings)-1] && c.noMoreRecords()
	inUnknownWords := len(l.items) == 0
	if len(extra) == 0 && (outputStops || inUnknownWords) {
		return nil
	}
	return firstMismatch(extra, missing)
}

// gap returns how far apart the numbers of the two lines are.
func (m *mismatch) gap() float64 {
	if m.got == nil || m.want == nil {
		return math.Inf(1)
	}
	sum := 0.0
	for i := range min(len(m.got.numbers), len(m.want.numbers)) {
		sum += math.Abs(m.got.numbers[i].value - m.want.numbers[i].value)
	}
	return sum
}
