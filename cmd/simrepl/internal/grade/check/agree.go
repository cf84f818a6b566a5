package check

import (
	"math"
	"slices"

	"simrepl/sim"
)

// A judge decides whether the student's lines say what a run's do.
type judge struct {
	w     *sim.World // the run, just after the lines in question
	rough bool       // some number agreed only by lacking the other's fraction
}

func (j *judge) numbersAgree(got, want number) bool {
	const slack = 1e-9
	gap := math.Abs(got.value - want.value)
	unit := math.Pow10(-min(got.decimals, want.decimals))
	switch {
	case gap <= slack*max(1, math.Abs(want.value)/1000):
		return true
	case want.decimals == 0:
		// A sum that falls a hair short of 1000 prints here as 1000, and by %d as 999.
		agrees := gap == 1 && j.occurs(func(x float64) bool { return math.Abs(x-want.value) < slack && math.Trunc(x) == got.value })
		j.rough = j.rough || agrees
		return agrees
	case got.decimals == 0:
		agrees := gap <= 0.5 || got.value == math.Trunc(want.value)
		j.rough = j.rough || agrees
		return agrees
	case got.decimals != want.decimals:
		return gap <= unit/2+slack
	}
	// Python 2 rounds 1.25 up and %.1f rounds it down.
	return math.Abs(gap-unit) < slack && j.occurs(func(x float64) bool { return math.Abs(x-(got.value+want.value)/2) < slack })
}

// occurs reports whether some number of the run at present, before rounding, is near.
func (j *judge) occurs(near func(x float64) bool) bool {
	w := j.w
	for i := w.EventCount() - 1; i >= 0 && w.Event(i).Time() >= w.Time()-1; i-- {
		isNear := func(f sim.EventField) bool { return near(w.Event(i).Number(f.Name)) }
		for _, kind := range w.Game().Events {
			if slices.ContainsFunc(kind.Fields, isNear) || slices.ContainsFunc(kind.Details, isNear) {
				return true
			}
		}
	}
	for _, kind := range w.Game().Bodies {
		for b := range w.Bodies(kind.ID()) {
			if kind.Moves && (near(b.Start().X) || near(b.Start().Y)) ||
				slices.ContainsFunc(kind.Fields, func(f *sim.Field) bool { return f.IsNumber() && near(f.Number(b)) }) {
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

func (j *judge) factsAgree(got, want facts) bool {
	rough := j.rough
	agree := within(got.names, want.names, sameName) && within(got.numbers, want.numbers, j.numbersAgree)
	if (len(got.names)-len(want.names))*(len(got.numbers)-len(want.numbers)) < 0 { // a name for one of digits?
		agree = agree && within(got.mentions, want.mentions, sameName)
	}
	if !agree {
		j.rough = rough
	}
	return agree
}

func (j *judge) itemsAgree(got, want item) bool {
	return got.label == want.label && (!want.whole || len(got.numbers) == len(want.numbers)) && j.factsAgree(got.facts, want.facts)
}

// A mismatch is a line of the student's and the run's line that it differs from. Either may be nil.
type mismatch struct{ got, want *line }

// compareRecords returns where two records differ, or nil. It leaves out the lists of an ending.
func (j *judge) compareRecords(got, want *record) *mismatch {
	heads := &mismatch{got.head(), want.head()}
	switch {
	case got.kind != want.kind && got.kind != "",
		timesDiffer(got.time, want.time),
		got.outcome != want.outcome && got.outcome != "" && want.outcome != "",
		got.kind == "" && (len(heads.got.names) != len(heads.want.names) || len(heads.got.numbers) != len(heads.want.numbers)),
		!j.factsAgree(heads.got.facts, heads.want.facts):
		return heads
	}
	unpaired := slices.Clone(got.lines[1:])
	for _, wanted := range want.lines[1:] {
		at := slices.IndexFunc(unpaired, func(d item) bool { return d.label == wanted.label && len(d.numbers) == len(wanted.numbers) })
		if at < 0 {
			at = slices.IndexFunc(unpaired, func(d item) bool { return d.label == wanted.label })
		}
		if at >= 0 && (timesDiffer(unpaired[at].time, wanted.time) || !j.itemsAgree(unpaired[at], wanted)) {
			return &mismatch{unpaired[at].line, wanted.line}
		} else if at >= 0 {
			unpaired = slices.Delete(unpaired, at, at+1)
		}
	}
	// One of the two may give the details in its first line.
	if len(unpaired) == len(got.lines)-1 && len(got.lines) != len(want.lines) && len(heads.got.numbers) != len(heads.want.numbers) &&
		!within(allNumbers(got), allNumbers(want), j.numbersAgree) {
		return heads
	}
	return nil
}

func allNumbers(r *record) (numbers []number) {
	for _, l := range r.lines {
		numbers = append(numbers, l.numbers...)
	}
	return numbers
}

// unmatched returns the items of two lists, in any order, that the other lacks.
func (j *judge) unmatched(got, want []item) (extra, missing []item) {
	extra = slices.Clone(got)
	for _, wanted := range want {
		at := slices.IndexFunc(extra, func(i item) bool { return j.itemsAgree(i, wanted) })
		if at < 0 {
			if missing = append(missing, wanted); len(missing) > 100 {
				break // enough to find the first, and the search for each is long
			}
		} else if at == 0 {
			extra = extra[1:]
		} else {
			extra = slices.Delete(extra, at, at+1)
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
	c := &mismatch{want: missing[0].line}
	for _, i := range extra {
		if i.label != missing[0].label {
			continue
		}
		if len(i.names) > 0 && len(c.want.names) > 0 && i.names[0] == c.want.names[0] {
			return &mismatch{i.line, c.want}
		} else if c.got == nil {
			c.got = i.line
		}
	}
	return c
}
