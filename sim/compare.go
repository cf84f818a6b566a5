package sim

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"simrepl/sim/param"
	"simrepl/sim/words"
)

// A Comparison tells whether two runs made the same events.
type Comparison struct {
	Same bool
	Time int // of the first difference, if there is one

	report string
}

// String gives the first difference and both outcomes.
func (c Comparison) String() string { return c.report }

// Compare compares the events of two worlds so far: their kinds, times, bodies
// and numbers, not their wording.
func Compare(a, b *World) (Comparison, error) {
	if a.game != b.game {
		return Comparison{}, fmt.Errorf("cannot compare a world of %s with one of %s", a.game.Name, b.game.Name)
	}
	i := 0
	for i < min(a.EventCount(), b.EventCount()) && sameEvent(a.Event(i), b.Event(i)) {
		if err := a.Spend(1); err != nil {
			return Comparison{}, err
		}
		i++
	}
	outcomes := fmt.Sprintf("The first %s; the second %s.", a.standing(), b.standing())
	if i == a.EventCount() && i == b.EventCount() {
		report := fmt.Sprintf("The runs are the same: %s.\n%s", words.Count(i, "event"), outcomes)
		return Comparison{Same: true, report: report}, nil
	}
	time := math.MaxInt
	for _, w := range []*World{a, b} {
		if i < w.EventCount() {
			time = min(time, w.Event(i).time)
		}
	}
	first, second := a.describeAt(i, time, shortDigits), b.describeAt(i, time, shortDigits)
	if first == second {
		first, second = a.describeAt(i, time, allDigits), b.describeAt(i, time, allDigits)
	}
	report := fmt.Sprintf("The runs first differ at time %d:\n  first:  %s\n  second: %s\n%s",
		time, first, second, outcomes)
	return Comparison{Time: time, report: report}, nil
}

func (w *World) standing() string {
	if !w.Done() {
		return fmt.Sprintf("is at time %d and not finished", w.Time())
	}
	return fmt.Sprintf("ended at time %d with outcome %s", w.Time(), w.Outcome())
}

// describeAt tells what w has as its event number i, at the given time.
func (w *World) describeAt(i, time, digits int) string {
	switch {
	case i < w.EventCount() && w.Event(i).time == time:
		return w.Event(i).describe(digits)
	case i < w.EventCount():
		return fmt.Sprintf("nothing until time %d: %s", w.Event(i).time, w.Event(i).describe(digits))
	case w.Time() < time && !w.Done():
		return "not run that far"
	}
	return "nothing"
}

// String gives e's kind and fields, whatever the wording.
func (e Event) String() string { return e.describe(allDigits) }

// The significant digits of a number in a description.
const shortDigits, allDigits = 6, -1

func (e Event) describe(digits int) string {
	var fields []string
	for _, name := range e.FieldNames() {
		value := e.Shown(name)
		if x, ok := value.(float64); ok {
			value, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
		}
		fields = append(fields, name+" = "+string(AppendJSON(nil, value)))
	}
	return e.kind.Name + " {" + strings.Join(fields, ", ") + "}"
}

func sameEvent(a, b Event) bool {
	if a.time != b.time || a.kind.Name != b.kind.Name {
		return false
	}
	if a.Emitted() || b.Emitted() {
		names := slices.Sorted(slices.Values(a.FieldNames()))
		return slices.Equal(names, slices.Sorted(slices.Values(b.FieldNames()))) &&
			!slices.ContainsFunc(names, func(name string) bool { return !sameField(&a, &b, name) })
	}
	for slot := range a.kind.Fields {
		if !sameSlot(&a, &b, slot) {
			return false
		}
	}
	return true
}

func sameSlot(a, b *Event, slot int) bool {
	if a.kind.slots[slot].Type == param.Object {
		return sameBody(a, b, a.body(slot), b.body(slot))
	}
	return *a.numbers.at(slot) == *b.numbers.at(slot)
}

func sameField(a, b *Event, name string) bool {
	valueA, valueB := a.Get(name), b.Get(name)
	bodyA, okA := valueA.(Body)
	bodyB, okB := valueB.(Body)
	if okA && okB {
		return sameBody(a, b, bodyA, bodyB)
	}
	return param.TypeName(valueA) == param.TypeName(valueB) &&
		bytes.Equal(AppendJSON(nil, valueA), AppendJSON(nil, valueB))
}

// sameBody matches the bodies of two worlds' events by the names that they had then, and namesakes by position too.
func sameBody(inA, inB *Event, a, b Body) bool {
	if a.kind != b.kind || inA.nameThen(a) != inB.nameThen(b) {
		return false
	}
	if a.id == b.id {
		return true
	}
	firstA, _ := a.w.FindKind(a.kind.id, a.Name())
	firstB, _ := b.w.FindKind(b.kind.id, b.Name())
	return a == firstA && b == firstB
}
