package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"simrepl/sim/decimal"
	"simrepl/sim/internal/template"
	"simrepl/sim/param"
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

// reword returns base with some phrases changed. A nil phrase stands for the default one, if there is any.
func (g *Game) reword(base, changes Wording) (Wording, error) {
	wording := Wording{}
	maps.Copy(wording, base)
	for _, kind := range slices.Sorted(maps.Keys(changes)) {
		p := cmp.Or(changes[kind], g.Wordings[DefaultWording][kind])
		if p == nil {
			delete(wording, kind)
			continue
		}
		compiled, err := p.compile(g.eventKind(kind))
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

// compile returns p ready to word a kind of event. If that is nil, as for a
// script's own kind, the template may name any field.
func (p *Phrase) compile(kind *EventKind) (*Phrase, error) {
	if p.Func != nil || p.parts != nil && p.kind == kind {
		return p, nil
	}
	parts, err := template.Parse(p.Template, func(field string) (int, error) {
		if kind == nil || isCommonField(field) {
			return None, nil
		}
		if !kind.HasField(field) {
			return None, errNoField(kind.Name, field, namesOf(kind.Fields))
		}
		return kind.slot(field), nil
	})
	return &Phrase{Template: p.Template, parts: parts, kind: kind}, err
}

// expand appends the template filled in from e.
func (p *Phrase) expand(dst []byte, e *Event) (_ []byte, err error) {
	start := len(dst)
	for i := range p.parts {
		if len(dst)-start > maxEventSize {
			return dst, fmt.Errorf("wording.%s: the text of one event may take at most 16 MiB", e.kind.Name)
		}
		part := &p.parts[i]
		dst = append(dst, part.Literal...)
		simple := part.Format == "" && len(part.Path) == 0
		switch {
		case part.Field == "":
		case simple && part.Slot != None && e.kind == p.kind:
			dst = e.appendSlot(dst, part.Slot)
		case simple && part.Field == "time":
			dst = decimal.AppendInt(dst, int64(e.time))
		default:
			dst, err = e.appendPart(dst, part)
			if err != nil {
				return dst, fmt.Errorf("wording.%s: %w", e.kind.Name, err)
			}
		}
	}
	return dst, nil
}

func (e *Event) appendSlot(dst []byte, slot int) []byte {
	field := &e.kind.slots[slot]
	switch {
	case field.IsNumber():
		return field.AppendNumber(dst, *e.numbers.at(slot))
	case field.Type == param.Object:
		return append(dst, e.nameThen(e.body(slot))...)
	}
	return fmt.Append(dst, unpack(&field.Param, *e.numbers.at(slot)))
}

func (e *Event) appendPart(dst []byte, part *template.Part) ([]byte, error) {
	value, name, err := e.resolve(part)
	if err != nil {
		return dst, err
	}
	var text string
	switch v := value.(type) {
	case float64:
		text = string(e.w.game.numberStyle(name).AppendNumber(nil, v))
	case Body:
		text = v.label()
		if len(part.Path) == 0 {
			text = e.nameThen(v)
		}
	case string, bool:
		text = fmt.Sprint(v)
	case *World:
		return dst, fmt.Errorf("{%s} is a world, which has no text", name)
	default:
		return dst, fmt.Errorf("{%s} is a %s, which has no text", name, param.TypeName(value))
	}
	dst, ok := part.Append(dst, value, text)
	if !ok {
		return dst, fmt.Errorf("{%s:%s}: got %s, want number", name, part.Format, param.TypeName(value))
	}
	return dst, nil
}

// resolve follows a part's path, and returns the value with its last name.
func (e *Event) resolve(part *template.Part) (value any, name string, err error) {
	name = part.Field
	switch name {
	case "time":
		value = float64(e.time)
	case "kind":
		value = e.kind.Name
	case "world":
		value = e.w
	default:
		value = e.Get(name)
	}
	if value == nil {
		return nil, name, errNoField(e.kind.Name, name, e.FieldNames())
	}
	for _, next := range part.Path {
		value, err = member(value, next)
		if err != nil {
			return nil, next, err
		}
		if value == nil {
			return nil, next, fmt.Errorf("%s has no field %q", name, next)
		}
		name = next
	}
	return value, name, nil
}

// member returns what a name after a dot stands for, or nil.
func member(owner any, name string) (any, error) {
	switch owner := owner.(type) {
	case Body:
		if name == "data" && owner.Valid() {
			return owner.Data(), nil
		}
		return owner.Get(name)
	case *World:
		if name == "data" {
			return owner.Data(), nil
		}
	case *Data:
		return owner.Get(name), nil
	}
	return nil, nil
}

// numberStyle returns how the game prints a number of the given name.
func (g *Game) numberStyle(name string) *param.Param {
	for _, kind := range g.Bodies {
		if f := kind.field(name); f != nil {
			return &f.Param
		}
	}
	for _, kind := range g.Events {
		if slot := kind.slot(name); slot >= 0 {
			return &kind.slots[slot].Param
		}
	}
	return &param.Param{Plain: name == "time"}
}
