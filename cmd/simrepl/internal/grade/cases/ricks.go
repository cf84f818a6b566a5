package cases

import (
	"math"
	"slices"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
	"simrepl/sim/geom"
)

type board struct {
	name      string
	gravity   float64
	portal    geom.Point
	edges     [4]string
	obstacles []geom.Point
}

type rick struct {
	home         *board
	at, velocity geom.Point
	length       float64
}

// A universe is a world of Ricks in the making.
type universe struct {
	*drafter
	field  geom.Point
	boards []*board
	ricks  []rick
}

// ricks starts with wandering Ricks, and then puts obstacles and other Ricks in their way.
func (d *drafter) ricks() (draft, error) {
	u := &universe{drafter: d, field: geom.Point{X: d.value("width"), Y: d.value("height")}}
	names := []string{"attic", "bakery", "canyon", "desert"}[:pick(d, 3, 3, 4)]
	for _, name := range names {
		b := &board{name: name, gravity: pick(d, 1.0, 1, 2, 2, 3), portal: u.somewhere()}
		for edge := range b.edges {
			b.edges[edge] = pick(d, names...)
		}
		u.boards = append(u.boards, b)
	}
	for _, b := range u.boards[:d.between(1, 2)] {
		u.addWanderer(b)
	}
	when := d.between(6, 30)
	for range d.between(1, 3) {
		if d.oneIn(3) {
			when = d.between(6, 30)
		}
		if err := u.addRival(when); err != nil {
			return nil, err
		}
	}
	for range d.between(1, 3) {
		if err := u.addObstacle(d.between(2, 50)); err != nil {
			return nil, err
		}
	}
	for _, b := range u.boards {
		if u.isVacant(b) && d.oneIn(3) {
			u.addWanderer(b)
		}
	}
	if !u.keepsAssumptions() {
		return nil, nil
	}
	return u.files(), nil
}

func (u *universe) somewhere() geom.Point {
	return geom.Point{X: u.multiple(10, u.field.X/10, u.field.X*0.9), Y: u.multiple(10, u.field.Y/10, u.field.Y*0.9)}
}

func (u *universe) isVacant(b *board) bool {
	return !slices.ContainsFunc(u.ricks, func(r rick) bool { return r.home == b })
}

// newRick returns a Rick who is fast, slow, or exactly at the limit after a clash or crash.
func (u *universe) newRick(home *board) rick {
	r := rick{home: home, at: u.somewhere(), length: pick(u.drafter, 5.0, 10, 10, 15, 20)}
	limit := u.value("capture_factor") * r.length
	v := geom.Point{X: u.multiple(1, limit/2, limit+25), Y: u.multiple(1, limit/2, limit+25)}
	switch u.between(0, 7) {
	case 0:
		v = pick(u.drafter, geom.Point{X: 6, Y: 8}, geom.Point{X: 6, Y: 4}).Scale(limit / 5)
	case 1, 2:
		v = geom.Point{X: u.multiple(10, limit, limit+30), Y: u.multiple(10, 10, limit+20)}
	case 3:
		v.X += 0.5
	}
	r.velocity = geom.Point{X: v.X * u.sign(), Y: v.Y * u.sign()}
	return r
}

func (u *universe) addWanderer(home *board) {
	r := u.newRick(home)
	switch u.between(0, 3) {
	case 0: // he reaches a corner
		corner := geom.Point{X: -2, Y: -2}
		if r.velocity.X > 0 {
			corner.X = u.field.X - r.length + 2
		}
		if r.velocity.Y > 0 {
			corner.Y = u.field.Y - r.length + 2
		}
		r.arriveAt(corner, u.between(3, 8))
	case 1: // he touches an edge exactly
		edge := geom.Point{Y: r.at.Y}
		if r.velocity.X > 0 {
			edge.X = u.field.X - r.length
		}
		r.arriveAt(edge, u.between(3, 8))
	}
	u.ricks = append(u.ricks, r)
}

// arriveAt makes r start where he must to be at a place after some steps. Truncating rounds each stride down.
func (r *rick) arriveAt(place geom.Point, steps int) {
	stride := geom.Point{X: math.Floor(r.velocity.X / r.home.gravity), Y: math.Floor(r.velocity.Y / r.home.gravity)}
	r.at = place.Sub(stride.Scale(float64(steps)))
}

// A sighting is where a Rick was.
type sighting struct {
	board  *board
	at     geom.Point
	length float64
}

// look runs the universe so far, and returns where the free Ricks are at a time and where any left a board before it.
func (u *universe) look(time int) (free, leaving []sighting, err error) {
	bodies, err := u.files().load(u.lab.Game.Game)
	if err != nil {
		return nil, nil, nil // odd rules gave numbers that a file cannot hold, and the draft will be refused
	}
	w, _, err := u.lab.Run(misread.Trial{Bodies: bodies, Watch: func(w *sim.World, _ []byte) bool { return w.Time() < time }})
	if err != nil {
		return nil, nil, u.lab.Stopped() // any other error comes again when the draft is run
	}
	sight := func(list []sighting, r sim.Body, in any, at geom.Point) []sighting {
		length, _ := r.Get("length")
		if i := slices.IndexFunc(u.boards, func(b *board) bool { return b.name == sim.LinkName(in) }); i >= 0 {
			return append(list, sighting{u.boards[i], geom.Point{X: math.Round(at.X), Y: math.Round(at.Y)}, length.(float64)})
		}
		return list
	}
	for r := range w.Moving() {
		in, _ := r.Get("board")
		free = sight(free, r, in, r.Position())
	}
	for e := range w.Events() {
		if e.Kind() == "portal" && !e.Emitted() {
			leaving = sight(leaving, e.Body("rick"), e.Get("from"), geom.Point{X: e.Number("x"), Y: e.Number("y")})
		}
	}
	return free, leaving, nil
}

// addRival adds a Rick who touches or overlaps a visitor to his home at a time.
func (u *universe) addRival(time int) error {
	free, _, err := u.look(time)
	shuffle(u.drafter, free)
	at := slices.IndexFunc(free, func(s sighting) bool { return u.isVacant(s.board) })
	if at < 0 {
		return err
	}
	for range 20 {
		target, r := free[at], u.newRick(free[at].board)
		offset := func() float64 {
			return pick(u.drafter, target.length, -r.length, target.length-2, 2-r.length, 2, -2)
		}
		if r.arriveAt(target.at.Add(geom.Point{X: offset(), Y: offset()}), time); u.startsInside(r) {
			u.ricks = slices.Insert(u.ricks, u.between(0, len(u.ricks)), r)
			break
		}
	}
	return nil
}

// addObstacle puts one or two obstacles on the border of a Rick's square, or in it.
func (u *universe) addObstacle(time int) error {
	targets, leaving, err := u.look(time)
	if len(leaving) > 0 && u.oneIn(3) {
		targets = leaving
	}
	if len(targets) == 0 {
		return err
	}
	target := pick(u.drafter, targets...)
	for range pick(u.drafter, 1, 1, 1, 2) {
		offset := func() float64 { return pick(u.drafter, 0, target.length, target.length-1, 1, 3) }
		p := target.at.Add(geom.Point{X: offset(), Y: offset()})
		if min(p.X, p.Y, u.field.X-p.X, u.field.Y-p.Y) > 0 && !slices.Contains(target.board.obstacles, p) {
			target.board.obstacles = append(target.board.obstacles, p)
		}
	}
	return nil
}

func (u *universe) startsInside(r rick) bool {
	return min(r.at.X, r.at.Y, u.field.X-r.at.X-r.length, u.field.Y-r.at.Y-r.length) > 0
}

// keepsAssumptions reports whether each Rick starts inside his board and clear of its obstacles and of every other Rick.
func (u *universe) keepsAssumptions() bool {
	square := func(r rick) geom.Box {
		return geom.Box{Min: r.at, Max: r.at.Add(geom.Point{X: r.length, Y: r.length})}
	}
	for i, r := range u.ricks {
		if !u.startsInside(r) || slices.ContainsFunc(r.home.obstacles, square(r).Contains) ||
			slices.ContainsFunc(u.ricks[:i], func(other rick) bool { return square(r).Touches(square(other)) }) {
			return false
		}
	}
	return true
}

func (u *universe) files() draft {
	files := make(draft, 2)
	for _, b := range u.boards {
		fields := []any{b.name, b.gravity, b.portal.X, b.portal.Y, b.edges[0], b.edges[1], b.edges[2], b.edges[3]}
		for _, p := range b.obstacles {
			fields = append(fields, p.X, p.Y)
		}
		files[0] += record(fields...)
	}
	for _, r := range u.ricks {
		files[1] += record(r.home.name, r.at.X, r.at.Y, r.length, r.velocity.X, r.velocity.Y)
	}
	return files
}
