package records

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// These bound the titles, and so the time spent on a wrong file.
const (
	maxTitles     = 20
	maxTitleBytes = 4 << 10
)

// A line is the text of one line, without its ending, and its number.
type line struct {
	text   []byte
	number int
}

// readOpening reads as far as the first line that looks like a record. That line
// decides the separator, by which the titles and the header above it are then judged.
func (r *reader) readOpening() error {
	var opening []line
	for len(opening) <= maxTitles && r.lines.Scan() {
		text := r.lines.Bytes()
		if err := checkText(text); err != nil {
			return locate(err, r.lineCount)
		}
		content := trimPadding(text)
		isHint := len(opening) == 0 && bytes.EqualFold(bytes.TrimLeft(content, `" `), []byte("sep="))
		if isHint && bytes.IndexAny(text, separators) == len(content) {
			r.separator = text[len(content)]
		} else if len(content) > 0 && !r.format.isComment(text) {
			opening = append(opening, line{text: bytes.Clone(text), number: r.lineCount})
			if r.format.looksLikeRecord(content) {
				break
			}
		}
	}
	if len(opening) == 0 || r.lines.Err() != nil {
		return nil
	}
	if r.separator == 0 {
		r.separator = r.format.chooseSeparator(opening[len(opening)-1].text)
	}
	headings, err := r.countHeadings(opening)
	for i := headings; i < len(opening) && err == nil; i++ {
		err = r.readLine(opening[i].text, opening[i].number)
	}
	return err
}

// chooseSeparator returns the first separator that makes a line a valid record, or else the first that cuts it.
func (f *Format) chooseSeparator(text []byte) byte {
	if len(f.Columns) == 1 && f.Point == "" { // A comma is then a decimal mark.
		return '|'
	}
	fits := func(separator rune) bool { return f.fits(text, byte(separator)) }
	cuts := func(separator rune) bool {
		_, length, _, _ := cutField(text, byte(separator))
		return length < len(trimPadding(text))
	}
	for _, suits := range []func(rune) bool{fits, cuts} {
		if i := strings.IndexFunc(separators, suits); i >= 0 {
			return separators[i]
		}
	}
	return '|'
}

// countHeadings returns how many lines of the opening are titles, the header and its row of units.
func (r *reader) countHeadings(opening []line) (int, error) {
	for i, l := range opening {
		fields, err := split(l.text, r.separator)
		isHeader := err == nil && r.format.isExactHeader(fields)
		if !isHeader {
			if err != nil || looksLikeValues(fields) || r.format.looksLikeRecord(trimPadding(l.text)) {
				return i, nil
			}
			isHeader, err = r.checkHeader(l.text, fields)
		}
		switch {
		case err != nil:
			return 0, locate(err, l.number)
		case isHeader && i+1 < len(opening) && r.isUnits(opening[i+1].text):
			return i + 2, nil
		case isHeader:
			return i + 1, nil
		}
	}
	// Without a record or a header, this is more likely the wrong file than an empty one.
	err := fmt.Errorf("got %s, want %s as %s; %s",
		excerpt(trim(opening[0].text)), r.format.Name, r.format.layout(), titleAdvice)
	return 0, locate(err, opening[0].number)
}

// looksLikeValues reports whether fields are like Wilbur|530 or Wilbur|?|?|?, and so neither a title nor a header.
func looksLikeValues(fields [][]byte) bool {
	repeats := func(field []byte) bool { return bytes.Equal(field, fields[1]) }
	return count(fields, isFilled) > 1 &&
		(slices.ContainsFunc(fields, looksNumeric) || len(fields) > 2 && count(fields[1:], repeats) == len(fields)-1)
}

// looksLikeRecord reports whether a line may be meant as a record, whatever its typos and separator: whether it has
// two numbers with at most one word between them, or one if a record may. A refusal is better than a lost body.
func (f *Format) looksLikeRecord(text []byte) bool {
	needed := min(f.fewestNumbers(), 2)
	if needed == 0 || len(text) > maxTitleBytes {
		return true
	}
	for _, separator := range []byte(separators) { // Between separators, any number of words may part the two.
		pieces := bytes.Split(text, []byte{separator})
		if numbers := count(pieces, isQuantity); numbers > 1 || numbers > 0 && len(pieces) > 1 && separator == '|' {
			return true
		}
	}
	gap := 2 // the words since the last number
	for word := range bytes.FieldsFuncSeq(text, isSpaceOrSeparator) {
		isNotDigit := func(c rune) bool { return !unicode.IsDigit(c) }
		numbers := len(bytes.FieldsFunc(bytes.Replace(word, []byte("."), nil, 1), isNotDigit)) // two in a:1:2.5
		switch {
		case numbers >= needed && !isDate(word), isQuantity(word) && (gap <= 1 || needed == 1):
			return true
		case isQuantity(word):
			gap = 0
		case bytes.ContainsFunc(word, isLetterOrDigit):
			gap++
		}
	}
	return false
}

// apparentSeparator returns the separator, or else the space, that stands between two numbers in a line, or 0.
func apparentSeparator(text []byte) byte {
	text = text[:min(len(text), maxTitleBytes)]
	for _, separator := range []byte(separators + " ") {
		pieces := bytes.FieldsFunc(text, func(c rune) bool { return c == rune(separator) })
		for i := 1; i < len(pieces); i++ {
			if isQuantity(pieces[i-1]) && isQuantity(pieces[i]) {
				return separator
			}
		}
	}
	return 0
}

var dateLayouts = []string{
	"2006-1-2", "2006/1/2", "1/2/2006", "2/1/2006", "2-1-2006", "2.1.2006", "1/2/06", "2/1/06",
	"15:04", "15:04:05", "2006-01-02T15:04:05", time.RFC3339,
}

func isDate(text []byte) bool {
	return bytes.ContainsAny(text, "-/:.") && slices.ContainsFunc(dateLayouts, func(layout string) bool {
		_, err := time.Parse(layout, string(bytes.Trim(text, ` ()".`)))
		return err == nil
	})
}

func isQuantity(text []byte) bool { return looksNumeric(text) && !isDate(text) }

// looksNumeric reports whether text is a number or a failed attempt at one, such as 85O, $5 or nan.
func looksNumeric(text []byte) bool {
	first, _ := utf8.DecodeRune(bytes.TrimLeftFunc(text, func(c rune) bool { return !isLetterOrDigit(c) }))
	return unicode.IsDigit(first) || isNonFinite(bytes.Trim(trim(text), `"`))
}

func isLetterOrDigit(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// isExactHeader reports whether fields name all the columns, in order.
func (f *Format) isExactHeader(fields [][]byte) bool {
	for i, heading := range fields {
		if looksNumeric(heading) || f.placeOf(heading, i) != i {
			return false
		}
		// With no numbers to tell a record by, only the very names make a header.
		if f.fewestNumbers() == 0 && i < len(f.Columns) && !strings.EqualFold(string(heading), f.Columns[i].Name) {
			return false
		}
	}
	return len(fields) >= len(f.Columns)
}

// checkHeader refuses a line above the records that has a known column out of
// its place. It reports whether the line names enough columns to be the header.
func (r *reader) checkHeader(text []byte, fields [][]byte) (bool, error) {
	format := r.format
	if count(fields, isFilled) == 1 { // A title, unless it is a header with a separator of its own.
		fields = bytes.FieldsFunc(text, isSpaceOrSeparator)
		isUnknown := func(word []byte) bool { return format.placeOf(word, 0) < 0 }
		if len(fields) < len(format.Columns) || slices.ContainsFunc(fields, isUnknown) {
			return false, nil
		}
	}
	known := 0
	for i, heading := range fields {
		if place := format.placeOf(heading, i); place == i {
			known++
		} else if place >= 0 {
			for _, sibling := range r.siblings {
				if sibling.isExactHeader(fields) {
					return false, r.swappedError(fmt.Errorf("the header is not %s", format.layout()), sibling)
				}
			}
			return false, format.FieldError(i, fmt.Errorf("the header has %s here; put the columns in the order %s",
				excerpt(heading), format.layout()))
		}
	}
	return known >= max(2, len(format.Columns)-1), nil
}

// isUnits reports whether the line below a header is a row of units, such as "|px|px|px".
func (r *reader) isUnits(text []byte) bool {
	fields, err := split(text, r.separator)
	return err == nil && len(fields) > 0 && !isFilled(fields[0]) && !slices.ContainsFunc(fields, looksNumeric)
}

// placeOf returns where the heading found at index at belongs, or -1 if it is unknown.
func (f *Format) placeOf(heading []byte, at int) int {
	key := headerKey(string(heading))
	axis := -1 // 0 for a key such as x2 or vertex2x, and 1 for its y
	if f.Point != "" {
		axis = slices.Index([]string{"x", "y"}, strings.Trim(strings.TrimPrefix(key, f.Point), "0123456789"))
	}
	if axis >= 0 && at >= len(f.Columns) {
		return at - (at-len(f.Columns))%2 + axis
	}
	isKey := func(name string) bool { return key != "" && headerKey(name) == key }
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

// headerKey reduces a heading to its letters and digits, in lower case and
// without what is in brackets: "Portal_X (px)" is "portalx".
func headerKey(heading string) string {
	if i := strings.IndexAny(heading, "(["); i > 0 {
		heading = heading[:i]
	}
	parts := strings.FieldsFunc(heading, func(c rune) bool { return !isLetterOrDigit(c) })
	return strings.ToLower(strings.Join(parts, ""))
}

func count[T any](items []T, matches func(T) bool) int {
	n := 0
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
