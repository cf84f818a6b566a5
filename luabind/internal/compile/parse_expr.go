package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"simrepl/luabind/sandbox/syntax"
)

const unaryPriority = 8

// priorities returns how tightly a binary operator binds on each side, or zeros.
func priorities(operator string) (left, right int) {
	switch operator {
	case "or":
		return 1, 1
	case "and":
		return 2, 2
	case "<", ">", "<=", ">=", "==", "~=":
		return 3, 3
	case "..":
		return 5, 4
	case "+", "-":
		return 6, 6
	case "*", "/", "%":
		return 7, 7
	case "^":
		return 10, 9
	}
	return 0, 0
}

func binary(operator string, lhs, rhs ast.Expr) ast.Expr {
	switch operator {
	case "and", "or":
		return &ast.LogicalOpExpr{Operator: operator, Lhs: lhs, Rhs: rhs}
	case "..":
		return &ast.StringConcatOpExpr{Lhs: lhs, Rhs: rhs}
	case "+", "-", "*", "/", "%", "^":
		return &ast.ArithmeticOpExpr{Operator: operator, Lhs: lhs, Rhs: rhs}
	default:
		return &ast.RelationalOpExpr{Operator: operator, Lhs: lhs, Rhs: rhs}
	}
}

func (p *parser) exprs() []ast.Expr {
	exprs := []ast.Expr{p.expr()}
	for p.accept(",") {
		exprs = append(exprs, p.expr())
	}
	return exprs
}

func (p *parser) expr() ast.Expr { return p.exprAbove(0) }

// exprAbove parses an expression whose operators bind tighter than priority.
func (p *parser) exprAbove(priority int) ast.Expr {
	p.nest()
	expr := p.operand()
	for {
		operator := p.token.Kind
		left, right := priorities(operator)
		if left <= priority {
			p.nesting--
			return expr
		}
		p.next()
		expr = binary(operator, expr, p.exprAbove(right))
		expr.SetLine(p.previous.Line)
	}
}

func (p *parser) operand() ast.Expr {
	var expr ast.Expr
	first := p.token
	switch {
	case first.Kind == syntax.Name:
		expr, _ = p.suffixed()
		return expr
	case p.accept(syntax.Number):
		expr = &ast.NumberExpr{Value: first.Text}
	case p.accept(syntax.String):
		expr = &ast.StringExpr{Value: first.Value}
	case p.accept("nil"):
		expr = &ast.NilExpr{}
	case p.accept("true"):
		expr = &ast.TrueExpr{}
	case p.accept("false"):
		expr = &ast.FalseExpr{}
	case first.Kind == "..." && !p.function.vararg:
		panic(p.errorNear("cannot use '...' outside a vararg function"))
	case p.accept("..."):
		expr = &ast.Comma3Expr{}
	case p.accept("not"):
		expr = &ast.UnaryNotOpExpr{Expr: p.exprAbove(unaryPriority)}
	case p.accept("-"):
		expr = &ast.UnaryMinusOpExpr{Expr: p.exprAbove(unaryPriority)}
	case p.accept("#"):
		expr = &ast.UnaryLenOpExpr{Expr: p.exprAbove(unaryPriority)}
	case p.accept("function"):
		return p.functionBody(first, nil)
	case first.Kind == "{":
		return p.table()
	default:
		expr, _ = p.suffixed()
		return expr
	}
	return at(p.previous.Line, expr)
}

// A form says which statement an expression can begin.
type form int

const (
	valueForm form = iota // none
	placeForm             // an assignment
	callForm
)

// suffixed parses a name or parentheses, and any fields and calls after it.
func (p *parser) suffixed() (expr ast.Expr, form form) {
	opener := p.token
	switch {
	case p.accept(syntax.Name):
		expr = p.variable(opener.Text)
		form = placeForm
	case p.accept("("):
		expr = oneValue(p.expr())
		p.close(")", opener)
	default:
		panic(p.errorNear("unexpected symbol"))
	}
	for {
		switch {
		case p.accept("."):
			expr = p.field(expr)
			form = placeForm
		case p.accept("["):
			key := p.expr()
			p.expect("]")
			expr = at(p.previous.Line, &ast.AttrGetExpr{Object: expr, Key: key})
			form = placeForm
		case p.accept(":"):
			expr = p.arguments(&ast.FuncCallExpr{Receiver: expr, Method: p.name()})
			form = callForm
		case p.token.Kind == "(" || p.token.Kind == "{" || p.token.Kind == syntax.String:
			expr = p.arguments(&ast.FuncCallExpr{Func: expr})
			form = callForm
		default:
			return expr, form
		}
	}
}

// oneValue cuts a call or "..." to its first value, as parentheses do.
func oneValue(expr ast.Expr) ast.Expr {
	switch expr := expr.(type) {
	case *ast.FuncCallExpr:
		expr.AdjustRet = true
	case *ast.Comma3Expr:
		expr.AdjustRet = true
	}
	return expr
}

// key parses a name that stands for a string.
func (p *parser) key() ast.Expr {
	name := p.name()
	return at(p.previous.Line, &ast.StringExpr{Value: name})
}

func (p *parser) field(object ast.Expr) ast.Expr {
	key := p.key()
	return at(key.Line(), &ast.AttrGetExpr{Object: object, Key: key})
}

func (p *parser) arguments(call *ast.FuncCallExpr) ast.Expr {
	opener := p.token
	switch {
	case opener.Kind == "{":
		call.Args = []ast.Expr{p.table()}
	case p.accept(syntax.String):
		call.Args = []ast.Expr{at(opener.Line, &ast.StringExpr{Value: opener.Value})}
	case opener.Kind != "(":
		panic(p.errorNear("function arguments expected"))
	case opener.Line != p.previous.Line:
		panic(p.errorNear("ambiguous syntax (function call x new statement)"))
	default:
		p.next()
		if p.token.Kind != ")" {
			call.Args = p.exprs()
		}
		p.close(")", opener)
	}
	return at(opener.Line, call)
}

func (p *parser) table() ast.Expr {
	opener := p.token
	p.next()
	table := at(opener.Line, &ast.TableExpr{})
	for p.token.Kind != "}" {
		field := &ast.Field{}
		if p.accept("[") {
			field.Key = p.expr()
			p.expect("]")
			p.expect("=")
		} else if p.token.Kind == syntax.Name && p.lookahead().Kind == "=" {
			field.Key = p.key()
			p.expect("=")
		}
		field.Value = p.expr()
		table.Fields = append(table.Fields, field)
		if !p.accept(",") && !p.accept(";") {
			break
		}
	}
	p.close("}", opener)
	return table
}

// functionBody parses from the parameters on. Those that it is given come before them.
func (p *parser) functionBody(opener syntax.Token, names []string) ast.Expr {
	p.chunk.Functions++
	p.function = &scope{outer: p.function, line: opener.Line}
	parameters := &ast.ParList{Names: names}
	p.expect("(")
	if p.token.Kind != ")" {
		p.parameters(parameters)
	}
	p.expect(")")
	p.declare(parameters.Names...)
	if parameters.HasVargs {
		p.function.vararg = true
		p.declare("arg")
	}
	body := p.statements()
	p.leaveScope(0)
	p.close("end", opener)
	p.function = p.function.outer
	return at(opener.Line, &ast.FunctionExpr{ParList: parameters, Stmts: body})
}

func (p *parser) parameters(list *ast.ParList) {
	for p.token.Kind == syntax.Name {
		list.Names = append(list.Names, p.name())
		if !p.accept(",") {
			return
		}
	}
	if !p.accept("...") {
		panic(p.errorNear("<name> or '...' expected"))
	}
	list.HasVargs = true
}
