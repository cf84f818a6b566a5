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

	spelling     spelling // of the first number that had one
	spellingLine int
}

func newParser(format *Format, separator byte) *parser {
	return &parser{format: format, separator: separator, record: format.newRecord()}
}

// fits reports whether a line is a valid record.
func (f *Format) fits(text []byte, separator byte) bool {
	ok, _ := newParser(f, separator).parseAny(text)
	return ok
}

// parseClean is the quick way through a valid line without quotes, padding or
// unusual numbers. It reports false for any other, which is left to parseAny.
func (p *parser) parseClean(text []byte) bool {
	record, columns := &p.record, p.format.Columns
	at := 0
	for i := range columns {
		var end int
		if column := &columns[i]; column.IsNumber() {
			var how spelling
			record.Numbers[i], end, how = scanDecimal(text, at)
			if !admits(column, record.Numbers[i]) || how&^p.spelling != 0 {
				return false
			}
		} else {
			end = cleanNameEnd(text, at, p.separator)
			if end == at {
				return false
			}
			record.Texts[i] = p.keep(text[at:end])
		}
		if !p.isField(text, at, end) {
			return false
		}
		at = min(end+1, len(text))
	}
	record.Points = record.Points[:0]
	if at == len(text) {
		return p.format.MinPoints == 0
	}
	return p.parseCleanPoints(text, at)
}

func (p *parser) parseCleanPoints(text []byte, at int) bool {
	for text[len(text)-1] == p.separator {
		text = text[:len(text)-1]
	}
	coordinate := p.format.column(len(p.format.Columns))
	for at < len(text) {
		x, middle, howX := scanDecimal(text, at)
		y, end, howY := scanDecimal(text, middle+1)
		if !p.isField(text, at, middle) || !p.isField(text, middle+1, end) ||
			!admits(coordinate, x) || !admits(coordinate, y) || (howX|howY)&^p.spelling != 0 {
			return false
		}
		p.record.Points = append(p.record.Points, geom.Point{X: x, Y: y})
		at = end + 1
	}
	return p.format.checkCoordinates(2*len(p.record.Points)) == nil
}

// isField reports whether text[start:end] is not empty and runs to a separator or the end of the line.
func (p *parser) isField(text []byte, start, end int) bool {
	return start < end && (uint(end) >= uint(len(text)) || text[end] == p.separator)
}

// cleanNameEnd returns the end of the printable ASCII at text[start], or start if that needs a closer look.
func cleanNameEnd(text []byte, start int, separator byte) int {
	const longest = 100
	end := start
	for uint(end) < uint(len(text)) && text[end] != separator && text[end]-' ' < '|'-' ' {
		end++
	}
	if end == start || end-start > longest || text[start] <= '#' || text[end-1] == ' ' {
		return start
	}
	return end
}

// parseAny fills p.record from a line in any accepted form, or reports false if the line holds no record.
func (p *parser) parseAny(text []byte) (bool, error) {
	format := p.format
	err := checkText(text)
	if err != nil || format.isComment(text) {
		return false, err
	}
	p.fields, err = split(p.fields, text, p.separator)
	coordinates := len(p.fields) - len(format.Columns)
	switch {
	case err != nil:
		return false, format.FieldError(len(p.fields), err)
	case len(p.fields) == 0:
		return false, nil
	case coordinates < 0 || coordinates > 0 && format.Point == "":
		return false, p.fieldCountError(text)
	}
	p.record.Points = p.record.Points[:0]
	for i, f := range p.fields {
		if format.column(i).IsNumber() {
			err = p.readNumber(i, f)
		} else {
			err = p.readName(i, f)
		}
		if err != nil {
			return false, format.FieldError(i, err)
		}
	}
	err = format.checkCoordinates(coordinates)
	return err == nil, err
}

func (p *parser) readName(i int, f field) error {
	if f.hasBar() {
		return fmt.Errorf("%s holds a |, but the file separates fields with %s; %s",
			excerpt(f.text), separatorNames[p.separator], "use one separator, or put the name in quotes")
	}
	name := p.keep(f.text)
	if !f.quoted {
		name = strings.ReplaceAll(name, noBreakSpace, " ")
	}
	p.record.Texts[i] = name
	return param.CheckName(name)
}

func (p *parser) readNumber(i int, f field) error {
	text := f.text
	if f.quoted {
		text = trim(text)
	}
	x, how, err := parseNumber(text)
	switch column := p.format.column(i); {
	case err != nil:
		return err
	case !admits(column, x):
		return unmetError(column, x, text)
	case how&^p.spelling == 0:
	case p.spelling == 0:
		p.spelling = how
		p.spellingLine = p.record.Line
	case how == groupLikeDot:
		return ambiguityError(text, ".", fmt.Sprintf(", as line %d has a decimal comma", p.spellingLine))
	default:
		return fmt.Errorf("%s has a decimal comma, so the point on line %d may group thousands; %s",
			excerpt(text), p.spellingLine, "use one decimal mark throughout")
	}
	switch r := &p.record; {
	case i < len(r.Numbers):
		r.Numbers[i] = x
	case (i-len(r.Numbers))%2 == 0:
		r.Points = append(r.Points, geom.Point{X: x})
	default:
		r.Points[len(r.Points)-1].Y = x
	}
	return nil
}

// keep copies a name out of the file's text. Names share blocks, which spares an allocation for each.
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

// A countError refuses a line for its number of fields.
type countError struct{ error }

func (p *parser) fieldCountError(text []byte) error {
	format, got := p.format, len(p.fields)
	want := fmt.Sprint(len(format.Columns) + 2*format.MinPoints)
	if format.Point != "" {
		want = "at least " + want
	}
	message := fmt.Sprintf("got %s %s, want %s (%s)",
		words.Grouped(got), words.Noun(got, "field"), want, format.layout())
	switch other := format.apparentSeparator(text); {
	case got == 1 && other != 0 && p.fields[0].quoted:
		message += "; remove the quotes around the line"
	case got == 1 && other != 0 && other != p.separator:
		message += fmt.Sprintf("; separate the fields with %s, not %s",
			separatorNames[p.separator], separatorNames[other])
	case got == len(format.Columns)-1 && bytes.HasSuffix(text, []byte{p.separator}):
		message += "; " + format.fieldLabel(got) + " is empty"
	case got > len(format.Columns) && len(p.fields[0].text) == 0:
		message += "; the first field is empty"
	case got > len(format.Columns) && p.separator == ',':
		message += "; remove the extra fields, or put quotes around one that holds a comma"
	}
	return countError{errors.New(message)}
}
