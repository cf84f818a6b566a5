package sim

import (
	"strings"

	"simrepl/sim/decimal"
)

func (w *World) narrating() bool { return w.Output != nil && !w.Quiet && w.mode != replaying }

// narrate adds e to the transcript that is written when the step is whole.
func (w *World) narrate(e *Event) {
	if !w.narrating() {
		return
	}
	if e.kind == w.game.step && w.Trace {
		w.narratePositions()
	}
	// A wording may print, which flushes what is pending, so it gets a buffer of its own.
	text := w.scratch[:0]
	w.scratch = nil
	var err error
	if !w.JSON {
		text, err = w.appendText(text, e)
	} else if e.kind != w.game.step && e.kind != w.game.roster {
		text, err = e.AppendJSON(text)
	}
	must(err)
	w.now.Work(len(text) >> 10) // nothing for a usual line, so that printing does not move a limit
	switch {
	case len(text) == 0:
		w.scratch = text
	case len(w.pending) == 0: // swapping the buffers spares copying a long roster
		w.pending, w.scratch = append(text, '\n'), w.pending
	default:
		w.pending = append(append(w.pending, text...), '\n')
		w.scratch = text
	}
}

func (w *World) narratePositions() {
	for _, kind := range w.game.Bodies {
		if kind.Moves {
			w.now.Work(w.Len(kind.id) / 16)
		}
	}
	for b := range w.Moving() {
		w.now.Work(1)
		if w.JSON {
			w.pending = b.AppendPositionJSON(w.pending)
		} else {
			w.pending = b.appendPositionLine(w.pending)
		}
		w.pending = append(w.pending, '\n')
	}
}

func (b Body) appendPositionLine(dst []byte) []byte {
	dst = append(dst, "Time "...)
	dst = decimal.AppendInt(dst, int64(b.w.Time()))
	dst = append(dst, ": "...)
	dst = append(dst, b.Name()...)
	dst = append(dst, " is at "...)
	dst = b.AppendPosition(dst)
	if b.kind.region != nil {
		dst = append(dst, " in "...)
		dst = append(dst, LinkName(b.kind.region.Value(b))...)
	}
	return dst
}

// Flush writes the transcript of the step in progress to Output. A rule or
// handler that prints calls it first, to keep the lines in order.
func (w *World) Flush() error {
	const largestKept = 1 << 20
	if len(w.pending) == 0 || w.Output == nil {
		return nil
	}
	text := w.pending
	w.pending = w.pending[:0]
	if cap(text) > largestKept {
		w.pending = nil
	}
	_, err := w.Output.Write(text)
	return err
}

// Transcript returns the text of the run so far, as the wording stands now.
func (w *World) Transcript() (string, error) {
	var text strings.Builder
	err := w.visit(func(v *visit) {
		var line []byte
		w.retell(func(e *Event) {
			line = v.appendText(line[:0], e)
			if len(line) > 0 {
				line = append(line, '\n')
			}
			text.Write(line)
			must(w.Spend(1 + len(line)/16))
		})
	})
	return text.String(), err
}

// retell calls tell with the events so far, and with the roster and the steps in their places among them.
func (w *World) retell(tell func(*Event)) {
	present := w.now
	next := 0
	tellEventsWhile := func(due func(*record) bool) {
		for ; next < present.events && due(w.log.records.At(next)); next++ {
			tell(new(w.Event(next)))
		}
	}
	if present.started {
		emittedFirst := w.recorder.checkpoints.At(0).State.events
		tellEventsWhile(func(*record) bool { return next < emittedFirst })
		tell(w.unloggedEvent(w.game.roster, 0, w.config))
	}
	if !w.config.wording[stepKind].hidden() {
		for time := 1; time < present.time || time == present.time && present.phase != moving; time++ {
			tellEventsWhile(func(r *record) bool { return r.time < time || r.time == time && !r.late })
			tell(w.unloggedEvent(w.game.step, time, w.config))
		}
	}
	tellEventsWhile(func(*record) bool { return true })
}
