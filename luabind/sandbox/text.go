package sandbox

import (
	"fmt"
	"maps"
	"unsafe"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/ctext"
)

// FormatNumber returns x as Lua prints it, which is C's %.14g.
func FormatNumber(x float64) string {
	var digits [32]byte
	return string(ctext.AppendNumber(digits[:0], x))
}

// ToString returns what tostring does. It may call __tostring, and so raise an error.
func ToString(L *lua.LState, v lua.LValue) string {
	text, ok := toText(toString(L, v))
	if !ok {
		fail(L, "'__tostring' must return a string")
	}
	return text
}

func toString(L *lua.LState, v lua.LValue) lua.LValue {
	if handler := L.GetMetaField(v, "__tostring"); handler != lua.LNil {
		return call(L, handler, v)
	}
	var object reference
	switch value := v.(type) {
	case lua.LString:
		return v
	case lua.LNumber:
		return lua.LString(FormatNumber(float64(value)))
	case *lua.LTable:
		object = refer(value)
	case *lua.LFunction:
		object = refer(value)
	case *lua.LUserData:
		object = refer(value)
	case *lua.LState:
		object = refer(value)
	default:
		return lua.LString(v.String())
	}
	return lua.LString(fmt.Sprintf("%s: 0x%08x", v.Type(), sandboxOf(L).addresses.of(object)))
}

// addresses numbers objects as they are first printed, so that output is the same on every run.
type addresses struct {
	known         map[reference]int
	last, sweepAt int
}

// A reference identifies an object without keeping it alive.
type reference interface{ isGone() bool }

type weakReference[T any] struct{ weak.Pointer[T] }

func (r weakReference[T]) isGone() bool { return r.Value() == nil }

func refer[T any](object *T) reference { return weakReference[T]{weak.Make(object)} }

func (a *addresses) of(object reference) int {
	if a.known == nil {
		a.known = map[reference]int{}
	}
	if len(a.known) > a.sweepAt {
		maps.DeleteFunc(a.known, func(r reference, _ int) bool { return r.isGone() })
		a.sweepAt = 2*len(a.known) + 1000
	}
	if a.known[object] == 0 {
		a.last++
		a.known[object] = a.last
	}
	return a.known[object]
}

// A buffer builds a string within the limits. It borrows the sandbox's scratch
// space, so a short string costs one allocation.
type buffer struct {
	L     *lua.LState
	bytes []byte
}

const (
	scratchSize = 4096
	copyPiece   = 8 << 20 // bytes copied between two looks at the meter
)

func newBuffer(L *lua.LState, size int) buffer {
	s := sandboxOf(L)
	b := buffer{L, s.scratch[:0]}
	s.scratch = nil
	b.grow(size)
	return b
}

func (b *buffer) grow(more int) {
	if more > cap(b.bytes)-len(b.bytes) {
		const slack = 256
		size := len(b.bytes) + max(more, len(b.bytes)/2) + slack
		// Whether scratch space is at hand must not change the count of instructions.
		if err := threadOf(b.L).meter.Reserve(size); err != nil {
			Raise(b.L, err)
		}
		old := b.bytes
		b.bytes = make([]byte, 0, size)
		appendInPieces(b, old)
	}
}

// appendInPieces copies into room that b already has, and heeds a stop on the way.
func appendInPieces[Text string | []byte](b *buffer, text Text) {
	for ; len(text) > copyPiece; text = text[copyPiece:] {
		b.bytes = append(b.bytes, text[:copyPiece]...)
		spend(b.L, 0)
	}
	b.bytes = append(b.bytes, text...)
}

func (b *buffer) add(text string) {
	b.grow(len(text))
	appendInPieces(b, text)
}

// addValue adds a string or number, and reports whether v is one.
func (b *buffer) addValue(v lua.LValue) bool {
	switch v := v.(type) {
	case lua.LString:
		b.add(string(v))
	case lua.LNumber:
		const longestNumber = 32
		b.grow(longestNumber)
		b.bytes = ctext.AppendNumber(b.bytes, float64(v))
	default:
		return false
	}
	return true
}

// release ends the use of b. Its bytes stay valid until the next newBuffer.
func (b *buffer) release() []byte {
	if cap(b.bytes) <= scratchSize {
		sandboxOf(b.L).scratch = b.bytes
	}
	spend(b.L, len(b.bytes)/bytesPerInstruction)
	return b.bytes
}

// finish ends the use of b, and returns its text.
func (b *buffer) finish() lua.LValue {
	bytes := b.release()
	if cap(bytes) <= scratchSize {
		return lua.LString(bytes)
	}
	return lua.LString(unsafe.String(unsafe.SliceData(bytes), len(bytes))) // nothing else holds them
}
