// Package check tells why a student's saved output differs from the right one.
//
// Both outputs are read into events by the same tolerant reader, which knows
// lines by a few of their words and compares their names and numbers. If the
// results differ, each misreading is run against the student's events until it
// first disagrees with them.
package check

import (
	"bytes"
	"fmt"
	"slices"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
)

// A checker judges one output.
type checker struct {
	lab    *misread.Lab
	bodies *sim.World
	output *output

	reader *reader
	right  *sim.World // at the end of its run
	spent  int64      // by that run
}

// diagnose judges an output of the game on the given bodies.
func diagnose(lab *misread.Lab, bodies *sim.World, o *output) (*Report, error) {
	c := &checker{lab: lab, bodies: bodies, output: o}
	transcripts, worlds, err := c.transcribe()
	if err != nil {
		return nil, err
	}
	report := &Report{Traceback: o.traceback, Explanations: [][]*misread.Misreading{}}
	for _, t := range transcripts {
		if slices.EqualFunc(o.rows, t.rows, sameText) {
			return report.matched(t), nil
		}
	}
	c.reader = newReader(worlds[0])
	for i, t := range transcripts {
		if next, ok := o.stopsShortOf(t); ok {
			report.Wording, c.right = t.wording, worlds[i]
			return report.stopsShort(o, c.next(c.reader.scan(next, false))), nil
		}
	}

	closest := c.reader.closest(o, transcripts)
	report.Wording, c.right = closest.wording, worlds[slices.Index(transcripts, closest)]
	student, err := c.readStudent(closest)
	if err != nil {
		return nil, err
	}
	return report, c.compareResults(report, student, closest)
}

// transcribe returns the right output, and its world, in each wording that would pass.
func (c *checker) transcribe() (transcripts []*transcript, worlds []*sim.World, err error) {
	wordings := []string{c.lab.Wording}
	if c.lab.Wording == "" {
		others := slices.DeleteFunc(c.lab.Game.WordingNames(), func(name string) bool { return name == sim.DefaultWording })
		wordings = append([]string{sim.DefaultWording}, others...)
	}
	for _, wording := range wordings {
		var text bytes.Buffer
		w, spent, err := c.lab.Run(misread.Trial{Bodies: c.bodies, Wording: wording, Watch: func(_ *sim.World, printed []byte) bool {
			text.Write(printed)
			return text.Len() <= 4*maxOutput
		}})
		if err != nil {
			return nil, nil, err
		} else if !w.Done() {
			return nil, nil, fmt.Errorf("the right output is over the limit of %d MiB for a check", maxOutput>>20)
		}
		c.spent = spent
		transcripts, worlds = append(transcripts, &transcript{wording, newOutput(text.String()).rows}), append(worlds, w)
	}
	return transcripts, worlds, nil
}

func (c *checker) readStudent(right *transcript) (*document, error) {
	if len(c.lab.Rules) > 0 || c.reader.patterns == nil {
		if err := c.lab.Do(func() error { return c.reader.learn(c.right, right.rows) }); err != nil {
			return nil, err
		}
		_ = c.lab.Do(func() error { return c.reader.learnFromSample(c.lab.Game, c.right) }) // a wording may need data that the sample lacks
	}
	student, err := c.reader.read(c.output.rows, c.output.unfinished, c.bodies.Meter)
	if err != nil {
		return nil, err
	}
	if len(student.used) == 0 && student.lastTime == 0 && c.output.traceback == "" {
		return nil, unreadable(fmt.Sprintf("no line looks like output of %s for these files (is it the right file, and the right game?)", c.lab.Game.Name))
	}
	student.drop(func(kind string) bool {
		p := c.right.Wording()[kind]
		return p != nil && p.Func == nil && p.Template == "" // the wording hides it
	})
	return student, nil
}

func (c *checker) compareResults(report *Report, student *document, right *transcript) error {
	shared := newComparison(c.reader, student)
	trial := misread.Trial{Bodies: c.bodies, Wording: right.wording}
	f, err := c.followRight(shared, trial)
	if err != nil {
		return err
	}
	s := &search{comparison: shared, lab: c.lab, trial: trial}
	s.trial.Allowance = misread.Allowance(c.spent)
	if f.differs != nil || f.rough {
		if err := s.run(f.differs != nil); err != nil {
			return err
		}
	}
	first, found := f.differs, s.exact
	if len(found) > 0 && f.firstRough != nil && f.firstRough.want != nil {
		first = f.firstRough
	} else if len(found) == 0 {
		found = s.rough
	}
	switch {
	case first != nil:
		report.wrong(first, c.why(first), found, student.ended)
		report.Untried, report.Unfinished = s.untried, s.unfinished
	case f.cutOff != nil:
		report.stopsShort(c.output, c.next(f.cutOff.want))
	default:
		report.misworded(c.reader.compareText(c.output, student, right))
	}
	return nil
}

// followRight holds the right run against the student's, and goes on to its next event if that is needed to show.
func (c *checker) followRight(shared *comparison, trial misread.Trial) (*follower, error) {
	f := &follower{comparison: shared}
	trial.Watch = func(w *sim.World, printed []byte) bool {
		if !f.settled() && f.watch(w, printed) {
			return true
		}
		d := f.differs
		if d == nil {
			d = f.cutOff
		}
		if d.want != nil || d.place != inEvents {
			return false
		}
		if events := shared.read(printed).events(); len(events) > 0 && !slices.Contains(events, f.last) {
			d.want, d.event = events[0].head(), events[0]
		}
		return d.want == nil
	}
	_, _, err := c.lab.Run(trial)
	return f, err
}
