package check

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"simrepl/sim"
)

// why explains the expected side of a difference.
func (c *checker) why(d *difference) string {
	switch in := d.record(); {
	case in.kind == rosterKind:
		return "The list before time 0 repeats what the input files say"
	case in.kind == listingKind && d.want == nil:
		return fmt.Sprintf("By the rules, this is not in the list after step %d", d.time)
	case in.kind == listingKind:
		return fmt.Sprintf("This is the state after step %d, and all before this list agrees: "+
			"check how bodies move", d.time)
	case in.kind == finishKind && in.line != cmp.Or(d.want, d.got):
		return fmt.Sprintf("The ending lists the bodies as they are after step %d, and all before it agrees", d.time)
	}
	var reasons []string
	_ = c.lab.Host.Do(func() error { // the run went well twice; at worst there is less to say
		if d.got != nil && d.got.time != noTime && (d.want == nil || d.got.time < d.want.time) {
			reasons = append(reasons, c.whyNot(d.got))
		}
		for e := range c.right.world.Events() {
			if d.want != nil && printed(e, d.want.owner) {
				reasons = append(reasons, fmt.Sprintf("At time %d: %s%s", e.Time(), e.Why(), c.whyTheseNumbers(e, d)))
				break
			}
		}
		return nil
	})
	return strings.Join(reasons, "\n")
}

// printed reports whether an event is the one behind a record.
func printed(e sim.Event, r *record) bool {
	if timesDiffer(r.time, e.Time()) {
		return false
	}
	text, _ := e.Text()
	return strings.Contains(text, r.text)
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
	got, want := d.got, d.want
	sameBodies := got != nil && !timesDiffer(got.time, want.time) && slices.Equal(got.names, want.names)
	if !sameBodies || !sameCounts(got, want) {
		return ""
	}
	name := "move"
	if want != want.owner.line {
		name = c.reader.DetailRules[e.Kind()]
	} else if e.Kind() == finishKind || got.words != want.words {
		return ""
	}
	rules := map[string]any{}
	var text string
	for _, rule := range c.lab.Game.Rules {
		value, replaced := e.World().RuleValue(rule)
		rules[rule.Name] = value
		if rule.Name == name && !replaced { // or else Why says where it was replaced
			text = "\nRule " + name + " " + cmp.Or(c.reader.RuleTexts[name], rule.Doc)
		}
	}
	return os.Expand(text, func(name string) string { return fmt.Sprint(rules[name]) })
}
