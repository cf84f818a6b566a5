package luabind

import (
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
)

// An object is the Value of every userdata of the API.
type object interface {
	sandbox.View
	common() *base
	TypeName() string
	assign(L *lua.LState, key, value lua.LValue)
	// keys lists the string keys that pairs gives.
	keys() []string
	// text is what tostring returns.
	text(L *lua.LState) string
}

// A comparer is an object that can be == to another.
type comparer interface{ equals(other object) bool }

func objectOf(value lua.LValue) object {
	if userdata, ok := value.(*lua.LUserData); ok {
		self, _ := userdata.Value.(object)
		return self
	}
	return nil
}

// base is embedded in every object. It makes one a record, with named keys and no list.
type base struct {
	r        *Runtime
	typeName string
	userdata lua.LUserData
}

// bind finishes an object, which messages will call by typeName, and returns its Lua value.
func (r *Runtime) bind(typeName string, self object) lua.LValue {
	b := self.common()
	*b = base{r: r, typeName: typeName, userdata: lua.LUserData{Value: self, Metatable: r.metatable}}
	return &b.userdata
}

func (b *base) common() *base { return b }

func (b *base) TypeName() string { return b.typeName }

func (b *base) self() object { return b.userdata.Value.(object) }

func (b *base) keys() []string { return nil }

func (b *base) text(L *lua.LState) string { return b.r.format(L, &b.userdata) }

func (b *base) Len(*lua.LState) int { return 0 }

// Next goes through the list, if there is one, and then the keys.
func (b *base) Next(L *lua.LState, key lua.LValue) (lua.LValue, lua.LValue) {
	self := b.self()
	name, isName := key.(lua.LString)
	if position, _ := key.(lua.LNumber); !isName && int(position) < self.Len(L) {
		return position + 1, self.Get(L, position+1)
	}
	keys := self.keys()
	// Where the key has gone since it was given, sorted keys still tell what follows.
	at := slices.Index(keys, string(name)) + 1
	if isName && at == 0 {
		at, _ = slices.BinarySearch(keys, string(name))
	}
	for _, next := range keys[at:] {
		if value := self.Get(L, lua.LString(next)); value != lua.LNil {
			return lua.LString(next), value
		}
	}
	return lua.LNil, lua.LNil
}

func (b *base) assign(L *lua.LState, _, _ lua.LValue) {
	raisef(L, "this %s is read-only", b.typeName)
}

func (b *base) Insert(L *lua.LState, position int, value lua.LValue) {
	b.self().assign(L, lua.LNumber(position), value)
}

func (b *base) Remove(L *lua.LState, position int) lua.LValue {
	b.self().assign(L, lua.LNumber(position), lua.LNil)
	return lua.LNil
}

func (b *base) Reorder(L *lua.LState, _ []int) { b.self().assign(L, lua.LNumber(1), lua.LNil) }

// newMetatable returns the metatable that all objects share.
func (r *Runtime) newMetatable() *lua.LTable {
	metatable := r.L.CreateTable(0, 8)
	define := func(name string, fn lua.LGFunction) { metatable.RawSetString(name, r.L.NewFunction(fn)) }
	// The first two are found soonest, and rules spend their time in them.
	define("__index", index)
	define("__newindex", newIndex)
	define("__len", func(L *lua.LState) int { return give(L, lua.LNumber(objectOf(L.Get(1)).Len(L))) })
	define("__tostring", func(L *lua.LState) int { return give(L, lua.LString(objectOf(L.Get(1)).text(L))) })
	define("__concat", func(L *lua.LState) int { return give(L, lua.LString(concatText(L, 1)+concatText(L, 2))) })
	define("__eq", func(L *lua.LState) int {
		self, ok := objectOf(L.Get(1)).(comparer)
		return give(L, lua.LBool(ok && self.equals(objectOf(L.Get(2)))))
	})
	define("__call", func(L *lua.LState) int {
		self := objectOf(L.Get(1))
		hint := ""
		if _, isList := self.(*list); isList || self.Len(L) > 0 {
			hint = " (to loop over it, write for _, item in ipairs(...) do)"
		}
		raisef(L, "attempt to call a %s value%s", self.TypeName(), hint)
		return 0
	})
	metatable.RawSetString("__metatable", lua.LFalse)
	return metatable
}

func index(L *lua.LState) int {
	self, key := L.Get(1), L.Get(2)
	if b, field := numberField(self, key); field != nil {
		return give(L, lua.LNumber(field.Number(b.body)))
	}
	return give(L, objectOf(self).Get(L, key))
}

func newIndex(L *lua.LState) int {
	self, key, value := L.Get(1), L.Get(2), L.Get(3)
	x, isNumber := value.(lua.LNumber)
	if b, field := numberField(self, key); isNumber && field != nil && field.SetNumber != nil {
		raise(L, field.AssignNumber(b.body, float64(x)))
	} else {
		objectOf(self).assign(L, key, value)
	}
	return 0
}

// give ends a Lua function that has one result.
func give(L *lua.LState, result lua.LValue) int {
	L.Push(result)
	return 1
}

// concatText is the text of an operand of the .. operator. A body is its name, as in a template.
func concatText(L *lua.LState, operand int) string {
	value := L.Get(operand)
	if b, ok := objectOf(value).(*body); ok {
		return b.valid(L).Name()
	}
	if !lua.LVCanConvToString(value) {
		raisef(L, "attempt to concatenate a %s value", sandbox.TypeName(value))
	}
	return sandbox.ToString(L, value)
}

// entries gives the keys and values of a table or an object, in the order of pairs.
func entries(L *lua.LState, container lua.LValue) iter.Seq2[lua.LValue, lua.LValue] {
	next := func(key lua.LValue) (lua.LValue, lua.LValue) { return objectOf(container).Next(L, key) }
	if table, ok := container.(*lua.LTable); ok {
		next = table.Next
	}
	return func(yield func(key, value lua.LValue) bool) {
		key, value := next(lua.LNil)
		for key != lua.LNil && yield(key, value) {
			key, value = next(key)
		}
	}
}

// position returns the index, from 0, that a key stands for in a list of the given length.
func position(key lua.LValue, length int) (int, bool) {
	n, ok := key.(lua.LNumber)
	if !ok || !(n >= 1 && n <= lua.LNumber(length)) || n != lua.LNumber(int(n)) {
		return 0, false
	}
	return int(n) - 1, true
}

// A list is a live, read-only list of a world's bodies or events.
type list struct {
	base
	name, advice string
	length       func() int
	at           func(i int) lua.LValue
}

func (l *list) Len(*lua.LState) int { return l.length() }

func (l *list) Get(L *lua.LState, key lua.LValue) lua.LValue {
	if i, ok := position(key, l.length()); ok {
		return l.at(i)
	}
	if name, ok := key.(lua.LString); ok {
		raisef(L, "w.%s is a list and has no field %q (pick one as in w.%[1]s[1], or a body with w:find(name))",
			l.name, name)
	}
	return lua.LNil
}

func (l *list) assign(L *lua.LState, _, _ lua.LValue) {
	raisef(L, "w.%s is read-only (%s)", l.name, l.advice)
}
