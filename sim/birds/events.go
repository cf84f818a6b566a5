package birds

import (
	"fmt"

	"simrepl/sim"
	"simrepl/sim/decimal"
)

const (
	eventStart sim.EventID = iota
	eventPop
	eventStop
	eventLeave
)

const birdFields = 6

// birdEvent returns a kind whose fields are those of a bird and then more, of which the first few are public.
func birdEvent(name, doc string, explain func(sim.Event) sim.Reason, public int, more ...sim.Param) *sim.EventKind {
	fields := []sim.Param{sim.BodyParam("bird", "bird"), {Name: "x"}, {Name: "y"}, {Name: "dx"}, {Name: "dy"}, {Name: "speed"}}
	return &sim.EventKind{Name: name, Doc: doc, Explain: explain, Fields: append(fields, more...), Public: birdFields + public}
}

func (g *engine) happen(event sim.EventID, id int, more ...float64) {
	b := g.birds.At(id)
	fields := [birdFields + 4]float64{float64(id), b.center.X, b.center.Y, b.velocity.X, b.velocity.Y, b.velocity.Length()}
	g.w.Happen(event, append(fields[:birdFields], more...)...)
}

func events() []*sim.EventKind {
	return []*sim.EventKind{
		eventStart: birdEvent("start", "a bird starts to fly", explainStart, 0, sim.Param{Name: "previous_gone", Plain: true}),
		eventPop: birdEvent("pop", "a bird pops a pig; the numbers are those after the deflection", explainPop, 1,
			sim.BodyParam("pig", "pig"), sim.Param{Name: "distance"}, sim.Param{Name: "radius"}, sim.Param{Name: "pig_radius"}),
		eventStop:  birdEvent("stop", "a bird stops", explainStop, 0, sim.Param{Name: "tired_after", Plain: true}),
		eventLeave: birdEvent("leave", "a bird leaves the field", explainLeave, 0, sim.Param{Name: "radius"}),
	}
}

func explainStart(e sim.Event) sim.Reason {
	reason := sim.Reason{What: e.Name("bird") + " starts", Because: "it is the first bird, and there are pigs"}
	if gone := e.Number("previous_gone"); gone >= 0 {
		reason.Rule = "launch_delay"
		reason.Because = fmt.Sprintf("pigs are left, and the bird before went at time %s, %s or more steps ago",
			decimal.Plain(gone), decimal.Plain(e.Value(ruleLaunchDelay)))
	}
	return reason
}

func explainPop(e sim.Event) sim.Reason {
	radius, pigRadius := e.Number("radius"), e.Number("pig_radius")
	return sim.Reason{
		What: e.Name("bird") + " pops " + e.Name("pig"), Rule: "hits", Also: []string{"move", "deflect"},
		Because: fmt.Sprintf("distance %s <= %s + %s", sim.Beside(e.Number("distance"), radius+pigRadius), decimal.Plain(radius), decimal.Plain(pigRadius)),
	}
}

func explainStop(e sim.Event) sim.Reason {
	what, limit := e.Name("bird")+" stops", e.Value(ruleMinSpeed)
	if flown := e.Number("tired_after"); flown > 0 {
		return sim.Reason{What: what, Rule: "max_flight", Because: fmt.Sprintf("steps flown %s >= %s", decimal.Plain(flown), decimal.Plain(e.Value(ruleMaxFlight)))}
	}
	return sim.Reason{What: what, Rule: "too_slow", Because: fmt.Sprintf("speed %s <= %s", sim.Beside(e.Number("speed"), limit), decimal.Plain(limit))}
}

func explainLeave(e sim.Event) sim.Reason {
	x, y, r := e.Number("x"), e.Number("y"), e.Number("radius")
	below := func(axis string, at float64) string {
		return fmt.Sprintf("%s %s - radius %s < 0", axis, sim.Beside(at, r), decimal.Plain(r))
	}
	beyond := func(axis string, at, size float64) string {
		return fmt.Sprintf("%s %s + radius %s > %s", axis, sim.Beside(at, size-r), decimal.Plain(r), decimal.Plain(size))
	}
	reason := sim.Reason{What: e.Name("bird") + " leaves", Rule: "outside", Also: []string{"move"}}
	switch {
	case x-r < 0:
		reason.Because = below("x", x)
	case y-r < 0:
		reason.Because = below("y", y)
	case x+r > e.Value(ruleWidth):
		reason.Because = beyond("x", x, e.Value(ruleWidth))
	default:
		reason.Because = beyond("y", y, e.Value(ruleHeight))
	}
	return reason
}

func explainFinish(e sim.Event) string {
	if e.Get("outcome") == birdsWin {
		return "no pig is left"
	}
	return "no bird is left, and some pigs are"
}
