package compile

import (
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"simrepl/luabind/internal/number"
)

// constantName is a global that no script can spell. It stands for a constant
// until patch replaces it.
const constantName = "(constant)"

// constant returns an expression for any value, on the line of another node.
func (p *parser) constant(value lua.LValue, beside ast.PositionHolder) ast.Expr {
	site := p.newSite(Site{Line: p.siteOf(beside).Line})
	p.constants[site] = value
	return at(site, &ast.IdentExpr{Value: constantName})
}

// callHelper returns a call that stands for an operator.
func (p *parser) callHelper(helper *lua.LFunction, operands ...ast.Expr) ast.Expr {
	oneValue(operands[len(operands)-1])
	call := &ast.FuncCallExpr{Args: operands}
	call.Func = p.constant(helper, p.marked(call, operands...))
	return call
}

// numberLiteral respells a number, which the compiler would read by Go's rules.
//
//	print(0010, 1e999, 0xffffffffffffffff)
func (p *parser) numberLiteral(text string) ast.Expr {
	x, _ := number.Parse(text) // the scanner checked it
	return p.poolLiteral(&ast.NumberExpr{Value: strconv.FormatFloat(x, 'g', -1, 64)}, lua.LNumber(x))
}

func (p *parser) stringLiteral(text string) ast.Expr {
	return p.poolLiteral(&ast.StringExpr{Value: text}, lua.LString(text))
}

// poolLiteral hides all but the first literals of a function from the
// compiler, whose search for each takes time in proportion to their number.
//
//	return {1, 2, 3, ..., 200000}
func (p *parser) poolLiteral(e ast.Expr, value lua.LValue) ast.Expr {
	const fitInOperand = 256
	p.mark(e, p.previous.Line)
	f := p.function
	if f.literals == nil {
		f.literals = map[lua.LValue]bool{}
	}
	if len(f.literals) < fitInOperand {
		f.literals[value] = true
	}
	if f.literals[value] {
		return e
	}
	return p.constant(value, e)
}

// callPower replaces "^", which is inexact except for squares and square roots.
//
//	print(1.01 ^ 1000)
func (p *parser) callPower(lhs, rhs ast.Expr) ast.Expr {
	x, baseKnown := literalNumber(lhs)
	y, exponentKnown := literalNumber(rhs)
	switch {
	case y == 2 || y == 0.5:
		return p.marked(&ast.ArithmeticOpExpr{Operator: "^", Lhs: lhs, Rhs: rhs}, lhs, rhs)
	case baseKnown && exponentKnown:
		return p.constant(lua.LNumber(number.Pow(x, y)), rhs)
	default:
		return p.callHelper(p.source.Helpers.Power, lhs, rhs)
	}
}

func literalNumber(e ast.Expr) (float64, bool) {
	if literal, ok := e.(*ast.NumberExpr); ok {
		return number.Parse(literal.Value)
	}
	return 0, false
}

// truth returns the value of e as a condition, if it is a literal.
func truth(e ast.Expr) (value, known bool) {
	switch e.(type) {
	case *ast.NilExpr, *ast.FalseExpr:
		return false, true
	case *ast.TrueExpr, *ast.NumberExpr, *ast.StringExpr:
		return true, true
	}
	return false, false
}

// foldLogical decides "and" or "or" after a literal, so that no expression
// starts with a jump; padLoop says why that matters.
//
//	for _ in pairs(t) do x = false or y end
func foldLogical(e *ast.LogicalOpExpr) ast.Expr {
	value, known := truth(e.Lhs)
	switch {
	case !known:
		return e
	case value == (e.Operator == "or"):
		return e.Lhs
	default:
		return oneValue(e.Rhs)
	}
}

// foldNot decides "not" before a literal, for the same reason as foldLogical.
//
//	for _ in pairs(t) do if not true then f() end end
func foldNot(operand ast.Expr) ast.Expr {
	value, known := truth(operand)
	switch {
	case !known:
		return &ast.UnaryNotOpExpr{Expr: operand}
	case value:
		return &ast.FalseExpr{}
	default:
		return &ast.TrueExpr{}
	}
}

// isMultiple reports whether e gives any number of values at the end of a list.
func isMultiple(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

// cutKeyedValues cuts the value of a keyed field to one result. Otherwise the
// compiler takes a last one for the end of the list.
//
//	t = {10, x = f()}
func cutKeyedValues(e *ast.TableExpr) {
	for _, field := range e.Fields {
		if field.Key != nil {
			oneValue(field.Value)
		}
	}
}

// The compiler stores the items of a table in batches.
const (
	batchSize  = 50
	maxBatches = 511
)

// numberLateItems gives explicit keys to the items from the 50th on. The
// compiler goes wrong if a key or a call comes straight after a full batch, or
// if there are too many batches.
//
//	t = {1, 2, 3, ..., 50, f()}
func (p *parser) numberLateItems(e *ast.TableExpr) ast.Expr {
	if !breaksBatches(e.Fields) {
		return e
	}
	last := e.Fields[len(e.Fields)-1]
	endsOpen := isOpenItem(last)
	if endsOpen {
		e.Fields = e.Fields[:len(e.Fields)-1]
	}
	items := 0
	for _, field := range e.Fields {
		if field.Key != nil {
			continue
		}
		oneValue(field.Value)
		items++
		if items >= batchSize {
			// As a sum, so that the keys need few constants.
			low := items % maxBatches
			field.Key = at(e.Line(), &ast.ArithmeticOpExpr{
				Operator: "+", Lhs: p.constant(lua.LNumber(items-low), e), Rhs: p.constant(lua.LNumber(low), e),
			})
		}
	}
	if !endsOpen {
		return e
	}
	args := []ast.Expr{e, p.constant(lua.LNumber(items), e), last.Value}
	return at(e.Line(), &ast.FuncCallExpr{Func: p.constant(p.source.Helpers.Fill, e), Args: args})
}

// isOpenItem reports whether field, if it comes last, gives any number of items.
func isOpenItem(field *ast.Field) bool { return field.Key == nil && isMultiple(field.Value) }

func breaksBatches(fields []*ast.Field) bool {
	items := 0
	for i, field := range fields {
		isBatched := field.Key == nil && (i < len(fields)-1 || !isOpenItem(field))
		if isBatched {
			items++
		} else if items > 0 && items%batchSize == 0 {
			return true
		}
	}
	return items >= batchSize*maxBatches
}
