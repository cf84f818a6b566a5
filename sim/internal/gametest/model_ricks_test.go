package gametest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/ricks"
)

var linkNames = []string{"right", "up", "left", "down", "home", "board"}

const homeLink, boardLink = 4, 5

// boardID reads a link: a board, or its name, which is a letter and its id.
func boardID(link any) int {
	if name, ok := link.(string); ok {
		return must(strconv.Atoi(name[1:]))
	}
	return link.(ref).id
}

func ricksBook() *rulebook {
	return &rulebook{
		game:     ricks.Game,
		defaults: map[string]any{"width": 1000.0, "height": 1000.0, "max_steps": 100.0, "capture_factor": 2.0},
		choices: map[string][]any{
			"width": {100.0, 150.0}, "height": {100.0, 150.0}, "max_steps": {0.0, 9.0, 19.0, 30.0, 60.0}, "capture_factor": {0.0, 0.125, 1.0},
		},
		start: (*model).startRicks, step: (*model).stepRicks, outcome: (*model).ricksOutcome,
		ending: (*model).ricksEnding, builtin: (*model).ricksRule,
		populate: func(s stage, r *rand.Rand, n int) {
			for range n {
				addRickverse(s, r, n)
			}
		},
		add:  func(s stage, r *rand.Rand) { addRickverse(s, r, s.Len(ricks.Board)+1) },
		edit: editRicks,
	}
}

// addRickverse adds a board, most often after its Rick. Half of all edges lead to the same two portals.
func addRickverse(s stage, r *rand.Rand, boards int) {
	id := s.Len(ricks.Board)
	if home := fmt.Sprint("B", id); r.IntN(6) > 0 {
		s.Add(ricks.Rick, sim.Fields{
			"home": home, "board": home, "x": 5 * between(r, 0, 20), "y": 5 * between(r, 0, 20),
			"length": pick(r, 1.0, 5, 5, 5, 10, 10, pick(r, 2.0, 2, 70, 2000)), "dx": rickSpeed(r), "dy": rickSpeed(r),
		})
	}
	fields := sim.Fields{"name": fmt.Sprint("b", id), "gravity": pick(r, 1, 1, 2, 3, 0.5), "portal": spot(r), "obstacles": obstacles(r)}
	for _, edge := range linkNames[:4] {
		fields[edge] = fmt.Sprint(pick(r, "b", "B"), r.IntN(pick(r, boards, min(boards, 2))))
	}
	s.Add(ricks.Board, fields)
}

func rickSpeed(r *rand.Rand) float64 {
	return pick(r, 0, 6, 8, 10, 16, 20, 40, 33.3, 80, -5, -12, -20, -0.5, -47.1)
}

func spot(r *rand.Rand) geom.Point {
	return geom.Point{X: 5 * between(r, 0, 18), Y: 5 * between(r, 0, 18)}
}

func obstacles(r *rand.Rand) []geom.Point {
	points := make([]geom.Point, pick(r, 0, 0, 1, 3, 8, pick(r, 2, 2, 120)))
	for i := range points {
		points[i] = spot(r).Scale(float64(1 + len(points)/40))
	}
	return points
}

func editRicks(s stage, r *rand.Rand) {
	board, _ := anyOf(s, r, ricks.Board)
	rick, ok := anyOf(s, r, ricks.Rick)
	if !ok {
		return
	}
	switch r.IntN(10) {
	case 0:
		s.Remove(rick)
	case 1:
		s.Set(rick, "length", pick(r, 1.0, 5, 40))
	case 2:
		s.Set(rick, pick(r, "dx", "dy"), rickSpeed(r))
	case 3, 4:
		s.Set(rick, "board", board)
	case 5:
		s.Set(board, pick(r, linkNames[:4]...), ref{ricks.Board, r.IntN(s.Len(ricks.Board))})
	case 6:
		s.Set(board, "portal", spot(r))
		s.Set(board, "gravity", pick(r, 1, 2, 0.5))
	case 7:
		s.Set(board, "obstacles", obstacles(r))
	default:
		s.Set(rick, pick(r, "x", "y"), 5*between(r, 0, 20))
	}
}

func (m *model) status(r *body) string {
	return fmt.Sprintf("Rick of b%d is in b%d board at (%.0f,%.0f) with speed (%.1f,%.1f)",
		r.links[homeLink], r.links[boardLink], r.at.X, r.at.Y, r.v.X, r.v.Y)
}

func (m *model) startRicks() {
	for _, b := range m.bodies[ricks.Board] {
		var points []string
		for _, p := range b.points {
			points = append(points, fmt.Sprintf("(%v, %v)", p.X, p.Y))
		}
		m.say("Board %s: Portal location: (%v,%v), Gravity: %v", b.name, b.at.X, b.at.Y, b.size)
		m.say("\tObstacles at: [%s]", strings.Join(points, ", "))
		m.say("\tPortals to: right: b%d, up: b%d, left: b%d, down: b%d", b.links[0], b.links[1], b.links[2], b.links[3])
	}
	for _, r := range m.listed(ricks.Rick) {
		m.say("Time 0: %s", m.status(r))
	}
}

func (m *model) stepRicks() {
	m.time++
	crew := m.bodies[ricks.Rick][:m.joined[ricks.Rick]]
	for id := range crew {
		m.travel(ref{ricks.Rick, id})
	}
	for i, a := range crew {
		for j := i + 1; j < len(crew) && a.state == "free"; j++ {
			b, pair := crew[j], args{first: ref{ricks.Rick, i}, second: ref{ricks.Rick, j}}
			if b.state == "free" && m.ask("clashes", pair) && a.state == "free" && b.state == "free" {
				m.clash(pair.first, pair.second)
			}
		}
	}
	for id, r := range crew {
		if rick := (ref{ricks.Rick, id}); r.state == "free" && m.ask("too_slow", args{first: rick}) && r.state == "free" {
			r.state, m.caught = "caught", append(m.caught, r.links[homeLink])
			m.say("Time %d: Rick of b%d in b%d board location (%.0f,%.0f) with speed magnitude %.1f stops.",
				m.time, r.links[homeLink], r.links[boardLink], r.at.X, r.at.Y, length(r.v))
			m.happen("capture", "rick", rick, "board", r.board(), "x", r.at.X, "y", r.at.Y, "speed", length(r.v))
		}
	}
}

func (b *body) board() ref { return ref{ricks.Board, b.links[boardLink]} }

func (m *model) travel(rick ref) {
	a, r := args{first: rick}, m.body(rick)
	free := func() bool { return r.state == "free" }
	if free() {
		m.call("move", a)
	}
	if !free() {
		return
	}
	for _, a.point = range m.call("obstacles", a).([]geom.Point) {
		if free() && m.ask("hits", a) && free() {
			board := r.board()
			m.call("bounce", a)
			m.say("Time %d: Rick of b%d crashed into object at (%v,%v) in b%d board", m.time, r.links[homeLink], a.point.X, a.point.Y, board.id)
			m.say("\tNew speed is (%.1f,%.1f)", r.v.X, r.v.Y)
			m.happen("crash", "rick", rick, "board", board, "x", a.point.X, "y", a.point.Y, "dx", r.v.X, "dy", r.v.Y)
			break
		}
	}
	if !free() {
		return
	}
	if edge, ok := m.call("edge", args{first: rick}).(string); ok && free() {
		past := *r
		r.links[boardLink] = m.body(past.board()).links[slices.Index(linkNames, edge)]
		r.at = m.body(r.board()).at
		m.say("Time %d: Rick of b%d moved from b%d board to b%d board", m.time, r.links[homeLink], past.board().id, r.board().id)
		m.say("\tPast location: %s\n\tCurrent location: %s", m.status(&past), m.status(r))
		m.happen("portal", "rick", rick, "from", past.board(), "to", r.board(), "edge", edge, "x", past.at.X, "y", past.at.Y, "dx", r.v.X, "dy", r.v.Y)
	}
}

func (m *model) clash(first, second ref) {
	a, b := m.body(first), m.body(second)
	board := a.board()
	if m.call("send_home", args{first: first}); b.state == "free" {
		m.call("send_home", args{first: second})
	}
	m.say("Time %d: Rick of b%d and Rick of b%d have collided in b%d board.", m.time, a.links[homeLink], b.links[homeLink], board.id)
	m.say("\t%s\n\t%s", m.status(a), m.status(b))
	m.happen("clash", "a", first, "b", second, "board", board)
}

func (m *model) ricksRule(rule string, a args) any {
	r := m.body(a.first)
	x, y, side := r.at.X, r.at.Y, r.size
	switch rule {
	case "move":
		gravity := m.body(r.board()).size
		r.at = geom.Point{X: float64(int64(x + r.v.X/gravity)), Y: float64(int64(y + r.v.Y/gravity))}
	case "obstacles":
		return m.body(r.board()).points
	case "hits":
		return x <= a.point.X && a.point.X <= x+side && y <= a.point.Y && a.point.Y <= y+side
	case "bounce":
		r.v = geom.Point{X: -r.v.X / 2, Y: -r.v.Y}
	case "edge":
		if i := slices.Index([]bool{x <= 0, x+side >= m.number("width"), y <= 0, y+side >= m.number("height")}, true); i >= 0 {
			return []string{"left", "right", "up", "down"}[i]
		}
	case "clashes":
		o := m.body(a.second)
		return r.board() == o.board() && x <= o.at.X+o.size && o.at.X <= x+side && y <= o.at.Y+o.size && o.at.Y <= y+side
	case "send_home":
		r.links[boardLink] = r.links[homeLink]
		r.at, r.v = m.body(r.board()).at, geom.Point{X: r.v.X / 2, Y: r.v.Y / 2}
	case "too_slow":
		return length(r.v) <= m.number("capture_factor")*side
	}
	return nil
}

func (m *model) ricksOutcome() string {
	if !m.anyIs(ricks.Rick, "free") {
		return "caught"
	}
	return m.timeOutcome()
}

func (m *model) timeOutcome() string {
	if float64(m.time) >= m.number("max_steps") {
		return "time"
	}
	return ""
}

func (m *model) ricksEnding(outcome string) {
	if m.say("Time %d: Simulation ended", m.time); outcome == "caught" {
		m.say("No Ricks were left alive!")
	} else {
		m.say("The following Ricks are still alive:")
	}
	for _, r := range m.bodies[ricks.Rick] {
		if r.state == "free" {
			m.say("\tRick of b%d is in b%d universe at location (%.0f,%.0f)", r.links[homeLink], r.links[boardLink], r.at.X, r.at.Y)
		}
	}
	if len(m.caught) == 0 {
		m.say("No Ricks were caught by Transdimensional Council of Ricks")
		return
	}
	m.say("The following Rick's were caught by Transdimensional Council of Ricks:")
	for _, home := range m.caught {
		m.say("\tRick of b%d", home)
	}
}
