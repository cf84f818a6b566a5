package sim

import (
	"fmt"
	"strings"

	"simrepl/sim/decimal"
)

// A Reason is why an event happened.
type Reason struct {
	What    string // the event in a few words
	Rule    string // the function rule that decided it, if one did
	Because string // what the built-in rule compared
	Source  string // for an event from Emit, where that was called

	// Also names other function rules that shaped the event. They are mentioned if replaced.
	Also []string
}

// Why tells which rule made e happen and the numbers that it compared; for a
// replaced rule, where it was written. It calls no rule.
func (e Event) Why() string {
	if e.kind.Explain == nil {
		return fmt.Sprintf("Time %d: %s", e.time, e.kind.Doc)
	}
	var text strings.Builder
	switch reason := e.kind.Explain(e); {
	case e.by != nil && reason.Source != "":
		fmt.Fprintf(&text, "%s: emitted at %s by %s", reason.What, reason.Source, e.by)
	case e.by != nil:
		fmt.Fprintf(&text, "%s: caused by %s", reason.What, e.by)
	default:
		text.WriteString(reason.What)
		if reason.Rule != "" {
			fmt.Fprintf(&text, " (rule %s)", reason.Rule)
		}
		if replaced, ok := e.replacedAt(reason.Rule); ok {
			reason.Because = "the rule was " + replaced
		}
		text.WriteString(": " + reason.Because)
		for _, rule := range reason.Also {
			if replaced, ok := e.replacedAt(rule); ok {
				fmt.Fprintf(&text, "; rule %s was %s", rule, replaced)
			}
		}
	}
	return text.String()
}

func (e Event) replacedAt(name string) (string, bool) {
	for id, rule := range e.w.game.Rules {
		if r := e.config.replacements[id]; rule.Name == name && r != nil {
			if r.source == "" {
				return "replaced", true
			}
			return "replaced at " + r.source, true
		}
	}
	return "", false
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
