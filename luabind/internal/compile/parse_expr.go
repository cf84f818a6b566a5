package compile

import (
	"cmp"
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"simrepl/luabind/sandbox/syntax"
)

const unaryPriority = 8

// priorities says how tightly each binary operator binds.
var priorities = map[string]int{
	"or": 1, "and": 2, "<": 3, ">": 3, "<=": 3, ">=": 3, "==": 3, "~=": 3,
	"..": 5, "+": 6, "-": 6, "*": 7, "/": 7, "%": 7, "^": 10,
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
	outer := p.beginChain()
	expr := p.operand()
	for priorities[p.token.Kind] > priority {
		expr = p.binary(expr)
		p.link(1)
	}
	p.endChain(outer)
	p.nesting--
	return expr
}

// binary parses an operator and its right side.
func (p *parser) binary(lhs ast.Expr) ast.Expr {
	operator := p.token.Kind
	priority := priorities[operator]
	switch operator {
	case "..":
		return p.concatenation(lhs)
	case "^":
		priority-- // it groups to the right
	}
	p.next()
	rhs := p.exprAbove(priority)
	switch operator {
	case "and", "or":
		e := &ast.LogicalOpExpr{Operator: operator, Lhs: lhs, Rhs: rhs}
		p.mark(e, p.previous.Line)
		return foldLogical(e)
	case "%":
		return p.callHelper(p.source.Helpers.Modulo, lhs, rhs)
	case "^":
		return p.callPower(lhs, rhs)
	case "+", "-", "*", "/":
		return p.marked(&ast.ArithmeticOpExpr{Operator: operator, Lhs: lhs, Rhs: rhs}, lhs, rhs)
	case ">", ">=": // compiled with their sides exchanged
		return p.marked(&ast.RelationalOpExpr{Operator: operator, Lhs: lhs, Rhs: rhs}, rhs, lhs)
	default:
		return p.marked(&ast.RelationalOpExpr{Operator: operator, Lhs: lhs, Rhs: rhs}, lhs, rhs)
	}
}

// concatenation parses the rest of a .. b .. c. As in Lua, each operand is a level deeper.
func (p *parser) concatenation(first ast.Expr) ast.Expr {
	operands := []ast.Expr{first}
	for p.accept("..") {
		operands = append(operands, p.exprAbove(priorities[".."]))
		p.nesting++
	}
	p.nesting -= len(operands) - 1
	return p.callHelper(p.source.Helpers.Concat, operands...)
}

func (p *parser) operand() ast.Expr {
	first := p.token
	switch {
	case p.accept(syntax.Number):
		return p.numberLiteral(first.Text)
	case p.accept(syntax.String):
		return p.stringLiteral(first.Value)
	case p.accept("nil"):
		return p.marked(&ast.NilExpr{})
	case p.accept("true"):
		return p.marked(&ast.TrueExpr{})
	case p.accept("false"):
		return p.marked(&ast.FalseExpr{})
	case first.Kind == "..." && !p.function.vararg:
		panic(p.errorNear("cannot use '...' outside a vararg function"))
	case p.accept("..."):
		return p.marked(&ast.Comma3Expr{})
	case p.accept("not"):
		return p.marked(foldNot(p.exprAbove(unaryPriority)))
	case p.accept("-"):
		operand := p.exprAbove(unaryPriority)
		return p.marked(&ast.UnaryMinusOpExpr{Expr: operand}, operand)
	case p.accept("#"):
		return p.callHelper(p.source.Helpers.Length, p.exprAbove(unaryPriority))
	case p.accept("function"):
		return p.functionBody(first, nil)
	case first.Kind == "{":
		return p.table()
	default:
		return p.suffixes(p.primary())
	}
}

// primary parses a name, or an expression in parentheses.
func (p *parser) primary() ast.Expr {
	opener := p.token
	if p.accept(syntax.Name) {
		return p.variable(opener.Text)
	}
	if !p.accept("(") {
		panic(p.errorNear("unexpected symbol"))
	}
	expr := oneValue(p.expr())
	p.close(")", opener)
	return expr
}

// suffixes parses any fields and calls after expr.
func (p *parser) suffixes(expr ast.Expr) ast.Expr {
	for {
		switch {
		case p.accept("."):
			expr = p.index(expr, p.key())
		case p.accept("["):
			key := p.expr()
			p.expect("]")
			expr = p.index(expr, key)
		case p.accept(":"):
			expr = p.arguments(&ast.FuncCallExpr{Receiver: expr, Method: p.name()})
		case p.token.Kind == "(" || p.token.Kind == "{" || p.token.Kind == syntax.String:
			expr = p.arguments(&ast.FuncCallExpr{Func: expr})
		default:
			return expr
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
func (p *parser) key() ast.Expr { return p.stringLiteral(p.name()) }

func (p *parser) index(object, key ast.Expr) ast.Expr {
	p.link(1)
	return p.marked(&ast.AttrGetExpr{Object: object, Key: key}, object)
}

func (p *parser) arguments(call *ast.FuncCallExpr) ast.Expr {
	opener := p.token
	switch {
	case opener.Kind == "{":
		call.Args = []ast.Expr{p.table()}
	case p.accept(syntax.String):
		call.Args = []ast.Expr{p.stringLiteral(opener.Value)}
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
	p.link(1)
	p.mark(call, opener.Line, cmp.Or(call.Func, call.Receiver))
	site := p.siteOf(call)
	site.Args = len(call.Args)
	if call.Receiver != nil {
		receiver := site.Operands[0]
		site.Operands = []Name{{Kind: "method", Text: call.Method, Owner: receiver.Text}, receiver}
	}
	return call
}

func (p *parser) table() ast.Expr {
	opener := p.token
	p.next()
	table := &ast.TableExpr{}
	p.mark(table, opener.Line)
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
	cutKeyedValues(table)
	return p.numberLateItems(table)
}

// functionBody parses from the parameters on. Those that it is given come before them.
func (p *parser) functionBody(opener syntax.Token, names []string) ast.Expr {
	p.Functions++
	p.function = &scope{outer: p.function, line: opener.Line}
	parameters := &ast.ParList{Names: names}
	p.expect("(")
	if p.token.Kind != ")" {
		p.parameters(parameters)
	}
	p.expect(")")
	p.declare(parameters.Names...)
	p.function.isMethod = slices.Index(parameters.Names, "self") == 0
	if parameters.HasVargs {
		p.function.vararg = true
		p.declare("arg")
	}
	function := &ast.FunctionExpr{ParList: parameters, Stmts: p.statements()}
	p.leaveScope(0)
	p.close("end", opener)
	p.function = p.function.outer
	p.mark(function, opener.Line)
	return function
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
