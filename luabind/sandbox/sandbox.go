// Package sandbox runs Lua 5.1 correctly, explains its errors and contains it.
//
// It stands on gopher-lua's compiler and virtual machine. Source reaches them
// through packages syntax and rewrite; the libraries are this package's own.
//
// A host must load code with the Load methods and protect calls with Call or
// Try, never with gopher-lua's own DoString, Load or PCall. A host function
// must use the *lua.LState that it was handed, and no other.
package sandbox

import (
	"bufio"
	"io"
	"io/fs"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/rewrite"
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

	meter   *Meter
	files   *Files
	modules fs.FS
	started time.Time

	running   *thread   // nil outside Lua
	spare     []*thread // for protected calls
	entry     *lua.LFunction
	coroutine coroutines

	helpers   rewrite.Helpers
	globals   *lua.LTable               // the environment of the next chunk loaded
	loaded    map[string]lua.LValue     // modules; lua.LNil while one is loading
	coercions map[string]*lua.LFunction // the arithmetic metamethods of strings
	addresses addresses
	io        streams
	longList  int // the latest length found past lua.MaxArrayIndex, as a guess at the next
	scratch   []byte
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
	capArrays(o.Meter.Limits().MaxMemory)
	L := lua.NewState(workerOptions())
	L.G.MainThread, L.G.CurrentThread = L, L
	s := &Sandbox{
		L: L, Random: newGenerator(), meter: o.Meter, files: o.Files, modules: o.Modules, started: time.Now(),
		entry: L.NewFunction(enterProtected), globals: L.G.Global, loaded: map[string]lua.LValue{"_G": L.G.Global},
		helpers: rewrite.Helpers{
			Concat: L.NewFunction(concat), Modulo: L.NewFunction(modulo), Power: L.NewFunction(power),
			Length: L.NewFunction(length), Fill: L.NewFunction(fill),
		},
	}
	s.spare = []*thread{s.adopt(L)}
	s.openBase()
	s.openCoroutine()
	s.openString()
	s.openTable()
	s.openMath()
	s.openIO(o)
	s.openOS()
	return s
}

const mostArraySlots = 10 << 20

// With this done first, sandboxes with the default limit can start in parallel.
func init() { lua.MaxArrayIndex = mostArraySlots }

// capArrays bounds what one instruction can allocate: t[n] = 1 fills an array
// up to n, unless n is past lua.MaxArrayIndex.
func capArrays(maxMemory int64) {
	const fewest = 1 << 16
	if slots := int(min(max(maxMemory/slotBytes/4, fewest), mostArraySlots)); lua.MaxArrayIndex != slots {
		lua.MaxArrayIndex = slots
	}
}

// Close releases the state.
func (s *Sandbox) Close() { s.L.Close() }

// Meter returns the meter that the Sandbox runs under.
func (s *Sandbox) Meter() *Meter { return s.meter }

// Files returns the file policy of the Sandbox.
func (s *Sandbox) Files() *Files { return s.files }

// A library lists functions in the order that pairs will give them.
type library []struct {
	name string
	fn   lua.LGFunction
}

func (s *Sandbox) install(table *lua.LTable, functions library) *lua.LTable {
	for _, f := range functions {
		table.RawSetString(f.name, s.L.NewFunction(f.fn))
	}
	return table
}

// open makes a global table of functions, which require also finds.
func (s *Sandbox) open(name string, functions library) *lua.LTable {
	table := s.install(s.L.CreateTable(0, len(functions)+3), functions)
	s.globals.RawSetString(name, table)
	s.loaded[name] = table
	return table
}
