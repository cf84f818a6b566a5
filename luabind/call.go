package luabind

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// A call is the context of a member at work.
type call struct {
	*Runtime
	L      *lua.LState
	member *member
	self   object // nil for a function of a module
}

// function returns the Lua function of a member. It is made once, so that it equals itself.
func (r *Runtime) function(m *member) *lua.LFunction {
	if m.function == nil {
		m.function = r.L.NewFunction(call{Runtime: r, member: m}.perform)
	}
	return m.function
}

// value returns what reading the member gives.
func (c call) value() lua.LValue {
	if c.member.run != nil {
		return c.function(c.member)
	}
	return c.member.get(c)
}

// perform checks the receiver and the arguments, and runs the member.
func (c call) perform(L *lua.LState) int {
	c.L = L
	if m := c.member; m.isMethod() {
		self, ok := objectOf(L.Get(1)).(described)
		if !ok || self.class().find(m.name) != m {
			c.failf("call it on a %s with a colon, as in %s(...)", m.owner.receiver, m.path())
		}
		c.self = self
	}
	c.checkArguments()
	result := c.member.run(c)
	if result == nil {
		return 0
	}
	return give(L, result)
}

// firstArg returns the place on Lua's stack of the first argument after any receiver.
func (c call) firstArg() int {
	if c.self != nil {
		return 2
	}
	return 1
}

func (c call) argCount() int { return c.L.GetTop() - c.firstArg() + 1 }

// arg returns the argument for the parameter at position i, from 0.
func (c call) arg(i int) lua.LValue { return c.L.Get(c.firstArg() + i) }

func (c call) text(i int) string { return lua.LVAsString(c.arg(i)) }

// count returns an argument that countArg describes, or fallback if it was left out.
func (c call) count(i, fallback int) int {
	n, given := c.arg(i).(lua.LNumber)
	if !given {
		return fallback
	}
	return int(min(n, 1<<53))
}

func (c call) checkArguments() {
	params := c.member.params
	for i := range params {
		p := &params[i]
		if p.Name == "..." {
			for rest := i; rest < c.argCount(); rest++ {
				c.checkArgument(fmt.Sprintf("argument %d", rest+1), p, rest)
			}
			return
		}
		if !c.member.checksItself {
			c.checkArgument(p.Name, p, i)
		}
	}
	if c.arg(len(params)) != lua.LNil {
		c.failf("got %s, want %d at most%s", words.Count(c.argCount(), "argument"), len(params), c.colonHint(0))
	}
}

func (c call) checkArgument(name string, p *param.Param, i int) {
	if _, err := accept[any](*p, nil, c.arg(i)); err != nil {
		c.failf("%s: %w%s", name, err, c.colonHint(i))
	}
}

// colonHint notices a module's function that was called as a method.
func (c call) colonHint(i int) string {
	module, ok := c.arg(i).(*lua.LTable)
	if ok && i == 0 && module.RawGetString(c.member.name) == c.member.function {
		return fmt.Sprintf(" (call it with a dot: %s)", c.member.path())
	}
	return ""
}

// raise ends the call with err, if it is not nil.
func raise(L *lua.LState, err error) {
	if err != nil {
		sandbox.Raise(L, err)
	}
}

func raisef(L *lua.LState, format string, args ...any) { raise(L, fmt.Errorf(format, args...)) }

// check is raise with the member's name before the error.
func (c call) check(err error) { raise(c.L, named(c.member.name, err)) }

// named puts a name before an error, if it is not nil.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (c call) failf(format string, args ...any) { c.check(fmt.Errorf(format, args...)) }

// callingBack runs Go code that may call a world's Lua code, and raises its error.
func (c call) callingBack(do func() error) { raise(c.L, c.protect(c.L, do)) }
