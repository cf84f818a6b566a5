package sim

import (
	"slices"
	"sort"

	"simrepl/sim/cow"
)

// DefaultHistoryBudget is the memory, in bytes, that a world's past may take.
const DefaultHistoryBudget = 128 << 20

// history is a world's past, and the future that it was rewound from.
//
// It is a list of checkpoints. The native steps after a checkpoint are not
// stored but run again; whatever a script did is followed by a new checkpoint.
type history struct {
	checkpoints []checkpoint // in order of tick; the first is time 0
	budget      int
	cost        int           // the sum of the checkpoints' costs
	edited      bool          // the state has edits, made between steps, that no checkpoint holds
	work        int           // done since the last checkpoint
	nextLook    int           // the work at which to consider another checkpoint
	retained    int           // bytes outside the stores that were replaced since the last one
	stepConfig  *config       // as it was when the present step began
	worded      []wordedState // of the present step
}

type checkpoint struct {
	*snapshot
	config  *config       // under whose values the following steps ran
	last    int           // the last tick that those steps reach
	cost    int           // bytes that it shares with no earlier checkpoint, at most
	edited  bool          // it holds edits made between steps
	derived bool          // it only saves time: the checkpoint before leads to it
	worded  []wordedState // of the step that led to it
}

// A wordedState is the state that a step or finish was worded from, before its handler ran.
type wordedState struct {
	*snapshot
	kind *EventKind
}

// A snapshot is an immutable state.
type snapshot struct {
	clock
	versions []cow.Version
}

func (s *state) save() *snapshot {
	saved := &snapshot{s.clock, make([]cow.Version, len(s.stores))}
	for i, store := range s.stores {
		saved.versions[i] = store.Save()
	}
	return saved
}

// load puts back a snapshot. If it was taken from another state just now, from is that one's engine.
func (s *state) load(saved *snapshot, from Engine) {
	s.clock = saved.clock
	for i, store := range s.stores {
		store.Load(saved.versions[i])
	}
	for _, bodies := range s.bodies {
		bodies.joined = bodies.rows.Len()
	}
	s.engine.Loaded(from)
}

func (s *state) measure(size func(cow.Store) int) (bytes int) {
	for _, store := range s.stores {
		bytes += size(store)
	}
	return bytes
}

// SetHistoryBudget sets the memory that w's past may take. Past it, the oldest
// times that cannot be run again are dropped; time 0 and the events are always kept.
func (w *World) SetHistoryBudget(bytes int) { w.history.budget = bytes }

// Retain counts toward the history budget bytes that an Engine keeps outside its stores.
func (w *World) Retain(bytes int) { w.history.retained += bytes }

func (h *history) top() *checkpoint { return &h.checkpoints[len(h.checkpoints)-1] }

// push adds a checkpoint of the present state.
func (w *World) push(edited, derived bool) {
	const overhead, leastWork = 384, 1024
	h := &w.history
	cost := overhead + h.retained + w.measure(cow.Store.Unshared)
	if len(h.checkpoints) > 0 && edited && h.top().edited && h.top().tick() == w.tick() {
		cost += h.top().cost
		h.truncate(len(h.checkpoints) - 1)
	}
	if len(h.checkpoints) == 0 {
		cost = 0 // time 0 is the world itself
	}
	h.checkpoints = append(h.checkpoints, checkpoint{w.save(), w.config, w.tick(), cost, edited, derived, h.worded})
	h.cost, h.work, h.nextLook, h.retained, h.edited, h.worded = h.cost+cost, 0, leastWork, 0, false, nil
	if h.cost > h.budget {
		h.shrink(overhead + w.measure(cow.Store.Size))
	}
}

// saveAside returns a snapshot for another use than a checkpoint. The next
// checkpoint will share its pages, and so is charged for them.
func (w *World) saveAside() *snapshot {
	w.history.retained += w.measure(cow.Store.Unshared)
	return w.save()
}

// keepWorded keeps the state that a step or finish is worded from, which its handler may change next.
func (w *World) keepWorded(kind *EventKind) {
	if kind == w.game.finish || kind == w.game.step && !w.config.wording[stepKind].hidden() {
		saved := w.saveAside()
		saved.outcome = w.engine.Outcome()
		w.scripted, w.history.worded = true, append(w.history.worded, wordedState{saved, kind})
	}
}

func (h *history) truncate(keep int) {
	for _, dropped := range h.checkpoints[keep:] {
		h.cost -= dropped.cost
	}
	clear(h.checkpoints[keep:])
	h.checkpoints = h.checkpoints[:keep]
}

// seal puts pending edits into a checkpoint.
func (w *World) seal() {
	if w.history.edited {
		w.edits++
		w.push(true, false)
	}
}

// latest returns the position of the last checkpoint at or before tick.
func (h *history) latest(tick int) int {
	return sort.Search(len(h.checkpoints), func(i int) bool { return h.checkpoints[i].tick() > tick }) - 1
}

// discardFuture forgets what the world was rewound from, and reports whether there was any.
func (w *World) discardFuture() bool {
	h := &w.history
	if h.top().last == w.tick() {
		return false
	}
	h.truncate(h.latest(w.tick()) + 1)
	h.top().last = w.tick()
	w.log.truncate(w.events)
	return true
}

// prepare makes sure that the steps to come can be undone quickly and replayed.
func (w *World) prepare() {
	h := &w.history
	w.seal()
	rewound := w.discardFuture()
	sameValues := h.top().config.values == w.config.values
	switch {
	case h.top().tick() == w.tick():
		h.top().config, h.top().derived = w.config, h.top().derived && sameValues
	case rewound || !sameValues:
		w.push(false, sameValues)
	}
	h.stepConfig = w.config
}

// commit records the step that has just been done.
func (w *World) commit() {
	h := &w.history
	w.stepping, w.ticked = false, false
	if w.scripted {
		w.scripted = false
		w.settle()
		w.push(false, false)
		h.stepConfig = w.config
	} else if h.top().last = w.time + 1; h.work >= h.nextLook {
		w.considerCheckpoint()
	}
}

// considerCheckpoint takes one when the steps since the last have cost more
// than it would, a unit of work for a byte, or would be slow to run again.
func (w *World) considerCheckpoint() {
	const mostWork = 4 << 20
	if w.history.nextLook = min(w.measure(cow.Store.Unshared), mostWork); w.history.work >= w.history.nextLook {
		w.push(false, true)
	}
}

// rollBack undoes the step in progress, with any rules that it assigned.
func (w *World) rollBack() {
	meter, top := w.Meter, w.history.top()
	w.Meter, w.activity, w.pending, w.config = nil, activity{}, w.pending[:0], w.history.stepConfig
	w.history.worded = nil
	w.load(top.snapshot, nil)
	w.replay(top.config, top.last)
	w.log.truncate(w.events)
	w.Meter = meter
	w.activate(w.config)
}

// replay runs native steps again, under the values that they had, up to tick.
func (w *World) replay(values *config, tick int) {
	if w.tick() == tick {
		return
	}
	before, active := w.activity, w.active
	defer func() {
		w.activity = before
		w.activate(active)
	}()
	w.activate(values)
	w.activity, w.replaced = activity{stepping: true, replaying: true}, 0
	if !w.started {
		w.start()
	}
	for w.tick() < tick {
		w.advance()
	}
}

// shrink brings the history a quarter under its budget. It first drops every
// other one of the older checkpoints that only save time, then the oldest.
// No checkpoint can cost more than whole, the size of one that shares nothing.
func (h *history) shrink(whole int) {
	target := h.budget - h.budget/4
	older, skip := len(h.checkpoints)*3/4, false
	h.drop(whole, func(i int, c *checkpoint) bool {
		skip = !skip && c.derived && i < older
		return skip
	})
	h.drop(whole, func(int, *checkpoint) bool { return h.cost > target })
}

// drop removes the checkpoints that victim chooses, but never the first or the last.
func (h *history) drop(whole int, victim func(i int, c *checkpoint) bool) {
	all, kept := h.checkpoints, 1
	for i := 1; i < len(all); i++ {
		c, previous := &all[i], &all[kept-1]
		if i == len(all)-1 || !victim(i, c) {
			all[kept] = *c
			kept++
			continue
		}
		next := &all[i+1]
		if c.derived {
			previous.last = c.last
		} else {
			previous.last = max(previous.tick(), min(previous.last, c.tick()-1))
			next.derived = false
		}
		merged := max(next.cost, min(c.cost+next.cost, whole))
		h.cost += merged - c.cost - next.cost
		next.cost = merged
	}
	h.checkpoints = slices.Delete(all, kept, len(all))
}
