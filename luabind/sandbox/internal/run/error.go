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
