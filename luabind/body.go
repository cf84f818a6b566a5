package luabind

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// A body is a sim.Body in Lua. Each has one, so that it works as a table key.
type body struct {
	instance
	body    sim.Body
	earlier *body // one that had this id in a future that was discarded or rewound
}

func (w *world) body(b sim.Body) lua.LValue {
	kind, id := b.Kind().ID(), b.ID()
	if missing := id + 1 - len(w.bodies[kind]); missing > 0 {
		w.bodies[kind] = append(w.bodies[kind], make([]*body, missing)...)
	}
	latest := w.bodies[kind][id]
	for known := latest; known != nil; known = known.earlier {
		if known.body == b {
			return &known.userdata
		}
	}
	// A failed edit or a restored backup can bring back the one before; no older one returns.
	if latest != nil {
		latest.earlier = nil
	}
	wrapped := &body{instance: instance{of: w.api.bodies[kind]}, body: b, earlier: latest}
	w.bodies[kind][id] = wrapped
	return w.r.bind(b.TypeName(), wrapped)
}

func (b *body) text(*lua.LState) string { return b.body.String() }

func (b *body) equals(other object) bool {
	twin, ok := other.(*body)
	return ok && twin.body == b.body
}

func (b *body) hint(string) string {
	return fmt.Sprintf(" (it has %s; values of your own go in data)", commaList(b.keys()))
}

func (b *body) valid(L *lua.LState) sim.Body {
	raise(L, b.body.Check())
	return b.body
}

// numberField is the metamethods' short cut to a number of a valid body, where
// rules spend their time. It returns nil for all else, and for a key not in the cache.
func numberField(self, key lua.LValue) (*body, *sim.Field) {
	b, isBody := self.(*lua.LUserData).Value.(*body)
	name, _ := key.(lua.LString)
	if !isBody || name == "" {
		return nil, nil
	}
	m := *b.of.cached(string(name))
	if m == nil || m.name != string(name) || m.field == nil || !m.field.IsNumber() || !b.body.Valid() {
		return nil, nil
	}
	return b, m.field
}

func (c call) ownBody() sim.Body { return c.self.(*body).valid(c.L) }

func bodyClass() *class {
	of := &class{
		name: "Body", variable: "body", receiver: "body",
		doc: "One thing in a world, such as a pig. Its fields are live and checked.",
	}
	return of.add(&member{
		name: "world", typ: "World", doc: "the world that it belongs to", example: "print(w.birds[1].world == w)",
		get: func(c call) lua.LValue { return c.Wrap(c.self.(*body).body.World()) },
	}, &member{
		name: "data", typ: "table", doc: "your own values, as in w.data", example: "w.birds[1].data.mass = 2.5",
		get: func(c call) lua.LValue { return c.wrapData(c.ownBody().Data()) },
		set: func(c call, value lua.LValue) { c.setData(value, c.ownBody().SetData) },
	}, &member{
		name: "remove", example: "w.pigs[1]:remove()",
		doc: "takes it out of play at once, with state removed; a game may refuse, as Ricks does for a board in use",
		run: func(c call) lua.LValue {
			c.check(c.ownBody().Remove())
			return nil
		},
	})
}

func kindClass(game *sim.Game, kind *sim.BodyKind, parent *class) *class {
	of := &class{
		name: words.Capitalize(kind.Name), variable: kind.Name, receiver: kind.Name,
		doc: sentence(kind.Doc), game: game, parent: parent,
	}
	for _, field := range kind.Fields {
		of.add(fieldMember(kind, field))
	}
	for _, method := range kind.Methods {
		of.add(functionMember(method, method.Params[1:]))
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
			raise(c.L, named(kind.Name+"."+field.Name, err))
			raise(c.L, field.Assign(c.ownBody(), converted))
		}
	}
	return m
}

// fieldValue is toLua for a body's field, whose points can be changed in place.
func (r *Runtime) fieldValue(b sim.Body, field *sim.Field) lua.LValue {
	switch value := field.Value(b).(type) {
	case geom.Point:
		return r.newPoint(value, func(before, after geom.Point) error {
			return writeBack(b, field, after, func(now geom.Point) bool { return now == before })
		})
	case []geom.Point:
		return r.bind("list of points", &points{points: value, owner: b, field: field})
	default:
		return r.toLua(value)
	}
}

// writeBack assigns points that were read from a field and then changed,
// provided that the field still holds what was read.
func writeBack[T any](b sim.Body, field *sim.Field, changed T, wasRead func(now T) bool) error {
	if err := b.Check(); err != nil {
		return err
	}
	if !wasRead(field.Value(b).(T)) {
		return fmt.Errorf("%s.%s has changed since it was read: read it again", b.Kind().Name, field.Name)
	}
	return field.Assign(b, changed)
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
		c.check(named(f.Params[i].Name, err))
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
