package records

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"simrepl/sim/words"
)

const (
	blockBytes  = 32 << 10
	textAdvice  = "as UTF-8 text, or from a spreadsheet as CSV UTF-8"
	titleAdvice = "if this line is a title, start it with #"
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
	r := reader{parser: newParser(format, 0), siblings: siblings, each: each, sums: format.newRecord().Numbers}
	if err := r.read(src.Reader); err != nil {
		located := locate(err, r.record.Line)
		located.File = src.Name
		return located
	}
	return nil
}

// A reader holds the state of one call of Read.
type reader struct {
	parser
	siblings  []*Format
	each      func(*Record) error
	raw       io.LimitedReader
	lines     *bufio.Scanner
	lineCount int
	count     int       // of the records so far
	sums      []float64 // of each column so far
}

// read leaves in r.record.Line the line of a fault, or 0 for a fault of the whole file.
func (r *reader) read(file io.Reader) error {
	if len(r.format.Columns) == 0 {
		return errNoColumns
	}
	if err := checkFile(file); err != nil {
		return err
	}
	r.raw = io.LimitedReader{R: file, N: maxFileBytes + 1}
	decoder := unicode.BOMOverride(transform.Nop)
	r.lines = bufio.NewScanner(transform.NewReader(bufio.NewReaderSize(&r.raw, blockBytes), decoder))
	r.lines.Buffer(nil, 2*maxLineBytes)
	r.lines.Split(r.cutLine)

	if err := r.readOpening(); err != nil {
		return err
	}
	for r.lines.Scan() {
		if err := r.readLine(r.lines.Bytes(), r.lineCount); err != nil {
			return err
		}
	}
	r.record.Line = 0
	if failure, ok := errors.AsType[*fs.PathError](r.lines.Err()); ok {
		return failure.Err // Read names the file.
	}
	return r.lines.Err()
}

// checkFile refuses a folder or a huge file without reading it.
func checkFile(r io.Reader) error {
	if file, ok := r.(fs.File); ok {
		switch info, err := file.Stat(); {
		case err != nil: // Reading will report it, if it matters.
		case info.IsDir():
			return errors.New("this is a folder, not a file")
		case info.Size() > maxFileBytes:
			return errFileSize
		}
	}
	return nil
}

// cutLine is a [bufio.SplitFunc] that counts lines, which may end in LF, CRLF or CR.
func (r *reader) cutLine(data []byte, atEOF bool) (advance int, text []byte, err error) {
	text = before(before(data, '\n'), '\r')
	advance = len(text) + 1
	switch {
	case r.raw.N == 0:
		return 0, nil, errFileSize
	case atEOF && r.lines.Err() != nil: // What came before a failure may be cut short.
		return 0, nil, nil
	case len(text) > maxLineBytes:
		return 0, nil, locate(cmp.Or(checkNoNUL(text), errLineSize), r.lineCount+1)
	case advance < len(data):
		if data[advance-1] == '\r' && data[advance] == '\n' {
			advance++
		}
	case !atEOF || len(data) == 0: // The rest of the line, or of its CRLF, may be to come.
		return 0, nil, nil
	}
	r.lineCount++
	return min(advance, len(data)), text, nil
}

func checkNoNUL(text []byte) error {
	if bytes.IndexByte(text, 0) >= 0 {
		return errors.New("the file is not plain text (it holds a NUL byte); save it " + textAdvice)
	}
	return nil
}

// checkText refuses a line that is not UTF-8 text.
func checkText(text []byte) error {
	for rest := text; len(rest) > 0; {
		c, size := utf8.DecodeRune(rest)
		if c == utf8.RuneError && size == 1 {
			err := fmt.Errorf("byte 0x%02X is not UTF-8; save the file %s", rest[0], textAdvice)
			return cmp.Or(checkNoNUL(text), err)
		}
		rest = rest[size:]
	}
	return checkNoNUL(text)
}

// readLine calls each if the line holds a record.
func (r *reader) readLine(text []byte, number int) error {
	r.record.Line = number
	ok, err := r.parse(text)
	switch {
	case err != nil:
		return cmp.Or(checkText(text), r.explain(text, err))
	case !ok:
		return nil
	case r.count == MaxRecords:
		return r.format.tooManyError()
	case r.holdsSums() && isTotalName(r.record.Texts[0]) && trim(text)[0] != '"':
		return errors.New("this looks like a spreadsheet's total of the lines above; " +
			"delete it, or put the name in quotes")
	}
	r.count++
	sums := r.sums
	for i, x := range r.record.Numbers[:len(sums)] {
		sums[i] += x
	}
	return r.each(&r.record)
}

// holdsSums reports whether the latest record adds up the two or more above it.
func (r *reader) holdsSums() bool {
	for i, sum := range slices.Backward(r.sums) {
		if math.Abs(r.record.Numbers[i]-sum) > 1e-6*(1+math.Abs(sum)) {
			return false
		}
	}
	return r.count >= 2 && r.format.fewestNumbers() > 0
}

// isTotalName reports whether a spreadsheet's row of totals might have this name.
func isTotalName(name string) bool {
	totals := []string{"total", "totals", "total:", "sum", "grand total"}
	return slices.ContainsFunc(totals, func(total string) bool { return strings.EqualFold(name, total) })
}

// explain returns the best account of a line that the parser refused with err.
func (r *reader) explain(text []byte, err error) error {
	columns := len(r.format.Columns)
	fields, quoteErr := split(text, r.separator)
	if quoteErr != nil {
		return r.format.FieldError(len(fields), quoteErr)
	}
	isMiscounted := len(fields) < columns || len(fields) > columns && r.format.Point == ""
	if isMiscounted {
		err = r.fieldCountError(text, fields)
	}
	if r.count > 0 {
		return err
	}
	sibling := slices.IndexFunc(r.siblings, func(f *Format) bool { return f.fits(text, r.separator) })
	if sibling >= 0 && !r.recordFollows() {
		return r.swappedError(err, r.siblings[sibling])
	}
	isProse := r.separator == ',' && bytes.Contains(text, []byte(", ")) && count(fields, looksNumeric) < 2
	if isMiscounted && (2*len(fields) <= columns || isProse) {
		return fmt.Errorf("%w; %s", err, titleAdvice)
	}
	return err
}

func (r *reader) fieldCountError(text []byte, fields [][]byte) error {
	format, got := r.format, len(fields)
	want := fmt.Sprint(len(format.Columns) + 2*format.MinPoints)
	if format.Point != "" {
		want = "at least " + want
	}
	hint := ""
	switch other := apparentSeparator(text); {
	case got == 1 && other != 0 && trim(text)[0] == '"':
		hint = "; remove the quotes around the line"
	case got == 1 && other != 0 && other != r.separator:
		hint = "; separate the fields with " + separatorNames[r.separator] + ", not " + separatorNames[other]
	case got == len(format.Columns)-1 && text[len(text)-1] == r.separator:
		hint = "; " + format.fieldLabel(got) + " is empty"
	case got > len(format.Columns) && len(fields[0]) == 0:
		hint = "; the first field is empty"
	case got > len(format.Columns) && r.separator == ',':
		hint = "; remove the extra fields, or put quotes around one that holds a comma"
	}
	return fmt.Errorf("got %s %s, want %s (%s)%s",
		words.Grouped(got), words.Noun(got, "field"), want, format.layout(), hint)
}

// recordFollows reads on for a while, and reports whether it met a valid record.
func (r *reader) recordFollows() bool {
	for i := 0; i < 100 && r.lines.Scan(); i++ {
		if r.format.fits(r.lines.Bytes(), r.separator) {
			return true
		}
	}
	return false
}

func (r *reader) swappedError(err error, sibling *Format) error {
	return fmt.Errorf("%w; the files look swapped: this one holds %s, not %s", err, sibling.Name, r.format.Name)
}
