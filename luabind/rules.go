package luabind

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/words"
)

// A rules is w.rules or, with no world, the handout's own.
type rules struct {
	base
	game *sim.Game
	w    *sim.World
}

func rulesTypeName(game *sim.Game) string { return words.Capitalize(game.Name) + "Rules" }

func (r *Runtime) newRules(game *sim.Game, w *sim.World) lua.LValue {
	wrapped := &rules{game: game, w: w}
	return wrapped.bind(r, wrapped)
}

func (s *rules) TypeName() string { return "rules" }

func (s *rules) keys() (names []string) {
	for _, rule := range s.game.Rules {
		names = append(names, rule.Name)
	}
	return names
}

func (s *rules) current(rule *sim.Rule) (value any, changed bool) {
	if s.w == nil {
		return rule.Default, false
	}
	return s.w.RuleValue(rule)
}

func (s *rules) Get(L *lua.LState, key lua.LValue) lua.LValue {
	rule, err := s.game.Rule(key.String())
	raise(L, err)
	value, changed := s.current(rule)
	if rule.Builtin == nil {
		return s.r.toLua(value)
	}
	if changed {
		if fn, ok := value.(*sim.Replacement).Handle.(*lua.LFunction); ok {
			return fn
		}
	}
	return s.r.builtin(s.game, rule)
}

func (r *Runtime) builtin(game *sim.Game, rule *sim.Rule) *lua.LFunction {
	return r.function(r.api.game(game).builtins[rule])
}

func (s *rules) assign(L *lua.LState, key, value lua.LValue) {
	if s.w == nil {
		raise(L, fmt.Errorf("sim.%s.rules holds the handout's rules and is read-only (assign to w.rules.%s)",
			s.game.Name, key))
	}
	raise(L, s.r.setRule(s.w, key.String(), value))
}

func (r *Runtime) setRule(w *sim.World, name string, value lua.LValue) error {
	rule, err := w.Game().Rule(name)
	if err != nil {
		return err
	}
	fn, ok := value.(*lua.LFunction)
	switch {
	case !ok || rule.Builtin == nil:
		return w.SetRule(name, scalar(value))
	case fn == r.builtin(w.Game(), rule):
		return w.SetRule(name, nil)
	}
	return w.SetRule(name, r.replacement(w.Game(), rule.Builtin, fn))
}

// setRules gives w the rules in a table and the handout's for the rest, or changes nothing.
func (r *Runtime) setRules(L *lua.LState, w *sim.World, table lua.LValue) error {
	given := map[string]lua.LValue{}
	trial := w.Game().New()
	err := eachSetting(L, table, func(name string, value lua.LValue) error {
		given[name] = value
		return r.setRule(trial, name, value)
	})
	if err != nil {
		return err
	}
	for _, rule := range w.Game().Rules {
		value, ok := given[rule.Name]
		if !ok {
			value = lua.LNil
		}
		if err := r.setRule(w, rule.Name, value); err != nil {
			return err
		}
	}
	return nil
}

// eachSetting goes through what was assigned to w.rules, w.on or w.wording as a whole.
func eachSetting(L *lua.LState, table lua.LValue, visit func(name string, value lua.LValue) error) error {
	switch objectOf(table).(type) {
	case *rules, *handlers, *wording, *data:
		return eachNamed(L, table, visit)
	}
	switch table.Type() {
	case lua.LTNil:
		return nil
	case lua.LTTable:
		return eachNamed(L, table, visit)
	}
	return fmt.Errorf("got %s, want table", sandbox.TypeName(table))
}

// text lists each rule with its value and meaning, and marks the changed ones.
func (s *rules) text(L *lua.LState) string {
	width := 0
	for _, rule := range s.game.Rules {
		width = max(width, len(s.setting(L, rule)))
	}
	var lines []string
	anyChanged := false
	for _, rule := range s.game.Rules {
		mark := " "
		if _, changed := s.current(rule); changed {
			mark = "*"
			anyChanged = true
		}
		lines = append(lines, fmt.Sprintf("%s %-*s  %s", mark, width, s.setting(L, rule), s.meaning(L, rule)))
	}
	if anyChanged {
		lines = append(lines, "* changed; assigning nil restores the handout's")
	}
	return strings.Join(lines, "\n")
}

func (s *rules) setting(L *lua.LState, rule *sim.Rule) string {
	if rule.Builtin != nil {
		return signature(rule.Name, rule.Builtin.Params)
	}
	value, _ := s.current(rule)
	return rule.Name + " = " + s.r.brief(L, s.r.toLua(value))
}

func (s *rules) meaning(L *lua.LState, rule *sim.Rule) string {
	value, changed := s.current(rule)
	switch {
	case !changed:
		return rule.Doc
	case rule.Builtin == nil:
		return rule.Doc + " (handout: " + s.r.brief(L, s.r.toLua(rule.Default)) + ")"
	}
	return "replaced at " + value.(*sim.Replacement).Source + " (handout: " + rule.Doc + ")"
}
