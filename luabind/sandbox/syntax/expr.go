package syntax

import "github.com/yuin/gopher-lua/ast"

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
		operator := p.token.kind
		left, right := priorities(operator)
		if left <= priority {
			p.nesting--
			return expr
		}
		p.next()
		expr = binary(operator, expr, p.exprAbove(right))
		expr.SetLine(p.previous.line)
	}
}

func (p *parser) operand() ast.Expr {
	var expr ast.Expr
	switch first := p.token; {
	case first.kind == nameToken:
		expr, _ = p.suffixed()
		return expr
	case p.accept(numberToken):
		expr = &ast.NumberExpr{Value: first.value}
	case p.accept(stringToken):
		expr = &ast.StringExpr{Value: first.value}
	case p.accept("nil"):
		expr = &ast.NilExpr{}
	case p.accept("true"):
		expr = &ast.TrueExpr{}
	case p.accept("false"):
		expr = &ast.FalseExpr{}
	case first.kind == "..." && !p.function.vararg:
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
	case first.kind == "{":
		return p.table()
	default:
		expr, _ = p.suffixed()
		return expr
	}
	return At(p.previous.line, expr)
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
	switch opener := p.token; {
	case p.accept(nameToken):
		expr, form = p.variable(opener.value), placeForm
	case p.accept("("):
		expr = OneValue(p.expr())
		p.close(")", opener)
	default:
		panic(p.errorNear("unexpected symbol"))
	}
	for {
		switch {
		case p.accept("."):
			expr, form = p.field(expr), placeForm
		case p.accept("["):
			key := p.expr()
			p.expect("]")
			expr, form = At(p.previous.line, &ast.AttrGetExpr{Object: expr, Key: key}), placeForm
		case p.accept(":"):
			expr, form = p.arguments(&ast.FuncCallExpr{Receiver: expr, Method: p.name()}), callForm
		case p.token.kind == "(" || p.token.kind == "{" || p.token.kind == stringToken:
			expr, form = p.arguments(&ast.FuncCallExpr{Func: expr}), callForm
		default:
			return expr, form
		}
	}
}

// OneValue cuts a call or "..." to its first value, as parentheses do.
func OneValue(expr ast.Expr) ast.Expr {
	switch expr := expr.(type) {
	case *ast.FuncCallExpr:
		expr.AdjustRet = true
	case *ast.Comma3Expr:
		expr.AdjustRet = true
	}
	return expr
}

func (p *parser) field(object ast.Expr) ast.Expr {
	key := &ast.StringExpr{Value: p.name()}
	return At(p.previous.line, &ast.AttrGetExpr{Object: object, Key: At(p.previous.line, key)})
}

func (p *parser) arguments(call *ast.FuncCallExpr) ast.Expr {
	opener := p.token
	switch {
	case opener.kind == "{":
		call.Args = []ast.Expr{p.table()}
	case p.accept(stringToken):
		call.Args = []ast.Expr{At(opener.line, &ast.StringExpr{Value: opener.value})}
	case opener.kind != "(":
		panic(p.errorNear("function arguments expected"))
	case opener.line != p.previous.line:
		panic(p.errorNear("ambiguous syntax (function call x new statement)"))
	default:
		if p.next(); p.token.kind != ")" {
			call.Args = p.exprs()
		}
		p.close(")", opener)
	}
	return At(opener.line, call)
}

func (p *parser) table() ast.Expr {
	opener := p.token
	p.next()
	table := At(opener.line, &ast.TableExpr{})
	for more := true; more && p.token.kind != "}"; more = p.accept(",") || p.accept(";") {
		field := &ast.Field{}
		if p.accept("[") {
			field.Key = p.expr()
			p.expect("]")
			p.expect("=")
		} else if p.token.kind == nameToken && p.lookahead().kind == "=" {
			field.Key = At(p.token.line, &ast.StringExpr{Value: p.token.value})
			p.next()
			p.next()
		}
		field.Value = p.expr()
		table.Fields = append(table.Fields, field)
	}
	p.close("}", opener)
	return table
}

func (p *parser) functionBody(opener token, parameters []string) ast.Expr {
	p.chunk.Functions++
	f := &function{outer: p.function, line: opener.line}
	p.function = f
	p.expect("(")
	for more := p.token.kind != ")"; more; more = !f.vararg && p.accept(",") {
		if p.token.kind == nameToken {
			parameters = append(parameters, p.name())
		} else if f.vararg = p.accept("..."); !f.vararg {
			panic(p.errorNear("<name> or '...' expected"))
		}
	}
	p.expect(")")
	p.declare(parameters...)
	if f.vararg {
		p.declare("arg")
	}
	body := p.statements()
	p.leaveScope(0)
	p.close("end", opener)
	p.function = f.outer
	return At(opener.line, &ast.FunctionExpr{ParList: &ast.ParList{Names: parameters, HasVargs: f.vararg}, Stmts: body})
}
