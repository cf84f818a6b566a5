package journal

import (
	"cmp"
	"maps"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind"
	"simrepl/luabind/sandbox/syntax"
	"simrepl/sim"
)

// A snapshot is what the user's variables hold, by which to tell afterwards
// what a piece of code changed.
type snapshot struct {
	globals  map[string]lua.LValue
	contents []lua.LValue // of the tables and closures, in order
	partial  bool         // there was too much to look at
	worlds   []worldState
}

// A worldState is how a world stood.
type worldState struct {
	world       *sim.World
	name        string // a Lua expression for it, or ""
	time, edits int
	quiet       bool
	onStep      *sim.Handler
}

// NameOf returns a Lua expression for w, such as "w" or "runs[2]", or "" if the
// user's variables do not lead to it.
func (j *Journal) NameOf(w *sim.World) string {
	state, _ := j.snapshot().find(w)
	return state.name
}

// snapshot goes breadth first from w and then the other globals, so that a world gets its shortest name.
func (j *Journal) snapshot() *snapshot {
	const mostContents = 10_000
	type named struct {
		name  string
		value lua.LValue
	}
	var queue []named
	seen := map[lua.LValue]bool{j.globals: true}
	reach := func(value lua.LValue, name func() string) {
		if holdsValues(value) && !seen[value] {
			seen[value] = true
			queue = append(queue, named{name: name(), value: value})
		}
	}

	s := &snapshot{globals: map[string]lua.LValue{}}
	reach(j.globals.RawGetString("w"), func() string { return "w" })
	for key, value := j.globals.Next(lua.LNil); key != lua.LNil; key, value = j.globals.Next(key) {
		if name, ok := key.(lua.LString); ok {
			s.globals[string(name)] = value
			reach(value, func() string { return globalName(string(name)) })
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0].name
		switch holder := queue[0].value.(type) {
		case *lua.LTable:
			for key, value := holder.Next(lua.LNil); key != lua.LNil && !s.partial; key, value = holder.Next(key) {
				s.contents = append(s.contents, key, value)
				s.partial = len(s.contents) > mostContents
				reach(value, func() string { return fieldName(name, key) })
			}
		case *lua.LFunction:
			for _, upvalue := range holder.Upvalues {
				if upvalue != nil && upvalue.Value() != nil {
					s.contents = append(s.contents, upvalue.Value())
					reach(upvalue.Value(), func() string { return "" })
				}
			}
		default:
			if w, ok := j.runtime.World(holder); ok {
				s.worlds = append(s.worlds, worldState{
					world: w, name: name, time: w.Time(), edits: w.History().Changes(),
					quiet: w.Quiet, onStep: w.Handlers()["step"],
				})
			}
		}
	}
	return s
}

func holdsValues(value lua.LValue) bool {
	if fn, ok := value.(*lua.LFunction); ok {
		return len(fn.Upvalues) > 0
	}
	return !isScalar(value)
}

func isScalar(value lua.LValue) bool {
	switch value.(type) {
	case *lua.LNilType, lua.LBool, lua.LNumber, lua.LString:
		return true
	}
	return false
}

// globalName returns a Lua expression for a global.
func globalName(name string) string {
	if syntax.IsName(name) {
		return name
	}
	return fieldName("_G", lua.LString(name))
}

// fieldName returns a Lua expression for a field of a table, or "" if there is none.
func fieldName(table string, key lua.LValue) string {
	if table == "" || !isScalar(key) {
		return ""
	}
	if name, ok := key.(lua.LString); ok && syntax.IsName(string(name)) {
		return table + "." + string(name)
	}
	return table + "[" + luabind.Literal(key) + "]"
}

func (s *snapshot) find(w *sim.World) (worldState, bool) {
	for _, state := range s.worlds {
		if state.world == w {
			return state, true
		}
	}
	return worldState{}, false
}

// global returns the value that a global had.
func (s *snapshot) global(name string) lua.LValue { return cmp.Or(s.globals[name], lua.LNil) }

// same is ==, except that NaN is the same as itself.
func same(a, b lua.LValue) bool {
	x, _ := a.(lua.LNumber)
	y, _ := b.(lua.LNumber)
	return a == b || math.IsNaN(float64(x)) && math.IsNaN(float64(y))
}

// changedGlobals lists, in order, the globals that differ in a later snapshot.
func (s *snapshot) changedGlobals(later *snapshot) []string {
	all := maps.Clone(s.globals)
	maps.Copy(all, later.globals)
	unchanged := func(name string) bool { return same(s.globals[name], later.globals[name]) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), unchanged)
}

func (s *snapshot) sameContents(later *snapshot) bool {
	return slices.EqualFunc(s.contents, later.contents, same)
}

// differs reports whether anything may have changed by a later snapshot.
func (s *snapshot) differs(later *snapshot) bool {
	sameWorlds := slices.Equal(s.worlds, later.worlds)
	return s.partial || !sameWorlds || !s.sameContents(later) || len(s.changedGlobals(later)) > 0
}
