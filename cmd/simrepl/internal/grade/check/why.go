package check

import (
	"fmt"
	"slices"
	"strings"

	"simrepl/sim"
)

// why explains the expected side of a difference.
func (c *checker) why(d *difference) string {
	switch {
	case d.part == inRoster:
		return "The list before time 0 repeats what the input files say"
	case d.part == inListing && d.want == nil:
		return fmt.Sprintf("By the rules, this is not in the list after step %d", d.time)
	case d.part == inListing:
		return fmt.Sprintf("This is the state after step %d, and all before this list agrees: "+
			"check how bodies move", d.time)
	case d.part == inEnding:
		return fmt.Sprintf("The ending lists the bodies as they are after step %d, and all before it agrees", d.time)
	}
	var reasons []string
	_ = c.lab.Do(func() error { // the run went well twice; at worst there is less to say
		if d.got != nil && d.got.time != noTime && (d.want == nil || d.got.time < d.want.time) {
			reasons = append(reasons, c.whyNot(d.got))
		}
		if e, found := c.findEvent(d.event); found {
			reasons = append(reasons, fmt.Sprintf("At time %d: %s%s", e.Time(), e.Why(), c.whyTheseNumbers(e, d)))
		}
		return nil
	})
	return strings.Join(reasons, "\n")
}

// findEvent returns the event of the right run that printed a record, which may be nil.
func (c *checker) findEvent(r *record) (e sim.Event, found bool) {
	if r == nil {
		return e, false
	}
	for e := range c.right.world.Events() {
		if timesDiffer(r.time, e.Time()) {
			continue
		}
		text, err := e.Text()
		if err != nil || strings.Contains(text, r.head().text) {
			return e, err == nil
		}
	}
	return e, false
}

// whyNot denies a line of the student's, and says where the moving bodies that it names really are at its time.
func (c *checker) whyNot(l *line) string {
	w := c.right.world
	denial := fmt.Sprintf("By the rules this does not happen at time %d", l.time)
	if l.time > w.Time() {
		return fmt.Sprintf("%s: the run is over at time %d", denial, w.Time())
	}
	var places string
	_ = w.History().Visit(slices.Values([]int{l.time}), func() error { // a time that history dropped adds nothing
		for b := range w.Moving() {
			if slices.ContainsFunc(l.mentions, func(n name) bool { return n.text == squeeze(b.Name()) }) {
				places += "\n  " + c.reader.whereabouts(b)
			}
		}
		return nil
	})
	if places == "" {
		return denial
	}
	return denial + ", after which" + places
}

// whyTheseNumbers returns a line on the rule behind an event's numbers, if the student has the event with others.
func (c *checker) whyTheseNumbers(e sim.Event, d *difference) string {
	inDetail := d.want != d.event.head()
	if e.Kind() == finishKind || !d.sameBodies() || !inDetail && d.got.words != d.want.words {
		return ""
	}
	name := "move"
	if inDetail {
		name = c.reader.DetailRules[e.Kind()]
	}
	w := e.World()
	rule, err := w.Game().Rule(name)
	if err != nil {
		return ""
	}
	if _, replaced := w.RuleValue(rule); replaced {
		return "" // Why says where
	}
	text := rule.Doc
	if template, found := c.reader.RuleTexts[name]; found {
		text = fill(template, func(name string) any { return ruleValue(w, name) })
	}
	return fmt.Sprintf("\nRule %s %s", name, text)
}

// ruleValue returns nil for an unknown rule.
func ruleValue(w *sim.World, name string) any {
	rule, err := w.Game().Rule(name)
	if err != nil {
		return nil
	}
	value, _ := w.RuleValue(rule)
	return value
}

// sameBodies reports whether the two lines have the same time and bodies, and as many numbers.
func (m *mismatch) sameBodies() bool {
	return m.got != nil && !timesDiffer(m.got.time, m.want.time) &&
		slices.Equal(m.got.names, m.want.names) && sameCounts(m.got, m.want)
}
