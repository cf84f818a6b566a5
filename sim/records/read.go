package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// A Source is a file to read, and its name for messages.
type Source struct {
	Name   string
	Reader io.Reader
}

// Read calls each for every record of src, in order, and stops at the first
// fault, so a caller that must load all or nothing keeps the records aside until
// Read returns. An empty file has no records.
//
// Every error is an [*Error]. One from each is given the file and line, and
// stays reachable by [errors.As]. The siblings are the game's other formats: if
// the file fits one of those instead, the error says that the files look swapped.
func Read(src Source, format *Format, siblings []*Format, each func(*Record) error) error {
	r := reader{parser: *newParser(format, 0), siblings: siblings, sums: make([]float64, len(format.Columns))}
	if err := r.read(src.Reader, each); err != nil {
		located := locate(err, 0)
		located.File = src.Name
		return located
	}
	return nil
}

// A reader holds the state of one call of Read.
type reader struct {
	parser
	siblings []*Format
	lines    *lineReader
	pending  []line    // read ahead, and not yet parsed
	count    int       // of the records so far
	sums     []float64 // of each column so far
}

func (r *reader) read(file io.Reader, each func(*Record) error) (err error) {
	if len(r.format.Columns) == 0 {
		return errNoColumns
	}
	r.lines, err = newLineReader(file)
	if err != nil {
		return err
	}
	if err := r.readToFirstRecord(); err != nil {
		return err
	}
	if err := r.skipHeadings(); err != nil {
		return err
	}
	for {
		l, ok := r.next()
		if !ok {
			return r.lines.err
		}
		if err := r.readLine(l, each); err != nil {
			return locate(err, l.number)
		}
	}
}

func (r *reader) next() (line, bool) {
	if len(r.pending) == 0 {
		return r.lines.next()
	}
	first := r.pending[0]
	r.pending = r.pending[1:]
	return first, true
}

// readLine calls each if the line holds a record.
func (r *reader) readLine(l line, each func(*Record) error) error {
	r.record.Line = l.number
	if !r.parseClean(l.text) {
		ok, err := r.parseAny(l.text)
		if err != nil && r.count == 0 {
			return r.explainFirst(l.text, err)
		}
		if !ok {
			return err
		}
	}
	if r.count == MaxRecords {
		return r.format.tooManyError()
	}
	if isTotalName(r.record.Texts[0]) && trim(l.text)[0] != '"' && r.holdsSums() {
		return errTotal
	}
	r.count++
	for i, x := range r.record.Numbers {
		r.sums[i] += x
	}
	return each(&r.record)
}

var errTotal = errors.New("this looks like a spreadsheet's total of the lines above; " +
	"delete it, or put the name in quotes")

// isTotalName reports whether a spreadsheet's row of totals might have this name.
func isTotalName(name string) bool {
	if name == "" {
		return false
	}
	is := func(total string) bool { return len(name) == len(total) && strings.EqualFold(name, total) }
	switch name[0] { // This is asked of every record, and the first letter settles most.
	case 't', 'T':
		return is("total") || is("totals") || is("total:")
	case 's', 'S':
		return is("sum")
	case 'g', 'G':
		return is("grand total")
	}
	return false
}

// holdsSums reports whether the latest record adds up the two or more above it.
func (r *reader) holdsSums() bool {
	for i, sum := range r.sums {
		if math.Abs(r.record.Numbers[i]-sum) > 1e-6*(1+math.Abs(sum)) {
			return false
		}
	}
	return r.count >= 2 && r.format.fewestNumbers() > 0
}

// explainFirst adds to the refusal of a file's first record what else the line
// may be: the start of a sibling's file, or a title.
func (r *reader) explainFirst(text []byte, err error) error {
	sibling := slices.IndexFunc(r.siblings, func(f *Format) bool { return f.fits(text, r.separator) })
	isProse := r.separator == ',' && bytes.Contains(text, []byte(", ")) && count(r.fields, field.looksNumeric) < 2
	mayBeTitle := 2*len(r.fields) <= len(r.format.Columns) || isProse
	switch {
	case sibling >= 0 && !r.recordFollows():
		return r.swappedError(err, r.siblings[sibling])
	case mayBeTitle && errors.As(err, new(countError)):
		return fmt.Errorf("%w; %s", err, titleAdvice)
	}
	return err
}

// recordFollows reads on for a while, and reports whether it met a valid record.
func (r *reader) recordFollows() bool {
	for range 100 {
		l, ok := r.next()
		if !ok || r.format.fits(l.text, r.separator) {
			return ok
		}
	}
	return false
}

func (r *reader) swappedError(err error, sibling *Format) error {
	located := locate(err, 0)
	located.Err = fmt.Errorf("%w; the files look swapped: this one holds %s, not %s",
		located.Err, sibling.Name, r.format.Name)
	return located
}
