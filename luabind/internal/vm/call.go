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
