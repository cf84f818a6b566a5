package asteroids

import (
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/internal/spatial"
)

func (g *engine) Start() { g.checkPairs() }

func (g *engine) Step() {
	w := g.w
	w.Tick()
	w.Work(w.Joined(Asteroid))
	if w.Replaced(ruleMove) {
		g.finder.stale = true
		for id := range w.Joined(Asteroid) {
			if g.inPlay(id) {
				w.Call(ruleMove, sim.Args{Body: w.Body(Asteroid, id)})
			}
		}
	} else {
		g.move(0, w.Joined(Asteroid))
	}
	g.checkPairs()
}

func (g *engine) Outcome() string {
	switch w := g.w; {
	case w.Value(ruleStopOnCollision) != 0 && g.play.Value.collidedAt == w.Time():
		return collided
	case float64(w.Time()) >= w.Value(ruleMaxSteps):
		return timeIsUp
	}
	return ""
}

// move adds its velocity to the offset of each asteroid in play from id up to end.
func (g *engine) move(id, end int) {
	room := max(sim.MaxMagnitude-g.play.Value.reach, 0) / 2
	safe, allInPlay := room*room, g.play.Value.removed == 0
	for id < end {
		run := g.motions.EditRun(id, end)
		for i := range run {
			if !allInPlay && !g.inPlay(id+i) {
				continue
			}
			offset := run[i].offset.Add(run[i].velocity)
			if float64(offset.X*offset.X)+float64(offset.Y*offset.Y) >= safe {
				g.checkRange(id+i, offset)
			}
			run[i].offset = offset
		}
		id += len(run)
	}
}

// checkPairs makes an event of each pair, in file order, that collides and did not at the last check.
func (g *engine) checkPairs() {
	before, now := g.touching.Items(), g.finder.touching[:0]
	colliding := g.nearPairs
	if g.w.Replaced(ruleCollides) {
		colliding = g.askEveryPair
	}
	colliding(func(pair spatial.Pair) {
		for len(before) > 0 && before[0] < pair {
			before = before[1:]
		}
		if now = append(now, pair); len(before) == 0 || before[0] != pair {
			g.collide(pair.IDs())
		}
	})
	if g.finder.touching = now; len(now) > 0 || len(g.touching.Items()) > 0 {
		g.touching.Set(now)
	}
}

func (g *engine) askEveryPair(found func(spatial.Pair)) {
	w := g.w
	g.finder.stale = true
	for a := range w.Joined(Asteroid) {
		for b := a + 1; b < w.Joined(Asteroid) && g.inPlay(a); b++ {
			args := sim.Args{Body: w.Body(Asteroid, a), Other: w.Body(Asteroid, b)}
			if w.Work(1); g.inPlay(b) && w.Ask(ruleCollides, args) && g.inPlay(a) && g.inPlay(b) {
				found(spatial.MakePair(a, b))
			}
		}
	}
}

func (g *engine) collisionRule() geom.Rule { return geom.Rule(g.w.Value(ruleCollision)) }

func (g *engine) collides(a, b int) bool { return g.placed(a).Collides(g.placed(b), g.collisionRule()) }

func (g *engine) collide(a, b int) {
	g.play.Value.collidedAt = g.w.Time()
	from, to := g.center(a), g.center(b)
	var normal geom.Point
	if between := to.Sub(from); between.Length() > 0 {
		normal = geom.Point{X: between.X / between.Length(), Y: between.Y / between.Length()}
	}
	owner, vertex := g.witness(a, b)
	g.w.Happen(eventCollide, float64(a), float64(b), normal.X, normal.Y, from.X, from.Y, to.X, to.Y, owner, vertex.X, vertex.Y)
}
