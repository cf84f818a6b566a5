// Package stdlib has Lua 5.1's standard libraries, as far as they are safe.
// Their results and messages are lua5.1's, and their work counts towards the limits.
package stdlib

import (
	"bufio"
	"io"
	"io/fs"
	"maps"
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
