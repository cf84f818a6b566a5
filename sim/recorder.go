package sim

import (
	"slices"

	"simrepl/sim/internal/cow"
	"simrepl/sim/internal/history"
)

// A recorder keeps a world's past, and the future that it was rewound from.
//
// Steps that run only the game's own code are not stored, but run again from a
// checkpoint. Whatever users' code did is followed by a checkpoint, so going back
// never calls it.
type recorder struct {
	checkpoints history.List[savedState]

	// The rest is about the time since the last checkpoint.
	dirty    bool // the state has changes that a replay would not make
	work     int
	nextLook int // the work at which to consider another checkpoint
	retained int // bytes that the next checkpoint will keep outside the stores
	setAside int // bytes of the stores that it will share with a snapshot that is no checkpoint
	worded   []wordedState
}

type checkpoint = history.Checkpoint[savedState]

type savedState struct {
	*snapshot
	config *config       // under whose values the following steps ran
	worded []wordedState // of the step that led here
}

// A wordedState is the state that a step or finish was worded from, before its handler ran.
type wordedState struct {
	*snapshot
	kind *EventKind
}

// newRecorder returns a recorder that is dirty, since it has no checkpoint of time 0 yet.
func newRecorder() recorder {
	return recorder{checkpoints: history.List[savedState]{Budget: 128 << 20}, dirty: true}
}

// push adds a checkpoint of s. The flags are those of c, whose other fields it fills in.
func (r *recorder) push(s *Step, config *config, c checkpoint) {
	const overhead, leastWork = 384, 1024
	pages := s.measure(cow.Store.Unshared)
	if r.setAside > 0 {
		pages = min(pages+r.setAside, s.measure(cow.Store.Size))
	}
	c.Cost = overhead + r.retained + pages
	c.Tick = s.tick()
	c.State = savedState{snapshot: s.save(), config: config, worded: r.worded}
	r.checkpoints.Push(c)
	if r.checkpoints.OverBudget() {
		r.checkpoints.Shrink(overhead + s.measure(cow.Store.Size))
	}
	*r = recorder{checkpoints: r.checkpoints, nextLook: leastWork}
}

// recordStep records the step that has just been done.
func (r *recorder) recordStep(s *Step, config *config) {
	if r.dirty {
		r.push(s, config, checkpoint{})
		return
	}
	r.checkpoints.Top().Last = s.time + 1
	if r.work >= r.nextLook {
		r.considerCheckpoint(s, config)
	}
}

// considerCheckpoint takes one when the steps since the last have cost more
// than it would, a unit of work for a byte, or would be slow to run again.
func (r *recorder) considerCheckpoint(s *Step, config *config) {
	const mostWork = 4 << 20
	r.nextLook = min(s.measure(cow.Store.Unshared), mostWork)
	if r.work >= r.nextLook {
		r.push(s, config, checkpoint{Derived: true})
	}
}

// abandonStep forgets the step in progress, and returns the checkpoint whose steps lead to its start.
func (r *recorder) abandonStep() *checkpoint {
	r.dirty = false
	r.worded = nil
	return r.checkpoints.Top()
}

// saveAside returns a snapshot for a passing use.
func (r *recorder) saveAside(s *Step) *snapshot {
	r.setAside += s.measure(cow.Store.Unshared)
	return s.save()
}

// keepWorded keeps the state that a step or finish is worded from, which its handler may change next.
func (r *recorder) keepWorded(s *Step, kind *EventKind, outcome string) {
	r.retained += s.measure(cow.Store.Unshared)
	saved := s.save()
	saved.outcome = outcome
	r.worded = append(r.worded, wordedState{snapshot: saved, kind: kind})
	r.dirty = true
}

// recordEdits puts any edits that were made since the last step into a checkpoint.
func (w *World) recordEdits() {
	if w.recorder.dirty && !w.Busy() {
		w.now.edits++
		w.recorder.push(w.now, w.config, checkpoint{Edited: true})
	}
}

// discardFuture forgets what the world was rewound from, and reports whether there was any.
func (w *World) discardFuture() bool {
	checkpoints := &w.recorder.checkpoints
	if checkpoints.Top().Last == w.now.tick() {
		return false
	}
	checkpoints.DiscardAfter(w.now.tick())
	w.log.truncate(w.now.events)
	return true
}

// prepareToStep makes sure that the steps to come can be undone quickly, and run again under their own values.
func (w *World) prepareToStep() {
	w.recordEdits()
	rewound := w.discardFuture()
	top := w.recorder.checkpoints.Top()
	sameValues := top.State.config == w.config || slices.Equal(top.State.config.values, w.config.values)
	switch {
	case top.Tick == w.now.tick():
		top.State.config = w.config
		top.Derived = top.Derived && sameValues
	case rewound || !sameValues:
		w.recorder.push(w.now, w.config, checkpoint{Derived: sameValues})
	}
}
