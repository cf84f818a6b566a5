package compile

import (
	"fmt"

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

// newSite registers a site, and returns the line to give its nodes.
func (p *parser) newSite(site Site) int {
	p.source.sites = append(p.source.sites, site)
	return len(p.source.sites) - 1
}

// siteOf returns the site of a node that has one.
func (p *parser) siteOf(node ast.PositionHolder) *Site { return &p.source.sites[node.Line()] }

// at gives a node its line or site, and returns it.
func at[Node ast.PositionHolder](line int, node Node) Node {
	node.SetLine(line)
	return node
}

// mark gives a node of the source its site, and counts it against the limits.
func (p *parser) mark(node ast.PositionHolder, line int, operands ...ast.Expr) {
	site := Site{Line: line, InMethod: p.function.isMethod}
	for _, operand := range operands {
		site.Operands = append(site.Operands, p.nameOf(operand))
	}
	node.SetLine(p.newSite(site))
	p.function.nodes++
	switch node.(type) {
	case *ast.IfStmt, *ast.WhileStmt, *ast.RepeatStmt, *ast.NumberForStmt, *ast.GenericForStmt,
		*ast.LogicalOpExpr, *ast.RelationalOpExpr:
		p.function.branches++
	}
	if p.function.branches > maxBranches {
		p.refuse(node.Line(), fmt.Sprintf("function has more than %d conditions and loops", maxBranches))
	}
}

// marked is mark for an expression that ends with the previous token.
func (p *parser) marked(expr ast.Expr, operands ...ast.Expr) ast.Expr {
	p.mark(expr, p.previous.Line, operands...)
	return expr
}

func (p *parser) nameOf(expr ast.Expr) Name {
	switch expr := expr.(type) {
	case *ast.AttrGetExpr:
		owner := p.siteOf(expr).Operand(0).Text
		return Name{Kind: "field", Text: p.keyText(expr.Key), Owner: owner, site: expr.Line()}
	case *ast.IdentExpr:
		switch use := p.uses[expr]; {
		case use.upvalue:
			return Name{Kind: "upvalue", Text: expr.Value}
		case use.Variable != nil:
			return Name{Kind: "local", Text: expr.Value}
		case expr.Value != constantName:
			return Name{Kind: "global", Text: expr.Value}
		}
	}
	return Name{}
}

func (p *parser) keyText(key ast.Expr) string {
	if literal, ok := key.(*ast.StringExpr); ok {
		return literal.Value
	}
	if pooled, ok := p.constants[key.Line()].(lua.LString); ok {
		return string(pooled)
	}
	return "?"
}
