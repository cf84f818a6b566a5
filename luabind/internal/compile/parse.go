package compile

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"simrepl/luabind/sandbox/syntax"
)

const (
	maxNesting = 200 // of blocks and expressions

	// Past these sizes the compiler would overflow Go's stack or the operand of a jump.
	maxChain     = 10_000 // links of a+b+c, a.b.c or elseif, which nest in the tree
	maxBranches  = 30_000 // in a function
	maxLoopNodes = 40_000
)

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

// A Chunk is a parsed and rewritten source.
type Chunk struct {
	Stmts     []ast.Stmt
	Functions int // how many function bodies it has

	// Starts holds the offset of each top-level statement, up to the first that may return.
	Starts  []int
	Returns bool // there is one that may

	source    *Source
	constants map[int]lua.LValue // by site
}

// Parse parses source. The error is a *syntax.Error.
func Parse(source *Source, mode Mode) (_ *Chunk, err error) {
	defer catch(&err)
	source.sites = []Site{{}} // for nodes that have no line
	p := &parser{
		Chunk:   &Chunk{source: source, constants: map[int]lua.LValue{}},
		scanner: syntax.NewScanner(source.Text), mode: mode, function: &scope{vararg: true},
		uses: map[*ast.IdentExpr]use{}, loops: map[ast.Stmt]*loop{},
	}
	p.next()
	if mode == Expressions {
		p.Stmts = []ast.Stmt{p.returnValues()}
		p.mark(p.Stmts[0], 1)
		p.accept(";")
	} else {
		p.Stmts = p.statements()
	}
	p.expect(syntax.EOF)
	for _, block := range p.blocks {
		for i, stmt := range block {
			block[i] = p.rewrite(stmt)
		}
	}
	return p.Chunk, nil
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
//
// It rewrites each expression as it builds it. Statements wait for the end of
// the source, when it is known which locals are captured.
type parser struct {
	*Chunk
	scanner         syntax.Scanner
	token, previous syntax.Token
	mode            Mode
	function        *scope
	nesting         int
	chain           int // the most links on one path down the statement or expression so far

	blocks [][]ast.Stmt           // each after those inside it
	uses   map[*ast.IdentExpr]use // of the names that are not global
	loops  map[ast.Stmt]*loop

	statement syntax.Token // the first of the latest statement
	suspect   syntax.Token // opens the first block whose end is indented too little
	elseIf    int          // the line of the latest "else if"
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
		before := p.source.Text[:t.Start]
		line := before[strings.LastIndexAny(before, "\r\n")+1:]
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

// beginChain starts to count the links of a statement or expression. Give its result to endChain.
func (p *parser) beginChain() (outer int) {
	outer = p.chain
	p.chain = 0
	return outer
}

func (p *parser) endChain(outer int) { p.chain = max(outer, p.chain) }

// link counts nodes that lie above all that has been parsed since beginChain.
func (p *parser) link(count int) {
	p.chain += count
	if p.chain > maxChain {
		panic(p.errorHere(fmt.Sprintf("a chain of operators, fields or branches is longer than %d", maxChain)))
	}
}
