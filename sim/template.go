package sim

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A templatePart is literal text and the field that follows it, if any.
type templatePart struct {
	literal string
	field   string
	path    []string // after the field: {bird.data.mass}
	format  string   // for fmt
	slot    int      // of the field in a built-in kind, or -1
}

// parseTemplate splits a template. If kind is not nil, the fields must be its own.
func parseTemplate(template string, kind *EventKind) ([]templatePart, error) {
	if len(template) > 64<<10 {
		return nil, errors.New("a template may take at most 64 KiB")
	}
	var parts []templatePart
	for rest := template; rest != ""; {
		at := strings.IndexAny(rest, "{}")
		if at < 0 {
			return append(parts, templatePart{literal: rest}), nil
		}
		if at+1 < len(rest) && rest[at+1] == rest[at] {
			parts, rest = append(parts, templatePart{literal: rest[:at+1]}), rest[at+2:]
			continue
		}
		inside, after, closed := strings.Cut(rest[at+1:], "}")
		if rest[at] == '}' || !closed {
			return nil, fmt.Errorf("the %c at column %d has no partner (write %[1]c%[1]c for the character itself)",
				rest[at], utf8.RuneCountInString(template[:len(template)-len(rest)+at])+1)
		}
		part, err := parseField(inside, kind)
		if err != nil {
			return nil, fmt.Errorf("{%s}: %w", inside, err)
		}
		part.literal = rest[:at]
		parts, rest = append(parts, part), after
	}
	return parts, nil
}

func parseField(text string, kind *EventKind) (part templatePart, err error) {
	name, format, formatted := strings.Cut(text, ":")
	names := strings.Split(strings.TrimSpace(name), ".")
	if part = (templatePart{field: names[0], path: names[1:], slot: -1}); part.field == "" {
		return part, errors.New("name a field, as in {time}")
	}
	if formatted {
		if part.format, err = parseFormat(format); err != nil {
			return part, err
		}
	}
	if kind != nil && part.field != "time" && part.field != "kind" && part.field != "world" {
		if part.slot = kind.slot(part.field); part.slot < 0 {
			return part, Event{record: record{kind: kind}}.noField(part.field)
		}
	}
	return part, nil
}

// parseFormat checks a printf format for one value and returns it as fmt takes it.
func parseFormat(format string) (string, error) {
	const digits = "0123456789"
	bad := fmt.Errorf("unknown format %q: want one such as %%.2f, %%5d or %%s", format)
	spec, ok := strings.CutPrefix(format, "%")
	if !ok || spec == "" {
		return "", bad
	}
	verb := spec[len(spec)-1]
	width, precision, dotted := strings.Cut(strings.TrimLeft(spec[:len(spec)-1], "-+ 0"), ".")
	if !strings.ContainsRune("dfegs", rune(verb)) || len(width) > 2 || len(precision) > 2 || strings.Trim(width+precision, digits) != "" {
		return "", bad
	}
	if verb == 'g' && !dotted {
		return format[:len(format)-1] + ".6g", nil
	}
	return format, nil
}

// expand appends the template filled in from e.
func (p *Phrase) expand(dst []byte, e *Event) (_ []byte, err error) {
	start := len(dst)
	for i := range p.parts {
		if len(dst)-start > maxEventSize {
			return dst, fmt.Errorf("wording.%s: the text of one event may take at most 16 MiB", e.kind.Name)
		}
		part := &p.parts[i]
		dst = append(dst, part.literal...)
		simple := part.format == "" && len(part.path) == 0
		switch {
		case part.field == "":
		case simple && part.slot >= 0 && e.kind == p.kind:
			dst = e.appendSlot(dst, part.slot)
		case simple && part.field == "time":
			dst = strconv.AppendInt(dst, int64(e.time), 10)
		default:
			if dst, err = part.appendField(dst, e); err != nil {
				return dst, fmt.Errorf("wording.%s: %w", e.kind.Name, err)
			}
		}
	}
	return dst, nil
}

func (e *Event) appendSlot(dst []byte, slot int) []byte {
	field := &e.kind.Fields[slot]
	switch field.Type {
	case BodyRef:
		return append(dst, e.nameThen(e.body(slot))...)
	case Choice:
		return append(dst, field.Choices[int(e.numbers[slot])]...)
	}
	return field.AppendNumber(dst, e.numbers[slot])
}

func (part *templatePart) appendField(dst []byte, e *Event) ([]byte, error) {
	value, name, err := part.resolve(e)
	if err != nil {
		return dst, err
	}
	x, isNumber := value.(float64)
	var text string
	switch v := value.(type) {
	case float64:
		text = string(e.w.game.numberStyle(name).AppendNumber(nil, v))
	case Body:
		if text = nameOf(v); len(part.path) == 0 {
			text = e.nameThen(v)
		}
	case string, bool:
		text = fmt.Sprint(v)
	default:
		return dst, fmt.Errorf("{%s} is a %s, which has no text", name, TypeName(value))
	}
	switch {
	case part.format == "":
		return append(dst, text...), nil
	case strings.HasSuffix(part.format, "s"):
		return fmt.Appendf(dst, part.format, text), nil
	case !isNumber:
		return dst, fmt.Errorf("{%s:%s}: got %s, want number", name, part.format, TypeName(value))
	case strings.HasSuffix(part.format, "d"):
		return fmt.Appendf(dst, part.format, int64(max(math.MinInt64/2, min(x, math.MaxInt64/2)))), nil
	}
	return fmt.Appendf(dst, part.format, x), nil
}

// resolve follows the part's path, and returns the value with its last name.
func (part *templatePart) resolve(e *Event) (value any, name string, err error) {
	switch name = part.field; name {
	case "time":
		value = float64(e.time)
	case "kind":
		value = e.kind.Name
	case "world":
		value = e.w
	default:
		if value = e.Get(name); value == nil {
			return nil, name, e.noField(name)
		}
	}
	for _, next := range part.path {
		switch owner := value.(type) {
		case Body:
			if next == "data" && owner.Valid() {
				value = owner.Data()
			} else if value, err = owner.Get(next); err != nil {
				return nil, next, err
			}
		case *World:
			if value = nil; next == "data" {
				value = owner.Data()
			}
		case *Data:
			value = owner.Get(next)
		default:
			value = nil
		}
		if value == nil {
			return nil, next, fmt.Errorf("%s has no field %q", name, next)
		}
		name = next
	}
	return value, name, nil
}

// numberStyle returns how the game prints a number of the given name.
func (g *Game) numberStyle(name string) *Param {
	for _, kind := range g.Bodies {
		if f := kind.field(name); f != nil {
			return &f.Param
		}
	}
	for _, kind := range g.Events {
		if slot := kind.slot(name); slot >= 0 {
			return &kind.Fields[slot]
		}
	}
	return &Param{Plain: name == "time"}
}
