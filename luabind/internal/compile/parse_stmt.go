package compile

import (
	"cmp"

	"github.com/yuin/gopher-lua/ast"

	"simrepl/luabind/sandbox/syntax"
)

func (p *parser) atBlockEnd() bool {
	switch p.token.Kind {
	case "else", "elseif", "end", "until", syntax.EOF:
		return true
	}
	return false
}

// statements parses to the end of a block, and leaves its locals in scope.
func (p *parser) statements() []ast.Stmt {
	p.nest()
	if p.nesting > 1 {
		p.accept(";") // as in "do;", which gopher-lua and later versions of Lua allow
	}
	var stmts []ast.Stmt
	for !p.atBlockEnd() {
		first := p.token
		p.statement = first
		if p.nesting == 1 && !p.Returns {
			p.Starts = append(p.Starts, first.Start)
		}
		before := p.function.nodes
		outer := p.beginChain()
		stmt := p.stmt()
		p.endChain(outer)
		size := p.function.nodes - before
		p.mark(stmt, cmp.Or(stmt.Line(), first.Line))
		if size > maxLoopNodes && p.loops[stmt] != nil {
			p.refuse(stmt.Line(), "control structure too long")
		}
		stmts = append(stmts, stmt)
		p.accept(";")
		if first.Kind == "return" || first.Kind == "break" {
			break
		}
	}
	p.nesting--
	p.blocks = append(p.blocks, stmts)
	return stmts
}

func (p *parser) block() []ast.Stmt {
	count := len(p.function.locals)
	stmts := p.statements()
	p.leaveScope(count)
	return stmts
}

func (p *parser) stmt() ast.Stmt {
	opener := p.token
	switch {
	case p.accept("if"):
		return p.ifStmt(opener)
	case p.accept("do"):
		stmt := &ast.DoBlockStmt{Stmts: p.block()}
		p.close("end", opener)
		return stmt
	case p.accept("while"):
		stmt := &ast.WhileStmt{Condition: p.expr()}
		stmt.Stmts = p.loopBody(stmt, opener)
		return stmt
	case p.accept("for"):
		return p.forStmt(opener)
	case p.accept("repeat"):
		return p.repeatStmt(opener)
	case p.accept("function"):
		return p.functionStmt(opener)
	case p.accept("local"):
		return p.localStmt()
	case p.accept("return"):
		if p.function.outer == nil {
			p.Returns = true
		}
		return p.returnValues()
	case p.accept("break"):
		if p.function.loop == nil {
			err := p.errorNear("no loop to break")
			err.Unfinished = false
			err.Culprit = opener.Line
			panic(err)
		}
		p.function.loop.breaks = true
		return &ast.BreakStmt{}
	default:
		return p.callOrAssignment()
	}
}

func (p *parser) ifStmt(opener syntax.Token) ast.Stmt {
	branch := func() *ast.IfStmt {
		stmt := at(p.previous.Line, &ast.IfStmt{})
		stmt.Condition = p.expr()
		p.expect("then")
		stmt.Then = p.block()
		return stmt
	}
	first := branch()
	last := first
	links := 0
	for p.accept("elseif") {
		next := branch()
		p.mark(next, next.Line())
		links++
		last.Else = []ast.Stmt{next}
		last = next
	}
	if p.accept("else") {
		if p.token.Kind == "if" && p.token.Line == p.previous.Line {
			p.elseIf = p.token.Line
		}
		last.Else = p.block()
	}
	p.link(links) // only now, since the last block lies below them all
	p.close("end", opener)
	return first
}

func (p *parser) forStmt(opener syntax.Token) ast.Stmt {
	names := p.names()
	if len(names) == 1 && p.accept("=") {
		stmt := &ast.NumberForStmt{Name: names[0], Init: p.expr()}
		p.expect(",")
		stmt.Limit = p.expr()
		if p.accept(",") {
			stmt.Step = p.expr()
		}
		stmt.Stmts = p.loopBody(stmt, opener, names...)
		return stmt
	}
	if len(names) == 1 && p.token.Kind != "in" {
		panic(p.errorNear("'=' or 'in' expected"))
	}
	p.expect("in")
	stmt := at(p.token.Line, &ast.GenericForStmt{Names: names})
	stmt.Exprs = p.exprs()
	stmt.Stmts = p.loopBody(stmt, opener, names...)
	return stmt
}

// enterLoop opens the scope of a loop, and returns the function that leaves it.
func (p *parser) enterLoop(stmt ast.Stmt) (leave func()) {
	f := p.function
	outer := f.loop
	count := len(f.locals)
	f.loop = &loop{}
	p.loops[stmt] = f.loop
	return func() {
		f.loop = outer
		p.leaveScope(count)
	}
}

func (p *parser) loopBody(stmt ast.Stmt, opener syntax.Token, names ...string) []ast.Stmt {
	p.expect("do")
	leave := p.enterLoop(stmt)
	p.declare(names...)
	body := p.statements()
	leave()
	p.close("end", opener)
	return body
}

func (p *parser) repeatStmt(opener syntax.Token) ast.Stmt {
	stmt := &ast.RepeatStmt{}
	leave := p.enterLoop(stmt)
	stmt.Stmts = p.statements()
	p.close("until", opener)
	stmt.Condition = p.expr()
	leave()
	return stmt
}

func (p *parser) functionStmt(opener syntax.Token) ast.Stmt {
	var target ast.Expr = p.variable(p.name())
	for p.accept(".") {
		target = p.index(target, p.key())
	}
	var parameters []string
	if p.accept(":") {
		target = p.index(target, p.key())
		parameters = []string{"self"}
	}
	return &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{p.functionBody(opener, parameters)}}
}

func (p *parser) localStmt() ast.Stmt {
	isGlobal := p.mode == Entry && p.nesting == 1
	stmt := &ast.LocalAssignStmt{}
	opener := p.token
	if p.accept("function") {
		stmt.Names = []string{p.name()}
		if !isGlobal {
			p.declare(stmt.Names...)
		}
		stmt.Exprs = []ast.Expr{p.functionBody(opener, nil)}
	} else {
		stmt.Names = p.names()
		if p.accept("=") {
			stmt.Exprs = p.exprs()
		}
		if !isGlobal {
			p.declare(stmt.Names...)
			hideLocalFromItsValue(stmt)
		}
	}
	if !isGlobal {
		return stmt
	}
	globals := &ast.AssignStmt{Rhs: stmt.Exprs}
	for _, name := range stmt.Names {
		globals.Lhs = append(globals.Lhs, p.variable(name))
	}
	return globals
}

func (p *parser) names() []string {
	names := []string{p.name()}
	for p.accept(",") {
		names = append(names, p.name())
	}
	return names
}

func (p *parser) returnValues() ast.Stmt {
	stmt := &ast.ReturnStmt{}
	if !p.atBlockEnd() && p.token.Kind != ";" {
		stmt.Exprs = p.exprs()
	}
	return stmt
}

func (p *parser) callOrAssignment() ast.Stmt {
	stmt := &ast.AssignStmt{}
	for stmt.Lhs == nil || p.accept(",") {
		isName := p.token.Kind == syntax.Name
		primary := p.primary()
		target := p.suffixes(primary)
		_, isCall := target.(*ast.FuncCallExpr)
		switch {
		case target == primary && !isName, isCall && stmt.Lhs != nil:
			panic(p.errorNear("syntax error"))
		case isCall:
			return &ast.FuncCallStmt{Expr: target}
		case target == primary:
			p.function.nodes-- // a store to a name counts as the statement
		}
		stmt.Lhs = append(stmt.Lhs, target)
		p.checkLimit(p.function, len(stmt.Lhs), maxLocals, "variables in assignment")
	}
	p.expect("=")
	stmt.Rhs = p.exprs()
	return stmt
}
