// Package compile turns Lua 5.1 source into gopher-lua's bytecode.
//
// Parse stands in for gopher-lua's parser, which accepts another language (goto
// is a keyword, "--[=" is an error), has no bound on nesting, cannot tell "local
// function f" from "local f = function", and says only "syntax error". This one
// words its errors as Lua does, adds hints, and resolves names as it goes.
//
// Compile rewrites the tree to steer clear of the faults of gopher-lua's
// compiler. Each fault has one small pass, whose comment gives a program that
// needs it; rewrite.go lists them. Code that compiles correctly is left as it is.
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
	Concat *lua.LFunction // (a, b, ...) returns a .. b .. ...
	Modulo *lua.LFunction // (a, b) returns a % b
	Power  *lua.LFunction // (a, b) returns a ^ b
	Length *lua.LFunction // (a) returns #a
	Fill   *lua.LFunction // (t, n, ...) stores ... after t[n], and returns t
}

// A Source is the text of a chunk, and what error messages need to know of it.
type Source struct {
	Name, Text string
	Bundled    bool // part of the program, and not the user's code

	// Compile fills in the rest.
	Variables []*Variable
	Globals   []Mention // every read of a global
	sites     []Site
}

// A Mention is a name and the line where it appears.
type Mention struct {
	Name string
	Line int
}

// Compile compiles a chunk, which it changes. The error is a *syntax.Error.
func Compile(chunk *Chunk, source *Source, helpers *Helpers) (proto *lua.FunctionProto, err error) {
	defer catch(&err)
	source.Variables = chunk.variables
	source.sites = []Site{{}} // for nodes that have no line
	r := &rewriter{Chunk: chunk, source: source, helpers: helpers, constants: map[int]lua.LValue{}}
	if chunk.Functions > vm.MaxOperand {
		r.refuse(0, "chunk has too many functions")
	}
	proto, err = lua.Compile(r.block(chunk.Stmts), source.Name)
	if refusal, ok := errors.AsType[*lua.CompileError](err); ok {
		r.refuse(refusal.Line, "function or expression too complex: "+refusal.Message)
	}
	r.finish(proto)
	keepMainInTracebacks(proto)
	return proto, nil
}

// refuse ends the compilation with an error at a site.
func (r *rewriter) refuse(site int, message string) {
	line := max(1, r.source.site(site).Line)
	panic(&syntax.Error{Message: message, Line: line, Culprit: line})
}

// finish puts constants and true line numbers into compiled code.
func (r *rewriter) finish(proto *lua.FunctionProto) {
	// The compiler leaves 12 KiB of spare capacity in each function.
	proto.Code = slices.Clone(proto.Code)
	info := &Info{Source: r.source, sites: slices.Clone(proto.DbgSourcePositions)}
	r.placeConstants(proto, info)
	shrinkEmptyTables(proto)
	keepArgInTailCalls(proto)

	proto.LineDefined = r.source.site(proto.LineDefined).Line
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
	proto.Constants = append(proto.Constants, &lua.LUserData{Value: info, Metatable: lua.LNil}) // for InfoOf
	for _, inner := range proto.FunctionPrototypes {
		r.finish(inner)
	}
}

// placeConstants turns each read of the global that stands for a constant into
// a load of that constant.
func (r *rewriter) placeConstants(proto *lua.FunctionProto, info *Info) {
	indexes := map[lua.LValue]int{}
	for pc, code := range proto.Code {
		in := vm.Instruction(code)
		if in.Op() != lua.OP_GETGLOBAL || proto.Constants[in.Bx()] != lua.LString(constantName) {
			continue
		}
		value := r.constants[info.sites[pc]]
		index, ok := indexes[value]
		if !ok {
			index = len(proto.Constants)
			indexes[value] = index
			proto.Constants = append(proto.Constants, value)
		}
		if index > vm.MaxOperand {
			r.refuse(info.sites[pc], "function has too many constants")
		}
		proto.Code[pc] = vm.Encode(lua.OP_LOADK, in.A(), index)
	}
}

// shrinkEmptyTables gives {} room for a few fields. With no size at all, its
// first field would allocate room for 32.
//
//	for i = 1, 1e6 do local t = {}; t.x = i; list[i] = t end
func shrinkEmptyTables(proto *lua.FunctionProto) {
	for pc, code := range proto.Code {
		if in := vm.Instruction(code); in.Op() == lua.OP_NEWTABLE && in.B() == 0 && in.C() == 0 {
			proto.Code[pc] = vm.Encode(lua.OP_NEWTABLE, in.A(), vm.Bx(0, 1))
		}
	}
}

// keepArgInTailCalls adds a spare register, since a tail call drops the last one.
//
//	local function f(a, ...) return arg end; return f(1, 2)
func keepArgInTailCalls(proto *lua.FunctionProto) {
	if proto.IsVarArg != 0 {
		proto.NumUsedRegisters++
	}
}

// keepMainInTracebacks makes a chunk's tail calls ordinary, so that an error
// can point at the prompt's entry.
//
//	return account.deposit(5)
func keepMainInTracebacks(main *lua.FunctionProto) {
	for pc, code := range main.Code {
		if in := vm.Instruction(code); in.Op() == lua.OP_TAILCALL {
			main.Code[pc] = vm.Encode(lua.OP_CALL, in.A(), in.Bx())
		}
	}
}
