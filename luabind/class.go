package luabind

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// A class describes a kind of Lua object, a module, or a table such as w.rules.
type class struct {
	name     string // its LuaCATS type
	variable string // what the manual calls one: "w", "bird", "sim"
	receiver string // the type name of its objects, if its functions are methods
	doc      string
	game     *sim.Game // whose sample world its examples run on; nil for any
	parent   *class
	members  []*member

	recent [64]*member // a direct-mapped cache in front of the search
}

// A member is a function or method, if it has run, or else a field.
type member struct {
	name, doc string
	example   string // Lua, with a sample world in w
	typ       string // the LuaCATS type of the field or result; "" if there is no result
	owner     *class

	get   func(c call) lua.LValue
	set   func(c call, value lua.LValue) // nil if the field is read-only
	field *sim.Field                     // of a body
	rule  *sim.Rule                      // of a member of w.rules

	params       []param.Param           // checked before run is called; a last one named "..." repeats
	checksItself bool                    // run checks them instead, in the same words
	run          func(c call) lua.LValue // returns nil for no result
	function     *lua.LFunction          // see Runtime.function
}

func (m *member) isMethod() bool { return m.run != nil && m.owner.receiver != "" }

// path returns the member's name as a script writes it: "w:step", "w.rules.gravity".
func (m *member) path() string {
	if m.isMethod() {
		return m.owner.variable + ":" + m.name
	}
	return m.owner.variable + "." + m.name
}

// arg describes an argument of a Lua type or a type of the API, such as "table" or "world".
func arg(name, typeName string) param.Param {
	return param.Param{Name: name, Type: param.Object, Of: typeName}
}

// countArg describes a whole number that is not negative.
func countArg(name string) param.Param {
	return param.Param{Name: name, Type: param.Integer, NotNegative: true}
}

func optional(p param.Param) param.Param {
	p.Optional = true
	return p
}

var plainTypes = map[param.Type]string{
	param.Text: "string", param.Number: "number", param.Whole: "integer", param.Integer: "integer",
	param.Boolean: "boolean", param.Point: "Point", param.Points: "Point[]", param.Strings: "string[]",
}

// typeOf returns the LuaCATS type of the values that p takes.
func typeOf(p param.Param) string {
	types := []string{plainTypes[p.Type]}
	switch p.Type {
	case param.Choice:
		types = []string{`"` + strings.Join(p.Choices, `"|"`) + `"`}
	case param.Link:
		types = []string{words.Capitalize(p.Of), "string"}
	case param.Object:
		types = strings.Split(p.Of, " or ")
		for i, name := range types {
			if name != "string" && name != "table" && name != "function" {
				types[i] = words.Capitalize(name)
			}
		}
	}
	if p.Optional {
		types = append(types, "nil")
	}
	return strings.Join(types, "|")
}

func (c *class) add(members ...*member) *class {
	for _, m := range members {
		m.owner = c
	}
	c.members = append(c.members, members...)
	return c
}

// find returns the member with the given name, or nil.
func (c *class) find(name string) *member {
	if name == "" {
		return nil
	}
	cached := c.cached(name)
	if *cached != nil && (*cached).name == name {
		return *cached
	}
	for owner := c; owner != nil; owner = owner.parent {
		if i := slices.IndexFunc(owner.members, func(m *member) bool { return m.name == name }); i >= 0 {
			*cached = owner.members[i]
			return *cached
		}
	}
	return nil
}

// cached returns the place in the cache for a name, which must not be empty.
func (c *class) cached(name string) **member {
	hash := name[0] + 5*name[len(name)-1] + byte(len(name))
	return &c.recent[int(hash)%len(c.recent)]
}

// names lists the members that wanted chooses, with those of the parent.
func (c *class) names(wanted func(*member) bool) (names []string) {
	for owner := c; owner != nil; owner = owner.parent {
		for _, m := range owner.members {
			if wanted(m) {
				names = append(names, m.name)
			}
		}
	}
	return names
}

func isField(m *member) bool    { return m.run == nil }
func isFunction(m *member) bool { return m.run != nil }
func anyMember(*member) bool    { return true }

// instance is the base of an object that a class describes.
type instance struct {
	base
	of *class
}

// A described is any object that embeds an instance.
type described interface {
	object
	class() *class
}

// A hinter is an object that has advice about a name that it lacks.
type hinter interface{ hint(name string) string }

func (i *instance) class() *class { return i.of }

func (i *instance) keys() []string { return i.of.names(isField) }

// access begins a use of the member that a key names, or raises an error with a hint.
func (i *instance) access(L *lua.LState, key lua.LValue) call {
	text, isText := key.(lua.LString)
	if !isText {
		raisef(L, "a %s has named fields; got %s as a key", i.typeName, sandbox.TypeName(key))
	}
	name := string(text)
	m := i.of.find(name)
	if m == nil {
		known := i.of.names(anyMember)
		hint := spell.Hint(name, known)
		if own, ok := i.self().(hinter); ok && spell.Nearest(name, known) == "" {
			hint = own.hint(name)
		}
		raisef(L, "%s has no field %q%s", i.typeName, name, hint)
	}
	return call{Runtime: i.r, L: L, member: m, self: i.self()}
}

func (i *instance) Get(L *lua.LState, key lua.LValue) lua.LValue { return i.access(L, key).value() }

func (i *instance) assign(L *lua.LState, key, value lua.LValue) {
	c := i.access(L, key)
	if c.member.set == nil {
		raisef(L, "%s.%s is read-only", i.typeName, key)
	}
	c.member.set(c, value)
}
