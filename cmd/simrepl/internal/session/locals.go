package session

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// locals makes the top-level locals of entries behave as those of one long
// script. The compiler turns each into the global of its name, so that it lasts,
// and so that commands, completion and files see it. When the name is declared
// again, the functions that used the old variable must keep it: otherwise
// chaining a handler twice with "local old = w.on.pop" would make it call itself.
type locals map[string]*variable

type variable struct {
	declared *record  // nil for a plain global
	users    []*scope // of the functions that mention it
	value    lua.LValue
}

// A scope is the environment of one statement's functions. It passes every name
// on to the globals, except those of variables that were declared again.
type scope struct {
	env  *lua.LTable
	kept map[string]*variable
}

// bind prepares fn, which was compiled from a statement, to run. The result is
// to be called with the statement's record if it succeeds.
func (s *Session) bind(fn *lua.LFunction, from statement) (commit func(*record)) {
	L := s.Lua().L
	if s.locals == nil {
		s.locals = locals{}
	}
	names := from.declares()
	values := make([]lua.LValue, len(names))
	for i, name := range names {
		values[i] = L.G.Global.RawGetString(name)
	}
	var used []string
	if from.mentions("function") {
		for i, t := range from.tokens {
			if (s.locals[t.text] != nil || i > 2*len(names) && slices.Contains(names, t.text)) && !slices.Contains(used, t.text) &&
				(i == 0 || from.tokens[i-1].text != "." && from.tokens[i-1].text != ":") {
				used = append(used, t.text)
			}
		}
	}
	user := &scope{}
	if len(used) > 0 {
		user.env = L.NewTable()
		user.forward(L, L.G.Global, L.G.Global)
		fn.Env = user.env
	}
	capture := func() {
		for _, name := range used {
			if s.locals[name] == nil {
				s.locals[name] = &variable{}
			}
			s.locals[name].users = append(s.locals[name].users, user)
		}
	}
	return func(r *record) {
		recursive := len(names) > 0 && from.tokens[1].text == "function"
		if !recursive {
			capture()
		}
		for i, name := range names {
			if old := s.locals[name]; old != nil && len(old.users) > 0 {
				old.detach(L, name, values[i])
				if r.local = true; old.declared != nil {
					old.declared.local = true
				} else {
					r.copies = append(r.copies, name)
				}
			}
			s.locals[name] = &variable{declared: r}
		}
		if recursive {
			capture()
		}
	}
}

func (sc *scope) forward(L *lua.LState, reads, writes lua.LValue) {
	meta := L.NewTable()
	meta.RawSetString("__index", reads)
	meta.RawSetString("__newindex", writes)
	sc.env.Metatable = meta
}

// detach gives v a home of its own, as its global is taken over by a new variable.
func (v *variable) detach(L *lua.LState, name string, value lua.LValue) {
	v.value = value
	for _, sc := range v.users {
		if sc.kept == nil {
			sc.kept = map[string]*variable{}
			sc.forward(L, L.NewFunction(sc.get), L.NewFunction(sc.set))
		}
		sc.kept[name] = v
	}
}

func (sc *scope) get(L *lua.LState) int {
	if v := sc.kept[L.ToString(2)]; v != nil {
		L.Push(v.value)
	} else {
		L.Push(L.GetTable(L.G.Global, L.Get(2)))
	}
	return 1
}

func (sc *scope) set(L *lua.LState) int {
	if v := sc.kept[L.ToString(2)]; v != nil {
		v.value = L.Get(3)
	} else {
		L.SetTable(L.G.Global, L.Get(2), L.Get(3))
	}
	return 0
}
