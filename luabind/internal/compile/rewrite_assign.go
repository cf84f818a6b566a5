package compile

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// hideLocalFromItsValue adds a spare value to "local f = function", which the
// compiler would take for "local function f".
//
//	local f = print; local f = function() f("old") end
func (r *rewriter) hideLocalFromItsValue(s *ast.LocalAssignStmt) {
	if len(s.Names) != 1 || len(s.Exprs) != 1 || r.recursive[s] {
		return
	}
	if _, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
		s.Exprs = append(s.Exprs, at(s.Line(), &ast.NilExpr{}))
	}
}

// assignThroughTemporaries evaluates an assignment into new locals, then stores
// them from right to left as Lua does. The compiler writes a local as soon as
// it has a value, or part of one, and reads a local as late as it can.
//
//	local dx, dy = 3, 4; dx, dy = -dy, dx
//	local x = 5; x = t.missing and 1
func (r *rewriter) assignThroughTemporaries(s *ast.AssignStmt) ast.Stmt {
	var assigned []*Variable
	for _, target := range s.Lhs {
		if v := r.local(target); v != nil {
			assigned = append(assigned, v)
		}
	}
	if r.compilesCorrectly(s, assigned) {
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
		if v := r.local(*part); v == nil || slices.Contains(assigned, v) {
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
func (r *rewriter) local(e ast.Expr) *Variable {
	if ident, ok := e.(*ast.IdentExpr); ok && !r.uses[ident].upvalue {
		return r.uses[ident].Variable
	}
	return nil
}

func (r *rewriter) isCapturedLocal(e ast.Expr) bool {
	v := r.local(e)
	return v != nil && v.captured
}

// compilesCorrectly recognises the common assignments that need no help.
func (r *rewriter) compilesCorrectly(s *ast.AssignStmt, assigned []*Variable) bool {
	fields := 0
	for _, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			fields++
			if !isVariableOrCall(field.Object) || r.isCapturedLocal(field.Key) {
				return false
			}
		}
	}
	switch {
	case fields == len(s.Lhs):
		// A later value could change a captured local before it is stored.
		return !slices.ContainsFunc(s.Rhs[:len(s.Rhs)-1], r.isCapturedLocal)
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
		if v.captured || slices.Contains(assigned[:i], v) || !r.isPlainWithout(s.Rhs[i], assigned[:i]) {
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
func (r *rewriter) isPlainWithout(e ast.Expr, variables []*Variable) bool {
	switch e := e.(type) {
	case *ast.IdentExpr:
		return !slices.Contains(variables, r.local(e))
	case *ast.AttrGetExpr:
		return r.isPlainWithout(e.Object, variables) && r.isPlainWithout(e.Key, variables)
	case *ast.ArithmeticOpExpr:
		return r.isPlainWithout(e.Lhs, variables) && r.isPlainWithout(e.Rhs, variables)
	case *ast.UnaryMinusOpExpr:
		return r.isPlainWithout(e.Expr, variables)
	}
	_, isLiteral := truth(e)
	return isLiteral
}
