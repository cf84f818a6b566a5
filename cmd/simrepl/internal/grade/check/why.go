package check

import (
	"fmt"
	"slices"
	"strings"

	"simrepl/sim"
)

// why explains the expected side of a difference.
func (c *checker) why(d *difference) string {
	switch d.place {
	case inRoster:
		return "The list before time 0 repeats what the input files say"
	case inListing:
		if d.want == nil {
			return fmt.Sprintf("By the rules, this is not in the list after step %d", d.time)
		}
		return fmt.Sprintf("This is the state after step %d, and all before this list agrees: check how bodies move", d.time)
	case inEnding:
		return fmt.Sprintf("The ending lists the bodies as they are after step %d, and all before it agrees", d.time)
	}
	var reasons []string
	_ = c.lab.Do(func() error { // the run went well twice; at worst there is less to say
		if d.got != nil && d.got.time != noTime && (d.want == nil || d.got.time < d.want.time) {
			reasons = append(reasons, fmt.Sprintf("By the rules this does not happen at time %d%s", d.got.time, c.state(d.got)))
		}
		if d.event == nil {
			return nil
		}
		for e := range c.right.Events() {
			if d.event.time != noTime && e.Time() != d.event.time {
				continue
			}
			if text, err := e.Text(); err != nil {
				return err
			} else if strings.Contains(text, d.event.head().text) {
				reason := fmt.Sprintf("At time %d: %s", e.Time(), e.Why())
				if e.Kind() != finishKind && d.onlyNumbersDiffer() {
					reason += numberRule(e, d.want != d.event.head())
				}
				reasons = append(reasons, reason)
				break
			}
		}
		return nil
	})
	return strings.Join(reasons, "\n")
}

// next shows the line that an output which stops early should go on with, if that is known.
func (c *checker) next(want *line) *Difference {
	if want == nil {
		return nil
	} else if want.time == noTime {
		return differenceOf(nil, want, "")
	}
	event := &record{time: want.time, lines: []item{{line: want}}}
	return differenceOf(nil, want, c.why(&difference{mismatch: mismatch{want: want}, event: event}))
}

// state says where the moving bodies that a line names really are at its time.
func (c *checker) state(l *line) string {
	if l.time > c.right.Time() {
		return fmt.Sprintf(": the run is over at time %d", c.right.Time())
	}
	var places []string
	_ = c.right.History().Visit(slices.Values([]int{l.time}), func() error { // a time that history dropped adds nothing
		for b := range c.right.Moving() {
			if slices.ContainsFunc(l.mentions, func(n name) bool { return n.text == squeeze(b.Name()) }) {
				places = append(places, "\n  "+whereabouts(b))
			}
		}
		return nil
	})
	if len(places) == 0 {
		return ""
	}
	return ", after which" + strings.Join(places, "")
}

// numberRule tells how the numbers of an event come about, when the student has the event but other numbers.
func numberRule(e sim.Event, inDetail bool) string {
	w, name := e.World(), "move"
	if inDetail {
		name = map[string]string{"pop": "deflect", "crash": "bounce", "clash": "send_home", "portal": "move"}[e.Kind()]
	}
	value := func(name string) any {
		rule, _ := w.Game().Rule(name)
		value, _ := w.RuleValue(rule)
		return value
	}
	rule, err := w.Game().Rule(name)
	if err != nil {
		return ""
	} else if _, replaced := w.RuleValue(rule); replaced {
		return "" // Why says where
	} else if name == "deflect" {
		return fmt.Sprintf("\nRule deflect multiplies dx by %v and dy by %v", value("pop_dx_factor"), value("pop_dy_factor"))
	}
	return fmt.Sprintf("\nRule %s %s", name, rule.Doc)
}

// onlyNumbersDiffer reports whether the student has the expected event, with the same bodies.
func (d *difference) onlyNumbersDiffer() bool {
	return d.got != nil && !timesDiffer(d.got.time, d.want.time) && slices.Equal(d.got.names, d.want.names) &&
		len(d.got.numbers) == len(d.want.numbers) && (d.got.words == d.want.words || d.want != d.event.head())
}
