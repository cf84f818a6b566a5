package compile

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Past these sizes the compiler would overflow Go's stack or the operand of a jump.
const (
	maxDepth     = 10_000 // of the tree, where a+b+c and elseif nest
	maxBranches  = 30_000 // in a function
	maxLoopNodes = 40_000
)

// A rewriter walks a chunk once, and applies the passes to each node after its children.
type rewriter struct {
	*Chunk
	source    *Source
	helpers   *Helpers
	function  function
	constants map[int]lua.LValue // by site
	depth     int
}

// A function holds what is known of the body being rewritten.
type function struct {
	isMethod        bool
	nodes, branches int
	literals        map[lua.LValue]bool
}

func (r *rewriter) exprPasses(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.NumberExpr:
		return r.normalizeNumber(e)
	case *ast.StringExpr:
		return r.poolLiteral(e, lua.LString(e.Value))
	case *ast.StringConcatOpExpr:
		return r.callConcat(e)
	case *ast.ArithmeticOpExpr:
		switch e.Operator {
		case "%":
			return r.callModulo(e)
		case "^":
			return r.callPower(e)
		}
	case *ast.UnaryLenOpExpr:
		return r.callLength(e)
	case *ast.UnaryNotOpExpr:
		return foldNot(e)
	case *ast.LogicalOpExpr:
		return foldLogical(e)
	case *ast.TableExpr:
		cutKeyedValues(e)
		return r.numberLateItems(e)
	}
	return expr
}

func (r *rewriter) stmtPasses(stmt ast.Stmt) ast.Stmt {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		return r.assignThroughTemporaries(s)
	case *ast.LocalAssignStmt:
		r.hideLocalFromItsValue(s)
	case *ast.WhileStmt:
		s.Stmts = padLoop(s, s.Stmts)
		return r.closeAfterBreak(s, s)
	case *ast.RepeatStmt:
		s.Stmts = padLoop(s, s.Stmts)
		return r.closeAfterBreak(s, s)
	case *ast.NumberForStmt:
		r.coerceBounds(s)
		return r.closeAfterBreak(s, s)
	case *ast.GenericForStmt:
		s.Stmts = padLoop(s, s.Stmts)
		return r.closeAfterBreak(s, hoistIterator(s))
	}
	return stmt
}

// enter gives a node its site, and counts it against the limits.
func (r *rewriter) enter(node ast.PositionHolder) {
	r.mark(node)
	r.function.nodes++
	switch node.(type) {
	case *ast.IfStmt, *ast.WhileStmt, *ast.RepeatStmt, *ast.NumberForStmt, *ast.GenericForStmt,
		*ast.LogicalOpExpr, *ast.RelationalOpExpr:
		r.function.branches++
	}
	if r.function.branches > maxBranches {
		r.refuse(node.Line(), fmt.Sprintf("function has more than %d conditions and loops", maxBranches))
	}
	r.depth++
	if r.depth > maxDepth {
		r.refuse(node.Line(), fmt.Sprintf("a chain of operators, fields or branches is longer than %d", maxDepth))
	}
}

func (r *rewriter) block(stmts []ast.Stmt) []ast.Stmt {
	for i, stmt := range stmts {
		r.enter(stmt)
		before := r.function.nodes
		r.stmtChildren(stmt)
		if r.function.nodes-before > maxLoopNodes && r.loops[stmt] != nil {
			r.refuse(stmt.Line(), "control structure too long")
		}
		stmts[i] = r.stmtPasses(stmt)
		r.depth--
	}
	return stmts
}

func (r *rewriter) stmtChildren(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		for _, target := range s.Lhs {
			if _, isName := target.(*ast.IdentExpr); isName {
				r.mark(target)
			} else {
				r.expr(&target)
			}
		}
		r.exprs(s.Rhs)
	case *ast.LocalAssignStmt:
		r.exprs(s.Exprs)
	case *ast.FuncCallStmt:
		r.expr(&s.Expr)
	case *ast.ReturnStmt:
		r.exprs(s.Exprs)
	case *ast.DoBlockStmt:
		r.block(s.Stmts)
	case *ast.IfStmt:
		r.expr(&s.Condition)
		r.block(s.Then)
		r.block(s.Else)
	case *ast.WhileStmt:
		r.expr(&s.Condition)
		r.block(s.Stmts)
	case *ast.RepeatStmt:
		r.block(s.Stmts)
		r.expr(&s.Condition)
	case *ast.NumberForStmt:
		r.expr(&s.Init, &s.Limit, &s.Step)
		r.block(s.Stmts)
	case *ast.GenericForStmt:
		r.exprs(s.Exprs)
		r.block(s.Stmts)
	}
}

func (r *rewriter) exprs(exprs []ast.Expr) {
	for i := range exprs {
		r.expr(&exprs[i])
	}
}

// expr rewrites expressions in place, and skips those that are absent.
func (r *rewriter) expr(places ...*ast.Expr) {
	for _, place := range places {
		if *place != nil {
			r.enter(*place)
			r.exprChildren(*place)
			*place = r.exprPasses(*place)
			r.depth--
		}
	}
}

func (r *rewriter) exprChildren(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		if _, isLocal := r.uses[e]; !isLocal {
			r.source.Globals = append(r.source.Globals, Mention{Name: e.Value, Line: r.lineOf(e)})
		}
	case *ast.AttrGetExpr:
		r.expr(&e.Object, &e.Key)
	case *ast.FuncCallExpr:
		r.expr(&e.Func, &e.Receiver)
		r.exprs(e.Args)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			r.expr(&field.Key, &field.Value)
		}
	case *ast.StringConcatOpExpr:
		// A chain of ".." becomes one call, so its inner links are not nodes of their own.
		r.expr(&e.Lhs)
		if next, ok := e.Rhs.(*ast.StringConcatOpExpr); ok {
			r.exprChildren(next)
		} else {
			r.expr(&e.Rhs)
		}
	case *ast.ArithmeticOpExpr:
		r.expr(&e.Lhs, &e.Rhs)
	case *ast.RelationalOpExpr:
		r.expr(&e.Lhs, &e.Rhs)
	case *ast.LogicalOpExpr:
		r.expr(&e.Lhs, &e.Rhs)
	case *ast.UnaryMinusOpExpr:
		r.expr(&e.Expr)
	case *ast.UnaryNotOpExpr:
		r.expr(&e.Expr)
	case *ast.UnaryLenOpExpr:
		r.expr(&e.Expr)
	case *ast.FunctionExpr:
		outer := r.function
		r.function = function{isMethod: len(e.ParList.Names) > 0 && e.ParList.Names[0] == "self"}
		r.block(e.Stmts)
		r.function = outer
	}
}
