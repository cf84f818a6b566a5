package sim

import "fmt"

// A StepError is the failure of a step, which has been undone whole.
type StepError struct {
	Err  error
	In   string // the replaced rule or handler that was running, or ""
	Time int    // when it happened
	Now  int    // the time that the world is back at
}

func (e *StepError) Error() string { return e.Err.Error() + "\n" + e.Context() }

func (e *StepError) Unwrap() error { return e.Err }

// Context says where the step failed and what became of the world.
func (e *StepError) Context() string {
	place := fmt.Sprintf("at time %d", e.Time)
	if e.In != "" {
		place = fmt.Sprintf("in %s %s", e.In, place)
	}
	return fmt.Sprintf("%s; the step was undone, and the world is as it was at time %d", place, e.Now)
}

// A failure is the panic that unwinds a game's code to the World method that called it.
type failure struct{ err error }

// must fails if err is not nil.
func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// attempt runs do, and returns the error of its failure. If do fails or panics, undo is called first.
func attempt(do, undo func()) (err error) {
	defer func() {
		thrown := recover()
		if thrown == nil {
			return
		}
		undo()
		failed, ok := thrown.(failure)
		if !ok {
			panic(thrown)
		}
		err = failed.err
	}()
	do()
	return nil
}

// try is attempt for code that leaves nothing to undo, or whose step will be undone.
func (w *World) try(do func()) error {
	calling := w.calling
	return attempt(do, func() { w.calling = calling })
}

// atomically is try for code that makes events. Between steps there is no step
// to undo them with, so it is done here.
func (w *World) atomically(do func()) error {
	if w.Busy() {
		return w.try(do)
	}
	before := w.recorder.saveAside(w.now)
	config := w.config
	err := attempt(do, func() {
		w.now.load(before, nil)
		w.abandon(config)
	})
	if err != nil {
		return err
	}
	return w.Flush()
}

// abandon forgets what users' code did to all that a snapshot does not hold.
// The state has been put back already, and c is the config that went with it.
func (w *World) abandon(c *config) {
	w.calling = nil
	w.pending = w.pending[:0]
	w.log.truncate(w.now.events)
	w.config = c
	w.now.enforce(c)
}
