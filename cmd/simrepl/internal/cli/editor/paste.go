package editor

import "strings"

// A terminal that is asked to puts these around pasted text.
const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
)

// A pasteFilter keeps the tabs of pasted text from completing names.
type pasteFilter struct {
	pasting bool
	afterCR bool
	held    string // what may be the start of a marker
}

// translate returns the keys that liner is to see for one burst of input.
func (f *pasteFilter) translate(burst string) string {
	var keys strings.Builder
	rest := f.held + burst
	f.held = ""
	manyLines := strings.ContainsAny(strings.TrimRight(rest, "\r\n"), "\r\n")
	for rest != "" {
		size := 1
		mayBeMarker := strings.HasPrefix(pasteStart, rest) || strings.HasPrefix(pasteEnd, rest)
		switch c := rest[0]; {
		case strings.HasPrefix(rest, pasteStart):
			f.pasting = true
			size = len(pasteStart)
		case strings.HasPrefix(rest, pasteEnd):
			f.pasting = false
			size = len(pasteEnd)
		case mayBeMarker && (f.pasting || len(rest) > 1): // a lone escape outside a paste is the Esc key
			f.held = rest
			return keys.String()
		case c == '\t' && (f.pasting || manyLines || goesOn(rest)):
			keys.WriteString(shownTab)
		case c != '\n' || !f.afterCR: // CR LF is one Enter
			keys.WriteByte(c)
		}
		f.afterCR = rest[0] == '\r'
		rest = rest[size:]
	}
	return keys.String()
}

// goesOn reports whether tabs are followed at once by a word or an operator,
// which on a terminal that marks no pastes is the sign of one.
func goesOn(text string) bool {
	text = strings.TrimLeft(text, "\t")
	return text != "" && text[0] > ' ' && !strings.ContainsRune("().:[]\x7f", rune(text[0]))
}
