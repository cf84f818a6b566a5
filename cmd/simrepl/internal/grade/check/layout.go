package check

import (
	"slices"
	"strings"
	"unicode"
)

func sameText(a, b row) bool { return a.text == b.text }

// restOf returns the rows of a transcript from where the output stops, if it is right until then.
func (o *output) restOf(t *transcript) []row {
	n := len(o.rows)
	if n > len(t.rows) {
		return nil
	}
	if n > 0 && o.rows[n-1].cut {
		if rest, begun := strings.CutPrefix(t.rows[n-1].text, o.rows[n-1].text); begun && rest != "" {
			n-- // it stops in the middle of a row
		}
	}
	if !slices.EqualFunc(o.rows[:n], t.rows[:n], sameText) {
		return nil
	}
	return trimBlankRows(t.rows[n:])
}

// closest returns the first of the transcripts that are worded most like the output.
func (s *scanner) closest(o *output, transcripts []*transcript) *transcript {
	got := s.shapes(o.rows)
	scores := make([]int, len(transcripts))
	for i, t := range transcripts {
		for shape := range s.shapes(t.rows) {
			if got[shape] {
				scores[i] += 2
			} else {
				scores[i]--
			}
		}
	}
	return transcripts[slices.Index(scores, slices.Max(scores))]
}

// shapes returns the set of the shapes of some rows; of very many, only the first and last count.
func (s *scanner) shapes(rows []row) map[string]bool {
	first := rows[:min(len(rows), 2000)]
	last := rows[max(len(rows)-100, 0):]
	shapes := map[string]bool{}
	for _, row := range slices.Concat(first, last) {
		shapes[s.scan(row).shape()] = true
	}
	return shapes
}

// compareText explains how an output whose results are right differs from a transcript.
func (s *scanner) compareText(output, transcript []row) (Verdict, *Difference) {
	got, gotRest := s.nextWorded(output)
	want, wantRest := s.nextWorded(transcript)
	for got != nil && want != nil && sameWording(got, want) && slices.Equal(got.names, want.names) {
		got, gotRest = s.nextWorded(gotRest)
		want, wantRest = s.nextWorded(wantRest)
	}
	if got == nil && want == nil {
		return Layout, s.compareLayout(output, transcript)
	}
	next, _ := s.nextWorded(gotRest)
	why := "the words differ"
	switch {
	case got == nil:
		why = "this line is missing at the end"
	case want == nil:
		why = "this line is extra"
	case sameWording(got, want):
		why = "the lines are in another order"
	case next != nil && next.shape() == want.shape() && resembles(next, want),
		!s.shapes(transcript)[got.shape()] && !resembles(got, want):
		why = "this line is extra (a debugging print?)"
	case !resembles(got, want):
		why = "the expected line is missing"
	}
	return Wording, newDifference(got, want, why)
}

func sameWording(a, b *line) bool { return a.words == b.words && sameCounts(a, b) }

// resembles reports whether two lines seem to be about the same thing.
func resembles(a, b *line) bool {
	if len(a.names)+len(b.names) > 0 {
		bothName := len(a.names) > 0 && len(b.names) > 0
		return bothName && !timesDiffer(a.time, b.time) && within(a.names, b.names, sameName)
	}
	words := strings.Fields(b.words)
	return slices.ContainsFunc(strings.Fields(a.words), func(word string) bool { return slices.Contains(words, word) })
}

// nextWorded returns the first row that has a word, name or number, and the rows after it.
func (s *scanner) nextWorded(rows []row) (*line, []row) {
	for i, row := range rows {
		row.cut = false // its results are right, so it is whole
		if l := s.scan(row); l.shape() != "" || l.time != noTime {
			return l, rows[i+1:]
		}
	}
	return nil, nil
}

// compareLayout finds the first difference between two texts that have the same words.
func (s *scanner) compareLayout(got, want []row) *Difference {
	at := 0
	for at < min(len(got), len(want)) && sameText(got[at], want[at]) {
		at++
	}
	switch {
	case at == len(got):
		return newDifference(nil, &line{row: want[at]}, "this line is missing at the end")
	case at == len(want):
		return newDifference(&line{row: got[at]}, nil, "this line is extra")
	}
	gotLine, wantLine := s.scan(row{number: got[at].number, text: got[at].text}), s.scan(want[at])
	return newDifference(gotLine, wantLine, whyLayoutDiffers(gotLine, wantLine))
}

func whyLayoutDiffers(got, want *line) string {
	unspaced := func(l *line) string { return strings.Join(strings.Fields(l.text), "") }
	switch {
	case isBlank(got.text) && !isBlank(want.text):
		return "this blank line is extra"
	case isBlank(want.text) && !isBlank(got.text):
		return "a blank line is missing before this one"
	case strings.TrimRightFunc(got.text, unicode.IsSpace) == strings.TrimRightFunc(want.text, unicode.IsSpace):
		return "the spaces at the end of the line differ"
	case unspaced(got) == unspaced(want) && strings.Count(got.text, "\t") != strings.Count(want.text, "\t"):
		return "one has a tab where the other has not"
	case unspaced(got) == unspaced(want):
		return "the spacing differs"
	case strings.EqualFold(unspaced(got), unspaced(want)):
		return "the letter case differs"
	case got.shape() == "" && want.shape() != "":
		return "this line is extra"
	case got.shape() != "" && want.shape() == "":
		return "the expected line is missing"
	case !slices.Equal(got.numbers, want.numbers):
		return "the numbers are printed or rounded differently (use a format such as %.1f, not round or str)"
	}
	return "the punctuation differs"
}
