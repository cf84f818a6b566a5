package sim

import (
	"io"
	"strconv"
	"strings"
)

func (w *World) narrating() bool { return w.Output != nil && !w.Quiet && !w.replaying }

// narrate adds e to the transcript that is written when the step is whole.
func (w *World) narrate(e *Event) {
	if !w.narrating() {
		return
	}
	if e.kind == w.game.step && w.Trace {
		w.appendTrace()
	}
	// A wording may print, which flushes what is pending, so it gets a buffer of its own.
	text, err := w.scratch[:0], error(nil)
	w.scratch = nil
	if !w.JSON {
		text, err = w.appendText(text, e)
	} else if e.kind != w.game.step && e.kind != w.game.roster {
		text, err = e.AppendJSON(text)
	}
	w.must(err)
	w.Work(len(text) >> 10) // nothing for a usual line, so that printing does not move a limit
	switch {
	case len(text) == 0:
		w.scratch = text
	case len(w.pending) == 0:
		w.pending, w.scratch = append(text, '\n'), w.pending
	default:
		w.pending, w.scratch = append(append(w.pending, text...), '\n'), text
	}
}

func (w *World) appendTrace() {
	w.Work(w.Len(0) / 16)
	for b := range w.Moving() {
		if w.Work(1); w.JSON {
			w.pending = append(b.AppendPositionJSON(w.pending), '\n')
			continue
		}
		text := strconv.AppendInt(append(w.pending, "Time "...), int64(w.time), 10)
		text = append(append(append(text, ": "...), b.Name()...), " is at "...)
		text = b.AppendPosition(text)
		if board := b.kind.field("board"); board != nil {
			text = append(append(text, " in "...), LinkName(board.Get(b))...)
		}
		w.pending = append(text, '\n')
	}
}

// LinkName returns the name of the body that a Link field holds or waits for.
func LinkName(value any) string {
	if b, ok := value.(Body); ok {
		return b.Name()
	}
	return value.(string)
}

// Flush writes the transcript of the step in progress to Output. A rule or
// handler that prints calls it first, to keep the lines in order.
func (w *World) Flush() error {
	if len(w.pending) == 0 || w.Output == nil {
		return nil
	}
	text := w.pending
	if w.pending = w.pending[:0]; cap(text) > 1<<20 {
		w.pending = nil
	}
	_, err := w.Output.Write(text)
	return err
}

// Transcript returns the text of the run so far, as the wording stands now.
func (w *World) Transcript() (string, error) {
	var text strings.Builder
	err := w.WriteTranscript(&text)
	return text.String(), err
}

// WriteTranscript writes what Transcript returns.
func (w *World) WriteTranscript(out io.Writer) error { return w.writeTranscript(out, bookmark{}) }

// A bookmark is a place in a transcript that has no step lines, or the start of any.
type bookmark struct {
	pastRoster bool
	events     int
}

func (w *World) writeTranscript(out io.Writer, from bookmark) error {
	events, lastStep := w.events, w.time
	if w.ticked && !w.closing {
		lastStep--
	}
	nextStep := 1
	if w.config.wording[stepKind].hidden() {
		nextStep = lastStep + 1
	}
	return w.tour(func(t *tour) {
		const batch = 32 << 10
		var text []byte
		flush := func() {
			_, err := out.Write(text)
			w.must(err)
			text = text[:0]
		}
		write := func(e *Event) {
			before := len(text)
			if text = t.appendText(text, e); len(text) > before {
				text = append(text, '\n')
			}
			if w.must(w.Spend(1 + (len(text)-before)/16)); len(text) >= batch {
				flush()
			}
		}
		writeStepsTo := func(time int) {
			for ; nextStep <= min(time, lastStep); nextStep++ {
				write(&Event{w: w, record: record{kind: w.game.step, time: nextStep, config: w.config}})
			}
		}
		rosterDue := w.started && !from.pastRoster
		writeRosterBefore := func(event int) {
			if rosterDue && event >= w.history.checkpoints[0].events {
				write(&Event{w: w, record: record{kind: w.game.roster, config: w.config}})
				rosterDue = false
			}
		}
		var e Event
		for i := from.events; i < events; i++ {
			writeRosterBefore(i)
			if r := w.log.records.At(i); r.late {
				writeStepsTo(r.time)
			} else {
				writeStepsTo(r.time - 1)
			}
			t.goHome()
			e = Event{}
			w.readEvent(&e, i)
			write(&e)
		}
		writeRosterBefore(events)
		writeStepsTo(lastStep)
		flush()
	})
}
