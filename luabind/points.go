package luabind

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// A point holds the numbers that it was read with. A change is written back.
type point struct {
	base
	geom.Point
	write func(before, after geom.Point) error // nil if it is read-only
}

func (r *Runtime) newPoint(p geom.Point, write func(before, after geom.Point) error) lua.LValue {
	return r.bind("point", &point{Point: p, write: write})
}

func (p *point) Len(*lua.LState) int { return 2 }

func (p *point) keys() []string { return []string{"x", "y"} }

func (p *point) Next(L *lua.LState, key lua.LValue) (lua.LValue, lua.LValue) {
	if key == lua.LNil {
		key = lua.LNumber(2) // pairs gives x and y, and not each again by position
	}
	return p.base.Next(L, key)
}

func (p *point) equals(other object) bool {
	twin, ok := other.(*point)
	return ok && twin.Point == p.Point
}

func coordinate(p *geom.Point, key lua.LValue) (*float64, error) {
	switch key {
	case lua.LString("x"), lua.LNumber(1):
		return &p.X, nil
	case lua.LString("y"), lua.LNumber(2):
		return &p.Y, nil
	}
	return nil, fmt.Errorf("point has no field %q (it has x and y)", key.String())
}

func (p *point) Get(L *lua.LState, key lua.LValue) lua.LValue {
	x, err := coordinate(&p.Point, key)
	if err != nil && key.Type() == lua.LTNumber {
		return lua.LNil
	}
	raise(L, err)
	return lua.LNumber(*x)
}

func (p *point) assign(L *lua.LState, key, value lua.LValue) {
	if p.write == nil {
		p.base.assign(L, key, value)
	}
	changed := p.Point
	x, err := coordinate(&changed, key)
	raise(L, err)
	checked, err := accept[float64](param.Param{Type: param.Number}, nil, value)
	raise(L, named("point."+key.String(), err))
	*x = checked
	raise(L, p.write(p.Point, changed))
	p.Point = changed
}

// A points is a list of points as they were read. A change is written back.
type points struct {
	base
	points []geom.Point
	owner  sim.Body
	field  *sim.Field // that they were read from; nil if they are read-only
}

func (p *points) Len(*lua.LState) int { return len(p.points) }

func (p *points) Get(_ *lua.LState, key lua.LValue) lua.LValue {
	i, ok := position(key, len(p.points))
	if !ok {
		return lua.LNil
	}
	return p.r.newPoint(p.points[i], func(before, after geom.Point) error {
		if i >= len(p.points) || p.points[i] != before {
			return errors.New("the list has changed since this point was read: read it again")
		}
		return p.replaceAt(i, after)
	})
}

func (p *points) replaceAt(i int, point geom.Point) error {
	changed := slices.Clone(p.points)
	changed[i] = point
	return p.replace(changed)
}

func (p *points) replace(changed []geom.Point) error {
	if p.field == nil {
		return errors.New("this list of points is read-only")
	}
	if err := p.r.options.Meter.Spend(len(changed)); err != nil {
		return err
	}
	err := writeBack(p.owner, p.field, changed, func(now []geom.Point) bool { return slices.Equal(now, p.points) })
	if err == nil {
		p.points = changed
	}
	return err
}

func (p *points) assign(L *lua.LState, key, value lua.LValue) {
	i, ok := position(key, len(p.points)+1)
	switch {
	case !ok || value == lua.LNil && i < len(p.points)-1:
		raisef(L, "a list of %s has no room for a gap or a key %s", words.Count(len(p.points), "point"), key)
	case value == lua.LNil:
		raise(L, p.replace(p.points[:i]))
	case i == len(p.points):
		p.Insert(L, i+1, value)
	default:
		given, err := toPoint(value)
		raise(L, err)
		raise(L, p.replaceAt(i, given))
	}
}

func (p *points) Insert(L *lua.LState, at int, value lua.LValue) {
	given, err := toPoint(value)
	raise(L, err)
	if at <= len(p.points) || !p.isCurrent() {
		raise(L, p.replace(slices.Insert(slices.Clone(p.points), at-1, given)))
		return
	}
	raise(L, p.field.AppendPoint(p.owner, given))
	p.points = p.field.Value(p.owner).([]geom.Point)
}

// isCurrent reports whether p is the very list that an extensible field holds.
func (p *points) isCurrent() bool {
	if p.field == nil || p.field.Extend == nil || !p.owner.Valid() || len(p.points) == 0 {
		return false
	}
	now := p.field.Value(p.owner).([]geom.Point)
	return len(now) == len(p.points) && &now[0] == &p.points[0]
}

func (p *points) Remove(L *lua.LState, at int) lua.LValue {
	removed := p.points[at-1]
	raise(L, p.replace(slices.Delete(slices.Clone(p.points), at-1, at)))
	return p.r.newPoint(removed, nil)
}

func (p *points) Reorder(L *lua.LState, order []int) {
	if len(order) > len(p.points) {
		raisef(L, "the list changed while it was sorted")
	}
	sorted := slices.Clone(p.points)
	for i, from := range order {
		sorted[i] = p.points[from-1]
	}
	raise(L, p.replace(sorted))
}
