// Package syntax parses Lua 5.1 into gopher-lua's tree.
//
// The parser that comes with gopher-lua accepts another language (goto is a
// keyword, "--[=" is an error), has no bound on nesting, cannot tell "local
// function f" from "local f = function", and says only "syntax error". This one
// words its errors as Lua does, adds hints, and resolves names as it goes.
package syntax

import (
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// MaxNesting is how deep blocks and expressions may nest.
const MaxNesting = 200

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
	Stmts []ast.Stmt
	// Uses resolves the names that are not global.
	Uses map[*ast.IdentExpr]Use
	// Recursive holds each "local function", whose name is in scope in its body.
	Recursive map[*ast.LocalAssignStmt]bool
	// Loops describes each loop statement.
	Loops map[ast.Stmt]*Loop
	// Variables lists the locals in order of declaration.
	Variables []*Variable
	// Functions counts the function bodies.
	Functions int
}

// An Error is a fault in the source.
type Error struct {
	Message    string // in Lua's words, without the place
	Hint       string
	Line       int  // where it was noticed
	Culprit    int  // the line to show
	Offset     int  // how far the parser got
	Unfinished bool // more text could mend it
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// Parse parses source. The error is an *Error.
func Parse(source string, mode Mode) (chunk *Chunk, err error) {
	defer Catch(&err)
	p := &parser{scanner: scanner{source: source, line: 1}, mode: mode, function: &function{vararg: true}}
	p.chunk = &Chunk{Uses: map[*ast.IdentExpr]Use{}, Recursive: map[*ast.LocalAssignStmt]bool{}, Loops: map[ast.Stmt]*Loop{}}
	p.next()
	if mode == Expressions {
		p.chunk.Stmts = []ast.Stmt{p.returnValues(1)}
		p.accept(";")
	} else {
		p.chunk.Stmts = p.statements()
	}
	if p.token.kind != endOfSource {
		p.expected(endOfSource)
	}
	return p.chunk, nil
}

// Catch, when deferred, turns a panic with an *Error into a result.
func Catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case *Error:
		*err = caught
	default:
		panic(caught)
	}
}

// A parser descends Lua's grammar. It panics with an *Error.
type parser struct {
	scanner
	token, previous token
	mode            Mode
	chunk           *Chunk
	function        *function
	nesting         int
	statement       token // the first of the latest statement
	suspect         token // opens the first block whose end is indented too little
	elseIf          int   // the line of the latest "else if"
}

func (p *parser) next() { p.previous, p.token = p.token, p.scan() }

func (p *parser) lookahead() token {
	ahead := p.scanner
	return ahead.scan()
}

func (p *parser) accept(kind string) bool {
	if p.token.kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind string) {
	if !p.accept(kind) {
		p.expected(kind)
	}
}

func (p *parser) name() string {
	p.expect(nameToken)
	return p.previous.value
}

// close expects the token that ends what opener began.
func (p *parser) close(kind string, opener token) {
	if p.token.kind != kind {
		p.unclosed(kind, opener)
	}
	if kind == "end" && p.suspect.kind == "" && p.token.line > opener.line && p.isOutdented(p.token, opener) {
		p.suspect = opener
	}
	p.next()
}

// isOutdented reports whether t starts a line that is indented less than opener's.
func (p *parser) isOutdented(t, opener token) bool {
	if p.previous.line == t.line {
		return false
	}
	indent := func(t token) int {
		line := p.source[strings.LastIndexAny(p.source[:t.start], "\r\n")+1 : t.start]
		return len(line) - len(strings.TrimLeft(line, " \t"))
	}
	return indent(t) < indent(opener)
}

func (p *parser) expected(kind string) { panic(p.errorNear("'" + kind + "' expected")) }

func (p *parser) errorNear(problem string) *Error {
	text := p.source[p.token.start:p.token.end]
	if p.token.kind == endOfSource {
		text = endOfSource
	}
	err := p.errorHere(problem + near(text))
	err.Unfinished = p.token.kind == endOfSource
	if err.Unfinished {
		err.Culprit = p.previous.line
	}
	if hint, line := p.hint(problem); hint != "" {
		err.Hint, err.Culprit = hint, line
	}
	return err
}

func (p *parser) errorHere(message string) *Error {
	return &Error{Message: message, Line: p.token.line, Culprit: p.token.line, Offset: p.token.start}
}

func (p *parser) nest() {
	if p.nesting++; p.nesting > MaxNesting {
		panic(p.errorHere(fmt.Sprintf("chunk has too many syntax levels (the limit is %d)", MaxNesting)))
	}
}

// At gives a node its line, and returns it.
func At[Node ast.PositionHolder](line int, node Node) Node {
	node.SetLine(line)
	return node
}
