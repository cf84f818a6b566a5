package sim

import (
	"fmt"
	"maps"
)

const maxRules = 16

// A Rule is something about a game that users can change: a value, or a function.
type Rule struct {
	Param             // its name and meaning, and the type of a value
	Default any       // the handout's value
	Builtin *Function // the handout's function, or nil if the rule is a value
}

// FunctionRule returns the rule whose built-in form is f.
func FunctionRule(f *Function) *Rule {
	return &Rule{Param: Param{Name: f.Name, Doc: f.Doc}, Builtin: f}
}

// Rule returns the rule with the given name.
func (g *Game) Rule(name string) (*Rule, error) {
	return lookup(g.Rules, func(r *Rule) string { return r.Name }, name, g.Name, "rule")
}

// A Replacement takes the place of a function rule.
type Replacement struct {
	Func   func(Args) (any, error)
	Source string // where it was written, such as "rules.lua:3"
	Handle any    // for the use of whoever made it
}

// A Handler is called at the moment of an event.
type Handler struct {
	Func   func(Event) error
	Source string
	Handle any
}

// An origin is a piece of users' code in its role, such as "rule move".
type origin struct{ role, source string }

func (o *origin) String() string {
	switch {
	case o == nil:
		return ""
	case o.source == "":
		return o.role
	}
	return fmt.Sprintf("%s (%s)", o.role, o.source)
}

type replacement struct {
	*Replacement
	origin
}

type handler struct {
	*Handler
	origin
}

// A config is all that a rewind leaves alone. It is immutable.
type config struct {
	values       [maxRules]float64
	replacements [maxRules]*replacement
	handlers     map[string]*handler
	wording      Wording
	watchesSteps bool // steps have a handler or a wording
}

func (g *Game) defaultConfig() *config {
	c := &config{wording: g.Wordings[DefaultWording]}
	for id, rule := range g.Rules {
		if rule.Builtin == nil {
			c.values[id] = rule.pack(rule.Default)
		}
	}
	return c
}

// configure replaces the config by a changed copy.
func (w *World) configure(change func(c *config)) error {
	if err := w.mayChange(); err != nil {
		return err
	}
	c := *w.config
	change(&c)
	c.watchesSteps = c.handlers[stepKind] != nil || !c.wording[stepKind].hidden()
	if w.config = &c; w.stepping {
		w.scripted = true
	} else {
		w.changes++
		w.activate(w.config)
	}
	return nil
}

func (w *World) activate(c *config) {
	w.active, w.values, w.replaced = c, c.values, 0
	for id, r := range c.replacements[:len(w.game.Rules)] {
		if r != nil {
			w.replaced |= 1 << id
		}
	}
}

func (g *Game) ruleID(rule *Rule) RuleID {
	id := RuleID(0)
	for g.Rules[id] != rule {
		id++
	}
	return id
}

// SetRule changes a rule from the next step on; nil restores the handout's.
// A function rule takes a *Replacement or a func(Args) (any, error), whose
// result must have the type of the built-in one's.
func (w *World) SetRule(name string, value any) error {
	rule, err := w.game.Rule(name)
	if err != nil {
		return err
	}
	id := w.game.ruleID(rule)
	if rule.Builtin == nil {
		if value == nil {
			value = rule.Default
		}
		if value, err = rule.Check(w, value); err != nil {
			return fmt.Errorf("rule %s: %w", name, err)
		}
		return w.configure(func(c *config) { c.values[id] = rule.pack(value) })
	}
	var chosen *replacement
	switch v := value.(type) {
	case nil:
	case func(Args) (any, error):
		return w.SetRule(name, &Replacement{Func: v})
	case *Replacement:
		chosen = &replacement{v, origin{"rule " + name, v.Source}}
	default:
		return fmt.Errorf("rule %s: got %s, want function", name, TypeName(value))
	}
	return w.configure(func(c *config) { c.replacements[id] = chosen })
}

// RuleValue returns what a rule is set to, and whether that differs from the
// handout. A function rule gives its *Replacement, or nil if it has none.
func (w *World) RuleValue(rule *Rule) (value any, changed bool) {
	id := w.game.ruleID(rule)
	if rule.Builtin == nil {
		return rule.unpack(w.config.values[id]), w.config.values[id] != w.game.defaults.values[id]
	}
	if r := w.config.replacements[id]; r != nil {
		return r.Replacement, true
	}
	return nil, false
}

// Value returns the value rule in force: a number, 0 or 1 for a boolean, or the position of a choice.
func (w *World) Value(id RuleID) float64 { return w.values[id] }

// Replaced reports whether a function rule has a replacement in force.
func (w *World) Replaced(id RuleID) bool { return w.replaced&(1<<uint(id)) != 0 }

// Call calls the replacement of a rule and returns its checked result. It is
// for an Engine, and fails if the replacement does.
func (w *World) Call(id RuleID, args Args) any {
	r, outer := w.active.replacements[id], w.calling
	if w.calling = &r.origin; w.stepping {
		w.scripted = true
	}
	result, err := r.Func(args)
	w.must(err)
	if want := w.game.Rules[id].Builtin.Result; want != nil && w.game.Rules[id].Builtin.Effect == Reads {
		if result == nil && want.Type == Boolean {
			result = false
		} else if result == false && want.Optional {
			result = nil // as `test and "left"` gives
		} else if result, err = want.Check(w, result); err != nil {
			w.Fail(fmt.Errorf("rule %s returned the wrong value: %w", w.game.Rules[id].Name, err))
		}
	}
	w.calling = outer
	return result
}

// Ask is Call for a rule that answers true or false.
func (w *World) Ask(id RuleID, args Args) bool { return w.Call(id, args).(bool) }

// SetHandler makes h the one handler of a kind of event, or of "step"; nil removes it.
func (w *World) SetHandler(kind string, h *Handler) error {
	return w.configure(func(c *config) {
		handlers := make(map[string]*handler, len(c.handlers)+1)
		maps.Copy(handlers, c.handlers)
		if c.handlers = handlers; h == nil {
			delete(handlers, kind)
		} else {
			handlers[kind] = &handler{h, origin{"handler on." + kind, h.Source}}
		}
	})
}

// On is SetHandler for a plain function.
func (w *World) On(kind string, handle func(Event) error) error {
	return w.SetHandler(kind, &Handler{Func: handle})
}

// Handlers returns the handlers by kind.
func (w *World) Handlers() map[string]*Handler {
	handlers := make(map[string]*Handler, len(w.config.handlers))
	for kind, h := range w.config.handlers {
		handlers[kind] = h.Handler
	}
	return handlers
}
