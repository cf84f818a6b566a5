// Package check tells why a student's saved output differs from the right one.
//
// Both outputs are read into events by the same tolerant reader, which knows
// lines by a few of their words and compares their names and numbers. If the
// results differ, each misreading is run against the student's events until it
// first disagrees with them.
package check

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
)

// A checker judges one output of a game on some bodies.
type checker struct {
	lab    *misread.Lab
	bodies *sim.World
	output *output

	right   *transcript // in the wording that is closest to the output's
	reader  *reader
	student *student
}

// A transcript is the right output in one wording.
type transcript struct {
	wording   string
	rows      []row
	world     *sim.World // at the end of the run
	allowance int64      // of instructions, for a misreading
}

// diagnose chooses the transcript that is right for the output, and compares the two.
func (c *checker) diagnose() (*Report, error) {
	transcripts, err := c.transcribe()
	if err != nil {
		return nil, err
	}
	matches := func(t *transcript) bool { return slices.EqualFunc(c.output.rows, t.rows, sameText) }
	if at := slices.IndexFunc(transcripts, matches); at >= 0 {
		c.right = transcripts[at]
		if c.output.traceback != "" {
			return newReport(Wording, "the results and their wording are right, but the program then failed"), nil
		}
		return newReport(Match, "matches the right output"), nil
	}

	c.reader, err = newReader(c.lab, transcripts[0].world)
	if err != nil {
		return nil, err
	}
	for _, t := range transcripts {
		if rest := c.output.restOf(t); len(rest) > 0 {
			c.right = t
			return c.incomplete(newRecord("", c.reader.scan(rest[0])).line), nil
		}
	}

	c.right = c.reader.closest(c.output, transcripts)
	if err := c.learnWording(); err != nil {
		return nil, err
	}
	return c.compareResults()
}

// transcribe returns the right output in each wording that would pass, the default one first.
func (c *checker) transcribe() (transcripts []*transcript, err error) {
	wordings := []string{c.lab.Wording}
	if c.lab.Wording == "" {
		isDefault := func(name string) bool { return name == sim.DefaultWording }
		wordings = append([]string{sim.DefaultWording}, slices.DeleteFunc(c.lab.Game.WordingNames(), isDefault)...)
	}
	for _, wording := range wordings {
		var text strings.Builder
		keep := func(_ *sim.World, printed []byte) bool {
			text.Write(printed)
			return text.Len() <= 4*maxOutput
		}
		w, spent, err := c.lab.Run(misread.Trial{Bodies: c.bodies, Wording: wording, Watch: keep})
		if err != nil {
			return nil, err
		}
		if !w.Done() {
			return nil, fmt.Errorf("the right output is over the limit of %d MiB for a check", maxOutput>>20)
		}
		transcripts = append(transcripts, &transcript{
			wording: wording, rows: newOutput(text.String()).rows, world: w, allowance: misread.Allowance(spent),
		})
	}
	return transcripts, nil
}

// runWith runs the game with some misreadings, in the wording of the right transcript.
func (c *checker) runWith(misreadings []*misread.Misreading, watch misread.Watch) (*sim.World, int64, error) {
	return c.lab.Run(misread.Trial{
		Bodies: c.bodies, Wording: c.right.wording, Misreadings: misreadings,
		Allowance: c.right.allowance, Watch: watch,
	})
}

func (c *checker) readStudent() error {
	d := c.reader.read(c.output.rows, func(r row) bool { return c.bodies.Meter.Spend(len(r.text)) != nil })
	if err := c.lab.Stopped(); err != nil {
		return err
	}
	if len(d.used)+len(d.unsure) == 0 && c.output.traceback == "" {
		return unreadable("no line looks like output of " + c.lab.Game.Name +
			" for these files (is it the right file, and the right game?)")
	}
	wording := c.right.world.Wording()
	d.events = slices.DeleteFunc(d.events, func(r *record) bool {
		p := wording[r.kind]
		return p != nil && p.Func == nil && p.Template == "" // the wording hides it
	})
	c.student = newStudent(c.reader, d)
	return nil
}

func (c *checker) compareResults() (*Report, error) {
	if err := c.readStudent(); err != nil {
		return nil, err
	}
	right := &comparison{student: c.student, patient: true}
	if _, _, err := c.runWith(nil, right.watch); err != nil {
		return nil, err
	}
	s := &search{checker: c, seed: maphash.MakeSeed()}
	if right.wrong != nil || right.lostFraction != nil {
		if err := s.run(right.wrong != nil); err != nil {
			return nil, err
		}
	}
	best := s.best()
	switch {
	case right.lostFraction != nil && len(best) > 0 && !best[0].rounded:
		return s.wrongResult(right.lostFraction), nil // 510 passes for 510.2, unless a misreading gives exactly 510
	case right.wrong != nil:
		return s.wrongResult(right.wrong), nil
	case right.cutOff != nil:
		return c.incomplete(right.cutOff.want), nil
	case c.endsInOtherNumber(): // nothing is missing, so the last row is whole, and its number counts
		c.output.rows[len(c.output.rows)-1].cut = false
		return c.compareResults()
	}
	verdict, d := c.reader.compareText(c.output.rows, c.right.rows)
	report := newReport(verdict, "the results are right, but the "+string(verdict)+" differs")
	report.Difference = d
	return report, nil
}

// endsInOtherNumber reports whether the output ends, with no newline, in a
// number that is not the beginning of the one in its place in the right last row.
func (c *checker) endsInOtherNumber() bool {
	if len(c.output.rows) == 0 || len(c.right.rows) == 0 {
		return false
	}
	last := c.output.rows[len(c.output.rows)-1]
	at := len(c.reader.scan(last).numbers) // which leaves that number out
	got := c.reader.scan(row{text: last.text}).numbers
	want := c.reader.scan(c.right.rows[len(c.right.rows)-1]).numbers
	return at < len(got) && at < len(want) && !strings.HasPrefix(want[at].String(), got[at].String())
}

// incomplete reports an output that stops early. Next is the line that it should go on with.
func (c *checker) incomplete(next *line) *Report {
	r := newReport(Incomplete, "stops before any result")
	if rows := c.output.rows; len(rows) > 0 {
		last := rows[len(rows)-1].number
		r.Summary = fmt.Sprintf("the results are right as far as they go, but the output stops early, at line %d", last)
	}
	r.CutOff = true
	r.Difference = newDifference(nil, next, "")
	if next.time != noTime && next.owner.kind != rosterKind {
		r.Difference.Why = c.why(&difference{want: next})
	}
	return r
}

func (s *search) wrongResult(d *difference) *Report {
	r := newReport(Result, fmt.Sprintf("wrong result, first at time %d", d.time))
	if d.record().kind == rosterKind {
		r.Summary = "wrong result, first in the list before time 0"
	}
	r.Difference = newDifference(d.got, d.want, s.why(d))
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
