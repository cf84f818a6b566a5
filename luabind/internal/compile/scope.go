package compile

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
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
	captured    bool // an inner function uses it
	loop        *loop
}

// A use is one mention of a Variable.
type use struct {
	*Variable
	upvalue bool // from an inner function
}

// A loop records what happens directly in a loop's body.
type loop struct {
	breaks   bool
	captures bool // one of its locals is captured
}

// A scope holds what is known of the function being parsed.
type scope struct {
	outer    *scope
	line     int
	vararg   bool
	locals   []*Variable
	upvalues []*Variable
	loop     *loop

	isMethod        bool // its first parameter is self
	nodes, branches int
	literals        map[lua.LValue]bool
}

func (p *parser) declare(names ...string) {
	f := p.function
	for _, name := range names {
		v := &Variable{Name: name, First: p.previous.Line, Last: len(p.source.Text) + 1, loop: f.loop}
		f.locals = append(f.locals, v)
		p.source.Variables = append(p.source.Variables, v)
		p.checkLimit(f, len(f.locals), maxLocals, "local variables")
	}
}

// leaveScope forgets all but the first count locals of the function.
func (p *parser) leaveScope(count int) {
	for _, v := range p.function.locals[count:] {
		v.Last = p.token.Line
	}
	p.function.locals = p.function.locals[:count]
}

func (p *parser) checkLimit(f *scope, count, limit int, what string) {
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
	ident := &ast.IdentExpr{Value: name}
	p.mark(ident, p.previous.Line)
	for f := p.function; f != nil; f = f.outer {
		for _, v := range slices.Backward(f.locals) {
			if v.Name == name {
				p.uses[ident] = use{Variable: v, upvalue: f != p.function}
				p.capture(v, f)
				return ident
			}
		}
	}
	return ident
}

// capture makes v an upvalue of each function between its owner and here.
func (p *parser) capture(v *Variable, owner *scope) {
	for f := p.function; f != owner && !slices.Contains(f.upvalues, v); f = f.outer {
		f.upvalues = append(f.upvalues, v)
		p.checkLimit(f, len(f.upvalues), maxUpvalues, "upvalues")
		v.captured = true
		if v.loop != nil {
			v.loop.captures = true
		}
	}
}
