package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/compile"
	"simrepl/luabind/internal/limit"
	"simrepl/luabind/sandbox/syntax"
)

// An Error is a failure to load or run Lua code.
type Error struct {
	Message string // as in "file.lua:3: what went wrong"

	value lua.LValue
	cause error
	fatal bool // no script may catch it
	notes []string

	// The rest is only for Report, and is left empty if a script will catch the error.
	source   *compile.Source
	line     int
	hint     string
	lastHint string // for want of a better one
	calls    []string
}

// Error returns the short message.
func (e *Error) Error() string { return e.Message }

// Unwrap returns the *Stop, *Exit or other Go error behind e, or nil.
func (e *Error) Unwrap() error { return e.cause }

// Note attaches a line of context, which Report and Value show.
func (e *Error) Note(text string) {
	if !slices.Contains(e.notes, text) {
		e.notes = append(e.notes, text)
	}
}

// Value returns what pcall gives for the error. A string has the notes after it.
func (e *Error) Value() lua.LValue {
	if text, ok := e.value.(lua.LString); ok && len(e.notes) > 0 {
		return text + lua.LString("\n"+strings.Join(e.notes, "\n"))
	}
	return e.value
}

// Report returns the message, source line, hint, notes and traceback, with no final newline.
func (e *Error) Report() string {
	lines := []string{e.Message}
	if e.source != nil {
		if text := excerpt(syntax.Line(e.source.Text, e.line)); text != "" {
			if !strings.HasPrefix(e.Message, e.source.Name+":") {
				lines[0] = fmt.Sprintf("%s:%d: %s", e.source.Name, e.line, e.Message)
			}
			lines = append(lines, fmt.Sprintf("%5d | %s", e.line, text))
		}
	}
	if hint := cmp.Or(e.hint, e.lastHint); hint != "" {
		lines = append(lines, "hint: "+hint)
	}
	lines = append(lines, e.notes...)
	if len(e.calls) > 1 {
		lines = append(lines, "traceback:\n  "+strings.Join(e.calls, "\n  "))
	}
	return strings.Join(lines, "\n")
}

// excerpt makes a line of source short and safe for a terminal.
func excerpt(line string) string {
	const longest = 160
	line = strings.TrimSpace(line)
	if len(line) > longest {
		line = strings.ToValidUTF8(line[:longest], "") + "..."
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line)
}

// An Exit is the error of a script that called os.exit.
type Exit struct{ Code int }

func (e *Exit) Error() string { return "exit with code " + strconv.Itoa(e.Code) }

// ErrInternal is the cause of the Error for a Go panic.
var ErrInternal = errors.New("internal error")

// IsFatal reports whether err is one that no script may catch.
func IsFatal(err error) bool {
	_, stopped := errors.AsType[*limit.Stop](err)
	_, exited := errors.AsType[*Exit](err)
	return stopped || exited || errors.Is(err, ErrInternal)
}

// AsError returns err if it is an *Error, and else one that has it for a cause.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Message: err.Error(), value: lua.LString(err.Error()), cause: err, fatal: IsFatal(err)}
}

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
