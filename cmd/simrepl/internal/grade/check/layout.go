package check

import (
	"slices"
	"strings"
	"unicode"
)

// A transcript is the right output in one wording.
type transcript struct {
	wording string
	rows    []row
}

func sameText(a, b row) bool { return a.text == b.text }

// stopsShortOf returns the row of the transcript at which the output stops, if it is right until then.
func (o *output) stopsShortOf(t *transcript) (next row, ok bool) {
	n := len(o.rows)
	if n > len(t.rows) {
		return row{}, false
	}
	if o.unfinished && n > 0 && o.rows[n-1].text != t.rows[n-1].text && strings.HasPrefix(t.rows[n-1].text, o.rows[n-1].text) {
		n--
	}
	if n == len(t.rows) || !slices.EqualFunc(o.rows[:n], t.rows[:n], sameText) {
		return row{}, false
	}
	for isBlank(t.rows[n].text) {
		n++
	}
	return t.rows[n], true
}

// closest returns the transcript that is worded most like the output.
func (r *reader) closest(o *output, transcripts []*transcript) *transcript {
	shapes := func(rows []row) map[string]bool {
		set := map[string]bool{}
		for _, row := range slices.Concat(rows[:min(len(rows), 2000)], rows[max(len(rows)-100, 0):]) {
			set[r.scan(row, false).shape()] = true
		}
		return set
	}
	got, best, bestScore := shapes(o.rows), transcripts[0], 0
	for i, t := range transcripts {
		score := 0
		for shape := range shapes(t.rows) {
			if got[shape] {
				score += 2
			} else {
				score--
			}
		}
		if i == 0 || score > bestScore {
			best, bestScore = t, score
		}
	}
	return best
}

// compareText explains how an output whose results are right differs from a transcript.
func (r *reader) compareText(o *output, student *document, t *transcript) (Verdict, *Difference) {
	got, want := o.rows, t.rows
	for {
		var g, w *line
		g, got = r.nextWorded(got)
		w, want = r.nextWorded(want)
		switch {
		case g == nil && w == nil:
			return Layout, r.compareLayout(o.rows, t.rows)
		case g == nil:
			return Wording, differenceOf(nil, w, "this line is missing at the end")
		case w == nil:
			return Wording, differenceOf(g, nil, "this line is extra")
		case g.words == w.words && len(g.numbers) == len(w.numbers) && slices.Equal(g.names, w.names):
			continue
		}
		switch next, _ := r.nextWorded(got); {
		case g.words == w.words && len(g.names) == len(w.names) && len(g.numbers) == len(w.numbers):
			return Wording, differenceOf(g, w, "the lines are in another order")
		case next != nil && next.shape() == w.shape() && resembles(next, w), !student.used[g.number] && !resembles(g, w):
			return Wording, differenceOf(g, w, "this line is extra (a debugging print?)")
		case !resembles(g, w):
			return Wording, differenceOf(g, w, "the expected line is missing")
		}
		return Wording, differenceOf(g, w, "the words differ")
	}
}

// resembles reports whether two lines seem to be about the same thing.
func resembles(a, b *line) bool {
	if timesDiffer(a.time, b.time) {
		return false
	}
	if len(a.names)+len(b.names) > 0 {
		return len(a.names) > 0 && len(b.names) > 0 && within(a.names, b.names, sameName)
	}
	words := strings.Fields(b.words)
	return slices.ContainsFunc(strings.Fields(a.words), func(word string) bool { return slices.Contains(words, word) })
}

// nextWorded returns the first row that has a word, name or number, and the rows after it.
func (r *reader) nextWorded(rows []row) (*line, []row) {
	for i, row := range rows {
		if l := r.scan(row, false); l.shape() != "" || l.time != noTime {
			return l, rows[i+1:]
		}
	}
	return nil, nil
}

// compareLayout finds the first difference between two texts that have the same words.
func (r *reader) compareLayout(got, want []row) *Difference {
	at := 0
	for at < min(len(got), len(want)) && sameText(got[at], want[at]) {
		at++
	}
	switch {
	case at == len(got):
		return differenceOf(nil, &line{row: want[at]}, "this line is missing at the end")
	case at == len(want):
		return differenceOf(&line{row: got[at]}, nil, "this line is extra")
	}
	g, w := r.scan(got[at], false), r.scan(want[at], false)
	tight := func(l *line) string { return strings.Join(strings.Fields(l.text), "") }
	why := "the punctuation differs"
	switch {
	case isBlank(g.text) && !isBlank(w.text):
		why = "this blank line is extra"
	case isBlank(w.text) && !isBlank(g.text):
		why = "a blank line is missing before this one"
	case strings.TrimRightFunc(g.text, unicode.IsSpace) == strings.TrimRightFunc(w.text, unicode.IsSpace):
		why = "the spaces at the end of the line differ"
	case tight(g) == tight(w) && strings.Count(g.text, "\t") != strings.Count(w.text, "\t"):
		why = "one has a tab where the other has not"
	case tight(g) == tight(w):
		why = "the spacing differs"
	case strings.EqualFold(tight(g), tight(w)):
		why = "the letter case differs"
	case g.shape() == "" && w.shape() != "":
		why = "this line is extra"
	case g.shape() != "" && w.shape() == "":
		why = "the expected line is missing"
	case !slices.Equal(g.numbers, w.numbers):
		why = "the numbers are printed or rounded differently (use a format such as %.1f, not round or str)"
	}
	return differenceOf(g, w, why)
}
