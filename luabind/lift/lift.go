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

	"simrepl/luabind/sandbox/rewrite"
)

// A Function is the copy of a function that has its fields in slots. It ignores its arguments.
type Function struct {
	Copy  *lua.LFunction
	Slots []*Slot

	original *lua.LFunction
	outside  []outsider
}

// A Slot stands for a field of an argument.
type Slot struct {
	lua.Upvalue
	Argument int // from 0
	Field    string
	Writes   int // how many instructions assign it
}

// An outsider is a global or upvalue that the function reads, or one field of it.
type outsider struct {
	upvalue     *lua.Upvalue
	global, key lua.LValue
}

// Ready reports whether Copy may be run now: whether all that it reads from
// outside is numbers, booleans and functions that pure accepts.
func (f *Function) Ready(pure func(*lua.LFunction) bool) bool {
	f.Copy.Env = f.original.Env
	for i := range f.outside {
		switch value := f.outside[i].read(f.original.Env).(type) {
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

func (o *outsider) read(globals *lua.LTable) (value lua.LValue) {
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
	proto.Code, proto.DbgUpvalues = slices.Clone(proto.Code), slices.Clone(proto.DbgUpvalues)
	l := lifter{Function: &Function{original: fn, Copy: &lua.LFunction{Proto: &proto, Upvalues: slices.Clone(fn.Upvalues)}}}
	for pc := 0; pc < len(proto.Code); pc++ {
		var ok bool
		if pc, ok = l.translate(pc); !ok || len(l.Copy.Upvalues) > mostUpvalues {
			return nil
		}
	}
	for _, slot := range l.Slots {
		if slot.Writes > 1 || slot.Writes > 0 && l.loops {
			return nil
		}
	}
	proto.NumUpvalues = uint8(len(l.Copy.Upvalues))
	return l.Function
}

// noJump is the Bx of a jump by 0.
const noJump = 1<<17 - 1

type lifter struct {
	*Function
	loops    bool
	loadedAt [256]int // for each register, 1 + the place of the last LOADK into it
}

func (l *lifter) isArgument(register int) bool { return register < int(l.Copy.Proto.NumParameters) }

// translate handles the instruction at pc, and returns the last one that it took.
func (l *lifter) translate(pc int) (last int, ok bool) {
	code := l.Copy.Proto.Code
	i := rewrite.Instruction(code[pc])
	var used []int // registers, none of which may be an argument
	switch i.Op() {
	case lua.OP_GETTABLEKS:
		if !l.isArgument(i.B()) || i.C() < rewrite.FirstConstant {
			return pc, false
		}
		code[pc], used = rewrite.Encode(lua.OP_GETUPVAL, i.A(), l.slot(i.B(), i.C()-rewrite.FirstConstant, 0)), []int{i.A()}
	case lua.OP_SETTABLEKS:
		return pc, l.translateStore(pc)
	case lua.OP_GETGLOBAL, lua.OP_GETUPVAL:
		pc, used = l.noteOutsider(pc), []int{i.A()}
	case lua.OP_LOADK:
		l.loadedAt[i.A()], used = pc+1, []int{i.A()}
	case lua.OP_LOADBOOL, lua.OP_LOADNIL, lua.OP_TEST, lua.OP_CALL, lua.OP_TAILCALL:
		used = []int{i.A()}
	case lua.OP_MOVE, lua.OP_MOVEN, lua.OP_UNM, lua.OP_NOT, lua.OP_TESTSET:
		used = []int{i.A(), i.B()}
	case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW:
		used = []int{i.A(), i.B(), i.C()}
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE:
		used = []int{i.B(), i.C()}
	case lua.OP_RETURN:
		if i.B() != 1 { // it returns something
			used = []int{i.A()}
		}
	case lua.OP_JMP, lua.OP_FORPREP, lua.OP_FORLOOP:
		l.loops = l.loops || i.Bx() < noJump
	case lua.OP_NOP:
	default:
		return pc, false
	}
	return pc, !slices.ContainsFunc(used, l.isArgument)
}

// translateStore handles an assignment to a field. The compiler has loaded the
// field's name into a register, which is then free to carry a constant value.
func (l *lifter) translateStore(pc int) bool {
	code := l.Copy.Proto.Code
	i := rewrite.Instruction(code[pc])
	if !l.isArgument(i.A()) || l.isArgument(i.C()) || i.B() >= rewrite.FirstConstant || l.loadedAt[i.B()] == 0 {
		return false
	}
	nameAt, value := l.loadedAt[i.B()]-1, i.C()
	slot := l.slot(i.A(), rewrite.Instruction(code[nameAt]).Bx(), 1)
	if value >= rewrite.FirstConstant {
		code[nameAt], value = rewrite.Encode(lua.OP_LOADK, i.B(), value-rewrite.FirstConstant), i.B()
	}
	code[pc], l.loadedAt[i.B()] = rewrite.Encode(lua.OP_SETUPVAL, value, slot), 0
	return true
}

func (l *lifter) noteOutsider(pc int) (last int) {
	proto := l.Copy.Proto
	i, next := rewrite.Instruction(proto.Code[pc]), rewrite.Instruction(proto.Code[pc+1])
	var o outsider
	if i.Op() == lua.OP_GETUPVAL {
		o.upvalue = l.original.Upvalues[i.B()]
	} else {
		o.global = proto.Constants[i.Bx()]
	}
	if next.Op() == lua.OP_GETTABLEKS && next.A() == i.A() && next.B() == i.A() && next.C() >= rewrite.FirstConstant {
		o.key = proto.Constants[next.C()-rewrite.FirstConstant]
		pc++
	}
	if !slices.Contains(l.outside, o) {
		l.outside = append(l.outside, o)
	}
	return pc
}

// slot returns the upvalue for the field of an argument that a constant names.
func (l *lifter) slot(argument, constant, writes int) int {
	proto := l.Copy.Proto
	field := proto.Constants[constant].String()
	at := slices.IndexFunc(l.Slots, func(s *Slot) bool { return s.Argument == argument && s.Field == field })
	if at < 0 {
		at, l.Slots = len(l.Slots), append(l.Slots, &Slot{Argument: argument, Field: field})
		l.Copy.Upvalues, proto.DbgUpvalues = append(l.Copy.Upvalues, &l.Slots[at].Upvalue), append(proto.DbgUpvalues, field)
	}
	l.Slots[at].Writes += writes
	return len(l.original.Upvalues) + at
}
