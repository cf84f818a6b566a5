package sim

import "fmt"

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
	case e.kind == g.finish && v.w.log.holds(e):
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
