package records

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// These bound the titles that wait for the first record, and so the time spent on a wrong file.
const (
	maxOpeningLines = 20
	maxTitleBytes   = 4 << 10
)

type numberedLine struct {
	text   []byte
	number int
}

// readOpening reads up to the first line that looks like a record, since only
// that line tells which separator the lines above it are to be judged by.
// It returns the lines that are neither blank nor comments.
func readOpening(lines *lineReader, format *Format) (opening []numberedLine, separator byte, err error) {
	for held := 0; len(opening) <= maxOpeningLines && held <= maxLineBytes; {
		line, ok := lines.next()
		if !ok {
			break
		}
		if err := checkText(line); err != nil {
			return nil, 0, &Error{Line: lines.number, Err: err}
		}
		if isRemark(line) || format.isExportedRemark(line) {
			continue
		}
		if declared := declaredSeparator(line); declared != 0 && len(opening) == 0 {
			separator = declared
			continue
		}
		opening = append(opening, numberedLine{bytes.Clone(line), lines.number})
		held += len(line)
		if format.looksLikeRecord(line) {
			break
		}
	}
	if separator == 0 && len(opening) > 0 {
		separator = format.chooseSeparator(opening[len(opening)-1].text)
	}
	return opening, separator, lines.err
}

// isExportedRemark reports whether line is a spreadsheet's copy, with any
// separator, of a blank line or a comment.
func (f *Format) isExportedRemark(line []byte) bool {
	return isPadding(line) || slices.ContainsFunc([]byte(separators), func(separator byte) bool {
		fields, err := split(nil, line, separator)
		return err == nil && f.isQuotedRemark(fields)
	})
}

// isPadding reports whether line is a spreadsheet's empty row.
func isPadding(line []byte) bool {
	return !bytes.ContainsFunc(line, func(c rune) bool { return !isSpace(c) && !strings.ContainsRune(separators+`"`, c) })
}

// declaredSeparator returns the separator that a line such as "sep=;" names, or 0.
func declaredSeparator(line []byte) byte {
	const prefix = "sep="
	line = bytes.TrimLeft(line, `" `)
	if len(line) > len(prefix) && bytes.EqualFold(line[:len(prefix)], []byte(prefix)) &&
		strings.IndexByte(separators, line[len(prefix)]) >= 0 && isPadding(line[len(prefix):]) {
		return line[len(prefix)]
	}
	return 0
}

// chooseSeparator returns | if line has one outside quotes, and else the
// separator that uncovers the most numbers or, failing that, the most fields.
func (f *Format) chooseSeparator(line []byte) byte {
	if len(f.Columns) == 1 && f.Point == "" || f.fits(line, '|') {
		return '|'
	}
	best, bestNumbers, bestFields := byte('|'), 0, 1
	for _, separator := range []byte(separators[1:]) {
		fields, _ := split(nil, line, separator)
		if slices.ContainsFunc(fields, field.hasBar) {
			continue
		}
		if f.fits(line, separator) {
			return separator
		}
		numbers := 0
		for _, field := range fields[:min(len(fields), 100)] {
			if _, _, err := parseNumber(trim(field.text)); err == nil {
				numbers++
			}
		}
		if len(fields) > 1 && (numbers > bestNumbers || numbers == bestNumbers && len(fields) > bestFields) {
			best, bestNumbers, bestFields = separator, numbers, len(fields)
		}
	}
	return best
}

// fits reports whether line is a valid record.
func (f *Format) fits(line []byte, separator byte) bool {
	ok, _ := newParser(f, separator).parse(line, 0)
	return ok
}

// looksLikeRecord reports whether line may be meant as a record, even one with
// a typo or the wrong separator.
func (f *Format) looksLikeRecord(line []byte) bool {
	if f.fewestNumbers() == 0 || len(bytes.TrimRight(line, separators+` "`)) > maxTitleBytes {
		return true
	}
	if fields, _ := split(nil, line, '|'); len(fields) > 1 && hasNumeric(fields) {
		return true
	}
	return f.apparentSeparator(line) != 0 || f.isRecordButForOneWord(line) || longestNumericRun(bytes.FieldsFunc(line, isPunctuation)) >= f.fewestNumbers()
}

// isRecordButForOneWord reports whether line, cut at spaces or at any one mark,
// starts with a name and has a record's numbers in their places, but for a typo.
// A title such as "Homework 7 Fall 2014" is spared for its year.
func (f *Format) isRecordButForOneWord(line []byte) bool {
	for _, mark := range separators + " :/_" {
		pieces := bytes.FieldsFunc(line, func(c rune) bool { return c == mark || mark == ' ' && isSpace(c) })
		if f.Point == "" { // a name may have spaces
			pieces = pieces[max(0, len(pieces)-len(f.Columns)):]
		}
		if len(pieces) < len(f.Columns) || slices.ContainsFunc(pieces, isYear) {
			continue
		}
		numbers, words := 0, 0
		for i, piece := range pieces {
			if i < len(f.Columns) && !f.Columns[i].IsNumber() {
				continue
			} else if isQuantity(piece) {
				numbers++
			} else {
				words++
			}
		}
		if numbers >= 2 && words <= 1 {
			return true
		}
	}
	return false
}

func isYear(text []byte) bool {
	year, err := strconv.Atoi(string(bytes.Trim(text, " ,.()")))
	return err == nil && 1990 <= year && year < 2100
}

// apparentSeparator returns the character that cuts line into something like
// a record, or 0. A title such as "Homework 7, March 3, 2014" has none.
func (f *Format) apparentSeparator(line []byte) rune {
	line = line[:min(len(line), maxTitleBytes)]
	enough := max(1, min(2, f.fewestNumbers()))
	for _, separator := range separators + " :/-_.lI" {
		pieces := bytes.Split(line, []byte{byte(separator)})
		var ok bool
		switch separator {
		case ' ':
			ok = longestNumericRun(bytes.FieldsFunc(line, isSpace)) >= enough && !bytes.Contains(line, []byte(", "))
		case ':', '/', '-', '_', '.', 'l', 'I': // These also occur in dates, times and words.
			ok = len(pieces) >= len(f.Columns) && longestNumericRun(pieces[1:]) >= max(enough, f.fewestNumbers())
		default:
			ok = len(slices.DeleteFunc(pieces, func(piece []byte) bool { return !isQuantity(piece) })) >= enough
		}
		if ok && bytes.ContainsRune(line, separator) {
			return separator
		}
	}
	return 0
}

func isPunctuation(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !isSign(c) && !strings.ContainsRune(".:/", c)
}

// isQuantity is looksNumeric without dates, times and phrases.
func isQuantity(text []byte) bool {
	text = bytes.TrimLeftFunc(bytes.Trim(trim(text), `"`), isSign)
	if _, _, err := parseNumber(text); err == nil {
		return true
	}
	return looksNumeric(text) && !bytes.ContainsAny(text, "-:/ ") && bytes.Count(text, []byte(".")) < 2
}

func longestNumericRun(pieces [][]byte) int {
	longest, run := 0, 0
	for _, piece := range pieces {
		if run++; !isQuantity(piece) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

func hasNumeric(fields []field) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return looksNumeric(f.text) })
}

// hasPlaceholders reports whether fields are like Wilbur|?|?|?, which is no header.
func hasPlaceholders(fields []field) bool {
	return len(fields) > 2 && !slices.ContainsFunc(fields[2:], func(f field) bool { return !bytes.Equal(f.text, fields[1].text) })
}

// skipHeadings returns opening without the titles and the header at its top.
func (r *reader) skipHeadings(opening []numberedLine) ([]numberedLine, error) {
	format := r.parser.format
	for i, line := range opening {
		fields, err := split(nil, line.text, r.parser.separator)
		if err != nil {
			return opening[i:], nil
		}
		if format.isHeader(fields) {
			return r.skipUnits(opening[i+1:]), nil
		}
		filled := len(slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return len(f.text) == 0 }))
		if filled > 1 && (hasNumeric(fields) || hasPlaceholders(fields)) || format.looksLikeRecord(line.text) {
			return opening[i:], nil
		}
		if filled == 1 { // A title, unless it is a header with a separator of its own.
			fields = headerWords(line.text)
			if format.knownColumns(fields) < len(fields) || len(fields) < len(format.Columns) {
				continue
			}
		}
		if err := r.checkHeader(fields); err != nil {
			return nil, locate(err, line.number)
		}
		if format.knownColumns(fields) >= max(2, len(format.Columns)-1) {
			return r.skipUnits(opening[i+1:]), nil
		}
	}
	// Without a record or a header, this is more likely the wrong file than an empty one.
	return nil, &Error{Line: opening[0].number, Err: fmt.Errorf("got %s, want %s as %s; %s",
		excerpt(trim(opening[0].text)), format.Name, format.layout(), titleAdvice)}
}

// skipUnits returns the lines below a header without a first row of units, such as "|px|px|px".
func (r *reader) skipUnits(below []numberedLine) []numberedLine {
	if len(below) == 0 || r.parser.format.fewestNumbers() == 0 {
		return below
	}
	fields, err := split(nil, below[0].text, r.parser.separator)
	if err == nil && len(fields) > 0 && len(fields[0].text) == 0 && !hasNumeric(fields) {
		return below[1:]
	}
	return below
}
