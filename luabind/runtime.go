// Package luabind is the sim API in Lua. Each function, field and rule is
// described once; the binding, its argument checks, help, completion, the
// reference page and the editor stubs all come from that description.
package luabind

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/scripts"
	"simrepl/sim"
)

// Options connects a Runtime to the program around it. Modules defaults to the bundled scripts.
type Options struct {
	sandbox.Options

	// Ask answers sim.ask. If nil, it is AskLine on Stdin, with echo.
	Ask func(prompt string) (string, error)

	// Games are the games under the global sim. If nil, they are the built-in ones.
	Games scripts.Games

	Display Display
}

// A Runtime is a sandbox with the global sim. It belongs to one goroutine.
type Runtime struct {
	*sandbox.Sandbox

	options   Options
	api       *api
	metatable *lua.LTable // of every object of the API
	thread    *lua.LState // on which rules, handlers and wordings are called
	running   *sim.World  // whose rule, handler or wording is running
	diverted  io.Writer   // takes the place of Stdout, if not nil

	pure            map[*lua.LFunction]bool
	phraseFunctions map[*sim.Phrase]*lua.LFunction // of the phrases that are written in Go
}

// New returns a Runtime.
func New(o Options) *Runtime {
	o.Modules = cmp.Or[fs.FS](o.Modules, scripts.FS)
	o.Stdin = cmp.Or(o.Stdin, bufio.NewReader(strings.NewReader("")))
	o.Stdout = cmp.Or(o.Stdout, io.Discard)
	o.Stderr = cmp.Or(o.Stderr, io.Discard)
	if o.Games == nil {
		o.Games = scripts.BuiltinGames()
	}
	if o.Ask == nil {
		o.Ask = func(prompt string) (string, error) { return AskLine(o.Stdin, o.Stdout, prompt, true) }
	}
	r := &Runtime{options: o, api: newAPI(o.Games), phraseFunctions: map[*sim.Phrase]*lua.LFunction{}}
	inner := o.Options
	inner.Stdout = orderedOutput{r: r}
	r.Sandbox = sandbox.New(inner)
	r.options.Meter = r.Meter()
	r.Random = worldRandom{r: r, script: r.Random}
	r.metatable = r.newMetatable()
	r.pure = pureFunctions(r.L)

	global := r.moduleTable(r.api.sim)
	for _, game := range o.Games {
		global.RawSetString(game.Name, r.moduleTable(gameModule(game)))
	}
	r.L.SetGlobal("sim", global)
	return r
}

func flush(out io.Writer) error {
	if buffered, ok := out.(interface{ Flush() error }); ok {
		return buffered.Flush()
	}
	return nil
}

// orderedOutput is what Lua prints to. What a handler prints follows the lines
// of the events so far, which otherwise wait until their step is whole.
type orderedOutput struct{ r *Runtime }

func (o orderedOutput) Write(text []byte) (int, error) {
	if w := o.r.running; w != nil {
		if err := w.Flush(); err != nil {
			return 0, err
		}
	}
	if o.r.diverted != nil {
		return o.r.diverted.Write(text)
	}
	return o.r.options.Stdout.Write(text)
}

func (o orderedOutput) Flush() error { return flush(o.r.options.Stdout) }

// Divert sends to out what Lua and some worlds print while do runs.
func (r *Runtime) Divert(out io.Writer, worlds []*sim.World, do func() error) error {
	defer func(before io.Writer) { r.diverted = before }(r.diverted)
	r.diverted = out
	for _, w := range worlds {
		if w.Output != nil {
			defer func(before io.Writer) { w.Output = before }(w.Output)
			w.Output = out
		}
	}
	return do()
}

// print writes a line where Lua's print would.
func (r *Runtime) print(text string) error {
	_, err := io.WriteString(orderedOutput{r: r}, text+"\n")
	return err
}

// note tells the user something that is neither output nor an error.
func (r *Runtime) note(format string, args ...any) {
	_ = flush(r.options.Stdout) // only for the order of the lines; the next write reports a failure
	fmt.Fprintf(r.options.Stderr, "note: "+format+"\n", args...)
}

// worldRandom draws from the world's generator inside its rules and handlers.
type worldRandom struct {
	r      *Runtime
	script sandbox.Random
}

func (g worldRandom) Uint64() uint64 {
	if w := g.r.running; w != nil {
		if bits, err := w.Random(); err == nil {
			return bits
		}
	}
	return g.script.Uint64()
}

func (g worldRandom) Seed(seed int64) {
	if w := g.r.running; w == nil || w.Seed(seed) != nil {
		g.script.Seed(seed)
	}
}

// A Script is Lua source, with the name that messages give it.
type Script struct {
	Name, Source string
}

// RunScript runs a script with args as its "...", and returns its results.
func (r *Runtime) RunScript(script Script, args ...string) ([]lua.LValue, error) {
	fn, err := r.Load(script.Source, script.Name)
	if err != nil {
		return nil, err
	}
	values := make([]lua.LValue, len(args))
	for i, arg := range args {
		values[i] = lua.LString(arg)
	}
	return r.Call(fn, values...)
}
