package sandbox

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/rewrite"
)

const signBit = 1 << 63

// Done is called before each instruction. It counts it, and mends those whose
// faults no rewrite can avoid cheaply. To stop the run it raises an error, so
// the channel is always nil.
func (t *thread) Done() <-chan struct{} {
	state := insideState(t.L)
	if t.lostSign != 0 {
		state.reg.array[t.lostSign], t.lostSign = lua.LNumber(math.Copysign(0, -1)), 0
	}
	if t.meter.Tick() {
		spend(t.L, 0)
	}
	f := state.frame
	switch in := rewrite.Instruction(f.fn.Proto.Code[f.pc-1]); in.Op() {
	case lua.OP_ADD, lua.OP_SUB:
		// The machine stores any zero as 0, so -0 is put back before the next instruction.
		//
		//	local dx = 0; print(-dx / 2, -dx - dx)
		if a, _ := state.operand(in.B()).(lua.LNumber); isMinusZero(a) {
			if b, ok := state.operand(in.C()).(lua.LNumber); ok && b == 0 && isMinusZero(b) == (in.Op() == lua.OP_ADD) {
				t.lostSign = f.localBase + in.A()
			}
		}
	case lua.OP_MUL, lua.OP_DIV:
		a, isNumber := state.operand(in.B()).(lua.LNumber)
		if b, ok := state.operand(in.C()).(lua.LNumber); ok && isNumber && math.Signbit(float64(a)) != math.Signbit(float64(b)) {
			if in.Op() == lua.OP_MUL && a*b == 0 || in.Op() == lua.OP_DIV && a/b == 0 {
				t.lostSign = f.localBase + in.A()
			}
		}
	case lua.OP_SETTABLE:
		if key, ok := state.operand(in.B()).(lua.LNumber); ok {
			table, ok := state.operand(in.A()).(*lua.LTable)
			if ok && isFarSlot(table, key) && t.L.GetMetaField(table, "__newindex") == lua.LNil {
				reach(t.L, table, key)
			}
		}
	case lua.OP_SETLIST:
		state.fitList(in)
	}
	return nil
}

func isMinusZero(x lua.LNumber) bool { return math.Float64bits(float64(x)) == signBit }

// operand returns a register or constant of the running function.
func (s *stateFields) operand(index int) lua.LValue {
	if index >= rewrite.FirstConstant {
		return s.frame.fn.Proto.Constants[index-rewrite.FirstConstant]
	}
	return s.reg.array[s.frame.localBase+index]
}

// fitList gives a constructor's first items just the room they need, which is
// how border knows their number.
//
//	local function count(...) return #{...} end; print(count(nil, nil, 3))
func (s *stateFields) fitList(in rewrite.Instruction) {
	count := in.B()
	if count == 0 {
		count = s.reg.top - s.frame.localBase - in.A() - 1
	}
	if list := insideTable(s.operand(in.A()).(*lua.LTable)); len(list.array) == 0 && count > 0 && cap(list.array) != count {
		list.array = make([]lua.LValue, 0, count)
	}
}
