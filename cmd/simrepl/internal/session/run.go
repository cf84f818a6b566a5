package session

import (
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind"
	"simrepl/luabind/sandbox"
	"simrepl/scripts"
	"simrepl/sim"
)

// entryName is what messages call the code that is typed at the prompt.
const entryName = "prompt"

// spellOut reads "=x" as Lua 5.1's own prompt does.
func spellOut(source string) string {
	if expression, ok := strings.CutPrefix(source, "="); ok {
		return "return " + expression
	}
	return source
}

// Enter runs an entry of the prompt, and returns the values to show, the first
// of which it also puts in _.
func (s *Session) Enter(source string) (values []lua.LValue, err error) {
	defer s.changed()
	source = spellOut(source)
	if _, err := s.Lua().LoadEntry(source, entryName); err != nil {
		return nil, err
	}
	// Run one by one, the statements before a failure are known to have been done.
	statements := split(source)
	for _, next := range statements {
		if values, err = s.runStatement(next, len(statements) == 1 || next.returns); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (s *Session) runStatement(next statement, show bool) ([]lua.LValue, error) {
	fn, err := s.Lua().LoadEntry(strings.Repeat("\n", next.line)+next.text, entryName)
	if err != nil {
		return nil, err
	}
	commit := s.bind(fn, next)
	r, before := s.newRecord(next), s.survey()
	values, err := s.Lua().Call(fn)
	if err != nil {
		s.recordFailure(r, before, err)
		return nil, err
	}
	if r.shown = show && len(values) > 0; r.shown {
		s.Lua().L.G.Global.RawSetString("_", values[0])
	} else {
		values = nil
	}
	commit(r)
	s.add(r)
	return values, nil
}

// Arguments are the global arg of a script: the words of its command line, of
// which the script's name is at position Script. The zero value sets no arg.
type Arguments struct {
	Words  []string
	Script int
}

func (a Arguments) following() []string { return a.Words[min(a.Script+1, len(a.Words)):] }

// Run runs a script and returns its results. Unless keep is set it is left out
// of the journal, which saves time when no prompt will follow.
func (s *Session) Run(script luabind.Script, args Arguments, keep bool) ([]lua.LValue, error) {
	defer s.changed()
	if args.Words != nil {
		table := s.Lua().L.NewTable()
		for i, word := range args.Words {
			table.RawSetInt(i-args.Script, lua.LString(word))
		}
		s.Lua().L.G.Global.RawSetString("arg", table)
	}
	if !keep {
		return s.Lua().RunScript(script, args.following()...)
	}
	r, before := s.scriptRecord(script, args), s.survey()
	values, err := s.Lua().RunScript(script, args.following()...)
	if err != nil {
		s.recordFailure(r, before, err)
		return nil, err
	}
	s.add(r)
	return values, nil
}

// Attempt runs a script. If that fails, the worlds and the globals are put back as they were.
func (s *Session) Attempt(script luabind.Script) error {
	defer s.changed()
	r, before := s.scriptRecord(script, Arguments{}), s.survey()
	var restores []func()
	for _, seen := range before.worlds {
		restore, err := seen.world.Backup()
		if err != nil {
			return err
		}
		restores = append(restores, restore)
	}
	_, err := s.Lua().RunScript(script)
	if err == nil {
		s.add(r)
		return nil
	}
	for _, restore := range restores {
		restore()
	}
	for _, name := range before.changedGlobals(s.survey()) {
		s.Lua().L.G.Global.RawSetString(name, before.global(name))
	}
	return err
}

// Load puts in w a world from a game's files, or its sample if there are none.
func (s *Session) Load(game scripts.Game, paths []string) (*sim.World, error) {
	w, err := Open(s.Host, game, paths)
	if err != nil {
		return nil, err
	}
	return w, s.Begin(w, paths, &cli.Variant{Game: game}, true)
}

// Open returns a world from a game's files, or its sample if there are none.
func Open(h *cli.Host, game scripts.Game, paths []string) (*sim.World, error) {
	if len(paths) == 0 {
		return game.Sample(h.Meter)
	}
	return h.Load(game.Game, paths)
}

// Begin puts in w a world that Open has just returned for the paths, and
// applies a variant to it. Keep is as for Run.
func (s *Session) Begin(w *sim.World, paths []string, variant *cli.Variant, keep bool) error {
	defer s.changed()
	s.Lua().L.G.Global.RawSetString("w", s.Lua().Wrap(w))
	if !keep {
		return variant.Apply(s.Host, w)
	}
	s.recordWorld(w, paths)
	if variant.Wording != "" {
		s.Record(fmt.Sprintf("w.wording = %s", fieldName("sim."+w.Game().Name+".wordings", lua.LString(variant.Wording))))
	}
	recordValues := func() {
		for _, value := range variant.Values {
			s.Record(fmt.Sprintf("w.rules.%s = %s", value.Rule, Literal(value.Value)))
		}
	}
	recordValues()
	var files []*record
	for _, script := range variant.Rules {
		files = append(files, s.scriptRecord(script, Arguments{}))
	}
	if err := variant.Apply(s.Host, w); err != nil || files == nil {
		return err
	}
	for _, r := range files {
		s.add(r)
	}
	recordValues()
	return nil
}

// Exits reports whether err is that of os.exit.
func Exits(err error) bool { return errors.As(err, new(*sandbox.Exit)) }
