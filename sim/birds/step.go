package birds

import "simrepl/sim"

func (g *engine) Start() { g.launch() }

func (g *engine) Step() {
	p := &g.play.Value
	if p.flying == nobody {
		g.launch() // an edit since the last step may have made a bird due
	}
	g.w.Tick()
	if p.flying != nobody {
		g.fly(p.flying)
	}
	if p.flying == nobody {
		g.launch()
	}
}

func (g *engine) Outcome() string {
	switch p := &g.play.Value; {
	case p.alive == 0:
		return birdsWin
	case p.flying == nobody && p.waiting == 0:
		return pigsWin
	}
	return ""
}

// launch starts the next bird, if there are pigs left and the delay is over.
func (g *engine) launch() {
	w, p := g.w, &g.play.Value
	for p.flying == nobody && p.alive > 0 && p.nextBird < w.Joined(Bird) {
		if p.goneAt >= 0 && float64(w.Time()-p.goneAt) < w.Value(ruleLaunchDelay) {
			return
		}
		id := p.nextBird
		if p.nextBird++; w.State(Bird, id) == Waiting {
			w.SetState(Bird, id, Flying)
			p.flying, p.flown, p.waiting = id, 0, p.waiting-1
			g.happen(eventStart, id, float64(p.goneAt))
		}
	}
}

// fly does one step of a bird's flight. Any rule or handler may remove the bird.
func (g *engine) fly(id int) {
	w, p, b := g.w, &g.play.Value, g.birds.Edit(id)
	p.flown++
	if w.Replaced(ruleMove) {
		w.Call(ruleMove, g.birdArgs(id))
	} else {
		g.move(id, b)
	}
	if p.flying != id {
		return
	}

	if w.Replaced(ruleStrike) {
		w.Call(ruleStrike, g.birdArgs(id))
	} else {
		g.strike(id, b)
	}
	if p.flying != id {
		return
	}

	slow := g.tooSlow(b)
	if w.Replaced(ruleTooSlow) {
		if slow = w.Ask(ruleTooSlow, g.birdArgs(id)); p.flying != id {
			return
		}
	}
	if slow || float64(p.flown) >= w.Value(ruleMaxFlight) {
		g.stop(id, slow)
		return
	}

	outside := g.outside(b)
	if w.Replaced(ruleOutside) {
		outside = w.Ask(ruleOutside, g.birdArgs(id)) && p.flying == id
	}
	if outside {
		g.land(id, Left)
		g.happen(eventLeave, id, b.radius)
	}
}

func (g *engine) stop(id int, slow bool) {
	tired := 0
	if !slow {
		tired = g.play.Value.flown
	}
	g.land(id, Stopped)
	g.happen(eventStop, id, float64(tired))
}

func (g *engine) move(id int, b *bird) {
	velocity := b.velocity
	velocity.Y -= g.w.Value(ruleGravity)
	center := b.center.Add(velocity)
	if sim.NearLimit(velocity) || sim.NearLimit(center) {
		g.w.CheckRange(Bird, id, "speed", velocity)
		g.w.CheckRange(Bird, id, "position", center)
	}
	b.center, b.velocity = center, velocity
}

// strike pops the first pig that the bird hits, and returns it or nobody.
func (g *engine) strike(id int, b *bird) int {
	var pig int
	if g.w.Replaced(ruleHits) {
		pig = g.askEveryPig(id)
	} else {
		pig = g.firstPigHit(b)
	}
	if pig != nobody {
		g.pop(id, pig)
	}
	return pig
}

func (g *engine) askEveryPig(id int) int {
	w := g.w
	for pig := range w.Joined(Pig) {
		if w.Work(1); w.State(Pig, pig) != Alive {
			continue
		}
		hit := w.Ask(ruleHits, g.pairArgs(id, pig))
		if w.State(Bird, id) == sim.Removed {
			break
		}
		if hit && w.State(Pig, pig) == Alive {
			return pig
		}
	}
	return nobody
}

func distance(a, b *circle) float64 { return a.center.Sub(b.center).Length() }

func hits(bird, pig *circle) bool { return distance(bird, pig) <= bird.radius+pig.radius }

func (g *engine) pop(id, pig int) {
	w := g.w
	before, victim := g.birds.At(id).circle, *g.pigs.At(pig)
	if !w.Replaced(ruleDeflect) {
		g.deflect(id) // first, so that the pig is whole if it fails
	}
	w.SetState(Pig, pig, Popped)
	g.radar.forget(pig)
	if g.play.Value.alive--; w.Replaced(ruleDeflect) {
		w.Call(ruleDeflect, g.pairArgs(id, pig))
	}
	g.happen(eventPop, id, float64(pig), distance(&before, &victim), before.radius, victim.radius)
}

func (g *engine) deflect(id int) {
	velocity := g.birds.At(id).velocity
	velocity.X *= g.w.Value(rulePopDXFactor)
	velocity.Y *= g.w.Value(rulePopDYFactor)
	g.w.CheckRange(Bird, id, "speed", velocity)
	g.birds.Edit(id).velocity = velocity
}

func (g *engine) tooSlow(b *bird) bool { return b.velocity.Length() <= g.w.Value(ruleMinSpeed) }

func (g *engine) outside(b *bird) bool {
	x, y, r := b.center.X, b.center.Y, b.radius
	return x-r < 0 || y-r < 0 || x+r > g.w.Value(ruleWidth) || y+r > g.w.Value(ruleHeight)
}

func (g *engine) birdArgs(id int) sim.Args { return sim.Args{Body: g.w.Body(Bird, id)} }

func (g *engine) pairArgs(id, pig int) sim.Args {
	return sim.Args{Body: g.w.Body(Bird, id), Other: g.w.Body(Pig, pig)}
}
