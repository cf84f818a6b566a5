package run

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// Raise raises err at the user's calling line, and does not return. An *Error
// keeps its value and place, and any text wrapped around it becomes a note.
func Raise(L *lua.LState, err error) { threadOf(L).Raise(err) }

// Raise implements vm.Owner.
func (t *thread) Raise(err error) {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		t.throw(t.goError(err))
	}
	if extra := strings.Trim(strings.Replace(err.Error(), e.Message, "", 1), ":;, \n"); extra != "" {
		e.Note(extra)
	}
	t.throw(e)
}

// Fail raises an error as Lua's libraries do, with the place of the call.
func Fail(L *lua.LState, format string, args ...any) {
	FailWithHint(L, fmt.Sprintf(format, args...), "")
}

// FailWithHint is Fail with a hint, or with a guess at one if that is empty.
func FailWithHint(L *lua.LState, problem, hint string) {
	t := threadOf(L)
	e := t.withHint(t.errorAt(t.frame(1), problem))
	e.hint = cmp.Or(hint, e.hint)
	t.throw(e)
}

// Throw raises any value, as Lua's error does. A string or number gets the place
// of the call at a level, unless that is 0.
func Throw(L *lua.LState, value lua.LValue, level int) {
	t := threadOf(L)
	text, isText := AsString(value)
	if !isText || level <= 0 {
		t.throw(t.newError(value, nil))
	}
	blamed := t.frame(level)
	e := t.errorAt(blamed, text)
	if blamed.isUsers() {
		e.pointAt(blamed)
	}
	t.throw(e)
}

// errorAt returns an error whose message starts with f's place, if it has one.
func (t *thread) errorAt(f frame, problem string) *Error {
	return t.newError(lua.LString(f.prefix()+problem), nil)
}

func (t *thread) goError(err error) *Error {
	return t.withHint(t.newError(lua.LString(t.userFrame().prefix()+abridge(err.Error())), err))
}

// abridge leaves out the middle of a message that quotes something huge.
func abridge(message string) string {
	const end = 500
	if len(message) <= 4*end {
		return message
	}
	return strings.ToValidUTF8(message[:end]+"..."+message[len(message)-end:], "")
}

// newError returns an error that happens now on t.
func (t *thread) newError(value lua.LValue, cause error) *Error {
	e := &Error{value: value, cause: cause, fatal: cause != nil && IsFatal(cause)}
	if text, ok := value.(lua.LString); ok {
		e.Message = string(text)
	}
	if t.caught && !e.fatal {
		return e
	}
	f := t.userFrame()
	e.pointAt(f)
	e.calls = t.traceback()
	if !e.fatal {
		e.lastHint = pythonHint(f)
	}
	return e
}

func (e *Error) pointAt(f frame) {
	if f.info != nil {
		e.source = f.info.Source
		e.line = f.line()
	}
}

// withMessage gives a message to an error whose value is not a string. If the
// value's __tostring is stopped, it returns that error instead.
func (s *State) withMessage(e *Error) *Error {
	if e.Message != "" || e.value.Type() == lua.LTString {
		return e
	}
	e.Message = fmt.Sprintf("(error object is a %s value)", TypeName(e.value))
	if e.value.Type() != lua.LTNumber && s.L.GetMetaField(e.value, "__tostring") == lua.LNil {
		return e
	}
	second := s.protect(s.L, func(L *lua.LState) { e.Message = ToString(L, e.value) }, true)
	if second != nil && second.fatal {
		return second
	}
	return e
}
