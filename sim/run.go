package sim

import (
	"fmt"
	"math"
	"slices"
)

// Run steps until the run ends.
func (w *World) Run() error { return w.Step(math.MaxInt) }

// RunUntil steps until the run ends or stop, which is asked after each step, returns true.
func (w *World) RunUntil(stop func() (bool, error)) error {
	for !w.Done() {
		if err := w.Step(1); err != nil {
			return err
		}
		if stopped, err := stop(); stopped || err != nil {
			return err
		}
	}
	return w.mayMove("step")
}

// RunUntilEvent steps until the run ends or a step makes an event of the given kind.
func (w *World) RunUntilEvent(kind string) error {
	if err := w.CheckEventKind(kind); err != nil {
		return err
	}
	before := w.Count(kind)
	return w.RunUntil(func() (bool, error) { return w.Count(kind) > before, nil })
}

// Step does n steps, or fewer if the run ends. The first step of a run prints
// the roster and does time 0 too. A step is all or nothing: if one fails, the
// error is a *StepError and the world is as the step before left it.
func (w *World) Step(n int) error {
	if err := w.mayMove("step"); err != nil {
		return err
	}
	if n <= 0 || w.Done() {
		return nil
	}
	w.prepareToStep()
	var configBefore *config
	var failed *StepError
	err := attempt(func() {
		changed := true
		for ; n > 0 && (!w.now.Finished() || !w.Done()); n-- {
			configBefore = w.config
			changed = w.step(changed)
		}
	}, func() {
		if w.now.phase != idle {
			failed = w.undoStep(configBefore)
		}
	})
	if failed != nil {
		failed.Err = err
		return failed
	}
	return err
}

// step does one step, records it and prints it. Changed says that users may have
// changed the rules or bodies since the game last had its say; so does the result.
func (w *World) step(changed bool) bool {
	s := w.now
	s.phase = opening
	switch {
	case !s.started:
		w.start()
		w.settle()
		if !w.Done() {
			w.advance(true)
		}
	case changed && s.outcome == "" && w.game.Outcome(s) != "":
		w.finish(w.game.Outcome(s)) // the change left nothing to do, so no time passes
	default:
		w.advance(changed)
	}
	s.phase = idle
	changed = w.recorder.dirty
	if changed {
		w.settle()
	}
	w.recorder.recordStep(s, w.config)
	if len(w.pending) > 0 {
		must(w.Flush())
	}
	return changed
}

// start does time 0.
func (w *World) start() {
	s := w.now
	s.started = true
	w.narrate(w.unloggedEvent(w.game.roster, 0, s.config))
	if w.game.Start != nil {
		w.game.Start(s)
	}
	if outcome := w.game.Outcome(s); outcome != "" {
		w.finish(outcome)
	}
}

// advance does the step from one time to the next.
func (w *World) advance(changed bool) {
	s, g := w.now, w.game
	if changed {
		w.resume()
	}
	s.Work(1)
	s.time++
	s.phase = moving
	g.Step(s)
	if w.mode == live && (w.config.watchesSteps || w.Trace) {
		s.phase = closing
		w.announce(w.unloggedEvent(g.step, s.time, s.config))
	}
	if outcome := g.Outcome(s); outcome != "" {
		w.finish(outcome)
	}
}

// resume lets the game catch up with users' changes, which may have given a finished run more to do.
func (w *World) resume() {
	w.now.phase = opening
	w.now.outcome = ""
	if w.game.Resume != nil {
		w.game.Resume(w.now)
	}
}

func (w *World) finish(outcome string) {
	s := w.now
	choice := slices.Index(w.game.Outcomes, outcome)
	if choice < 0 {
		s.Fail(fmt.Errorf("%q is not among the Outcomes of %s", outcome, w.game.Name))
	}
	s.outcome = outcome
	s.phase = closing
	w.recorder.dirty = true // a finish is worded from the state that it left, so that must be kept
	s.Begin(w.game.finish).Set("outcome", float64(choice)).Happen()
}

// settle brings into play the rules and bodies that were waiting for the next step.
func (w *World) settle() {
	w.now.enforce(w.config)
	w.now.joinAll()
}

// undoStep undoes the step in progress, which began under the config c, and says where it failed.
func (w *World) undoStep(c *config) *StepError {
	s := w.now
	failed := &StepError{Time: s.time}
	if w.calling != nil {
		failed.In = string(*w.calling)
	}

	meter := w.Meter
	w.Meter = nil // it may be what stopped the step
	s.phase = idle
	top := w.recorder.abandonStep()
	s.load(top.State.snapshot, nil)
	w.replay(top.State.config, top.Last)
	w.abandon(c)
	w.Meter = meter

	failed.Now = s.time
	if failed.In == "" && s.started && failed.Time == failed.Now {
		failed.Time++ // it failed before the time had moved on
	}
	return failed
}

// replay runs steps of the past again, with the values of c and no users' code, up to a tick.
func (w *World) replay(c *config, tick int) {
	s := w.now
	if s.tick() == tick {
		return
	}
	mode := w.mode
	defer func() {
		w.mode = mode
		s.phase = idle
		s.enforce(s.config)
	}()
	w.mode = replaying
	s.phase = opening
	s.values = c.values
	s.form = builtinForm
	if !s.started {
		w.start()
	}
	for first := true; s.tick() < tick; first = false {
		w.advance(first)
	}
}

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
