package check

import (
	"fmt"
	"io"
	"strings"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim/words"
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

// write words the report for a student.
func (r *Report) write(out io.Writer, file string) {
	fmt.Fprintf(out, "%s: %s.\n", file, r.Summary)
	if d := r.Difference; d != nil {
		d.write(out, r.Verdict == Layout)
	}
	if r.Traceback != "" {
		fmt.Fprintf(out, "\nPython reported: %s\n", excerpt(r.Traceback))
	}
	if r.Verdict == Result {
		r.writeExplanations(out)
	}
}

// write shows the two lines, in quotes if their spaces matter.
func (d *Difference) write(out io.Writer, quoted bool) {
	field := func(label, text string) {
		fmt.Fprintf(out, "  %-10s %s\n", label, strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", 13)))
	}
	show := func(text string) string {
		if quoted {
			return `"` + excerpt(text) + `"`
		}
		return excerpt(strings.TrimSpace(text))
	}
	fmt.Fprintln(out)
	if d.Got != nil {
		field(fmt.Sprintf("line %d:", d.Line), show(*d.Got))
	} else if d.Time != nil {
		field("yours:", "(no such line)")
	}
	if d.Expected != nil {
		field("expected:", show(*d.Expected))
	} else {
		field("expected:", "(no such line)")
	}
	if d.Why != "" {
		field("why:", d.Why)
	}
}

func (r *Report) writeExplanations(out io.Writer) {
	const most = 6
	all := "every result in the output"
	if r.CutOff {
		all = "every result up to where the output is cut off"
	}
	switch n := len(r.Explanations); {
	case n == 0 && r.Unfinished:
		fmt.Fprintf(out, "\nNo misreading that was tried reproduces %s.\n", all)
	case n == 0:
		fmt.Fprintf(out, "\nNo known misreading, or pair of them, reproduces %s.\n", all)
	case n > 1:
		fmt.Fprintf(out, "\nEach of these %d reproduces %s,\nand these files cannot tell them apart:\n", n, all)
	case len(r.Explanations[0]) > 1:
		fmt.Fprintf(out, "\nTogether, these two misreadings reproduce %s:\n", all)
	default:
		fmt.Fprintf(out, "\nThis misreading reproduces %s:\n", all)
	}
	for i, explanation := range r.Explanations {
		if i == most {
			fmt.Fprintf(out, "\n  and %d more, which --json lists\n", len(r.Explanations)-most)
			break
		}
		fmt.Fprintln(out)
		for j, m := range explanation {
			fmt.Fprintf(out, "  %s%s: %s\n", strings.Repeat("with ", j), m.Name, excerpt(m.Says))
		}
	}
	if r.Unfinished {
		fmt.Fprintln(out, "\nThe run is too long to try them all: check the output for smaller files.")
	}
	for _, u := range r.Untried {
		fmt.Fprintf(out, "\n%s could not be tried: %s\n", u.Name, excerpt(u.Reason))
	}
}

// excerpt makes a stranger's text safe for a terminal, and cuts it if it is long.
func excerpt(text string) string {
	const longest = 300
	var shown string
	for _, c := range text {
		if len(shown) >= longest {
			return shown + "..."
		}
		shown += words.Visible(c)
	}
	return shown
}
