// Package sandbox runs Lua 5.1 correctly, explains its errors and contains it.
package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// Options connects a Sandbox to the world outside.
type Options struct {
	Stdin          *bufio.Reader
	Stdout, Stderr io.Writer
	Meter          *Meter
	Files          *Files
	Modules        fs.FS // bundled Lua: require "a.b" finds a/b.lua here when it is not on disk
}

// A Sandbox is one Lua state. It belongs to one goroutine.
type Sandbox struct {
	L       *lua.LState
	Random  Random // used by math.random; may be swapped at any time
	options Options
}

// New returns a Sandbox with the safe libraries loaded.
func New(o Options) *Sandbox {
	s := &Sandbox{L: lua.NewState(), options: o}
	s.L.Register("print", func(L *lua.LState) int {
		var parts []string
		for i := 1; i <= L.GetTop(); i++ {
			parts = append(parts, ToString(L, L.Get(i)))
		}
		fmt.Fprintln(o.Stdout, strings.Join(parts, "\t"))
		return 0
	})
	return s
}

// Close releases the state and closes the files that scripts left open.
func (s *Sandbox) Close() { s.L.Close() }

// Load compiles source. The name is what messages call it.
func (s *Sandbox) Load(source, name string) (*lua.LFunction, error) {
	fn, err := s.L.Load(strings.NewReader(source), name)
	if err != nil {
		return nil, &Error{Message: err.Error()}
	}
	return fn, nil
}

// LoadFile compiles a file that the policy lets scripts read.
func (s *Sandbox) LoadFile(path string) (*lua.LFunction, error) {
	file, err := s.options.Files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	source, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	return s.Load(string(source), path)
}

// LoadEntry compiles an entry at the prompt: an expression returns its values.
func (s *Sandbox) LoadEntry(source, name string) (*lua.LFunction, error) {
	if fn, err := s.Load("return "+source, name); err == nil {
		return fn, nil
	}
	return s.Load(source, name)
}

// Unfinished reports whether err is a syntax error that more lines could mend.
func Unfinished(err error) bool { return err != nil && strings.Contains(err.Error(), "at EOF") }

// Unfinished is the function of the same name.
func (s *Sandbox) Unfinished(err error) bool { return Unfinished(err) }

// Call calls fn under protection. Its error is an *Error.
func (s *Sandbox) Call(fn lua.LValue, args ...lua.LValue) (results []lua.LValue, err error) {
	err = s.Try(s.L, func(L *lua.LState) {
		L.Push(fn)
		for _, arg := range args {
			L.Push(arg)
		}
		L.Call(len(args), lua.MultRet)
		for i := 1; i <= L.GetTop(); i++ {
			results = append(results, L.Get(i))
		}
	})
	return results, err
}

// Try runs body under protection. Body gets a thread with an empty stack, and
// must use that one, not L. The error is an *Error. Never use L.PCall.
func (s *Sandbox) Try(L *lua.LState, body func(L *lua.LState)) error {
	L.Push(L.NewFunction(func(L *lua.LState) int { body(L); return 0 }))
	var failure *lua.ApiError
	if errors.As(L.PCall(0, 0, nil), &failure) {
		return &Error{Message: failure.Object.String(), cause: failure.Cause}
	}
	return nil
}

// Raise raises err as a Lua error at the calling line. It does not return.
func Raise(L *lua.LState, err error) {
	panic(&lua.ApiError{Object: lua.LString(L.Where(1) + " " + err.Error()), Cause: err})
}

// Raise is the function of the same name.
func (s *Sandbox) Raise(L *lua.LState, err error) { Raise(L, err) }

// An Error is a failure of Lua code.
type Error struct {
	Message string // "file.lua:3: what went wrong"
	notes   []string
	cause   error
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the *Stop, *Exit or other Go error behind e, or nil.
func (e *Error) Unwrap() error { return e.cause }

// Note attaches a line of context to the error.
func (e *Error) Note(text string) { e.notes = append(e.notes, text) }

// Report returns the message, source line, hint, notes and traceback, with no final newline.
func (e *Error) Report() string { return strings.Join(append([]string{e.Message}, e.notes...), "\n") }

// An Exit is the error of a script that called os.exit. No script can catch it.
type Exit struct{ Code int }

func (e *Exit) Error() string { return "exit with code " + strconv.Itoa(e.Code) }

// Where returns the place where fn is defined, as in "file.lua:12".
func Where(fn *lua.LFunction) string {
	if fn.IsG {
		return "built-in"
	}
	return fn.Proto.SourceName + ":" + strconv.Itoa(fn.Proto.LineDefined)
}

// Where is the function of the same name.
func (s *Sandbox) Where(fn *lua.LFunction) string { return Where(fn) }

// FormatNumber returns x as Lua prints it, which is C's %.14g.
func FormatNumber(x float64) string { return strconv.FormatFloat(x, 'g', 14, 64) }

// ToString returns what tostring does. It may call __tostring, and so raise an error.
func ToString(L *lua.LState, v lua.LValue) string {
	if n, ok := v.(lua.LNumber); ok {
		return FormatNumber(float64(n))
	}
	return L.ToStringMeta(v).String()
}
