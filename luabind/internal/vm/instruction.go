package vm

import lua "github.com/yuin/gopher-lua"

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
