package compile

import (
	"github.com/yuin/gopher-lua/ast"
)

// padLoop makes sure that a loop's body does not start with a jump. The
// compiler shortens a jump to a jump, and misreads one that it has already placed.
//
//	for _ in pairs({1}) do if false then f() end end print("after")
func padLoop(loop ast.Stmt, body []ast.Stmt) []ast.Stmt {
	if startsWithWork(body) {
		return body
	}
	pad := at(loop.Line(), &ast.LocalAssignStmt{Names: []string{"(pad)"}})
	return append([]ast.Stmt{&ast.DoBlockStmt{Stmts: []ast.Stmt{pad}}}, body...)
}

// startsWithWork reports whether the first instruction of stmts is surely not a jump.
func startsWithWork(stmts []ast.Stmt) bool {
	if len(stmts) == 0 {
		return false
	}
	var isLiteral bool
	switch s := stmts[0].(type) {
	case *ast.BreakStmt:
		return false
	case *ast.DoBlockStmt:
		return startsWithWork(s.Stmts)
	case *ast.IfStmt:
		_, isLiteral = truth(s.Condition)
	case *ast.WhileStmt:
		_, isLiteral = truth(s.Condition)
	}
	return !isLiteral
}

// closeAfterBreak puts a loop in a block that closes upvalues as it ends, since
// "break" closes only some. The closure that makes it do so is never created.
// Stmt is the loop as earlier passes left it.
//
//	for i = 1, 3 do do local v = i; f = function() return v end; break end end
func (r *rewriter) closeAfterBreak(loop, stmt ast.Stmt) ast.Stmt {
	if facts := r.loops[loop]; !facts.breaks || !facts.captures {
		return stmt
	}
	const name = "(anchor)"
	capture := &ast.FunctionExpr{
		ParList: &ast.ParList{},
		Stmts:   []ast.Stmt{&ast.ReturnStmt{Exprs: []ast.Expr{&ast.IdentExpr{Value: name}}}},
	}
	return at(loop.Line(), &ast.DoBlockStmt{Stmts: []ast.Stmt{
		at(loop.Line(), &ast.LocalAssignStmt{Names: []string{name}}),
		&ast.IfStmt{Condition: &ast.FalseExpr{}, Then: []ast.Stmt{&ast.ReturnStmt{Exprs: []ast.Expr{capture}}}},
		stmt,
	}})
}

// hoistIterator evaluates the three values of a generic "for" before the loop,
// unless they come from one call of a named function. The compiler leaves the
// missing ones stale, and lets a call's result be overwritten by its arguments.
//
//	for k in next, t do end
//	for k in iterators()(t) do end
func hoistIterator(s *ast.GenericForStmt) ast.Stmt {
	call, isCall := s.Exprs[0].(*ast.FuncCallExpr)
	if isCall && len(s.Exprs) == 1 && !call.AdjustRet && (isPath(call.Func) || isPath(call.Receiver)) {
		return s
	}
	values := at(s.Line(), &ast.LocalAssignStmt{Names: []string{"(iterator)", "(state)", "(control)"}, Exprs: s.Exprs})
	s.Exprs = nil
	for _, name := range values.Names {
		s.Exprs = append(s.Exprs, at(s.Line(), &ast.IdentExpr{Value: name}))
	}
	return at(s.Line(), &ast.DoBlockStmt{Stmts: []ast.Stmt{values, s}})
}

// isPath reports whether e is a name followed by any number of fields.
func isPath(e ast.Expr) bool {
	if field, ok := e.(*ast.AttrGetExpr); ok {
		return isPath(field.Object)
	}
	_, ok := e.(*ast.IdentExpr)
	return ok
}

// coerceBounds subtracts 0 from the bounds of a numeric "for" that might be
// strings, which the loop would refuse.
//
//	for i = 1, io.read() do end
func (r *rewriter) coerceBounds(s *ast.NumberForStmt) {
	coerce := func(bound *ast.Expr, role string) {
		switch (*bound).(type) {
		case nil, *ast.NumberExpr, *ast.ArithmeticOpExpr, *ast.UnaryMinusOpExpr:
			return
		}
		site := r.newSite(Site{Line: r.lineOf(s), Operands: []Name{{Kind: "for", Text: role}}})
		zero := at(site, &ast.NumberExpr{Value: "0"})
		*bound = at(site, &ast.ArithmeticOpExpr{Operator: "-", Lhs: *bound, Rhs: zero})
	}
	coerce(&s.Init, "initial value")
	coerce(&s.Limit, "limit")
	coerce(&s.Step, "step")
}
