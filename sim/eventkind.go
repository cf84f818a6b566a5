package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"simrepl/sim/param"
)

// The kinds of event that every game has. Roster and step have wordings but are not logged.
const (
	rosterKind = "roster"
	stepKind   = "step"
	finishKind = "finish"
)

// An EventKind describes one kind of event.
type EventKind struct {
	Name, Doc string

	// Fields are listed, exported and compared. Details are only for wordings and explanations.
	Fields, Details []EventField

	// Explain gives the reason for an event from its fields alone.
	Explain func(e Event) Reason

	part
	slots         []EventField // the Fields and then the Details, as they are logged
	subjects      []int        // the slots that Begin is given
	before, after []reading
}

func (k *EventKind) name() string { return k.Name }

// An EventField is a number, boolean, choice or body that an event records. Make
// one with [Subject], [Before], [After] or [Given].
type EventField struct {
	param.Param

	origin fieldOrigin
	path   string // "bird.x", for a field that is read from a subject
	kind   KindID // of a body
}

func (f EventField) name() string { return f.Name }

type fieldOrigin uint8

const (
	givenByGame fieldOrigin = iota
	isSubject
	readBefore
	readAfter
)

// Subject returns a field for a body that the event is about, which [Step.Begin] is given.
func Subject(name, kind string) EventField {
	return EventField{Param: BodyParam(name, kind), origin: isSubject}
}

// Before returns a field that records one of a subject's, such as "bird.x", as it is at [Step.Begin].
func Before(name, path string) EventField {
	return EventField{Param: param.Param{Name: name}, origin: readBefore, path: path}
}

// After returns a field that records one of a subject's as it is at [Draft.Happen].
func After(name, path string) EventField {
	return EventField{Param: param.Param{Name: name}, origin: readAfter, path: path}
}

// Given returns a field that the game gives with [Draft.Set]. Until then it is 0.
func Given(p param.Param) EventField { return EventField{Param: p} }

// A reading copies a field of a subject into a slot.
type reading struct {
	slot, subject int
	field         *Field
}

func (g *Game) defineEvents() error {
	g.roster = &EventKind{Name: rosterKind, Doc: "the list of bodies, before time 0"}
	g.step = &EventKind{Name: stepKind, Doc: "the end of a step"}
	outcome := param.Param{Name: "outcome", Type: param.Choice, Choices: g.Outcomes, Doc: "how it ended"}
	g.finish = &EventKind{
		Name: finishKind, Doc: "the run ends", Fields: []EventField{Given(outcome)}, Explain: g.explainFinish,
	}
	g.Events = append(slices.Clip(g.Events), g.finish)
	return defineEach("event", g.Events, func(_ int, k *EventKind) error { return k.define(g) })
}

func (g *Game) explainFinish(e Event) Reason {
	if g.ExplainFinish == nil {
		return Reason{What: "The run ends", Because: fmt.Sprint("the outcome is ", e.Get("outcome"))}
	}
	return Reason{What: "The run ends", Because: g.ExplainFinish(e)}
}

func (k *EventKind) define(g *Game) error {
	if k.Name == rosterKind || k.Name == stepKind {
		return errors.New("every game has this one already")
	}
	if err := k.claim(g); err != nil {
		return err
	}
	k.slots = slices.Concat(k.Fields, k.Details)
	k.Fields, k.Details = k.slots[:len(k.Fields)], k.slots[len(k.Fields):]
	return defineEach("field", k.slots, func(slot int, _ EventField) error { return k.defineSlot(slot) })
}

func (k *EventKind) defineSlot(slot int) error {
	f := &k.slots[slot]
	if isCommonField(f.Name) || f.Name == "text" {
		return errCommonField
	}
	switch f.origin {
	case isSubject:
		k.subjects = append(k.subjects, slot)
	case readBefore, readAfter:
		if err := k.defineReading(slot); err != nil {
			return err
		}
	}
	if f.Type == param.Object {
		kind, err := k.game.Kind(f.Of)
		if err != nil {
			return err
		}
		f.kind = kind.id
	} else if !packable(&f.Param) {
		return fmt.Errorf("got a %s, want a number, a boolean, a choice or a body", f.Want())
	}
	return nil
}

// defineReading finds the field that a slot records, and gives the slot its type.
func (k *EventKind) defineReading(slot int) error {
	f := &k.slots[slot]
	subjectName, fieldName, _ := strings.Cut(f.path, ".")
	subject := k.slot(subjectName)
	if subject < 0 || k.slots[subject].origin != isSubject {
		return fmt.Errorf("%q does not start with one of the event's subjects", f.path)
	}
	kind, err := k.game.Kind(k.slots[subject].Of)
	if err != nil {
		return err
	}
	field, err := kind.Field(fieldName)
	if err != nil {
		return err
	}
	if field.GetNumber == nil || !field.IsNumber() && field.linksTo == nil {
		return fmt.Errorf("%s is not a number or a link that can be recorded", f.path)
	}
	f.Type, f.Plain = field.Type, field.Plain
	if field.linksTo != nil {
		f.Param = BodyParam(f.Name, field.Of)
	}
	r := reading{slot: slot, subject: subject, field: field}
	if f.origin == readBefore {
		k.before = append(k.before, r)
	} else {
		k.after = append(k.after, r)
	}
	return nil
}

var errCommonField = errors.New("every event has this field already")

func isCommonField(name string) bool { return name == "kind" || name == "time" || name == "world" }

// slot returns the position of a field among the logged ones, or -1.
func (k *EventKind) slot(name string) int {
	for slot := range k.slots {
		if k.slots[slot].Name == name {
			return slot
		}
	}
	return -1
}

// HasField reports whether one of the Fields or Details has the given name.
func (k *EventKind) HasField(name string) bool { return k.slot(name) >= 0 }

// eventKind returns the game's own kind with the given name, or nil.
func (g *Game) eventKind(name string) *EventKind {
	return cmp.Or(find(g.Events, name), find([]*EventKind{g.roster, g.step}, name))
}

// EventNames returns the names of the game's own kinds of event.
func (g *Game) EventNames() []string { return namesOf(g.Events) }

// A Draft is an event that a game has begun, and has yet to make Happen.
type Draft struct {
	s       *Step
	kind    *EventKind
	numbers numbers // none while the past is run again
}

// Begin starts an event about the given bodies, one for each of the kind's
// subjects, and records the fields that it wants from Before.
func (s *Step) Begin(kind *EventKind, subjects ...int) Draft {
	if kind.game == nil || len(subjects) != len(kind.subjects) {
		s.Fail(fmt.Errorf("event %s is not among the game's Events, or has other subjects", kind.Name))
	}
	d := Draft{s: s, kind: kind}
	if s.world.mode == replaying {
		return d
	}
	d.numbers = s.world.log.allot(len(kind.slots))
	for i, slot := range kind.subjects {
		d.put(slot, float64(subjects[i]))
	}
	d.read(kind.before)
	return d
}

// Set gives a field its value: a number, 0 or 1, the position of a choice, or a body's id. It returns d.
func (d Draft) Set(name string, x float64) Draft {
	slot := d.kind.slot(name)
	if slot < 0 {
		d.s.Fail(errNoField(d.kind.Name, name, namesOf(d.kind.slots)))
	}
	if d.numbers.block != nil {
		d.put(slot, x)
	}
	return d
}

// Happen records the fields from After, logs the event, prints it and calls its handler.
func (d Draft) Happen() {
	if d.numbers.block == nil {
		d.s.events++
		return
	}
	d.read(d.kind.after)
	d.s.world.happen(record{kind: d.kind, numbers: d.numbers})
}

func (d *Draft) read(readings []reading) {
	for _, r := range readings {
		id := packedID(*d.numbers.at(r.subject))
		d.put(r.slot, r.field.GetNumber(d.s, id))
	}
}

func (d *Draft) put(slot int, x float64) {
	if f := &d.kind.slots[slot]; f.Type == param.Object {
		x = d.s.packBody(f.kind, int(x))
	}
	*d.numbers.at(slot) = x
}
