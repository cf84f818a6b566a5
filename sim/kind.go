package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"simrepl/sim/param"
)

// A KindID is a position in a game's Bodies.
type KindID int

// A State is a position in BodyKind.States, or Removed.
type State uint8

// Removed is the state of a body that Body.Remove took out of play.
const Removed State = math.MaxUint8

// None stands for no body where an id is wanted, and for no choice.
const None = -1

// A BodyKind describes one kind of body, such as a pig.
type BodyKind struct {
	Name, Doc string
	Plural    string // Name with an s, if left out
	Example   string // Lua that adds one to a sample world in w
	Methods   []*Function

	// Fields are set in this order on a new body. Define puts a plain name
	// first if there is none, and appends state and those that moving bodies have.
	Fields []*Field

	// States are indexed by State. A new body is in the first, and one in any
	// state after Moving is out of play. If left out, there is only "active".
	States []string

	// Moves says that the body has x, y, dx and dy, and moves while in state Moving.
	Moves  bool
	Moving State

	// Region, if not "", names the Link field that says whose plane the body is on.
	Region string

	FoldNames bool // names match without regard to letter case
	Hidden    bool // World.Find passes over it

	// Added is told of a new body before its fields are set.
	Added func(s *Step, id int)
	// CheckRemove may refuse to let a body be removed, and Removing is told that it is about to be.
	CheckRemove func(s *Step, id int) error
	Removing    func(s *Step, id int)

	part
	id           KindID
	x, y, dx, dy *Field
	region       *Field
	traced       []*Field
	columns      []*store
}

func (k *BodyKind) name() string { return k.Name }

// ID returns the position of k in its game's Bodies.
func (k *BodyKind) ID() KindID { return k.id }

// Kind returns the kind of body with the given name, such as "pig".
func (g *Game) Kind(name string) (*BodyKind, error) { return lookup(g.Bodies, name, g.Name, "body") }

// Field returns the field with the given name.
func (k *BodyKind) Field(name string) (*Field, error) { return lookup(k.Fields, name, k.Name, "field") }

func (k *BodyKind) field(name string) *Field { return find(k.Fields, name) }

// TraceFields returns the fields that tell where a moving body is: its name, any region, x, y, dx and dy.
func (k *BodyKind) TraceFields() []*Field { return k.traced }

// RegionKind returns the kind of body of which each has a plane of its own, or nil if the game has one plane.
func (g *Game) RegionKind() *BodyKind {
	for _, kind := range g.Bodies {
		if kind.region != nil {
			return kind.region.linksTo
		}
	}
	return nil
}

func (g *Game) defineKinds() error {
	if slices.Contains(g.Bodies, nil) {
		return errors.New("one of its Bodies is nil")
	}
	return defineEach("body", g.Bodies, func(id int, k *BodyKind) error {
		if err := k.claim(g); err != nil {
			return err
		}
		k.id = KindID(id)
		if k.Plural == "" {
			k.Plural = k.Name + "s"
		}
		if k.States == nil {
			k.States = []string{"active"}
		}
		if len(k.States) >= int(Removed) || int(k.Moving) >= len(k.States) {
			return fmt.Errorf("want at most %d States, with Moving among them", Removed-1)
		}
		if err := k.addCommonFields(); err != nil {
			return err
		}
		if err := defineEach("field", k.Fields, func(_ int, f *Field) error { return f.define(k) }); err != nil {
			return err
		}
		return defineEach("method", k.Methods, func(_ int, f *Function) error { return k.defineMethod(f) })
	})
}

func (k *BodyKind) defineMethod(f *Function) error {
	if k.field(f.Name) != nil || isCommonMember(f.Name) {
		return errors.New("the name is taken")
	}
	if len(f.Params) > 0 && f.Params[0].Of != k.Name {
		return fmt.Errorf("its first parameter must be the %s", k.Name)
	}
	return f.define(k.game)
}

// isCommonMember reports whether every body has something of the given name, besides its fields.
func isCommonMember(name string) bool { return name == "data" || name == "world" || name == "remove" }

func (k *BodyKind) addCommonFields() error {
	if slices.Contains(k.Fields, nil) {
		return errors.New("one of its Fields is nil")
	}
	if name := k.field("name"); name == nil {
		k.Fields = slices.Concat([]*Field{k.nameField()}, k.Fields)
	} else if name.Type != param.Text || name.Get == nil {
		return errors.New("every body has a name; a field of its own for that must be a Text with Get")
	}
	k.Fields = slices.Concat(k.Fields, []*Field{k.stateField()})
	k.x, k.y = k.field("x"), k.field("y")
	k.dx, k.dy = k.field("dx"), k.field("dy")
	k.region = k.field(k.Region)
	if k.Region != "" && (k.region == nil || k.region.Type != param.Link) {
		return fmt.Errorf("its Region %q is not one of its Link fields", k.Region)
	}
	if !k.Moves {
		return nil
	}
	motion := []*Field{k.x, k.y, k.dx, k.dy}
	if slices.ContainsFunc(motion, func(f *Field) bool { return f == nil || !f.IsNumber() }) {
		return errors.New("a body that Moves needs the numbers x, y, dx and dy")
	}
	if k.dx.GetNumber != nil && !k.dx.Writable() || k.dy.GetNumber != nil && !k.dy.Writable() {
		return errors.New("dx and dy cannot be read-only, since speed and angle set them")
	}
	k.x.Places, k.y.Places = true, true
	k.Fields = append(k.Fields, k.motionFields()...)
	k.traced = []*Field{k.field("name")}
	if k.region != nil {
		k.traced = append(k.traced, k.region)
	}
	k.traced = append(k.traced, motion...)
	return nil
}

func (k *BodyKind) nameField() *Field {
	return &Field{
		Param: param.Param{Name: "name", Type: param.Text, Optional: true, Doc: "its name in the transcript"},
		Get:   func(s *Step, id int) any { return s.Name(k.id, id) },
		Set:   func(s *Step, id int, name any) { s.Rename(k.id, id, name.(string)) },
	}
}

func (k *BodyKind) stateField() *Field {
	states := append(slices.Clone(k.States), "removed")
	return &Field{
		Param: param.Param{Name: "state", Type: param.Choice, Choices: states, Doc: "whether it is in play"},
		Get:   func(s *Step, id int) any { return k.stateName(s.State(k.id, id)) },
	}
}

func (k *BodyKind) stateName(state State) string {
	if state == Removed {
		return "removed"
	}
	return k.States[state]
}
