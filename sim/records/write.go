package records

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"simrepl/sim/decimal"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// Write writes n records so that [Read] gives back the same texts and bits.
// For each it calls fill with a cleared record, whose Texts and Numbers have one
// entry a column. If the format cannot hold a record, the error names the record
// and the field, and nothing is written.
func Write(w io.Writer, format *Format, n int, fill func(i int, r *Record)) error {
	if err := format.check(); err != nil {
		return err
	}
	if n > MaxRecords {
		return errTooMany(format)
	}
	var text []byte
	if format.fewestNumbers() == 0 {
		// Without a header, a first name could be taken for one.
		for _, column := range format.Columns {
			text = append(appendName(text, column.Name), '|')
		}
		text[len(text)-1] = '\n'
	}
	blank := format.newRecord()
	var record Record
	for i := range n {
		clear(blank.Texts)
		clear(blank.Numbers)
		record = blank
		fill(i, &record)
		// Points may now be the caller's own slice, which the next fill must not append to.
		if len(record.Points) > cap(blank.Points) {
			blank.Points = append(blank.Points, record.Points...)[:0]
		}
		var err error
		if text, err = format.appendRecord(text, &record); err != nil {
			return fmt.Errorf("%s: %w", format.recordLabel(i, &record), err)
		}
		if len(text) > maxFileBytes {
			return errFileSize
		}
	}
	_, err := w.Write(text)
	return err
}

func (f *Format) recordLabel(i int, r *Record) string {
	label := fmt.Sprintf("record %d", i+1)
	if !f.Columns[0].IsNumber() && r.Texts[0] != "" {
		label += " (" + excerpt([]byte(r.Texts[0])) + ")"
	}
	return label + " of the " + f.Name
}

func (f *Format) appendRecord(text []byte, r *Record) ([]byte, error) {
	start := len(text)
	var err error
	for i := range f.Columns {
		if column := &f.Columns[i]; column.IsNumber() {
			text, err = appendNumber(text, r.Numbers[i], column)
		} else if err = param.CheckName(r.Texts[i]); err == nil {
			text = appendName(text, r.Texts[i])
		}
		if err != nil {
			return nil, f.FieldError(i, err)
		}
		text = append(text, '|')
	}
	if f.Point == "" && len(r.Points) > 0 {
		return nil, fmt.Errorf("got %s, want none", words.Count(len(r.Points), "point"))
	}
	if !f.admitsPoints(len(r.Points)) {
		return nil, f.pointsRefusal(len(r.Points))
	}
	coordinate := Column{Type: f.PointType}
	for i, point := range r.Points {
		for axis, value := range [2]float64{point.X, point.Y} {
			if text, err = appendNumber(text, value, &coordinate); err != nil {
				return nil, f.FieldError(len(f.Columns)+2*i+axis, err)
			}
			text = append(text, '|')
		}
	}
	end := len(text) - 1
	if end-start > maxLineBytes {
		return nil, errLineSize
	}
	text[end] = '\n'
	return text, nil
}

func appendNumber(text []byte, x float64, column *Column) ([]byte, error) {
	if !admits(column, x) {
		return nil, refusal(column, x, decimal.AppendExact(nil, x))
	}
	return decimal.AppendExact(text, x), nil
}

func appendName(text []byte, name string) []byte {
	first, _ := utf8.DecodeRuneInString(name)
	last, _ := utf8.DecodeLastRuneInString(name)
	if first != '#' && !isSpace(first) && !isSpace(last) && !strings.ContainsAny(name, `|"`) &&
		!strings.Contains(name, noBreakSpace) && !isTotalName(name) {
		return append(text, name...)
	}
	text = append(text, '"')
	text = append(text, strings.ReplaceAll(name, `"`, `""`)...)
	return append(text, '"')
}
