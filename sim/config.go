package sim

import (
	"fmt"
	"maps"
	"slices"

	"simrepl/sim/param"
)

// A Replacement takes the place of a function rule.
type Replacement struct {
	Func   func(Args) (any, error)
	Source string // where it was written, such as "rules.lua:3"
	Handle any    // for the use of whoever made it

	origin *origin
}

// A Handler is called at the moment of an event.
type Handler struct {
	Func   func(Event) error
	Source string
	Handle any

	origin *origin
}

// An origin names a piece of users' code in its role, as in "rule move (rules.lua:3)".
type origin string

func newOrigin(role, source string) *origin {
	if source != "" {
		role += " (" + source + ")"
	}
	return new(origin(role))
}

// A config is all that a rewind leaves alone: the rules, handlers and wording. It is immutable.
type config struct {
	// These are indexed as Game.Rules is.
	values       []float64
	replacements []*Replacement

	handlers     map[string]*Handler
	wording      Wording
	form         ruleForm
	watchesSteps bool // steps have a handler or a wording
}

func (g *Game) defaultConfig() *config {
	c := &config{
		values:       make([]float64, len(g.Rules)),
		replacements: make([]*Replacement, len(g.Rules)),
		handlers:     map[string]*Handler{},
		wording:      g.Wordings[DefaultWording],
	}
	c.watchesSteps = !c.wording[stepKind].hidden()
	for id, rule := range g.Rules {
		if rule.Builtin == nil {
			c.values[id] = pack(&rule.Param, rule.Default)
		}
	}
	return c
}

// configure replaces the config by a changed copy. Rules that are changed in a step apply from the next.
func (w *World) configure(change func(c *config)) error {
	if err := w.mayChange(); err != nil {
		return err
	}
	c := *w.config
	change(&c)
	c.watchesSteps = c.handlers[stepKind] != nil || !c.wording[stepKind].hidden()
	w.config = &c
	if w.now.phase == idle {
		w.changes++
		w.now.enforce(w.config)
	} else {
		w.recorder.dirty = true
	}
	return nil
}

// withItem returns a copy of list that has another item at position i.
func withItem[T any](list []T, i int, item T) []T {
	list = slices.Clone(list)
	list[i] = item
	return list
}

// SetRule changes a rule from the next step on; nil restores the handout's.
// A function rule takes a *Replacement or a func(Args) (any, error), whose
// result must have the type of the built-in one's.
func (w *World) SetRule(name string, value any) error {
	rule, err := w.game.Rule(name)
	if err != nil {
		return err
	}
	if rule.Builtin == nil {
		return w.setValue(rule, value)
	}
	switch v := value.(type) {
	case nil:
		return w.replace(rule, nil)
	case func(Args) (any, error):
		return w.SetRule(name, &Replacement{Func: v})
	case *Replacement:
		r := *v
		r.origin = newOrigin("rule "+name, r.Source)
		return w.replace(rule, &r)
	}
	return fmt.Errorf("rule %s: got %s, want function", name, param.TypeName(value))
}

func (w *World) setValue(rule *Rule, value any) error {
	if value == nil {
		value = rule.Default
	}
	value, err := rule.Check(value)
	if err != nil {
		return fmt.Errorf("rule %s: %w", rule.Name, err)
	}
	return w.configure(func(c *config) { c.values = withItem(c.values, rule.id, pack(&rule.Param, value)) })
}

func (w *World) replace(rule *Rule, r *Replacement) error {
	return w.configure(func(c *config) {
		c.replacements = withItem(c.replacements, rule.id, r)
		c.form = builtinForm
		if slices.ContainsFunc(c.replacements, func(r *Replacement) bool { return r != nil }) {
			c.form = replacedForm
		}
	})
}

// RuleValue returns what a rule is set to, and whether that differs from the
// handout. A function rule gives its *Replacement, or nil if it has none.
func (w *World) RuleValue(rule *Rule) (value any, changed bool) {
	if rule.Builtin == nil {
		packed := w.config.values[rule.id]
		return unpack(&rule.Param, packed), packed != w.game.defaults.values[rule.id]
	}
	if r := w.config.replacements[rule.id]; r != nil {
		return r, true
	}
	return nil, false
}

// SetHandler makes h the one handler of a kind of event, or of "step"; nil removes it.
func (w *World) SetHandler(kind string, h *Handler) error {
	return w.configure(func(c *config) {
		c.handlers = maps.Clone(c.handlers)
		if h == nil {
			delete(c.handlers, kind)
			return
		}
		c.handlers[kind] = new(*h)
		c.handlers[kind].origin = newOrigin("handler on."+kind, h.Source)
	})
}

// On is SetHandler for a plain function.
func (w *World) On(kind string, handle func(Event) error) error {
	return w.SetHandler(kind, &Handler{Func: handle})
}

// Handlers returns the handlers by kind, in a new map.
func (w *World) Handlers() map[string]*Handler { return maps.Clone(w.config.handlers) }
