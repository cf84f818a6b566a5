package sim

import (
	"fmt"
	"math"
)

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

// Step does n steps, or fewer if the run ends. The first step of a run prints
// the roster and does time 0 too. A step is all or nothing: if one fails, the
// error is a *StepError and the world is as the step before left it.
func (w *World) Step(n int) error { return w.run(n) }

// Run steps until the run ends. It may write to Output from another goroutine, but not after it returns.
func (w *World) Run() error {
	if w.canOverlap() {
		return w.runOverlapped()
	}
	return w.run(math.MaxInt)
}

// RunUntil steps until the run ends or stop, which is asked after each step, returns true.
func (w *World) RunUntil(stop func() (bool, error)) error {
	for {
		if w.Done() {
			return w.mayMove("step")
		}
		if err := w.run(1); err != nil {
			return err
		}
		if stopped, err := stop(); stopped || err != nil {
			return err
		}
	}
}

// RunUntilEvent steps until the run ends or a step makes an event of the given kind.
func (w *World) RunUntilEvent(kind string) error {
	if err := w.CheckEventKind(kind); err != nil {
		return err
	}
	before := w.Count(kind)
	return w.RunUntil(func() (bool, error) { return w.Count(kind) > before, nil })
}

func (w *World) run(steps int) error {
	if err := w.mayMove("step"); err != nil {
		return err
	}
	if steps <= 0 || w.Done() {
		return nil
	}
	var failed *StepError
	err := attempt(func() {
		w.prepare()
		for changed := true; steps > 0 && !w.Done(); steps-- {
			changed = w.step(changed)
		}
	}, func() {
		if w.stepping {
			failed = &StepError{In: w.calling.String(), Time: w.time}
			justBegun := w.calling == nil && !w.ticked
			if w.rollBack(); justBegun && w.started {
				failed.Time++
			}
			failed.Now = w.time
		}
	})
	if err != nil && failed != nil {
		failed.Err = err
		return failed
	}
	return err
}

// step does one step and records it. Changed says that the rules or bodies may
// have been changed since the game last had its say; so does the result.
func (w *World) step(changed bool) bool {
	w.stepping = true
	if changed && w.started && w.outcome == "" && w.engine.Outcome() != "" {
		w.scripted = true // the change left nothing to do, so no time passes
		w.finish()
	} else {
		if !w.started {
			w.start()
		}
		if w.time > 0 || !w.Done() {
			w.advance()
		}
	}
	changed = w.scripted
	w.commit()
	if len(w.pending) > 0 {
		w.must(w.Flush())
	}
	return changed
}

// start does time 0.
func (w *World) start() {
	w.started = true
	w.narrate(&Event{w: w, record: record{kind: w.game.roster, config: w.active}})
	w.engine.Start()
	w.finish()
	if w.scripted {
		w.settle()
	}
}

// advance does the step from one time to the next.
func (w *World) advance() {
	w.outcome = ""
	w.Work(1)
	w.engine.Step()
	if !w.replaying && (w.config.watchesSteps || w.Trace) {
		w.closing = true
		w.announce(&Event{w: w, record: record{kind: w.game.step, time: w.time, config: w.active}})
		w.closing = false
	}
	w.finish()
}

// Tick moves the time on by 1. It is for Engine.Step.
func (w *World) Tick() { w.time, w.ticked = w.time+1, true }

// finish ends the run if the game has nothing left to do.
func (w *World) finish() {
	outcome := w.engine.Outcome()
	if outcome == "" {
		return
	}
	// A finish is worded from the state that it left, so that must be kept.
	w.outcome, w.closing, w.scripted = outcome, true, true
	w.happen(w.game.finish, []float64{w.game.finish.Fields[0].pack(outcome)}, nil)
	w.closing = false
}

// settle brings into play the rules and bodies that were waiting for the next step.
func (w *World) settle() {
	w.activate(w.config)
	for _, bodies := range w.bodies {
		bodies.joined = bodies.rows.Len()
	}
}
