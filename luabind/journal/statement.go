package journal

import (
	"slices"
	"strings"

	"simrepl/luabind/internal/compile"
	"simrepl/luabind/sandbox/syntax"
)

// A statement is one top-level statement of an entry, its list of expressions, or a whole script.
type statement struct {
	text     string
	tokens   []syntax.Token // with their places in the source that it was cut from
	line     int            // of that source, from 0
	returns  bool           // it has a return that would end the entry
	isValues bool           // it is a list of expressions, and no statement as it stands
}

// wholeStatement returns source as one statement.
func wholeStatement(source string) statement {
	return statement{text: source, tokens: syntax.Tokens(source)}
}

// split divides source that compiles into its top-level statements. One that
// may return stays joined to all that follow it.
func split(source string) (statements []statement) {
	tokens := syntax.Tokens(source)
	chunk, err := compile.Parse(&compile.Source{Text: source}, compile.Entry)
	if err != nil {
		s := cut(source, tokens)
		s.isValues = true
		return []statement{s}
	}
	for i := range chunk.Starts {
		isLast := i == len(chunk.Starts)-1
		n := len(tokens)
		if !isLast {
			n = slices.IndexFunc(tokens, func(token syntax.Token) bool { return token.Start == chunk.Starts[i+1] })
		}
		s := cut(source, tokens[:n])
		s.returns = isLast && chunk.Returns
		statements = append(statements, s)
		tokens = tokens[n:]
	}
	return statements
}

// cut returns the statement that some tokens of source make, without a final semicolon.
func cut(source string, tokens []syntax.Token) statement {
	if n := len(tokens); n > 0 && tokens[n-1].Kind == ";" {
		tokens = tokens[:n-1]
	}
	if len(tokens) == 0 {
		return statement{}
	}
	first := tokens[0]
	return statement{
		text:   source[first.Start:tokens[len(tokens)-1].End()],
		tokens: tokens,
		line:   first.Line - 1 - strings.Count(first.Text, "\n"),
	}
}

// nesting returns 1 for a token that opens a block or bracket, -1 for one that closes it, and otherwise 0.
func nesting(token syntax.Token) int {
	switch token.Kind {
	case "function", "if", "do", "repeat", "(", "[", "{":
		return 1
	case "end", "until", ")", "]", "}":
		return -1
	}
	return 0
}

// mentions reports whether s has any of the words, outside strings and comments.
func (s statement) mentions(words ...string) bool {
	return slices.ContainsFunc(s.tokens, func(token syntax.Token) bool { return slices.Contains(words, token.Text) })
}

// kind returns the kind of token i, or "" if s has no such token.
func (s statement) kind(i int) string {
	if i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].Kind
}

func (s statement) isLocalFunction() bool { return s.kind(0) == "local" && s.kind(1) == "function" }

// declares returns the names of the locals that s declares.
func (s statement) declares() (names []string) {
	if s.isLocalFunction() {
		return []string{s.tokens[2].Text}
	}
	separator := "local"
	for i := 0; s.kind(i) == separator; i += 2 {
		names = append(names, s.tokens[i+1].Text)
		separator = ","
	}
	return names
}

// calledName returns the name of the function, if s is only a call such as a.b:c(...).
func (s statement) calledName() string {
	i := 0
	for s.kind(i) == syntax.Name && (s.kind(i+1) == "." || s.kind(i+1) == ":") {
		i += 2
	}
	if s.kind(i) != syntax.Name || !slices.Contains([]string{"(", "{", syntax.String}, s.kind(i+1)) {
		return ""
	}
	// The arguments must last to the end.
	depth := 0
	for _, token := range s.tokens[i+1 : len(s.tokens)-1] {
		depth += nesting(token)
		if depth == 0 {
			return ""
		}
	}
	return s.tokens[i].Text
}

// functionHead returns the start of a function to put s in. In Lua 5.1 a
// function with "..." has an arg of its own, which must not hide the script's.
func (s statement) functionHead() string {
	switch {
	case !s.mentions("..."):
		return "function()"
	case s.mentions("arg"):
		return "function(...) local arg = _G.arg"
	}
	return "function(...)"
}
