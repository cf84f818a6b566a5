// Package stdlib has Lua 5.1's standard libraries, as far as they are safe.
// Their results and messages are lua5.1's, and their work counts towards the limits.
package stdlib

import (
	"bufio"
	"io"
	"io/fs"
	"maps"
	"math"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/files"
	"simrepl/luabind/sandbox/internal/run"
)

// Options connects the libraries to the host. Only Files and Modules may be nil.
type Options struct {
	Stdin          *bufio.Reader
	Stdout, Stderr io.Writer
	Files          *files.Policy
	Modules        fs.FS
	Random         *Random // read at each use, so the host may swap it
}

// A Library is the standard libraries of one state.
type Library struct {
	options Options
	state   *run.State
	loaded  map[string]lua.LValue // modules; lua.LNil while one is loading
	started time.Time

	fileMetatable *lua.LTable
	stdin, stdout *stream
	input, output *stream // the defaults
	unclosed      int     // files opened since garbage was last collected, less those closed

	// All files share one write buffer, so one that a script forgets to close loses nothing.
	buffer   *bufio.Writer
	buffered *stream // whose bytes it holds
}

// Open puts the libraries into a state's globals.
func Open(state *run.State, options Options) *Library {
	lib := &Library{options: options, state: state, started: time.Now()}
	lib.loaded = map[string]lua.LValue{"_G": state.Globals}
	lib.openBase()
	lib.openCoroutine()
	lib.openString()
	lib.openTable()
	lib.openMath()
	lib.openIO()
	lib.openOS()
	return lib
}

// Mark returns a function that puts back the list of loaded modules as it is now.
func (lib *Library) Mark() (restore func()) {
	loaded := maps.Clone(lib.loaded)
	return func() { lib.loaded = maps.Clone(loaded) }
}

// functions lists functions in the order that pairs will give them.
type functions []struct {
	name string
	fn   lua.LGFunction
}

func (lib *Library) install(table *lua.LTable, list functions) *lua.LTable {
	for _, f := range list {
		table.RawSetString(f.name, lib.state.L.NewFunction(f.fn))
	}
	return table
}

// open makes a global table of functions, which require also finds.
func (lib *Library) open(name string, list functions) *lua.LTable {
	const otherFields = 3
	table := lib.install(lib.state.L.CreateTable(0, len(list)+otherFields), list)
	lib.state.Globals.RawSetString(name, table)
	lib.loaded[name] = table
	return table
}

// growStack checks that a function may return count more values, and grows the
// stack for them in one step.
func growStack(L *lua.LState, count int, problem string) {
	const mostResults, few = 250_000, 100
	if count > mostResults {
		run.Fail(L, "%s", problem)
	}
	if count > few {
		vm.Spend(L, count)
		top := L.GetTop()
		L.SetTop(top + count)
		L.SetTop(top)
	}
}

// These checks are not sim/param's, because Lua's own functions must coerce and
// complain exactly as lua5.1's do: "10" is a number, 10 is a string, a fraction
// is dropped, and scripts match the text of "bad argument #1 to 'f'".

func badArgument(L *lua.LState, n int, problem string) {
	name, isMethod := run.CalledAs(L)
	if isMethod {
		n--
	}
	if n == 0 {
		run.Fail(L, "calling '%s' on bad self (%s)", name, problem)
	}
	run.Fail(L, "bad argument #%d to '%s' (%s)", n, name, problem)
}

func wrongType(L *lua.LState, n int, want string) {
	got := run.TypeName(L.Get(n))
	if n > L.GetTop() {
		got = "no value"
	}
	badArgument(L, n, want+" expected, got "+got)
}

func argAny(L *lua.LState, n int) lua.LValue {
	if n > L.GetTop() {
		badArgument(L, n, "value expected")
	}
	return L.Get(n)
}

// arg returns an argument of exactly one type.
func arg[T lua.LValue](L *lua.LState, n int, want string) T {
	v, ok := L.Get(n).(T)
	if !ok {
		wrongType(L, n, want)
	}
	return v
}

func argTable(L *lua.LState, n int) *lua.LTable       { return arg[*lua.LTable](L, n, "table") }
func argFunction(L *lua.LState, n int) *lua.LFunction { return arg[*lua.LFunction](L, n, "function") }

func argNumber(L *lua.LState, n int) float64 {
	x, ok := run.AsNumber(L.Get(n))
	if !ok {
		wrongType(L, n, "number")
	}
	return x
}

// argInt drops any fraction, and brings huge numbers within a range where sums cannot overflow.
func argInt(L *lua.LState, n int) int {
	const largest = 1 << 53
	x := argNumber(L, n)
	switch {
	case math.Abs(x) <= largest:
		return int(x)
	case x > 0:
		return largest
	default:
		return -largest
	}
}

func argString(L *lua.LState, n int) string {
	text, ok := run.AsString(L.Get(n))
	if !ok {
		wrongType(L, n, "string")
	}
	return text
}

// argPath returns the name of a file or module.
func argPath(L *lua.LState, n int) string {
	const longest = 4096
	path := argString(L, n)
	if len(path) > longest {
		badArgument(L, n, "name too long")
	}
	return path
}

func optInt(L *lua.LState, n, absent int) int {
	if L.Get(n) == lua.LNil {
		return absent
	}
	return argInt(L, n)
}

func optString(L *lua.LState, n int, absent string) string {
	if L.Get(n) == lua.LNil {
		return absent
	}
	return argString(L, n)
}
