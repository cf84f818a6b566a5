package records

import (
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"
)

var (
	errFileSize = errors.New("the file is over the limit of 256 MiB")
	errTotal    = errors.New("this looks like a spreadsheet's total of the lines above; delete it, or put the name in quotes")
	errLineSize = errors.New("the line is over the limit of 1 MiB")
)

// titleAdvice ends the refusal of a line that may have been meant as a title.
const titleAdvice = "if this line is a title, start it with #"

func errTooMany(f *Format) error {
	return fmt.Errorf("more %s than the limit of %s", f.Name, grouped(MaxRecords))
}

// excerpt quotes the start of text, with control characters made visible.
func excerpt(text []byte) string {
	const longest = 40
	if utf8.RuneCount(text) > longest {
		return fmt.Sprintf("%.*q...", longest, text)
	}
	return strconv.Quote(string(text))
}

// grouped spells n with commas between the thousands.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// counted returns "1 field", "2 vertices" and the like.
func counted(n int, noun string) string {
	switch {
	case n == 1:
	case noun == "vertex":
		noun = "vertices"
	default:
		noun += "s"
	}
	return grouped(n) + " " + noun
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
