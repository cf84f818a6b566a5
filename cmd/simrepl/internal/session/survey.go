package session

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/syntax"
	"simrepl/sim"
)

// A survey is a look at what the user's variables hold, by which to tell
// afterwards what a piece of code changed.
type survey struct {
	globals map[string]lua.LValue
	inside  []lua.LValue // the contents of tables and closures, in order
	partial bool         // there was too much to look at
	worlds  []sighting
}

// A sighting is how a world stood.
type sighting struct {
	world       *sim.World
	name        string // a Lua expression for it, or ""
	time, edits int
	quiet       bool
	onStep      *sim.Handler
}

func (s *Session) survey() *survey {
	const most = 10_000
	type place struct {
		name  string
		value lua.LValue
	}
	globals := s.Lua().L.G.Global
	found := &survey{globals: map[string]lua.LValue{}}
	seen := map[lua.LValue]bool{globals: true}
	var queue []place
	reach := func(value lua.LValue, name func() string) {
		if fn, ok := value.(*lua.LFunction); ok && len(fn.Upvalues) == 0 || isScalar(value) || seen[value] {
			return
		}
		seen[value] = true
		queue = append(queue, place{name(), value})
	}
	reach(globals.RawGetString("w"), func() string { return "w" })
	for key, value := globals.Next(lua.LNil); key != lua.LNil; key, value = globals.Next(key) {
		if name, ok := key.(lua.LString); ok {
			found.globals[string(name)] = value
			reach(value, func() string { return globalName(string(name)) })
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		switch at := queue[0]; holder := at.value.(type) {
		case *lua.LTable:
			for key, value := holder.Next(lua.LNil); key != lua.LNil && !found.partial; key, value = holder.Next(key) {
				found.inside = append(found.inside, key, value)
				found.partial = len(found.inside) > most
				reach(value, func() string { return fieldName(at.name, key) })
			}
		case *lua.LFunction:
			for _, upvalue := range holder.Upvalues {
				if upvalue != nil && upvalue.Value() != nil {
					found.inside = append(found.inside, upvalue.Value())
					reach(upvalue.Value(), func() string { return "" })
				}
			}
		default:
			if w, ok := s.Lua().World(holder); ok {
				found.worlds = append(found.worlds, sighting{w, at.name, w.Time(), w.Changes(), w.Quiet, w.Handlers()["step"]})
			}
		}
	}
	return found
}

func isScalar(value lua.LValue) bool {
	switch value.(type) {
	case *lua.LNilType, lua.LBool, lua.LNumber, lua.LString:
		return true
	}
	return false
}

func globalName(name string) string {
	if syntax.IsName(name) {
		return name
	}
	return fieldName("_G", lua.LString(name))
}

func fieldName(table string, key lua.LValue) string {
	switch name, ok := key.(lua.LString); {
	case table == "" || !isScalar(key):
		return ""
	case ok && syntax.IsName(string(name)):
		return table + "." + string(name)
	}
	return table + "[" + literal(key) + "]"
}

func (s *survey) find(w *sim.World) (sighting, bool) {
	if i := slices.IndexFunc(s.worlds, func(seen sighting) bool { return seen.world == w }); i >= 0 {
		return s.worlds[i], true
	}
	return sighting{}, false
}

// same is ==, except that NaN is the same as itself.
func same(a, b lua.LValue) bool {
	isNaN := func(v lua.LValue) bool { n, ok := v.(lua.LNumber); return ok && math.IsNaN(float64(n)) }
	return a == b || isNaN(a) && isNaN(b)
}

// changedGlobals lists, in order, the globals that differ in a later survey.
func (s *survey) changedGlobals(later *survey) (names []string) {
	for name, value := range later.globals {
		if !same(s.globals[name], value) {
			names = append(names, name)
		}
	}
	for name := range s.globals {
		if later.globals[name] == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// global returns the value that a global had.
func (s *survey) global(name string) lua.LValue {
	if value := s.globals[name]; value != nil {
		return value
	}
	return lua.LNil
}

func (s *survey) sameInside(later *survey) bool {
	return slices.EqualFunc(s.inside, later.inside, same)
}

// differs reports whether anything may have changed by a later survey.
func (s *survey) differs(later *survey) bool {
	return s.partial || !slices.Equal(s.worlds, later.worlds) || !s.sameInside(later) || s.changedGlobals(later) != nil
}
