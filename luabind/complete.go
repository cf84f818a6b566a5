package luabind

import (
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/syntax"
	"simrepl/sim"
)

const mostCandidates = 200

// Complete returns what could finish the name at the end of a line of Lua. Each
// candidate replaces line[start:]. It calls none of the user's functions.
func (r *Runtime) Complete(line string) (start int, candidates []string) {
	start = syntax.WordStart(line)
	// An error only means that the text before the name is not a value yet.
	_ = r.Try(r.L, func(L *lua.LState) {
		if quote := syntax.OpenQuote(line); quote >= 0 {
			start = quote + 1
			candidates = r.argumentsFor(L, line[:quote], line[start:])
		} else {
			candidates = r.namesAfter(L, line[:start])
		}
	})
	typed := line[start:]
	candidates = slices.DeleteFunc(candidates, func(name string) bool { return !strings.HasPrefix(name, typed) })
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	if len(candidates) > mostCandidates { // the last is kept, so that their common prefix stays the same
		candidates = append(candidates[:mostCandidates-1], candidates[len(candidates)-1])
	}
	return start, candidates
}

// namesAfter lists the names that may follow text.
func (r *Runtime) namesAfter(L *lua.LState, text string) (names []string) {
	isMethod := strings.HasSuffix(text, ":")
	if !isMethod && (!strings.HasSuffix(text, ".") || strings.HasSuffix(text, "..")) {
		return append(tableKeys(L.G.Global, false), syntax.Keywords...)
	}
	switch owner := r.evaluate(L, text[:len(text)-1]).(type) {
	case *lua.LTable:
		inherited, _ := L.GetMetaField(owner, "__index").(*lua.LTable)
		return append(tableKeys(owner, isMethod), tableKeys(inherited, isMethod)...)
	case lua.LString:
		library, _ := L.GetMetaField(owner, "__index").(*lua.LTable)
		return tableKeys(library, true)
	default:
		return objectNames(objectOf(owner), isMethod)
	}
}

// An offerer is an object that takes more names than it has now.
type offerer interface{ offers() []string }

// objectNames lists what may follow an object and a dot or, for a method, a colon.
func objectNames(self object, isMethod bool) []string {
	if instance, ok := self.(described); ok && isMethod {
		return instance.class().names(isFunction)
	}
	if self == nil || isMethod {
		return nil
	}
	if open, ok := self.(offerer); ok {
		return open.offers()
	}
	return slices.DeleteFunc(self.keys(), func(name string) bool { return !syntax.IsName(name) })
}

func tableKeys(table *lua.LTable, onlyFunctions bool) (names []string) {
	if table == nil {
		return nil
	}
	table.ForEach(func(key, value lua.LValue) {
		name, _ := key.(lua.LString)
		if syntax.IsName(string(name)) && (!onlyFunctions || value.Type() == lua.LTFunction) {
			names = append(names, string(name))
		}
	})
	return names
}

// argumentsFor lists the strings, beginning with prefix, that the call at the end of text takes.
func (r *Runtime) argumentsFor(L *lua.LState, text, prefix string) (names []string) {
	w, method := r.methodCall(L, text)
	if w == nil {
		return nil
	}
	if method == "run_until" || method == "count" {
		return w.Game().EventNames()
	}
	for _, kind := range w.Game().Bodies {
		if method != finderOf(kind) {
			continue
		}
		for b := range w.Bodies(kind.ID()) {
			if name := b.Name(); strings.HasPrefix(name, prefix) && syntax.Quote(name) == `"`+name+`"` {
				names = append(names, name)
			}
		}
	}
	return names
}

// finderOf names the method of a world that finds a body of a kind by name.
func finderOf(kind *sim.BodyKind) string {
	if kind.Hidden {
		return kind.Name
	}
	return "find"
}

// methodCall reads the start of a call such as w:find( at the end of text.
func (r *Runtime) methodCall(L *lua.LState, text string) (w *world, method string) {
	text = strings.TrimRight(text, "( ")
	before := text[:syntax.WordStart(text)]
	if receiver, ok := strings.CutSuffix(before, ":"); ok {
		w, _ = objectOf(r.evaluate(L, receiver)).(*world)
	}
	return w, text[len(before):]
}

// evaluate returns the value of the path at the end of text: a global, then any
// fields, indexes by number, and look-ups such as :find("name").
func (r *Runtime) evaluate(L *lua.LState, text string) lua.LValue {
	if inside, ok := strings.CutSuffix(text, "]"); ok {
		open := strings.LastIndexByte(inside, '[')
		if n, err := strconv.Atoi(inside[open+1:]); open >= 0 && err == nil {
			return rawIndex(L, r.evaluate(L, inside[:open]), lua.LNumber(n))
		}
		return lua.LNil
	}
	if inside := strings.TrimSuffix(text, ")"); strings.HasSuffix(inside, `"`) || strings.HasSuffix(inside, "'") {
		return r.lookUp(L, inside[:len(inside)-1])
	}
	before := text[:syntax.WordStart(text)]
	name := lua.LString(text[len(before):])
	if owner, ok := strings.CutSuffix(before, "."); ok && !strings.HasSuffix(owner, ".") {
		return rawIndex(L, r.evaluate(L, owner), name)
	}
	return L.G.Global.RawGet(name)
}

// lookUp evaluates a call such as w:find("name, up to its closing quote.
func (r *Runtime) lookUp(L *lua.LState, text string) lua.LValue {
	open := syntax.OpenQuote(text)
	if open < 0 {
		return lua.LNil
	}
	w, method := r.methodCall(L, text[:open])
	if w == nil {
		return lua.LNil
	}
	name := text[open+1:]
	if method == "find" {
		return r.found(w.Find(name))
	}
	if kind, err := w.Game().Kind(method); err == nil {
		return r.found(w.FindKind(kind.ID(), name))
	}
	return lua.LNil
}

// rawIndex indexes a value without running any Lua, so it passes over an event's text.
func rawIndex(L *lua.LState, owner, key lua.LValue) lua.LValue {
	if table, ok := owner.(*lua.LTable); ok {
		return table.RawGet(key)
	}
	if self := objectOf(owner); self != nil && key != lua.LString("text") {
		return self.Get(L, key)
	}
	return lua.LNil
}
