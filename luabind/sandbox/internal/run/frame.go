package run

import (
	"cmp"
	"iter"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/compile"
	"simrepl/luabind/internal/vm"
)

// A frame is a call in progress, with what is known of its source. The zero frame stands for none.
type frame struct {
	vm.Call
	thread *thread
	info   *compile.Info // nil for a Go function
}

// frames yields the calls in progress, innermost first, through all the threads that wait for t.
func (t *thread) frames() iter.Seq[frame] {
	return func(yield func(frame) bool) {
		for at := t; at != nil; at = at.below {
			for call := range vm.Calls(at.L) {
				if call.Fn == t.state.protectedEntry || call.Fn == t.state.coroutineEntry {
					continue
				}
				if !yield(frame{Call: call, thread: at, info: compile.InfoOf(call.Fn)}) {
					return
				}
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
		}
		if level == 0 {
			return f
		}
		level -= 1 + f.TailCalls
	}
	return frame{}
}

// userFrame returns the innermost call in the user's own code, or failing that in any Lua code.
func (t *thread) userFrame() (found frame) {
	for f := range t.frames() {
		if f.isUsers() {
			return f
		}
		if found.info == nil && f.info != nil {
			found = f
		}
	}
	return found
}

// FunctionAt returns the function at one of Lua's levels, or nil.
func FunctionAt(L *lua.LState, level int) *lua.LFunction { return threadOf(L).frame(level).Fn }

// CalledAs returns the name by which the running function was called, as errors give it.
func CalledAs(L *lua.LState) (name string, isMethod bool) {
	caller := threadOf(L).frame(1)
	if caller.Instruction().Op() == lua.OP_TFORLOOP {
		return "(for generator)", false
	}
	callee := caller.callee()
	return cmp.Or(callee.Text, "?"), callee.Kind == "method"
}

func (f frame) isUsers() bool { return f.info != nil && !f.info.Bundled }
func (f frame) line() int     { return f.Fn.Proto.DbgSourcePositions[max(f.PC, 0)] }

// prefix returns "file:line: ", or "" unless the frame is Lua code.
func (f frame) prefix() string {
	if f.info == nil {
		return ""
	}
	return f.info.Name + ":" + strconv.Itoa(f.line()) + ": "
}

func (f frame) site() compile.Site {
	if f.info == nil {
		return compile.Site{}
	}
	return f.info.Site(max(f.PC, 0))
}

// callee returns the name under which f is calling a function, if it is.
func (f frame) callee() compile.Name {
	if op := f.Instruction().Op(); op != lua.OP_CALL && op != lua.OP_TAILCALL {
		return compile.Name{}
	}
	return f.site().Operand(0)
}

// owner returns the value that a field or method was read from, if that is
// known without running any code, or else lua.LNil.
func (f frame) owner(name compile.Name) lua.LValue {
	switch {
	case name.Kind == "method" && f.callee() == name:
		return f.Operand(f.Instruction().A() + 1)
	case name.Kind == "field":
		return f.IndexedAt(f.info.Origin(name, f.PC))
	default:
		return lua.LNil
	}
}

// traceback describes the innermost of the user's calls.
func (t *thread) traceback() (calls []string) {
	const mostShown, mostSearched = 8, 200
	var frames []frame
	for f := range t.frames() {
		frames = append(frames, f)
		if len(frames) > mostSearched {
			break
		}
	}
	frames = append(frames, frame{}) // the caller of the last
	previous := ""
	for i, f := range frames {
		if !f.isUsers() {
			continue
		}
		call := f.prefix() + "in " + f.describe(frames[i+1])
		switch {
		case len(calls) >= mostShown || i == mostSearched:
			return append(calls, "...")
		case call == previous:
			calls[len(calls)-1] = call + " (repeatedly)"
		default:
			calls = append(calls, call)
		}
		previous = call
	}
	return calls
}

func (f frame) describe(caller frame) string {
	name := caller.callee().Text
	switch {
	case f.Fn.Proto.LineDefined == 0:
		return "main chunk"
	case name != "" && name != "?" && f.TailCalls == 0 && caller.thread == f.thread:
		return "function '" + name + "'"
	default:
		return "the function at line " + strconv.Itoa(f.Fn.Proto.LineDefined)
	}
}
