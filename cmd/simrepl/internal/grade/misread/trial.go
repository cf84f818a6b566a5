package misread

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"strings"

	"simrepl/sim"
)

// A Trial is one run of a game.
type Trial struct {
	Bodies      *sim.World // as loaded; it is not changed
	Wording     string     // "" for the Lab's
	Misreadings []*Misreading
	Allowance   int64 // of instructions; 0 for no limit but the user's
	Watch       Watch
}

// A Watch is called before the first step, and after each with what that printed. If it returns false, the run ends.
type Watch func(w *sim.World, printed []byte) bool

// Allowance returns the instructions that are ample for a misreading of a run that took so many.
func Allowance(right int64) int64 { return 5_000_000 + 20*right }

// Run carries out a trial, and returns the world and the instructions that it took.
func (lab *Lab) Run(t Trial) (w *sim.World, spent int64, err error) {
	w, err = t.Bodies.Fork()
	if err != nil {
		return nil, 0, err
	}
	spent, err = lab.Host.Meter.Within(cmp.Or(t.Allowance, math.MaxInt64), func() error {
		if err := lab.prepare(w, t); err != nil {
			return err
		}
		return lab.Host.Do(func() error { return lab.watch(w, t) })
	})
	return w, spent, err
}

// Stopped returns the error of Ctrl-C or one of the user's limits, after which
// nothing more can be run. Any other error from Run is that trial's alone.
func (lab *Lab) Stopped() error { return lab.Host.Meter.Err() }

// Reason returns the error of a trial in one line.
func Reason(err error) string {
	first, _, _ := strings.Cut(err.Error(), "\n")
	return first
}

// prepare runs the rules files anew for each world, since their Lua variables are not forked.
func (lab *Lab) prepare(w *sim.World, t Trial) error {
	if err := lab.Host.Out.Flush(); err != nil {
		return err
	}
	lab.printed.Reset()
	w.Output = lab.Host.Out
	if len(lab.Rules) > 0 {
		lab.forgetLastRun()
	}
	variant := lab.Variant
	variant.Wording = cmp.Or(t.Wording, lab.Wording)
	if err := variant.Apply(lab.Host, w); err != nil {
		return err
	}
	for _, m := range t.Misreadings {
		if _, err := lab.Host.Lua().Call(m.apply, lab.Host.Lua().Wrap(w)); err != nil {
			return err
		}
	}
	return nil
}

// forgetLastRun puts back Lua's globals, and the input that the rules files have read.
func (lab *Lab) forgetLastRun() {
	oldAnswers := bytes.NewReader(lab.answers.Bytes())
	newAnswers := io.TeeReader(lab.input, &lab.answers)
	lab.Host.In.Reset(io.MultiReader(oldAnswers, newAnswers))
	if lab.restoreLua == nil {
		lab.restoreLua = lab.Host.Lua().Mark()
	}
	lab.restoreLua()
}

func (lab *Lab) watch(w *sim.World, t Trial) error {
	if !t.Watch(w, nil) {
		return nil
	}
	return w.RunUntil(func() (bool, error) {
		if err := lab.Host.Out.Flush(); err != nil {
			return true, err
		}
		more := t.Watch(w, lab.printed.Bytes())
		lab.printed.Reset()
		return !more, nil
	})
}
