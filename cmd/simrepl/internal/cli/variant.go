package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"simrepl/luabind"
	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/param"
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
	}
	if err := v.setValues(w); err != nil {
		return err
	}
	if len(v.Rules) == 0 {
		return nil
	}
	output := w.Output // which Wrap points at Lua's
	wrapped := h.Lua().Wrap(w)
	w.Output = output
	globals := h.Lua().L.G.Global
	globals.RawSetString("w", wrapped)
	for _, script := range v.Rules {
		if _, err := h.Lua().RunScript(script); err != nil {
			return err
		}
		if globals.RawGetString("w") != wrapped {
			return fmt.Errorf("%s: assigns to w; a rules file must change the world that it is given", script.Name)
		}
	}
	return v.setValues(w)
}

func (v *Variant) setValues(w *sim.World) error {
	for _, value := range v.Values {
		if err := w.SetRule(value.Rule, value.Value); err != nil {
			return err
		}
	}
	return nil
}
