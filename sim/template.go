package sim

import (
	"fmt"
	"strconv"

	"simrepl/sim/internal/template"
	"simrepl/sim/param"
)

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
			dst = strconv.AppendInt(dst, int64(e.time), 10)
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
