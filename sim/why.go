package sim

import (
	"fmt"

	"simrepl/sim/decimal"
)

// A Reason is why an event happened.
type Reason struct {
	What    string // the event in a few words
	Rule    string // the rule that decided it, if one did
	Because string // what the built-in rule compared

	// Also names other function rules that shaped the event. They are mentioned if replaced.
	Also []string

	source string // for an event from Emit, where that was called
}

// Why tells which rule made e happen and the numbers that it compared; for a
// replaced rule, where it was written. It calls no rule.
func (e Event) Why() string {
	if e.kind.Explain == nil {
		return fmt.Sprintf("Time %d: %s", e.time, e.kind.Doc)
	}
	reason := e.kind.Explain(e)
	switch {
	case e.by != nil && reason.source != "":
		return fmt.Sprintf("%s: emitted at %s by %s", reason.What, reason.source, e.by)
	case e.by != nil:
		return fmt.Sprintf("%s: caused by %s", reason.What, e.by)
	}
	text := reason.What
	if reason.Rule != "" {
		text += " (rule " + reason.Rule + ")"
	}
	if replaced := e.howReplaced(reason.Rule); replaced != "" {
		reason.Because = "the rule was " + replaced
	}
	text += ": " + reason.Because
	for _, rule := range reason.Also {
		if replaced := e.howReplaced(rule); replaced != "" {
			text += "; rule " + rule + " was " + replaced
		}
	}
	return text
}

// howReplaced returns "replaced at rules.lua:3", or "" for a rule that was not replaced when e happened.
func (e Event) howReplaced(rule string) string {
	id := indexOf(e.w.game.Rules, rule)
	if id < 0 || e.config.replacements[id] == nil {
		return ""
	}
	if source := e.config.replacements[id].source; source != "" {
		return "replaced at " + source
	}
	return "replaced"
}

// Beside returns x for a comparison with limit: with one decimal, or with as
// many more as it takes to show that the two differ.
func Beside(x, limit float64) string {
	for decimals := 1; x != limit && decimals <= 17; decimals++ {
		if text := fmt.Sprintf("%.*f", decimals, x); text != fmt.Sprintf("%.*f", decimals, limit) {
			return text
		}
	}
	return decimal.Tenths(x)
}
