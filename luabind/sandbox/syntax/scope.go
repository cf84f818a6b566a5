package syntax

import (
	"fmt"
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

const (
	maxLocals   = 200
	maxUpvalues = 60
)

// A Variable is a local or a parameter.
type Variable struct {
	Name        string
	First, Last int  // the lines of its scope
	Captured    bool // an inner function uses it
	loop        *Loop
}

// A Use is one mention of a Variable.
type Use struct {
	*Variable
	Upvalue bool // from an inner function
}

// A Loop records what happens directly in a loop's body.
type Loop struct {
	Breaks   bool
	Captures bool // one of its locals is captured
}

// A function is the scope of the body being parsed.
type function struct {
	outer    *function
	line     int
	vararg   bool
	locals   []*Variable
	upvalues []*Variable
	loop     *Loop
}

func (p *parser) declare(names ...string) {
	f := p.function
	for _, name := range names {
		v := &Variable{Name: name, First: p.previous.line, Last: len(p.source) + 1, loop: f.loop}
		f.locals = append(f.locals, v)
		p.chunk.Variables = append(p.chunk.Variables, v)
		p.checkLimit(f, len(f.locals), maxLocals, "local variables")
	}
}

// leaveScope forgets all but the first count locals of the function.
func (p *parser) leaveScope(count int) {
	for _, v := range p.function.locals[count:] {
		v.Last = p.token.line
	}
	p.function.locals = p.function.locals[:count]
}

func (p *parser) checkLimit(f *function, count, limit int, what string) {
	if count <= limit {
		return
	}
	where := "main function"
	if f.outer != nil {
		where = fmt.Sprintf("function at line %d", f.line)
	}
	panic(p.errorHere(fmt.Sprintf("%s has more than %d %s", where, limit, what)))
}

// variable returns a mention of name, resolved in the current scope.
func (p *parser) variable(name string) *ast.IdentExpr {
	ident := At(p.previous.line, &ast.IdentExpr{Value: name})
	for f := p.function; f != nil; f = f.outer {
		for _, v := range slices.Backward(f.locals) {
			if v.Name == name {
				p.chunk.Uses[ident] = Use{v, f != p.function}
				p.capture(v, f)
				return ident
			}
		}
	}
	return ident
}

// capture makes v an upvalue of each function between its owner and here.
func (p *parser) capture(v *Variable, owner *function) {
	for f := p.function; f != owner && !slices.Contains(f.upvalues, v); f = f.outer {
		f.upvalues = append(f.upvalues, v)
		p.checkLimit(f, len(f.upvalues), maxUpvalues, "upvalues")
		v.Captured = true
		if v.loop != nil {
			v.loop.Captures = true
		}
	}
}
