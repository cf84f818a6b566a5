package sim

import (
	"errors"
	"fmt"
)

// A Body is a handle to one thing in a world, such as a pig. Handles to the same
// body are ==, and stay good through rewinds.
//
// A body that is not Valid, because its world was rewound to before it was
// added, gives an error from the methods that can return one; the others must
// not be called.
type Body struct {
	w      *World
	kind   *BodyKind
	id     int32
	serial uint32
}

// World returns the world that b belongs to.
func (b Body) World() *World { return b.w }

// Kind describes what b is.
func (b Body) Kind() *BodyKind { return b.kind }

// TypeName implements param.Typed.
func (b Body) TypeName() string {
	if b.kind == nil {
		return "nil"
	}
	return b.kind.Name
}

// ID returns b's position, from 0, among the bodies of its kind.
func (b Body) ID() int { return int(b.id) }

func (b Body) table() *bodyTable { return &b.w.now.bodies[b.kind.id] }

func (b Body) extra() bodyExtra { return b.table().extras.Get(b.ID()) }

func (b Body) editExtra() *bodyExtra { return b.table().extras.Reach(b.ID()) }

// Valid reports whether b exists at its world's present time.
func (b Body) Valid() bool {
	if b.w == nil {
		return false
	}
	identities := &b.table().identities
	return b.ID() < identities.Len() && identities.At(b.ID()).serial == b.serial
}

// Check returns an error unless b is Valid.
func (b Body) Check() error {
	switch {
	case b.Valid():
		return nil
	case b.w == nil:
		return errors.New("no body")
	}
	return fmt.Errorf("this %s does not exist at time %d: it was added later, or in a step that was undone",
		b.kind.Name, b.w.Time())
}

func (w *World) checkOwn(b Body) error {
	if b.w != w {
		return fmt.Errorf("this %s belongs to another world (a fork has bodies of its own: look it up there by name)",
			b.kind.Name)
	}
	return b.Check()
}

// Name returns b's name.
func (b Body) Name() string { return b.w.now.Name(b.kind.id, b.ID()) }

// String returns b's kind and name.
func (b Body) String() string {
	if !b.Valid() {
		return b.TypeName() + " (not in the world at this time)"
	}
	return b.kind.Name + " " + b.Name()
}

// label is Name for a body that may not be Valid.
func (b Body) label() string {
	if !b.Valid() {
		return b.String()
	}
	return b.Name()
}

// State returns b's state.
func (b Body) State() State { return b.w.now.State(b.kind.id, b.ID()) }

// StateName returns b's state in a word.
func (b Body) StateName() string { return b.kind.stateName(b.State()) }

// InPlay reports whether b has a part to play, now or later.
func (b Body) InPlay() bool { return b.State() <= b.kind.Moving }

// Get returns the value of a field.
func (b Body) Get(name string) (any, error) {
	f, err := b.field(name)
	if err != nil {
		return nil, err
	}
	return f.Value(b), nil
}

// Set assigns a field.
func (b Body) Set(name string, value any) error {
	f, err := b.field(name)
	if err != nil {
		return err
	}
	return f.Assign(b, value)
}

func (b Body) field(name string) (*Field, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	return b.kind.Field(name)
}

// Call calls one of the methods of b's kind.
func (b Body) Call(method string, args ...any) (any, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	f, err := lookup(b.kind.Methods, method, b.kind.Name, "method")
	if err != nil {
		return nil, err
	}
	return f.Call(append([]any{b}, args...)...)
}

// Remove takes b out of play at once. It stays in its list, in state Removed.
func (b Body) Remove() error {
	if err := b.Check(); err != nil || b.State() == Removed {
		return err
	}
	s := b.w.now
	if b.kind.CheckRemove != nil {
		if err := b.kind.CheckRemove(s, b.ID()); err != nil {
			return err
		}
	}
	if err := b.w.edit(); err != nil {
		return err
	}
	if b.kind.Removing != nil {
		b.kind.Removing(s, b.ID())
	}
	s.SetState(b.kind.id, b.ID(), Removed)
	return nil
}
