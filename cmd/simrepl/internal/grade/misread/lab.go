package misread

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind"
	"simrepl/sim"
)

// Flags holds the flags that say which game is right and which are wrong.
type Flags struct {
	game  cli.GameFlags
	files []string
}

// Declare adds --wording, --set, --rules and --misreadings.
func (f *Flags) Declare(flags *pflag.FlagSet) {
	f.game.Declare(flags)
	flags.StringArrayVar(&f.files, "misreadings", nil, "add the misreadings that `FILE.lua` returns; may be repeated")
}

// A Lab runs one game, as the flags change it, and keeps what it prints.
type Lab struct {
	cli.Variant

	// Close releases the Lab.
	Close func()

	quiet      *cli.Host
	printed    bytes.Buffer
	input      io.Reader    // for a rules file that asks questions
	answers    bytes.Buffer // what it has read, for every later run
	extra      []luabind.Script
	catalogue  []*Misreading
	restoreLua func()
}

// Open returns a Lab for the named game.
func (f *Flags) Open(h *cli.Host, gameName string) (*Lab, error) {
	game, err := h.Game(gameName)
	if err != nil {
		return nil, err
	}
	variant, err := f.game.Variant(h, game)
	if err != nil {
		return nil, err
	}
	lab := &Lab{Variant: *variant, input: h.In}
	if h.Interactive {
		lab.input = strings.NewReader("") // the question would not be seen
	}
	for _, path := range f.files {
		script, err := h.OpenScript(path)
		if err != nil {
			return nil, err
		}
		lab.extra = append(lab.extra, script)
	}
	lab.quiet, lab.Close = h.Capture(bufio.NewReader(strings.NewReader("")), &lab.printed)
	if len(lab.extra) > 0 { // a fault in the user's file is reported even if it is never needed
		if _, err := lab.Catalogue(); err != nil {
			lab.Close()
			return nil, err
		}
	}
	return lab, nil
}

// A Trial is one run of a game.
type Trial struct {
	Bodies      *sim.World // as loaded; it is not changed
	Wording     string     // "" for the Lab's
	Misreadings []*Misreading
	Allowance   int64 // of instructions; 0 for no limit but the user's

	// Watch is called before the first step, and after each with what that
	// printed. The run ends early if it returns false.
	Watch func(w *sim.World, printed []byte) bool
}

// Allowance returns the instructions that are ample for a misreading of a run that took so many.
func Allowance(right int64) int64 { return 5_000_000 + 20*right }

// Run carries out a trial, and returns the world and the instructions that it took.
func (lab *Lab) Run(t Trial) (w *sim.World, spent int64, err error) {
	if t.Allowance == 0 {
		t.Allowance = math.MaxInt64
	}
	spent, err = lab.quiet.Meter.Within(t.Allowance, func() error {
		if w, err = lab.prepare(t); err != nil {
			return err
		}
		return lab.Do(func() error {
			if !t.Watch(w, nil) {
				return nil
			}
			return w.RunUntil(func() (bool, error) {
				if err := lab.quiet.Out.Flush(); err != nil {
					return true, err
				}
				defer lab.printed.Reset()
				return !t.Watch(w, lab.printed.Bytes()), nil
			})
		})
	})
	return w, spent, err
}

// Do makes a Go call on a world from Run that may run its Lua.
func (lab *Lab) Do(do func() error) error { return lab.quiet.Do(do) }

// Stopped returns the error of Ctrl-C or one of the user's limits, after which
// nothing more can be run. Any other error from Run is that trial's alone.
func (lab *Lab) Stopped() error { return lab.quiet.Meter.Err() }

// prepare runs the rules files anew for each world, since their Lua variables are not forked.
func (lab *Lab) prepare(t Trial) (*sim.World, error) {
	w, err := t.Bodies.Fork()
	if err != nil {
		return nil, err
	}
	if err := lab.quiet.Out.Flush(); err != nil {
		return nil, err
	}
	lab.printed.Reset()
	w.Output = lab.quiet.Out
	variant := lab.Variant
	if t.Wording != "" {
		variant.Wording = t.Wording
	}
	if len(variant.Rules) > 0 {
		lab.forgetLastRun()
	}
	if err := variant.Apply(lab.quiet, w); err != nil {
		return nil, err
	}
	for _, m := range t.Misreadings {
		if _, err := lab.quiet.Lua().Call(m.apply, lab.quiet.Lua().Wrap(w)); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (lab *Lab) forgetLastRun() {
	lab.quiet.In.Reset(io.MultiReader(bytes.NewReader(lab.answers.Bytes()), io.TeeReader(lab.input, &lab.answers)))
	if lab.restoreLua == nil {
		lab.restoreLua = lab.quiet.Lua().Mark()
	}
	lab.restoreLua()
}

// Flags returns the flags that open the same Lab, each after a space.
func (lab *Lab) Flags() string {
	var text strings.Builder
	add := func(flag, value string) {
		if strings.ContainsFunc(value, func(c rune) bool { return notInName(c) && !strings.ContainsRune(`./\=:+`, c) }) {
			value = strconv.Quote(value)
		}
		text.WriteString(" --" + flag + " " + value)
	}
	if lab.Wording != "" {
		add("wording", lab.Wording)
	}
	for _, v := range lab.Values {
		add("set", v.String())
	}
	for _, script := range lab.Rules {
		add("rules", script.Name)
	}
	for _, script := range lab.extra {
		add("misreadings", script.Name)
	}
	return text.String()
}
