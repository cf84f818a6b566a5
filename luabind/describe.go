package luabind

import (
	"fmt"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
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

	params []parameter
	run    func(c call) lua.LValue // returns nil for no result
	self   string                  // for a method, the type name of its receiver
	owner  *class
}

// A parameter describes an argument. Its type is in LuaCATS form and is checked
// before the function runs. A name ending in ? may be left out; ... repeats.
type parameter struct {
	name, typ string
	unchecked bool // the function checks it, and words the error alike
}

func (p parameter) label() string { return strings.TrimSuffix(p.name, "?") }

func (p parameter) optional() bool { return strings.HasSuffix(p.name, "?") || p.name == "..." }

// add appends members. If self is not "", its functions are methods of that type.
func (c *class) add(self string, members ...*member) *class {
	for _, m := range members {
		if m.owner = c; m.run != nil {
			m.self = self
		}
	}
	c.members = append(c.members, members...)
	return c
}

func (c *class) find(name string) *member {
	if name == "" {
		return nil
	}
	slot := &c.recent[(int(name[0])+5*int(name[len(name)-1])+len(name))%len(c.recent)]
	if *slot != nil && (*slot).name == name {
		return *slot
	}
	for owner := c; owner != nil; owner = owner.parent {
		if i := slices.IndexFunc(owner.members, func(m *member) bool { return m.name == name }); i >= 0 {
			*slot = owner.members[i]
			return *slot
		}
	}
	return nil
}

// names lists the fields and, if asked, the functions.
func (c *class) names(functions bool) (names []string) {
	for owner := c; owner != nil; owner = owner.parent {
		for _, m := range owner.members {
			if functions || m.run == nil {
				names = append(names, m.name)
			}
		}
	}
	return names
}

// A call is the context of a member at work.
type call struct {
	*Runtime
	L      *lua.LState
	member *member
	self   object // nil for a function of a module
}

// arg returns the argument for the parameter at position i, from 0.
func (c call) arg(i int) lua.LValue {
	if c.member.self != "" {
		i++
	}
	return c.L.Get(i + 1)
}

// args returns the arguments from position i on.
func (c call) args(i int) (values []lua.LValue) {
	count := c.L.GetTop()
	if c.member.self != "" {
		count--
	}
	for ; i < count; i++ {
		values = append(values, c.arg(i))
	}
	return values
}

func (c call) text(i int) string { return lua.LVAsString(c.arg(i)) }

func (c call) texts(i int) (texts []string) {
	for _, value := range c.args(i) {
		texts = append(texts, lua.LVAsString(value))
	}
	return texts
}

// count returns an argument of type integer that must not be negative, or fallback if it was left out.
func (c call) count(i, fallback int) int {
	n, given := c.arg(i).(lua.LNumber)
	if !given {
		return fallback
	}
	if n < 0 {
		c.failf("%s: got %s, want 0 or more", c.member.params[i].label(), sandbox.FormatNumber(float64(n)))
	}
	return int(min(n, 1<<53))
}

// raise ends the call with err, if it is not nil.
func raise(L *lua.LState, err error) {
	if err != nil {
		sandbox.Raise(L, err)
	}
}

// check ends the call with err, if it is not nil, after the member's name.
func (c call) check(err error) {
	if err != nil {
		c.failf("%w", err)
	}
}

func (c call) failf(format string, args ...any) {
	sandbox.Raise(c.L, fmt.Errorf(c.member.name+": "+format, args...))
}

// callingBack runs Go code that may call a world's Lua code, and raises its error.
func (c call) callingBack(do func() error) { raise(c.L, c.protect(c.L, do)) }

// function returns the Lua function of a member. It is made once, so that it equals itself.
func (r *Runtime) function(m *member) *lua.LFunction {
	fn := r.functions[m]
	if fn == nil {
		fn = r.L.NewFunction(func(L *lua.LState) int {
			c := call{Runtime: r, L: L, member: m}
			if m.self != "" {
				c.self = c.receiver()
			}
			c.checkArguments()
			result := m.run(c)
			if result == nil {
				return 0
			}
			L.Push(result)
			return 1
		})
		r.functions[m] = fn
	}
	return fn
}

func (c call) receiver() object {
	self, m := objectOf(c.L.Get(1)), c.member
	if instance, ok := self.(interface{ class() *class }); !ok || instance.class().find(m.name) != m {
		c.failf("call it on a %s with a colon, as in %s:%s(...)", m.self, m.owner.variable, m.name)
	}
	return self
}

func (c call) checkArguments() {
	params, given := c.member.params, c.L.GetTop()
	if c.member.self != "" {
		given--
	}
	for i, p := range params {
		last := i
		if p.name == "..." {
			last = given - 1
		}
		for ; i <= last && !p.unchecked; i++ {
			if value := c.arg(i); !hasType(value, p.typ) && (value != lua.LNil || !p.optional() || p.name == "...") {
				c.failArgument(p, i, value)
			}
		}
		if p.name == "..." {
			return
		}
	}
	if given > len(params) && c.arg(len(params)) != lua.LNil {
		c.failf("got %s, want %d at most%s", words.Count(given, "argument"), len(params), c.colonHint(0))
	}
}

func (c call) failArgument(p parameter, i int, value lua.LValue) {
	label, got := p.label(), sandbox.TypeName(value)
	if p.name == "..." {
		label = fmt.Sprintf("argument %d", i+1)
	}
	if n, ok := value.(lua.LNumber); ok && p.typ == "integer" {
		got = sandbox.FormatNumber(float64(n))
	}
	want := strings.NewReplacer("integer", "whole number", "string[]", "list of strings", "|", " or ").Replace(strings.ToLower(p.typ))
	c.failf("%s: got %s, want %s%s", label, got, want, c.colonHint(i))
}

// colonHint notices a module's function that was called as a method.
func (c call) colonHint(i int) string {
	if module, ok := c.arg(i).(*lua.LTable); ok && i == 0 && module.RawGetString(c.member.name) == c.functions[c.member] {
		return fmt.Sprintf(" (call it with a dot: %s.%s)", c.member.owner.variable, c.member.name)
	}
	return ""
}

func hasType(value lua.LValue, types string) bool {
	for typ := range strings.SplitSeq(types, "|") {
		switch n, isNumber := value.(lua.LNumber); {
		case typ == "integer":
			if isNumber && float64(n) == math.Trunc(float64(n)) {
				return true
			}
		case strings.HasSuffix(typ, "[]"):
			if value.Type() == lua.LTTable {
				return true
			}
		case strings.EqualFold(typ, sandbox.TypeName(value)):
			return true
		}
	}
	return false
}

// member returns the member that a key names, or raises an error with a hint.
func (c *class) member(L *lua.LState, self object, key lua.LValue) *member {
	name, isText := key.(lua.LString)
	m := c.find(string(name))
	if m != nil {
		return m
	}
	if !isText {
		raise(L, fmt.Errorf("a %s has named fields; got %s as a key", self.TypeName(), sandbox.TypeName(key)))
	}
	hint := spell.Hint(string(name), c.names(true))
	if other, ok := self.(interface{ hint(string) string }); ok && !strings.Contains(hint, "did you mean") {
		hint = other.hint(string(name))
	}
	raise(L, fmt.Errorf("%s has no field %q%s", self.TypeName(), string(name), hint))
	return nil
}

func (c *class) index(r *Runtime, L *lua.LState, self object, key lua.LValue) lua.LValue {
	m := c.member(L, self, key)
	if m.run != nil {
		return r.function(m)
	}
	return m.get(call{r, L, m, self})
}

func (c *class) assign(r *Runtime, L *lua.LState, self object, key, value lua.LValue) {
	m := c.member(L, self, key)
	if m.set == nil {
		raise(L, fmt.Errorf("%s.%s is read-only", self.TypeName(), m.name))
	}
	m.set(call{r, L, m, self}, value)
}
