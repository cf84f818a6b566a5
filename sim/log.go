package sim

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sort"

	"simrepl/sim/cow"
	"simrepl/sim/param"
	"simrepl/sim/spell"
)

// eventLog holds the events of a run, those of a rewound future included.
type eventLog struct {
	records cow.Table[record]
	numbers cow.Table[float64]

	counts  map[string]int // of the first counted events, by kind
	counted int
}

type record struct {
	kind   *EventKind
	time   int
	first  int          // where its fields start in eventLog.numbers
	config *config      // the rules in force
	by     *origin      // the users' code that made it happen, if any
	custom *customEvent // set if it came from Emit
	late   bool         // it came after the step line of its time
}

type customEvent struct {
	fields  *table
	text    string
	hasText bool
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
		l.numbers.Truncate(l.records.At(events).first)
		l.records.Truncate(events)
	}
}

// holds reports whether e is still in the log, and not from a future that was discarded.
func (l *eventLog) holds(e *Event) bool {
	return e.index < l.records.Len() && *l.records.At(e.index) == e.record
}

func (l *eventLog) become(other *eventLog) {
	l.records.Load(other.records.Save())
	l.numbers.Load(other.numbers.Save())
	l.counts, l.counted = maps.Clone(other.counts), other.counted
}

// EventCount returns how many events have happened.
func (w *World) EventCount() int { return w.events }

// Count returns how many events of a kind have happened.
func (w *World) Count(kind string) int {
	w.log.countTo(w.events)
	return w.log.counts[kind]
}

// Event returns an event by its position, from 0.
func (w *World) Event(index int) (e Event) {
	w.readEvent(&e, index)
	return e
}

func (w *World) readEvent(e *Event, index int) {
	e.w, e.record, e.index = w, *w.log.records.At(index), index
	for slot, kind := range e.kind.bodyKinds {
		x := *w.log.numbers.At(e.first + slot)
		if kind != nil && int(x) < w.Len(kind.id) {
			x += float64(uint64(w.Body(kind.id, int(x)).serial) << idBits)
		}
		e.numbers[slot] = x
	}
}

// Events returns the events that have happened, in order.
func (w *World) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for i := 0; i < w.events && yield(w.Event(i)); i++ {
		}
	}
}

// Happen logs an event, prints it and calls its handler. It is for an Engine.
// The fields are in the order of the kind's: a body is its id, a choice its position.
func (w *World) Happen(id EventID, fields ...float64) { w.happen(w.game.Events[id], fields, nil) }

// betweenSteps is the origin of what a script does outside any rule or handler.
var betweenSteps = &origin{role: "a script, between steps"}

func (w *World) happen(kind *EventKind, fields []float64, custom *customEvent) {
	if w.events++; w.replaying {
		return
	}
	r := record{kind, w.time, w.log.numbers.Len(), w.active, w.calling, custom, w.closing || !w.ticked}
	if r.by == nil && !w.stepping {
		r.by = betweenSteps
	}
	w.log.records.Append(r)
	w.log.numbers.Append(fields...)
	if w.narrating() || w.config.handlers[kind.Name] != nil {
		var e Event
		w.readEvent(&e, w.events-1)
		w.announce(&e)
	}
	w.Work(4)
}

// announce prints an event and calls its handler.
func (w *World) announce(e *Event) {
	w.narrate(e)
	if h := w.config.handlers[e.kind.Name]; h != nil {
		w.keepWorded(e.kind)
		outer := w.calling
		w.calling = &h.origin
		w.must(h.Func(*e))
		w.calling = outer
	}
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
	custom := &customEvent{}
	var entries Table
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch name {
		case "kind", "time", "world":
			return fmt.Errorf("%s: every event has this field already", name)
		case "text":
			if custom.text, custom.hasText = fields[name].(string); !custom.hasText {
				return fmt.Errorf("text: got %s, want string", TypeName(fields[name]))
			}
		default:
			entries = append(entries, Entry{name, fields[name]})
		}
	}
	var err error
	if custom.fields, err = w.copyRoot(entries); err != nil {
		return err
	}
	if custom.fields.roomLeft(maxEventSize) < 0 {
		return errors.New("the fields of an event may take at most 16 MiB, counting a table as often as it occurs")
	}
	if err := w.edit(); err != nil {
		return err
	}
	explain := func(Event) Reason { return Reason{What: "A " + kind + " event", Source: source} }
	return w.atomically(true, func() { w.happen(&EventKind{Name: kind, Explain: explain}, nil, custom) })
}

// CheckEventKind refuses a kind that neither the game nor any script could make.
func (w *World) CheckEventKind(kind string) error {
	names := w.game.EventNames()
	if slices.Contains(names, kind) || kind != stepKind && (w.replaced != 0 || len(w.config.handlers) > 0) {
		return nil
	}
	return fmt.Errorf("%s has no event %q%s", w.game.Name, kind, spell.Hint(kind, names))
}

// NextEventTime returns the first time, from the given one on, at which there
// is an event. It also looks in the future that the world was rewound from.
func (w *World) NextEventTime(from int) (time int, ok bool) {
	records := &w.log.records
	i := sort.Search(records.Len(), func(i int) bool { return records.At(i).time >= from })
	if i == records.Len() {
		return 0, false
	}
	return records.At(i).time, true
}
