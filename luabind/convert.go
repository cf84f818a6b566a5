package luabind

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/spell"
)

// scalar returns a Lua value as package sim takes it. Anything but nil, a
// number, a string, a boolean or a body is Foreign.
func scalar(value lua.LValue) any {
	switch v := value.(type) {
	case *lua.LNilType:
		return nil
	case lua.LNumber:
		return float64(v)
	case lua.LString:
		return string(v)
	case lua.LBool:
		return bool(v)
	}
	if b, ok := objectOf(value).(*body); ok {
		return b.body
	}
	return param.Foreign(sandbox.TypeName(value))
}

// toGo is scalar that also reads points and lists, where the type calls for them.
func toGo(value lua.LValue, want param.Type) (any, error) {
	switch self := objectOf(value).(type) {
	case *point:
		return self.Point, nil
	case *points:
		return self.points, nil
	}
	get, length, ok := sequence(value)
	switch {
	case ok && want == param.Point:
		return readPoint(get, length)
	case ok && want == param.Points:
		if length == 0 && get(lua.LString("x")) != lua.LNil {
			return nil, errors.New("got one point, want a list of points such as {{3, 4}, {5, 6}}")
		}
		return readList[geom.Point](get, length, param.Param{Name: "point", Type: param.Point})
	case ok && want == param.Strings:
		return readList[string](get, max(length, 1), arg("column", "string")) // one at least
	}
	return scalar(value), nil
}

// sequence gives access to a table or a view of data.
func sequence(value lua.LValue) (get func(lua.LValue) lua.LValue, length int, ok bool) {
	if table, ok := value.(*lua.LTable); ok {
		return table.RawGet, table.Len(), true
	}
	if d, ok := objectOf(value).(*data); ok {
		return func(key lua.LValue) lua.LValue { return d.Get(nil, key) }, d.view.Len(), true
	}
	return nil, 0, false
}

func readPoint(get func(lua.LValue) lua.LValue, length int) (p geom.Point, err error) {
	if length > 2 {
		return p, fmt.Errorf("got %d values, want a point such as {3, 4}", length)
	}
	x, y := get(lua.LNumber(1)), get(lua.LNumber(2))
	if length == 0 {
		x, y = get(lua.LString("x")), get(lua.LString("y"))
	}
	if x.Type() != lua.LTNumber {
		return p, fmt.Errorf("x: got %s, want number", sandbox.TypeName(x))
	}
	if y.Type() != lua.LTNumber {
		return p, fmt.Errorf("y: got %s, want number", sandbox.TypeName(y))
	}
	return geom.Point{X: float64(x.(lua.LNumber)), Y: float64(y.(lua.LNumber))}, nil
}

func readList[T any](get func(lua.LValue) lua.LValue, length int, item param.Param) ([]T, error) {
	list := make([]T, length)
	for i := range list {
		value, err := accept[T](item, nil, get(lua.LNumber(i+1)))
		if err != nil {
			return nil, fmt.Errorf("%s %d: %w", item.Name, i+1, err)
		}
		list[i] = value
	}
	return list, nil
}

// accept returns a value, in the Go type that p calls for, if p takes it.
func accept[T any](p param.Param, w *sim.World, value lua.LValue) (T, error) {
	converted, err := toGo(value, p.Type)
	if err == nil {
		converted, err = sim.CheckValue(w, &p, converted)
	}
	accepted, _ := converted.(T)
	return accepted, err
}

func toPoint(value lua.LValue) (geom.Point, error) {
	return accept[geom.Point](param.Param{Type: param.Point}, nil, value)
}

func toText(value lua.LValue) (string, error) {
	switch v := value.(type) {
	case lua.LString:
		return string(v), nil
	case lua.LNumber:
		return sandbox.FormatNumber(float64(v)), nil
	}
	return "", fmt.Errorf("got %s, want string", sandbox.TypeName(value))
}

// toData returns a Lua value as Data takes it. Tables, lists and points are copied.
func (r *Runtime) toData(L *lua.LState, value lua.LValue, depth int) (any, error) {
	switch self := objectOf(value).(type) {
	case *data:
		return self.view, nil
	case *point:
		return sim.Table{{Key: "x", Value: self.X}, {Key: "y", Value: self.Y}}, nil
	case *list, *points:
	default:
		if value.Type() != lua.LTTable {
			return scalar(value), nil
		}
	}
	if depth >= sim.MaxDataDepth {
		return nil, sim.ErrDataDepth
	}
	table := sim.Table{}
	for key, item := range entries(L, value) {
		converted, err := r.toData(L, item, depth+1)
		if err := cmp.Or(err, r.options.Meter.Spend(1)); err != nil {
			return nil, err
		}
		table = append(table, sim.Entry{Key: scalar(key), Value: converted})
	}
	return table, nil
}

// toLua returns a value from package sim as Lua sees it. Points are read-only.
func (r *Runtime) toLua(value any) lua.LValue {
	switch v := value.(type) {
	case float64:
		return lua.LNumber(v)
	case string:
		return lua.LString(v)
	case bool:
		return lua.LBool(v)
	case sim.Body:
		return r.world(v.World()).body(v)
	case *sim.Data:
		return r.wrapData(v)
	case geom.Point:
		return r.newPoint(v, nil)
	case []geom.Point:
		return r.bind("list of points", &points{points: v})
	}
	return lua.LNil
}

// eachNamed calls visit for each entry of a table whose keys must be names, until one fails.
func eachNamed(L *lua.LState, table lua.LValue, visit func(name string, value lua.LValue) error) error {
	for key, value := range entries(L, table) {
		name, ok := key.(lua.LString)
		if !ok {
			const format = "every value needs a name, as in {name = value}; got one at key %s"
			return fmt.Errorf(format, sandbox.ToString(L, key))
		}
		if err := visit(string(name), value); err != nil {
			return err
		}
	}
	return nil
}

// eachOption goes through a table of named values, which may be nil, and refuses unknown names.
func eachOption(
	L *lua.LState, table lua.LValue, noun string, known []string, set func(name string, value lua.LValue) error,
) error {
	if table == lua.LNil {
		return nil
	}
	return eachNamed(L, table, func(name string, value lua.LValue) error {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown %s %q%s", noun, name, spell.Hint(name, known))
		}
		return named(name, set(name, value))
	})
}
