package vm

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// A Call is a function in progress on a stack.
type Call struct {
	Fn        *lua.LFunction
	PC        int // of the instruction being run; -1 before the first
	TailCalls int // how many calls it has replaced

	state *lua.LState
	frame *frameFields
}

// Calls yields the calls on L's stack, innermost first.
func Calls(L *lua.LState) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for frame := insideState(L).frame; frame != nil; frame = frame.parent {
			call := Call{Fn: frame.fn, state: L, frame: frame}
			if !frame.fn.IsG {
				call.PC = frame.pc - 1
				call.TailCalls = frame.tailCall
			}
			if !yield(call) {
				return
			}
		}
	}
}

// Instruction returns the one being run, or a no-op unless c is a call of Lua code.
func (c Call) Instruction() Instruction {
	if c.Fn == nil || c.Fn.IsG {
		return Instruction(Encode(lua.OP_NOP, 0, 0))
	}
	return InstructionAt(c.Fn.Proto, max(c.PC, 0))
}

// Operand returns the value of a register or constant.
func (c Call) Operand(index int) lua.LValue {
	if index >= FirstConstant {
		return c.Fn.Proto.Constants[index-FirstConstant]
	}
	var debug lua.Debug
	insideDebug(&debug).frame = c.frame
	if _, value := c.state.GetLocal(&debug, index+1); value != nil {
		return value
	}
	return lua.LNil
}

// IndexedAt returns the value whose field the instruction at pc has read, if
// that is known without running any code, or else lua.LNil.
func (c Call) IndexedAt(pc int) lua.LValue {
	proto := c.Fn.Proto
	if pc < 0 || InstructionAt(proto, pc).Op() != lua.OP_GETTABLEKS {
		return lua.LNil
	}
	if read := InstructionAt(proto, pc); read.B() != read.A() || pc == 0 {
		return c.Operand(read.B())
	}
	// The field has overwritten its table, so repeat the instruction that loaded that.
	load := InstructionAt(proto, pc-1)
	switch load.Op() {
	case lua.OP_GETGLOBAL:
		return c.Fn.Env.RawGet(proto.Constants[load.Bx()])
	case lua.OP_GETUPVAL:
		return c.Fn.Upvalues[load.B()].Value()
	case lua.OP_GETTABLEKS:
		if table, ok := c.IndexedAt(pc - 1).(*lua.LTable); ok {
			return table.RawGet(c.Operand(load.C()))
		}
	}
	return lua.LNil
}

const (
	// FirstConstant is the B or C that stands for a function's first constant.
	FirstConstant = 256
	// MaxOperand is the largest Bx.
	MaxOperand = 1<<18 - 1
)

// An Instruction is one word of bytecode. From the top bit down, it holds Op, A, C and B.
type Instruction uint32

// InstructionAt returns one of a function's instructions.
func InstructionAt(proto *lua.FunctionProto, pc int) Instruction { return Instruction(proto.Code[pc]) }

// Encode returns the word of an instruction.
func Encode(op, a, bx int) uint32 { return uint32(op<<26 | a<<18 | bx) }

// Bx returns the wide operand that holds both b and c.
func Bx(b, c int) int { return c<<9 | b }

// Op returns one of the lua.OP_ constants.
func (i Instruction) Op() int { return int(i >> 26) }

// A returns the first operand, a register.
func (i Instruction) A() int { return int(i>>18) & 0xff }

// B returns the second operand: a register, or FirstConstant plus a constant's index.
func (i Instruction) B() int { return int(i) & 0x1ff }

// C returns the third operand, which is like B.
func (i Instruction) C() int { return int(i>>9) & 0x1ff }

// Bx returns B and C as one wide operand.
func (i Instruction) Bx() int { return int(i) & MaxOperand }

// JumpsBack reports whether a jump leads to itself or to an earlier instruction.
func (i Instruction) JumpsBack() bool { return i.Bx() < MaxOperand/2 }
