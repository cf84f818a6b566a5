// Package template parses the templates that word events, such as
// "Time {time}: {bird.name} at {x:%.2f}".
package template

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

const maxBytes = 64 << 10

// A Part is literal text and the field that follows it, if one does.
type Part struct {
	Literal string
	Field   string
	Path    []string // the names after the field's, as in {bird.data.mass}
	Format  string   // for package fmt; "" for the usual form
	Slot    int      // what Parse was told of the field
}

// Parse splits a template. It asks slotOf about each field, which may refuse it.
func Parse(template string, slotOf func(field string) (int, error)) ([]Part, error) {
	if len(template) > maxBytes {
		return nil, errors.New("a template may take at most 64 KiB")
	}
	var parts []Part
	for rest := template; rest != ""; {
		at := strings.IndexAny(rest, "{}")
		if at < 0 {
			return append(parts, Part{Literal: rest}), nil
		}
		brace := rest[at]
		if doubled := at+1 < len(rest) && rest[at+1] == brace; doubled {
			parts = append(parts, Part{Literal: rest[:at+1]})
			rest = rest[at+2:]
			continue
		}
		inside, after, closed := strings.Cut(rest[at+1:], "}")
		if brace == '}' || !closed {
			column := utf8.RuneCountInString(template[:len(template)-len(rest)+at]) + 1
			return nil, fmt.Errorf("the %c at column %d has no partner (write %[1]c%[1]c for the character itself)",
				brace, column)
		}
		part, err := parseField(inside, slotOf)
		if err != nil {
			return nil, fmt.Errorf("{%s}: %w", inside, err)
		}
		part.Literal = rest[:at]
		parts = append(parts, part)
		rest = after
	}
	return parts, nil
}

func parseField(text string, slotOf func(field string) (int, error)) (part Part, err error) {
	name, format, formatted := strings.Cut(text, ":")
	names := strings.Split(strings.TrimSpace(name), ".")
	part = Part{Field: names[0], Path: names[1:]}
	if part.Field == "" {
		return part, errors.New("name a field, as in {time}")
	}
	if formatted {
		part.Format, err = parseFormat(format)
		if err != nil {
			return part, err
		}
	}
	part.Slot, err = slotOf(part.Field)
	return part, err
}

// parseFormat checks a printf format for one value, and returns it as package fmt takes it.
func parseFormat(format string) (string, error) {
	unknown := fmt.Errorf("unknown format %q: want one such as %%.2f, %%5d or %%s", format)
	spec, ok := strings.CutPrefix(format, "%")
	if !ok || spec == "" {
		return "", unknown
	}
	verb := spec[len(spec)-1]
	sizes := strings.TrimLeft(spec[:len(spec)-1], "-+ 0")
	width, precision, dotted := strings.Cut(sizes, ".")
	if strings.IndexByte("dfegs", verb) < 0 || !isSize(width) || !isSize(precision) {
		return "", unknown
	}
	if verb == 'g' && !dotted {
		return format[:len(format)-1] + ".6g", nil // C's precision, where Go's is unlimited
	}
	return format, nil
}

func isSize(text string) bool { return len(text) <= 2 && strings.Trim(text, "0123456789") == "" }

// Append appends a value, whose usual form is text, in the part's format. It
// reports false if that is for numbers and the value is none.
func (p *Part) Append(dst []byte, value any, text string) ([]byte, bool) {
	x, isNumber := value.(float64)
	switch {
	case p.Format == "":
		return append(dst, text...), true
	case strings.HasSuffix(p.Format, "s"):
		return fmt.Appendf(dst, p.Format, text), true
	case !isNumber:
		return dst, false
	case strings.HasSuffix(p.Format, "d"):
		return fmt.Appendf(dst, p.Format, int64(max(math.MinInt64/2, min(x, math.MaxInt64/2)))), true
	}
	return fmt.Appendf(dst, p.Format, x), true
}
