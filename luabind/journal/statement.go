package journal

import (
	"errors"
	"slices"
	"strings"

	"simrepl/luabind/sandbox"
	"simrepl/luabind/sandbox/syntax"
)

// A statement is one top-level statement of an entry, its list of expressions, or a whole script.
type statement struct {
	text    string
	tokens  []syntax.Token // with their places in the source that it was cut from
	line    int            // of that source, from 0
	returns bool           // it has a return that would end the entry
}

// wholeStatement returns source as one statement.
func wholeStatement(source string) statement {
	return statement{text: source, tokens: syntax.Tokens(source)}
}

// split divides source that compiles into its top-level statements. One that
// may return stays joined to all that follow it.
func split(source string) (statements []statement) {
	tokens := syntax.Tokens(source)
	for len(tokens) > 0 {
		n, returns := measure(tokens)
		own := tokens[:n]
		tokens = tokens[n:]
		if n > 1 && own[n-1].Kind == ";" {
			own = own[:n-1]
		}
		statements = append(statements, statement{
			text:    source[own[0].Start:own[len(own)-1].End()],
			tokens:  own,
			line:    own[0].Line - 1 - strings.Count(own[0].Text, "\n"),
			returns: returns,
		})
	}
	return statements
}

// measure returns the number of tokens in the first statement, or all of them if that may return.
func measure(tokens []syntax.Token) (n int, returns bool) {
	var open []string // the blocks and brackets around the token
	inHeader := false // of a loop, before its "do"
	for i, token := range tokens {
		if i > 0 && len(open) == 0 && !inHeader && isBoundary(tokens[i-1], token) {
			return i, false
		}
		switch {
		case token.Kind == "return" && !slices.Contains(open, "function"):
			return len(tokens), true
		case len(open) == 0 && (token.Kind == "for" || token.Kind == "while"):
			inHeader = true
		case len(open) == 0 && token.Kind == "do":
			inHeader = false
		}
		if nesting(token) > 0 {
			open = append(open, token.Kind)
		} else if nesting(token) < 0 && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return len(tokens), false
}

// isBoundary reports whether one statement ends and the next starts between two tokens outside any block.
func isBoundary(last, next syntax.Token) bool {
	ends := []string{syntax.Name, syntax.Number, syntax.String, ")", "]", "}", "...", "end", "nil", "true", "false"}
	starts := []string{syntax.Name, "local", "function", "if", "for", "while", "repeat", "do", "return"}
	return last.Kind == ";" || slices.Contains(ends, last.Kind) && slices.Contains(starts, next.Kind)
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

// A Draft is an entry whose lines are still being read.
type Draft struct {
	text         strings.Builder // each line with its newline
	scanned      int             // how much of text depth accounts for
	depth        int             // of the open blocks and brackets
	inLongString bool            // or in a long comment
}

// String returns the lines so far.
func (d *Draft) String() string { return strings.TrimSuffix(d.text.String(), "\n") }

// Extend adds a line to a draft, and reports whether it needs more.
func (j *Journal) Extend(d *Draft, line string) (unfinished bool) {
	// A short draft is compiled at each line, to tell of a slip at once. For a
	// long one, which was pasted, that would take quadratic time.
	const short = 4 << 10
	d.text.WriteString(line + "\n")
	if d.text.Len() > short && d.isOpen(line) {
		return true
	}
	_, err := j.compile(d.String())
	return sandbox.Unfinished(err)
}

// isOpen reports whether d, with its latest line, ends inside a block, bracket, string or comment.
func (d *Draft) isOpen(line string) bool {
	if d.inLongString && !strings.Contains(line, "]]") && !strings.Contains(line, "=]") {
		return true
	}
	start := d.scanned
	scanner := syntax.NewScanner(d.text.String()[start:])
	for {
		token, err := scanner.Scan()
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			d.inLongString = fault.Unfinished && !strings.HasSuffix(line, `\`) // which continues a quoted string
			return fault.Unfinished
		}
		d.inLongString = false
		d.depth += nesting(token)
		d.scanned = start + token.End()
		if token.Kind == syntax.EOF {
			return d.depth > 0
		}
	}
}
