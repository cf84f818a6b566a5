// Package lift speeds up Lua functions that only do arithmetic on the fields of
// their arguments, as most replaced rules do.
//
// Each use of a body's field costs gopher-lua a call of a metamethod, about ten
// times an ordinary instruction. Lift copies such a function with those uses
// turned, one instruction for one, into uses of upvalues. The caller fills the
// upvalues, runs the copy on the same interpreter, and stores what changed.
// That is only right if nothing else can see the fields meanwhile, so a function
// that could run any other code is left alone. So is one that could assign a field
// twice, since the caller would not get to check the first value.
package lift

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
)

// A Function is the copy of a function that has its fields in slots. It ignores its arguments.
type Function struct {
	Copy  *lua.LFunction
	Slots []*Slot

	original   *lua.LFunction
	outerReads []outerRead
}

// A Slot stands for a field of an argument.
type Slot struct {
	lua.Upvalue
	Argument int // from 0
	Field    string
	Writes   int // how many instructions assign it
}

// An outerRead is a global or upvalue that the function reads, or one field of it.
type outerRead struct {
	upvalue     *lua.Upvalue
	global, key lua.LValue
}

// Ready reports whether Copy may be run now: whether all that it reads from
// outside is numbers, booleans and functions that pure accepts.
func (f *Function) Ready(pure func(*lua.LFunction) bool) bool {
	f.Copy.Env = f.original.Env
	for i := range f.outerReads {
		switch value := f.outerReads[i].value(f.original.Env).(type) {
		case lua.LNumber, lua.LBool:
		case *lua.LFunction:
			if !pure(value) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func (o *outerRead) value(globals *lua.LTable) (value lua.LValue) {
	if o.upvalue != nil {
		value = o.upvalue.Value()
	} else {
		value = globals.RawGet(o.global)
	}
	if o.key == nil {
		return value
	}
	if table, ok := value.(*lua.LTable); ok {
		return table.RawGet(o.key)
	}
	return lua.LNil
}

// Lift returns the copy of fn, or nil if fn does more than the package allows.
func Lift(fn *lua.LFunction) *Function {
	const longest, mostUpvalues = 1000, 255
	if fn.IsG || fn.Proto.IsVarArg != 0 || len(fn.Proto.Code) > longest {
		return nil
	}
	proto := *fn.Proto
	proto.Code = slices.Clone(proto.Code)
	proto.DbgUpvalues = slices.Clone(proto.DbgUpvalues)
	f := &Function{original: fn, Copy: &lua.LFunction{Proto: &proto, Upvalues: slices.Clone(fn.Upvalues)}}
	l := lifter{Function: f, proto: &proto, loadedAt: map[int]int{}}
	for ; l.pc < len(proto.Code); l.pc++ {
		if !l.translate() || len(f.Copy.Upvalues) > mostUpvalues {
			return nil
		}
	}
	for _, slot := range f.Slots {
		if slot.Writes > 1 || slot.Writes > 0 && l.loops {
			return nil
		}
	}
	proto.NumUpvalues = uint8(len(f.Copy.Upvalues))
	return f
}

// A lifter translates the copy's code in place.
type lifter struct {
	*Function
	proto    *lua.FunctionProto
	pc       int
	loops    bool
	loadedAt map[int]int // for a register, the place of the last LOADK into it
}

// usesArgument reports whether any of the registers holds an argument.
func (l *lifter) usesArgument(registers ...int) bool {
	return slices.Min(registers) < int(l.proto.NumParameters)
}

// translate handles the instruction at l.pc, and reports whether it is allowed.
func (l *lifter) translate() bool {
	in := vm.InstructionAt(l.proto, l.pc)
	switch in.Op() {
	case lua.OP_GETTABLEKS:
		return l.translateLoad(in)
	case lua.OP_SETTABLEKS:
		return l.translateStore(in)
	case lua.OP_GETGLOBAL, lua.OP_GETUPVAL:
		l.noteOuterRead(in)
		return !l.usesArgument(in.A())
	case lua.OP_LOADK:
		l.loadedAt[in.A()] = l.pc
		return !l.usesArgument(in.A())
	case lua.OP_LOADBOOL, lua.OP_LOADNIL, lua.OP_TEST, lua.OP_CALL, lua.OP_TAILCALL:
		return !l.usesArgument(in.A())
	case lua.OP_MOVE, lua.OP_MOVEN, lua.OP_UNM, lua.OP_NOT, lua.OP_TESTSET:
		return !l.usesArgument(in.A(), in.B())
	case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW:
		return !l.usesArgument(in.A(), in.B(), in.C())
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE:
		return !l.usesArgument(in.B(), in.C())
	case lua.OP_RETURN:
		returnsNothing := in.B() == 1
		return returnsNothing || !l.usesArgument(in.A())
	case lua.OP_JMP, lua.OP_FORPREP, lua.OP_FORLOOP:
		l.loops = l.loops || in.JumpsBack()
		return true
	}
	return in.Op() == lua.OP_NOP
}

// translateLoad handles a read of a field.
func (l *lifter) translateLoad(in vm.Instruction) bool {
	if !l.usesArgument(in.B()) || l.usesArgument(in.A()) || in.C() < vm.FirstConstant {
		return false
	}
	_, upvalue := l.slot(in.B(), in.C()-vm.FirstConstant)
	l.proto.Code[l.pc] = vm.Encode(lua.OP_GETUPVAL, in.A(), upvalue)
	return true
}

// translateStore handles an assignment to a field. The compiler has loaded the
// field's name into a register, which is then free to carry a constant value.
func (l *lifter) translateStore(in vm.Instruction) bool {
	name := in.B()
	value := in.C()
	nameAt, isLoaded := l.loadedAt[name]
	if !l.usesArgument(in.A()) || l.usesArgument(value) || !isLoaded {
		return false
	}
	delete(l.loadedAt, name)
	slot, upvalue := l.slot(in.A(), vm.InstructionAt(l.proto, nameAt).Bx())
	slot.Writes++
	if value >= vm.FirstConstant {
		l.proto.Code[nameAt] = vm.Encode(lua.OP_LOADK, name, value-vm.FirstConstant)
		value = name
	}
	l.proto.Code[l.pc] = vm.Encode(lua.OP_SETUPVAL, value, upvalue)
	return true
}

// noteOuterRead handles a read of a global or upvalue, and a read of its field if that comes next.
func (l *lifter) noteOuterRead(in vm.Instruction) {
	var read outerRead
	if in.Op() == lua.OP_GETUPVAL {
		read.upvalue = l.original.Upvalues[in.B()]
	} else {
		read.global = l.proto.Constants[in.Bx()]
	}
	next := vm.InstructionAt(l.proto, l.pc+1)
	if next.Op() == lua.OP_GETTABLEKS && next.A() == in.A() && next.B() == in.A() && next.C() >= vm.FirstConstant {
		read.key = l.proto.Constants[next.C()-vm.FirstConstant]
		l.pc++
	}
	if !slices.Contains(l.outerReads, read) {
		l.outerReads = append(l.outerReads, read)
	}
}

// slot returns the slot for the field of an argument that a constant names, and the index of its upvalue.
func (l *lifter) slot(argument, constant int) (slot *Slot, upvalue int) {
	field := l.proto.Constants[constant].String()
	for i, slot := range l.Slots {
		if slot.Argument == argument && slot.Field == field {
			return slot, len(l.original.Upvalues) + i
		}
	}
	slot = &Slot{Argument: argument, Field: field}
	l.Slots = append(l.Slots, slot)
	l.Copy.Upvalues = append(l.Copy.Upvalues, &slot.Upvalue)
	l.proto.DbgUpvalues = append(l.proto.DbgUpvalues, field)
	return slot, len(l.Copy.Upvalues) - 1
}
