package run

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/compile"
	"simrepl/sim/spell"
)

// withHint guesses at the mistake behind an error, and returns the error.
func (t *thread) withHint(e *Error) *Error { return t.withNilHint(e, compile.Name{}, frame{}) }

// withNilHint is withHint for an error about a nil that f knows by a name.
func (t *thread) withNilHint(e *Error, culprit compile.Name, f frame) *Error {
	if e.source == nil || e.fatal {
		return e
	}
	mentions := func(text string) bool { return strings.Contains(e.Message, text) }
	switch culprit.Kind {
	case "global":
		e.hint = globalHint(f, culprit.Text)
	case "field", "method":
		e.hint = t.fieldHint(culprit, f.owner(culprit))
	}
	if e.hint == "" && t.state.OpenError != nil && mentions("attempt to index") && mentions("nil") {
		e.hint = "the latest io.open gave nil: " + t.state.OpenError.Error()
	}
	if e.hint == "" {
		e.hint = t.colonHint(e)
	}
	if e.hint == "" && (mentions("nil") || mentions("'for'")) {
		e.hint = unsetGlobalHint(t.userFrame(), culprit.Text)
	}
	return e
}

// foreignNames says what to use instead of a name from another language, another
// version of Lua, or the part of Lua that the sandbox leaves out. NAME stands for the name.
var foreignNames = []struct{ names, hint string }{
	{"True", "Lua spells it true"},
	{"False", "Lua spells it false"},
	{"None null NULL undefined", "Lua spells it nil"},
	{"len table.length table.len", "the length of a list or string is #x"},
	{"range", "count with 'for i = 1, n do'"},
	{"enumerate", "go through a list with 'for i, x in ipairs(list) do'"},
	{"str", "did you mean tostring?"},
	{"int float", "did you mean tonumber, or math.floor?"},
	{"input", "read a line with io.read()"},
	{"exit quit", "did you mean os.exit?"},
	{"abs min max sqrt floor ceil sin cos random pi", "did you mean math.NAME?"},
	{"round math.round", "round with math.floor(x + 0.5)"},
	{"append push table.append table.push", "add to a list with table.insert(list, x)"},
	{"table.pack table.move math.type math.tointeger rawlen utf8 bit32", "NAME is not part of Lua 5.1"},
	{"debug package module newproxy string.dump io.popen io.tmpfile os.execute os.getenv os.remove os.rename " +
		"os.tmpname os.date os.difftime os.setlocale", "NAME is not available in the sandbox"},
}

func foreignName(name string) string {
	for _, foreign := range foreignNames {
		if slices.Contains(strings.Fields(foreign.names), name) {
			return strings.ReplaceAll(foreign.hint, "NAME", name)
		}
	}
	return ""
}

// globalHint is about a global that f found to be nil.
func globalHint(f frame, name string) string {
	line := f.line()
	var visible []string
	hint := foreignName(name)
	for _, v := range f.info.Variables {
		if v.First <= line && line <= v.Last {
			visible = append(visible, v.Name)
		}
		if v.Name == name {
			hint = fmt.Sprintf("the local '%s' of line %d is not visible here; "+
				"a local lasts from its declaration to the end of its block", name, v.First)
		}
	}
	if hint != "" {
		return hint
	}
	if name == "self" {
		return "only a function defined with a colon has self: function object:method()"
	}
	if near := spell.Nearest(name, append(visible, keys(f.Fn.Env)...)); near != "" {
		return fmt.Sprintf("did you mean %s?", near)
	}
	return ""
}

func (t *thread) fieldHint(field compile.Name, owner lua.LValue) string {
	if hint := foreignName(field.Owner + "." + field.Text); hint != "" {
		return hint
	}
	const longestChain = 10
	var names []string
	for range longestChain {
		if table, ok := owner.(*lua.LTable); ok {
			names = append(names, keys(table)...)
		}
		owner = t.L.GetMetaField(owner, "__index")
	}
	near := spell.Nearest(field.Text, names)
	switch {
	case near == "" && (field.Text == "append" || field.Text == "push"):
		return foreignName(field.Text)
	case near == "":
		return ""
	case field.Owner == "" || field.Owner == "?":
		return fmt.Sprintf("did you mean %s?", near)
	case field.Kind == "method":
		return fmt.Sprintf("did you mean %s:%s?", field.Owner, near)
	default:
		return fmt.Sprintf("did you mean %s.%s?", field.Owner, near)
	}
}

// keys returns a table's first string keys, in order.
func keys(table *lua.LTable) []string {
	const mostSearched, longestName = 2000, 100
	var names []string
	key := lua.LNil
	for range mostSearched {
		key, _ = table.Next(key)
		if key == lua.LNil {
			break
		}
		if name, ok := key.(lua.LString); ok && len(name) <= longestName {
			names = append(names, string(name))
		}
	}
	return names
}

// unsetGlobalHint looks for the source of a nil among the globals that f's line reads.
func unsetGlobalHint(f frame, alreadyNamed string) string {
	for _, read := range f.info.Globals {
		if read.Line == f.line() && read.Name != alreadyNamed && f.isUnset(read.Name) {
			hint := fmt.Sprintf("global '%s' is nil; %s", read.Name, globalHint(f, read.Name))
			return strings.TrimSuffix(hint, "; ")
		}
	}
	return ""
}

// pythonHint looks for Python's constants anywhere in f's chunk. They read as
// nil without a word, and the harm shows elsewhere.
func pythonHint(f frame) string {
	if f.info == nil {
		return ""
	}
	for _, read := range f.info.Globals {
		if (read.Name == "True" || read.Name == "False" || read.Name == "None") && f.isUnset(read.Name) {
			return fmt.Sprintf("'%s' at line %d is an unset variable; %s", read.Name, read.Line, foreignName(read.Name))
		}
	}
	return ""
}

func (f frame) isUnset(global string) bool {
	return f.Fn.Env.RawGetString(global) == lua.LNil && f.Fn.Env.Metatable == lua.LNil
}

// colonHint notices that the failing function was called with a dot for a colon, or the reverse.
func (t *thread) colonHint(e *Error) string {
	callee := t.frame(0)
	caller := t.frame(1)
	name := caller.callee()
	if callee.Fn == nil || name.Kind != "field" && name.Kind != "method" {
		return ""
	}
	owner := caller.owner(name)
	var needsColon, needsDot bool
	if callee.info != nil {
		parameters := int(callee.Fn.Proto.NumParameters)
		given := caller.site().Args
		takesSelf := callee.site().InMethod
		needsColon = takesSelf && given < parameters && (given == 0 || callee.Operand(0) != owner)
		needsDot = !takesSelf && given == parameters && given > 0
	} else if strings.Contains(e.Message, "bad argument #1") || strings.Contains(e.Message, "bad self") {
		needsColon = owner.Type() == lua.LTString || owner.Type() == lua.LTUserData
		needsDot = t.L.Get(1).Type() == lua.LTTable
	}
	if name.Owner == "" || name.Owner == "?" {
		name.Owner = "object"
	}
	switch {
	case needsColon && name.Kind == "field":
		return fmt.Sprintf("call a method with a colon: %s:%s(...)", name.Owner, name.Text)
	case needsDot && name.Kind == "method":
		return fmt.Sprintf("this function takes no self, so call it with a dot: %s.%s(...)", name.Owner, name.Text)
	}
	return ""
}
