package sim

import (
	"strconv"
	"strings"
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
	dst = strconv.AppendInt(dst, int64(b.w.Time()), 10)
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
	t := transcriber{nextStep: 1, lastStep: w.Time()}
	if w.now.phase == moving {
		t.lastStep--
	}
	if w.config.wording[stepKind].hidden() {
		t.lastStep = 0
	}
	err := w.visit(func(v *visit) {
		t.visit = v
		t.writeRun()
	})
	return t.text.String(), err
}

// A transcriber words a run again, with its roster and steps among the logged events.
type transcriber struct {
	*visit
	text               strings.Builder
	line               []byte
	nextStep, lastStep int
}

func (t *transcriber) writeRun() {
	w := t.w
	events := t.present.events
	if !t.present.started {
		t.writeEvents(0, events)
		return
	}
	beforeStart := w.recorder.checkpoints.At(0).State.events // those that a script emitted first
	t.writeEvents(0, beforeStart)
	t.write(w.unloggedEvent(w.game.roster, 0, w.config))
	t.writeEvents(beforeStart, events)
	t.writeStepsTo(t.lastStep)
}

func (t *transcriber) writeEvents(first, end int) {
	for i := first; i < end; i++ {
		e := t.w.Event(i)
		if e.late {
			t.writeStepsTo(e.time)
		} else {
			t.writeStepsTo(e.time - 1)
		}
		t.write(&e)
	}
}

func (t *transcriber) writeStepsTo(time int) {
	for ; t.nextStep <= min(time, t.lastStep); t.nextStep++ {
		t.write(t.w.unloggedEvent(t.w.game.step, t.nextStep, t.w.config))
	}
}

func (t *transcriber) write(e *Event) {
	t.line = t.appendText(t.line[:0], e)
	if len(t.line) > 0 {
		t.line = append(t.line, '\n')
	}
	t.text.Write(t.line)
	must(t.w.Spend(1 + len(t.line)/16))
}
