package birds

import (
	"fmt"

	"simrepl/sim"
)

func wordings() map[string]sim.Wording {
	return map[string]sim.Wording{
		sim.DefaultWording: wording(
			"Time {time}: {bird} at ({x},{y}) pops {pig}\nTime {time}: {bird} at ({x},{y}) has (dx,dy) = ({dx},{dy})",
			"All pigs are popped."),
		"course": wording(
			"Time {time}: {bird} at location ({x},{y}) has popped {pig}\nTime {time}: {bird} at location ({x},{y}) now has (dx,dy) = ({dx},{dy})",
			"All pigs popped."),
	}
}

func wording(pop, allPopped string) sim.Wording {
	return sim.Wording{
		"roster": {Func: func(dst []byte, e sim.Event) ([]byte, error) {
			return sim.AppendRoster(append(sim.AppendRoster(dst, e.World(), Bird), '\n'), e.World(), Pig), nil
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
					dst = append(append(dst, '\n'), pig.Name()...)
				}
			}
			return dst, nil
		}},
	}
}
