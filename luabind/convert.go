package luabind

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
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
		return b.Body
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
		return readPoints(get, length)
	case ok && want == param.Strings:
		return readStrings(get, length)
	}
	return scalar(value), nil
}

// sequence gives access to a table or a view of data.
func sequence(value lua.LValue) (get func(lua.LValue) lua.LValue, length int, ok bool) {
	if table, ok := value.(*lua.LTable); ok {
		return table.RawGet, table.Len(), true
	}
	if view, ok := objectOf(value).(*data); ok {
		return func(key lua.LValue) lua.LValue { return view.Get(nil, key) }, view.Data.Len(), true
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
	p.X, err = readCoordinate("x", x)
	if err != nil {
		return p, err
	}
	p.Y, err = readCoordinate("y", y)
	return p, err
}

func readCoordinate(name string, value lua.LValue) (float64, error) {
	n, ok := value.(lua.LNumber)
	if !ok {
		return 0, fmt.Errorf("%s: got %s, want number", name, sandbox.TypeName(value))
	}
	return float64(n), nil
}

// readStrings reads a list of columns, which has one at least.
func readStrings(get func(lua.LValue) lua.LValue, length int) (list []string, err error) {
	for i := 1; i <= max(length, 1); i++ {
		value := get(lua.LNumber(i))
		text, ok := value.(lua.LString)
		if !ok {
			return nil, fmt.Errorf("column %d: got %s, want string", i, sandbox.TypeName(value))
		}
		list = append(list, string(text))
	}
	return list, nil
}

func readPoints(get func(lua.LValue) lua.LValue, length int) ([]geom.Point, error) {
	if length == 0 && get(lua.LString("x")) != lua.LNil {
		return nil, errors.New("got one point, want a list of points such as {{3, 4}, {5, 6}}")
	}
	list := make([]geom.Point, length)
	for i := range list {
		p, err := toPoint(get(lua.LNumber(i + 1)))
		if err != nil {
			return nil, fmt.Errorf("point %d: %w", i+1, err)
		}
		list[i] = p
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
		return self.Data, nil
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
	var err error
	entries(L, value, func(key, value lua.LValue) bool {
		entry := sim.Entry{Key: scalar(key)}
		err = r.options.Meter.Spend(1)
		if err == nil {
			entry.Value, err = r.toData(L, value, depth+1)
		}
		table = append(table, entry)
		return err == nil
	})
	return table, err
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
		list := &points{points: v}
		return list.bind(r, list)
	}
	return lua.LNil
}

// eachNamed calls visit for each entry of a table whose keys must be names, until one fails.
func eachNamed(L *lua.LState, table lua.LValue, visit func(name string, value lua.LValue) error) (err error) {
	entries(L, table, func(key, value lua.LValue) bool {
		if name, ok := key.(lua.LString); ok {
			err = visit(string(name), value)
		} else {
			err = fmt.Errorf("every value needs a name, as in {name = value}; got one at key %s",
				sandbox.ToString(L, key))
		}
		return err == nil
	})
	return err
}
