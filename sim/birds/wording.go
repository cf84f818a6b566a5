package birds

import (
	"fmt"

	"simrepl/sim"
)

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
