package sim

import (
	"errors"
	"fmt"
	"io"
	"math/bits"

	"simrepl/sim/internal/data"
)

// A World is one run of a Game. Make one with [Game.New] or [Game.Load].
type World struct {
	Settings

	// Handle is for the use of whoever wraps the world. A fork starts with none.
	Handle any

	game     *Game
	now      *Step   // the present, or the time that is being visited
	config   *config // the rules, handlers and wording as last assigned
	log      eventLog
	recorder recorder
	data     *data.Space

	mode    mode
	calling *origin // the innermost replaced rule or handler that is running

	serials serials
	changes int    // made between steps; never rewound
	pending []byte // transcript that waits for its step to be whole
	scratch []byte
}

// A mode says what the world is being used for.
type mode uint8

const (
	live      mode = iota // steps and edits are real
	viewing               // it is being worded or drawn, and must not change
	replaying             // steps of the past are being run again: their events are logged already
)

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

// Spend reports units of work to the Meter, if there is one, and returns its error.
func (s *Settings) Spend(units int) error {
	if s.Meter == nil {
		return nil
	}
	return s.Meter.Spend(units)
}

// New returns a world at time 0 with no bodies.
func (g *Game) New() *World {
	w := &World{game: g, config: g.defaults, recorder: newRecorder()}
	w.serials.first = make([][]uint32, len(g.Bodies))
	w.now = newStep(w, g.defaults)
	w.data = data.NewSpace(dataHost{w})
	return w
}

// Game returns the description of w's game.
func (w *World) Game() *Game { return w.game }

// Time returns the number of steps done.
func (w *World) Time() int { return w.now.time }

// Started reports whether time 0 has been done.
func (w *World) Started() bool { return w.now.started }

// Done reports whether the run has ended and there is nothing left to do.
func (w *World) Done() bool { return w.Outcome() != "" }

// Outcome returns one of the game's Outcomes, or "" unless the world is Done.
func (w *World) Outcome() string {
	if w.now.outcome == "" && w.now.phase != closing {
		return ""
	}
	return w.game.Outcome(w.now)
}

// Busy reports whether w is in a step, a rule, a handler or a visit.
func (w *World) Busy() bool { return w.now.phase != idle || w.mode != live || w.calling != nil }

// ErrReadOnly is the error of a change to a world that is being worded or drawn.
var ErrReadOnly = errors.New("the world is read-only while it is being worded or drawn")

// mayChange returns the reason that w cannot be changed now, if there is one.
func (w *World) mayChange() error {
	if w.mode == viewing {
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
		return errBusy(verb)
	}
	return nil
}

func errBusy(verb string) error {
	return fmt.Errorf("cannot %s a world from inside one of its rules or handlers", verb)
}

// edit must precede every change that a replay would not make by itself.
func (w *World) edit() error {
	if err := w.mayChange(); err != nil {
		return err
	}
	if w.now.phase == idle {
		w.changes++
		if !w.recorder.dirty {
			w.discardFuture()
		}
	}
	w.recorder.dirty = true
	return nil
}

// Seed restarts the world's random generator.
func (w *World) Seed(seed int64) error {
	if err := w.edit(); err != nil {
		return err
	}
	w.now.random = uint64(seed)
	return nil
}

// Random draws 64 bits from the world's generator, which is rewound and forked with it.
func (w *World) Random() (uint64, error) {
	if err := w.edit(); err != nil {
		return 0, err
	}
	w.now.random += 0xa0761d6478bd642f // the wyrand generator
	high, low := bits.Mul64(w.now.random, w.now.random^0xe7037ed1a0b428db)
	return high ^ low, nil
}

// Fork returns an independent copy of w, with its history, rules, handlers,
// wording and settings. The two share what neither has changed.
func (w *World) Fork() (*World, error) {
	if w.Busy() {
		return nil, errBusy("fork")
	}
	twin := w.game.New()
	twin.become(w)
	return twin, nil
}

func (w *World) become(other *World) {
	other.recordEdits()
	w.Settings = other.Settings
	w.config = other.config
	w.recorder = other.recorder
	w.recorder.checkpoints = other.recorder.checkpoints.Clone()
	w.serials.inherit(&other.serials)
	w.data.Inherit(other.data)
	w.log.become(&other.log)
	w.now.load(other.recorder.saveAside(other.now), other.now)
	w.now.enforce(w.config)
}
