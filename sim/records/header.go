package records

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// headerKey reduces a heading to its letters and digits, in lower case and
// without what is in brackets: "Portal_X (px)" is "portalx".
func headerKey(heading string) string {
	if i := strings.IndexAny(heading, "(["); i > 0 {
		heading = heading[:i]
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, heading)
}

// commonAliases returns the usual other keys for a column of the games.
func commonAliases(key string) []string {
	switch key {
	case "x", "y":
		return []string{key + "0", key + "c", "c" + key, key + "pos", "pos" + key, key + "position", "position" + key,
			"center" + key, "centre" + key, key + "center", "start" + key, key + "start", key + "coordinate"}
	case "x0", "y0", "xc", "yc":
		return append(commonAliases(key[:1]), key[:1])
	case "dx", "dy":
		axis := key[1:]
		return []string{"v" + axis, "speed" + axis, axis + "speed", "velocity" + axis, axis + "velocity", "vel" + axis, "delta" + axis}
	case "portalx", "portaly":
		axis := key[len(key)-1:]
		return []string{"p" + axis, axis + "portal", axis}
	case "right", "up", "left", "down":
		return []string{key + "board"}
	case "name":
		return []string{"bird", "pig", "board", "asteroid", "birdname", "pigname", "boardname", "asteroidname"}
	case "board":
		return []string{"boardname", "home", "homeboard", "name"}
	case "radius":
		return []string{"r", "rad", "size"}
	case "length":
		return []string{"len", "size", "side"}
	case "gravity":
		return []string{"g"}
	}
	return nil
}

func answersTo(c *Column, key string) bool {
	own := headerKey(c.Name)
	return key != "" && (key == own || slices.Contains(commonAliases(own), key) ||
		slices.ContainsFunc(c.Aliases, func(alias string) bool { return headerKey(alias) == key }))
}

// placeOf returns where the heading found at index at belongs, or -1 if it is unknown.
func (f *Format) placeOf(heading []byte, at int) int {
	key := headerKey(string(heading))
	if axis := f.pointAxis(key); axis >= 0 && at >= len(f.Columns) {
		return at - (at-len(f.Columns))%2 + axis
	}
	// A column's own name outranks another's alias, as in a format with both x and x0.
	isNamed := func(c Column) bool { return key != "" && headerKey(c.Name) == key }
	switch named := slices.IndexFunc(f.Columns, isNamed); {
	case at < len(f.Columns) && (isNamed(f.Columns[at]) || named < 0 && answersTo(&f.Columns[at], key)):
		return at
	case named >= 0:
		return named
	}
	if i := slices.IndexFunc(f.Columns, func(c Column) bool { return answersTo(&c, key) }); i >= 0 {
		return i
	}
	if axis := f.pointAxis(key); axis >= 0 {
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

// isHeader reports whether fields name all the columns, in order.
func (f *Format) isHeader(fields []field) bool {
	if len(fields) < len(f.Columns) || len(fields) > len(f.Columns) && f.Point == "" {
		return false
	}
	for i, heading := range fields {
		if f.placeOf(heading.text, i) != i {
			return false
		}
		// With no numbers to tell a record by, only the very names make a header.
		if f.fewestNumbers() == 0 && i < len(f.Columns) && !strings.EqualFold(string(heading.text), f.Columns[i].Name) {
			return false
		}
	}
	return !hasNumeric(fields) || f.fewestNumbers() == 0
}

func (f *Format) knownColumns(fields []field) int {
	known := 0
	for i, heading := range fields {
		if f.placeOf(heading.text, i) >= 0 {
			known++
		}
	}
	return known
}

// headerWords cuts line at every separator and space.
func headerWords(line []byte) []field {
	var words []field
	for word := range bytes.FieldsFuncSeq(line, func(c rune) bool { return isSpace(c) || strings.ContainsRune(separators, c) }) {
		words = append(words, field{text: word})
	}
	return words
}

// checkHeader refuses a header that has a known column out of its place.
func (r *reader) checkHeader(fields []field) error {
	format := r.parser.format
	for i, heading := range fields {
		if place := format.placeOf(heading.text, i); place < 0 || place == i {
			continue
		}
		for _, sibling := range r.siblings {
			if sibling.isHeader(fields) {
				return swapped(fmt.Errorf("the header is not %s", format.layout()), format, sibling)
			}
		}
		return format.FieldError(i, fmt.Errorf("the header has %s here; put the columns in the order %s",
			excerpt(heading.text), format.layout()))
	}
	return nil
}
