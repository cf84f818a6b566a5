package sim

import (
	"fmt"
	"slices"

	"simrepl/sim/decimal"
	"simrepl/sim/param"
	"simrepl/sim/spell"
)

// An Event is something that happened, with its numbers as they were then. It
// stays readable after the world is rewound.
type Event struct {
	w *World
	record
	index int
}

// World returns the world in which e happened.
func (e Event) World() *World { return e.w }

// Kind returns the name of e's kind.
func (e Event) Kind() string { return e.kind.Name }

// Time returns when e happened.
func (e Event) Time() int { return e.time }

// Emitted reports whether e came from Emit and not from the game.
func (e Event) Emitted() bool { return e.emitted != nil }

// Same reports whether e and other are the same happening in the same world, as one that is run again is.
func (e Event) Same(other Event) bool {
	samePlace := e.w == other.w && e.index == other.index && e.time == other.time
	if !samePlace || e.kind != other.kind || e.config != other.config || e.emitted != other.emitted {
		return false
	}
	return !slices.ContainsFunc(e.kind.slots, func(f EventField) bool { return e.Get(f.Name) != other.Get(f.Name) })
}

// Value returns a value rule as it was when e happened, in the form of [Step.Value].
func (e Event) Value(rule *Rule) float64 { return e.config.values[rule.id] }

// FieldNames lists e's fields, without its details and without kind, time, world and text.
func (e Event) FieldNames() []string {
	if e.emitted == nil {
		return namesOf(e.kind.Fields)
	}
	var names []string
	for key := range e.emittedFields().All() {
		names = append(names, key.(string))
	}
	return names
}

func (e *Event) emittedFields() *Data { return e.w.data.ReadOnly(e.emitted.fields) }

// Get returns a field, or nil if e has none of that name: a float64, string,
// bool or Body, or a read-only *Data for a table given to Emit.
func (e Event) Get(name string) any {
	if e.emitted != nil {
		return e.emittedFields().Get(name)
	}
	slot := e.kind.slot(name)
	switch {
	case slot < 0:
		return nil
	case e.kind.slots[slot].Type == param.Object:
		return e.body(slot)
	}
	return unpack(&e.kind.slots[slot].Param, *e.numbers.at(slot))
}

func errNoField(kind, name string, fieldNames []string) error {
	known := slices.Concat(fieldNames, []string{"kind", "time"})
	return fmt.Errorf("a %s event has no field %q%s", kind, name, spell.Hint(name, known))
}

// Number returns a numeric field, or 0 if e has none of that name.
func (e Event) Number(name string) float64 {
	x, _ := e.Get(name).(float64)
	return x
}

// Body returns a field that holds a body, or the zero Body.
func (e Event) Body(name string) Body {
	b, _ := e.Get(name).(Body)
	return b
}

func (e *Event) body(slot int) Body {
	return e.w.unpackBody(e.kind.slots[slot].kind, *e.numbers.at(slot))
}

// Name returns the name that the body in a field had when e happened.
func (e Event) Name(field string) string { return e.nameThen(e.Body(field)) }

func (e *Event) nameThen(b Body) string {
	name := b.label()
	if !e.w.now.renamed || !b.Valid() {
		return name
	}
	for former := b.extra().former; former != nil && former.events > e.index; former = former.earlier {
		name = former.name
	}
	return name
}

// Shown is Get with a body given as the name that it had then.
func (e Event) Shown(field string) any {
	value := e.Get(field)
	if b, ok := value.(Body); ok {
		return e.nameThen(b)
	}
	return value
}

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
		return fmt.Sprintf("%s: emitted at %s by %s", reason.What, reason.source, *e.by)
	case e.by != nil:
		return fmt.Sprintf("%s: caused by %s", reason.What, *e.by)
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
	if source := e.config.replacements[id].Source; source != "" {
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
