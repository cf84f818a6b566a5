package run

import (
	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/number"
	"simrepl/luabind/internal/vm"
)

const (
	scratchSize = 4096
	copyPiece   = 8 << 20 // bytes copied between two looks at the meter
)

// SpendMemory charges for memory that is about to be allocated and filled.
func SpendMemory(L *lua.LState, bytes int) {
	vm.Reserve(L, bytes)
	vm.SpendBytes(L, bytes)
}

// A Buffer builds a string within the limits. It borrows the State's scratch
// space, so a short string costs one allocation.
type Buffer struct {
	L     *lua.LState
	Bytes []byte // call Grow before appending to it
	state *State
}

// NewBuffer returns an empty Buffer with room for size bytes.
func NewBuffer(L *lua.LState, size int) Buffer {
	s := StateOf(L)
	b := Buffer{L: L, Bytes: s.scratch[:0], state: s}
	s.scratch = nil
	b.Grow(size)
	return b
}

// Grow makes room for more bytes.
func (b *Buffer) Grow(more int) {
	if more > cap(b.Bytes)-len(b.Bytes) {
		b.reallocate(more)
	}
}

func (b *Buffer) reallocate(more int) {
	const slack = 256
	old := b.Bytes
	size := len(old) + max(more, len(old)/2) + slack
	// Not SpendMemory: whether scratch space is at hand must not change the count of instructions.
	vm.Reserve(b.L, size)
	b.Bytes = make([]byte, 0, size)
	add(b, old)
}

// add appends text, and heeds a stop on the way.
func add[Text string | []byte](b *Buffer, text Text) {
	b.Grow(len(text))
	for len(text) > copyPiece {
		b.Bytes = append(b.Bytes, text[:copyPiece]...)
		text = text[copyPiece:]
		vm.Spend(b.L, 0)
	}
	b.Bytes = append(b.Bytes, text...)
}

// Add appends text.
func (b *Buffer) Add(text string) { add(b, text) }

// AddBytes appends bytes.
func (b *Buffer) AddBytes(bytes []byte) { add(b, bytes) }

// AddValue appends a string or number, and reports whether v is one.
func (b *Buffer) AddValue(v lua.LValue) bool {
	const longestNumber = 32
	switch v := v.(type) {
	case lua.LString:
		b.Add(string(v))
	case lua.LNumber:
		b.Grow(longestNumber)
		b.Bytes = number.Append(b.Bytes, float64(v))
	default:
		return false
	}
	return true
}

// Release ends the use of b. Its bytes stay valid until the next NewBuffer.
func (b *Buffer) Release() []byte {
	if cap(b.Bytes) <= scratchSize {
		b.state.scratch = b.Bytes
	}
	vm.SpendBytes(b.L, len(b.Bytes))
	return b.Bytes
}

// Finish ends the use of b, and returns its text.
func (b *Buffer) Finish() lua.LValue {
	bytes := b.Release()
	if cap(bytes) <= scratchSize {
		return lua.LString(bytes)
	}
	return vm.String(bytes)
}
