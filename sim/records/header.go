package records

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// isExactHeader reports whether fields name all the columns, in order.
func (f *Format) isExactHeader(fields []field) bool {
	if len(fields) < len(f.Columns) || len(fields) > len(f.Columns) && f.Point == "" {
		return false
	}
	if f.fewestNumbers() == 0 { // With no numbers to tell a record by, only the very names make a header.
		return slices.EqualFunc(fields[:len(f.Columns)], f.Columns, func(heading field, c Column) bool {
			return strings.EqualFold(string(heading.text), c.Name)
		})
	}
	for i, heading := range fields {
		if heading.looksNumeric() || f.placeOf(heading.text, i) != i {
			return false
		}
	}
	return true
}

// checkHeader refuses a line above the records that has a known column out of
// its place. It reports whether the line names enough columns to be the header.
func (r *reader) checkHeader(text []byte, fields []field) (bool, error) {
	format := r.format
	if count(fields, field.isFilled) == 1 { // A title, unless it is a header with a separator of its own.
		fields = nil
		for word := range bytes.FieldsFuncSeq(text, isSpaceOrSeparator) {
			if format.placeOf(word, len(fields)) < 0 {
				return false, nil
			}
			fields = append(fields, field{text: word})
		}
		if len(fields) < len(format.Columns) {
			return false, nil
		}
	}
	known := 0
	for i, heading := range fields {
		place := format.placeOf(heading.text, i)
		if place == i {
			known++
		} else if place >= 0 {
			return false, r.misplacedError(fields, i)
		}
	}
	return known >= max(2, len(format.Columns)-1), nil
}

func (r *reader) misplacedError(header []field, i int) error {
	for _, sibling := range r.siblings {
		if sibling.isExactHeader(header) {
			return r.swappedError(fmt.Errorf("the header is not %s", r.format.layout()), sibling)
		}
	}
	return r.format.FieldError(i, fmt.Errorf("the header has %s here; put the columns in the order %s",
		excerpt(header[i].text), r.format.layout()))
}

// isUnits reports whether the line below a header is a row of units, such as "|px|px|px".
func (r *reader) isUnits(text []byte) bool {
	fields, err := split(nil, text, r.separator)
	return err == nil && len(fields) > 0 && !fields[0].isFilled() && r.format.fewestNumbers() > 0 &&
		!slices.ContainsFunc(fields, field.looksNumeric)
}

// placeOf returns where the heading found at index at belongs, or -1 if it is unknown.
func (f *Format) placeOf(heading []byte, at int) int {
	key := headerKey(string(heading))
	if key == "" {
		return -1
	}
	axis := f.pointAxis(key)
	if axis >= 0 && at >= len(f.Columns) {
		return at - (at-len(f.Columns))%2 + axis
	}
	isKey := func(name string) bool { return headerKey(name) == key }
	hasName := func(c Column) bool { return isKey(c.Name) }
	hasAlias := func(c Column) bool { return slices.ContainsFunc(c.Aliases, isKey) }
	// A column's own name outranks another's alias, as in a format with both x and x0.
	for _, matches := range []func(Column) bool{hasName, hasAlias} {
		if at < len(f.Columns) && matches(f.Columns[at]) {
			return at
		}
		if i := slices.IndexFunc(f.Columns, matches); i >= 0 {
			return i
		}
	}
	if axis >= 0 {
		return len(f.Columns) + axis
	}
	return -1
}

// pointAxis returns 0 for a key such as x2 or vertex2x, 1 for its y, and else -1.
func (f *Format) pointAxis(key string) int {
	if f.Point == "" {
		return -1
	}
	return slices.Index([]string{"x", "y"}, strings.Trim(strings.TrimPrefix(key, f.Point), "0123456789"))
}

// headerKey reduces a heading to its letters and digits, in lower case and
// without what is in brackets: "Portal_X (px)" is "portalx".
func headerKey(heading string) string {
	if i := strings.IndexAny(heading, "(["); i > 0 {
		heading = heading[:i]
	}
	return strings.Map(func(c rune) rune {
		if isLetterOrDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, heading)
}
