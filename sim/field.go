package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/param"
)

// A Field is a property of a kind of body.
//
// A plain field has only its Param and perhaps a Default: the core stores it,
// and Define fills in the accessors. Any other brings its own: GetNumber and
// SetNumber for a number, else Get and Set. One without a setter is read-only.
// The accessors check nothing, and are for the game; users call Value and Assign.
type Field struct {
	param.Param

	// Default is the value of a plain field that a new body is not given. It makes the field Optional.
	Default any

	GetNumber func(s *Step, id int) float64 // a Link that events record has it too, for the id that it leads to
	SetNumber func(s *Step, id int, x float64)
	Get       func(s *Step, id int) any
	Set       func(s *Step, id int, value any)

	// Prepare, if not nil, checks a value further before anything changes, and
	// returns what Set is given. For a body that is being added, id is None.
	// A list of points stays the caller's, so one of the two must copy it.
	Prepare func(s *Step, id int, value any) (any, error)

	// Extend, if not nil, returns what Set is given for a list of points with one
	// more at its end, in constant time.
	Extend func(s *Step, id int, p geom.Point) (any, error)

	Derived bool // it is worked out from other fields, and setting it sets them
	Places  bool // setting it can change where the body is

	part
	linksTo *BodyKind
	column  *store // that Column.Field made it from
}

func (f *Field) name() string { return f.Name }

func (f *Field) define(k *BodyKind) (err error) {
	if err := f.claim(k.game); err != nil {
		return err
	}
	if f.Type == param.Link || f.Type == param.Object {
		f.linksTo, err = k.game.Kind(f.Of)
		if err != nil {
			return err
		}
	}
	switch {
	case isCommonMember(f.Name):
		return errors.New("the name is taken")
	case f.Type == param.Integer || f.Type == param.Strings || f.Type == param.Choice && len(f.Choices) == 0:
		return errors.New("its Type cannot be Integer, Strings, or a Choice with no Choices")
	case f.Extend != nil && (f.Type != param.Points || f.Set == nil):
		return errors.New("only a list of points that has Set can have Extend")
	case f.column != nil && (f.column.kind != k.id || !k.game.hasStore(f.column)):
		return fmt.Errorf("its column must be among the Stores, and be one of %s", k.Plural)
	case f.Get == nil && f.GetNumber == nil && !f.Writable():
		return f.definePlain(k)
	case f.Default != nil:
		return errors.New("only a plain field can have a Default")
	case f.IsNumber() && (f.GetNumber == nil || f.Set != nil):
		return errors.New("a number needs GetNumber and SetNumber, not Get and Set")
	case !f.IsNumber() && (f.Get == nil || f.SetNumber != nil):
		return fmt.Errorf("a %s needs Get and Set, not GetNumber and SetNumber", f.Want())
	}
	return nil
}

// definePlain gives f a column of its own.
func (f *Field) definePlain(k *BodyKind) error {
	if f.linksTo != nil || f.Type == param.Points {
		return fmt.Errorf("a %s needs Get and Set", f.Want())
	}
	var initial any
	if f.Default != nil || f.Optional {
		f.Optional = false // so that a missing Default is refused
		checked, err := f.Check(f.Default)
		if err != nil {
			return fmt.Errorf("its Default: %w", err)
		}
		f.Optional = true
		initial = checked
	}
	if f.IsNumber() {
		number, _ := initial.(float64)
		f.GetNumber, f.SetNumber = addPlainColumn(k, number)
	} else {
		f.Get, f.Set = addPlainColumn(k, initial)
	}
	return nil
}

func addPlainColumn[T comparable](k *BodyKind, initial T) (get func(*Step, int) T, set func(*Step, int, T)) {
	column := NewColumn(k.id, initial)
	k.game.Stores = append(slices.Clip(k.game.Stores), column)
	get = func(s *Step, id int) T { return *column.At(s, id) }
	set = func(s *Step, id int, value T) { *column.Edit(s, id) = value }
	return get, set
}

// Writable reports whether the field can be assigned.
func (f *Field) Writable() bool { return f.Set != nil || f.SetNumber != nil }

// Value returns the field of a Valid body.
func (f *Field) Value(b Body) any {
	if f.IsNumber() {
		return f.Number(b)
	}
	return f.Get(b.w.now, b.ID())
}

// Number is Value for a field that is a number.
func (f *Field) Number(b Body) float64 { return f.GetNumber(b.w.now, b.ID()) }

// Assign checks a value and sets the field of a Valid body to it.
func (f *Field) Assign(b Body, value any) error {
	value, err := f.accept(b.w, b.ID(), value)
	if err == nil {
		err = b.w.edit()
	}
	if err != nil {
		return f.refusal(b, err)
	}
	f.store(b.w.now, b.ID(), value)
	b.noteStart()
	return nil
}

// AssignNumber is Assign for a field that has SetNumber, without boxing x.
func (f *Field) AssignNumber(b Body, x float64) error {
	if f.Prepare != nil || !f.Takes(x) {
		return f.Assign(b, x)
	}
	if err := b.w.edit(); err != nil {
		return f.refusal(b, err)
	}
	f.SetNumber(b.w.now, b.ID(), x)
	if f.Places {
		b.noteStart()
	}
	return nil
}

// AppendPoint adds a point to a field of a Valid body that has Extend.
func (f *Field) AppendPoint(b Body, p geom.Point) error {
	value, err := f.Extend(b.w.now, b.ID(), p)
	err = cmp.Or(param.CheckPoint(p), err)
	if err == nil {
		err = b.w.edit()
	}
	if err != nil {
		return f.refusal(b, err)
	}
	f.Set(b.w.now, b.ID(), value)
	return nil
}

func (f *Field) refusal(b Body, err error) error {
	return fmt.Errorf("%s.%s: %w", b.kind.Name, f.Name, err)
}

// accept checks a user's value, and returns what store should be given for it.
func (f *Field) accept(w *World, id int, value any) (any, error) {
	if !f.Writable() {
		return nil, errors.New("this field is read-only")
	}
	if value == nil && f.Type != param.Link {
		return nil, fmt.Errorf("got nil, want %s", f.Want())
	}
	value, err := CheckValue(w, &f.Param, value)
	if err != nil {
		return nil, err
	}
	return f.prepare(w.now, id, value)
}

func (f *Field) prepare(s *Step, id int, value any) (any, error) {
	if f.Prepare == nil {
		return value, nil
	}
	return f.Prepare(s, id, value)
}

func (f *Field) store(s *Step, id int, value any) {
	if f.SetNumber != nil {
		f.SetNumber(s, id, value.(float64))
	} else {
		f.Set(s, id, value)
	}
}

// CheckValue is p.Check that also refuses a body unless it is in w now.
func CheckValue(w *World, p *param.Param, value any) (any, error) {
	value, err := p.Check(value)
	if b, isBody := value.(Body); isBody && err == nil {
		err = w.checkOwn(b)
	}
	return value, err
}

// LinkName returns the name of the body that a Link field holds or waits for, or "".
func LinkName(value any) string {
	if b, ok := value.(Body); ok {
		return b.Name()
	}
	name, _ := value.(string)
	return name
}
