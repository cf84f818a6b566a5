package syntax

import (
	"fmt"
	"strconv"
	"unicode/utf8"
)

var escapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// Quote returns a Lua literal that reads back as the same bytes as text. It is
// safe to show on a terminal: all but printable UTF-8 is written as escapes.
func Quote(text string) string {
	quoted := []byte{'"'}
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case escapes[r] != "":
			quoted = append(quoted, escapes[r]...)
		case strconv.IsPrint(r) && r != utf8.RuneError:
			quoted = append(quoted, text[:size]...)
		default:
			for _, b := range []byte(text[:size]) {
				quoted = fmt.Appendf(quoted, `\%03d`, b)
			}
		}
		text = text[size:]
	}
	return string(quoted) + `"`
}
