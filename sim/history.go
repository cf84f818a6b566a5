package sim

import (
	"fmt"
	"iter"
	"sort"
)

// Seek puts back the bodies, data, events and random generator as they were at
// a time, just before the next step began. Rules, handlers and wording stay as
// they are, and none is called. It also goes forward over what was already run,
// until a step or an edit discards that future. It reports whether it undid
// edits that were made between steps.
func (w *World) Seek(time int) (undidEdits bool, err error) {
	if err := w.mayMove("rewind"); err != nil {
		return false, err
	}
	if err := w.History().checkKept(time); err != nil {
		return false, err
	}
	checkpoints := &w.recorder.checkpoints
	from := checkpoints.Latest(w.now.tick())
	to := checkpoints.Latest(tickOf(time))
	before := w.now.save()
	err = attempt(func() { w.travel(from, to, tickOf(time)) }, func() { w.now.load(before, nil) })
	return w.now.edits < before.edits, err
}

// Rewind seeks n steps back, or to time 0 if that is nearer.
func (w *World) Rewind(n int) (undidEdits bool, err error) { return w.Seek(max(w.Time()-n, 0)) }

// travel brings the state, which follows from the checkpoint from, to a tick that follows from the checkpoint to.
func (w *World) travel(from, to, tick int) {
	saved := w.recorder.checkpoints.At(to).State
	if from != to || w.now.tick() > tick {
		w.now.load(saved.snapshot, nil)
	}
	w.replay(saved.config, tick)
}

// tickOf returns the tick of the state that a time stands for.
func tickOf(time int) int {
	if time == 0 {
		return 0
	}
	return time + 1
}

func timeOf(tick int) int { return max(tick-1, 0) }

// History is the recorded run of a world: its past, and any future that it was rewound from.
type History struct{ w *World }

// History returns the recorded run of w.
func (w *World) History() History { return History{w} }

// SetBudget sets the bytes that the past may take. Beyond that, the oldest times
// that cannot be run again are dropped; time 0 and the events are always kept.
func (h History) SetBudget(bytes int) { h.w.recorder.checkpoints.Budget = bytes }

// Changes returns a count that grows whenever the world, or one of its rules, handlers
// or phrases, is changed between steps. A rewind does not take it back.
func (h History) Changes() int { return h.w.changes }

// LastTime returns the latest time that Seek can reach.
func (h History) LastTime() int {
	checkpoints := &h.w.recorder.checkpoints
	if checkpoints.Len() == 0 {
		return 0
	}
	return max(h.w.Time(), timeOf(checkpoints.Top().Last))
}

// Nearest returns the time closest to the given one that is still kept.
func (h History) Nearest(time int) int {
	h.w.recordEdits() // which may drop times
	time = max(0, min(time, h.LastTime()))
	if time == 0 || time == h.w.Time() {
		return time
	}
	checkpoints := &h.w.recorder.checkpoints
	i := checkpoints.Latest(tickOf(time))
	before := timeOf(checkpoints.At(i).Last)
	if time <= before {
		return time
	}
	if after := checkpoints.At(i + 1).State.time; after-time <= time-before {
		return after
	}
	return before
}

func (h History) checkKept(time int) error {
	nearest := h.Nearest(time)
	switch {
	case time < 0:
		return fmt.Errorf("there is no time %d: a run starts at time 0", time)
	case time > h.LastTime():
		return fmt.Errorf("time %d has not been run: the latest is %d", time, h.LastTime())
	case nearest != time:
		return fmt.Errorf("time %d was dropped to keep history within %d MiB: the nearest time kept is %d",
			time, h.w.recorder.checkpoints.Budget>>20, nearest)
	}
	return nil
}

// NextEventTime returns the first time, from the given one on, at which there is an event.
func (h History) NextEventTime(from int) (time int, ok bool) {
	records := &h.w.log.records
	i := sort.Search(records.Len(), func(i int) bool { return records.At(i).time >= from })
	if i == records.Len() {
		return 0, false
	}
	return records.At(i).time, true
}

// Visit calls look with the world as it was at each of the times, read-only, and
// then brings back the present. Bodies and data show that time too. It is quickest
// with times in rising order, and may be called from a rule or handler.
func (h History) Visit(times iter.Seq[int], look func() error) error {
	w := h.w
	return w.visit(func(v *visit) {
		for time := range times {
			v.showPresent()
			if time != w.Time() {
				must(h.checkKept(time))
				v.show(w.recorder.checkpoints.Latest(tickOf(time)), tickOf(time))
			}
			must(look())
		}
	})
}

// Backup returns a function that makes the world again all that it is now: rules,
// history and settings too. Its bodies stay the same bodies.
func (h History) Backup() (restore func(), err error) {
	twin, err := h.w.Fork()
	if err != nil {
		return nil, err
	}
	return func() { h.w.become(twin) }, nil
}

// A visit shows past states through a World. It loads them into a spare Step,
// so that the present, which may be in the middle of a step, is not disturbed.
type visit struct {
	w              *World
	present, spare *Step
	from           int // the checkpoint that spare follows from, or None
}

// visit calls do while w is read-only, and then brings back the present.
func (w *World) visit(do func(v *visit)) error {
	w.recordEdits()
	v := &visit{w: w, present: w.now, from: None}
	mode := w.mode
	defer func() {
		v.showPresent()
		w.mode = mode
	}()
	w.mode = viewing
	return w.try(func() { do(v) })
}

func (v *visit) showPresent() { v.w.now = v.present }

func (v *visit) useSpare() {
	if v.spare == nil {
		v.spare = newStep(v.w, v.present.config)
	}
	v.w.now = v.spare
}

// show shows a tick that follows from a checkpoint.
func (v *visit) show(checkpoint, tick int) {
	v.useSpare()
	v.w.travel(v.from, checkpoint, tick)
	v.from = checkpoint
}

// showStateOf shows the state that a roster, step or finish was worded from: the
// one that its step left, before any later edit. Other events need none, and one
// from a future that was discarded has none but the present.
func (v *visit) showStateOf(e *Event) {
	g, checkpoints := v.w.game, &v.w.recorder.checkpoints
	tick := e.time + 1
	i := checkpoints.Len()
	switch {
	case e.kind == g.roster:
		i, tick = 0, 0
	case e.kind == g.step:
		i = checkpoints.Search(func(c *checkpoint) bool { return c.Last >= tick })
	case e.kind == g.finish && v.w.holds(e):
		i = checkpoints.Search(func(c *checkpoint) bool { return c.State.events > e.index })
	}
	if i == checkpoints.Len() {
		v.showPresent()
		return
	}
	c := checkpoints.At(i)
	for _, then := range c.State.worded {
		// A step comes before its finish, so the state of either will do for it.
		if then.tick() == tick && (then.kind == e.kind || e.kind == g.step) {
			v.useSpare()
			v.spare.load(then.snapshot, nil)
			v.from = None
			return
		}
	}
	if c.Tick > tick || c.Tick == tick && c.Edited && i > 0 {
		must(fmt.Errorf(
			"cannot word the %s at time %d, which was dropped from history (hide it with w.wording.%[1]s = false)",
			e.kind.Name, e.time))
	}
	v.show(i, tick)
}
