package luabind

import lua "github.com/yuin/gopher-lua"

// A Script is Lua source, with the name that messages give it.
type Script struct {
	Name, Source string
}

// RunScript runs a script with args as its "...", and returns its results.
func (r *Runtime) RunScript(script Script, args ...string) ([]lua.LValue, error) {
	fn, err := r.Load(script.Source, script.Name)
	if err != nil {
		return nil, err
	}
	values := make([]lua.LValue, len(args))
	for i, arg := range args {
		values[i] = lua.LString(arg)
	}
	return r.Call(fn, values...)
}
