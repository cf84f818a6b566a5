package records

import (
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"simrepl/sim/words"
)

var (
	errFileSize = errors.New("the file is over the limit of 256 MiB")
	errTotal    = errors.New("this looks like a spreadsheet's total of the lines above; delete it, or put the name in quotes")
	errLineSize = errors.New("the line is over the limit of 1 MiB")
)

// titleAdvice ends the refusal of a line that may have been meant as a title.
const titleAdvice = "if this line is a title, start it with #"

func errTooMany(f *Format) error {
	return fmt.Errorf("more %s than the limit of %s", f.Name, words.Grouped(MaxRecords))
}

// excerpt quotes the start of text, with control characters made visible.
func excerpt(text []byte) string {
	const longest = 40
	if utf8.RuneCount(text) > longest {
		return fmt.Sprintf("%.*q...", longest, text)
	}
	return strconv.Quote(string(text))
}

func separatorName(separator rune) string {
	switch separator {
	case '\t':
		return "tabs"
	case ';':
		return "semicolons"
	case ',':
		return "commas"
	case ' ':
		return "spaces"
	case '|':
		return "|"
	}
	return strconv.Quote(string(separator))
}
