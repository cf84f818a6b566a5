package check

import (
	"slices"
	"strings"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/scripts"
	"simrepl/sim"
)

// printKind starts the kind of a line that heads no event and that no pattern
// knows, such as one that a rules file prints. Each shape is a kind of its own.
const printKind = "print:"

func isPrint(kind string) bool { return strings.HasPrefix(kind, printKind) }

// learnWording teaches the reader the lines that the game's description cannot
// know: those of the rules files, or all if there is no description.
func (c *checker) learnWording() error {
	described := len(c.reader.Patterns) > 0
	if described && len(c.lab.Rules) == 0 {
		return nil
	}
	if err := c.lab.Do(func() error { return c.reader.learn(c.right) }); err != nil {
		return err
	}
	// There may be no sample, or the wording may need data that it lacks.
	_ = c.lab.Do(func() error { return c.reader.learnFromSample(c.lab.Game, c.right.world) })
	if described {
		return nil
	}
	return c.learnFromMisreadings()
}

// learnFromMisreadings learns the lines that only a wrong run has, such as another ending.
func (c *checker) learnFromMisreadings() error {
	catalogue, err := c.lab.Catalogue()
	if err != nil {
		return err
	}
	trial := misread.Trial{
		Bodies:    c.bodies,
		Wording:   c.right.wording,
		Allowance: misread.Allowance(c.right.spent),
		Watch:     func(*sim.World, []byte) bool { return true },
	}
	budget := searchAllowances * trial.Allowance
	for _, m := range catalogue {
		trial.Misreadings = []*misread.Misreading{m}
		w, spent, err := c.lab.Run(trial)
		if err == nil { // the search reports one that fails
			_ = c.lab.Do(func() error { return c.reader.learnEvents(w) })
		}
		budget -= spent
		if budget < 0 {
			break
		}
	}
	return c.lab.Stopped()
}

// learn teaches r the wording of a transcript. It may call the run's Lua.
func (r *reader) learn(t *transcript) error {
	if err := r.learnEvents(t.world); err != nil {
		return err
	}
	used := r.readRows(t.rows).used
	for _, row := range t.rows {
		l := r.scan(row)
		if !used[row.number] && l.hasFacts() && r.learned[l.shape()] == nil {
			r.learned[l.shape()] = &pattern{Role: roleEvent, Kind: printKind + l.shape()}
		}
	}
	return nil
}

// learnFromSample teaches r how w would word the kinds of event that it did not have.
func (r *reader) learnFromSample(game scripts.Game, w *sim.World) error {
	sample, err := game.Sample(w.Meter)
	if err != nil {
		return err
	}
	if err := sample.Run(); err != nil {
		return err
	}
	if err := sample.SetWording(w.Wording()); err != nil {
		return err
	}
	ofSample := &reader{scanner: newScanner(sample), description: r.description, learned: r.learned}
	return ofSample.learnEvents(sample)
}

// learnEvents learns the first line of each event that the patterns take for something else.
func (r *reader) learnEvents(w *sim.World) error {
	for e := range w.Events() {
		text, err := e.Text()
		if err != nil {
			return err
		}
		rows := splitRows(text)
		first := slices.IndexFunc(rows, func(row row) bool { return r.scan(row).shape() != "" })
		if first < 0 {
			continue
		}
		if l := r.scan(rows[first]); !r.understands(l, e.Kind()) {
			r.learned[l.shape()] = r.patternFor(e, l)
		}
	}
	return nil
}

// understands reports whether r already takes a line for the first of an event of some kind.
func (r *reader) understands(l *line, kind string) bool {
	p, learned := r.classify(l)
	switch {
	case learned:
		return true
	case p.Role == roleEnding:
		return kind == finishKind
	}
	return p.Role == roleEvent && p.Kind == kind && l.startsWithTime && p.isComplete(l)
}

// patternFor returns the part that l, the first line of an event, plays.
func (r *reader) patternFor(e sim.Event, l *line) *pattern {
	if e.Kind() != finishKind {
		return &pattern{Role: roleEvent, Kind: e.Kind()}
	}
	if len(r.Patterns) == 0 { // then endings in other words are other outcomes
		return &pattern{Role: roleEnding, Label: l.shape()}
	}
	for _, p := range r.Patterns {
		if p.Role == roleEnding && p.Label == e.Get("outcome") {
			return &p
		}
	}
	return &pattern{Role: roleEnding}
}
