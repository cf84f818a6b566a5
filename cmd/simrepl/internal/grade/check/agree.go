package check

import (
	"cmp"
	"math"
	"slices"

	"simrepl/sim"
)

// A difference is a line of the student's and the run's line that it differs from. One of them may be nil.
type difference struct {
	got, want *line
	time      int
}

// record returns the record that the difference is in: the run's, if it has one there.
func (d *difference) record() *record { return cmp.Or(d.want, d.got).owner }

// A matcher decides whether the student's lines say what a run's do.
type matcher struct {
	w            *sim.World  // the run, just after the lines in question
	lostFraction *difference // the first lines that agreed only because one lacks a fraction
}

func (m *matcher) differ(got, want *line) *difference {
	d := &difference{got: got, want: want, time: m.w.Time()}
	if time := d.record().time; time != noTime {
		d.time = time
	}
	return d
}

const slack = 1e-9

// numbersAgree compares numbers to the decimals that both have, unless one has none.
func (m *matcher) numbersAgree(got, want number) bool {
	gap := math.Abs(got.value - want.value)
	unit := math.Pow10(-min(got.decimals, want.decimals))
	switch {
	case gap <= slack*max(1, math.Abs(want.value)/1000):
		return true
	case got.decimals == 0 || want.decimals == 0:
		return false
	case got.decimals != want.decimals:
		return gap <= unit/2+slack
	}
	// Python 2 rounds 1.25 up and %.1f rounds it down.
	halfway := (got.value + want.value) / 2
	return math.Abs(gap-unit) < slack && m.occurs(func(x float64) bool { return math.Abs(x-halfway) < slack })
}

// wholesAgree is numbersAgree that also lets a number be rounded or cut to a whole one.
func (m *matcher) wholesAgree(got, want number) bool {
	gap := math.Abs(got.value - want.value)
	if want.decimals == 0 && gap == 1 { // a sum a hair short of 1000 prints here as 1000, and by %d as 999
		return m.occurs(func(x float64) bool { return math.Abs(x-want.value) < slack && math.Trunc(x) == got.value })
	}
	isWhole := got.decimals == 0 && (gap <= 0.5 || got.value == math.Trunc(want.value))
	return isWhole || m.numbersAgree(got, want)
}

// occurs reports whether some number of the run at present, before rounding, passes a test.
func (m *matcher) occurs(test func(x float64) bool) bool {
	w := m.w
	for i := w.EventCount() - 1; i >= 0 && w.Event(i).Time() >= w.Time()-1; i-- {
		passes := func(f sim.EventField) bool { return test(w.Event(i).Number(f.Name)) }
		for _, kind := range w.Game().Events {
			if slices.ContainsFunc(kind.Fields, passes) || slices.ContainsFunc(kind.Details, passes) {
				return true
			}
		}
	}
	for _, kind := range w.Game().Bodies {
		for b := range w.Bodies(kind.ID()) {
			passes := func(f *sim.Field) bool { return f.IsNumber() && test(f.Number(b)) }
			if slices.ContainsFunc(kind.Fields, passes) || kind.Moves && (test(b.Start().X) || test(b.Start().Y)) {
				return true
			}
		}
	}
	return false
}

// within reports whether the shorter list is in the longer, in order. A line that
// gives more or less than the wording does is not wrong, as long as what both give is the same.
func within[T any](got, want []T, same func(got, want T) bool) bool {
	for len(got) > 0 && len(want) > 0 {
		switch {
		case same(got[0], want[0]):
			got, want = got[1:], want[1:]
		case len(got) > len(want):
			got = got[1:]
		case len(got) < len(want):
			want = want[1:]
		default:
			return false
		}
	}
	return true
}

func sameName(a, b name) bool { return a == b }

// sameCounts reports whether two lines have as many names and numbers.
func sameCounts(a, b *line) bool {
	return len(a.names) == len(b.names) && len(a.numbers) == len(b.numbers)
}

func (m *matcher) linesAgree(got, want *line) bool {
	// With more names and fewer numbers, or the reverse, a name may stand where one of digits should.
	nameForNumber := (len(got.names)-len(want.names))*(len(got.numbers)-len(want.numbers)) < 0
	switch {
	case got.group != want.group, timesDiffer(got.time, want.time), !within(got.names, want.names, sameName),
		nameForNumber && !within(got.mentions, want.mentions, sameName),
		want.pattern.AllNumbers && len(got.numbers) != len(want.numbers):
		return false
	case within(got.numbers, want.numbers, m.numbersAgree):
		return true
	case !within(got.numbers, want.numbers, m.wholesAgree):
		return false
	}
	m.lostFraction = cmp.Or(m.lostFraction, m.differ(got, want))
	return true
}

func (m *matcher) headsAgree(got, want *record) bool {
	sameKind := got.kind == want.kind || got.kind == "" && sameCounts(got.line, want.line)
	gotOutcome, wantOutcome := got.pattern.Label, want.pattern.Label
	otherOutcome := gotOutcome != "" && wantOutcome != "" && gotOutcome != wantOutcome
	return sameKind && !otherOutcome && m.linesAgree(got.line, want.line)
}

// compareEvents returns where two events differ, or nil. It leaves out the lists of an ending.
func (m *matcher) compareEvents(got, want *record) *difference {
	if !m.headsAgree(got, want) {
		return m.differ(got.line, want.line)
	}
	if want.kind == finishKind {
		return nil
	}
	unpaired := slices.Clone(got.items)
	for _, wanted := range want.items {
		at := closestIn(unpaired, wanted, func(l *line) bool { return len(l.numbers) == len(wanted.numbers) })
		if at < 0 {
			continue
		}
		if !m.linesAgree(unpaired[at], wanted) {
			return m.differ(unpaired[at], wanted)
		}
		unpaired = slices.Delete(unpaired, at, at+1)
	}
	// One of the two may give the details in its first line.
	nonePaired := len(unpaired) == len(got.items)
	laidOutOtherwise := len(got.items) != len(want.items) && len(got.numbers) != len(want.numbers)
	if nonePaired && laidOutOtherwise && !within(got.allNumbers(), want.allNumbers(), m.wholesAgree) {
		return m.differ(got.line, want.line)
	}
	return nil
}

// closestIn returns the position of the first line of wanted's group that is alike, or else of any in it, or -1.
func closestIn(lines []*line, wanted *line, alike func(*line) bool) int {
	inGroup := func(l *line) bool { return l.group == wanted.group }
	if at := slices.IndexFunc(lines, func(l *line) bool { return inGroup(l) && alike(l) }); at >= 0 {
		return at
	}
	return slices.IndexFunc(lines, inGroup)
}

func (r *record) allNumbers() []number {
	numbers := slices.Clone(r.numbers)
	for _, l := range r.items {
		numbers = append(numbers, l.numbers...)
	}
	return numbers
}

// unmatched returns the items of two lists, in any order, that the other lacks.
func (m *matcher) unmatched(got, want []*line) (extra, missing []*line) {
	const enough = 100 // to find the first, and the search for each is long
	extra = slices.Clone(got)
	for i := 0; i < len(want) && len(missing) <= enough; i++ {
		switch at := slices.IndexFunc(extra, func(l *line) bool { return m.linesAgree(l, want[i]) }); at {
		case -1:
			missing = append(missing, want[i])
		case 0: // the usual case, in constant time
			extra = extra[1:]
		default:
			extra = slices.Delete(extra, at, at+1)
		}
	}
	return extra, missing
}

// firstDifference pairs the first missing item with the extra one that most likely stands for it.
func (m *matcher) firstDifference(extra, missing []*line) *difference {
	switch {
	case len(missing) == 0 && len(extra) == 0:
		return nil
	case len(missing) == 0:
		return m.differ(extra[0], nil)
	}
	want := missing[0]
	sameBody := func(got *line) bool { return len(got.names) > 0 && slices.Index(want.names, got.names[0]) == 0 }
	if at := closestIn(extra, want, sameBody); at >= 0 {
		return m.differ(extra[at], want)
	}
	return m.differ(nil, want)
}
