package compile

import (
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"simrepl/luabind/internal/number"
)

// constantName is a global that no script can spell. It stands for a constant
// until placeConstants replaces it.
const constantName = "(constant)"

// constant returns an expression for any value, on the line of another node.
func (r *rewriter) constant(value lua.LValue, beside ast.PositionHolder) ast.Expr {
	site := r.newSite(Site{Line: r.lineOf(beside)})
	r.constants[site] = value
	return at(site, &ast.IdentExpr{Value: constantName})
}

// callHelper returns a call that takes the place and site of another expression.
func (r *rewriter) callHelper(helper *lua.LFunction, replaced ast.Expr, args ...ast.Expr) ast.Expr {
	return at(replaced.Line(), &ast.FuncCallExpr{Func: r.constant(helper, replaced), Args: args})
}

// normalizeNumber respells a number, which the compiler would read by Go's rules.
//
//	print(0010, 1e999, 0xffffffffffffffff)
func (r *rewriter) normalizeNumber(e *ast.NumberExpr) ast.Expr {
	x, _ := number.Parse(e.Value) // the scanner checked it
	e.Value = strconv.FormatFloat(x, 'g', -1, 64)
	return r.poolLiteral(e, lua.LNumber(x))
}

// poolLiteral hides all but the first literals of a function from the
// compiler, whose search for each takes time in proportion to their number.
//
//	return {1, 2, 3, ..., 200000}
func (r *rewriter) poolLiteral(e ast.Expr, value lua.LValue) ast.Expr {
	const fitInOperand = 256
	f := &r.function
	if f.literals == nil {
		f.literals = map[lua.LValue]bool{}
	}
	if len(f.literals) < fitInOperand {
		f.literals[value] = true
	}
	if f.literals[value] {
		return e
	}
	return r.constant(value, e)
}

// callConcat replaces "..", which prints numbers as Go does and allocates without bound.
//
//	print("x=" .. 0.1 + 0.2)
func (r *rewriter) callConcat(e *ast.StringConcatOpExpr) ast.Expr {
	operands := concatenated(e)
	oneValue(operands[len(operands)-1])
	return r.callHelper(r.helpers.Concat, e, operands...)
}

// concatenated returns the operands of a .. b .. c.
func concatenated(e ast.Expr) []ast.Expr {
	var operands []ast.Expr
	for {
		pair, ok := e.(*ast.StringConcatOpExpr)
		if !ok {
			return append(operands, e)
		}
		operands = append(operands, pair.Lhs)
		e = pair.Rhs
	}
}

// callModulo replaces "%", which is slow and rounds otherwise than Lua's.
//
//	print(1 % 0.1, 5 % math.huge)
func (r *rewriter) callModulo(e *ast.ArithmeticOpExpr) ast.Expr {
	return r.callHelper(r.helpers.Modulo, e, e.Lhs, oneValue(e.Rhs))
}

// callPower replaces "^", which is inexact except for squares and square roots.
//
//	print(1.01 ^ 1000)
func (r *rewriter) callPower(e *ast.ArithmeticOpExpr) ast.Expr {
	x, baseKnown := literalNumber(e.Lhs)
	y, exponentKnown := literalNumber(e.Rhs)
	switch {
	case y == 2 || y == 0.5:
		return e
	case baseKnown && exponentKnown:
		return r.constant(lua.LNumber(number.Pow(x, y)), e)
	default:
		return r.callHelper(r.helpers.Power, e, e.Lhs, oneValue(e.Rhs))
	}
}

func literalNumber(e ast.Expr) (float64, bool) {
	if literal, ok := e.(*ast.NumberExpr); ok {
		return number.Parse(literal.Value)
	}
	return 0, false
}

// callLength replaces "#", which obeys a table's __len, stops counting at
// lua.MaxArrayIndex, and scans every slot that was ever emptied.
//
//	while #stack > 0 do stack[#stack] = nil end
func (r *rewriter) callLength(e *ast.UnaryLenOpExpr) ast.Expr {
	return r.callHelper(r.helpers.Length, e, oneValue(e.Expr))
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
func foldNot(e *ast.UnaryNotOpExpr) ast.Expr {
	value, known := truth(e.Expr)
	switch {
	case !known:
		return e
	case value:
		return at(e.Line(), &ast.FalseExpr{})
	default:
		return at(e.Line(), &ast.TrueExpr{})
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
func (r *rewriter) numberLateItems(e *ast.TableExpr) ast.Expr {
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
				Operator: "+", Lhs: r.constant(lua.LNumber(items-low), e), Rhs: r.constant(lua.LNumber(low), e),
			})
		}
	}
	if !endsOpen {
		return e
	}
	return r.callHelper(r.helpers.Fill, e, e, r.constant(lua.LNumber(items), e), last.Value)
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
