package session

import (
	"slices"
	"strings"

	"simrepl/luabind/sandbox/syntax"
)

// A token is a word, literal or punctuation mark of Lua source.
type token struct {
	text  string
	start int
}

func (t token) end() int { return t.start + len(t.text) }

// scan returns the tokens of source that compiles, without its comments. An
// operator of two characters is two tokens.
func scan(source string) (tokens []token) {
	for at := 0; at < len(source); {
		rest := source[at:]
		size := tokenSize(rest)
		if rest[0] > ' ' && !strings.HasPrefix(rest, "--") {
			tokens = append(tokens, token{rest[:size], at})
		}
		at += size
	}
	return tokens
}

func tokenSize(text string) (size int) {
	switch c := text[0]; {
	case strings.HasPrefix(text, "--"):
		if size = longBracketSize(text[2:]); size > 0 {
			return 2 + size
		}
		if size = strings.IndexAny(text, "\r\n"); size < 0 {
			return len(text)
		}
		return size
	case strings.HasPrefix(text, "..."):
		return 3
	case c == '"' || c == '\'':
		for size = 1; size < len(text) && text[size] != c; size++ {
			if text[size] == '\\' {
				size++
			}
		}
		return min(size+1, len(text))
	case syntax.IsWordByte(c):
		for size < len(text) && (syntax.IsWordByte(text[size]) || syntax.IsDigit(c) && text[size] == '.') {
			size++
		}
		return size
	}
	return max(longBracketSize(text), 1)
}

// longBracketSize returns the size of the [[...]] or [=[...]=] that text starts with, or 0.
func longBracketSize(text string) int {
	rest, found := strings.CutPrefix(text, "[")
	inside, opens := strings.CutPrefix(strings.TrimLeft(rest, "="), "[")
	if !found || !opens {
		return 0
	}
	_, after, _ := strings.Cut(inside, "]"+rest[:len(rest)-len(inside)-1]+"]")
	return len(text) - len(after)
}

// A statement is one top-level statement of an entry, or its list of expressions.
type statement struct {
	text    string
	start   int     // its position in the entry
	line    int     // of the entry, from 0
	tokens  []token // with positions in text
	returns bool    // it has a return that would end the entry
}

// split divides source that compiles into its top-level statements. One that
// may return stays joined to all that follow it.
func split(source string) (statements []statement) {
	var (
		tokens  = scan(source)
		open    []string // the blocks and brackets around the token
		first   int      // the token that starts the statement
		line    int
		counted int // how much of source line accounts for
		returns bool
	)
	cut := func(end int) {
		own := slices.Clone(tokens[first:end])
		if first = end; len(own) > 1 && own[len(own)-1].text == ";" {
			own = own[:len(own)-1]
		}
		start := own[0].start
		for i := range own {
			own[i].start -= start
		}
		line, counted = line+strings.Count(source[counted:start], "\n"), start
		statements = append(statements, statement{source[start : start+own[len(own)-1].end()], start, line, own, returns})
	}
	for i, t := range tokens {
		if i > 0 && len(open) == 0 && !returns && (tokens[i-1].text == ";" || mayEnd(tokens[i-1].text) && mayStart(t.text)) {
			cut(i)
		}
		switch top := len(open) - 1; t.text {
		case "do":
			if top >= 0 && (open[top] == "for" || open[top] == "while") {
				open = open[:top]
			}
			open = append(open, t.text)
		case "function", "if", "for", "while", "repeat", "(", "[", "{":
			open = append(open, t.text)
		case "end", "until", ")", "]", "}":
			open = open[:max(top, 0)]
		case "return":
			returns = returns || !slices.Contains(open, "function")
		}
	}
	if len(tokens) > 0 {
		cut(len(tokens))
	}
	return statements
}

func isString(text string) bool { return len(text) > 1 && strings.ContainsAny(text[:1], `"'[`) }

// mayEnd reports whether a statement can end with the token.
func mayEnd(text string) bool {
	return syntax.IsName(text) || syntax.IsDigit(text[0]) || isString(text) ||
		slices.Contains([]string{")", "]", "}", "...", "end", "nil", "true", "false"}, text)
}

// mayStart reports whether the token, after one that mayEnd, starts a new statement.
func mayStart(text string) bool {
	return syntax.IsName(text) || slices.Contains([]string{"local", "function", "if", "for", "while", "repeat", "do", "return"}, text)
}

// mentions reports whether s has any of the words, outside strings and comments.
func (s statement) mentions(words ...string) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return slices.Contains(words, t.text) })
}

// declares returns the names of the locals that s declares.
func (s statement) declares() (names []string) {
	if len(s.tokens) < 2 || s.tokens[0].text != "local" {
		return nil
	}
	if len(s.tokens) > 2 && s.tokens[1].text == "function" {
		return []string{s.tokens[2].text}
	}
	for i := 1; i < len(s.tokens) && (i == 1 || s.tokens[i-1].text == ","); i += 2 {
		names = append(names, s.tokens[i].text)
	}
	return names
}

// calls returns the name of the function, if s is only a call such as a.b:c(...).
func (s statement) calls() string {
	i := 0
	for i+2 < len(s.tokens) && syntax.IsName(s.tokens[i].text) && (s.tokens[i+1].text == "." || s.tokens[i+1].text == ":") {
		i += 2
	}
	if i+1 >= len(s.tokens) || !syntax.IsName(s.tokens[i].text) {
		return ""
	}
	depth := 0
	for j, t := range s.tokens[i+1:] {
		switch t.text {
		case "(", "{":
			depth++
		case ")", "}":
			depth--
		}
		if depth == 0 && i+2+j < len(s.tokens) {
			return ""
		}
	}
	return s.tokens[i].text
}
