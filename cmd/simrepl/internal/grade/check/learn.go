package check

import (
	"slices"
	"strings"

	"simrepl/scripts"
	"simrepl/sim"
)

// printKind starts the kind of a line that a rules file prints and that heads
// no event, such as one for every step. Each shape is a kind of its own.
const printKind = "print:"

func isPrint(kind string) bool { return strings.HasPrefix(kind, printKind) }

// learn teaches r the wording of a finished run, which printed rows. It may call the run's Lua.
func (r *reader) learn(w *sim.World, rows []row) error {
	if err := r.learnHeads(w); err != nil {
		return err
	}
	used := r.readRows(rows).used
	for _, row := range rows {
		if l := r.scan(row, false); !used[row.number] && len(l.names)+len(l.numbers) > 0 && r.learned[l.shape()] == nil {
			r.learned[l.shape()] = &pattern{role: head, kind: printKind + l.shape()}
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
	return (&reader{newScanner(sample), r.patterns, r.learned}).learnHeads(sample)
}

// learnHeads learns the first line of each event that the patterns take for something else.
func (r *reader) learnHeads(w *sim.World) error {
	for e := range w.Events() {
		text, err := e.Text()
		if err != nil {
			return err
		}
		rows := splitRows(text)
		first := slices.IndexFunc(rows, func(row row) bool { return r.scan(row, false).shape() != "" })
		if first < 0 {
			continue
		}
		l := r.scan(rows[first], false)
		if p, learned := r.classify(l); learned || r.understands(l, p, e.Kind()) {
			continue
		}
		r.learned[l.shape()] = &pattern{role: head, kind: e.Kind()}
		if e.Kind() == finishKind {
			r.learned[l.shape()] = &pattern{role: ending, label: r.outcomeLabel(e)}
		}
	}
	return nil
}

func (r *reader) understands(l *line, p *pattern, kind string) bool {
	if p == nil || p.role != head {
		return p != nil && p.role == ending && kind == finishKind
	}
	return p.kind == kind && l.formal && len(l.mentions) >= p.names && len(l.numbers) >= p.numbers
}

// outcomeLabel returns the outcome of a finish event, if the game's endings state theirs.
func (r *reader) outcomeLabel(finish sim.Event) string {
	for _, p := range r.patterns {
		if p.role == ending && p.label == finish.Get("outcome") {
			return p.label
		}
	}
	return ""
}
