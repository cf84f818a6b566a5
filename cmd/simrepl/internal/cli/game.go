package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"simrepl/luabind"
	"simrepl/luabind/journal"
	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/spell"
)

// GameFlags holds --wording, --set and --rules.
type GameFlags struct {
	wording string
	set     []string
	rules   []string
}

// Declare adds the flags that set f.
func (f *GameFlags) Declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.wording, "wording", "", "word the transcript as the built-in wording `NAME` does")
	flags.StringArrayVar(&f.set, "set", nil, "change a value rule, as `RULE=VALUE`; may be repeated")
	flags.StringArrayVar(&f.rules, "rules", nil, "run `FILE.lua` first, with the world in w; may be repeated")
}

// A Variant is a game as GameFlags change it.
type Variant struct {
	Game    scripts.Game
	Wording string // "" for the default
	Values  []Value
	Rules   []luabind.Script
}

// A Value is a value rule and what it is set to.
type Value struct {
	Rule  string
	Value any
}

// String returns v as --set takes it: as in Lua, but with no quotes.
func (v Value) String() string {
	if v.Value == 0.0 { // Lua needs a division to write -0
		return v.Rule + "=0"
	}
	return v.Rule + "=" + strings.Trim(luabind.Literal(v.Value), `"`)
}

// Variant checks the flags against a game, and reads the files of --rules.
func (f *GameFlags) Variant(h *Host, game scripts.Game) (*Variant, error) {
	v := &Variant{Game: game, Wording: f.wording}
	if f.wording != "" {
		if _, err := game.Wording(f.wording); err != nil {
			return nil, Usagef("--wording: %w", err)
		}
	}
	for _, setting := range f.set {
		value, err := parseValue(game.Game, setting)
		if err != nil {
			return nil, Usagef("--set %s: %w", setting, err)
		}
		v.Values = append(v.Values, value)
	}
	for _, path := range f.rules {
		script, err := h.OpenScript(path)
		if err != nil {
			return nil, err
		}
		v.Rules = append(v.Rules, script)
	}
	return v, nil
}

func parseValue(game *sim.Game, setting string) (Value, error) {
	name, text, _ := strings.Cut(setting, "=")
	name = strings.TrimSpace(name)
	text = strings.TrimSpace(text)
	rule, err := game.Rule(name)
	switch {
	case err != nil:
		return Value{}, err
	case rule.Builtin != nil:
		return Value{}, errors.New("this rule is a function: replace it in a file given to --rules")
	case text == "":
		return Value{}, fmt.Errorf("want a value, as in %s", Value{Rule: name, Value: rule.Default})
	}
	var value any
	switch rule.Type {
	case param.Number, param.Whole:
		value, err = strconv.ParseFloat(text, 64)
	case param.Boolean:
		value, err = strconv.ParseBool(text)
	default:
		value = strings.Trim(text, `"'`)
	}
	if errors.Is(err, strconv.ErrSyntax) { // a number that is too large is for Check to refuse
		return Value{}, fmt.Errorf("got %q, want %s", text, rule.Want())
	}
	value, err = rule.Check(value)
	return Value{Rule: name, Value: value}, err
}

// Apply gives w the variant's wording and values, and runs its rules files with
// w in the global of that name. The files see the values of --set, which also
// have the last word. W keeps its Output. From then on, run it inside Host.Do.
func (v *Variant) Apply(h *Host, w *sim.World) error {
	if v.Wording != "" {
		if err := w.SetWording(v.Game.Wordings[v.Wording]); err != nil {
			return err
		}
		if h.Prompts {
			h.Journal().RecordWording(w.Game(), v.Wording)
		}
	}
	if err := v.setValues(h, w); err != nil || len(v.Rules) == 0 {
		return err
	}
	output := w.Output // which Wrap points at Lua's
	wrapped := h.Lua().Wrap(w)
	w.Output = output
	h.Lua().L.G.Global.RawSetString("w", wrapped)
	for _, script := range v.Rules {
		if _, err := h.RunScript(script, journal.Arguments{}); err != nil {
			return err
		}
		if h.Global("w") != wrapped {
			return fmt.Errorf("%s: assigns to w; a rules file must change the world that it is given", script.Name)
		}
	}
	return v.setValues(h, w)
}

func (v *Variant) setValues(h *Host, w *sim.World) error {
	for _, value := range v.Values {
		if err := w.SetRule(value.Rule, value.Value); err != nil {
			return err
		}
		if h.Prompts {
			h.Journal().RecordRule("w", value.Rule, value.Value)
		}
	}
	return nil
}

// Game returns the game with the given name, or a usage error.
func (h *Host) Game(name string) (scripts.Game, error) {
	game, ok := h.Env.Games.Named(name)
	if !ok {
		return game, Usagef("unknown game %q%s", name, spell.Hint(name, h.Env.Games.Names()))
	}
	return game, nil
}

// IsDataFile reports whether a path is named as a game's files are.
func IsDataFile(path string) bool {
	return slices.Contains([]string{".txt", ".csv", ".tsv"}, strings.ToLower(filepath.Ext(path)))
}

// Load returns a world with the bodies of files that the user named. It prints
// nothing until its Output is set. The wrong number of files is a usage error.
func (h *Host) Load(game *sim.Game, paths []string) (*sim.World, error) {
	if err := game.CheckFileCount(len(paths)); err != nil {
		return nil, usageError{err}
	}
	return game.Load(h.Meter, h.Open, paths...)
}

// LoadOrSample is Load, but with no paths the sample takes the place of the game's files.
func (h *Host) LoadOrSample(game scripts.Game, paths []string) (*sim.World, error) {
	if len(paths) == 0 && len(game.Files) > 0 {
		return game.Sample(h.Meter)
	}
	return h.Load(game.Game, paths)
}

// AskForFiles asks on out for the names of a game's files, as its handout does.
func (h *Host) AskForFiles(game *sim.Game, out io.Writer) (paths []string, err error) {
	for _, file := range game.Files {
		path, err := h.ask(out, file.Prompt)
		if stop := h.Meter.Err(); stop != nil {
			return nil, stop
		}
		if err != nil || path == "" {
			const advice = "try the built-in files with --sample"
			return nil, fmt.Errorf("no name was given for the %s file (%s)", file.Format.Name, advice)
		}
		fmt.Fprint(out, file.AfterPrompt)
		paths = append(paths, path)
	}
	return paths, nil
}
