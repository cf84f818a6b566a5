package luabind

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// A class describes a kind of Lua object, or a module.
type class struct {
	name     string // its LuaCATS type
	variable string // what the manual calls one: "w", "bird", "sim"
	doc      string
	game     *sim.Game // whose sample world its examples run on; nil for any
	parent   *class
	members  []*member

	recent [64]*member // a direct-mapped cache in front of the search
}

// A member is a field, if it has get, or else a function or method.
type member struct {
	name, doc string
	example   string // Lua, with a sample world in w
	typ       string // the LuaCATS type of the field or result; "" if there is no result

	get   func(c call) lua.LValue
	set   func(c call, value lua.LValue) // nil if the field is read-only
	field *sim.Field                     // of a body

	params       []param.Param           // checked before run is called; a last one named "..." repeats
	checksItself bool                    // run checks them instead, in the same words
	run          func(c call) lua.LValue // returns nil for no result
	receiver     string                  // for a method, the type name of its receiver
	owner        *class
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

// typeOf returns the LuaCATS type of the values that p takes.
func typeOf(p param.Param) string {
	if p.Optional {
		p.Optional = false
		return typeOf(p) + "|nil"
	}
	switch p.Type {
	case param.Text:
		return "string"
	case param.Number:
		return "number"
	case param.Whole, param.Integer:
		return "integer"
	case param.Boolean:
		return "boolean"
	case param.Choice:
		return `"` + strings.Join(p.Choices, `"|"`) + `"`
	case param.Point:
		return "Point"
	case param.Points:
		return "Point[]"
	case param.Strings:
		return "string[]"
	case param.Link:
		return words.Capitalize(p.Of) + "|string"
	}
	types := strings.Split(p.Of, " or ")
	for i, name := range types {
		if name != "string" && name != "table" && name != "function" {
			types[i] = words.Capitalize(name)
		}
	}
	return strings.Join(types, "|")
}

// add appends members. If receiver is not "", its functions are methods of that type.
func (c *class) add(receiver string, members ...*member) *class {
	for _, m := range members {
		m.owner = c
		if m.run != nil {
			m.receiver = receiver
		}
	}
	c.members = append(c.members, members...)
	return c
}

// find returns the member with the given name, or nil.
func (c *class) find(name string) *member {
	if name == "" {
		return nil
	}
	hash := int(name[0]) + 5*int(name[len(name)-1]) + len(name)
	cached := &c.recent[hash%len(c.recent)]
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

// names lists the members that wanted chooses.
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

// A hinter is an object that has advice about a name that it lacks.
type hinter interface{ hint(name string) string }

// member returns the member that a key names, or raises an error with a hint.
func (c *class) member(L *lua.LState, self object, key lua.LValue) *member {
	name, isText := key.(lua.LString)
	if m := c.find(string(name)); m != nil {
		return m
	}
	if !isText {
		raise(L, fmt.Errorf("a %s has named fields; got %s as a key", self.TypeName(), sandbox.TypeName(key)))
	}
	known := c.names(anyMember)
	hint := spell.Hint(string(name), known)
	if own, ok := self.(hinter); ok && spell.Nearest(string(name), known) == "" {
		hint = own.hint(string(name))
	}
	raise(L, fmt.Errorf("%s has no field %q%s", self.TypeName(), string(name), hint))
	return nil
}

// instance is the base of an object that a class describes.
type instance struct {
	base
	of *class
}

// A described is any object that embeds an instance.
type described interface{ class() *class }

func (i *instance) class() *class { return i.of }

func (i *instance) keys() []string { return i.of.names(isField) }

func (i *instance) Get(L *lua.LState, key lua.LValue) lua.LValue {
	m := i.of.member(L, i.self(), key)
	if m.run != nil {
		return i.r.function(m)
	}
	return m.get(call{Runtime: i.r, L: L, member: m, self: i.self()})
}

func (i *instance) assign(L *lua.LState, key, value lua.LValue) {
	m := i.of.member(L, i.self(), key)
	if m.set == nil {
		raise(L, fmt.Errorf("%s.%s is read-only", i.self().TypeName(), m.name))
	}
	m.set(call{Runtime: i.r, L: L, member: m, self: i.self()}, value)
}
