// Package sandbox runs Lua 5.1 correctly, explains its errors and contains it.
// It stands on gopher-lua's compiler and virtual machine.
//
// A host must load code with the Load methods and protect calls with Call or
// Try, never with gopher-lua's own DoString, Load or PCall. A host function
// must use the *lua.LState that it was handed, and no other.
package sandbox

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/limit"
	"simrepl/luabind/internal/number"
	"simrepl/luabind/sandbox/files"
	"simrepl/luabind/sandbox/internal/run"
	"simrepl/luabind/sandbox/internal/stdlib"
	"simrepl/luabind/sandbox/syntax"
)

// Options connects a Sandbox to the world outside.
type Options struct {
	Stdin *bufio.Reader // nil is empty
	// Stdout gets each print or io.write at once. If it has a method Flush()
	// error, that is called by io.flush and before Stdin is read. Nil discards.
	Stdout, Stderr io.Writer
	Meter          *Meter // nil has the default limits
	Files          *Files // nil refuses every file
	Modules        fs.FS  // bundled Lua: require "a.b" finds a/b.lua here when it is not on disk
}

// A Sandbox is one Lua state. It belongs to one goroutine.
type Sandbox struct {
	// L is for making values and setting globals. Run code with Call or Try.
	L *lua.LState
	// Random is behind math.random, and may be swapped at any time.
	Random Random

	state   *run.State
	library *stdlib.Library
	files   *Files
}

// New returns a Sandbox with the safe libraries loaded.
//
// It sets lua.MaxArrayIndex to suit the memory limit, so sandboxes that are in
// use at the same time must have the same limit.
func New(o Options) *Sandbox {
	if o.Meter == nil {
		o.Meter = NewMeter(Limits{})
	}
	if o.Stdin == nil {
		o.Stdin = bufio.NewReader(strings.NewReader(""))
	}
	state := run.New(o.Meter)
	s := &Sandbox{L: state.L, Random: stdlib.NewRandom(), state: state, files: o.Files}
	s.library = stdlib.Open(state, stdlib.Options{
		Stdin: o.Stdin, Stdout: cmp.Or(o.Stdout, io.Discard), Stderr: cmp.Or(o.Stderr, io.Discard),
		Files: o.Files, Modules: o.Modules, Random: &s.Random,
	})
	return s
}

// Close releases the state.
func (s *Sandbox) Close() { s.L.Close() }

// Meter returns the meter that the Sandbox runs under.
func (s *Sandbox) Meter() *Meter { return s.state.Meter }

// Files returns the file policy of the Sandbox.
func (s *Sandbox) Files() *Files { return s.files }

// MaxSource is the size of the largest chunk, in bytes.
const MaxSource = run.MaxSource

// Load compiles source, skipping any byte order mark and "#!" line. The name is
// what messages call it. The error is an *Error.
func (s *Sandbox) Load(source, name string) (*lua.LFunction, error) {
	return loaded(s.state.LoadScript(source, name))
}

// LoadEntry compiles an entry at the prompt. Expressions return their values,
// and top-level locals become globals, so that later entries see them.
func (s *Sandbox) LoadEntry(source, name string) (*lua.LFunction, error) {
	return loaded(s.state.LoadEntry(source, name))
}

func loaded(fn *lua.LFunction, err error) (*lua.LFunction, error) {
	if err != nil {
		return nil, run.AsError(err)
	}
	return fn, nil
}

// Unfinished reports whether err is a syntax error that more lines could mend.
func Unfinished(err error) bool {
	fault, ok := errors.AsType[*syntax.Error](err)
	return ok && fault.Unfinished
}

// Try runs body under protection, from a host function or, with s.L, from
// outside Lua. Body gets a thread with an empty stack, and must use that one,
// not L; plain calls on it cost no more than usual. A yield across Try is
// refused. The error is an *Error.
func (s *Sandbox) Try(L *lua.LState, body func(L *lua.LState)) error { return s.state.Try(L, body) }

// Call calls fn under protection. The error is an *Error.
func (s *Sandbox) Call(fn lua.LValue, args ...lua.LValue) (results []lua.LValue, err error) {
	err = s.Try(s.L, func(L *lua.LState) {
		if fn.Type() != lua.LTFunction && L.GetMetaField(fn, "__call") == lua.LNil {
			run.Fail(L, "attempt to call a %s value", TypeName(fn))
		}
		L.Push(fn)
		L.Call(run.Push(L, args...), lua.MultRet)
		for i := 1; i <= L.GetTop(); i++ {
			results = append(results, L.Get(i))
		}
	})
	return results, err
}

// Mark returns a function that lets a script run as if for the first time. It
// puts back the global variables and the list of loaded modules as they are
// now, and restarts math.random. It does not undo changes inside tables.
func (s *Sandbox) Mark() (restore func()) {
	globals := s.L.G.Global
	marked := map[lua.LValue]lua.LValue{}
	globals.ForEach(func(name, value lua.LValue) { marked[name] = value })
	restoreModules := s.library.Mark()
	return func() {
		globals.ForEach(func(name, _ lua.LValue) {
			if marked[name] == nil {
				globals.RawSet(name, lua.LNil)
			}
		})
		for name, value := range marked {
			globals.RawSet(name, value)
		}
		restoreModules()
		s.Random.Seed(0)
	}
}

type (
	// Limits bounds a run by its Timeout, MaxInstructions and MaxMemory.
	Limits = limit.Limits
	// A Meter enforces Limits and Ctrl-C. It needs no Lua state.
	Meter = limit.Meter
	// A Stop is the error of a stopped Meter. No script can catch it.
	Stop = limit.Stop
	// Files is the file policy. It needs no Lua state.
	Files = files.Policy
	// FileOptions configures Files.
	FileOptions = files.Options
	// An Error is a failure to load or run Lua code. Its method Report gives the
	// source line, hint and traceback, Note adds a line to those, and Unwrap gives
	// any *Stop, *Exit or other Go error behind it.
	Error = run.Error
	// An Exit is the error of a script that called os.exit. No script can catch it.
	Exit = run.Exit
	// A View is the Value of a userdata that the libraries treat as a table.
	View = stdlib.View
	// Random is the generator behind math.random and math.randomseed.
	Random = stdlib.Random
)

// The values of Stop.Reason.
const (
	Interrupted       = limit.Interrupted
	OutOfTime         = limit.OutOfTime
	OutOfInstructions = limit.OutOfInstructions
	OutOfMemory       = limit.OutOfMemory
)

// ErrInternal is behind the Error for a Go panic, which is a fault in the host
// and never in the script. No script can catch it.
var ErrInternal = run.ErrInternal

// NewMeter returns a Meter whose clock is running.
func NewMeter(limits Limits) *Meter { return limit.NewMeter(limits) }

// NewFiles returns a file policy, or an error if one of its folders does not exist.
func NewFiles(options FileOptions) (*Files, error) { return files.New(options) }

// Raise raises err as a Lua error at the user's calling line, and does not
// return. No script can catch a *Stop or an *Exit. An *Error keeps its value
// and place, and any text wrapped around it becomes a note.
func Raise(L *lua.LState, err error) { run.Raise(L, err) }

// TypeName returns the type of v as error messages give it. A userdata whose
// Value has a method TypeName() string goes by that name.
func TypeName(v lua.LValue) string { return run.TypeName(v) }

// ToString returns what tostring does. It may call __tostring, and so raise an error.
func ToString(L *lua.LState, v lua.LValue) string { return run.ToString(L, v) }

// FormatNumber returns x as Lua prints it, which is C's %.14g.
func FormatNumber(x float64) string { return number.Format(x) }

// Where returns the place where fn is defined, as in "file.lua:12".
func Where(fn *lua.LFunction) string {
	if fn.IsG {
		return "built-in"
	}
	return fn.Proto.SourceName + ":" + strconv.Itoa(max(1, fn.Proto.LineDefined))
}
