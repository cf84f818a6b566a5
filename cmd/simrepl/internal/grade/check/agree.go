package check

import (
	"math"
	"slices"

	"simrepl/sim"
)

// A matcher decides whether the student's lines say what a run's do.
type matcher struct {
	w            *sim.World // the run, just after the lines in question
	lostFraction bool       // some number agreed only by lacking the other's fraction
}

const slack = 1e-9

func (m *matcher) numbersAgree(got, want number) bool {
	gap := math.Abs(got.value - want.value)
	unit := math.Pow10(-min(got.decimals, want.decimals))
	switch {
	case gap <= slack*max(1, math.Abs(want.value)/1000):
		return true
	case got.decimals == 0 || want.decimals == 0:
		if !m.agreesWithoutFraction(got, want) {
			return false
		}
		m.lostFraction = true
		return true
	case got.decimals != want.decimals:
		return gap <= unit/2+slack
	}
	// Python 2 rounds 1.25 up and %.1f rounds it down.
	halfway := (got.value + want.value) / 2
	return math.Abs(gap-unit) < slack && m.occurs(func(x float64) bool { return math.Abs(x-halfway) < slack })
}

func (m *matcher) agreesWithoutFraction(got, want number) bool {
	gap := math.Abs(got.value - want.value)
	if want.decimals > 0 {
		return gap <= 0.5 || got.value == math.Trunc(want.value)
	}
	// A sum that falls a hair short of 1000 prints here as 1000, and by %d as 999.
	fallsShort := func(x float64) bool { return math.Abs(x-want.value) < slack && math.Trunc(x) == got.value }
	return gap == 1 && m.occurs(fallsShort)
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

func (m *matcher) factsAgree(got, want facts) bool {
	lostBefore := m.lostFraction
	// With more names and fewer numbers, or the reverse, a name may stand where one of digits should.
	nameForNumber := (len(got.names)-len(want.names))*(len(got.numbers)-len(want.numbers)) < 0
	agree := within(got.names, want.names, sameName) &&
		within(got.numbers, want.numbers, m.numbersAgree) &&
		(!nameForNumber || within(got.mentions, want.mentions, sameName))
	if !agree {
		m.lostFraction = lostBefore
	}
	return agree
}

func (m *matcher) itemsAgree(got, want item) bool {
	if got.label != want.label || want.allNumbers && len(got.numbers) != len(want.numbers) {
		return false
	}
	return m.factsAgree(got.facts, want.facts)
}

// A mismatch is a line of the student's and the run's line that it differs from. Either may be nil.
type mismatch struct{ got, want *line }

// compareRecords returns where two records differ, or nil. It leaves out the lists of an ending.
func (m *matcher) compareRecords(got, want *record) *mismatch {
	heads := &mismatch{got: got.head(), want: want.head()}
	if !m.headsAgree(got, want) {
		return heads
	}
	unpaired := slices.Clone(got.lines[1:])
	for _, wanted := range want.lines[1:] {
		at := counterpart(unpaired, wanted)
		if at < 0 {
			continue
		}
		if timesDiffer(unpaired[at].time, wanted.time) || !m.itemsAgree(unpaired[at], wanted) {
			return &mismatch{got: unpaired[at].line, want: wanted.line}
		}
		unpaired = slices.Delete(unpaired, at, at+1)
	}
	// One of the two may give the details in its first line.
	nonePaired := len(unpaired) == len(got.lines)-1
	laidOutOtherwise := len(got.lines) != len(want.lines) && len(heads.got.numbers) != len(heads.want.numbers)
	if nonePaired && laidOutOtherwise && !within(got.numbers(), want.numbers(), m.numbersAgree) {
		return heads
	}
	return nil
}

func (m *matcher) headsAgree(got, want *record) bool {
	switch {
	case timesDiffer(got.time, want.time):
		return false
	case got.kind != "" && got.kind != want.kind:
		return false
	case got.kind == "" && !sameCounts(got.head(), want.head()):
		return false
	case got.outcome != "" && want.outcome != "" && got.outcome != want.outcome:
		return false
	}
	return m.factsAgree(got.head().facts, want.head().facts)
}

// sameCounts reports whether two lines have as many names and numbers.
func sameCounts(a, b *line) bool {
	return len(a.names) == len(b.names) && len(a.numbers) == len(b.numbers)
}

// counterpart returns the position of the detail that stands for the wanted one, or -1.
func counterpart(details []item, wanted item) int {
	sameLabel := func(d item) bool { return d.label == wanted.label }
	at := slices.IndexFunc(details, func(d item) bool { return sameLabel(d) && len(d.numbers) == len(wanted.numbers) })
	if at >= 0 {
		return at
	}
	return slices.IndexFunc(details, sameLabel)
}

// numbers returns those of all the record's lines.
func (r *record) numbers() []number {
	var numbers []number
	for _, l := range r.lines {
		numbers = append(numbers, l.numbers...)
	}
	return numbers
}

// unmatched returns the items of two lists, in any order, that the other lacks.
func (m *matcher) unmatched(got, want []item) (extra, missing []item) {
	const enough = 100 // to find the first, and the search for each is long
	extra = slices.Clone(got)
	for _, wanted := range want {
		switch at := slices.IndexFunc(extra, func(i item) bool { return m.itemsAgree(i, wanted) }); at {
		case -1:
			missing = append(missing, wanted)
		case 0: // the usual case, in constant time
			extra = extra[1:]
		default:
			extra = slices.Delete(extra, at, at+1)
		}
		if len(missing) > enough {
			break
		}
	}
	return extra, missing
}

// firstMismatch pairs the first missing item with the extra one that most likely stands for it.
func firstMismatch(extra, missing []item) *mismatch {
	switch {
	case len(missing) == 0 && len(extra) == 0:
		return nil
	case len(missing) == 0:
		return &mismatch{got: extra[0].line}
	}
	want := missing[0]
	for _, got := range extra {
		if got.label == want.label && len(got.names) > 0 && len(want.names) > 0 && got.names[0] == want.names[0] {
			return &mismatch{got: got.line, want: want.line}
		}
	}
	return &mismatch{got: labelled(extra, want.label), want: want.line}
}

// labelled returns the line of the first item that has a label, or nil.
func labelled(items []item, label string) *line {
	for _, i := range items {
		if i.label == label {
			return i.line
		}
	}
	return nil
}
