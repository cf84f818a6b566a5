package luabind

import (
	lua "github.com/yuin/gopher-lua"

	"simrepl/sim"
)

// A data is a live view of a table in w.data or body.data.
type data struct {
	base
	view *sim.Data
}

func (r *Runtime) wrapData(view *sim.Data) lua.LValue {
	if wrapped, ok := view.Handle.(*data); ok && wrapped.r == r {
		return &wrapped.userdata
	}
	wrapped := &data{view: view}
	view.Handle = wrapped
	return r.bind("table", wrapped)
}

// setData assigns a whole table. Nil empties it.
func (c call) setData(value lua.LValue, set func(any) error) {
	if value == lua.LNil {
		value = c.L.NewTable()
	}
	table, err := c.toData(c.L, value, 0)
	c.check(err)
	raise(c.L, set(table))
}

func (d *data) Len(*lua.LState) int { return d.view.Len() }

func (d *data) keys() (names []string) {
	for key := range d.view.All() {
		if name, ok := key.(string); ok {
			names = append(names, name)
		}
	}
	return names
}

func (d *data) Get(_ *lua.LState, key lua.LValue) lua.LValue {
	return d.r.toLua(d.view.Get(scalar(key)))
}

func (d *data) Next(_ *lua.LState, key lua.LValue) (lua.LValue, lua.LValue) {
	next, value := d.view.Next(scalar(key))
	return d.r.toLua(next), d.r.toLua(value)
}

// store converts a value and hands it to put, and names the key in any error.
func (d *data) store(L *lua.LState, key, value lua.LValue, put func(any) error) {
	converted, err := d.r.toData(L, value, 0)
	if err == nil {
		err = put(converted)
	}
	if err == nil {
		return
	}
	if name, ok := key.(lua.LString); ok {
		raisef(L, "data.%s: %w", name, err)
	}
	raisef(L, "data[%s]: %w", d.r.brief(L, key), err)
}

func (d *data) assign(L *lua.LState, key, value lua.LValue) {
	d.store(L, key, value, func(converted any) error { return d.view.Set(scalar(key), converted) })
}

func (d *data) Insert(L *lua.LState, at int, value lua.LValue) {
	d.store(L, lua.LNumber(at), value, func(converted any) error { return d.view.Insert(at, converted) })
}

func (d *data) Remove(L *lua.LState, at int) lua.LValue {
	removed, err := d.view.Remove(at)
	raise(L, err)
	return d.r.toLua(removed)
}

func (d *data) Reorder(L *lua.LState, order []int) { raise(L, d.view.Reorder(order)) }
