package luabind

import (
	"cmp"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// A rules is w.rules or, with no world, the handout's own.
type rules struct {
	base
	game *sim.Game
	w    *sim.World
}

func rulesTypeName(game *sim.Game) string { return words.Capitalize(game.Name) + "Rules" }

// rulesClass describes a game's rules. Its functions are the built-in ones.
func rulesClass(game *sim.Game) *class {
	of := &class{
		name: rulesTypeName(game), variable: "w.rules", game: game,
		doc: fmt.Sprintf("The rules of %s, in w.rules. The handout's own are in sim.%[1]s.rules.", game.Name),
	}
	for _, rule := range game.Rules {
		m := &member{name: rule.Name, doc: rule.Doc, typ: typeOf(rule.Param)}
		if rule.Builtin == nil {
			m.example = "w.rules." + rule.Name + " = " + Literal(otherValue(rule))
		} else {
			m = functionMember(rule.Builtin, rule.Builtin.Params)
		}
		m.rule = rule
		of.add(m)
	}
	return of
}

// otherValue returns a sensible value for a rule that is not the handout's.
func otherValue(rule *sim.Rule) any {
	switch {
	case rule.Type == param.Boolean:
		return rule.Default == false
	case rule.Type == param.Choice:
		return rule.Choices[len(rule.Choices)-1]
	case rule.Default != 0.0:
		return rule.Default.(float64) / 2
	case rule.Type == param.Whole:
		return 10.0
	}
	return 0.1
}

func (s *rules) keys() []string { return s.r.api.game(s.game).rules.names(anyMember) }

func (s *rules) current(rule *sim.Rule) (value any, changed bool) {
	if s.w == nil {
		return rule.Default, false
	}
	return s.w.RuleValue(rule)
}

func (s *rules) Get(L *lua.LState, key lua.LValue) lua.LValue {
	m := s.r.api.game(s.game).rules.find(key.String())
	if m == nil {
		_, err := s.game.Rule(key.String())
		raise(L, err)
	}
	value, _ := s.current(m.rule)
	if m.run == nil {
		return s.r.toLua(value)
	}
	if replacement, ok := value.(*sim.Replacement); ok {
		if fn, ok := replacement.Handle.(*lua.LFunction); ok {
			return fn
		}
	}
	return s.r.function(m)
}

func (s *rules) assign(L *lua.LState, key, value lua.LValue) {
	if s.w == nil {
		raisef(L, "sim.%s.rules holds the handout's rules and is read-only (assign to w.rules.%s)",
			s.game.Name, key)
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
	case fn == r.api.game(w.Game()).rules.find(name).function:
		return w.SetRule(name, nil)
	}
	return w.SetRule(name, r.replacement(w.Game(), rule.Builtin, fn))
}

// setRules gives w the rules in a table and the handout's for the rest, or changes nothing.
func (c call) setRules(w *sim.World, table lua.LValue) {
	given := map[string]lua.LValue{}
	trial := w.Game().New()
	c.check(eachSetting(c.L, table, func(name string, value lua.LValue) error {
		given[name] = value
		return c.setRule(trial, name, value)
	}))
	for _, rule := range w.Game().Rules {
		c.check(c.setRule(w, rule.Name, cmp.Or(given[rule.Name], lua.LNil)))
	}
}

// eachSetting goes through what was assigned to w.rules, w.on or w.wording as a whole.
func eachSetting(L *lua.LState, table lua.LValue, visit func(name string, value lua.LValue) error) error {
	switch sandbox.TypeName(table) {
	case "nil":
		return nil
	case "table", "rules", "table of handlers", "wording":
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
	legend := ""
	for _, rule := range s.game.Rules {
		mark := " "
		if _, changed := s.current(rule); changed {
			mark = "*"
			legend = "\n* changed; assigning nil restores the handout's"
		}
		lines = append(lines, fmt.Sprintf("%s %-*s  %s", mark, width, s.setting(L, rule), s.meaning(L, rule)))
	}
	return strings.Join(lines, "\n") + legend
}

func (s *rules) setting(L *lua.LState, rule *sim.Rule) string {
	if rule.Builtin != nil {
		return signature(rule.Name, rule.Builtin.Params)
	}
	return rule.Name + " = " + s.r.brief(L, s.Get(L, lua.LString(rule.Name)))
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
