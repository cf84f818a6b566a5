package ricks

import (
	"fmt"
	"slices"

	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/param"
)

var crashEvent = &sim.EventKind{
	Name: "crash", Doc: "a Rick hits the obstacle at x, y; dx, dy is his new speed", Explain: explainCrash,
	Fields: []sim.EventField{
		sim.Subject("rick", "rick"), sim.Before("board", "rick.board"),
		sim.Given(sim.PlainNumber("x", "")), sim.Given(sim.PlainNumber("y", "")),
		sim.After("dx", "rick.dx"), sim.After("dy", "rick.dy"),
	},
	Details: []sim.EventField{
		sim.Before("rick_x", "rick.x"), sim.Before("rick_y", "rick.y"), sim.Before("length", "rick.length"),
	},
}

var portalEvent = &sim.EventKind{
	Name: "portal", Doc: "a Rick leaves a board at x, y and arrives at a portal", Explain: explainPortal,
	Fields: []sim.EventField{
		sim.Subject("rick", "rick"), sim.Before("from", "rick.board"), sim.After("to", "rick.board"),
		sim.Given(param.Param{Name: "edge", Type: param.Choice, Choices: edgeNames}),
		sim.Before("x", "rick.x"), sim.Before("y", "rick.y"),
		sim.After("dx", "rick.dx"), sim.After("dy", "rick.dy"),
	},
	Details: []sim.EventField{
		sim.After("portal_x", "rick.x"), sim.After("portal_y", "rick.y"), sim.After("length", "rick.length"),
	},
}

var clashEvent = &sim.EventKind{
	Name: "clash", Doc: "two Ricks meet and are sent home", Explain: explainClash,
	Fields:  []sim.EventField{sim.Subject("a", "rick"), sim.Subject("b", "rick"), sim.Before("board", "a.board")},
	Details: slices.Concat(clashDetails("a"), clashDetails("b")),
}

// clashDetails returns where one of the two Ricks was sent, and where he was before.
func clashDetails(who string) []sim.EventField {
	return []sim.EventField{
		sim.After(who+"_board", who+".board"),
		sim.After(who+"_x", who+".x"), sim.After(who+"_y", who+".y"),
		sim.After(who+"_dx", who+".dx"), sim.After(who+"_dy", who+".dy"),
		sim.Before(who+"_past_x", who+".x"), sim.Before(who+"_past_y", who+".y"),
		sim.Before(who+"_length", who+".length"),
	}
}

var captureEvent = &sim.EventKind{
	Name: "capture", Doc: "the Council catches a Rick", Explain: explainCapture,
	Fields: []sim.EventField{
		sim.Subject("rick", "rick"), sim.After("board", "rick.board"),
		sim.After("x", "rick.x"), sim.After("y", "rick.y"), sim.After("speed", "rick.speed"),
	},
	Details: []sim.EventField{sim.After("length", "rick.length")},
}

// square words the square whose corner and side are in three fields of e.
func square(e sim.Event, xField, yField, lengthField string) string {
	x, y, side := e.Number(xField), e.Number(yField), e.Number(lengthField)
	return point(x, y) + " to " + point(x+side, y+side)
}

func point(x, y float64) string { return "(" + decimal.Plain(x) + "," + decimal.Plain(y) + ")" }

func explainCrash(e sim.Event) sim.Reason {
	return sim.Reason{
		What: "Rick of " + e.Name("rick") + " crashes", Rule: "hits", Also: []string{"move", "obstacles", "bounce"},
		Because: fmt.Sprintf("the obstacle at %s is in his square, %s",
			point(e.Number("x"), e.Number("y")), square(e, "rick_x", "rick_y", "length")),
	}
}

func explainPortal(e sim.Event) sim.Reason {
	crossed := e.Get("edge")
	axis, size := "x", e.Value(width)
	if crossed == edgeNames[up] || crossed == edgeNames[down] {
		axis, size = "y", e.Value(height)
	}
	test := "<= 0"
	if crossed == edgeNames[right] || crossed == edgeNames[down] {
		test = fmt.Sprintf("+ length %s >= %s", decimal.Plain(e.Number("length")), decimal.Plain(size))
	}
	return sim.Reason{
		What: fmt.Sprintf("Rick of %s leaves %s by the %s edge for %s",
			e.Name("rick"), e.Name("from"), crossed, e.Name("to")),
		Rule: "edge", Also: []string{"move"},
		Because: fmt.Sprintf("%s %s %s", axis, decimal.Plain(e.Number(axis)), test),
	}
}

func explainClash(e sim.Event) sim.Reason {
	return sim.Reason{
		What: fmt.Sprintf("Rick of %s and Rick of %s clash", e.Name("a"), e.Name("b")),
		Rule: "clashes", Also: []string{"move", "send_home"},
		Because: fmt.Sprintf("both are in %s, where the square %s meets the square %s", e.Name("board"),
			square(e, "a_past_x", "a_past_y", "a_length"), square(e, "b_past_x", "b_past_y", "b_length")),
	}
}

func explainCapture(e sim.Event) sim.Reason {
	factor, length := e.Value(captureFactor), e.Number("length")
	return sim.Reason{
		What: "Rick of " + e.Name("rick") + " is caught", Rule: "too_slow",
		Because: fmt.Sprintf("speed %s <= %s * length %s",
			sim.Beside(e.Number("speed"), factor*length), decimal.Plain(factor), decimal.Plain(length)),
	}
}

func explainFinish(e sim.Event) string {
	if e.Get("outcome") == allCaught {
		return "no Rick is free"
	}
	return sim.ExplainMaxSteps(e, maxSteps)
}
