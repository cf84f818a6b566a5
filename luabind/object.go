package luabind

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
)

// An object is the Value of every userdata of the API.
type object interface {
	sandbox.View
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
	userdata lua.LUserData
}

// bind finishes an object and returns its Lua value.
func (b *base) bind(r *Runtime, self object) *lua.LUserData {
	b.r = r
	b.userdata = lua.LUserData{Value: self, Metatable: r.metatable}
	return &b.userdata
}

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
	raise(L, fmt.Errorf("this %s is read-only", b.self().TypeName()))
}

func (b *base) Insert(L *lua.LState, position int, value lua.LValue) {
	b.self().assign(L, lua.LNumber(position), value)
}

func (b *base) Remove(L *lua.LState, position int) lua.LValue {
	b.self().assign(L, lua.LNumber(position), lua.LNil)
	return lua.LNil
}

func (b *base) Reorder(L *lua.LState, _ []int) { b.self().assign(L, lua.LNumber(1), lua.LNil) }

func (r *Runtime) newMetatable() *lua.LTable {
	metatable := r.L.CreateTable(0, 8)
	define := func(name string, fn lua.LGFunction) { metatable.RawSetString(name, r.L.NewFunction(fn)) }
	define("__index", func(L *lua.LState) int {
		L.Push(objectOf(L.Get(1)).Get(L, L.Get(2)))
		return 1
	})
	define("__newindex", func(L *lua.LState) int {
		objectOf(L.Get(1)).assign(L, L.Get(2), L.Get(3))
		return 0
	})
	define("__len", func(L *lua.LState) int {
		L.Push(lua.LNumber(objectOf(L.Get(1)).Len(L)))
		return 1
	})
	define("__tostring", func(L *lua.LState) int {
		L.Push(lua.LString(objectOf(L.Get(1)).text(L)))
		return 1
	})
	define("__eq", func(L *lua.LState) int {
		self, ok := objectOf(L.Get(1)).(comparer)
		L.Push(lua.LBool(ok && self.equals(objectOf(L.Get(2)))))
		return 1
	})
	define("__concat", func(L *lua.LState) int {
		L.Push(lua.LString(concatText(L, L.Get(1)) + concatText(L, L.Get(2))))
		return 1
	})
	define("__call", func(L *lua.LState) int {
		self := objectOf(L.Get(1))
		hint := ""
		if _, isList := self.(*list); isList || self.Len(L) > 0 {
			hint = " (to loop over it, write for _, item in ipairs(...) do)"
		}
		raise(L, fmt.Errorf("attempt to call a %s value%s", self.TypeName(), hint))
		return 0
	})
	metatable.RawSetString("__metatable", lua.LFalse)
	return metatable
}

// concatText is the text of an operand of the .. operator. A body is its name, as in a template.
func concatText(L *lua.LState, value lua.LValue) string {
	if b, ok := objectOf(value).(*body); ok {
		return b.valid(L).Name()
	}
	if !lua.LVCanConvToString(value) {
		raise(L, fmt.Errorf("attempt to concatenate a %s value", sandbox.TypeName(value)))
	}
	return sandbox.ToString(L, value)
}

// entries calls visit for each key and value of a table or view, in the order of pairs.
func entries(L *lua.LState, container lua.LValue, visit func(key, value lua.LValue) bool) {
	next := func(key lua.LValue) (lua.LValue, lua.LValue) { return objectOf(container).Next(L, key) }
	if table, ok := container.(*lua.LTable); ok {
		next = table.Next
	}
	key, value := next(lua.LNil)
	for key != lua.LNil && visit(key, value) {
		key, value = next(key)
	}
}
