package sandbox

import (
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/limit"
	"simrepl/luabind/internal/number"
	"simrepl/luabind/sandbox/files"
	"simrepl/luabind/sandbox/internal/run"
	"simrepl/luabind/sandbox/internal/stdlib"
)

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
