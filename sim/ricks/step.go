package ricks

import (
	"math"
	"slices"

	"simrepl/sim"
	"simrepl/sim/geom"
)

func (g *engine) Start() { g.resolve() }

// Step does the three passes over the free Ricks. Any rule or handler may remove one.
func (g *engine) Step() {
	w := g.w
	g.resolve()
	w.Tick()
	ricks := w.Joined(Rick)
	for id := range ricks {
		if w.Work(1); g.free(id) {
			g.travel(id)
		}
	}
	if g.play.Value.free > 1 {
		g.checkPairs()
	}
	for id := range ricks {
		if g.free(id) {
			g.checkSpeed(id)
		}
	}
}

func (g *engine) Outcome() string {
	switch {
	case g.play.Value.free == 0:
		return allCaught
	case float64(g.w.Time()) >= g.w.Value(ruleMaxSteps):
		return timeIsUp
	}
	return ""
}

// travel moves a Rick, crashes him into an obstacle, and takes him over an edge.
func (g *engine) travel(id int) {
	w, r := g.w, g.ricks.Edit(id)
	if w.Replaced(ruleMove) {
		w.Call(ruleMove, g.args(id))
	} else {
		g.move(id, r)
	}
	if !g.free(id) {
		return
	}

	if obstacle, ok := g.obstacleHit(id, r); ok {
		g.crash(id, r, obstacle)
	}
	if !g.free(id) {
		return
	}

	edge := g.edge(r)
	if w.Replaced(ruleEdge) {
		name, _ := w.Call(ruleEdge, g.args(id)).(string)
		edge = slices.Index(edgeNames, name)
	}
	if edge != noEdge && g.free(id) {
		from, past := g.follow(r.board), r.at
		r.board, g.uses = g.follow(g.board(from).edges[edge]), nil
		r.at = g.board(r.board).portal
		w.Happen(eventPortal, float64(id), float64(from), float64(r.board), float64(edge),
			past.X, past.Y, r.velocity.X, r.velocity.Y, r.at.X, r.at.Y, r.length)
	}
}

func (g *engine) move(id int, r *rick) {
	gravity := g.board(r.board).gravity
	at := geom.Point{X: whole(r.at.X + r.velocity.X/gravity), Y: whole(r.at.Y + r.velocity.Y/gravity)}
	if sim.NearLimit(at) {
		g.w.CheckRange(Rick, id, "position", at)
	}
	r.at = at
}

// whole truncates toward zero. Adding 0 turns -0 into 0.
func whole(x float64) float64 { return math.Trunc(x) + 0 }

// obstacleHit returns the first obstacle that a Rick hits.
func (g *engine) obstacleHit(id int, r *rick) (geom.Point, bool) {
	w, here := g.w, g.board(r.board)
	if !w.Replaced(ruleObstacles) && !w.Replaced(ruleHits) {
		if !here.lanes.meet(lanesOf(r.square())) {
			return geom.Point{}, false
		}
		return here.obstacles.firstHit(r)
	}
	points := here.obstacles.points
	if w.Replaced(ruleObstacles) {
		points = w.Call(ruleObstacles, g.args(id)).([]geom.Point)
	}
	if w.Work(len(points)); !w.Replaced(ruleHits) && g.free(id) {
		return firstHit(r, points)
	}
	for _, p := range points {
		if g.free(id) && w.Ask(ruleHits, sim.Args{Body: w.Body(Rick, id), Point: p}) {
			return p, g.free(id)
		}
	}
	return geom.Point{}, false
}

func hits(square geom.Box, obstacle geom.Point) bool { return square.Contains(obstacle) }

func (g *engine) crash(id int, r *rick, obstacle geom.Point) {
	w, before := g.w, *r
	if w.Replaced(ruleBounce) {
		w.Call(ruleBounce, sim.Args{Body: w.Body(Rick, id), Point: obstacle})
	} else {
		bounce(r)
	}
	w.Happen(eventCrash, float64(id), float64(g.follow(before.board)), obstacle.X, obstacle.Y,
		r.velocity.X, r.velocity.Y, before.at.X, before.at.Y, before.length)
}

func bounce(r *rick) { r.velocity = geom.Point{X: -r.velocity.X / 2, Y: -r.velocity.Y} }

func (g *engine) edge(r *rick) int {
	switch {
	case r.at.X <= 0:
		return left
	case r.at.X+r.length >= g.w.Value(ruleWidth):
		return right
	case r.at.Y <= 0:
		return up
	case r.at.Y+r.length >= g.w.Value(ruleHeight):
		return down
	}
	return noEdge
}

// checkPairs goes through the pairs in file order, on the positions as they are by then.
func (g *engine) checkPairs() {
	next := g.askEveryRick
	if !g.w.Replaced(ruleClashes) {
		next = g.nextTouching
		g.gather()
	}
	for a := range g.w.Joined(Rick) {
		for b := a; g.free(a); {
			if b = next(a, b); b == nobody {
				break
			}
			g.clash(a, b)
		}
	}
	g.crowds.open = false
}

func (g *engine) askEveryRick(a, after int) int {
	w := g.w
	for b := after + 1; b < w.Joined(Rick) && g.free(a); b++ {
		if w.Work(1); g.free(b) && w.Ask(ruleClashes, sim.Args{Body: w.Body(Rick, a), Other: w.Body(Rick, b)}) && g.free(a) && g.free(b) {
			return b
		}
	}
	return nobody
}

func (g *engine) clashes(a, b *rick) bool {
	return g.follow(a.board) == g.follow(b.board) && a.square().Touches(b.square())
}

func (g *engine) clash(a, b int) {
	w, wasA, wasB := g.w, *g.ricks.At(a), *g.ricks.At(b)
	for _, id := range [...]int{a, b} {
		if !g.free(id) {
			continue
		}
		if w.Replaced(ruleSendHome) {
			w.Call(ruleSendHome, g.args(id))
		} else {
			g.sendHome(id)
		}
	}
	nowA, nowB := g.ricks.At(a), g.ricks.At(b)
	w.Happen(eventClash, float64(a), float64(b), float64(g.follow(wasA.board)),
		float64(g.follow(nowA.board)), nowA.at.X, nowA.at.Y, nowA.velocity.X, nowA.velocity.Y, wasA.at.X, wasA.at.Y, wasA.length,
		float64(g.follow(nowB.board)), nowB.at.X, nowB.at.Y, nowB.velocity.X, nowB.velocity.Y, wasB.at.X, wasB.at.Y, wasB.length)
}

func (g *engine) sendHome(id int) {
	r := g.editRick(id)
	r.board, g.uses = g.follow(r.home), nil
	r.at, r.velocity = g.board(r.home).portal, r.velocity.Scale(0.5)
}

func (g *engine) checkSpeed(id int) {
	w := g.w
	slow := g.tooSlow(g.ricks.At(id))
	if w.Replaced(ruleTooSlow) {
		slow = w.Ask(ruleTooSlow, g.args(id)) && g.free(id)
	}
	if slow {
		r := g.ricks.At(id)
		w.SetState(Rick, id, Caught)
		g.caught.Append(int32(id))
		g.play.Value.free--
		w.Happen(eventCapture, float64(id), float64(g.follow(r.board)), r.at.X, r.at.Y, r.velocity.Length(), r.length)
	}
}

func (g *engine) tooSlow(r *rick) bool {
	return r.velocity.Length() <= g.w.Value(ruleCaptureFactor)*r.length
}

func (g *engine) args(id int) sim.Args { return sim.Args{Body: g.w.Body(Rick, id)} }
