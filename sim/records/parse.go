package records

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"simrepl/sim/geom"
	"simrepl/sim/param"
)

const (
	separators   = "|\t;,"  // the most trusted first
	noBreakSpace = "\u00a0" // comes with text pasted from a web page
)

var separatorNames = map[byte]string{'|': "|", '\t': "tabs", ';': "semicolons", ',': "commas", ' ': "spaces"}

// A parser turns the lines of one file into records.
type parser struct {
	format       *Format
	separator    byte
	record       Record
	names        strings.Builder // the block that the latest names share
	spelling     spelling        // of the first number that had one
	spellingLine int
}

func newParser(format *Format, separator byte) parser {
	return parser{format: format, separator: separator, record: format.newRecord()}
}

// fits reports whether a line is a valid record.
func (f *Format) fits(text []byte, separator byte) bool {
	p := newParser(f, separator)
	ok, _ := p.parse(text)
	return ok
}

// parse fills p.record from a line, or reports false if the line holds no valid record.
func (p *parser) parse(text []byte) (bool, error) {
	format, record := p.format, &p.record
	if len(text) > 0 && !isPlain(text[0]) && format.isComment(text) {
		return false, checkText(text)
	}
	record.Points = record.Points[:0]
	n := 0
	for at := 0; at < len(text); n++ {
		if column := format.column(n); column.IsNumber() {
			// Most numbers need no more than this. Any column takes a usual one, which spares asking it.
			x, end, how := scanDecimal(text, at)
			isUsual := x > 0 && (column.Type == Number || x == float64(int64(x)))
			if end > at && endsField(text, end, p.separator) && how&^p.spelling == 0 &&
				(isUsual || column.Unmet(x) == "") {
				record.setNumber(n, x)
				at = end + 1
				continue
			}
		}
		length, err := p.readField(n, text[at:])
		if err != nil {
			if rest, quoteErr := split(text[at:], p.separator); len(rest) > 0 || quoteErr != nil {
				return false, format.FieldError(n, err)
			}
			break // Only empty fields are left.
		}
		at += length + 1
	}
	if n == 0 {
		return false, nil
	}
	err := format.checkCoordinates(n - len(format.Columns))
	return err == nil, err
}

// setNumber sets field i. The coordinates of points must come in order.
func (r *Record) setNumber(i int, x float64) {
	switch coordinate := i - len(r.Numbers); {
	case coordinate < 0:
		r.Numbers[i] = x
	case coordinate%2 == 0:
		r.Points = append(r.Points, geom.Point{X: x})
	default:
		r.Points[len(r.Points)-1].Y = x
	}
}

func endsField(text []byte, i int, separator byte) bool {
	return uint(i) >= uint(len(text)) || text[i] == separator
}

// isPlain reports whether c is ASCII, and surely no space, quote, # or |.
func isPlain(c byte) bool { return '#' < c && c < '|' }

// readField reads field i, in any accepted form, from the start of text and returns its length.
func (p *parser) readField(i int, text []byte) (int, error) {
	isNumber := p.format.column(i).IsNumber()
	if name := p.plainName(text); len(name) > 0 && !isNumber {
		p.record.Texts[i] = p.keep(name)
		return len(name), nil
	}
	field, length, quoted, err := cutField(text, p.separator)
	switch {
	case err != nil:
		return 0, err
	case isNumber:
		return length, p.readNumber(i, trim(field))
	case quoted:
		p.record.Texts[i] = p.keep(field)
	case bytes.IndexByte(field, '|') >= 0:
		return 0, fmt.Errorf("%s holds a |, but the file separates fields with %s; %s",
			excerpt(field), separatorNames[p.separator], "use one separator, or put the name in quotes")
	default:
		p.record.Texts[i] = strings.ReplaceAll(p.keep(field), noBreakSpace, " ")
	}
	return length, param.CheckName(p.record.Texts[i])
}

// plainName returns the first field of text if it is a valid name as it stands: short, bare and in ASCII.
func (p *parser) plainName(text []byte) []byte {
	end := 0
	for end < len(text) && text[end] != p.separator && ' ' <= text[end] && text[end] < '|' {
		end++
	}
	if 0 < end && end <= 100 && endsField(text, end, p.separator) && isPlain(text[0]) && isPlain(text[end-1]) {
		return text[:end]
	}
	return nil
}

// keep copies a name out of the file's text. Names share blocks, which spares an allocation for each.
func (p *parser) keep(name []byte) string {
	if p.names.Cap()-p.names.Len() < len(name) {
		p.names.Reset()
		p.names.Grow(4 << 10)
	}
	start := p.names.Len()
	p.names.Write(name)
	return p.names.String()[start:]
}

func (p *parser) readNumber(i int, field []byte) error {
	x, how, err := parseNumber(field)
	switch column := p.format.column(i); {
	case err != nil:
		return err
	case !admits(column, x):
		return unmetError(column, x, field)
	case how&^p.spelling == 0:
	case p.spelling == 0:
		p.spelling = how
		p.spellingLine = p.record.Line
	case how == groupLikeDot:
		return ambiguityError(field, ".", fmt.Sprintf(", as line %d has a decimal comma", p.spellingLine))
	default:
		return fmt.Errorf("%s has a decimal comma, so the point on line %d may group thousands; %s",
			excerpt(field), p.spellingLine, "use one decimal mark throughout")
	}
	p.record.setNumber(i, x)
	return nil
}

// cutField returns the first field of text, without its quotes and the spaces outside them, and its whole length.
func cutField(text []byte, separator byte) (field []byte, length int, quoted bool, err error) {
	whole := before(text, separator)
	field = trim(whole)
	if len(field) == 0 || field[0] != '"' {
		return field, len(whole), false, nil
	}
	quote := []byte{'"'}
	_, rest, _ := bytes.Cut(text, quote)
	inside, rest, closed := bytes.Cut(rest, quote)
	// Two quotes stand for one. Clipping keeps the appends off the line's own text.
	inside = slices.Clip(inside)
	for bytes.HasPrefix(rest, quote) {
		var more []byte
		more, rest, closed = bytes.Cut(rest[1:], quote)
		inside = append(append(inside, '"'), more...)
	}
	gap := before(rest, separator)
	switch {
	case !closed:
		return nil, 0, false, errors.New("the quote is not closed on this line")
	case len(trim(gap)) > 0: // As in `"Big" Bird`, the quotes are part of the name.
		return field, len(whole), false, nil
	}
	return inside, len(text) - len(rest) + len(gap), true, nil
}

// split returns the fields of a line but the empty ones at its end, or with an error those before the faulty one.
func split(text []byte, separator byte) (fields [][]byte, err error) {
	filled := 0
	for at := 0; at < len(text); {
		field, length, _, err := cutField(text[at:], separator)
		if err != nil {
			return fields, err
		}
		fields = append(fields, field)
		if isFilled(field) {
			filled = len(fields)
		}
		at += length + 1
	}
	return fields[:filled], nil
}

// isComment reports whether a line is a comment, which a spreadsheet may have put in quotes.
func (f *Format) isComment(text []byte) bool {
	text = trim(text)
	if len(f.Columns) > 1 && bytes.HasPrefix(text, []byte(`"#`)) {
		return !bytes.Contains(bytes.ReplaceAll(trimPadding(text)[1:], []byte(`""`), nil), []byte(`"`))
	}
	return bytes.HasPrefix(text, []byte("#"))
}

// before returns text up to its first c, or all of it.
func before(text []byte, c byte) []byte {
	if i := bytes.IndexByte(text, c); i >= 0 {
		return text[:i]
	}
	return text
}

func trim(text []byte) []byte { return bytes.TrimFunc(text, isSpace) }

// trimPadding removes the empty fields, with any separator, that a spreadsheet leaves at the end of a line.
func trimPadding(text []byte) []byte {
	return bytes.TrimRightFunc(text, func(c rune) bool { return c == '"' || isSpaceOrSeparator(c) })
}

// isSpace also counts the invisible marks that pasted and joined files carry.
func isSpace(c rune) bool {
	return unicode.IsSpace(c) || c == '\u200b' || c == '\u200e' || c == '\u200f' || c == '\u2060' || c == '\ufeff'
}

func isSpaceOrSeparator(c rune) bool { return isSpace(c) || strings.ContainsRune(separators, c) }

func isFilled(field []byte) bool { return len(field) > 0 }
