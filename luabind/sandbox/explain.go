package sandbox

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/rewrite"
)

// explain makes an Error of a value that gopher-lua or a host function raised.
// It puts the virtual machine's complaints in Lua's words, with the name of the culprit.
func (t *thread) explain(value lua.LValue) *Error {
	text, ok := value.(lua.LString)
	if !ok {
		return t.newError(value, nil)
	}
	f := t.frame(0)
	complaint := strings.TrimSpace(strings.TrimPrefix(string(text), f.prefix()))
	in := f.instruction()
	switch {
	case strings.HasSuffix(complaint, "registry overflow"):
		return t.overflow()
	case f.info == nil && strings.HasSuffix(complaint, "attempt to call a non-function object"):
		if f.thread != t && t.body == nil {
			return t.badOperand(frame{}, "call", 0, t.L.Get(1)) // the first argument of pcall
		}
		return t.newError(lua.LString(t.userFrame().prefix()+"attempt to call a value that is not a function"), nil)
	case f.info == nil:
		e := t.newError(lua.LString(strings.TrimPrefix(string(text), " ")), nil)
		t.addHint(e, rewrite.Name{}, f)
		return e
	case strings.HasPrefix(complaint, "attempt to call"):
		return t.badOperand(f, "call", 0, f.operand(in.A()))
	case strings.HasPrefix(complaint, "attempt to index"):
		return t.badIndex(f, complaint)
	case strings.HasPrefix(complaint, "cannot perform"):
		return t.badArithmetic(f, f.operand(in.B()), f.operand(in.C()))
	case complaint == "__unm undefined":
		return t.badArithmetic(f, f.operand(in.B()), lua.LNumber(0))
	case strings.HasPrefix(complaint, "attempt to compare"):
		return t.badComparison(f, f.operand(in.B()), f.operand(in.C()))
	}
	complaint = strings.NewReplacer(
		"too many recursions in", "loop in", "for statement init", "'for' initial value", "for statement", "'for'",
	).Replace(complaint)
	e := t.newError(lua.LString(f.prefix()+complaint), nil)
	t.addHint(e, rewrite.Name{}, f)
	return e
}

// badOperand returns the error for an operand of the instruction that f is running.
func (t *thread) badOperand(f frame, action string, operand int, value lua.LValue) *Error {
	name := f.site().Operand(operand)
	problem := fmt.Sprintf("attempt to %s a %s value", action, TypeName(value))
	if name.Kind == "for" {
		problem = fmt.Sprintf("'for' %s must be a number", name.Text)
	} else if name.Kind != "" {
		problem = fmt.Sprintf("attempt to %s %s '%s' (a %s value)", action, name.Kind, name.Text, TypeName(value))
	}
	e := t.newError(lua.LString(f.prefix()+problem), nil)
	if value != lua.LNil {
		name = rewrite.Name{}
	}
	t.addHint(e, name, f)
	return e
}

func (t *thread) badIndex(f frame, complaint string) *Error {
	in := f.instruction()
	operand, object := 0, f.operand(in.B())
	switch in.Op() {
	case lua.OP_SELF:
		operand = 1
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		object = f.operand(in.A())
	}
	_, kind, _ := strings.Cut(complaint, "object(")
	kind, _, _ = strings.Cut(kind, ")")
	if in.Op() == lua.OP_GETGLOBAL || in.Op() == lua.OP_SETGLOBAL || kind != object.Type().String() {
		// The fault is further along a chain of __index or __newindex.
		return t.newError(lua.LString(f.prefix()+"attempt to index a "+kind+" value"), nil)
	}
	return t.badOperand(f, "index", operand, object)
}

func (t *thread) badArithmetic(f frame, a, b lua.LValue) *Error {
	operand, value := 0, a
	if _, ok := toNumber(a); ok {
		operand, value = 1, b
	}
	e := t.badOperand(f, "perform arithmetic on", operand, value)
	if value.Type() == lua.LTString && e.hint == "" {
		switch f.instruction().Op() {
		case lua.OP_ADD:
			e.hint = "join strings with .., not +"
		case lua.OP_MUL:
			e.hint = "repeat a string with string.rep(text, n)"
		}
	}
	return e
}

func comparisonProblem(a, b lua.LValue) string {
	if TypeName(a) == TypeName(b) {
		return fmt.Sprintf("attempt to compare two %s values", TypeName(a))
	}
	return fmt.Sprintf("attempt to compare %s with %s", TypeName(a), TypeName(b))
}

func (t *thread) badComparison(f frame, a, b lua.LValue) *Error {
	e := t.newError(lua.LString(f.prefix()+comparisonProblem(a, b)), nil)
	name, value := f.site().Operand(0), a
	if a != lua.LNil && (b == lua.LNil || a.Type() == lua.LTNumber) {
		name, value = f.site().Operand(1), b
	}
	if value == lua.LNil {
		t.addHint(e, name, f)
	}
	switch {
	case e.hint != "":
	case value.Type() == lua.LTString:
		e.hint = "turn a string into a number with tonumber"
	case value.Type() == lua.LTBool && name.Kind == "":
		e.hint = "comparisons do not chain; write a < b and b < c"
	case name.Kind != "" && name.Text != "?":
		e.hint = fmt.Sprintf("%s '%s' is a %s value", name.Kind, name.Text, TypeName(value))
	}
	return e
}
