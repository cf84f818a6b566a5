package check

import (
	"math"
	"slices"

	"simrepl/sim"
)

// A place is the part of an output that a difference is in.
type place int

const (
	inEvents place = iota
	inRoster
	inListing
	inEnding
)

// A difference is where a run and the student's output part.
type difference struct {
	mismatch
	place place
	time  int
	event *record // the run's record, if it has got that far
}

// A follower holds a run against the student's document, step by step.
type follower struct {
	judge
	*comparison

	next, hint, listed int  // the student's record, hint and listing that come next
	earlyFits          bool // the next listing agreed with the state a step before its time
	earlyMismatch      *mismatch
	started            bool
	last               *record // the run's, that was followed last

	differs    *difference // the first wrong result
	cutOff     *difference // the first result that is missing because the output stops
	firstRough *difference
}

// A comparison is what all followers of one output share.
type comparison struct {
	reader  *reader
	student *document
	printed map[string]bool      // the kinds of record that the student has
	steps   map[string]*document // by the text of a step, which most runs share
}

func newComparison(r *reader, student *document) *comparison {
	c := &comparison{r, student, map[string]bool{}, map[string]*document{}}
	for _, record := range student.records {
		c.printed[record.kind] = true
	}
	return c
}

func (c *comparison) read(text []byte) *document {
	d := c.steps[string(text)]
	if d == nil {
		d = c.reader.readRows(splitRows(string(text)))
		d.drop(func(kind string) bool { return isPrint(kind) && !c.printed[kind] })
		c.steps[string(text)] = d
	}
	return d
}

func (f *follower) settled() bool { return f.differs != nil || f.cutOff != nil }

// watch takes the next step of the run, and reports whether there is need of more.
func (f *follower) watch(w *sim.World, printed []byte) bool {
	if f.w = w; !w.Started() {
		f.followListings()
		return true
	}
	if len(printed) > 0 {
		step := f.read(printed)
		if !f.started {
			f.followRoster(step.roster)
		}
		for _, want := range step.events() {
			if !f.settled() {
				f.followRecord(want)
			}
		}
	}
	if f.started = true; f.settled() {
		return false
	}
	switch got := f.student.records[f.next]; {
	case got.kind != "" && (w.Done() || f.isInOrder(got.time) && got.time < w.Time()):
		f.differs = &difference{mismatch: mismatch{got: got.head()}, time: got.time}
	case !f.followListings():
	case got.kind == "" && !w.Done() && f.listed == len(f.student.listings) && w.Time() > f.student.lastTime:
		f.cutOff = &difference{time: w.Time()}
	}
	return !f.settled()
}

// note remembers the first line that lacked a fraction.
func (f *follower) note(d difference) {
	if f.rough && f.firstRough == nil {
		f.firstRough = &d
	}
}

// followRoster passes over the groups that the student leaves out whole, and over extra lines.
func (f *follower) followRoster(roster []item) {
	given := map[string]bool{}
	for _, i := range f.student.roster {
		given[i.label] = true
	}
	roster = slices.DeleteFunc(slices.Clone(roster), func(i item) bool { return !given[i.label] })
	extra, missing := f.unmatched(f.student.roster, roster)
	f.note(difference{place: inRoster})
	if len(missing) == 0 {
		return
	}
	d := &difference{mismatch: *firstMismatch(extra, missing), place: inRoster}
	if d.got == nil && len(f.student.records) == 1 {
		f.cutOff = d
	} else {
		f.differs = d
	}
}

func (f *follower) followRecord(want *record) {
	f.last = want
	got := f.student.records[f.next]
	d := &difference{mismatch: mismatch{want: want.head()}, time: max(want.time, 0), event: want}
	if got.kind != "" {
		c := f.compareRecords(got, want)
		if c == nil {
			f.next, f.hint = f.next+1, 0
			f.note(difference{mismatch: mismatch{got.lines[len(got.lines)-1].line, want.lines[len(want.lines)-1].line}, time: d.time, event: want})
			if want.kind == finishKind {
				f.followEnding(got, want)
			}
			return
		}
		d.mismatch = *c
	}
	for i, hint := range got.hints[f.hint:] {
		if hint.time != want.time {
			continue
		}
		c := f.compareRecords(hint, want)
		if c == nil {
			f.hint += i + 1
			f.note(difference{mismatch: mismatch{hint.head(), want.head()}, time: d.time, event: want})
			return
		} else if (hint.kind == want.kind || len(hint.lines) > 1) && (got.kind != want.kind || got.time != want.time) {
			d.mismatch = *c
		}
	}
	switch listings := f.student.listings; {
	case d.got != nil:
		if f.isInOrder(d.got.time) {
			d.time = min(d.time, d.got.time)
		}
		f.differs = d
	case f.student.ended && !isPrint(want.kind) || len(listings) > 0 && listings[len(listings)-1].heading.time > want.time:
		f.differs = d
	default:
		f.cutOff = d
	}
}

// isInOrder reports whether the time of the student's next record is one that its clock had yet to pass.
func (f *follower) isInOrder(time int) bool {
	return time != noTime && (f.next == 0 || time >= f.student.records[f.next-1].time)
}

func (f *follower) followEnding(got, want *record) {
	items := got.items
	if len(want.items)+len(want.empty) == 0 && want.outcome != "birds" {
		items = nil // this wording has no lists
	}
	extra, missing := f.unmatched(items, want.items)
	d := &difference{place: inEnding, time: max(want.time, 0), event: want}
	f.note(*d)
	c := firstMismatch(extra, missing)
	if c == nil {
		return
	}
	d.mismatch = *c
	for _, empty := range got.empty {
		if d.got == nil && empty.label == missing[0].label {
			d.got = empty.line
		}
	}
	for _, empty := range want.empty {
		if d.want == nil && empty.label == extra[0].label {
			d.want = empty.line
		}
	}
	stopsShort := len(extra) == 0 && d.got == nil && slices.Equal(missing, want.items[len(want.items)-len(missing):])
	if stopsShort && (len(got.empty) == 0 || len(items) == 0) && f.student.records[f.next].kind == "" {
		f.cutOff = d
	} else {
		f.differs = d
	}
}

// followListings compares the listings that are due with the bodies as they are, and reports whether they agree.
func (f *follower) followListings() bool {
	listings, now := f.student.listings, f.w.Time()
	for ; f.listed < len(listings); f.listed++ {
		l := listings[f.listed]
		due := l.heading.time <= now || f.w.Done()
		if l.early && l.heading.time == now+1 {
			f.earlyMismatch = f.compareListing(l)
			f.earlyFits = f.earlyMismatch == nil
		}
		if !due {
			break
		}
		c := &mismatch{got: l.heading}
		if l.heading.time == now && !f.earlyFits {
			c = f.compareListing(l)
		}
		if !f.earlyFits && c != nil {
			f.differs = &difference{mismatch: *c, place: inListing, time: l.heading.time}
			if f.earlyMismatch != nil && nearer(f.earlyMismatch, c) {
				f.differs.mismatch, f.differs.time = *f.earlyMismatch, l.heading.time-1
			}
			return false
		}
		f.note(difference{mismatch: mismatch{got: l.heading}, place: inListing, time: l.heading.time})
		f.earlyFits, f.earlyMismatch = false, nil
	}
	return true
}

func (f *follower) compareListing(l *listing) *mismatch {
	var want []item
	for b := range f.w.Moving() {
		want = append(want, item{line: f.reader.scan(row{text: whereabouts(b)}, false)})
	}
	extra, missing := f.unmatched(l.items, want)
	last := l == f.student.listings[len(f.student.listings)-1] && f.student.records[f.next].kind == ""
	if len(extra) == 0 && (last || len(l.items) == 0) {
		return nil // the output stops here, or the list is in unknown words
	}
	return firstMismatch(extra, missing)
}

// nearer reports whether the lines of a are closer to each other than those of b.
func nearer(a, b *mismatch) bool {
	gap := func(c *mismatch) (sum float64) {
		if c.got == nil || c.want == nil {
			return math.Inf(1)
		}
		for i := range min(len(c.got.numbers), len(c.want.numbers)) {
			sum += math.Abs(c.got.numbers[i].value - c.want.numbers[i].value)
		}
		return sum
	}
	return gap(a) < gap(b)
}
