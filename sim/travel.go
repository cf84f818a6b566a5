package sim

import (
	"fmt"
	"iter"
	"slices"
	"sort"
)

// tickOf returns the tick of the state that a time stands for.
func tickOf(time int) int {
	if time == 0 {
		return 0
	}
	return time + 1
}

func timeOf(tick int) int { return max(tick-1, 0) }

// LastTime returns the latest time that Seek can reach: the present, or the
// end of the future that the world was rewound from.
func (w *World) LastTime() int {
	if len(w.history.checkpoints) == 0 {
		return 0
	}
	return max(w.time, timeOf(w.history.top().last))
}

// Nearest returns the time closest to the given one that history still holds.
func (w *World) Nearest(time int) int {
	h := &w.history
	if !w.Busy() {
		w.seal() // which may drop times
	}
	if time = max(0, min(time, w.LastTime())); time == 0 || time == w.time {
		return time
	}
	i := h.latest(tickOf(time))
	before := timeOf(h.checkpoints[i].last)
	if time <= before {
		return time
	}
	if after := h.checkpoints[i+1].time; after-time <= time-before {
		return after
	}
	return before
}

func (w *World) checkKept(time int) error {
	switch nearest := w.Nearest(time); {
	case time < 0:
		return fmt.Errorf("there is no time %d: a run starts at time 0", time)
	case time > w.LastTime():
		return fmt.Errorf("time %d has not been run: the latest is %d", time, w.LastTime())
	case nearest != time:
		return fmt.Errorf("time %d was dropped to keep history within %d MiB: the nearest time kept is %d",
			time, w.history.budget>>20, nearest)
	}
	return nil
}

// Seek puts back the bodies, data, events and random generator as they were at
// a time, just before the next step began. Rules, handlers and wording stay as
// they are, and none is called. It also goes forward over what was already run,
// until a step or an edit discards that future. It reports whether it undid
// edits that were made between steps.
func (w *World) Seek(time int) (undidEdits bool, err error) {
	if err := w.mayMove("rewind"); err != nil {
		return false, err
	}
	if err := w.checkKept(time); err != nil {
		return false, err
	}
	h := &w.history
	from, to := h.latest(w.tick()), h.latest(tickOf(time))
	before := w.save()
	err = attempt(func() { w.travel(from, to, tickOf(time)) }, func() { w.load(before, nil) })
	return w.edits < before.edits, err
}

// Rewind seeks n steps back, or to time 0 if that is nearer.
func (w *World) Rewind(n int) (undidEdits bool, err error) { return w.Seek(max(w.time-n, 0)) }

// travel brings the state, which follows from checkpoint from, to a tick that follows from checkpoint to.
func (w *World) travel(from, to, tick int) {
	c := &w.history.checkpoints[to]
	if from != to || w.tick() > tick {
		w.load(c.snapshot, nil)
	}
	w.replay(c.config, tick)
}

// Visit calls look with w as it was at each of the times, read-only, and then
// brings back the present. Bodies and data show that time too. It is quickest
// with times in rising order, and may be called from a rule or handler.
func (w *World) Visit(times iter.Seq[int], look func() error) error {
	return w.tour(func(t *tour) {
		for time := range times {
			if t.goHome(); time != w.time {
				w.must(w.checkKept(time))
				t.goTo(w.history.latest(tickOf(time)), tickOf(time))
			}
			w.must(look())
		}
	})
}

// A tour shows past states through a World, using a spare state so that the
// present one, which may be in the middle of a step, is not disturbed.
type tour struct {
	w           *World
	home, spare state
	closing     bool // what the present was doing
	away        bool
	at          int // the checkpoint that spare follows from, or nowhere
}

const nowhere = -1

func (w *World) tour(do func(t *tour)) error {
	if !w.Busy() {
		w.seal()
	}
	t, before := &tour{w: w, at: nowhere, closing: w.closing}, w.activity
	defer func() {
		t.goHome()
		w.activity = before
	}()
	w.frozen = true
	return attempt(func() { do(t) }, func() {})
}

func (t *tour) goHome() {
	if t.away {
		t.spare, t.w.state, t.w.closing, t.away = t.w.state, t.home, t.closing, false
	}
}

// leave puts the spare state in the place of the present one.
func (t *tour) leave() {
	if w := t.w; !t.away {
		t.home, t.away, w.closing = w.state, true, false
		if w.state = t.spare; w.engine == nil {
			w.newState()
		}
	}
}

func (t *tour) goTo(checkpoint, tick int) {
	t.leave()
	t.w.travel(t.at, checkpoint, tick)
	t.at = checkpoint
}

// goToEvent shows the state that a roster, step or finish was worded from:
// the one that its step left, before any later edit. Other events need none,
// and one from a future that was discarded has none but the present.
func (t *tour) goToEvent(e *Event) {
	w, h := t.w, &t.w.history
	tick := e.time + 1
	var i int
	switch e.kind {
	case w.game.roster:
		tick = 0
	case w.game.step:
		i = sort.Search(len(h.checkpoints), func(i int) bool { return h.checkpoints[i].last >= tick })
	case w.game.finish:
		i = sort.Search(len(h.checkpoints), func(i int) bool { return h.checkpoints[i].events > e.index })
	default:
		i = len(h.checkpoints)
	}
	if i == len(h.checkpoints) || e.kind == w.game.finish && !w.log.holds(e) {
		t.goHome()
		return
	}
	c := &h.checkpoints[i]
	for _, then := range c.worded {
		if then.tick() == tick && (then.kind == e.kind || e.kind == w.game.step) { // a step comes before its finish
			t.leave()
			w.load(then.snapshot, nil)
			t.at = nowhere
			return
		}
	}
	if c.tick() > tick || c.tick() == tick && c.edited && i > 0 {
		w.Fail(fmt.Errorf("cannot word the %s at time %d, which was dropped from history (hide it with w.wording.%[1]s = false)",
			e.kind.Name, e.time))
	}
	t.goTo(i, tick)
}

// Fork returns an independent copy of w, with its history, rules, handlers,
// wording and settings. The two share what neither has changed.
func (w *World) Fork() (*World, error) {
	if w.Busy() {
		return nil, fmt.Errorf("cannot fork a world from inside one of its rules or handlers")
	}
	twin := w.game.New()
	twin.become(w)
	return twin, nil
}

// Backup returns a function that makes w again all that it is now: rules,
// history and settings too. Its bodies stay the same bodies.
func (w *World) Backup() (restore func(), err error) {
	twin, err := w.Fork()
	if err != nil {
		return nil, err
	}
	return func() { w.become(twin) }, nil
}

func (w *World) become(other *World) {
	other.seal()
	w.Settings, w.config, w.history = other.Settings, other.config, other.history
	w.history.checkpoints = slices.Clone(other.history.checkpoints)
	w.lastBody, w.lastTable = max(w.lastBody, other.lastBody), max(w.lastTable, other.lastTable)
	w.log.become(&other.log)
	w.load(other.saveAside(), other.engine)
	w.activate(w.config)
}
