package run

import (
	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/number"
	"simrepl/luabind/internal/vm"
)

// The compiler calls concat, modulo, power, length and fill: see compile.Helpers.

// concat is the operator "..", over a whole chain of operands.
func concat(L *lua.LState) int {
	for last := L.GetTop(); last > 1; {
		first := last + 1
		for first > 1 && lua.LVCanConvToString(L.Get(first-1)) {
			first--
		}
		if first < last {
			L.Replace(first, join(L, first, last))
			last = first
			continue
		}
		a, b := L.Get(last-1), L.Get(last)
		result, ok := callMetamethod(L, "__concat", a, b)
		if !ok {
			bad := last - 1
			if lua.LVCanConvToString(a) {
				bad = last
			}
			t := threadOf(L)
			t.throw(t.badOperand(t.frame(1), "concatenate", bad-1, L.Get(bad)))
		}
		last--
		L.Replace(last, result)
	}
	L.SetTop(1)
	return 1
}

// join concatenates the strings and numbers in a range of the stack.
func join(L *lua.LState, first, last int) lua.LValue {
	size := 0
	for i := first; i <= last; i++ {
		if text, ok := L.Get(i).(lua.LString); ok {
			size += len(text)
		}
	}
	if a, ok := L.Get(first).(lua.LString); ok && last == first+1 && size < copyPiece {
		if b, ok := L.Get(last).(lua.LString); ok {
			SpendMemory(L, size)
			return a + b // unlike a buffer, this need not clear its memory first
		}
	}
	out := NewBuffer(L, size)
	for i := first; i <= last; i++ {
		out.AddValue(L.Get(i))
	}
	return out.Finish()
}

// callMetamethod calls the handler that a or else b has for a binary operator.
func callMetamethod(L *lua.LState, event string, a, b lua.LValue) (result lua.LValue, found bool) {
	handler := metamethod(L, a, event)
	if handler == lua.LNil {
		handler = metamethod(L, b, event)
	}
	if handler == lua.LNil {
		return nil, false
	}
	return Call(L, handler, a, b), true
}

// metamethod ignores the handlers that only make strings act as numbers.
func metamethod(L *lua.LState, v lua.LValue, event string) lua.LValue {
	handler := L.GetMetaField(v, event)
	if v.Type() == lua.LTString && handler == StateOf(L).coercions[event] {
		return lua.LNil
	}
	return handler
}

// arithmetic applies an operator to the two arguments of a function.
func arithmetic(L *lua.LState, event string, operator func(x, y float64) float64) int {
	a, b := L.Get(1), L.Get(2)
	if x, ok := AsNumber(a); ok {
		if y, ok := AsNumber(b); ok {
			L.Push(lua.LNumber(operator(x, y)))
			return 1
		}
	}
	result, ok := callMetamethod(L, event, a, b)
	if !ok {
		t := threadOf(L)
		t.throw(t.badArithmetic(t.frame(1), a, b))
	}
	return Push(L, result)
}

// modulo is the operator "%".
func modulo(L *lua.LState) int { return arithmetic(L, "__mod", number.Mod) }

// power is the operator "^".
func power(L *lua.LState) int { return arithmetic(L, "__pow", number.Pow) }

// CoerceStrings gives strings arithmetic of their own, since the virtual machine
// would read "010" as 8 and "1_0" as 10.
func (s *State) CoerceStrings(metatable *lua.LTable) {
	s.coercions = map[string]*lua.LFunction{}
	add := func(event string, operator func(x, y float64) float64) {
		s.coercions[event] = s.L.NewFunction(func(L *lua.LState) int {
			if L.GetTop() == 1 {
				L.Push(L.Get(1))
			}
			return arithmetic(L, event, operator)
		})
		metatable.RawSetString(event, s.coercions[event])
	}
	add("__add", func(x, y float64) float64 { return x + y })
	add("__sub", func(x, y float64) float64 { return x - y })
	add("__mul", func(x, y float64) float64 { return x * y })
	add("__div", func(x, y float64) float64 { return x / y })
	add("__pow", number.Pow)
	add("__unm", func(x, _ float64) float64 { return -x })
}

// length is the operator "#".
func length(L *lua.LState) int {
	switch v := L.Get(1).(type) {
	case *lua.LTable:
		L.Push(lua.LNumber(vm.Table{Raw: v}.Len(L)))
	case lua.LString:
		L.Push(lua.LNumber(len(v)))
	default:
		handler := L.GetMetaField(v, "__len")
		if handler == lua.LNil {
			t := threadOf(L)
			t.throw(t.badOperand(t.frame(1), "get length of", 0, v))
		}
		L.Push(Call(L, handler, v))
	}
	return 1
}

// fill stores its third and later arguments in a table, after the position given second.
func fill(L *lua.LState) int {
	table := L.CheckTable(1)
	before := L.CheckInt(2)
	for i := 3; i <= L.GetTop(); i++ {
		table.RawSetInt(before+i-2, L.Get(i))
	}
	return Push(L, table)
}

// Less is the operator "<", for a library function.
func Less(L *lua.LState, a, b lua.LValue) bool {
	vm.Spend(L, 1)
	switch a := a.(type) {
	case lua.LNumber:
		if b, ok := b.(lua.LNumber); ok {
			return a < b
		}
	case lua.LString:
		if b, ok := b.(lua.LString); ok {
			return a < b
		}
	}
	handler := L.GetMetaField(a, "__lt")
	if handler == lua.LNil || a.Type() != b.Type() || handler != L.GetMetaField(b, "__lt") {
		Throw(L, lua.LString(comparisonProblem(a, b)), 0)
	}
	return lua.LVAsBool(Call(L, handler, a, b))
}
