package sim

import "simrepl/sim/internal/data"

// Data is a live view of a table of the user's own values, which is rewound and
// forked with the world. It is read with Len, Get, Next and All, and changed with
// Set, Insert, Remove and Reorder. Keys are numbers, strings, booleans and
// bodies; values are those and tables, given as a Table or *Data and read as *Data.
type Data = data.View

// A Table is a table to be copied into Data, and an Entry is a key with its value.
type (
	Table = data.Table
	Entry = data.Entry
)

// MaxDataDepth bounds how deeply the tables in Data nest.
const MaxDataDepth = data.MaxDepth

// ErrDataDepth refuses a table that nests deeper than MaxDataDepth.
var ErrDataDepth = data.ErrDepth

type dataTree = data.Tree

// Data returns the world's own table.
func (w *World) Data() *Data { return w.data.Root(data.Ref{}) }

// SetData replaces the world's own table by a copy of a Table or *Data.
func (w *World) SetData(value any) error { return w.data.SetRoot(data.Ref{}, value) }

// Data returns the table of a Valid body.
func (b Body) Data() *Data { return b.w.data.Root(b.ref()) }

// SetData replaces the body's table by a copy of a Table or *Data.
func (b Body) SetData(value any) error {
	if err := b.Check(); err != nil {
		return err
	}
	return b.w.data.SetRoot(b.ref(), value)
}

func (b Body) ref() data.Ref { return data.Ref{Kind: int32(b.kind.id), ID: b.id, Serial: b.serial} }

// A dataHost is a world as its tables see it. It implements data.Host.
type dataHost struct{ *World }

func (h dataHost) body(ref data.Ref) Body {
	return Body{w: h.World, kind: h.game.Bodies[ref.Kind], id: ref.ID, serial: ref.Serial}
}

func (h dataHost) Body(ref data.Ref) any { return h.body(ref) }

func (h dataHost) Ref(value any) (ref data.Ref, isBody bool, err error) {
	b, _ := value.(Body)
	if b.w == nil {
		return ref, false, nil
	}
	return b.ref(), true, h.checkOwn(b)
}

func (h dataHost) Root(owner data.Ref) (*data.Tree, error) {
	if owner == (data.Ref{}) {
		return h.now.data, nil
	}
	b := h.body(owner)
	if err := b.Check(); err != nil {
		return nil, err
	}
	return b.extra().data, nil
}

func (h dataHost) SetRoot(owner data.Ref, t *data.Tree) error {
	if err := h.edit(); err != nil {
		return err
	}
	if owner == (data.Ref{}) {
		h.now.data = t
	} else {
		h.body(owner).editExtra().data = t
	}
	return nil
}

func (h dataHost) Retain(bytes int) { h.now.Retain(bytes) }
