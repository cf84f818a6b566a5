package sim

import (
	"math"

	"simrepl/sim/geom"
	"simrepl/sim/param"
)

// motionFields returns the fields that every moving body has besides x, y, dx and dy.
func (k *BodyKind) motionFields() []*Field {
	return []*Field{{
		Param: param.Param{
			Name: "speed", Type: param.Number, NotNegative: true, Optional: true,
			Doc: "the length of (dx, dy); setting it keeps the direction",
		},
		Derived:   true,
		GetNumber: func(s *Step, id int) float64 { return k.velocity(s, id).Length() },
		SetNumber: func(s *Step, id int, speed float64) {
			direction := geom.Point{X: 1}
			if v := k.velocity(s, id); v.Length() > 0 {
				direction = geom.Point{X: v.X / v.Length(), Y: v.Y / v.Length()}
			}
			k.setVelocity(s, id, direction.Scale(speed))
		},
	}, {
		Param: param.Param{
			Name: "angle", Type: param.Number, Optional: true,
			Doc: "the direction of (dx, dy) in degrees, from the x axis toward the y axis; setting it keeps the speed",
		},
		Derived: true,
		GetNumber: func(s *Step, id int) float64 {
			v := k.velocity(s, id)
			return math.Atan2(v.Y, v.X) * (180 / math.Pi)
		},
		SetNumber: func(s *Step, id int, degrees float64) {
			speed := min(k.velocity(s, id).Length(), param.MaxMagnitude)
			k.setVelocity(s, id, heading(degrees).Scale(speed))
		},
	}, {
		Param: param.Param{Name: "start", Type: param.Point, Doc: "where it was before it first moved"},
		Get:   func(s *Step, id int) any { return s.Body(k.id, id).Start() },
	}}
}

func (k *BodyKind) position(s *Step, id int) geom.Point {
	return geom.Point{X: k.x.GetNumber(s, id), Y: k.y.GetNumber(s, id)}
}

func (k *BodyKind) velocity(s *Step, id int) geom.Point {
	return geom.Point{X: k.dx.GetNumber(s, id), Y: k.dy.GetNumber(s, id)}
}

func (k *BodyKind) setVelocity(s *Step, id int, v geom.Point) {
	k.dx.SetNumber(s, id, v.X)
	k.dy.SetNumber(s, id, v.Y)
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

// Position returns the fields x and y of a body that has them.
func (b Body) Position() geom.Point { return b.kind.position(b.w.now, b.ID()) }

// Velocity returns the fields dx and dy of a body that moves.
func (b Body) Velocity() geom.Point { return b.kind.velocity(b.w.now, b.ID()) }

// Start returns where a body that moves was before it first did.
func (b Body) Start() geom.Point { return b.extra().start }

// noteStart makes Start follow the position of a body that has not moved yet.
func (b Body) noteStart() {
	if !b.kind.Moves {
		return
	}
	time := b.w.now.time
	if time == 0 || b.table().extras.At(b.ID()).addedAt == time || b.State() < b.kind.Moving {
		b.editExtra().start = b.Position()
	}
}

// AppendPosition appends "(x,y)" as the game prints it.
func (b Body) AppendPosition(dst []byte) []byte {
	at := b.Position()
	dst = append(dst, '(')
	dst = b.kind.x.AppendNumber(dst, at.X)
	dst = append(dst, ',')
	dst = b.kind.y.AppendNumber(dst, at.Y)
	return append(dst, ')')
}
