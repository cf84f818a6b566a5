package sandbox

import (
	"iter"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/rewrite"
)

// A frame is a call in progress. The zero frame stands for none.
type frame struct {
	thread    *thread
	debug     *lua.Debug
	fn        *lua.LFunction
	info      *rewrite.Info // nil for a Go function
	pc        int           // of the instruction being run
	tailCalls int           // how many calls it has replaced
}

// frames yields the calls in progress, innermost first, through all the threads that wait for t.
func (t *thread) frames() iter.Seq[frame] {
	return func(yield func(frame) bool) {
		for s := t.sandbox; t != nil; t = t.below {
			for level := 0; ; level++ {
				debug, ok := t.L.GetStack(level)
				if !ok {
					break
				}
				fn, _ := t.L.GetInfo("f", debug, lua.LNil) // fails only for another query
				f := frame{thread: t, debug: debug, fn: fn.(*lua.LFunction)}
				if !f.fn.IsG {
					f.info, f.pc, f.tailCalls = rewrite.InfoOf(f.fn), insideFrame(debug).pc-1, insideFrame(debug).tailCall
				}
				if f.fn != s.entry && f.fn != s.coroutine.base && !yield(f) {
					return
				}
				level += f.tailCalls
			}
		}
	}
}

// frame returns the call at one of Lua's levels: 0 is the running function and 1 its caller.
func (t *thread) frame(level int) frame {
	owner := t.coroutine()
	for f := range t.frames() {
		if level < 0 || f.thread.coroutine() != owner {
			break
		} else if level == 0 {
			return f
		}
		level -= 1 + f.tailCalls
	}
	return frame{}
}

// userFrame returns the innermost call in the user's own code, or failing that in any Lua code.
func (t *thread) userFrame() (found frame) {
	for f := range t.frames() {
		if f.isUsers() {
			return f
		} else if found.info == nil && f.info != nil {
			found = f
		}
	}
	return found
}

func (f frame) isUsers() bool    { return f.info != nil && !f.info.Bundled }
func (f frame) isStarting() bool { return f.info != nil && f.pc < 0 }
func (f frame) line() int        { return f.fn.Proto.DbgSourcePositions[max(f.pc, 0)] }

// prefix returns "file:line: ", or "" unless the frame is Lua code.
func (f frame) prefix() string {
	if f.info == nil {
		return ""
	}
	return f.info.Name + ":" + strconv.Itoa(f.line()) + ": "
}

func (f frame) site() rewrite.Site {
	if f.info == nil {
		return rewrite.Site{}
	}
	return f.info.Site(max(f.pc, 0))
}

// instruction returns the one being run, or a no-op unless the frame is Lua code.
func (f frame) instruction() rewrite.Instruction {
	if f.info == nil {
		return rewrite.Instruction(lua.OP_NOP << 26)
	}
	return rewrite.Instruction(f.fn.Proto.Code[max(f.pc, 0)])
}

// callee returns the name under which f is calling a function, if it is.
func (f frame) callee() rewrite.Name {
	if op := f.instruction().Op(); op != lua.OP_CALL && op != lua.OP_TAILCALL {
		return rewrite.Name{}
	}
	return f.site().Operand(0)
}

// operand returns the value of a register or constant.
func (f frame) operand(index int) lua.LValue {
	if index >= rewrite.FirstConstant {
		return f.fn.Proto.Constants[index-rewrite.FirstConstant]
	}
	if _, value := f.thread.L.GetLocal(f.debug, index+1); value != nil {
		return value
	}
	return lua.LNil
}

// owner returns the value that a field or method was read from, if that is
// known without running any code, or else lua.LNil.
func (f frame) owner(name rewrite.Name) lua.LValue {
	switch {
	case name.Kind == "method" && f.callee() == name:
		return f.operand(f.instruction().A() + 1)
	case name.Kind == "field":
		return f.indexedAt(f.info.Origin(name, f.pc))
	default:
		return lua.LNil
	}
}

// indexedAt returns the value whose field the instruction at pc read.
func (f frame) indexedAt(pc int) lua.LValue {
	if pc < 0 {
		return lua.LNil
	}
	code := f.fn.Proto.Code
	read := rewrite.Instruction(code[pc])
	if read.Op() != lua.OP_GETTABLEKS {
		return lua.LNil
	} else if read.B() != read.A() || pc == 0 {
		return f.operand(read.B())
	}
	// The field has overwritten its table, so repeat the instruction that loaded that.
	switch load := rewrite.Instruction(code[pc-1]); load.Op() {
	case lua.OP_GETGLOBAL:
		return f.fn.Env.RawGet(f.fn.Proto.Constants[load.Bx()])
	case lua.OP_GETUPVAL:
		return f.fn.Upvalues[load.B()].Value()
	case lua.OP_GETTABLEKS:
		if table, ok := f.indexedAt(pc - 1).(*lua.LTable); ok {
			return table.RawGet(f.operand(load.C()))
		}
	}
	return lua.LNil
}

// Where returns the place where fn is defined, as in "file.lua:12".
func Where(fn *lua.LFunction) string {
	if fn.IsG {
		return "built-in"
	}
	return fn.Proto.SourceName + ":" + strconv.Itoa(max(1, fn.Proto.LineDefined))
}
