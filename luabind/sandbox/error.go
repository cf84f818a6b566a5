package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/rewrite"
	"simrepl/luabind/sandbox/syntax"
)

// An Error is a failure to load or run Lua code.
type Error struct {
	Message string // as in "file.lua:3: what went wrong"

	value lua.LValue
	cause error
	fatal bool // no script may catch it
	notes []string

	source   *rewrite.Source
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
	if line = strings.TrimSpace(line); len(line) > longest {
		line = strings.ToValidUTF8(line[:longest], "") + "..."
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line)
}

// An Exit is the error of a script that called os.exit. No script can catch it.
type Exit struct{ Code int }

func (e *Exit) Error() string { return "exit with code " + strconv.Itoa(e.Code) }

// Raise raises err as a Lua error at the user's calling line, and does not
// return. No script can catch a *Stop or an *Exit. An *Error keeps its value
// and place, and any text wrapped around it becomes a note.
func Raise(L *lua.LState, err error) {
	t := threadOf(L)
	var e *Error
	if !errors.As(err, &e) {
		t.throw(t.goError(err))
	}
	if extra := strings.Trim(strings.Replace(err.Error(), e.Message, "", 1), ":;, \n"); extra != "" {
		e.Note(extra)
	}
	t.throw(e)
}

// fail raises an error as Lua's libraries do, with the place of the call.
func fail(L *lua.LState, format string, args ...any) {
	t := threadOf(L)
	t.throw(t.libraryError(fmt.Sprintf(format, args...)))
}

func (t *thread) libraryError(problem string) *Error {
	e := t.newError(lua.LString(t.frame(1).prefix()+problem), nil)
	t.addHint(e, rewrite.Name{}, frame{})
	return e
}

func (t *thread) goError(err error) *Error {
	e := t.newError(lua.LString(t.userFrame().prefix()+abridge(err.Error())), err)
	t.addHint(e, rewrite.Name{}, frame{})
	return e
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
	e := &Error{value: value, cause: cause}
	if text, ok := value.(lua.LString); ok {
		e.Message = string(text)
	}
	if cause != nil {
		_, stopped := errors.AsType[*Stop](cause)
		_, exited := errors.AsType[*Exit](cause)
		e.fatal = stopped || exited || errors.Is(cause, ErrInternal)
	}
	if !t.caught || e.fatal {
		f := t.userFrame()
		e.pointAt(f)
		if e.calls = t.traceback(); !e.fatal {
			e.lastHint = pythonHint(f)
		}
	}
	return e
}

func (e *Error) pointAt(f frame) {
	if f.info != nil {
		e.source, e.line = f.info.Source, f.line()
	}
}

// describeValue gives a message to an error whose value is not a string.
func (s *Sandbox) describeValue(e *Error) {
	if e.Message != "" || e.value.Type() == lua.LTString {
		return
	}
	e.Message = fmt.Sprintf("(error object is a %s value)", TypeName(e.value))
	if e.value.Type() != lua.LTNumber && s.L.GetMetaField(e.value, "__tostring") == lua.LNil {
		return
	}
	if second := s.protect(s.L, func(L *lua.LState) { e.Message = ToString(L, e.value) }, true); second != nil && second.fatal {
		*e = *second
	}
}

// traceback describes the innermost of the user's calls.
func (t *thread) traceback() []string {
	const mostShown, mostSearched = 8, 200
	var frames []frame
	for f := range t.frames() {
		if frames = append(frames, f); len(frames) > mostSearched {
			break
		}
	}
	var calls []string
	previous, repeats := "", 0
	for i, f := range frames {
		if !f.isUsers() {
			continue
		}
		var caller frame
		if i+1 < len(frames) {
			caller = frames[i+1]
		}
		switch call := f.prefix() + "in " + f.describe(caller); {
		case len(calls) >= mostShown || i == mostSearched:
			return append(calls, "...")
		case call != previous:
			calls, previous, repeats = append(calls, call), call, 0
		case repeats == 0:
			calls[len(calls)-1] += " (repeatedly)"
			repeats++
		}
	}
	return calls
}

func (f frame) describe(caller frame) string {
	switch name := caller.callee().Text; {
	case f.fn.Proto.LineDefined == 0:
		return "main chunk"
	case name != "" && name != "?" && f.tailCalls == 0 && caller.thread == f.thread:
		return "function '" + name + "'"
	default:
		return "the function at line " + strconv.Itoa(f.fn.Proto.LineDefined)
	}
}
