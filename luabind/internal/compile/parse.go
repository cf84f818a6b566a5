package compile

import (
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"simrepl/luabind/sandbox/syntax"
)

const maxNesting = 200 // of blocks and expressions

// A Mode says what the source is.
type Mode int

const (
	// Script is an ordinary chunk.
	Script Mode = iota
	// Entry is a chunk whose top-level locals are globals, so that they last.
	Entry
	// Expressions is a list of values for the chunk to return.
	Expressions
)

// A Chunk is a parsed source. Function definitions appear as assignments.
type Chunk struct {
	Stmts     []ast.Stmt
	Functions int // how many function bodies it has

	// Starts holds the offset of each top-level statement, up to the first that may return.
	Starts  []int
	Returns bool // there is one that may

	uses      map[*ast.IdentExpr]use        // of the names that are not global
	recursive map[*ast.LocalAssignStmt]bool // each "local function", whose name is in scope in its body
	loops     map[ast.Stmt]*loop
	variables []*Variable // in order of declaration
}

// Parse parses source. The error is a *syntax.Error.
func Parse(source string, mode Mode) (_ *Chunk, err error) {
	defer catch(&err)
	chunk := &Chunk{
		uses:      map[*ast.IdentExpr]use{},
		recursive: map[*ast.LocalAssignStmt]bool{},
		loops:     map[ast.Stmt]*loop{},
	}
	p := &parser{source: source, scanner: syntax.NewScanner(source), mode: mode, chunk: chunk}
	p.function = &scope{vararg: true}
	p.next()
	if mode == Expressions {
		chunk.Stmts = []ast.Stmt{p.returnValues(1)}
		p.accept(";")
	} else {
		chunk.Stmts = p.statements()
	}
	p.expect(syntax.EOF)
	return chunk, nil
}

// catch, when deferred, turns a panic with an *syntax.Error into a result.
func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case *syntax.Error:
		*err = caught
	default:
		panic(caught)
	}
}

// A parser descends Lua's grammar. It panics with an *syntax.Error.
type parser struct {
	source          string
	scanner         syntax.Scanner
	token, previous syntax.Token
	mode            Mode
	chunk           *Chunk
	function        *scope
	nesting         int
	statement       syntax.Token // the first of the latest statement
	suspect         syntax.Token // opens the first block whose end is indented too little
	elseIf          int          // the line of the latest "else if"
}

func (p *parser) next() {
	p.previous = p.token
	p.token = scan(&p.scanner)
}

func scan(scanner *syntax.Scanner) syntax.Token {
	token, err := scanner.Scan()
	if err != nil {
		panic(err)
	}
	return token
}

func (p *parser) lookahead() syntax.Token {
	ahead := p.scanner
	return scan(&ahead)
}

func (p *parser) accept(kind string) bool {
	if p.token.Kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind string) {
	if !p.accept(kind) {
		panic(p.errorNear("'" + kind + "' expected"))
	}
}

func (p *parser) name() string {
	p.expect(syntax.Name)
	return p.previous.Text
}

// close expects the token that ends what opener began.
func (p *parser) close(kind string, opener syntax.Token) {
	if p.token.Kind != kind {
		p.unclosed(kind, opener)
	}
	if kind == "end" && p.suspect.Kind == "" && p.token.Line > opener.Line && p.isOutdented(p.token, opener) {
		p.suspect = opener
	}
	p.next()
}

// isOutdented reports whether t starts a line that is indented less than opener's.
func (p *parser) isOutdented(t, opener syntax.Token) bool {
	if p.previous.Line == t.Line {
		return false
	}
	indent := func(t syntax.Token) int {
		line := p.source[strings.LastIndexAny(p.source[:t.Start], "\r\n")+1 : t.Start]
		return len(line) - len(strings.TrimLeft(line, " \t"))
	}
	return indent(t) < indent(opener)
}

func (p *parser) errorNear(problem string) *syntax.Error {
	text := p.token.Text
	if p.token.Kind == syntax.EOF {
		text = syntax.EOF
	}
	err := p.errorHere(problem + syntax.Near(text))
	err.Unfinished = p.token.Kind == syntax.EOF
	if err.Unfinished {
		err.Culprit = p.previous.Line
	}
	if hint, line := p.hint(problem); hint != "" {
		err.Hint = hint
		err.Culprit = line
	}
	return err
}

func (p *parser) errorHere(message string) *syntax.Error {
	return &syntax.Error{Message: message, Line: p.token.Line, Culprit: p.token.Line, Offset: p.token.Start}
}

func (p *parser) nest() {
	p.nesting++
	if p.nesting > maxNesting {
		panic(p.errorHere(fmt.Sprintf("chunk has too many syntax levels (the limit is %d)", maxNesting)))
	}
}

// at gives a node its line, and returns it.
func at[Node ast.PositionHolder](line int, node Node) Node {
	node.SetLine(line)
	return node
}
