package ricks

import (
	"fmt"
	"slices"

	"simrepl/sim"
	"simrepl/sim/decimal"
)

const (
	eventCrash sim.EventID = iota
	eventPortal
	eventClash
	eventCapture
)

func events() []*sim.EventKind {
	plain := func(name string) sim.Param { return sim.Param{Name: name, Plain: true} }
	aRick, aBoard := sim.BodyParam("rick", "rick"), sim.BodyParam("board", "board")
	x, y, dx, dy, length := plain("x"), plain("y"), sim.Param{Name: "dx"}, sim.Param{Name: "dy"}, plain("length")
	party := func(who string) []sim.Param {
		return []sim.Param{
			sim.BodyParam(who+"_board", "board"), plain(who + "_x"), plain(who + "_y"), {Name: who + "_dx"}, {Name: who + "_dy"},
			plain(who + "_past_x"), plain(who + "_past_y"), plain(who + "_length"),
		}
	}
	return []*sim.EventKind{
		eventCrash: {
			Name: "crash", Doc: "a Rick hits the obstacle at x, y; dx, dy is his new speed", Explain: explainCrash, Public: 6,
			Fields: []sim.Param{aRick, aBoard, x, y, dx, dy, plain("rick_x"), plain("rick_y"), length},
		},
		eventPortal: {
			Name: "portal", Doc: "a Rick leaves a board at x, y and arrives at a portal", Explain: explainPortal, Public: 8,
			Fields: []sim.Param{
				aRick, sim.BodyParam("from", "board"), sim.BodyParam("to", "board"), {Name: "edge", Type: sim.Choice, Choices: edgeNames},
				x, y, dx, dy, plain("portal_x"), plain("portal_y"), length,
			},
		},
		eventClash: {
			Name: "clash", Doc: "two Ricks meet and are sent home", Explain: explainClash, Public: 3,
			Fields: slices.Concat([]sim.Param{sim.BodyParam("a", "rick"), sim.BodyParam("b", "rick"), aBoard}, party("a"), party("b")),
		},
		eventCapture: {
			Name: "capture", Doc: "the Council catches a Rick", Explain: explainCapture, Public: 5,
			Fields: []sim.Param{aRick, aBoard, x, y, {Name: "speed"}, length},
		},
	}
}

// square words the square whose corner and side are in three fields of e.
func square(e sim.Event, x, y, length string) string {
	side := e.Number(length)
	return fmt.Sprintf("(%s,%s) to (%s,%s)",
		decimal.Plain(e.Number(x)), decimal.Plain(e.Number(y)), decimal.Plain(e.Number(x)+side), decimal.Plain(e.Number(y)+side))
}

func explainCrash(e sim.Event) sim.Reason {
	return sim.Reason{
		What: "Rick of " + e.Name("rick") + " crashes", Rule: "hits", Also: []string{"move", "obstacles", "bounce"},
		Because: fmt.Sprintf("the obstacle at (%s,%s) is in his square, %s",
			decimal.Plain(e.Number("x")), decimal.Plain(e.Number("y")), square(e, "rick_x", "rick_y", "length")),
	}
}

func explainPortal(e sim.Event) sim.Reason {
	edge, axis, size := e.Get("edge"), "x", e.Value(ruleWidth)
	if edge == edgeNames[up] || edge == edgeNames[down] {
		axis, size = "y", e.Value(ruleHeight)
	}
	test := "<= 0"
	if edge == edgeNames[right] || edge == edgeNames[down] {
		test = fmt.Sprintf("+ length %s >= %s", decimal.Plain(e.Number("length")), decimal.Plain(size))
	}
	return sim.Reason{
		What: fmt.Sprintf("Rick of %s leaves %s by the %s edge for %s", e.Name("rick"), e.Name("from"), edge, e.Name("to")),
		Rule: "edge", Also: []string{"move"}, Because: fmt.Sprintf("%s %s %s", axis, decimal.Plain(e.Number(axis)), test),
	}
}

func explainClash(e sim.Event) sim.Reason {
	return sim.Reason{
		What: fmt.Sprintf("Rick of %s and Rick of %s clash", e.Name("a"), e.Name("b")), Rule: "clashes", Also: []string{"move", "send_home"},
		Because: fmt.Sprintf("both are in %s, where the square %s meets the square %s",
			e.Name("board"), square(e, "a_past_x", "a_past_y", "a_length"), square(e, "b_past_x", "b_past_y", "b_length")),
	}
}

func explainCapture(e sim.Event) sim.Reason {
	factor, length := e.Value(ruleCaptureFactor), e.Number("length")
	return sim.Reason{
		What: "Rick of " + e.Name("rick") + " is caught", Rule: "too_slow",
		Because: fmt.Sprintf("speed %s <= %s * length %s", sim.Beside(e.Number("speed"), factor*length), decimal.Plain(factor), decimal.Plain(length)),
	}
}

func explainFinish(e sim.Event) string {
	if e.Get("outcome") == allCaught {
		return "no Rick is free"
	}
	return fmt.Sprintf("time %d >= max_steps %s", e.Time(), decimal.Plain(e.Value(ruleMaxSteps)))
}
