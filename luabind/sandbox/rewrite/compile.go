// Package rewrite compiles Lua with gopher-lua, after rewriting the tree so as
// to steer clear of that compiler's faults.
//
// Each fault has one small pass, whose comment gives a program that needs it;
// the passes are listed in walk.go. Code that compiles correctly is left as it is.
package rewrite

import (
	"errors"
	"slices"

	lua "github.com/yuin/gopher-lua"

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
	Variables []*syntax.Variable
	Globals   []Mention // every read of a global
	sites     []Site
}

// A Mention is a name and the line where it appears.
type Mention struct {
	Name string
	Line int
}

// Compile compiles a chunk, which it changes. The error is a *syntax.Error.
func Compile(chunk *syntax.Chunk, source *Source, helpers *Helpers) (proto *lua.FunctionProto, err error) {
	defer syntax.Catch(&err)
	source.Variables, source.sites = chunk.Variables, []Site{{}}
	r := &rewriter{Chunk: chunk, source: source, helpers: helpers, function: &function{}, constants: map[int]lua.LValue{}}
	if chunk.Functions > maxOperand {
		r.refuse(0, "chunk has too many functions")
	}
	proto, err = lua.Compile(r.block(chunk.Stmts), source.Name)
	var refusal *lua.CompileError
	if errors.As(err, &refusal) {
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
	proto.Constants = append(proto.Constants, &lua.LUserData{Value: info, Metatable: lua.LNil})
	for _, inner := range proto.FunctionPrototypes {
		r.finish(inner)
	}
}

// placeConstants turns each read of the global that stands for a constant into
// a load of that constant.
func (r *rewriter) placeConstants(proto *lua.FunctionProto, info *Info) {
	indexes := map[lua.LValue]int{}
	for pc, code := range proto.Code {
		in := Instruction(code)
		if in.Op() != lua.OP_GETGLOBAL || proto.Constants[in.Bx()] != lua.LString(constantName) {
			continue
		}
		value := r.constants[info.sites[pc]]
		index, ok := indexes[value]
		if !ok {
			index = len(proto.Constants)
			indexes[value], proto.Constants = index, append(proto.Constants, value)
		}
		if index > maxOperand {
			r.refuse(info.sites[pc], "function has too many constants")
		}
		proto.Code[pc] = Encode(lua.OP_LOADK, in.A(), index)
	}
}

// shrinkEmptyTables gives {} room for a few fields. With no size at all, its
// first field would allocate room for 32.
//
//	for i = 1, 1e6 do local t = {}; t.x = i; list[i] = t end
func shrinkEmptyTables(proto *lua.FunctionProto) {
	for pc, code := range proto.Code {
		if in := Instruction(code); in.Op() == lua.OP_NEWTABLE && in.B() == 0 && in.C() == 0 {
			proto.Code[pc] |= 1 << 9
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
		if Instruction(code).Op() == lua.OP_TAILCALL {
			main.Code[pc] ^= uint32(lua.OP_TAILCALL^lua.OP_CALL) << 26
		}
	}
}

const maxOperand = 1<<18 - 1

// An Instruction is one word of gopher-lua's bytecode.
type Instruction uint32

// FirstConstant is the B or C that stands for a function's first constant.
const FirstConstant = 256

// Encode returns the word of an instruction that has no C.
func Encode(op, a, bx int) uint32 { return uint32(op<<26 | a<<18 | bx) }

// Op returns one of the lua.OP_ constants.
func (i Instruction) Op() int { return int(i >> 26) }

// A returns the first operand, a register.
func (i Instruction) A() int { return int(i>>18) & 0xff }

// B returns the second operand: a register, or FirstConstant plus a constant's index.
func (i Instruction) B() int { return int(i) & 0x1ff }

// C returns the third operand, which is like B.
func (i Instruction) C() int { return int(i>>9) & 0x1ff }

// Bx returns B and C as one wide operand.
func (i Instruction) Bx() int { return int(i) & maxOperand }
