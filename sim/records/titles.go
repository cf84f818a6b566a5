package records

import (
	"bytes"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"
)

// This file tells a title, which is skipped, from a faulty record, which is refused.

// looksLikeValues reports whether fields are like Wilbur|530 or Wilbur|?|?|?, and so neither a title nor a header.
func looksLikeValues(fields []field) bool {
	if count(fields, field.isFilled) < 2 {
		return false
	}
	repeats := count(fields[1:], func(f field) bool { return bytes.Equal(f.text, fields[1].text) })
	return slices.ContainsFunc(fields, field.looksNumeric) || repeats > 1 && repeats == len(fields)-1
}

// looksLikeRecord reports whether a line may be meant as a record, even one with
// a typo or the wrong separator. In doubt it says yes: a refusal is better than a lost body.
func (f *Format) looksLikeRecord(text []byte) bool {
	text = trimPadding(text)
	return f.fewestNumbers() == 0 || len(text) > maxTitleBytes ||
		f.apparentSeparator(text) != 0 || f.hasCloseNumbers(text)
}

// tellingNumbers returns how many numbers make a line look like a record.
func (f *Format) tellingNumbers() int { return min(max(f.fewestNumbers(), 1), 2) }

// apparentSeparator returns the separator, or else the space, that cuts a line into something like a record, or 0.
func (f *Format) apparentSeparator(text []byte) byte {
	text = text[:min(len(text), maxTitleBytes)]
	for _, separator := range []byte(separators) {
		pieces := bytes.Split(text, []byte{separator})
		numbers := count(pieces, isQuantity)
		if len(pieces) > 1 && (numbers >= f.tellingNumbers() || numbers > 0 && separator == '|') {
			return separator
		}
	}
	if !bytes.Contains(text, []byte(" ")) || bytes.Contains(text, []byte(", ")) {
		return 0
	}
	inARow := 0
	for word := range bytes.FieldsFuncSeq(text, isSpace) {
		inARow++
		if !isQuantity(word) {
			inARow = 0
		}
		if inARow == f.tellingNumbers() {
			return ' '
		}
	}
	return 0
}

// hasCloseNumbers reports whether a line has telling numbers with at most one word between
// them, as in "Wilbur 530 abc 25" or "Wilbur:530:850". Dates and times count as words.
func (f *Format) hasCloseNumbers(text []byte) bool {
	sinceNumber := 2 // words
	for word := range bytes.FieldsFuncSeq(text, isSpaceOrSeparator) {
		switch {
		case numbersIn(word) >= f.tellingNumbers() && !isDate(word):
			return true
		case isQuantity(word) && (sinceNumber <= 1 || f.tellingNumbers() == 1):
			return true
		case isQuantity(word):
			sinceNumber = 0
		case bytes.ContainsFunc(word, isLetterOrDigit):
			sinceNumber++
		}
	}
	return false
}

// numbersIn counts the runs of digits in a word, which may have one decimal point.
func numbersIn(word []byte) int {
	word = bytes.Replace(word, []byte("."), nil, 1)
	return len(bytes.FieldsFunc(word, func(c rune) bool { return !unicode.IsDigit(c) }))
}

var dateLayouts = []string{
	"2006-1-2", "2006/1/2", "1/2/2006", "2/1/2006", "2-1-2006", "2.1.2006", "1/2/06", "2/1/06",
	"15:04", "15:04:05", "2006-01-02T15:04:05", time.RFC3339,
}

func isDate(text []byte) bool {
	return bytes.ContainsAny(text, "-/:.") && slices.ContainsFunc(dateLayouts, func(layout string) bool {
		_, err := time.Parse(layout, string(bytes.Trim(text, ` ()".`)))
		return err == nil
	})
}

// isQuantity reports whether text looks numeric, and is no date or time.
func isQuantity(text []byte) bool {
	return field{text: text}.looksNumeric() && !isDate(text)
}

// looksNumeric reports whether f is a number or a failed attempt at one, such as 85O, $5 or nan.
func (f field) looksNumeric() bool {
	first, _ := utf8.DecodeRune(bytes.TrimLeftFunc(f.text, func(c rune) bool { return !isLetterOrDigit(c) }))
	return unicode.IsDigit(first) || isNonFinite(bytes.Trim(trim(f.text), `"`))
}

func (f field) isFilled() bool { return len(f.text) > 0 }

func isLetterOrDigit(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

func count[T any](items []T, matches func(T) bool) int {
	n := 0
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
