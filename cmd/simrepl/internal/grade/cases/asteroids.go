package cases

import (
	"slices"

	"simrepl/sim/geom"
)

type rock struct {
	vertices []geom.Point
	velocity geom.Point
}

// asteroids sets one or two pairs on course to meet in the same step, or to pass close by.
func (d *drafter) asteroids() (draft, error) {
	steps := d.between(5, 30)
	var rocks []rock
	for i := range pick(d, 1, 1, 2) {
		place := geom.Point{X: d.value("width"), Y: d.value("height")}.Scale([]float64{0.375, 0.625}[i])
		rocks = append(rocks, d.meeting(geom.Point{X: d.multiple(10, place.X-50, place.X+50), Y: d.multiple(10, place.Y-50, place.Y+50)})...)
	}
	shuffle(d, rocks)
	files := make(draft, 1)
	var placed []geom.Placed
	for i, r := range rocks {
		r.shift(r.velocity.Scale(float64(-steps)))
		fields := []any{[]string{"Agate", "Basalt", "Cobble", "Dolomite"}[i], r.velocity.X, r.velocity.Y}
		for _, p := range r.vertices {
			if fields = append(fields, p.X, p.Y); min(p.X, p.Y, d.value("width")-p.X, d.value("height")-p.Y) <= 0 {
				return nil, nil
			}
		}
		shape, err := geom.NewPolygon(r.vertices)
		if err != nil {
			return nil, err
		}
		here := geom.Placed{Shape: shape}
		if slices.ContainsFunc(placed, func(other geom.Placed) bool { return here.Collides(other, geom.OverlapRule) }) {
			return nil, nil
		}
		placed, files[0] = append(placed, here), files[0]+record(fields...)
	}
	return files, nil
}

func (r *rock) shift(by geom.Point) {
	for i, p := range r.vertices {
		r.vertices[i] = p.Add(by)
	}
}

// meeting returns two asteroids as they are when a vertex of one is on an edge of the other, or near it.
func (d *drafter) meeting(place geom.Point) []rock {
	a, b := d.rock(), d.rock()
	edge := d.between(0, len(b.vertices)-1)
	a.shift(place.Sub(pick(d, a.vertices...)))
	b.shift(place.Sub(b.vertices[edge].Add(b.vertices[(edge+1)%len(b.vertices)]).Scale(0.5)))
	if d.oneIn(2) {
		b.shift(geom.Point{X: d.multiple(1, -15, 15), Y: d.multiple(1, -15, 15)})
	}
	return []rock{a, b}
}

// rock returns a shape with even coordinates, turned and wound any way. The
// thinnest lets a vertex pass through it in one step.
func (d *drafter) rock() rock {
	corners := pick(d,
		[]float64{0, 0, 60, 0, 20, 50},
		[]float64{0, 0, 80, 20, 0, 40},
		[]float64{0, 0, 50, 0, 50, 50, 0, 50},
		[]float64{0, 0, 90, 0, 60, 40, 20, 40},
		[]float64{20, 0, 60, 10, 70, 50, 30, 70, 0, 30},
		[]float64{0, 0, 100, 0, 100, 4, 0, 4},
	)
	flip, turned, first := geom.Point{X: d.sign(), Y: d.sign()}, d.oneIn(2), d.between(0, 4)
	var r rock
	for i := range len(corners) / 2 {
		at := (first + i) * 2 % len(corners)
		p := geom.Point{X: corners[at] * flip.X, Y: corners[at+1] * flip.Y}
		if turned {
			p.X, p.Y = p.Y, p.X
		}
		r.vertices = append(r.vertices, p)
	}
	r.velocity = geom.Point{X: d.multiple(pick(d, 1, 1, 0.5), -6, 6), Y: d.multiple(1, -6, 6)}
	return r
}
