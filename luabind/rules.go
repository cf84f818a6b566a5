package luabind

import (
	"fmt"
	"maps"
	"slices"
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
	return r.function(r.api.game(game).builtins[slices.Index(game.Rules, rule)])
}

func (s *rules) assign(L *lua.LState, key, value lua.LValue) {
	if s.w == nil {
		raise(L, fmt.Errorf("sim.%s.rules holds the handout's rules and is read-only (assign to w.rules.%s)", s.game.Name, key))
	}
	raise(L, s.r.setRule(s.w, key.String(), value))
}

func (r *Runtime) setRule(w *sim.World, name string, value lua.LValue) error {
	rule, err := w.Game().Rule(name)
	if err != nil {
		return err
	}
	fn, isFunction := value.(*lua.LFunction)
	switch {
	case !isFunction || rule.Builtin == nil:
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
	if err := eachSetting(L, table, func(name string, value lua.LValue) error {
		given[name] = value
		return r.setRule(trial, name, value)
	}); err != nil {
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
	default:
		if table == lua.LNil {
			return nil
		} else if table.Type() != lua.LTTable {
			return fmt.Errorf("got %s, want table", sandbox.TypeName(table))
		}
	}
	return named(L, table, visit)
}

// text lists each rule with its value and meaning, and marks the changed ones.
func (s *rules) text(L *lua.LState) string {
	var settings, lines []string
	width, anyChanged := 0, false
	for _, rule := range s.game.Rules {
		value, changed := s.current(rule)
		setting := "  "
		if changed {
			setting, anyChanged = "* ", true
		}
		if rule.Builtin == nil {
			setting += rule.Name + " = " + s.r.brief(L, s.r.toLua(value))
		} else {
			setting += signature(rule.Name, s.r.api.game(s.game).builtins[len(settings)].params)
		}
		settings, width = append(settings, setting), max(width, len(setting))
	}
	for i, rule := range s.game.Rules {
		meaning := rule.Doc
		if value, changed := s.current(rule); changed && rule.Builtin == nil {
			meaning += " (handout: " + s.r.brief(L, s.r.toLua(rule.Default)) + ")"
		} else if changed {
			meaning = "replaced at " + value.(*sim.Replacement).Source + " (handout: " + meaning + ")"
		}
		lines = append(lines, fmt.Sprintf("%-*s  %s", width, settings[i], meaning))
	}
	if anyChanged {
		lines = append(lines, "* changed; assigning nil restores the handout's")
	}
	return strings.Join(lines, "\n")
}

// A handlers is w.on.
type handlers struct {
	base
	w *world
}

func (r *Runtime) newHandlers(w *world) lua.LValue {
	wrapped := &handlers{w: w}
	return wrapped.bind(r, wrapped)
}

func (h *handlers) TypeName() string { return "table of handlers" }

func (h *handlers) keys() []string { return slices.Sorted(maps.Keys(h.w.Handlers())) }

func (h *handlers) offers() []string {
	return slices.Concat(h.keys(), h.w.Game().EventNames(), []string{"step", "draw"})
}

func (h *handlers) Get(_ *lua.LState, key lua.LValue) lua.LValue {
	if handler := h.w.Handlers()[key.String()]; handler != nil {
		if fn, ok := handler.Handle.(*lua.LFunction); ok {
			return fn
		}
	}
	return lua.LNil
}

func (h *handlers) assign(L *lua.LState, key, value lua.LValue) {
	kind, ok := key.(lua.LString)
	if !ok {
		raise(L, fmt.Errorf("on: got %s as a kind of event, want string", sandbox.TypeName(key)))
	}
	handler, err := h.w.toHandler(string(kind), value)
	raise(L, err)
	raise(L, h.w.SetHandler(string(kind), handler))
}

func (w *world) toHandler(kind string, value lua.LValue) (*sim.Handler, error) {
	if value == lua.LNil {
		return nil, nil
	}
	fn, ok := value.(*lua.LFunction)
	if !ok {
		return nil, fmt.Errorf("on.%s: got %s, want function or nil", kind, sandbox.TypeName(value))
	}
	w.noteOddKind("on", kind)
	return w.r.handler(fn), nil
}

func (w *world) setHandlers(L *lua.LState, table lua.LValue) error {
	given := w.Handlers()
	for kind := range given {
		given[kind] = nil
	}
	err := eachSetting(L, table, func(kind string, value lua.LValue) (err error) {
		given[kind], err = w.toHandler(kind, value)
		return err
	})
	for kind, handler := range given {
		if err == nil {
			err = w.SetHandler(kind, handler)
		}
	}
	return err
}
