package syntax

// The kinds of Token that are not spelt out. The kind of a keyword or symbol is its text.
const (
	Name   = "<name>"
	Number = "<number>"
	String = "<string>"
	EOF    = "<eof>"
)

// A Token is a name, keyword, literal or symbol.
type Token struct {
	Kind  string
	Text  string // as the source has it
	Value string // of a String, without its quotes and escapes
	Start int    // the offset in the source
	Line  int    // where the token ends, from 1
}

// End returns the offset just after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Tokens returns the tokens of source, without comments or EOF. It stops before
// a malformed one, which source that compiles does not have.
func Tokens(source string) (tokens []Token) {
	defer Catch(new(error))
	s := scanner{source: source, line: 1}
	for t := s.scan(); t.kind != EOF; t = s.scan() {
		tokens = append(tokens, Token{Kind: t.kind, Text: source[t.start:t.end], Value: t.value, Start: t.start, Line: t.line})
	}
	return tokens
}
