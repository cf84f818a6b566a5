package run

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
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
	in := f.Instruction()
	switch {
	case strings.HasSuffix(complaint, "registry overflow"):
		return t.overflow()
	case f.info == nil && strings.HasSuffix(complaint, "attempt to call a non-function object"):
		if f.thread != t && t.body == nil {
			return t.badOperand(frame{}, "call", 0, t.L.Get(1)) // the first argument of pcall
		}
		return t.errorAt(t.userFrame(), "attempt to call a value that is not a function")
	case f.info == nil:
		return t.withHint(t.errorAt(f, strings.TrimPrefix(string(text), " ")))
	case strings.HasPrefix(complaint, "attempt to call"):
		return t.badOperand(f, "call", 0, f.Operand(in.A()))
	case strings.HasPrefix(complaint, "attempt to index"):
		return t.badIndex(f, complaint)
	case strings.HasPrefix(complaint, "cannot perform"):
		return t.badArithmetic(f, f.Operand(in.B()), f.Operand(in.C()))
	case complaint == "__unm undefined":
		return t.badArithmetic(f, f.Operand(in.B()), lua.LNumber(0))
	case strings.HasPrefix(complaint, "attempt to compare"):
		return t.badComparison(f, f.Operand(in.B()), f.Operand(in.C()))
	}
	return t.withHint(t.errorAt(f, luaWording.Replace(complaint)))
}

var luaWording = strings.NewReplacer(
	"too many recursions in", "loop in",
	"for statement init", "'for' initial value",
	"for statement", "'for'",
)

// badOperand returns the error for an operand of the instruction that f is running.
func (t *thread) badOperand(f frame, action string, operand int, value lua.LValue) *Error {
	name := f.site().Operand(operand)
	problem := fmt.Sprintf("attempt to %s a %s value", action, TypeName(value))
	if name.Kind == "for" {
		problem = fmt.Sprintf("'for' %s must be a number", name.Text)
	} else if name.Kind != "" {
		problem = fmt.Sprintf("attempt to %s %s '%s' (a %s value)", action, name.Kind, name.Text, TypeName(value))
	}
	if value == lua.LNil {
		return t.withNilHint(t.errorAt(f, problem), name, f)
	}
	return t.withHint(t.errorAt(f, problem))
}

func (t *thread) badIndex(f frame, complaint string) *Error {
	in := f.Instruction()
	operand := 0
	object := f.Operand(in.B())
	switch in.Op() {
	case lua.OP_SELF:
		operand = 1 // after the method's name
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		object = f.Operand(in.A())
	}
	_, kind, _ := strings.Cut(complaint, "object(")
	kind, _, _ = strings.Cut(kind, ")")
	if in.Op() == lua.OP_GETGLOBAL || in.Op() == lua.OP_SETGLOBAL || kind != object.Type().String() {
		// The fault is further along a chain of __index or __newindex.
		return t.errorAt(f, "attempt to index a "+kind+" value")
	}
	return t.badOperand(f, "index", operand, object)
}

func (t *thread) badArithmetic(f frame, a, b lua.LValue) *Error {
	culprit := 0
	if _, ok := AsNumber(a); ok {
		culprit = 1
	}
	value := []lua.LValue{a, b}[culprit]
	e := t.badOperand(f, "perform arithmetic on", culprit, value)
	if value.Type() == lua.LTString && e.hint == "" {
		switch f.Instruction().Op() {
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
	e := t.errorAt(f, comparisonProblem(a, b))
	culprit := 0
	if a != lua.LNil && (b == lua.LNil || a.Type() == lua.LTNumber) {
		culprit = 1
	}
	name := f.site().Operand(culprit)
	value := []lua.LValue{a, b}[culprit]
	if value == lua.LNil {
		e = t.withNilHint(e, name, f)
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
