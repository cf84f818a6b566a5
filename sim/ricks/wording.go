package ricks

import (
	"fmt"
	"strings"

	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/geom"
)

const (
	crashLine  = "Time {time}: Rick of {rick} crashed into object at ({x},{y}) in {board} board\n"
	portalText = "Time {time}: Rick of {rick} moved from {from} board to {to} board\n" +
		"\tPast location: Rick of {rick} is in {from} board at ({x},{y}) with speed ({dx},{dy})\n" +
		"\tCurrent location: Rick of {rick} is in {to} board at ({portal_x},{portal_y}) with speed ({dx},{dy})"
	bothHome = "\tRick of {a} is in {a_board} board at ({a_x},{a_y}) with speed ({a_dx},{a_dy})\n" +
		"\tRick of {b} is in {b_board} board at ({b_x},{b_y}) with speed ({b_dx},{b_dy})"
	captureText = "Time {time}: Rick of {rick} in {board} board location ({x},{y}) with speed magnitude {speed} stops"
	council     = " were caught by Transdimensional Council of Ricks"
)

func wordings() map[string]sim.Wording {
	divider := strings.Repeat("-", 75)
	return map[string]sim.Wording{
		sim.DefaultWording: {
			"roster": phrase(func(t *text, _ int) {
				t.boards()
				t.freeRicks("Time 0: ", (*text).status)
			}),
			"crash":   {Template: crashLine + "\tNew speed is ({dx},{dy})"},
			"portal":  {Template: portalText},
			"clash":   {Template: "Time {time}: Rick of {a} and Rick of {b} have collided in {board} board.\n" + bothHome},
			"capture": {Template: captureText + "."},
			"finish":  phrase(func(t *text, time int) { t.ending(time, "", "Rick's", (*text).location) }),
		},
		"course": {
			"roster": phrase(func(t *text, _ int) {
				t.boards()
				t.add("\nAll Ricks\n")
				t.freeRicks("Time 0: ", (*text).status)
				t.add(divider, "\n\n")
			}),
			"crash":   {Template: crashLine + "\tNew speed is ({dx}, {dy})\n"},
			"portal":  {Template: portalText + "\n"},
			"clash":   {Template: "Time {time}: Rick of {a} collided with Rick of {b} in {board} board\n" + bothHome + "\n"},
			"capture": {Template: captureText + " \n"},
			"step": phrase(func(t *text, time int) {
				if w := t.g.w; time%10 == 9 && !w.Finished() && !w.Done() {
					t.add(divider, fmt.Sprintf("\nEnd of time %d: all free Ricks\n", time))
					t.freeRicks("", (*text).status)
					t.add(divider, "\n\n")
				}
			}),
			"finish": phrase(func(t *text, time int) {
				t.add(divider, "\n")
				t.ending(time, "\n", "Ricks", (*text).status)
				t.add(divider, "\n")
			}),
		},
	}
}

// text builds the wordings that list bodies, in whole lines.
type text struct {
	g     *engine
	bytes []byte
}

func phrase(write func(t *text, time int)) *sim.Phrase {
	return &sim.Phrase{Func: func(dst []byte, e sim.Event) ([]byte, error) {
		t := text{engineOf(e.World()), dst}
		write(&t, e.Time())
		return t.bytes[:max(len(dst), len(t.bytes)-1)], nil
	}}
}

func (t *text) add(parts ...string) {
	for _, part := range parts {
		t.bytes = append(t.bytes, part...)
	}
}

func (t *text) point(p geom.Point, comma string, number func([]byte, float64) []byte) {
	t.bytes = append(number(append(number(append(t.bytes, '('), p.X), comma...), p.Y), ')')
}

// reserve makes room for about the roster's length, to spare growing by steps.
func (t *text) reserve() {
	const boardLines, obstacle, rickLine = 140, 12, 90
	size := boardLines*t.g.boards.Len() + rickLine*t.g.ricks.Len()
	for id := range t.g.boards.Len() {
		size += obstacle * len(t.g.boards.At(id).obstacles.points)
	}
	t.bytes = append(make([]byte, 0, len(t.bytes)+size), t.bytes...)
}

func (t *text) boards() {
	t.reserve()
	for b := range t.g.w.Bodies(Board) {
		if b.State() == sim.Removed {
			continue
		}
		board := readBoard(b)
		t.add("Board ", b.Name(), ": Portal location: ")
		t.point(board.portal, ",", decimal.AppendPlain)
		t.add(", Gravity: ", decimal.Plain(board.gravity), "\n\tObstacles at: [")
		for i, p := range board.obstacles.points {
			if i > 0 {
				t.add(", ")
			}
			t.point(p, ", ", decimal.AppendPlain)
		}
		separator := "]\n\tPortals to: "
		for edge, to := range board.edges {
			t.add(separator, edgeNames[edge], ": ", t.g.boardName(to))
			separator = ", "
		}
		t.add("\n")
	}
}

func (t *text) freeRicks(prefix string, whereabouts func(*text, *rick)) {
	for id := range t.g.ricks.Len() {
		if r := t.g.ricks.At(id); t.g.free(id) {
			t.add(prefix, "Rick of ", t.g.boardName(r.home), " is in ", t.g.boardName(r.board))
			whereabouts(t, r)
			t.add("\n")
		}
	}
}

func (t *text) status(r *rick) {
	t.add(" board at ")
	t.point(r.at, ",", decimal.AppendPlain)
	t.add(" with speed ")
	t.point(r.velocity, ",", decimal.AppendTenths)
}

func (t *text) location(r *rick) {
	t.add(" universe at location ")
	t.point(r.at, ",", decimal.AppendPlain)
}

func (t *text) ending(time int, gap, ricks string, whereabouts func(*text, *rick)) {
	t.add(fmt.Sprintf("Time %d: Simulation ended\n", time), gap)
	if t.g.play.Value.free == 0 {
		t.add("No Ricks were left alive!\n")
	} else {
		t.add("The following Ricks are still alive:\n")
		t.freeRicks("\t", whereabouts)
	}
	if t.add(gap); t.g.caught.Len() == 0 {
		t.add("No Ricks", council, "\n")
		return
	}
	t.add("The following ", ricks, council, ":\n")
	for i := range t.g.caught.Len() {
		t.add("\tRick of ", t.g.w.Name(Rick, int(*t.g.caught.At(i))), "\n")
	}
}
