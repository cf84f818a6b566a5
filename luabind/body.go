package luabind

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// A body is a sim.Body in Lua. Each has one, so that it works as a table key.
type body struct {
	instance
	sim.Body
	earlier *body // one that had this id in a future that was discarded or rewound
}

func (w *world) body(b sim.Body) lua.LValue {
	kind, id := b.Kind().ID(), b.ID()
	if missing := id + 1 - len(w.bodies[kind]); missing > 0 {
		w.bodies[kind] = append(w.bodies[kind], make([]*body, missing)...)
	}
	latest := w.bodies[kind][id]
	for known := latest; known != nil; known = known.earlier {
		if known.Body == b {
			return &known.userdata
		}
	}
	// A failed edit or a restored backup can bring back the one before; no older one returns.
	if latest != nil {
		latest.earlier = nil
	}
	wrapped := &body{instance: instance{of: w.api.bodies[kind]}, Body: b, earlier: latest}
	w.bodies[kind][id] = wrapped
	return wrapped.bind(w.r, wrapped)
}

func (b *body) Remove(L *lua.LState, at int) lua.LValue { return b.instance.Remove(L, at) }

func (b *body) text(*lua.LState) string { return b.String() }

func (b *body) equals(other object) bool {
	twin, ok := other.(*body)
	return ok && twin.Body == b.Body
}

func (b *body) hint(string) string {
	return fmt.Sprintf(" (it has %s; values of your own go in data)", commaList(b.keys()))
}

func (b *body) valid(L *lua.LState) sim.Body {
	if !b.Valid() {
		raise(L, b.Check())
	}
	return b.Body
}

// Get and assign take numbers straight to their field, since rules spend their time there.
func (b *body) Get(L *lua.LState, key lua.LValue) lua.LValue {
	if m := b.of.member(L, b, key); m.field != nil && m.field.IsNumber() {
		return lua.LNumber(m.field.Number(b.valid(L)))
	}
	return b.instance.Get(L, key)
}

func (b *body) assign(L *lua.LState, key, value lua.LValue) {
	x, isNumber := value.(lua.LNumber)
	if m := b.of.member(L, b, key); isNumber && m.field != nil && m.field.SetNumber != nil {
		raise(L, m.field.AssignNumber(b.valid(L), float64(x)))
		return
	}
	b.instance.assign(L, key, value)
}

func (c call) ownBody() sim.Body { return c.self.(*body).valid(c.L) }

func bodyClass() *class {
	of := &class{
		name: "Body", variable: "body", doc: "One thing in a world, such as a pig. Its fields are live and checked.",
	}
	return of.add("body", &member{
		name: "world", typ: "World", doc: "the world that it belongs to", example: "print(w.birds[1].world == w)",
		get: func(c call) lua.LValue { return c.Wrap(c.self.(*body).World()) },
	}, &member{
		name: "data", typ: "table", doc: "your own values, as in w.data", example: "w.birds[1].data.mass = 2.5",
		get: func(c call) lua.LValue { return c.wrapData(c.ownBody().Data()) },
		set: func(c call, value lua.LValue) { c.setData(value, c.ownBody().SetData) },
	}, &member{
		name:    "remove",
		doc:     "takes it out of play at once, with state removed; a game may refuse, as Ricks does for a board in use",
		example: "w.pigs[1]:remove()",
		run: func(c call) lua.LValue {
			c.check(c.ownBody().Remove())
			return nil
		},
	})
}

func kindClass(game *sim.Game, kind *sim.BodyKind, parent *class) *class {
	of := &class{
		name: words.Capitalize(kind.Name), variable: kind.Name, doc: sentence(kind.Doc), game: game, parent: parent,
	}
	for _, field := range kind.Fields {
		of.add(kind.Name, fieldMember(kind, field))
	}
	for _, method := range kind.Methods {
		of.add(kind.Name, functionMember(method, method.Params[1:]))
	}
	return of
}

func fieldMember(kind *sim.BodyKind, field *sim.Field) *member {
	read := field.Param
	read.Optional = false
	m := &member{
		name: field.Name, doc: field.Doc, typ: typeOf(read), field: field,
		example: "print(w." + kind.Plural + "[1]." + field.Name + ")",
		get:     func(c call) lua.LValue { return c.fieldValue(c.ownBody(), field) },
	}
	if field.Writable() {
		m.set = func(c call, value lua.LValue) {
			converted, err := toGo(value, field.Type)
			if err != nil {
				raise(c.L, fmt.Errorf("%s.%s: %w", kind.Name, field.Name, err))
			}
			raise(c.L, field.Assign(c.ownBody(), converted))
		}
	}
	return m
}

// fieldValue is toLua for a body's field, whose points can be changed in place.
func (r *Runtime) fieldValue(b sim.Body, field *sim.Field) lua.LValue {
	switch value := field.Value(b).(type) {
	case geom.Point:
		return r.newPoint(value, writeBack(b, field, func(a, b geom.Point) bool { return a == b }))
	case []geom.Point:
		list := &points{points: value, write: writeBack(b, field, slices.Equal[[]geom.Point])}
		if field.Extend != nil {
			list.owner = b
			list.field = field
		}
		return list.bind(r, list)
	default:
		return r.toLua(value)
	}
}

// writeBack returns what carries a change of points that were read from a
// field back to it, provided that the field has not changed meanwhile.
func writeBack[T any](b sim.Body, field *sim.Field, same func(a, b T) bool) func(before, after T) error {
	return func(before, after T) error {
		if err := b.Check(); err != nil {
			return err
		}
		if !same(field.Value(b).(T), before) {
			return fmt.Errorf("%s.%s has changed since it was read: read it again", b.Kind().Name, field.Name)
		}
		return field.Assign(b, after)
	}
}

// functionMember binds a built-in rule or a method. Params are those of f without any receiver.
func functionMember(f *sim.Function, params []param.Param) *member {
	m := &member{name: f.Name, doc: f.Doc, example: f.Example, params: params, checksItself: true}
	if f.Result != nil {
		m.typ = typeOf(*f.Result)
	}
	m.run = func(c call) lua.LValue { return c.callFunction(f) }
	return m
}

func (c call) callFunction(f *sim.Function) lua.LValue {
	args := make([]any, len(f.Params))
	for i := range args {
		value, err := toGo(c.L.Get(i+1), f.Params[i].Type)
		if err != nil {
			c.failf("%s: %w", f.Params[i].Name, err)
		}
		args[i] = value
	}
	var result any
	do := func() (err error) {
		result, err = f.Call(args...)
		return err
	}
	if f.Effect == sim.Emits {
		c.callingBack(do)
	} else {
		raise(c.L, do())
	}
	if f.Result == nil {
		return nil
	}
	return c.toLua(result)
}
