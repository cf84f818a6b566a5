package sim

import (
	"fmt"

	"simrepl/sim/geom"
	"simrepl/sim/internal/cow"
	"simrepl/sim/param"
)

// A Step is a world as its game's own code sees it: the bodies and stores at
// one time, and the rules in force. Its methods take ids and check nothing, and
// give up by [Step.Fail].
//
// What a game does must follow from these alone, since history does not store
// such steps but runs them again. A world has one Step for its present, and makes
// others to look at its past.
type Step struct {
	world *World
	clock
	phase phase

	bodies []bodyTable // by KindID
	stores []any       // by slot
	saved  []cow.Store // all that a snapshot holds

	config *config   // whose rules are in force
	values []float64 // of config, or of the past while that is run again
	form   ruleForm  // likewise

	unreported int // units of work
}

// A phase is how far a step has come.
type phase uint8

const (
	idle    phase = iota // between steps
	opening              // the time has not moved on yet
	moving               // the game is doing its part
	closing              // the game has done its part: the step or the finish is being announced
)

// clock is the part of a Step that is saved by value.
type clock struct {
	time    int
	started bool   // time 0 has been done
	outcome string // of the finish event, until the world goes on
	events  int    // how much of the log has happened
	edits   int    // how many checkpoints of edits made between steps led here
	renamed bool   // some body has a former name
	random  uint64
	data    *dataTree
}

// tick orders the states of a run: 0 is before time 0 was done, and t+1 is after time t.
func (c *clock) tick() int {
	if c.started {
		return c.time + 1
	}
	return 0
}

// newStep returns the state of w at time 0 with no bodies, under the rules of c.
func newStep(w *World, c *config) *Step {
	g := w.game
	s := &Step{
		world:  w,
		bodies: make([]bodyTable, len(g.Bodies)),
		stores: make([]any, len(g.Stores)),
		saved:  make([]cow.Store, 0, 4*len(g.Bodies)+len(g.Stores)),
	}
	for id, kind := range g.Bodies {
		t := &s.bodies[id]
		t.kind = kind
		s.saved = append(s.saved, &t.identities, &t.states, &t.extras, &t.inPlay)
	}
	for slot, st := range g.Stores {
		contents, saved := st.declaration().create()
		s.stores[slot] = contents
		if saved != nil {
			s.saved = append(s.saved, saved)
		}
	}
	s.enforce(c)
	return s
}

// StepOf returns w as it is now, for its game's wording and picture, which only read.
func StepOf(w *World) *Step { return w.now }

// World returns the world that s belongs to.
func (s *Step) World() *World { return s.world }

// Time returns the number of steps done, this one included.
func (s *Step) Time() int { return s.time }

// Finished reports whether the last step ended the run. Unlike [World.Done], it
// stays true after an edit that gives the world more to do.
func (s *Step) Finished() bool { return s.outcome != "" }

// Value returns a value rule: a number, 0 or 1 for a boolean, or the position of a choice.
func (s *Step) Value(rule *Rule) float64 { return s.values[rule.id] }

func (s *Step) enforce(c *config) {
	s.config = c
	s.values = c.values
	s.form = c.form
}

// Fail abandons the step or function, which is undone. It does not return.
func (s *Step) Fail(err error) { panic(failure{err}) }

// NearLimit is a quick test that is true whenever [Step.CheckRange] could fail.
func NearLimit(p geom.Point) bool { return !(p.Dot(p) < param.MaxMagnitude*param.MaxMagnitude/2) }

// CheckRange fails if a rule has taken a body's numbers past the limit. What names them: "speed".
func (s *Step) CheckRange(kind KindID, id int, what string, p geom.Point) {
	if err := param.CheckPoint(p); err != nil {
		s.Fail(fmt.Errorf("the %s of %s: %w", what, s.Body(kind, id), err))
	}
}

// Work counts units of work, about one for each body or pair handled. It fails if the world's Meter says to stop.
func (s *Step) Work(units int) {
	const batch = 64
	s.unreported += units
	if s.unreported >= batch {
		s.reportWork()
	}
}

func (s *Step) reportWork() {
	units := s.unreported
	s.unreported = 0
	s.world.recorder.work += units
	must(s.world.Spend(units))
}

// Retain counts toward the history budget bytes that a store points to but does not hold.
func (s *Step) Retain(bytes int) { s.world.recorder.retained += bytes }

// A snapshot is what a Step held. It is immutable.
type snapshot struct {
	clock
	versions []cow.Version
}

func (s *Step) save() *snapshot {
	saved := &snapshot{clock: s.clock, versions: make([]cow.Version, len(s.saved))}
	for i, store := range s.saved {
		saved.versions[i] = store.Save()
	}
	return saved
}

// load puts back a snapshot. If that was taken from another world just now, parent is its Step.
func (s *Step) load(saved *snapshot, parent *Step) {
	s.clock = saved.clock
	for i, store := range s.saved {
		store.Load(saved.versions[i])
	}
	s.joinAll()
	if loaded := s.world.game.Loaded; loaded != nil {
		loaded(s, parent)
	}
}

// measure adds up the sizes of all that a snapshot holds.
func (s *Step) measure(size func(cow.Store) int) (bytes int) {
	for _, store := range s.saved {
		bytes += size(store)
	}
	return bytes
}
