package sandbox

import (
	"maps"

	lua "github.com/yuin/gopher-lua"
)

// Mark returns a function that lets a script run as if for the first time. It
// puts back the global variables and the list of loaded modules as they are
// now, and restarts math.random. It does not undo changes inside tables.
func (s *Sandbox) Mark() (restore func()) {
	globals, loaded := map[lua.LValue]lua.LValue{}, maps.Clone(s.loaded)
	s.L.G.Global.ForEach(func(name, value lua.LValue) { globals[name] = value })
	return func() {
		s.L.G.Global.ForEach(func(name, _ lua.LValue) {
			if globals[name] == nil {
				s.L.G.Global.RawSet(name, lua.LNil)
			}
		})
		for name, value := range globals {
			s.L.G.Global.RawSet(name, value)
		}
		s.loaded = maps.Clone(loaded)
		s.Random.Seed(0)
	}
}
