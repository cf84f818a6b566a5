package ricks

import (
	"strconv"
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
	courseClash = "Time {time}: Rick of {a} collided with Rick of {b} in {board} board\n"
	captureText = "Time {time}: Rick of {rick} in {board} board location ({x},{y}) with speed magnitude {speed} stops"
	council     = " were caught by Transdimensional Council of Ricks"
)

var divider = strings.Repeat("-", 75) + "\n"

func wordings() map[string]sim.Wording {
	return map[string]sim.Wording{sim.DefaultWording: handoutWording(), "course": courseWording()}
}

func handoutWording() sim.Wording {
	return sim.Wording{
		"roster": phrase(func(t *text) {
			t.boards()
			t.freeRicks("Time 0: ", t.status)
		}),
		"crash":   {Template: crashLine + "\tNew speed is ({dx},{dy})"},
		"portal":  {Template: portalText},
		"clash":   {Template: "Time {time}: Rick of {a} and Rick of {b} have collided in {board} board.\n" + bothHome},
		"capture": {Template: captureText + "."},
		"finish": phrase(func(t *text) {
			t.add("Time ", strconv.Itoa(t.time), ": Simulation ended\n")
			t.survivors(t.location)
			t.captives("Rick's")
		}),
	}
}

func courseWording() sim.Wording {
	return sim.Wording{
		"roster": phrase(func(t *text) {
			t.boards()
			t.add("\nAll Ricks\n")
			t.freeRicks("Time 0: ", t.status)
			t.add(divider, "\n")
		}),
		"crash":   {Template: crashLine + "\tNew speed is ({dx}, {dy})\n"},
		"portal":  {Template: portalText + "\n"},
		"clash":   {Template: courseClash + bothHome + "\n"},
		"capture": {Template: captureText + " \n"},
		"step": phrase(func(t *text) {
			if t.time%10 == 9 && !t.s.Finished() && !t.s.World().Done() {
				t.add(divider, "End of time ", strconv.Itoa(t.time), ": all free Ricks\n")
				t.freeRicks("", t.status)
				t.add(divider, "\n")
			}
		}),
		"finish": phrase(func(t *text) {
			t.add(divider, "Time ", strconv.Itoa(t.time), ": Simulation ended\n\n")
			t.survivors(t.status)
			t.add("\n")
			t.captives("Ricks")
			t.add(divider)
		}),
	}
}

// A text builds a wording that lists bodies, in whole lines.
type text struct {
	s     *sim.Step
	time  int
	bytes []byte
}

func phrase(write func(t *text)) *sim.Phrase {
	return &sim.Phrase{Func: func(dst []byte, e sim.Event) ([]byte, error) {
		t := text{s: sim.StepOf(e.World()), time: e.Time(), bytes: dst}
		write(&t)
		withoutLastNewline := max(len(dst), len(t.bytes)-1)
		return t.bytes[:withoutLastNewline], nil
	}}
}

func (t *text) add(parts ...string) {
	line := t.bytes
	for _, part := range parts {
		line = append(line, part...)
	}
	t.bytes = line
}

func (t *text) point(p geom.Point, comma string, appendNumber func([]byte, float64) []byte) {
	line := appendNumber(append(t.bytes, '('), p.X)
	line = appendNumber(append(line, comma...), p.Y)
	t.bytes = append(line, ')')
}

// reserveRoster makes room for about the roster's length, to spare growing by steps.
func (t *text) reserveRoster() {
	const boardLines, obstacle, rickLine = 140, 12, 90
	size := boardLines*t.s.Len(Board) + rickLine*t.s.Len(Rick)
	for id := range t.s.Len(Board) {
		size += obstacle * len(boards.At(t.s, id).obstacles.points)
	}
	t.bytes = append(make([]byte, 0, len(t.bytes)+size), t.bytes...)
}

func (t *text) boards() {
	t.reserveRoster()
	for id := range t.s.Len(Board) {
		if t.s.State(Board, id) != sim.Removed {
			t.board(id)
		}
	}
}

func (t *text) board(id int) {
	b := boards.At(t.s, id)
	t.add("Board ", t.s.Name(Board, id), ": Portal location: ")
	t.point(b.portal, ",", decimal.AppendPlain)
	t.add(", Gravity: ", decimal.Plain(terrains.At(t.s, id).gravity), "\n\tObstacles at: [")
	for i, p := range b.obstacles.points {
		if i > 0 {
			t.add(", ")
		}
		t.point(p, ", ", decimal.AppendPlain)
	}
	t.add("]\n\tPortals to: ")
	for edge, to := range b.edges {
		if edge > 0 {
			t.add(", ")
		}
		t.add(edgeNames[edge], ": ", to.name(t.s))
	}
	t.add("\n")
}

func (t *text) freeRicks(prefix string, whereabouts func(*rick)) {
	for id := range t.s.Len(Rick) {
		if !isFree(t.s, id) {
			continue
		}
		r := ricks.At(t.s, id)
		t.add(prefix, "Rick of ", r.home.name(t.s), " is in ", r.board.name(t.s))
		whereabouts(r)
		t.add("\n")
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

func (t *text) survivors(whereabouts func(*rick)) {
	if t.s.InPlay(Rick) == 0 {
		t.add("No Ricks were left alive!\n")
		return
	}
	t.add("The following Ricks are still alive:\n")
	t.freeRicks("\t", whereabouts)
}

// captives lists the Ricks who were caught. The two wordings spell their plural differently.
func (t *text) captives(plural string) {
	ids := caught.Of(t.s)
	if ids.Len() == 0 {
		t.add("No Ricks", council, "\n")
		return
	}
	t.add("The following ", plural, council, ":\n")
	for i := range ids.Len() {
		t.add("\tRick of ", t.s.Name(Rick, int(*ids.At(i))), "\n")
	}
}
