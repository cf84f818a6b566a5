package sim

import (
	"math"
	"slices"

	"simrepl/sim/geom"
)

// A BodyKind describes one kind of body, such as a pig.
type BodyKind struct {
	Name, Plural, Doc string
	Example           string   // Lua that adds one to a sample world in w
	States            []string // indexed by State; a new body is in the first
	Methods           []*Function

	// Fields are set in this order on a new body. Define puts a plain name
	// first if there is none, and appends state and those that moving bodies have.
	Fields []*Field

	// Moves says that the body has x, y, dx and dy, and moves while in state
	// Moving. In any later state a body is out of play.
	Moves  bool
	Moving State

	// Region, if not "", names the Link field that says whose plane the body is on.
	Region string

	// CheckRemove, if not nil, may refuse to let a body be removed.
	CheckRemove func(b Body) error

	FoldNames bool // names match without regard to letter case
	Hidden    bool // World.Find passes over it

	id           KindID
	game         *Game
	x, y, dx, dy *Field
}

// A State is a position in BodyKind.States, or Removed.
type State uint8

// Removed is the state of a body that Body.Remove took out of play.
const Removed State = math.MaxUint8

// A Field is a property of a kind of body. Numbers have GetNumber and
// SetNumber, other types Get and Set; one without a setter is read-only.
type Field struct {
	Param
	GetNumber func(b Body) float64
	SetNumber func(b Body, x float64)
	Get       func(b Body) any
	Set       func(b Body, value any)

	// Prepare, if not nil, checks a value further before anything changes, and
	// returns what Set is given. For a body that is being added, b is not Valid.
	Prepare func(b Body, value any) (any, error)

	// Extend, if not nil, returns what Set is given for a list of points with one
	// more at its end, in constant time.
	Extend func(b Body, p geom.Point) (any, error)

	// Derived says that the field is worked out from others, and that setting it sets them.
	Derived bool

	// Places says that setting the field can change where the body is.
	Places bool
}

// Writable reports whether the field can be assigned.
func (f *Field) Writable() bool { return f.Set != nil || f.SetNumber != nil }

// NumberField returns a field that is stored as a float64 in a row. Read and
// edit return the body's row, and pick the number in it.
func NumberField[Row any](p Param, read, edit func(Body) *Row, pick func(*Row) *float64) *Field {
	return &Field{
		Param:     p,
		GetNumber: func(b Body) float64 { return *pick(read(b)) },
		SetNumber: func(b Body, x float64) { *pick(edit(b)) = x },
	}
}

// ID returns the position of k in its game's Bodies.
func (k *BodyKind) ID() KindID { return k.id }

// Field returns the field with the given name.
func (k *BodyKind) Field(name string) (*Field, error) {
	return lookup(k.Fields, func(f *Field) string { return f.Name }, name, k.Name, "field")
}

func (k *BodyKind) field(name string) *Field {
	if i := slices.IndexFunc(k.Fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return k.Fields[i]
	}
	return nil
}

func (k *BodyKind) define(g *Game, id KindID) {
	k.game, k.id = g, id
	if k.field("name") == nil {
		k.Fields = slices.Insert(k.Fields, 0, &Field{
			Param: Param{Name: "name", Type: Text, Optional: true, Doc: "its name in the transcript"},
			Get:   func(b Body) any { return b.Name() },
			Set:   func(b Body, name any) { b.w.Rename(b, name.(string)) },
		})
	}
	k.Fields = append(k.Fields, &Field{
		Param: Param{Name: "state", Type: Choice, Choices: append(slices.Clone(k.States), "removed"), Doc: "whether it is in play"},
		Get:   func(b Body) any { return b.StateName() },
	})
	k.x, k.y, k.dx, k.dy = k.field("x"), k.field("y"), k.field("dx"), k.field("dy")
	if k.Moves {
		k.x.Places, k.y.Places = true, true
		k.Fields = append(k.Fields, motionFields()...)
	}
}

func motionFields() []*Field {
	return []*Field{{
		Param:     Param{Name: "speed", Bound: NotNegative, Optional: true, Doc: "the length of (dx, dy); setting it keeps the direction"},
		Derived:   true,
		GetNumber: func(b Body) float64 { return b.Velocity().Length() },
		SetNumber: func(b Body, speed float64) {
			direction := geom.Point{X: 1}
			if v := b.Velocity(); v.Length() > 0 {
				direction = geom.Point{X: v.X / v.Length(), Y: v.Y / v.Length()}
			}
			b.setVelocity(direction.Scale(speed))
		},
	}, {
		Param:   Param{Name: "angle", Optional: true, Doc: "the direction of (dx, dy) in degrees, from the x axis toward the y axis; setting it keeps the speed"},
		Derived: true,
		GetNumber: func(b Body) float64 {
			return math.Atan2(b.Velocity().Y, b.Velocity().X) * (180 / math.Pi)
		},
		SetNumber: func(b Body, degrees float64) {
			b.setVelocity(heading(degrees).Scale(min(b.Velocity().Length(), MaxMagnitude)))
		},
	}, {
		Param: Param{Name: "start", Type: Point, Doc: "where it was before it first moved"},
		Get:   func(b Body) any { return b.Start() },
	}}
}

// heading returns the unit vector at an angle, exactly so along the axes.
func heading(degrees float64) geom.Point {
	degrees = math.Mod(degrees, 360)
	if quarters := degrees / 90; quarters == math.Trunc(quarters) {
		return [...]geom.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}[int(quarters)&3]
	}
	sin, cos := math.Sincos(degrees * (math.Pi / 180))
	return geom.Point{X: cos, Y: sin}
}

// TraceFields returns the fields that tell where a moving body is: its name, any region, x, y, dx and dy.
func (k *BodyKind) TraceFields() (fields []*Field) {
	for _, name := range []string{"name", k.Region, "x", "y", "dx", "dy"} {
		if f := k.field(name); f != nil {
			fields = append(fields, f)
		}
	}
	return fields
}

// RegionKind returns the kind of body of which each has a plane of its own, or nil if the game has one plane.
func (g *Game) RegionKind() *BodyKind {
	for _, kind := range g.Bodies {
		if f := kind.field(kind.Region); f != nil {
			region, _ := g.Kind(f.Of)
			return region
		}
	}
	return nil
}
