package vm

import (
	"context"
	"math"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/limit"
)

// An Owner is what runs a Lua stack.
type Owner interface {
	// Raise unwinds the stack with an error, and does not return.
	Raise(err error)
}

// A Hook is the context of a Lua stack, which gopher-lua consults before each instruction.
type Hook struct {
	context.Context
	Owner Owner
	// Probes counts the table slots looked at by Len and Next, so that a test can bound their work.
	Probes int

	state    *lua.LState
	meter    *limit.Meter
	lostSign int // the register that should hold -0 after this instruction, or 0
	longList int // the latest length found past lua.MaxArrayIndex, as a guess at the next
}

// Attach gives L its Hook.
func Attach(L *lua.LState, meter *limit.Meter, owner Owner) {
	L.SetContext(&Hook{Context: context.Background(), Owner: owner, state: L, meter: meter})
}

// HookOf returns the Hook that Attach gave to L.
func HookOf(L *lua.LState) *Hook { return L.Context().(*Hook) }

// Spend counts n units of work as instructions, and raises any stop.
func Spend(L *lua.LState, n int) {
	h := HookOf(L)
	if err := h.meter.Spend(n); err != nil {
		h.Owner.Raise(err)
	}
}

// SpendBytes is Spend for copying or scanning memory.
func SpendBytes(L *lua.LState, bytes int) {
	const bytesPerInstruction = 16
	Spend(L, bytes/bytesPerInstruction)
}

// Reserve announces an allocation, and raises a stop if it would pass the memory limit.
func Reserve(L *lua.LState, bytes int) {
	h := HookOf(L)
	if err := h.meter.Reserve(bytes); err != nil {
		h.Owner.Raise(err)
	}
}

// Done counts the next instruction, and mends those whose faults no rewrite can
// avoid cheaply. It stops a run by raising an error, so the channel is always nil.
func (h *Hook) Done() <-chan struct{} {
	state := insideState(h.state)
	// The machine stores any zero as 0, so a -0 is put back before the next instruction.
	//
	//	local dx = 0; print(-dx / 2, -dx - dx)
	if h.lostSign != 0 {
		state.reg.array[h.lostSign] = minusZero
		h.lostSign = 0
	}
	if h.meter.Tick() {
		Spend(h.state, 0)
	}
	in := InstructionAt(state.frame.fn.Proto, state.frame.pc-1)
	switch in.Op() {
	case lua.OP_ADD, lua.OP_SUB:
		if a, _ := state.operand(in.B()).(lua.LNumber); !isMinusZero(a) {
			break
		}
		b, isNumber := state.operand(in.C()).(lua.LNumber)
		if isNumber && b == 0 && isMinusZero(b) == (in.Op() == lua.OP_ADD) {
			h.lostSign = state.frame.localBase + in.A()
		}
	case lua.OP_MUL, lua.OP_DIV:
		a, leftIsNumber := state.operand(in.B()).(lua.LNumber)
		b, rightIsNumber := state.operand(in.C()).(lua.LNumber)
		if !leftIsNumber || !rightIsNumber || math.Signbit(float64(a)) == math.Signbit(float64(b)) {
			break
		}
		if in.Op() == lua.OP_MUL && a*b == 0 || in.Op() == lua.OP_DIV && a/b == 0 {
			h.lostSign = state.frame.localBase + in.A()
		}
	case lua.OP_SETTABLE:
		key, isNumber := state.operand(in.B()).(lua.LNumber)
		if !isNumber {
			break
		}
		table, isTable := state.operand(in.A()).(*lua.LTable)
		if isTable && isFarSlot(table, key) && h.state.GetMetaField(table, "__newindex") == lua.LNil {
			Table{table}.MakeRoom(h.state, key)
		}
	case lua.OP_SETLIST:
		state.fitList(in)
	}
	return nil
}

var minusZero lua.LValue = lua.LNumber(math.Copysign(0, -1))

func isMinusZero(x lua.LNumber) bool { return math.Float64bits(float64(x)) == 1<<63 }

// operand returns a register or constant of the running function.
func (s *stateFields) operand(index int) lua.LValue {
	if index >= FirstConstant {
		return s.frame.fn.Proto.Constants[index-FirstConstant]
	}
	return s.reg.array[s.frame.localBase+index]
}

// fitList gives a constructor's first items just the room they need, which is
// how Table.Len knows their number.
//
//	local function count(...) return #{...} end; print(count(nil, nil, 3))
func (s *stateFields) fitList(in Instruction) {
	count := in.B()
	if count == 0 {
		count = s.reg.top - s.frame.localBase - in.A() - 1
	}
	list := insideTable(s.operand(in.A()).(*lua.LTable))
	if len(list.array) == 0 && count > 0 && cap(list.array) != count {
		list.array = make([]lua.LValue, 0, count)
	}
}
