package sim

import (
	"io"

	"simrepl/sim/cow"
)

// canOverlap reports whether a run is large enough to gain from being worded on
// another processor, and runs no users' code that could tell the difference.
func (w *World) canOverlap() bool {
	const leastBodies = 2000
	bodies := 0
	for _, table := range w.bodies {
		bodies += table.rows.Len()
	}
	if bodies < leastBodies || !w.narrating() || w.Trace || w.JSON || w.Busy() ||
		w.replaced != 0 || len(w.config.handlers) > 0 || w.config.watchesSteps {
		return false
	}
	for kind, p := range w.config.wording {
		if !p.hidden() && !w.game.IsBuiltin(kind, p) {
			return false
		}
	}
	return true
}

// A stretch is some steps of a run that are done and have yet to be printed.
type stretch struct {
	after *World // a fork, taken after them
	from  bookmark
}

// runOverlapped is Run in which the world steps silently, a stretch at a time,
// while another goroutine prints the stretch before from a fork.
func (w *World) runOverlapped() (err error) {
	const leastWork = 1 << 17
	out := w.Output
	stretches, failed := make(chan stretch, 2), make(chan error, 1)
	go printStretches(out, stretches, failed)
	defer func() {
		close(stretches)
		if printing := <-failed; err == nil {
			err = printing
		}
		w.Output = out
	}()
	w.Output = nil
	for steps := 1; err == nil && !w.Done() && len(failed) == 0; {
		from, worked := bookmark{w.started, w.events}, w.worked
		err = w.run(steps)
		// The pages that a fork shares are copied again, so the steps should outweigh that.
		if w.worked-worked < max(leastWork, w.measure(cow.Store.Unshared)/2) {
			steps *= 2
		}
		if from != (bookmark{w.started, w.events}) {
			twin := w.game.New()
			twin.become(w)
			twin.Settings = Settings{}
			stretches <- stretch{twin, from}
		}
	}
	return err
}

// printStretches sends the first error, if there is one, and closes failed at the end.
func printStretches(out io.Writer, stretches <-chan stretch, failed chan<- error) {
	defer close(failed)
	var err error
	for s := range stretches {
		if err == nil {
			if err = s.after.writeTranscript(out, s.from); err != nil {
				failed <- err
			}
		}
	}
}
