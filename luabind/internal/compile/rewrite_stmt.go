package compile

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// rewrite applies the passes for statements.
func (p *parser) rewrite(stmt ast.Stmt) ast.Stmt {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		return p.assignThroughTemporaries(s)
	case *ast.WhileStmt:
		s.Stmts = padLoop(s, s.Stmts)
		return p.closeAfterBreak(s, s)
	case *ast.RepeatStmt:
		s.Stmts = padLoop(s, s.Stmts)
		return p.closeAfterBreak(s, s)
	case *ast.NumberForStmt:
		p.coerceBounds(s)
		return p.closeAfterBreak(s, s)
	case *ast.GenericForStmt:
		s.Stmts = padLoop(s, s.Stmts)
		return p.closeAfterBreak(s, hoistIterator(s))
	}
	return stmt
}

// hideLocalFromItsValue adds a spare value to "local f = function", which the
// compiler would take for "local function f".
//
//	local f = print; local f = function() f("old") end
func hideLocalFromItsValue(s *ast.LocalAssignStmt) {
	if len(s.Names) != 1 || len(s.Exprs) != 1 {
		return
	}
	if function, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
		s.Exprs = append(s.Exprs, at(function.Line(), &ast.NilExpr{}))
	}
}

// assignThroughTemporaries evaluates an assignment into new locals, then stores
// them from right to left as Lua does. The compiler writes a local as soon as
// it has a value, or part of one, and reads a local as late as it can.
//
//	local dx, dy = 3, 4; dx, dy = -dy, dx
//	local x = 5; x = t.missing and 1
func (p *parser) assignThroughTemporaries(s *ast.AssignStmt) ast.Stmt {
	var assigned []*Variable
	for _, target := range s.Lhs {
		if v := p.local(target); v != nil {
			assigned = append(assigned, v)
		}
	}
	if p.compilesCorrectly(s, assigned) {
		return s
	}
	temporaries := at(s.Line(), &ast.LocalAssignStmt{})
	temporary := func() ast.Expr {
		name := "(temporary " + strconv.Itoa(len(temporaries.Names)) + ")"
		temporaries.Names = append(temporaries.Names, name)
		return at(s.Line(), &ast.IdentExpr{Value: name})
	}
	// Lua too leaves a local in its place, unless the statement assigns to it.
	save := func(part *ast.Expr) {
		if v := p.local(*part); v == nil || slices.Contains(assigned, v) {
			temporaries.Exprs = append(temporaries.Exprs, oneValue(*part))
			*part = temporary()
		}
	}
	for _, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			save(&field.Object)
			if _, isLiteral := truth(field.Key); !isLiteral {
				save(&field.Key)
			}
		}
	}
	temporaries.Exprs = append(temporaries.Exprs, s.Rhs...)
	stmts := make([]ast.Stmt, len(s.Lhs)+1)
	stmts[0] = temporaries
	for i, target := range s.Lhs {
		store := &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{temporary()}}
		stmts[len(s.Lhs)-i] = at(s.Line(), store)
	}
	return at(s.Line(), &ast.DoBlockStmt{Stmts: stmts})
}

// local returns the variable that e names, if it lives in a register of this function.
func (p *parser) local(e ast.Expr) *Variable {
	if ident, ok := e.(*ast.IdentExpr); ok && !p.uses[ident].upvalue {
		return p.uses[ident].Variable
	}
	return nil
}

func (p *parser) isCapturedLocal(e ast.Expr) bool {
	v := p.local(e)
	return v != nil && v.captured
}

// compilesCorrectly recognises the common assignments that need no help.
func (p *parser) compilesCorrectly(s *ast.AssignStmt, assigned []*Variable) bool {
	fields := 0
	for _, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			fields++
			if !isVariableOrCall(field.Object) || p.isCapturedLocal(field.Key) {
				return false
			}
		}
	}
	switch {
	case fields == len(s.Lhs):
		// A later value could change a captured local before it is stored.
		return !slices.ContainsFunc(s.Rhs[:len(s.Rhs)-1], p.isCapturedLocal)
	case fields > 0:
		return false
	case len(assigned) == 0, len(s.Rhs) == 1 && isMultiple(s.Rhs[0]):
		return true
	case len(assigned) != len(s.Lhs) || len(assigned) != len(s.Rhs):
		return false
	case len(assigned) == 1:
		return writesOnce(s.Rhs[0])
	}
	for i, v := range assigned {
		if v.captured || slices.Contains(assigned[:i], v) || !p.isPlainWithout(s.Rhs[i], assigned[:i]) {
			return false
		}
	}
	return true
}

func isVariableOrCall(e ast.Expr) bool {
	switch e.(type) {
	case *ast.IdentExpr, *ast.AttrGetExpr, *ast.FuncCallExpr:
		return true
	}
	return false
}

// writesOnce reports whether e can be compiled straight into a local: its last
// act, on every path, is to write the result there.
func writesOnce(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncCallExpr, *ast.Comma3Expr:
		return false
	case *ast.LogicalOpExpr:
		_, left := e.Lhs.(*ast.LogicalOpExpr)
		_, right := e.Rhs.(*ast.LogicalOpExpr)
		return e.Operator == "or" && !left && !right
	}
	return true
}

// isPlainWithout reports whether e is made of literals, names, fields and
// arithmetic, and reads none of the variables.
func (p *parser) isPlainWithout(e ast.Expr, variables []*Variable) bool {
	switch e := e.(type) {
	case *ast.IdentExpr:
		return !slices.Contains(variables, p.local(e))
	case *ast.AttrGetExpr:
		return p.isPlainWithout(e.Object, variables) && p.isPlainWithout(e.Key, variables)
	case *ast.ArithmeticOpExpr:
		return p.isPlainWithout(e.Lhs, variables) && p.isPlainWithout(e.Rhs, variables)
	case *ast.UnaryMinusOpExpr:
		return p.isPlainWithout(e.Expr, variables)
	}
	_, isLiteral := truth(e)
	return isLiteral
}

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
func (p *parser) closeAfterBreak(loop, stmt ast.Stmt) ast.Stmt {
	if facts := p.loops[loop]; !facts.breaks || !facts.captures {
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
func (p *parser) coerceBounds(s *ast.NumberForStmt) {
	coerce := func(bound *ast.Expr, role string) {
		switch (*bound).(type) {
		case nil, *ast.NumberExpr, *ast.ArithmeticOpExpr, *ast.UnaryMinusOpExpr:
			return
		}
		site := p.newSite(Site{Line: p.siteOf(s).Line, Operands: []Name{{Kind: "for", Text: role}}})
		zero := at(site, &ast.NumberExpr{Value: "0"})
		*bound = at(site, &ast.ArithmeticOpExpr{Operator: "-", Lhs: *bound, Rhs: zero})
	}
	coerce(&s.Init, "initial value")
	coerce(&s.Limit, "limit")
	coerce(&s.Step, "step")
}
