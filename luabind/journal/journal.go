// Package journal runs a user's entries and scripts, and keeps what they did as
// Lua, so that Save can write a script that brings their state back.
//
// It knows no terminal, and reaches files only through the runtime's file policy.
package journal

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind"
)

// A Journal is what has been done in one runtime. It belongs to the runtime's goroutine.
type Journal struct {
	runtime    *luabind.Runtime
	globals    *lua.LTable
	locals     map[string]*variable
	records    []*record
	answers    []string // to sim.ask, since the latest record was begun
	incomplete bool     // it misses some of what a stopped entry did
}

// New returns an empty journal. The runtime must have a file policy.
func New(r *luabind.Runtime) *Journal {
	return &Journal{runtime: r, globals: r.L.G.Global, locals: map[string]*variable{}}
}

// Answered tells the journal an answer to sim.ask, for the saved script to give again.
func (j *Journal) Answered(answer string) { j.answers = append(j.answers, answer) }

// compile compiles an entry, or a part of one.
func (j *Journal) compile(source string) (*lua.LFunction, error) {
	return j.runtime.LoadEntry(source, "prompt")
}

// Enter runs an entry of the prompt, and returns the values to show, the first
// of which it also puts in _.
func (j *Journal) Enter(entry string) (values []lua.LValue, err error) {
	if _, err := j.compile(entry); err != nil {
		return nil, err
	}
	// Run one by one, the statements before a failure are known to have been done.
	statements := split(strings.TrimPrefix(entry, "=")) // "=x" is x, as at Lua 5.1's own prompt
	for _, s := range statements {
		values, err = j.runStatement(s, len(statements) == 1 || s.returns)
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (j *Journal) runStatement(s statement, show bool) ([]lua.LValue, error) {
	fn, err := j.compile(strings.Repeat("\n", s.line) + s.text)
	if err != nil {
		return nil, err
	}
	r := j.begin(s)
	declare := j.bind(fn, r)
	values, err := j.track(r, func() ([]lua.LValue, error) { return j.runtime.Call(fn) })
	if err != nil {
		return nil, err
	}
	declare()
	if !show || len(values) == 0 {
		return nil, nil
	}
	r.shown = true
	j.globals.RawSetString("_", values[0])
	return values, nil
}

// track runs the code of a record, and adds to the journal as much as it did.
func (j *Journal) track(r *record, run func() ([]lua.LValue, error)) ([]lua.LValue, error) {
	before := j.snapshot()
	values, err := run()
	if err != nil {
		j.recordFailure(r, before, err)
		return nil, err
	}
	j.commit(r)
	return values, nil
}

// Arguments are the global arg of a script: the words of its command line, of
// which the script's name is at position Script. The zero value sets no arg.
type Arguments struct {
	Words  []string
	Script int
}

// following returns the words after the script's name.
func (a Arguments) following() []string { return a.Words[min(a.Script+1, len(a.Words)):] }

// Run runs a script and returns its results. Unless keep is set it is left out
// of the journal, which is faster when nothing will be saved.
func (j *Journal) Run(script luabind.Script, args Arguments, keep bool) ([]lua.LValue, error) {
	if args.Words != nil {
		table := j.runtime.L.NewTable()
		for i, word := range args.Words {
			table.RawSetInt(i-args.Script, lua.LString(word))
		}
		j.globals.RawSetString("arg", table)
	}
	run := func() ([]lua.LValue, error) { return j.runtime.RunScript(script, args.following()...) }
	if !keep {
		return run()
	}
	return j.track(j.beginScript(script, args), run)
}

// Attempt runs a script. If that fails, the worlds and the globals are put back as they were.
func (j *Journal) Attempt(script luabind.Script) error {
	r := j.beginScript(script, Arguments{})
	before := j.snapshot()
	var restores []func()
	for _, state := range before.worlds {
		restore, err := state.world.History().Backup()
		if err != nil {
			return err
		}
		restores = append(restores, restore)
	}
	_, err := j.runtime.RunScript(script)
	if err == nil {
		j.commit(r)
		return nil
	}
	for _, restore := range restores {
		restore()
	}
	for _, name := range before.changedGlobals(j.snapshot()) {
		j.globals.RawSetString(name, before.global(name))
	}
	return err
}
