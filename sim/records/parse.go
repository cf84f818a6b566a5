package records

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// A parser turns the lines of one file into records.
type parser struct {
	format    *Format
	separator byte
	record    Record
	fields    []field
	names     strings.Builder // the block that the latest names share
	// spellings has the kinds of number met so far, and firstSpelled the line of the first.
	spellings    spelling
	firstSpelled int
}

func newParser(format *Format, separator byte) *parser {
	return &parser{format: format, separator: separator, record: format.newRecord()}
}

// parse fills p.record from a line, or reports false if the line holds no record.
func (p *parser) parse(line []byte, number int) (bool, error) {
	p.record.Line = number
	if p.parseClean(line) {
		return true, nil
	}
	return p.parseAny(line)
}

// parseClean is the quick way through a valid line without quotes, padding or
// unusual numbers. It reports false for any other, which is left to parseAny.
func (p *parser) parseClean(line []byte) bool {
	format, record, separator := p.format, &p.record, p.separator
	var spellings spelling
	at := 0
	for i := range format.Columns {
		if at >= len(line) {
			return false
		}
		var end int
		if column := &format.Columns[i]; !column.IsNumber() {
			end = cleanNameEnd(line, at, separator)
			if end == at {
				return false
			}
			record.Texts[i] = p.keep(line[at:end])
		} else {
			var x float64
			var how spelling
			x, end, how = scanDecimal(line, at)
			if end == at || !admits(column, x) {
				return false
			}
			record.Numbers[i] = x
			spellings |= how
		}
		if end < len(line) && line[end] != separator {
			return false
		}
		at = end + 1
	}
	if format.Point != "" {
		points := record.Points[:0]
		coordinate := Column{Type: format.PointType}
		for at < len(line) && line[at] != separator {
			x, middle, howX := scanDecimal(line, at)
			if middle == at || middle == len(line) || line[middle] != separator {
				return false
			}
			y, end, howY := scanDecimal(line, middle+1)
			if end == middle+1 || end < len(line) && line[end] != separator ||
				!admits(&coordinate, x) || !admits(&coordinate, y) {
				return false
			}
			points = append(points, geom.Point{X: x, Y: y})
			spellings |= howX | howY
			at = end + 1
		}
		if record.Points = points; !format.admitsPoints(len(points)) {
			return false
		}
	}
	for ; at < len(line); at++ {
		if line[at] != separator {
			return false
		}
	}
	return spellings&^p.spellings == 0
}

// cleanNameEnd returns the end of the run of printable ASCII that starts a
// field at line[start], or start if that run needs a closer look.
func cleanNameEnd(line []byte, start int, separator byte) int {
	end := start
	for ; uint(end) < uint(len(line)); end++ {
		if c := line[end]; c == separator || c-' ' >= '|'-' ' {
			break
		}
	}
	if end == start || end-start > 100 || line[start] <= '#' || line[end-1] == ' ' {
		return start
	}
	return end
}

// parseAny is parse for every accepted form of line, and words the refusals.
func (p *parser) parseAny(line []byte) (bool, error) {
	if err := checkText(line); err != nil || isRemark(line) {
		return false, err
	}
	format := p.format
	var err error
	if p.fields, err = split(p.fields, line, p.separator); err != nil {
		return false, format.FieldError(len(p.fields), err)
	}
	if len(p.fields) == 0 || format.isQuotedRemark(p.fields) {
		return false, nil
	}
	extra := len(p.fields) - len(format.Columns)
	if extra < 0 || extra > 0 && format.Point == "" {
		return false, p.fieldCountRefusal(line)
	}
	for i := range format.Columns {
		if column := &format.Columns[i]; !column.IsNumber() {
			p.record.Texts[i], err = p.name(p.fields[i])
		} else {
			p.record.Numbers[i], err = p.number(p.fields[i], column)
		}
		if err != nil {
			return false, format.FieldError(i, err)
		}
	}
	if format.Point != "" {
		err = p.parsePoints()
	}
	return err == nil, err
}

// isQuotedRemark reports whether fields are a comment that a spreadsheet has put in quotes.
func (f *Format) isQuotedRemark(fields []field) bool {
	return len(fields) == 1 && len(f.Columns) > 1 && bytes.HasPrefix(fields[0].text, []byte("#"))
}

func (p *parser) parsePoints() error {
	format, points := p.format, p.record.Points[:0]
	coordinate, first := Column{Type: format.PointType}, len(format.Columns)
	for i := first; i < len(p.fields); i++ {
		value, err := p.number(p.fields[i], &coordinate)
		switch {
		case err != nil:
			return format.FieldError(i, err)
		case (i-first)%2 == 0:
			points = append(points, geom.Point{X: value})
		default:
			points[len(points)-1].Y = value
		}
	}
	p.record.Points = points
	if (len(p.fields)-first)%2 != 0 {
		return format.FieldError(len(p.fields), fmt.Errorf("missing: the last %s has an x but no y", format.Point))
	}
	if !format.admitsPoints(len(points)) {
		return format.pointsRefusal(len(points))
	}
	return nil
}

func (p *parser) name(f field) (string, error) {
	if f.hasBar() {
		return "", fmt.Errorf("%s holds a |, but the file separates fields with %s; use one separator, or put the name in quotes",
			excerpt(f.text), separatorName(rune(p.separator)))
	}
	if !f.quoted && bytes.Contains(f.text, []byte(noBreakSpace)) {
		f.text = bytes.ReplaceAll(f.text, []byte(noBreakSpace), []byte(" "))
	}
	name := p.keep(f.text)
	return name, param.CheckName(name)
}

func (p *parser) number(f field, column *Column) (float64, error) {
	text := trim(f.text)
	x, how, err := parseNumber(text)
	switch {
	case err != nil:
		return 0, err
	case !admits(column, x):
		return 0, refusal(column, x, text)
	case how&^p.spellings == 0:
	case p.spellings == 0:
		p.spellings, p.firstSpelled = how, p.record.Line
	case how == groupLikeDot:
		return 0, ambiguous(text, ".", fmt.Sprintf(", as line %d has a decimal comma", p.firstSpelled))
	default:
		return 0, fmt.Errorf("%s has a decimal comma, so the point on line %d may group thousands; use one decimal mark throughout",
			excerpt(text), p.firstSpelled)
	}
	return x, nil
}

// keep copies a name out of the file's text. Names share blocks, which spares
// an allocation for each.
func (p *parser) keep(name []byte) string {
	const smallest, largest = 128, 16 << 10
	if p.names.Cap()-p.names.Len() < len(name) {
		size := min(2*p.names.Cap()+smallest, largest)
		p.names.Reset()
		p.names.Grow(max(size, len(name)))
	}
	start := p.names.Len()
	p.names.Write(name)
	return p.names.String()[start:]
}

// A shapeError refuses a line for its number of fields.
type shapeError struct{ error }

func (p *parser) fieldCountRefusal(line []byte) error {
	format := p.format
	want := fmt.Sprint(len(format.Columns) + 2*format.MinPoints)
	if format.Point != "" {
		want = "at least " + want
	}
	message := fmt.Sprintf("got %s %s, want %s (%s)", words.Grouped(len(p.fields)), words.Noun(len(p.fields), "field"), want, format.layout())
	switch other := format.apparentSeparator(line); {
	case len(p.fields) == 1 && p.fields[0].quoted && other != 0:
		message += "; remove the quotes around the line"
	case len(p.fields) == 1 && other != 0:
		message += fmt.Sprintf("; separate the fields with %s, not %s", separatorName(rune(p.separator)), separatorName(other))
	case len(p.fields) == len(format.Columns)-1 && line[len(line)-1] == p.separator:
		message += "; " + format.fieldLabel(len(p.fields)) + " is empty"
	case len(p.fields) > len(format.Columns) && len(p.fields[0].text) == 0:
		message += "; the first field is empty"
	case len(p.fields) > len(format.Columns) && p.separator == ',':
		message += "; remove the extra fields, or put quotes around one that holds a comma"
	}
	return shapeError{errors.New(message)}
}
