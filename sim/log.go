package sim

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"simrepl/sim/internal/cow"
	"simrepl/sim/param"
	"simrepl/sim/spell"
)

// eventLog holds the events of a run, those of a rewound future included.
type eventLog struct {
	records cow.Table[record]
	free    numbers // the unused end of the latest block

	counts  map[string]int // of the first counted events, by kind
	counted int
}

type record struct {
	kind    *EventKind
	time    int
	numbers numbers
	config  *config       // the rules in force
	by      *origin       // the users' code that made it happen, if any
	emitted *emittedEvent // set if it came from Emit
	late    bool          // it came after the step line of its time
}

type emittedEvent struct {
	fields  *dataTree
	text    string
	hasText bool
}

// numbers are the fields of an event. They are written once, so an Event stays
// readable whatever becomes of the log.
type numbers struct {
	block *[]float64 // shared with the events around it
	first int
}

func (n numbers) at(slot int) *float64 { return &(*n.block)[n.first+slot] }

// allot returns room for so many numbers.
func (l *eventLog) allot(count int) numbers {
	const leastBlock, mostBlock = 64, 2048
	size := 0
	if l.free.block != nil {
		size = len(*l.free.block)
	}
	if size == 0 || l.free.first+count > size {
		size = max(count, leastBlock, min(2*size, mostBlock))
		l.free = numbers{block: new(make([]float64, size))}
	}
	allotted := l.free
	l.free.first += count
	return allotted
}

func (l *eventLog) countTo(events int) {
	if l.counts == nil {
		l.counts = map[string]int{}
	}
	for ; l.counted < events; l.counted++ {
		l.counts[l.records.At(l.counted).kind.Name]++
	}
	for ; l.counted > events; l.counted-- {
		l.counts[l.records.At(l.counted-1).kind.Name]--
	}
}

func (l *eventLog) truncate(events int) {
	if events < l.counted {
		l.countTo(events)
	}
	if events < l.records.Len() {
		l.records.Truncate(events)
	}
}

func (l *eventLog) become(other *eventLog) {
	l.records.Load(other.records.Save())
	l.counts = maps.Clone(other.counts)
	l.counted = other.counted
}

// EventCount returns how many events have happened.
func (w *World) EventCount() int { return w.now.events }

// Count returns how many events of a kind have happened.
func (w *World) Count(kind string) int {
	w.log.countTo(w.now.events)
	return w.log.counts[kind]
}

// Event returns an event by its position, from 0.
func (w *World) Event(index int) Event {
	return Event{w: w, record: *w.log.records.At(index), index: index}
}

// holds reports whether e is still in the log, and not from a future that was discarded.
func (w *World) holds(e *Event) bool {
	return e.index < w.log.records.Len() && e.Same(w.Event(e.index))
}

// Events returns the events that have happened, in order.
func (w *World) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for i := 0; i < w.EventCount(); i++ {
			if !yield(w.Event(i)) {
				return
			}
		}
	}
}

// unloggedEvent returns a roster or a step.
func (w *World) unloggedEvent(kind *EventKind, time int, c *config) *Event {
	return &Event{w: w, record: record{kind: kind, time: time, config: c}}
}

// betweenSteps is the origin of what a script does outside any rule or handler.
var betweenSteps = newOrigin("a script, between steps", "")

// happen completes a record, logs it, prints it and calls its handler.
func (w *World) happen(r record) {
	s := w.now
	r.time = s.time
	r.config = s.config
	r.late = s.phase != moving
	r.by = w.calling
	if r.by == nil && s.phase == idle {
		r.by = betweenSteps
	}
	w.log.records.Append(r)
	s.events++
	if w.narrating() || len(w.config.handlers) > 0 {
		w.announce(&Event{w: w, record: r, index: s.events - 1})
	}
	s.Work(4)
}

// announce prints an event and calls its handler.
func (w *World) announce(e *Event) {
	w.narrate(e)
	h := w.config.handlers[e.kind.Name]
	if h == nil {
		return
	}
	if e.kind == w.game.finish || e.kind == w.game.step && !w.config.wording[stepKind].hidden() {
		w.recorder.keepWorded(w.now, e.kind, w.game.Outcome(w.now))
	}
	outer := w.calling
	w.calling = h.origin
	must(h.Func(*e))
	w.calling = outer
}

// maxEventSize bounds the work of printing or comparing an event. Copies of a
// table share their entries, so a few assignments can make one of any size.
const maxEventSize = 16 << 20

// Emit adds an event of any kind, to which handlers and wording apply. Its
// fields are values that Data can hold; "text", a string, is its text unless
// the kind has been given a wording. Source says where the caller is, for Why.
func (w *World) Emit(kind string, fields Fields, source string) error {
	if err := param.CheckName(kind); err != nil {
		return fmt.Errorf("kind: %w", err)
	}
	if kind == rosterKind || kind == stepKind {
		return fmt.Errorf("kind: %q is not a kind of event", kind)
	}
	emitted, err := w.newEmitted(fields)
	if err != nil {
		return err
	}
	if err := w.edit(); err != nil {
		return err
	}
	explain := func(Event) Reason { return Reason{What: "A " + kind + " event", source: source} }
	r := record{kind: &EventKind{Name: kind, Explain: explain}, emitted: emitted}
	return w.atomically(func() { w.happen(r) })
}

func (w *World) newEmitted(fields Fields) (*emittedEvent, error) {
	emitted := &emittedEvent{}
	var entries Table
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch {
		case isCommonField(name):
			return nil, fmt.Errorf("%s: %w", name, errCommonField)
		case name == "text":
			emitted.text, emitted.hasText = fields[name].(string)
			if !emitted.hasText {
				return nil, fmt.Errorf("text: got %s, want string", param.TypeName(fields[name]))
			}
		default:
			entries = append(entries, Entry{Key: name, Value: fields[name]})
		}
	}
	copied, err := w.data.Copy(entries)
	if err != nil {
		return nil, err
	}
	if copied.Exceeds(maxEventSize) {
		return nil, errors.New("the fields of an event may take at most 16 MiB, counting a table as often as it occurs")
	}
	emitted.fields = copied
	return emitted, nil
}

// CheckEventKind refuses a kind that neither the game nor any script could make.
func (w *World) CheckEventKind(kind string) error {
	names := w.game.EventNames()
	scripted := len(w.config.handlers) > 0 || w.now.form == replacedForm
	if slices.Contains(names, kind) || scripted && kind != stepKind {
		return nil
	}
	return fmt.Errorf("%s has no event %q%s", w.game.Name, kind, spell.Hint(kind, names))
}
