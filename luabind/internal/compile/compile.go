// Package compile turns Lua 5.1 source into gopher-lua's bytecode.
//
// Parse stands in for gopher-lua's parser, which accepts another language (goto
// is a keyword, "--[=" is an error), has no bound on nesting, cannot tell "local
// function f" from "local f = function", and says only "syntax error". This one
// words its errors as Lua does, adds hints, and resolves names as it goes.
//
// It also rewrites the tree, to steer clear of the faults of gopher-lua's
// compiler. Each fault has one small pass, whose comment gives a program that
// needs it. Code that compiles correctly is left as it is.
package compile

import (
	"errors"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/syntax"
)

// Helpers are the functions that rewritten code calls. They become constants
// of that code, so no script can see or replace them.
type Helpers struct {
	// Concat stands for a chain of "..", which prints numbers as Go does and
	// allocates without bound: print("x=" .. 0.1 + 0.2)
	Concat *lua.LFunction
	// Modulo stands for "%", which is slow and rounds otherwise than Lua's: print(1 % 0.1, 5 % math.huge)
	Modulo *lua.LFunction
	// Length stands for "#", which obeys a table's __len, stops counting at lua.MaxArrayIndex,
	// and scans every slot that was ever emptied: while #stack > 0 do stack[#stack] = nil end
	Length *lua.LFunction
	Power  *lua.LFunction // stands for "^"; see callPower
	Fill   *lua.LFunction // (t, n, ...) stores ... after t[n], and returns t
}

// A Source is a chunk to compile, and what error messages need to know of it.
type Source struct {
	Name, Text string
	Bundled    bool    // part of the program, and not the user's code
	Helpers    Helpers // needed only to run it

	// Parse and Compile fill in the rest.
	Variables []*Variable // in order of declaration
	Globals   []Mention   // every read of a global, in order of line
	sites     []Site
}

// A Mention is a name and the line where it appears.
type Mention struct {
	Name string
	Line int
}

// Compile compiles a chunk. The error is a *syntax.Error.
func (c *Chunk) Compile() (proto *lua.FunctionProto, err error) {
	defer catch(&err)
	if c.Functions > vm.MaxOperand {
		c.refuse(0, "chunk has too many functions")
	}
	proto, err = lua.Compile(c.Stmts, c.source.Name)
	if refusal, ok := errors.AsType[*lua.CompileError](err); ok {
		c.refuse(refusal.Line, "function or expression too complex: "+refusal.Message)
	}
	c.finish(proto)
	slices.SortStableFunc(c.source.Globals, func(a, b Mention) int { return a.Line - b.Line })
	return proto, nil
}

// refuse ends the compilation with an error at a site.
func (c *Chunk) refuse(site int, message string) {
	line := max(1, c.source.site(site).Line)
	panic(&syntax.Error{Message: message, Line: line, Culprit: line})
}

// finish puts constants and true line numbers into compiled code.
func (c *Chunk) finish(proto *lua.FunctionProto) {
	// The compiler leaves 12 KiB of spare capacity in each function.
	proto.Code = slices.Clone(proto.Code)
	info := &Info{Source: c.source, sites: slices.Clone(proto.DbgSourcePositions)}
	proto.LineDefined = c.source.site(proto.LineDefined).Line
	proto.LastLineDefined = 0
	proto.DbgLocals = nil // their ranges are wrong
	proto.DbgSourcePositions = make([]int, len(proto.Code))
	line := max(1, proto.LineDefined)
	for pc := range proto.Code {
		if site := info.Site(pc); site.Line > 0 && pc < len(proto.Code)-1 {
			line = site.Line
		}
		proto.DbgSourcePositions[pc] = line
	}
	c.patch(proto, info)
	proto.Constants = append(proto.Constants, &lua.LUserData{Value: info, Metatable: lua.LNil}) // for InfoOf

	// A tail call drops the last register, so add a spare one.
	//
	//	local function f(a, ...) return arg end; return f(1, 2)
	if proto.IsVarArg != 0 {
		proto.NumUsedRegisters++
	}
	for _, inner := range proto.FunctionPrototypes {
		c.finish(inner)
	}
}

// patch replaces single instructions, and notes the globals that are read.
func (c *Chunk) patch(proto *lua.FunctionProto, info *Info) {
	indexes := map[lua.LValue]int{}
	for pc, site := range info.sites {
		switch in := vm.InstructionAt(proto, pc); {
		case in.Op() == lua.OP_GETGLOBAL && proto.Constants[in.Bx()] == lua.LString(constantName):
			value := c.constants[site]
			if indexes[value] == 0 { // constantName has an earlier index
				indexes[value] = len(proto.Constants)
				proto.Constants = append(proto.Constants, value)
			}
			if indexes[value] > vm.MaxOperand {
				c.refuse(site, "function has too many constants")
			}
			proto.Code[pc] = vm.Encode(lua.OP_LOADK, in.A(), indexes[value])
		case in.Op() == lua.OP_GETGLOBAL:
			read := Mention{Name: proto.Constants[in.Bx()].String(), Line: info.Site(pc).Line}
			c.source.Globals = append(c.source.Globals, read)
		case in.Op() == lua.OP_NEWTABLE && in.Bx() == 0:
			// With no size at all, the first field would allocate room for 32.
			//
			//	for i = 1, 1e6 do local t = {}; t.x = i; list[i] = t end
			proto.Code[pc] = vm.Encode(lua.OP_NEWTABLE, in.A(), vm.Bx(0, 1))
		case in.Op() == lua.OP_TAILCALL && proto.LineDefined == 0:
			// The main chunk stays on the stack, so that an error can point at the prompt's entry.
			//
			//	return account.deposit(5)
			proto.Code[pc] = vm.Encode(lua.OP_CALL, in.A(), in.Bx())
		}
	}
}
