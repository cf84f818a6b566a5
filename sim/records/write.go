package records

import (
	"fmt"
	"io"
	"strings"

	"simrepl/sim/decimal"
	"simrepl/sim/param"
)

// Write writes n records so that [Read] gives back the same texts and bits.
// For each it calls fill with a cleared record, whose Texts and Numbers have one
// entry a column. If the format cannot hold a record, the error names the record
// and the field, and nothing is written.
func Write(w io.Writer, format *Format, n int, fill func(i int, r *Record)) error {
	if len(format.Columns) == 0 {
		return errNoColumns
	}
	if n > MaxRecords {
		return format.tooManyError()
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
		var err error
		text, err = format.appendRecord(text, &record)
		if err != nil {
			label := fmt.Sprintf("record %d", i+1)
			if name := record.Texts[0]; name != "" {
				label += " (" + excerpt([]byte(name)) + ")"
			}
			return fmt.Errorf("%s of the %s: %w", label, format.Name, err)
		}
		if len(text) > maxFileBytes {
			return errFileSize
		}
	}
	_, err := w.Write(text)
	return err
}

func (f *Format) appendRecord(text []byte, r *Record) ([]byte, error) {
	start := len(text)
	for i := range len(f.Columns) + 2*len(r.Points) {
		var err error
		switch coordinate := i - len(f.Columns); {
		case coordinate >= 0 && coordinate%2 == 0:
			text, err = appendNumber(text, r.Points[coordinate/2].X, f.column(i))
		case coordinate >= 0:
			text, err = appendNumber(text, r.Points[coordinate/2].Y, f.column(i))
		case f.Columns[i].IsNumber():
			text, err = appendNumber(text, r.Numbers[i], f.column(i))
		default:
			err = param.CheckName(r.Texts[i])
			text = appendName(text, r.Texts[i])
		}
		if err != nil {
			return nil, f.FieldError(i, err)
		}
		text = append(text, '|')
	}
	if err := f.checkCoordinates(2 * len(r.Points)); err != nil {
		return nil, err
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
		return nil, unmetError(column, x, decimal.AppendExact(nil, x))
	}
	return decimal.AppendExact(text, x), nil
}

// appendName puts quotes around a name that would not read back without them.
func appendName(text []byte, name string) []byte {
	if strings.HasPrefix(name, "#") || strings.TrimFunc(name, isSpace) != name || isTotalName(name) ||
		strings.ContainsAny(name, `|"`) || strings.Contains(name, noBreakSpace) {
		name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return append(text, name...)
}
