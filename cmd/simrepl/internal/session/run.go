package session

import (
	lua "github.com/yuin/gopher-lua"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind"
	"simrepl/luabind/journal"
	"simrepl/sim"
)

// World returns the world in a global, if it holds one.
func (s *Session) World(global string) (*sim.World, bool) {
	return s.Lua().World(s.Lua().L.G.Global.RawGetString(global))
}

// Run runs a script and returns its results. Unless keep is set it is left out
// of the journal, which saves time when no prompt will follow.
func (s *Session) Run(script luabind.Script, args journal.Arguments, keep bool) ([]lua.LValue, error) {
	defer func() { s.Changed() }() // the script may open the page
	if keep {
		return s.Journal().Run(script, args)
	}
	return s.Journal().RunUnrecorded(script, args)
}

// Begin puts in w a world that was just loaded from the paths, and applies a
// variant to it. Keep is as for Run.
func (s *Session) Begin(w *sim.World, paths []string, variant *cli.Variant, keep bool) error {
	defer func() { s.Changed() }()
	s.Lua().L.G.Global.RawSetString("w", s.Lua().Wrap(w))
	apply := func() error { return variant.Apply(s.Host, w) }
	if !keep {
		return apply()
	}
	j := s.Journal()
	j.RecordWorld(w, paths)
	if variant.Wording != "" {
		j.RecordWording(w.Game(), variant.Wording)
	}
	recordValues := func() {
		for _, value := range variant.Values {
			j.RecordRule("w", value.Rule, value.Value)
		}
	}
	recordValues()
	if err := j.RecordScripts(variant.Rules, apply); err != nil {
		return err
	}
	if len(variant.Rules) > 0 {
		recordValues() // they have the last word
	}
	return nil
}
