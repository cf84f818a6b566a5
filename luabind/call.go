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
	if r.functions[m] == nil {
		r.functions[m] = r.L.NewFunction(func(L *lua.LState) int {
			c := call{Runtime: r, L: L, member: m}
			if m.receiver != "" {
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
	}
	return r.functions[m]
}

func (c call) receiver() object {
	self, m := objectOf(c.L.Get(1)), c.member
	if instance, ok := self.(described); !ok || instance.class().find(m.name) != m {
		c.failf("call it on a %s with a colon, as in %s:%s(...)", m.receiver, m.owner.variable, m.name)
	}
	return self
}

// firstArg returns the place on Lua's stack of the first argument after any receiver.
func (c call) firstArg() int {
	if c.member.receiver != "" {
		return 2
	}
	return 1
}

func (c call) argCount() int { return c.L.GetTop() - c.firstArg() + 1 }

// arg returns the argument for the parameter at position i, from 0.
func (c call) arg(i int) lua.LValue { return c.L.Get(c.firstArg() + i) }

// args returns the arguments from position i on.
func (c call) args(i int) (values []lua.LValue) {
	for ; i < c.argCount(); i++ {
		values = append(values, c.arg(i))
	}
	return values
}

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
		if params[i].Name == "..." {
			c.checkRest(&params[i], i)
			return
		}
		if !c.member.checksItself {
			c.checkArgument(&params[i], i)
		}
	}
	if c.argCount() > len(params) && c.arg(len(params)) != lua.LNil {
		c.failf("got %s, want %d at most%s", words.Count(c.argCount(), "argument"), len(params), c.colonHint(0))
	}
}

func (c call) checkRest(p *param.Param, first int) {
	for i := first; i < c.argCount(); i++ {
		numbered := *p
		numbered.Name = fmt.Sprintf("argument %d", i+1)
		c.checkArgument(&numbered, i)
	}
}

func (c call) checkArgument(p *param.Param, i int) {
	if _, err := accept[any](*p, nil, c.arg(i)); err != nil {
		c.failf("%s: %w%s", p.Name, err, c.colonHint(i))
	}
}

// colonHint notices a module's function that was called as a method.
func (c call) colonHint(i int) string {
	module, ok := c.arg(i).(*lua.LTable)
	if ok && i == 0 && module.RawGetString(c.member.name) == c.functions[c.member] {
		return fmt.Sprintf(" (call it with a dot: %s.%s)", c.member.owner.variable, c.member.name)
	}
	return ""
}

// raise ends the call with err, if it is not nil.
func raise(L *lua.LState, err error) {
	if err != nil {
		sandbox.Raise(L, err)
	}
}

// check is raise with the member's name before the error.
func (c call) check(err error) {
	if err != nil {
		c.failf("%w", err)
	}
}

func (c call) failf(format string, args ...any) {
	sandbox.Raise(c.L, fmt.Errorf("%s: %w", c.member.name, fmt.Errorf(format, args...)))
}

// callingBack runs Go code that may call a world's Lua code, and raises its error.
func (c call) callingBack(do func() error) { raise(c.L, c.protect(c.L, do)) }
