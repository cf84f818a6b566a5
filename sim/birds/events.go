package birds

import (
	"fmt"

	"simrepl/sim"
	"simrepl/sim/decimal"
)

var startEvent = &sim.EventKind{
	Name: "start", Doc: "a bird starts to fly", Explain: explainStart,
	Fields:  birdFields(),
	Details: []sim.EventField{sim.Given(sim.PlainNumber("previous_gone", ""))},
}

var popEvent = &sim.EventKind{
	Name: "pop", Doc: "a bird pops a pig; the numbers are those after the deflection", Explain: explainPop,
	Fields: append(birdFields(), sim.Subject("pig", "pig")),
	Details: []sim.EventField{
		sim.Given(sim.Number("distance", "")),
		sim.Before("radius", "bird.radius"),
		sim.Before("pig_radius", "pig.radius"),
	},
}

var stopEvent = &sim.EventKind{
	Name: "stop", Doc: "a bird stops", Explain: explainStop,
	Fields:  birdFields(),
	Details: []sim.EventField{sim.Given(sim.PlainNumber("tired_after", ""))},
}

var leaveEvent = &sim.EventKind{
	Name: "leave", Doc: "a bird leaves the field", Explain: explainLeave,
	Fields:  birdFields(),
	Details: []sim.EventField{sim.After("radius", "bird.radius")},
}

func birdFields() []sim.EventField {
	return []sim.EventField{
		sim.Subject("bird", "bird"),
		sim.After("x", "bird.x"), sim.After("y", "bird.y"),
		sim.After("dx", "bird.dx"), sim.After("dy", "bird.dy"), sim.After("speed", "bird.speed"),
	}
}

func explainStart(e sim.Event) sim.Reason {
	reason := sim.Reason{What: e.Name("bird") + " starts", Because: "it is the first bird, and there are pigs"}
	if gone := e.Number("previous_gone"); gone >= 0 {
		reason.Rule = "launch_delay"
		reason.Because = fmt.Sprintf("pigs are left, and the bird before went at time %s, %s or more steps ago",
			decimal.Plain(gone), decimal.Plain(e.Value(launchDelay)))
	}
	return reason
}

func explainPop(e sim.Event) sim.Reason {
	birdRadius, pigRadius := e.Number("radius"), e.Number("pig_radius")
	distance := sim.Beside(e.Number("distance"), birdRadius+pigRadius)
	return sim.Reason{
		What: e.Name("bird") + " pops " + e.Name("pig"), Rule: "hits", Also: []string{"move", "deflect"},
		Because: fmt.Sprintf("distance %s <= %s + %s", distance, decimal.Plain(birdRadius), decimal.Plain(pigRadius)),
	}
}

func explainStop(e sim.Event) sim.Reason {
	what := e.Name("bird") + " stops"
	if flown := e.Number("tired_after"); flown > 0 {
		because := fmt.Sprintf("steps flown %s >= %s", decimal.Plain(flown), decimal.Plain(e.Value(maxFlight)))
		return sim.Reason{What: what, Rule: "max_flight", Because: because}
	}
	limit := e.Value(minSpeed)
	because := fmt.Sprintf("speed %s <= %s", sim.Beside(e.Number("speed"), limit), decimal.Plain(limit))
	return sim.Reason{What: what, Rule: "too_slow", Because: because}
}

func explainLeave(e sim.Event) sim.Reason {
	x, y, r := e.Number("x"), e.Number("y"), e.Number("radius")
	below := func(axis string, at float64) string {
		return fmt.Sprintf("%s %s - radius %s < 0", axis, sim.Beside(at, r), decimal.Plain(r))
	}
	beyond := func(axis string, at, size float64) string {
		return fmt.Sprintf("%s %s + radius %s > %s",
			axis, sim.Beside(at, size-r), decimal.Plain(r), decimal.Plain(size))
	}
	reason := sim.Reason{What: e.Name("bird") + " leaves", Rule: "outside", Also: []string{"move"}}
	switch {
	case x-r < 0:
		reason.Because = below("x", x)
	case y-r < 0:
		reason.Because = below("y", y)
	case x+r > e.Value(width):
		reason.Because = beyond("x", x, e.Value(width))
	default:
		reason.Because = beyond("y", y, e.Value(height))
	}
	return reason
}

func explainFinish(e sim.Event) string {
	if e.Get("outcome") == birdsWin {
		return "no pig is left"
	}
	return "no bird is left, and some pigs are"
}

func wordings() map[string]sim.Wording {
	const (
		handoutPop = "Time {time}: {bird} at ({x},{y}) pops {pig}\n" +
			"Time {time}: {bird} at ({x},{y}) has (dx,dy) = ({dx},{dy})"
		coursePop = "Time {time}: {bird} at location ({x},{y}) has popped {pig}\n" +
			"Time {time}: {bird} at location ({x},{y}) now has (dx,dy) = ({dx},{dy})"
	)
	return map[string]sim.Wording{
		sim.DefaultWording: wording(handoutPop, "All pigs are popped."),
		"course":           wording(coursePop, "All pigs popped."),
	}
}

func wording(pop, allPopped string) sim.Wording {
	return sim.Wording{
		"roster": {Func: func(dst []byte, e sim.Event) ([]byte, error) {
			dst = sim.AppendRoster(dst, e.World(), Bird)
			dst = append(dst, '\n')
			return sim.AppendRoster(dst, e.World(), Pig), nil
		}},
		"start": {Template: "Time {time}: {bird} starts at ({x},{y})"},
		"pop":   {Template: pop},
		"stop":  {Template: "Time {time}: {bird} at location ({x},{y}) with speed {speed} stops"},
		"leave": {Template: "Time {time}: {bird} at location ({x},{y}) has left the game"},
		"finish": {Func: func(dst []byte, e sim.Event) ([]byte, error) {
			if e.Get("outcome") == birdsWin {
				return fmt.Appendf(dst, "Time %d: %s The birds win!", e.Time(), allPopped), nil
			}
			dst = fmt.Appendf(dst, "Time %d: No more birds. The pigs win!\nRemaining pigs:", e.Time())
			for pig := range e.World().Bodies(Pig) {
				if pig.State() == Alive {
					dst = append(dst, '\n')
					dst = append(dst, pig.Name()...)
				}
			}
			return dst, nil
		}},
	}
}
