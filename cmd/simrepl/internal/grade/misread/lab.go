package misread

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"path"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"
	lua "github.com/yuin/gopher-lua"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind"
	"simrepl/sim"
	"simrepl/sim/words"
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

// A Lab runs one game, as the flags change it, out of the user's sight.
type Lab struct {
	cli.Variant

	Host  *cli.Host // has the Lua state in which the rules and misreadings run
	Close func()

	printed    bytes.Buffer     // by the host, since the last step
	input      io.Reader        // for a rules file that asks questions
	answers    bytes.Buffer     // what it has read, for every later run
	userFiles  []luabind.Script // of --misreadings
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
	for _, file := range f.files {
		script, err := h.OpenScript(file)
		if err != nil {
			return nil, err
		}
		lab.userFiles = append(lab.userFiles, script)
	}
	lab.Host, lab.Close = h.Capture(&lab.printed)
	if len(lab.userFiles) > 0 { // a fault in the user's file is reported even if it is never needed
		if _, err := lab.Catalogue(); err != nil {
			lab.Close()
			return nil, err
		}
	}
	return lab, nil
}

// Flags returns the flags that open the same Lab, each after a space.
func (lab *Lab) Flags() string {
	var text string
	if lab.Wording != "" {
		text += " --wording " + words.ShellWord(lab.Wording)
	}
	for _, value := range lab.Values {
		text += " --set " + words.ShellWord(value.String())
	}
	for _, script := range lab.Rules {
		text += " --rules " + words.ShellWord(script.Name)
	}
	for _, script := range lab.userFiles {
		text += " --misreadings " + words.ShellWord(script.Name)
	}
	return text
}

// GameScript reads a Lua file of the game's folder, and reports whether there is one.
func (lab *Lab) GameScript(name string) (script luabind.Script, found bool) {
	file, err := lab.Game.Open(name)
	if err != nil {
		return script, false
	}
	defer file.Close()
	script, err = cli.ReadScript(file, path.Join("games", lab.Game.Name, name))
	return script, err == nil
}

// Evaluate runs a script and gives its first result to use, whose error it blames on the script.
func Evaluate(r *luabind.Runtime, script luabind.Script, use func(lua.LValue) error) error {
	results, err := r.RunScript(script)
	if err != nil {
		return err
	}
	if err := use(append(results, lua.LNil)[0]); err != nil {
		return fmt.Errorf("%s: %w", script.Name, err)
	}
	return nil
}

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

// CollectLessOften is for a search. Each of its runs is garbage at once, and
// with so small a heap the collector would take a third of the time.
func CollectLessOften() (undo func()) {
	usual := debug.SetGCPercent(400)
	return func() { debug.SetGCPercent(usual) }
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
