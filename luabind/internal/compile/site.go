package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// A Site is the node of the tree that an instruction came from.
//
// The compiler carries only a line number from node to instruction. So each
// node is given the index of its Site for a line, and the true lines are put
// back afterwards.
type Site struct {
	Line int
	// Operands names what the node works on: the object of an index, the sides
	// of an operator, or the function of a call and then its receiver.
	Operands []Name
	// Args counts the arguments of a call, without the receiver.
	Args int
	// InMethod is set if the first parameter of the enclosing function is self.
	InMethod bool
}

// A Name says how the source refers to a value. It is zero for an expression with no name.
type Name struct {
	Kind string // "global", "local", "upvalue", "field", "method", or "for" for a bound of a loop
	Text string
	// Owner is the variable or field that a field or method belongs to, if it has a name.
	Owner string
	site  int
}

// Operand returns the name of operand i, which need not exist.
func (s Site) Operand(i int) Name {
	if i < len(s.Operands) {
		return s.Operands[i]
	}
	return Name{}
}

func (s *Source) site(index int) Site {
	if index < len(s.sites) {
		return s.sites[index]
	}
	return Site{}
}

// Info links a compiled function to its source.
type Info struct {
	*Source
	sites []int // for each instruction
}

// InfoOf returns the Info of a function, or nil if Compile did not make it.
func InfoOf(fn *lua.LFunction) *Info {
	if fn.IsG || len(fn.Proto.Constants) == 0 {
		return nil
	}
	if data, ok := fn.Proto.Constants[len(fn.Proto.Constants)-1].(*lua.LUserData); ok {
		return data.Value.(*Info)
	}
	return nil
}

// Site returns the site of the instruction at pc.
func (i *Info) Site(pc int) Site { return i.site(i.sites[pc]) }

// Origin returns the last instruction before pc that evaluated name, or -1.
func (i *Info) Origin(name Name, pc int) int {
	for pc > 0 {
		pc--
		if i.sites[pc] == name.site {
			return pc
		}
	}
	return -1
}

// lineOf returns the true line of a node that has its site.
func (r *rewriter) lineOf(node ast.PositionHolder) int { return r.source.site(node.Line()).Line }

// newSite registers a site, and returns the line to give its nodes.
func (r *rewriter) newSite(site Site) int {
	r.source.sites = append(r.source.sites, site)
	return len(r.source.sites) - 1
}

// mark gives node its site. Its children must not have been rewritten yet.
func (r *rewriter) mark(node ast.PositionHolder) {
	site := Site{Line: node.Line(), InMethod: r.function.isMethod}
	switch node := node.(type) {
	case *ast.AttrGetExpr:
		site.Operands = r.names(node.Object)
	case *ast.ArithmeticOpExpr:
		site.Operands = r.names(node.Lhs, node.Rhs)
	case *ast.RelationalOpExpr:
		site.Operands = r.names(node.Lhs, node.Rhs)
		if node.Operator[0] == '>' { // compiled with its sides exchanged
			slices.Reverse(site.Operands)
		}
	case *ast.StringConcatOpExpr:
		site.Operands = r.names(concatenated(node)...)
	case *ast.UnaryMinusOpExpr:
		site.Operands = r.names(node.Expr)
	case *ast.UnaryLenOpExpr:
		site.Operands = r.names(node.Expr)
	case *ast.FuncCallExpr:
		site.Args = len(node.Args)
		if node.Func != nil {
			site.Operands = r.names(node.Func)
		} else {
			receiver := r.name(node.Receiver)
			site.Operands = []Name{{Kind: "method", Text: node.Method, Owner: receiver.Text}, receiver}
		}
	}
	r.place(node, site)
}

// place gives node a site, keeping the index that a parent may have reserved for it.
func (r *rewriter) place(node ast.PositionHolder, site Site) {
	if reserved := -node.Line(); reserved > 0 {
		site.Line = r.source.sites[reserved].Line
		r.source.sites[reserved] = site
		node.SetLine(reserved)
		return
	}
	node.SetLine(r.newSite(site))
}

func (r *rewriter) names(exprs ...ast.Expr) []Name {
	names := make([]Name, len(exprs))
	for i, expr := range exprs {
		names[i] = r.name(expr)
	}
	return names
}

func (r *rewriter) name(expr ast.Expr) Name {
	name := Name{Text: label(expr)}
	switch expr := expr.(type) {
	case *ast.IdentExpr:
		name.Kind = "local"
		if use, ok := r.uses[expr]; !ok {
			name.Kind = "global"
		} else if use.upvalue {
			name.Kind = "upvalue"
		}
	case *ast.AttrGetExpr:
		name.Kind = "field"
		name.Owner = label(expr.Object)
		name.site = r.newSite(Site{Line: expr.Line()})
		expr.SetLine(-name.site) // a negative line reserves the site, for place
	}
	return name
}

func label(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.IdentExpr:
		return expr.Value
	case *ast.AttrGetExpr:
		if key, ok := expr.Key.(*ast.StringExpr); ok {
			return key.Value
		}
		return "?"
	}
	return ""
}
