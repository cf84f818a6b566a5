// Package check tells why a student's saved output differs from the right one.
//
// Both outputs are read into events by the same tolerant reader, which knows
// lines by a few of their words and compares their names and numbers. If the
// results differ, each misreading is run against the student's events until it
// first disagrees with them.
package check

import (
	"fmt"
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

	reader *reader
	right  *transcript // in the wording that is closest to the output's
}

// A transcript is the right output in one wording.
type transcript struct {
	wording string
	rows    []row
	world   *sim.World // at the end of the run
	spent   int64      // instructions
}

// diagnose chooses the transcript that is right for the output, and compares the two.
func (c *checker) diagnose() (*Report, error) {
	transcripts, err := c.transcribe()
	if err != nil {
		return nil, err
	}
	for _, t := range transcripts {
		if slices.EqualFunc(c.output.rows, t.rows, sameText) {
			c.right = t
			return matched(c.output), nil
		}
	}

	c.reader, err = newReader(c.lab, transcripts[0].world)
	if err != nil {
		return nil, err
	}
	for _, t := range transcripts {
		if next, ok := c.output.stopsShortOf(t); ok {
			c.right = t
			return c.incomplete(c.reader.scan(next)), nil
		}
	}

	c.right = c.reader.closest(c.output, transcripts)
	student, err := c.readStudent()
	if err != nil {
		return nil, err
	}
	return c.compareResults(student)
}

// transcribe returns the right output in each wording that would pass, the default one first.
func (c *checker) transcribe() ([]*transcript, error) {
	wordings := []string{c.lab.Wording}
	if c.lab.Wording == "" {
		isDefault := func(name string) bool { return name == sim.DefaultWording }
		wordings = append([]string{sim.DefaultWording}, slices.DeleteFunc(c.lab.Game.WordingNames(), isDefault)...)
	}
	var transcripts []*transcript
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
		rows := newOutput(text.String()).rows
		transcripts = append(transcripts, &transcript{wording: wording, rows: rows, world: w, spent: spent})
	}
	return transcripts, nil
}

func (c *checker) readStudent() (*student, error) {
	if err := c.learnWording(); err != nil {
		return nil, err
	}
	d, err := c.reader.readOutput(c.output, c.bodies.Meter)
	if err != nil {
		return nil, err
	}
	if len(d.used) == 0 && d.lastTime == 0 && c.output.traceback == "" {
		return nil, unreadable("no line looks like output of " + c.lab.Game.Name +
			" for these files (is it the right file, and the right game?)")
	}
	d.drop(func(kind string) bool {
		p := c.right.world.Wording()[kind]
		return p != nil && p.Func == nil && p.Template == "" // the wording hides it
	})
	return newStudent(c.reader, d), nil
}

func (c *checker) compareResults(student *student) (*Report, error) {
	trial := misread.Trial{Bodies: c.bodies, Wording: c.right.wording}
	right, err := compareRight(c.lab, trial, student)
	if err != nil {
		return nil, err
	}
	trial.Allowance = misread.Allowance(c.right.spent)
	s := &search{lab: c.lab, trial: trial, student: student}
	if right.wrong != nil || right.lostFraction {
		if err := s.run(right.wrong != nil); err != nil {
			return nil, err
		}
	}

	first := right.wrong
	// 510 passes for 510.2, unless a misreading gives exactly 510.
	if lost := right.firstLostFraction; lost != nil && lost.want != nil && len(s.exact) > 0 {
		first = lost
	}
	switch {
	case first != nil:
		return c.wrongResult(first, s), nil
	case right.cutOff != nil:
		return c.incomplete(right.cutOff.want), nil
	}
	return misworded(c.reader.compareText(c.output.rows, c.right.rows, student.used)), nil
}

// compareRight compares the right run with the student's. If the student has a
// line where the run has none, it goes on to the run's next event, to show that.
func compareRight(lab *misread.Lab, trial misread.Trial, student *student) (*comparison, error) {
	c := &comparison{student: student}
	trial.Watch = func(w *sim.World, printed []byte) bool {
		if c.outcome() == nil && c.watch(w, printed) {
			return true
		}
		d := c.outcome()
		if d.want != nil || d.part != inEvents {
			return false
		}
		events := student.readStep(printed).events()
		if len(events) == 0 || slices.Contains(events, c.lastEvent) {
			return true
		}
		d.event = events[0]
		d.want = d.event.head()
		return false
	}
	_, _, err := lab.Run(trial)
	return c, err
}
