package records

import (
	"bytes"
	"fmt"
	"slices"
)

// These bound the titles that wait for the first record, and so the time spent on a wrong file.
const (
	maxTitles     = 20
	maxTitleBytes = 4 << 10
)

const titleAdvice = "if this line is a title, start it with #"

// readToFirstRecord reads ahead to the first line that looks like a record, since
// only that line tells which separator the lines above it are to be judged by.
func (r *reader) readToFirstRecord() error {
	var last []byte
	for held := 0; len(r.pending) <= maxTitles && held <= maxLineBytes; {
		l, ok := r.lines.next()
		if !ok {
			break
		}
		if err := checkText(l.text); err != nil {
			return locate(err, l.number)
		}
		content := trimPadding(l.text)
		if len(content) == 0 || r.format.isComment(l.text) {
			continue
		}
		if len(r.pending) == 0 && bytes.EqualFold(bytes.TrimLeft(content, `" `), []byte("sep=")) {
			if i := bytes.IndexAny(l.text, separators); i == len(content) {
				r.separator = l.text[i]
				continue
			}
		}
		last = bytes.Clone(l.text)
		r.pending = append(r.pending, line{text: last, number: l.number})
		held += len(last)
		if r.format.looksLikeRecord(last) {
			break
		}
	}
	if r.separator == 0 {
		r.separator = r.format.chooseSeparator(last)
	}
	return r.lines.err
}

// chooseSeparator returns | if a line has one outside quotes, and else the
// separator that uncovers the most numbers or, failing that, the most fields.
func (f *Format) chooseSeparator(text []byte) byte {
	if len(f.Columns) == 1 && f.Point == "" || f.fits(text, '|') {
		return '|'
	}
	best := byte('|')
	bestNumbers, bestFields := 0, 1
	for _, separator := range []byte(separators[1:]) {
		fields, _ := split(nil, text, separator)
		if len(fields) < 2 || slices.ContainsFunc(fields, field.hasBar) {
			continue
		}
		if f.fits(text, separator) {
			return separator
		}
		numbers := count(fields, field.looksNumeric)
		if numbers > bestNumbers || numbers == bestNumbers && len(fields) > bestFields {
			best = separator
			bestNumbers, bestFields = numbers, len(fields)
		}
	}
	return best
}

// skipHeadings drops the titles, the header and its row of units from the lines that were read ahead.
func (r *reader) skipHeadings() error {
	ahead := r.pending
	for i, l := range ahead {
		r.pending = ahead[i:]
		fields, err := split(nil, l.text, r.separator)
		if err != nil {
			return nil // It is refused as a record.
		}
		if !r.format.isExactHeader(fields) {
			if looksLikeValues(fields) || r.format.looksLikeRecord(l.text) {
				return nil
			}
			isHeader, err := r.checkHeader(l.text, fields)
			if err != nil {
				return locate(err, l.number)
			}
			if !isHeader {
				continue
			}
		}
		r.pending = ahead[i+1:]
		if len(r.pending) > 0 && r.isUnits(r.pending[0].text) {
			r.pending = r.pending[1:]
		}
		return nil
	}
	if len(ahead) == 0 {
		return nil
	}
	// Without a record or a header, this is more likely the wrong file than an empty one.
	err := fmt.Errorf("got %s, want %s as %s; %s",
		excerpt(trim(ahead[0].text)), r.format.Name, r.format.layout(), titleAdvice)
	return locate(err, ahead[0].number)
}
