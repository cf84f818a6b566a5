package records

import (
	"errors"
	"fmt"
	"slices"
)

// Read calls each for every record of src, in order, and stops at the first
// fault, so a caller that must load all or nothing keeps the records aside until
// Read returns. An empty file has no records.
//
// Every error is an [*Error]. One from each is given the file and line, and
// stays reachable by [errors.As]. The siblings are the game's other formats: if
// the file fits one of those instead, the error says that the files look swapped.
func Read(src Source, format *Format, siblings []*Format, each func(*Record) error) error {
	r := reader{siblings: siblings}
	if err := r.read(src, format, each); err != nil {
		located := locate(err, 0)
		located.File = src.Name
		return located
	}
	return nil
}

type reader struct {
	lines    *lineReader
	pending  []numberedLine // read with the opening, and not yet parsed
	parser   *parser
	siblings []*Format
}

func (r *reader) read(src Source, format *Format, each func(*Record) error) (err error) {
	if err := format.check(); err != nil {
		return err
	}
	if r.lines, err = newLineReader(src.Reader); err != nil {
		return err
	}
	opening, separator, err := readOpening(r.lines, format)
	if err != nil || len(opening) == 0 {
		return err
	}
	r.parser = newParser(format, separator)
	if r.pending, err = r.skipHeadings(opening); err != nil {
		return err
	}
	totals := make(totals, len(format.Columns))
	for count := 0; ; {
		line, number, ok := r.next()
		if !ok {
			return r.lines.err
		}
		ok, err := r.parser.parse(line, number)
		switch {
		case err != nil && count == 0:
			err = r.explainFirst(line, err)
		case !ok:
		case count == MaxRecords:
			err = errTooMany(format)
		case count >= 2 && r.parser.isTotal(line, totals):
			err = errTotal
		default:
			count++
			totals.add(r.parser.record.Numbers)
			err = each(&r.parser.record)
		}
		if err != nil {
			return locate(err, number)
		}
	}
}

func (r *reader) next() (line []byte, number int, ok bool) {
	if len(r.pending) > 0 {
		first := r.pending[0]
		r.pending = r.pending[1:]
		return first.text, first.number, true
	}
	line, ok = r.lines.next()
	return line, r.lines.number, ok
}

// explainFirst adds to the refusal of a file's first record what else the line
// may be: the start of a sibling's file, or a title.
func (r *reader) explainFirst(line []byte, err error) error {
	const sampleLines = 100
	format, separator := r.parser.format, r.parser.separator
	fitting := slices.DeleteFunc(slices.Clone(r.siblings), func(f *Format) bool { return !f.fits(line, separator) })
	for i := 0; i < sampleLines && len(fitting) > 0; i++ {
		line, _, ok := r.next()
		if !ok {
			break
		}
		if format.fits(line, separator) {
			fitting = nil
		}
	}
	if len(fitting) > 0 {
		return swapped(err, format, fitting[0])
	}
	if errors.As(err, new(shapeError)) && 2*len(r.parser.fields) <= len(format.Columns) {
		return fmt.Errorf("%w; %s", err, titleAdvice)
	}
	return err
}

func swapped(err error, format, sibling *Format) error {
	located := locate(err, 0)
	located.Err = fmt.Errorf("%w; the files look swapped: this one holds %s, not %s", located.Err, sibling.Name, format.Name)
	return located
}

// locate returns err as a new *Error on the given line, unless it has a line
// already. An error about another file stays whole, as the cause.
func locate(err error, line int) *Error {
	located := Error{Err: err}
	if e, ok := err.(*Error); ok && e.File == "" { //nolint:errorlint // A wrapper's own text must be kept.
		located = *e
	}
	if located.Line == 0 {
		located.Line = line
	}
	return &located
}
