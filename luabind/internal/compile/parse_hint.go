package compile

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"simrepl/luabind/sandbox/syntax"
	"simrepl/sim/spell"
)

const (
	noGoto  = "Lua 5.1 has no goto or labels; use 'break', 'return' or an 'if'"
	noColon = "Lua's blocks have no colon: write 'if x then ... end', 'while x do ... end', 'for i = 1, n do ... end'"
)

// foreignSymbols lists operators that Lua lacks. The first that fits is taken.
var foreignSymbols = []struct{ symbols, hint string }{
	{"!=", "Lua writes 'not equal' as ~="},
	{"<>", "Lua writes 'not equal' as ~="},
	{"===", "Lua writes 'equal' as =="},
	{"+=", "Lua has no +=; write x = x + 1"},
	{"++", "Lua has no ++; write x = x + 1"},
	{"-=", "Lua has no -=; write x = x - 1"},
	{"*=", "Lua has no *=; write x = x * 2"},
	{"/=", "Lua has no /=; write x = x / 2"},
	{"%=", "Lua has no %=; write x = x % 2"},
	{"..=", "Lua has no ..=; write s = s .. t"},
	{"//", "Lua 5.1 has no //; write math.floor(a / b) to divide, or -- to start a comment"},
	{"/*", "a long comment is written --[[ like this ]]"},
	{"**", "Lua writes a power as a ^ b"},
	{"&&", "Lua writes && as 'and'"},
	{"||", "Lua writes || as 'or'"},
	{"!", "Lua writes ! as 'not'"},
	{"::", noGoto},
	{"=>", "Lua writes 'greater or equal' as >="},
	{"=<", "Lua writes 'less or equal' as <="},
}

// unclosed reports that what opener began does not end where it should.
func (p *parser) unclosed(closer string, opener syntax.Token) {
	problem := "'" + closer + "' expected"
	if opener.Line != p.token.Line {
		problem += fmt.Sprintf(" (to close '%s' at line %d)", opener.Kind, opener.Line)
	}
	err := p.errorNear(problem)
	switch {
	case err.Hint != "":
	case closer == "end" && p.elseIf >= opener.Line:
		err.Culprit = p.elseIf
		err.Hint = fmt.Sprintf("'else if' at line %d needs an 'end' of its own; did you mean 'elseif'?", p.elseIf)
	case closer == "end" || err.Unfinished:
		if closer == "end" && p.suspect.Start > opener.Start {
			opener = p.suspect
		}
		err.Culprit = opener.Line
		err.Hint = fmt.Sprintf("the '%s' at line %d seems to have no '%s'", opener.Kind, opener.Line, closer)
	case closer != "until":
		err.Hint = fmt.Sprintf("is a comma, an operator such as .., or the '%s' missing before this?", closer)
	}
	panic(err)
}

// hint guesses what the author meant, mostly from the habits of other
// languages. It returns the line that the guess is about.
func (p *parser) hint(problem string) (hint string, line int) {
	if hint := p.symbolHint(); hint != "" {
		return hint, p.token.Line
	}
	if hint := p.wordHint(); hint != "" {
		return hint, p.statement.Line
	}
	for _, line := range []int{p.statement.Line, p.token.Line} {
		if isPythonHeader(syntax.Line(p.source.Text, line)) {
			return noColon, line
		}
	}
	return p.contextHint(problem), p.token.Line
}

// symbolHint knows symbols that Lua lacks. The parser may have stopped at either
// character of an operator.
func (p *parser) symbolHint() string {
	rest := p.source.Text[p.token.Start:]
	both := rest
	if p.previous.End() == p.token.Start {
		both = p.source.Text[p.previous.Start:]
	}
	for _, habit := range foreignSymbols {
		if strings.HasPrefix(rest, habit.symbols) || strings.HasPrefix(both, habit.symbols) {
			return habit.hint
		}
	}
	switch r, _ := utf8.DecodeRuneInString(p.token.Kind); {
	case strings.ContainsRune("“”‘’", r):
		return `use straight quotes, " or '`
	case r == utf8.RuneError || r == 0:
		return "is this a text file, saved as UTF-8?"
	case r >= utf8.RuneSelf:
		return fmt.Sprintf("the character %U may appear only in a string or comment; retype it", r)
	}
	return ""
}

// wordHint knows words that look like the start of a statement, and are not.
func (p *parser) wordHint() string {
	if p.statement.Kind != syntax.Name {
		return ""
	}
	word := p.statement.Text
	switch word {
	case "elif", "elsif":
		return "Lua spells it 'elseif'"
	case "goto":
		return noGoto
	}
	if p.previous != p.statement {
		return ""
	}
	switch word {
	case "def", "func", "fn":
		return "Lua defines a function with 'function name(a, b) ... end'"
	case "continue":
		return "Lua has no 'continue'; put the rest of the loop's body in an 'if'"
	case "pass":
		return "Lua has no 'pass'; a block may be empty"
	case "import", "from":
		return `Lua loads a module with 'local name = require "name"'`
	case "var", "let", "const", "int", "float":
		return "Lua declares a variable with 'local'"
	case "print":
		return "a call needs parentheses: print(x)"
	}
	keywords := strings.Fields("function local return while repeat until elseif else end break for if")
	if near := spell.Nearest(word, keywords); near != "" {
		return fmt.Sprintf("did you mean '%s'?", near)
	}
	return ""
}

func isPythonHeader(line string) bool {
	words := strings.Fields(line)
	if len(words) == 0 || !strings.HasSuffix(words[len(words)-1], ":") {
		return false
	}
	keyword := strings.TrimSuffix(words[0], ":")
	return slices.Contains([]string{"if", "elseif", "else", "for", "while", "function"}, keyword)
}

// contextHint knows tokens that are Lua's own, but out of place.
func (p *parser) contextHint(problem string) string {
	kind := p.token.Kind
	wantsBlock := problem == "'then' expected" || problem == "'do' expected"
	wantsName := problem == "'<name>' expected"
	switch {
	case wantsBlock && kind == "=":
		return "compare with ==; a single = assigns"
	case wantsBlock && kind == "{":
		return "Lua's blocks end with 'end', and have no braces"
	case kind == "#" && p.previous.Line < p.token.Line:
		return "a comment starts with --"
	case kind == "[" && problem == "unexpected symbol":
		return "a list is written with braces: {1, 2, 3}"
	case kind == ":" && strings.HasPrefix(problem, "'}'"),
		wantsName && p.previous.Kind == ":" && !syntax.IsKeyword(kind):
		return "a table's field is written name = value"
	case wantsName && syntax.IsKeyword(kind):
		return fmt.Sprintf("'%s' is a keyword, so it cannot be a name", kind)
	case problem == "function arguments expected":
		return "a colon is for calling a method, as in w:step(); read a field with a dot"
	case problem == "'=' expected" && kind == "==":
		return "assign with a single ="
	case problem == "'<eof>' expected" && kind == "end":
		return "this 'end' closes nothing"
	case !p.atBlockEnd() && (strings.HasPrefix(problem, "'end'") || strings.HasPrefix(problem, "'<eof>'")):
		return "'return' and 'break' must come last in their block"
	}
	return ""
}
