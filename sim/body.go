package sim

import (
	"cmp"
	"errors"
	"fmt"

	"simrepl/sim/geom"
)

// A Body is a handle to a bird, pig, board, Rick or asteroid of one world.
// Handles to the same body are ==, and stay good through rewinds.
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

// ID returns b's position, from 0, among the bodies of its kind.
func (b Body) ID() int { return int(b.id) }

func (b Body) table() *bodyTable { return b.w.bodies[b.kind.id] }

func (b Body) row() *bodyRow { return b.table().rows.At(int(b.id)) }

// Valid reports whether b exists at its world's present time.
func (b Body) Valid() bool {
	if b.w == nil {
		return false
	}
	rows := &b.table().rows
	return uint(b.id) < uint(rows.Len()) && rows.At(int(b.id)).serial == b.serial
}

// Check returns an error unless b is Valid.
func (b Body) Check() error {
	switch {
	case b.Valid():
		return nil
	case b.w == nil:
		return errors.New("no body")
	}
	return fmt.Errorf("this %s does not exist at time %d: it was added later, or in a step that was undone", b.kind.Name, b.w.time)
}

func (w *World) checkOwn(b Body) error {
	if b.w != w {
		return fmt.Errorf("this %s belongs to another world (a fork has bodies of its own: look it up there by name)", b.kind.Name)
	}
	return b.Check()
}

// Name returns b's name.
func (b Body) Name() string { return b.row().name }

// String returns b's kind and name.
func (b Body) String() string {
	if !b.Valid() {
		return TypeName(b) + " (not in the world at this time)"
	}
	return b.kind.Name + " " + b.Name()
}

// State returns b's state.
func (b Body) State() State { return b.w.State(b.kind.id, int(b.id)) }

// InPlay reports whether b has a part to play, now or later.
func (b Body) InPlay() bool { return b.State() <= b.kind.Moving }

// StateName returns b's state in a word.
func (b Body) StateName() string {
	if b.State() == Removed {
		return "removed"
	}
	return b.kind.States[b.State()]
}

// Position returns the fields x and y, which every kind of body but a board has.
func (b Body) Position() geom.Point {
	return geom.Point{X: b.kind.x.GetNumber(b), Y: b.kind.y.GetNumber(b)}
}

// Velocity returns the fields dx and dy of a body that moves.
func (b Body) Velocity() geom.Point {
	return geom.Point{X: b.kind.dx.GetNumber(b), Y: b.kind.dy.GetNumber(b)}
}

func (b Body) setVelocity(v geom.Point) {
	b.kind.dx.SetNumber(b, v.X)
	b.kind.dy.SetNumber(b, v.Y)
}

// Get returns the value of a field.
func (b Body) Get(name string) (any, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	f, err := b.kind.Field(name)
	if err != nil {
		return nil, err
	}
	return f.Value(b), nil
}

// Value returns the field of a Valid body.
func (f *Field) Value(b Body) any {
	if f.GetNumber != nil {
		return f.GetNumber(b)
	}
	return f.Get(b)
}

// Set assigns a field.
func (b Body) Set(name string, value any) error {
	if err := b.Check(); err != nil {
		return err
	}
	f, err := b.kind.Field(name)
	if err != nil {
		return err
	}
	return f.Assign(b, value)
}

// Assign checks a value and sets the field of a Valid body to it.
func (f *Field) Assign(b Body, value any) error {
	value, err := f.accept(b, value)
	if err == nil {
		err = b.w.edit()
	}
	if err != nil {
		return fmt.Errorf("%s.%s: %w", b.kind.Name, f.Name, err)
	}
	f.store(b, value)
	b.noteStart()
	return nil
}

// AppendPoint adds a point to a field of a Valid body that has Extend.
func (f *Field) AppendPoint(b Body, p geom.Point) error {
	value, err := f.Extend(b, p)
	if err = cmp.Or(checkPoint(p), err); err == nil {
		err = b.w.edit()
	}
	if err != nil {
		return fmt.Errorf("%s.%s: %w", b.kind.Name, f.Name, err)
	}
	f.Set(b, value)
	return nil
}

// AssignNumber is Assign for a field that has SetNumber, without boxing x.
func (f *Field) AssignNumber(b Body, x float64) error {
	if f.CheckNumber(x) != nil || f.Prepare != nil || b.w.edit() != nil {
		return f.Assign(b, x)
	}
	if f.SetNumber(b, x); f.Places {
		b.noteStart()
	}
	return nil
}

// accept returns what store should be given for value.
func (f *Field) accept(b Body, value any) (any, error) {
	if !f.Writable() {
		return nil, errors.New("this field is read-only")
	}
	if value == nil && f.Type != Link {
		return nil, fmt.Errorf("got nil, want %s", f.Want())
	}
	value, err := f.Check(b.w, value)
	if err == nil && f.Prepare != nil {
		return f.Prepare(b, value)
	}
	return value, err
}

func (f *Field) store(b Body, value any) {
	if f.SetNumber != nil {
		f.SetNumber(b, value.(float64))
	} else {
		f.Set(b, value)
	}
}

// noteStart makes start follow the position of a body that has not moved yet.
func (b Body) noteStart() {
	if b.kind.Moves && (b.w.time == 0 || b.table().extras.At(b.ID()).added == b.w.time || b.State() < b.kind.Moving) {
		b.editExtra().start = b.Position()
	}
}

// Call calls one of the methods of b's kind.
func (b Body) Call(method string, args ...any) (any, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	f, err := lookup(b.kind.Methods, func(f *Function) string { return f.Name }, method, b.kind.Name, "method")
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
	if b.kind.CheckRemove != nil {
		if err := b.kind.CheckRemove(b); err != nil {
			return err
		}
	}
	if err := b.w.edit(); err != nil {
		return err
	}
	b.w.engine.Remove(b)
	b.w.SetState(b.kind.id, int(b.id), Removed)
	return nil
}

// NearLimit is a quick test that is true whenever CheckRange could fail.
func NearLimit(p geom.Point) bool {
	return !(float64(p.X*p.X)+float64(p.Y*p.Y) < MaxMagnitude*MaxMagnitude/2)
}

// CheckRange fails if a rule has taken a body's numbers past MaxMagnitude. It is for an Engine.
func (w *World) CheckRange(kind KindID, id int, what string, p geom.Point) {
	if err := checkPoint(p); err != nil {
		w.Fail(fmt.Errorf("the %s of %s: %w", what, w.Body(kind, id), err))
	}
}

// Start returns where a body that moves was before it first did.
func (b Body) Start() geom.Point { return b.extra().start }
