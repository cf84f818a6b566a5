package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"simrepl/sim/spell"
)

// DefaultWording names the wording that a new world has.
const DefaultWording = "handout"

// A Wording gives the text of each kind of event, and of "roster" and "step".
// A kind that has no phrase, or an empty text, prints nothing.
type Wording map[string]*Phrase

// A Phrase words one kind of event, by its Func or else by its Template. The
// zero Phrase hides the kind.
type Phrase struct {
	// Template is text with fields in braces: "Time {time}: {bird} at {x:%.2f}".
	// Numbers print as the game prints them unless a format follows, a body
	// prints as its name, {bird.radius} reads its field now, and {{ is a brace.
	Template string

	// Func appends the text, with no final newline. The world is read-only,
	// and for a roster, step or finish it is as it was then.
	Func   func(dst []byte, e Event) ([]byte, error)
	Handle any // for the use of whoever made it

	parts []templatePart
	kind  *EventKind // that the slots in parts are for
}

func (p *Phrase) hidden() bool { return p == nil || p.Func == nil && p.Template == "" }

// WordingNames lists the game's built-in wordings.
func (g *Game) WordingNames() []string { return slices.Sorted(maps.Keys(g.Wordings)) }

// Wording returns a built-in wording by name.
func (g *Game) Wording(name string) (Wording, error) {
	if wording, ok := g.Wordings[name]; ok {
		return wording, nil
	}
	return nil, fmt.Errorf("%s has no wording %q%s", g.Name, name, spell.Hint(name, g.WordingNames()))
}

// compile returns p ready to word the given kind.
func (g *Game) compile(kind string, p *Phrase) (*Phrase, error) {
	builtin := g.eventKind(kind)
	if p.Func != nil || p.parts != nil && p.kind == builtin {
		return p, nil
	}
	parts, err := parseTemplate(p.Template, builtin)
	if err != nil {
		return nil, fmt.Errorf("wording.%s: %w", kind, err)
	}
	return &Phrase{Template: p.Template, parts: parts, kind: builtin}, nil
}

// Wording returns w's phrases. The map must not be changed.
func (w *World) Wording() Wording { return w.config.wording }

// SetWording swaps the whole set of phrases. A kind that it leaves out gets the default one.
func (w *World) SetWording(wording Wording) error {
	return w.reword(w.game.defaults.wording, wording)
}

// SetPhrase changes the wording of one kind; nil restores the default.
func (w *World) SetPhrase(kind string, p *Phrase) error {
	return w.reword(w.config.wording, Wording{kind: p})
}

func (w *World) reword(base, changes Wording) (err error) {
	wording := maps.Clone(base)
	for _, kind := range slices.Sorted(maps.Keys(changes)) {
		p := changes[kind]
		if p == nil {
			p = w.game.defaults.wording[kind]
		}
		if p == nil {
			delete(wording, kind)
		} else if wording[kind], err = w.game.compile(kind, p); err != nil {
			return err
		}
	}
	return w.configure(func(c *config) { c.wording = wording })
}

// IsBuiltin reports whether p comes from one of the game's own wordings.
func (g *Game) IsBuiltin(kind string, p *Phrase) bool {
	for _, wording := range g.Wordings {
		if wording[kind] == p {
			return true
		}
	}
	return false
}

// appendText words e from the present state.
func (w *World) appendText(dst []byte, e *Event) ([]byte, error) {
	p := w.config.wording[e.kind.Name]
	if e.custom != nil && e.custom.hasText && (p == nil || w.game.IsBuiltin(e.kind.Name, p)) {
		return append(dst, e.custom.text...), nil
	}
	if p.hidden() {
		return dst, nil
	}
	if p.Func == nil {
		return p.expand(dst, e)
	}
	frozen := w.frozen
	defer func() { w.frozen = frozen }()
	w.frozen = true
	return p.Func(dst, *e)
}

// Text words e as its world's wording stands now. It is "" if the kind is hidden.
func (e Event) Text() (string, error) {
	var text []byte
	if g := e.w.game; e.kind != g.finish && e.kind != g.step && e.kind != g.roster || e.w.Busy() && e.time == e.w.time {
		text, err := e.w.appendText(nil, &e)
		return string(text), cmp.Or(err, e.w.Spend(len(text)/16))
	}
	err := e.w.tour(func(t *tour) { text = t.appendText(nil, &e) })
	return string(text), cmp.Or(err, e.w.Spend(len(text)/16))
}

// appendText words e from the state that it belongs to.
func (t *tour) appendText(dst []byte, e *Event) []byte {
	if t.w.config.wording[e.kind.Name].hidden() {
		t.goHome()
	} else {
		t.goToEvent(e)
	}
	dst, err := t.w.appendText(dst, e)
	t.w.must(err)
	return dst
}
