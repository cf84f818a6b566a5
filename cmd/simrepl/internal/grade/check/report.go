package check

import (
	"fmt"

	"simrepl/cmd/simrepl/internal/grade/misread"
)

// A Verdict sums up a check.
type Verdict string

// The verdicts. Only Match passes.
const (
	Match      Verdict = "match"
	Layout     Verdict = "layout"     // only spaces, letter case, punctuation or decimals differ
	Wording    Verdict = "wording"    // the results are right, but words or lines differ
	Incomplete Verdict = "incomplete" // the results are right until the output stops
	Result     Verdict = "result"     // an event or a number is wrong
	Unreadable Verdict = "unreadable"
)

// A Report is the outcome of a check, and the form of --json.
type Report struct {
	Verdict    Verdict     `json:"verdict"`
	Summary    string      `json:"summary"`
	Wording    string      `json:"wording,omitempty"` // the built-in one that is closest
	Difference *Difference `json:"difference,omitempty"`

	// Each explanation is a misreading, or a pair, that reproduces all the student's results.
	Explanations [][]*misread.Misreading `json:"explanations"`

	CutOff     bool      `json:"cut_off"`
	Traceback  string    `json:"traceback,omitempty"`
	Untried    []Untried `json:"untried,omitempty"`
	Unfinished bool      `json:"search_unfinished,omitempty"`
}

// A Difference is the first place that matters. Got is nil for a missing line, and Expected for an extra one.
type Difference struct {
	Line     int     `json:"line,omitempty"`
	Time     *int    `json:"time,omitempty"`
	Got      *string `json:"got"`
	Expected *string `json:"expected"`
	Why      string  `json:"why,omitempty"`
}

// An Untried is a misreading that could not be run to the end of the output.
type Untried struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

func newReport(verdict Verdict, summary string) *Report {
	return &Report{Verdict: verdict, Summary: summary, Explanations: [][]*misread.Misreading{}}
}

func newDifference(got, want *line, why string) *Difference {
	d := &Difference{Why: why}
	if got != nil {
		d.Line = got.number
		d.Got = &got.text
	}
	if want != nil {
		d.Expected = &want.text
	}
	return d
}

func matched(o *output) *Report {
	if o.traceback != "" {
		return newReport(Wording, "the results and their wording are right, but the program then failed")
	}
	return newReport(Match, "matches the right output")
}

func misworded(verdict Verdict, d *Difference) *Report {
	r := newReport(verdict, "the results are right, but the "+string(verdict)+" differs")
	r.Difference = d
	return r
}

// incomplete reports an output that stops early. Next is the line that it should go on with, if that is known.
func (c *checker) incomplete(next *line) *Report {
	r := newReport(Incomplete, "stops before any result")
	r.CutOff = true
	if rows := c.output.rows; len(rows) > 0 {
		last := rows[len(rows)-1].number
		r.Summary = fmt.Sprintf("the results are right as far as they go, but the output stops early, at line %d", last)
	}
	if next == nil {
		return r
	}
	r.Difference = newDifference(nil, next, "")
	if next.time != noTime {
		r.Difference.Why = c.why(&difference{mismatch: mismatch{want: next}, event: newRecord("", next)})
	}
	return r
}

func (c *checker) wrongResult(d *difference, s *search) *Report {
	r := newReport(Result, fmt.Sprintf("wrong result, first at time %d", d.time))
	if d.part == inRoster {
		r.Summary = "wrong result, first in the list before time 0"
	}
	r.Difference = newDifference(d.got, d.want, c.why(d))
	r.Difference.Time = &d.time
	r.Untried = s.untried
	r.Unfinished = s.unfinished
	r.CutOff = !s.student.ended
	for _, found := range s.best() {
		r.Explanations = append(r.Explanations, found.misreadings)
		r.CutOff = found.cutOff // the same for all of them
	}
	return r
}
