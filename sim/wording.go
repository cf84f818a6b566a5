package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"simrepl/sim/internal/template"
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

	parts []template.Part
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

// IsBuiltin reports whether p comes from one of the game's own wordings.
func (g *Game) IsBuiltin(kind string, p *Phrase) bool {
	for _, wording := range g.Wordings {
		if wording[kind] == p {
			return true
		}
	}
	return false
}

func (g *Game) defineWordings() (err error) {
	compiled := map[string]Wording{DefaultWording: {}}
	for name, wording := range g.Wordings {
		compiled[name], err = g.reword(nil, wording)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	g.Wordings = compiled
	return nil
}

// reword returns base with some phrases changed. A nil phrase takes the kind out.
func (g *Game) reword(base, changes Wording) (Wording, error) {
	wording := Wording{}
	maps.Copy(wording, base)
	for _, kind := range slices.Sorted(maps.Keys(changes)) {
		if changes[kind] == nil {
			delete(wording, kind)
			continue
		}
		compiled, err := changes[kind].compile(g.eventKind(kind))
		if err != nil {
			return nil, fmt.Errorf("wording.%s: %w", kind, err)
		}
		wording[kind] = compiled
	}
	return wording, nil
}

// Wording returns w's phrases. The map must not be changed.
func (w *World) Wording() Wording { return w.config.wording }

// SetWording swaps the whole set of phrases. A kind that it leaves out gets the default one.
func (w *World) SetWording(wording Wording) error { return w.reword(w.game.defaults.wording, wording) }

// SetPhrase changes the wording of one kind; nil restores the default.
func (w *World) SetPhrase(kind string, p *Phrase) error {
	return w.reword(w.config.wording, Wording{kind: p})
}

func (w *World) reword(base, changes Wording) error {
	changes = maps.Clone(changes)
	for kind, p := range changes {
		changes[kind] = cmp.Or(p, w.game.defaults.wording[kind])
	}
	wording, err := w.game.reword(base, changes)
	if err != nil {
		return err
	}
	return w.configure(func(c *config) { c.wording = wording })
}

// Text words e as its world's wording stands now. It is "" if the kind is hidden.
func (e Event) Text() (string, error) {
	w := e.w
	needsState := e.kind == w.game.finish || e.kind == w.game.step || e.kind == w.game.roster
	isHappening := w.Busy() && e.time == w.Time()
	var text []byte
	var err error
	if needsState && !isHappening {
		err = w.visit(func(v *visit) { text = v.appendText(nil, &e) })
	} else {
		text, err = w.appendText(nil, &e)
	}
	return string(text), cmp.Or(err, w.Spend(len(text)/16))
}

// appendText words e from the state that the world shows.
func (w *World) appendText(dst []byte, e *Event) ([]byte, error) {
	p := w.config.wording[e.kind.Name]
	switch {
	case e.emitted != nil && e.emitted.hasText && (p == nil || w.game.IsBuiltin(e.kind.Name, p)):
		return append(dst, e.emitted.text...), nil
	case p.hidden():
		return dst, nil
	case p.Func == nil:
		return p.expand(dst, e)
	}
	mode := w.mode
	defer func() { w.mode = mode }()
	w.mode = viewing
	return p.Func(dst, *e)
}

// appendText words e from the state that it belongs to.
func (v *visit) appendText(dst []byte, e *Event) []byte {
	if v.w.config.wording[e.kind.Name].hidden() {
		v.showPresent()
	} else {
		v.showStateOf(e)
	}
	dst, err := v.w.appendText(dst, e)
	must(err)
	return dst
}
