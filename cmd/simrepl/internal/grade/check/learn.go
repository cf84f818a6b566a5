package check

import (
	"slices"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
)

// learnWording teaches the reader the lines that the game's description cannot
// know: those of the rules files, or all if there is no description.
func (c *checker) learnWording() error {
	r := c.reader
	described := len(r.Patterns) > 0
	if described && len(c.lab.Rules) == 0 {
		return nil
	}
	c.learnEvents(c.right.world)
	used := r.read(c.right.rows, never).used
	for _, row := range c.right.rows {
		if l := r.scan(row); !used[row.number] && l.hasFacts() && r.learned[l.shape()] == nil {
			r.learn(l, pattern{Role: roleEvent, Kind: printKind + l.shape()})
		}
	}

	// The sample shows how the kinds of event that the right run lacks would be worded.
	sample, err := c.lab.Game.Sample(c.bodies.Meter)
	if err == nil && c.lab.Host.Do(sample.Run) == nil && sample.SetWording(c.right.world.Wording()) == nil {
		c.learnEvents(sample)
	}
	if described {
		return nil
	}

	// Only a wrong run has some lines, such as another ending.
	catalogue, err := c.lab.Catalogue()
	budget := searchAllowances * c.right.allowance
	for i := 0; i < len(catalogue) && budget >= 0; i++ {
		w, spent, err := c.runWith([]*misread.Misreading{catalogue[i]}, func(*sim.World, []byte) bool { return true })
		if err == nil { // the search reports one that fails
			c.learnEvents(w)
		}
		budget -= spent
	}
	return err
}

func (r *reader) learn(l *line, p pattern) {
	p.learned = true
	r.learned[l.shape()] = &p
}

// learnEvents learns the first line of each event that the patterns take for
// something else. It gives up at an error, for the wording may need data that w lacks.
func (c *checker) learnEvents(w *sim.World) {
	s := newScanner(w)
	_ = c.lab.Host.Do(func() error {
		for e := range w.Events() {
			text, err := e.Text()
			if err != nil {
				return err
			}
			if l, _ := s.nextWorded(splitRows(text)); l != nil && !c.reader.understands(l, e.Kind()) {
				c.reader.learn(l, c.reader.patternFor(e, l))
			}
		}
		return nil
	})
}

// understands reports whether r already takes a line for the first of an event of some kind.
func (r *reader) understands(l *line, kind string) bool {
	p := r.classify(l)
	isEvent := p.Role == roleEvent && p.Kind == kind && l.startsWithTime && p.isComplete(l)
	return p.learned || isEvent || p.Role == roleEnding && kind == finishKind
}

// patternFor returns the part that l, the first line of an event, plays.
func (r *reader) patternFor(e sim.Event, l *line) pattern {
	if e.Kind() != finishKind {
		return pattern{Role: roleEvent, Kind: e.Kind()}
	}
	if len(r.Patterns) == 0 { // then endings in other words are other outcomes
		return pattern{Role: roleEnding, Label: l.shape()}
	}
	statesOutcome := func(p *pattern) bool { return p.Role == roleEnding && p.Label == e.Get("outcome") }
	if at := slices.IndexFunc(r.Patterns, statesOutcome); at >= 0 {
		return *r.Patterns[at]
	}
	return pattern{Role: roleEnding}
}
