package journal

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// This file makes the top-level locals of entries behave as those of one long
// script. The compiler turns each into the global of its name, so that it lasts,
// and so that commands, completion and files see it. When the name is declared
// again, the functions that used the old variable must keep it: otherwise
// chaining a handler twice with "local old = w.on.pop" would make it call itself.

// A variable is a top-level local, or a global that one is about to hide.
type variable struct {
	declared *record    // nil for a global
	users    []*scope   // of the functions that mention it
	value    lua.LValue // once its name has been declared again
}

// A scope is the environment of one statement's functions. It passes every name
// on to the globals, except those of variables that were declared again.
type scope struct {
	meta *lua.LTable // of the environment
	kept map[string]*variable
}

// bind prepares fn, which was compiled from r, to run. If that succeeds, call declare.
func (j *Journal) bind(fn *lua.LFunction, r *record) (declare func()) {
	var before []lua.LValue
	for _, name := range r.declares() {
		before = append(before, j.globals.RawGetString(name))
	}
	uses := j.usedByFunctions(r.statement)
	if len(uses) == 0 {
		return func() { j.replaceVariables(r, before) }
	}
	user := &scope{meta: j.runtime.L.NewTable(), kept: map[string]*variable{}}
	user.forward(j.globals, j.globals)
	fn.Env = j.runtime.L.NewTable()
	fn.Env.Metatable = user.meta
	return func() {
		// Only "local function f" sees the new f.
		if r.isLocalFunction() {
			j.replaceVariables(r, before)
			j.addUser(user, uses)
		} else {
			j.addUser(user, uses)
			j.replaceVariables(r, before)
		}
	}
}

// usedByFunctions lists the locals, earlier or its own, that the functions in s may use.
func (j *Journal) usedByFunctions(s statement) (names []string) {
	if !s.mentions("function") {
		return nil
	}
	own := s.declares()
	for i, token := range s.tokens {
		isField := i > 0 && (s.tokens[i-1].Kind == "." || s.tokens[i-1].Kind == ":")
		pastDeclaration := i > 2*len(own)
		isLocal := j.locals[token.Text] != nil || pastDeclaration && slices.Contains(own, token.Text)
		if isLocal && !isField && !slices.Contains(names, token.Text) {
			names = append(names, token.Text)
		}
	}
	return names
}

func (j *Journal) addUser(user *scope, names []string) {
	for _, name := range names {
		if j.locals[name] == nil {
			j.locals[name] = &variable{}
		}
		j.locals[name].users = append(j.locals[name].users, user)
	}
}

// replaceVariables declares the locals of r, whose names had the values in before.
func (j *Journal) replaceVariables(r *record, before []lua.LValue) {
	for i, name := range r.declares() {
		old := j.locals[name]
		j.locals[name] = &variable{declared: r}
		if old == nil || len(old.users) == 0 {
			continue
		}
		old.value = before[i]
		for _, user := range old.users {
			user.kept[name] = old
			user.forward(j.runtime.L.NewFunction(user.get), j.runtime.L.NewFunction(user.set))
		}
		r.staysLocal = true
		if old.declared != nil {
			old.declared.staysLocal = true
		} else {
			r.hides = append(r.hides, name)
		}
	}
}

func (s *scope) forward(reads, writes lua.LValue) {
	s.meta.RawSetString("__index", reads)
	s.meta.RawSetString("__newindex", writes)
}

func (s *scope) get(L *lua.LState) int {
	if v := s.kept[L.ToString(2)]; v != nil {
		L.Push(v.value)
	} else {
		L.Push(L.GetTable(L.G.Global, L.Get(2)))
	}
	return 1
}

func (s *scope) set(L *lua.LState) int {
	if v := s.kept[L.ToString(2)]; v != nil {
		v.value = L.Get(3)
	} else {
		L.SetTable(L.G.Global, L.Get(2), L.Get(3))
	}
	return 0
}
