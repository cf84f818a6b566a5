package gametest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"simrepl/sim"
	"simrepl/sim/birds"
)

func birdsBook() *rulebook {
	return &rulebook{
		game: birds.Game,
		defaults: map[string]any{
			"width": 1000.0, "height": 1000.0, "gravity": 0.0, "min_speed": 6.0, "max_flight": 1e5,
			"pop_dx_factor": 0.5, "pop_dy_factor": 1.0, "launch_delay": 0.0,
		},
		choices: map[string][]any{
			"width": {120.0, 200.0}, "height": {120.0, 200.0}, "gravity": {0.25, -0.1, 1.0}, "min_speed": {0.0, 2.5, 5.0},
			"max_flight": {1.0, 7.0, 40.0}, "pop_dx_factor": {1.0, -1.0, 0.3}, "pop_dy_factor": {-1.0, 0.5, 0.9}, "launch_delay": {1.0, 3.0},
		},
		start: (*model).startBirds, step: (*model).stepBirds, outcome: (*model).birdsOutcome,
		ending: (*model).birdsEnding, builtin: (*model).birdsRule,
		populate: func(s stage, r *rand.Rand, n int) {
			for range r.IntN(3 + min(n, 30)) {
				addBird(s, r)
			}
			for range n {
				addPig(s, r, 20+n/10)
			}
		},
		add: func(s stage, r *rand.Rand) {
			if r.IntN(2) == 0 {
				addBird(s, r)
			} else {
				addPig(s, r, 24)
			}
		},
		edit: editBirds,
	}
}

// Places are on a lattice of 5 and speeds are sides of 3-4-5 triangles, so that exact touches and ties are common.
func addBird(s stage, r *rand.Rand) {
	s.Add(birds.Bird, sim.Fields{
		"name": fmt.Sprint("B", s.Len(birds.Bird)), "x": 5 * between(r, 2, 22), "y": 5 * between(r, 2, 22), "radius": radius(r),
		"dx": birdSpeed(r), "dy": birdSpeed(r),
	})
}

func addPig(s stage, r *rand.Rand, spread int) {
	s.Add(birds.Pig, sim.Fields{
		"name": fmt.Sprint("P", s.Len(birds.Pig)), "x": 5 * between(r, -2, spread), "y": 5 * between(r, -2, spread), "radius": radius(r),
	})
}

func birdSpeed(r *rand.Rand) float64 {
	return pick(r, 0, 3, 4, 5, 6, 8, 10, 12, 7.3, -3, -4, -5, -6, -10)
}

func radius(r *rand.Rand) float64 {
	if r.IntN(40) == 0 {
		return pick(r, 1e-9, 60, 150, 1e9)
	}
	return pick(r, 1, 2, 2.5, 3, 4, 5, 10)
}

func editBirds(s stage, r *rand.Rand) {
	bird, hasBird := anyOf(s, r, birds.Bird)
	for id := range s.Len(birds.Bird) {
		if b := (ref{birds.Bird, id}); s.State(b) == "flying" && r.IntN(3) > 0 {
			bird = b
		}
	}
	pig, hasPig := anyOf(s, r, birds.Pig)
	_, _, started := s.Clock()
	if !hasBird || !hasPig {
		return
	}
	switch either := pick(r, bird, pig); r.IntN(9) {
	case 5:
		s.Set(either, "name", fmt.Sprint("N", r.IntN(9)))
	case 0:
		s.Remove(either)
	case 1:
		s.Set(either, "radius", radius(r))
	case 2, 3:
		s.Set(bird, pick(r, "dx", "dy"), birdSpeed(r))
	case 4:
		if started && s.State(pig) == "alive" {
			s.Call("pop", args{first: bird, second: pig})
		}
	default:
		s.Set(either, pick(r, "x", "y"), 5*between(r, 0, 24))
	}
}

func (m *model) listed(kind sim.KindID) []*body {
	return slices.DeleteFunc(slices.Clone(m.bodies[kind]), func(b *body) bool { return b.state == "removed" })
}

func (m *model) anyIs(kind sim.KindID, state string) bool {
	return slices.ContainsFunc(m.bodies[kind], func(b *body) bool { return b.state == state })
}

func (m *model) startBirds() {
	for kind, plural := range []string{birds.Bird: "birds", birds.Pig: "pigs"} {
		listed := m.listed(sim.KindID(kind))
		m.say("Num %s %d:", plural, len(listed))
		for _, b := range listed {
			m.say("%s (%.1f,%.1f)", b.name, b.at.X, b.at.Y)
		}
		m.say("....")
	}
	m.launch()
}

func (m *model) launch() {
	for id := range m.joined[birds.Bird] {
		due := m.goneAt < 0 || float64(m.time) >= float64(m.goneAt)+m.number("launch_delay")
		if b := m.bodies[birds.Bird][id]; b.state == "waiting" && m.flying < 0 && due && m.anyIs(birds.Pig, "alive") {
			b.state, m.flying, m.flown = "flying", id, 0
			m.say("Time %d: %s starts at (%.1f,%.1f)", m.time, b.name, b.at.X, b.at.Y)
			m.birdEvent("start", ref{birds.Bird, id})
		}
	}
}

func (m *model) birdEvent(kind string, bird ref, more ...any) {
	b := m.body(bird)
	m.happen(kind, append([]any{"bird", bird, "x", b.at.X, "y", b.at.Y, "dx", b.v.X, "dy", b.v.Y, "speed", length(b.v)}, more...)...)
}

func (m *model) stepBirds() {
	m.launch()
	if m.time++; m.flying >= 0 {
		m.fly(ref{birds.Bird, m.flying})
	}
	m.launch()
}

func (m *model) fly(bird ref) {
	a, b := args{first: bird}, m.body(bird)
	flying := func() bool { return b.state == "flying" }
	m.flown++
	if m.call("move", a); flying() {
		m.call("strike", a)
	}
	switch {
	case flying() && (m.ask("too_slow", a) || float64(m.flown) >= m.number("max_flight")) && flying():
		b.state, m.flying, m.goneAt = "stopped", -1, m.time
		m.say("Time %d: %s at location (%.1f,%.1f) with speed %.1f stops", m.time, b.name, b.at.X, b.at.Y, length(b.v))
		m.birdEvent("stop", bird)
	case flying() && m.ask("outside", a) && flying():
		b.state, m.flying, m.goneAt = "left", -1, m.time
		m.say("Time %d: %s at location (%.1f,%.1f) has left the game", m.time, b.name, b.at.X, b.at.Y)
		m.birdEvent("leave", bird)
	}
}

func (m *model) pop(a args) {
	b, pig := m.body(a.first), m.body(a.second)
	pig.state = "popped"
	m.call("deflect", a)
	m.say("Time %d: %s at (%.1f,%.1f) pops %s", m.time, b.name, b.at.X, b.at.Y, pig.name)
	m.say("Time %d: %s at (%.1f,%.1f) has (dx,dy) = (%.1f,%.1f)", m.time, b.name, b.at.X, b.at.Y, b.v.X, b.v.Y)
	m.birdEvent("pop", a.first, "pig", a.second)
}

func (m *model) birdsRule(rule string, a args) any {
	b := m.body(a.first)
	switch rule {
	case "move":
		b.v.Y -= m.number("gravity")
		b.at = b.at.Add(b.v)
	case "strike":
		for id := 0; id < m.joined[birds.Pig] && b.state != "removed"; id++ {
			a.second = ref{birds.Pig, id}
			if pig := m.body(a.second); pig.state == "alive" && m.ask("hits", a) && pig.state == "alive" && b.state != "removed" {
				m.pop(a)
				break
			}
		}
	case "hits":
		return length(b.at.Sub(m.body(a.second).at)) <= b.size+m.body(a.second).size
	case "deflect":
		b.v.X, b.v.Y = b.v.X*m.number("pop_dx_factor"), b.v.Y*m.number("pop_dy_factor")
	case "too_slow":
		return length(b.v) <= m.number("min_speed")
	case "outside":
		return b.at.X-b.size < 0 || b.at.Y-b.size < 0 || b.at.X+b.size > m.number("width") || b.at.Y+b.size > m.number("height")
	}
	return nil
}

func (m *model) birdsOutcome() string {
	switch {
	case !m.anyIs(birds.Pig, "alive"):
		return "birds"
	case m.flying < 0 && !m.anyIs(birds.Bird, "waiting"):
		return "pigs"
	}
	return ""
}

func (m *model) birdsEnding(outcome string) {
	if outcome == "birds" {
		m.say("Time %d: All pigs are popped. The birds win!", m.time)
		return
	}
	m.say("Time %d: No more birds. The pigs win!\nRemaining pigs:", m.time)
	for _, pig := range m.bodies[birds.Pig] {
		if pig.state == "alive" {
			m.say("%s", pig.name)
		}
	}
}
