package sim

import (
	"errors"
	"fmt"
	"io"
	"math/bits"

	"simrepl/sim/cow"
)

// A World is one run of a Game. Make one with Game.New or Game.Load.
type World struct {
	Settings

	// Handle is for the use of whoever wraps the world. A fork starts with none.
	Handle any

	game *Game
	state
	log     eventLog
	history history

	config   *config // the rules, handlers and wording as last assigned
	active   *config // whose rules are in force: the same, except during a step
	values   [maxRules]float64
	replaced uint32 // a bit for each function rule that active replaces

	activity
	changes int    // made between steps; never rewound
	worked  int    // work reported to the Meter
	unspent int    // work not yet reported to the Meter
	pending []byte // transcript not yet written to Output
	scratch []byte

	lastBody, lastTable uint64 // serial numbers; never rewound, so never reused
	dataViews           map[Body]*Data
}

// Settings connects a world to the program around it. A fork starts with its parent's.
type Settings struct {
	Output io.Writer // receives the transcript as it happens, if not nil
	Quiet  bool      // silences Output
	Trace  bool      // adds the positions after every step to Output
	JSON   bool      // writes one JSON object a line to Output instead of wording

	Meter Meter                // if not nil, can stop long work
	Guard func(w *World) error // if not nil, is asked before every change
}

// A Meter is told of work as it is done, in units that are the same on every
// machine. An error from it stops that work.
type Meter interface {
	Spend(units int) error
}

// state is everything that a rewind puts back, with its caches.
type state struct {
	clock
	engine Engine
	bodies []*bodyTable
	stores []cow.Store
}

// clock is the part of the state that is saved by value.
type clock struct {
	time    int
	started bool   // time 0 has been done
	outcome string // of the finish event, until the world goes on
	events  int    // how much of the log has happened
	edits   int    // how many checkpoints of edits made between steps led here
	renamed bool   // some body has a former name
	random  uint64
	data    *table
}

// tick orders the states of a run: 0 is before time 0 was done, and t+1 is after time t.
func (c *clock) tick() int {
	if c.started {
		return c.time + 1
	}
	return 0
}

// activity is what the world is in the middle of.
type activity struct {
	stepping  bool
	ticked    bool    // the step has moved the time on
	closing   bool    // the game has done its part of the step
	replaying bool    // the step is a native one from the past: its events are logged already
	frozen    bool    // the world is being looked at and must not change
	scripted  bool    // replaying this step would not give the same result
	calling   *origin // the innermost replaced rule or handler that is running
}

// New returns a world at time 0 with no bodies.
func (g *Game) New() *World {
	w := &World{game: g, config: g.defaults}
	w.history.budget, w.history.edited = DefaultHistoryBudget, true
	w.newState()
	w.activate(g.defaults)
	return w
}

func (w *World) newState() {
	w.state = state{bodies: make([]*bodyTable, len(w.game.Bodies))}
	for i, kind := range w.game.Bodies {
		bodies := &bodyTable{kind: kind}
		w.bodies[i], w.stores = bodies, append(w.stores, &bodies.rows, &bodies.states, &bodies.extras)
	}
	w.engine = w.game.NewEngine(w)
	w.stores = append(w.stores, w.engine.Stores()...)
}

// Game returns the description of w's game.
func (w *World) Game() *Game { return w.game }

// Engine returns the game's own part of w. It is for the game's package.
func (w *World) Engine() Engine { return w.engine }

// Time returns the number of steps done.
func (w *World) Time() int { return w.time }

// Started reports whether time 0 has been done.
func (w *World) Started() bool { return w.started }

// Finished reports whether the last step ended the run. Unlike Done, it stays
// true after an edit that gives the world more to do.
func (w *World) Finished() bool { return w.outcome != "" }

// Done reports whether the run has ended and there is nothing left to do.
func (w *World) Done() bool {
	return (w.outcome != "" || w.closing) && w.engine.Outcome() != ""
}

// Outcome returns one of the game's Outcomes, or "" unless the world is Done.
func (w *World) Outcome() string {
	if !w.Done() {
		return ""
	}
	return w.engine.Outcome()
}

// Busy reports whether w is in a step, a rule, a handler or a visit.
func (w *World) Busy() bool { return w.stepping || w.frozen || w.calling != nil }

// ErrReadOnly is the error of a change to a world that is being worded or drawn.
var ErrReadOnly = errors.New("the world is read-only while it is being worded or drawn")

// mayChange returns the reason that w cannot be changed now, if there is one.
func (w *World) mayChange() error {
	if w.frozen {
		return ErrReadOnly
	}
	if w.Guard != nil {
		return w.Guard(w)
	}
	return nil
}

// mayMove is mayChange for what moves the world in time.
func (w *World) mayMove(verb string) error {
	if err := w.mayChange(); err != nil {
		return err
	}
	if w.Busy() {
		return fmt.Errorf("cannot %s a world from inside one of its rules or handlers", verb)
	}
	return nil
}

// edit must precede every change that a replay would not make by itself.
func (w *World) edit() error {
	if err := w.mayChange(); err != nil {
		return err
	}
	if w.stepping {
		w.scripted = true
		return nil
	}
	if w.changes++; !w.history.edited {
		w.discardFuture()
		w.history.edited = true
	}
	return nil
}

// Changes returns a count that grows whenever w, or one of its rules, handlers or
// phrases, is changed between steps. A rewind does not take it back.
func (w *World) Changes() int { return w.changes }

// A failure unwinds an engine to the World method that called it.
type failure struct{ err error }

// Fail abandons the step or function that an Engine is in. It does not return.
func (w *World) Fail(err error) { panic(failure{err}) }

// attempt runs do, and returns the error that it gave to Fail. If do fails or
// panics, undo is called first.
func attempt(do, undo func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			undo()
			failed, ok := thrown.(failure)
			if !ok {
				panic(thrown)
			}
			err = failed.err
		}
	}()
	do()
	return nil
}

func (w *World) must(err error) {
	if err != nil {
		w.Fail(err)
	}
}

// Work tells the world that its Engine did units of work, about one for each
// body or pair handled. It fails if the Meter says to stop.
func (w *World) Work(units int) {
	const batch = 64
	if w.unspent += units; w.unspent >= batch {
		w.reportWork()
	}
}

func (w *World) reportWork() {
	units := w.unspent
	w.unspent = 0
	w.worked += units
	w.history.work += units
	w.must(w.Spend(units))
}

// Spend reports units of work to the Meter, and returns its error.
func (w *World) Spend(units int) error {
	if w.Meter == nil {
		return nil
	}
	return w.Meter.Spend(units)
}

// Seed restarts the world's random generator.
func (w *World) Seed(seed int64) error {
	if err := w.edit(); err != nil {
		return err
	}
	w.random = uint64(seed)
	return nil
}

// Random draws 64 bits from the world's generator, which is rewound and forked with it.
func (w *World) Random() (uint64, error) {
	if err := w.edit(); err != nil {
		return 0, err
	}
	w.random += 0xa0761d6478bd642f // the wyrand generator
	high, low := bits.Mul64(w.random, w.random^0xe7037ed1a0b428db)
	return high ^ low, nil
}
