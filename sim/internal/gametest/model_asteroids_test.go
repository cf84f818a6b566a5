package gametest

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"simrepl/sim"
	"simrepl/sim/asteroids"
	"simrepl/sim/geom"
)

func asteroidsBook() *rulebook {
	return &rulebook{
		game:     asteroids.Game,
		defaults: map[string]any{"collision": "vertex", "stop_on_collision": true, "max_steps": 1000.0},
		choices:  map[string][]any{"collision": {"overlap"}, "stop_on_collision": {false}, "max_steps": {0.0, 12.0, 45.0, 45.0, 70.0}},
		start:    (*model).startAsteroids, step: (*model).stepAsteroids, outcome: (*model).asteroidsOutcome,
		ending: (*model).asteroidsEnding, builtin: (*model).asteroidsRule,
		populate: func(s stage, r *rand.Rand, n int) {
			for range n {
				addAsteroid(s, r, 20+n/2)
			}
		},
		add:  func(s stage, r *rand.Rand) { addAsteroid(s, r, 20) },
		edit: editAsteroids,
	}
}

func addAsteroid(s stage, r *rand.Rand, spread int) {
	s.Add(asteroids.Asteroid, sim.Fields{
		"name": fmt.Sprint("A", s.Len(asteroids.Asteroid)), "vertices": outline(r, spread), "dx": drift(r), "dy": drift(r),
	})
}

func drift(r *rand.Rand) float64 {
	return pick(r, 0, 0, 1, -1, 0.5, -0.5, 0.25, 2, 0.1, -0.3, pick(r, 1.0, -9))
}

// outline returns a polygon on a lattice. The bars make a "+" when they cross.
func outline(r *rand.Rand, spread int) []geom.Point {
	xy := pick(r,
		[]float64{0, 0, 2, 0, 2, 2, 0, 2}, []float64{0, 0, 3, 0, 0, 3}, []float64{0, 1, 1, 0, 2, 1, 1, 2},
		[]float64{0, 0, 9, 0, 9, 1, 0, 1}, []float64{0, 0, 1, 0, 1, 9, 0, 9}, []float64{0, 0, 2, 1, 4, 2, 3, 4, 0, 3})
	scale, corner := pick(r, 1, 1, 1, 2, pick(r, 1, 0.5, 1.0/1024, 16)), geom.Point{X: between(r, 0, spread), Y: between(r, 0, spread)}
	var points []geom.Point
	for pair := range slices.Chunk(xy, 2) {
		points = append(points, corner.Add(geom.Point{X: pair[0], Y: pair[1]}.Scale(scale)))
	}
	if r.IntN(2) == 0 {
		slices.Reverse(points)
	}
	return points
}

func editAsteroids(s stage, r *rand.Rand) {
	a, ok := anyOf(s, r, asteroids.Asteroid)
	if !ok {
		return
	}
	switch r.IntN(9) {
	case 6:
		s.Set(a, "name", fmt.Sprint("N", r.IntN(9)))
	case 0:
		s.Remove(a)
	case 1:
		s.Set(a, "vertices", outline(r, 20))
	case 2, 3:
		s.Set(a, pick(r, "dx", "dy"), drift(r))
	case 4, 5:
		s.Set(a, pick(r, "x", "y"), between(r, 0, 200)/10)
	default:
		s.Call("move", args{first: a, point: geom.Point{X: between(r, -6, 6), Y: between(r, -6, 6)}})
	}
}

// steered lets a run that a collision ended go on.
func (m *model) steered() {
	if m.finished {
		m.collidedAt = -1
	}
}

// setAsteroid reports whether it has done all that setting the field takes.
func (m *model) setAsteroid(a *body, field string, value any) bool {
	axis := slices.Index([]string{"x", "y"}, field)
	switch {
	case field == "name":
		return false
	case field == "vertices":
		a.points, a.at, a.assigned = value.([]geom.Point), geom.Point{}, [2][2]float64{{math.NaN()}, {math.NaN()}}
	case axis >= 0 && value == a.coordinate(axis):
		return true
	case axis >= 0:
		offset := value.(float64) - a.mean(axis)
		*along(&a.at, axis), a.assigned[axis] = offset, [2]float64{offset, value.(float64)}
	}
	m.steered()
	return field != "dx" && field != "dy"
}

func along(p *geom.Point, axis int) *float64 { return []*float64{&p.X, &p.Y}[axis] }

func (b *body) mean(axis int) (sum float64) {
	for _, p := range b.points {
		sum += *along(&p, axis)
	}
	return sum / float64(len(b.points))
}

func (b *body) coordinate(axis int) float64 {
	if b.assigned[axis][0] == *along(&b.at, axis) {
		return b.assigned[axis][1]
	}
	return b.mean(axis) + *along(&b.at, axis)
}

func (b *body) center() geom.Point { return geom.Point{X: b.coordinate(0), Y: b.coordinate(1)} }

func (b *body) vertices() []geom.Point {
	points := make([]geom.Point, len(b.points))
	for i, p := range b.points {
		points[i] = p.Add(b.at)
	}
	return points
}

// side tells exactly which side of the line from a to b has p.
func side(a, b, p geom.Point) int {
	if cross := (b.X-a.X)*(p.Y-a.Y) - (b.Y-a.Y)*(p.X-a.X); math.Abs(cross) > 1e-6 {
		return cmp.Compare(cross, 0)
	}
	minus := func(x, y float64) *big.Float {
		return new(big.Float).SetPrec(1024).Sub(big.NewFloat(x), big.NewFloat(y))
	}
	return new(big.Float).Mul(minus(b.X, a.X), minus(p.Y, a.Y)).Cmp(new(big.Float).Mul(minus(b.Y, a.Y), minus(p.X, a.X)))
}

func contains(polygon []geom.Point, p geom.Point) (inside bool) {
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		if p.Y < min(a.Y, b.Y) || p.Y > max(a.Y, b.Y) {
			continue
		}
		turn := side(a, b, p)
		if turn == 0 && min(a.X, b.X) <= p.X && p.X <= max(a.X, b.X) {
			return true
		}
		inside = inside != (a.Y > p.Y != (b.Y > p.Y) && turn > 0 == (b.Y > a.Y))
	}
	return inside
}

func collides(one, other []geom.Point, overlap bool) bool {
	for i, a := range one {
		for j, c := range other {
			b, d := one[(i+1)%len(one)], other[(j+1)%len(other)]
			if i == 0 && contains(one, c) || j == 0 && contains(other, a) ||
				overlap && side(a, b, c)*side(a, b, d) < 0 && side(c, d, a)*side(c, d, b) < 0 {
				return true
			}
		}
	}
	return false
}

// reach bounds how far apart two vertices are along either axis.
func (b *body) reach() (reach float64) {
	for _, p := range b.points {
		reach = max(reach, math.Abs(p.X-b.points[0].X), math.Abs(p.Y-b.points[0].Y))
	}
	return reach
}

func (m *model) asteroidsRule(rule string, a args) any {
	one, other := m.body(a.first), m.body(a.second)
	if rule == "move" {
		if one.state == "moving" {
			one.at = one.at.Add(one.v)
		}
		return nil
	}
	gap := one.points[0].Add(one.at).Sub(other.points[0].Add(other.at))
	return max(math.Abs(gap.X), math.Abs(gap.Y)) < one.reach()+other.reach()+1 &&
		collides(one.vertices(), other.vertices(), m.active["collision"] == "overlap")
}

func (m *model) startAsteroids() {
	listed := m.listed(asteroids.Asteroid)
	m.say("Num asteroids %d:", len(listed))
	for _, a := range listed {
		m.say("%s (%.1f,%.1f)", a.name, a.center().X, a.center().Y)
	}
	m.say("....")
	m.checkAsteroids()
}

func (m *model) stepAsteroids() {
	m.time++
	for id, a := range m.bodies[0][:m.joined[0]] {
		if a.state == "moving" {
			m.call("move", args{first: ref{id: id}})
		}
	}
	m.checkAsteroids()
}

func (m *model) checkAsteroids() {
	all, touching := m.bodies[0][:m.joined[0]], map[[2]int]bool{}
	for i, a := range all {
		for j := i + 1; j < len(all); j++ {
			b, pair := all[j], args{first: ref{id: i}, second: ref{id: j}}
			inPlay := func() bool { return a.state == "moving" && b.state == "moving" }
			if !inPlay() || !m.ask("collides", pair) || !inPlay() {
				continue
			}
			if touching[[2]int{i, j}] = true; m.touching[[2]int{i, j}] {
				continue
			}
			m.collidedAt, m.collisions = m.time, m.collisions+1
			from, to := a.center(), b.center()
			normal := geom.Point{}
			if gap := to.Sub(from); length(gap) > 0 {
				normal = geom.Point{X: gap.X / length(gap), Y: gap.Y / length(gap)}
			}
			m.say("Time %d: %s at (%.1f,%.1f) collides with %s at (%.1f,%.1f)", m.time, a.name, from.X, from.Y, b.name, to.X, to.Y)
			m.happen("collide", "a", pair.first, "b", pair.second, "nx", normal.X, "ny", normal.Y)
		}
	}
	m.touching = touching
}

func (m *model) asteroidsOutcome() string {
	if m.active["stop_on_collision"] == true && m.collidedAt == m.time {
		return "collision"
	}
	return m.timeOutcome()
}

func (m *model) asteroidsEnding(string) {
	count := cmp.Or(map[int]string{0: "no collisions", 1: "1 collision"}[m.collisions], fmt.Sprint(m.collisions, " collisions"))
	m.say("Time %d: Simulation ended with %s", m.time, count)
}
