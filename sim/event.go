package sim

import (
	"fmt"
	"slices"

	"simrepl/sim/spell"
)

// The kinds that every game has. Roster and step have wordings but are not logged.
const (
	rosterKind = "roster"
	stepKind   = "step"
	finishKind = "finish"
)

const (
	maxEventFields = 20
	idBits         = 20 // enough for records.MaxRecords
)

// An EventKind describes one kind of event.
type EventKind struct {
	Name, Doc string

	// Fields are numbers, choices and bodies. Those from Public on are details
	// for wordings and explanations: they are not listed or compared.
	Fields []Param
	Public int

	// Explain gives the reason for an event from its fields alone.
	Explain func(e Event) Reason

	bodyKinds []*BodyKind // for each field that is a body
}

// An Event is something that happened, with its numbers as they were then. It
// stays readable after the world is rewound.
type Event struct {
	w *World
	record
	index   int
	numbers [maxEventFields]float64 // a body is its serial number and its id
}

func (g *Game) defineEvents() {
	g.roster = &EventKind{Name: rosterKind, Doc: "the list of bodies, before time 0"}
	g.step = &EventKind{Name: stepKind, Doc: "the end of a step"}
	g.finish = &EventKind{
		Name: finishKind, Doc: "the run ends", Public: 1,
		Fields:  []Param{{Name: "outcome", Type: Choice, Choices: g.Outcomes, Doc: "how it ended"}},
		Explain: func(e Event) Reason { return Reason{What: "The run ends", Because: g.ExplainFinish(e)} },
	}
	g.Events = append(g.Events, g.finish)
	for _, kind := range g.Events {
		kind.bodyKinds = make([]*BodyKind, len(kind.Fields))
		for i, field := range kind.Fields {
			if field.Type == BodyRef {
				kind.bodyKinds[i], _ = g.Kind(field.Of)
			}
		}
	}
	for _, wording := range g.Wordings {
		for kind, phrase := range wording {
			compiled, err := g.compile(kind, phrase)
			if err != nil {
				panic(err)
			}
			wording[kind] = compiled
		}
	}
}

// eventKind returns the built-in kind with the given name, or nil.
func (g *Game) eventKind(name string) *EventKind {
	switch name {
	case rosterKind:
		return g.roster
	case stepKind:
		return g.step
	}
	if i := slices.IndexFunc(g.Events, func(k *EventKind) bool { return k.Name == name }); i >= 0 {
		return g.Events[i]
	}
	return nil
}

// EventNames returns the names of the game's own kinds of event.
func (g *Game) EventNames() []string {
	names := make([]string, len(g.Events))
	for i, kind := range g.Events {
		names[i] = kind.Name
	}
	return names
}

func (k *EventKind) slot(name string) int {
	return slices.IndexFunc(k.Fields, func(p Param) bool { return p.Name == name })
}

// World returns the world in which e happened.
func (e Event) World() *World { return e.w }

// Kind returns the name of e's kind.
func (e Event) Kind() string { return e.kind.Name }

// Time returns when e happened.
func (e Event) Time() int { return e.time }

// Same reports whether e and other are the same happening in the same world.
func (e Event) Same(other Event) bool { return e == other }

// Value returns a value rule as it was when e happened.
func (e Event) Value(id RuleID) float64 { return e.config.values[id] }

// FieldNames lists e's public fields, without kind, time, world and text.
func (e Event) FieldNames() []string {
	var names []string
	for _, field := range e.kind.Fields[:e.kind.Public] {
		names = append(names, field.Name)
	}
	if e.custom != nil {
		for key := range e.custom.fields.all() {
			names = append(names, key.(string))
		}
	}
	return names
}

// Get returns a field, or nil if e has none of that name: a float64, string,
// bool or Body, or a read-only *Data for a table given to Emit.
func (e Event) Get(name string) any {
	if slot := e.kind.slot(name); slot >= 0 {
		if e.kind.bodyKinds[slot] != nil {
			return e.body(slot)
		}
		return e.kind.Fields[slot].unpack(e.numbers[slot])
	}
	if e.custom == nil {
		return nil
	}
	return (&Data{w: e.w, last: e.custom.fields, readOnly: true}).Get(name)
}

func (e Event) noField(name string) error {
	return fmt.Errorf("a %s event has no field %q%s", e.kind.Name, name, spell.Hint(name, append(e.FieldNames(), "kind", "time")))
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
	packed := uint64(e.numbers[slot])
	return Body{e.w, e.kind.bodyKinds[slot], int32(packed & (1<<idBits - 1)), uint32(packed >> idBits)}
}

// Name returns the name that the body in a field had when e happened.
func (e Event) Name(field string) string { return e.nameThen(e.Body(field)) }

func (e *Event) nameThen(b Body) string {
	if !b.Valid() {
		return b.String()
	}
	name := b.Name()
	if !e.w.renamed {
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

func nameOf(b Body) string {
	if !b.Valid() {
		return b.String()
	}
	return b.Name()
}

// Emitted reports whether e came from Emit and not from the game.
func (e Event) Emitted() bool { return e.custom != nil }
