package check

import (
	"fmt"
	"strings"

	"simrepl/sim"
	"simrepl/sim/decimal"
)

// A role is the part that a line plays in an output.
type role int

const (
	head    role = iota // tells of an event of its kind
	detail              // goes on from a head of its kind
	entry               // is in the roster, in the group that its label names
	census              // heads a list of the bodies that are moving
	status              // places a body: in the roster, a census, the ending or an event of its kind
	ending              // ends the run, with its label for the outcome
	section             // heads the list in the ending that its label names
	nobody              // says that this list is empty
)

const finishKind = "finish"

// A pattern recognises one sort of line by a few of its words.
type pattern struct {
	role        role
	kind, label string

	// Each of stems must have an alternative, between bars, that starts a word of the line.
	stems []string

	// A head with fewer names or numbers than these may be a debugging print. Other lines need them.
	names, numbers int

	fits  func(l *line) bool // a further test, or nil
	whole bool               // a number too few or too many is a wrong result
}

func (p *pattern) matches(l *line, words string) bool {
	switch p.role {
	case head:
		if l.time == noTime || len(l.mentions) == 0 {
			return false
		}
	default:
		if len(l.mentions) < p.names || len(l.numbers) < p.numbers {
			return false
		}
	}
	for _, alternatives := range p.stems {
		if !hasStem(words, alternatives) {
			return false
		}
	}
	return p.fits == nil || p.fits(l)
}

func hasStem(words, alternatives string) bool {
	for stem := range strings.SplitSeq(alternatives, "|") {
		if strings.Contains(words, " "+stem) {
			return true
		}
	}
	return false
}

func stems(all ...string) []string { return all }

// placesBody recognises "Hawk (100.0,800.0)".
func placesBody(l *line) bool {
	digitsForName := len(l.names) == 0
	return l.leads && l.time == noTime && (len(l.numbers) == 2 && !digitsForName || len(l.numbers) == 3 && digitsForName)
}

func count(plural string) *pattern {
	return &pattern{role: entry, label: plural, stems: stems("num|there", plural), fits: func(l *line) bool {
		return len(l.numbers) == 1 && l.time == noTime
	}}
}

// patterns returns the lines of a game's output. The first that matches decides.
// A game that has none here is read by the shapes of its own lines.
func patterns(game *sim.Game) []*pattern {
	const ends = "end|over|finish|done|complet"
	switch game.Name {
	case "birds":
		return []*pattern{
			{role: ending, label: "pigs", stems: stems("pigs win|pigs won|pigs have won")},
			{role: ending, label: "birds", stems: stems("birds win|birds won|birds have won")},
			{role: ending, label: "pigs", stems: stems("no more birds|no birds|out of birds")},
			{role: ending, label: "birds", stems: stems("all pigs|all the pigs|no more pigs", "pop|more")},
			{role: head, kind: "pop", stems: stems("pop"), names: 2, numbers: 2},
			{role: head, kind: "stop", stems: stems("stop"), names: 1, numbers: 2},
			{role: head, kind: "leave", stems: stems("left|leav|exit|out of|outside"), names: 1, numbers: 2},
			{role: head, kind: "start", stems: stems("start|launch|begin"), names: 1, numbers: 2},
			{role: detail, kind: "pop", label: "speed", stems: stems("dx|velocity|new speed"), numbers: 2},
			{role: section, label: "remaining", stems: stems("remain|surviv")},
			count("bird"), count("pig"),
			{role: entry, label: "body", fits: placesBody},
		}
	case "ricks":
		return []*pattern{
			{role: ending, stems: stems("simulation", ends)},
			{role: census, stems: stems("free|all ricks"), fits: func(l *line) bool { return l.time > 0 && len(l.numbers) == 0 }},
			{role: head, kind: "crash", stems: stems("crash|object|obstacle"), names: 1, numbers: 2},
			{role: head, kind: "clash", stems: stems("collid|clash"), names: 2},
			{role: head, kind: "portal", stems: stems("move|went|travel", "from"), names: 3},
			{role: head, kind: "capture", stems: stems("stop|magnitude|caught|captur"), names: 1, numbers: 2},
			{role: detail, kind: "portal", label: "past", stems: stems("past|previous|old"), numbers: 2},
			{role: detail, kind: "portal", label: "current", stems: stems("current|new loc"), numbers: 2},
			{role: detail, kind: "crash", label: "speed", stems: stems("new", "speed|velocity"), numbers: 2},
			{role: status, kind: "clash", label: "rick", stems: stems("rick"), names: 1, numbers: 2, fits: func(l *line) bool {
				return !hasStem(l.words, "gravity")
			}},
			{role: nobody, label: "caught", stems: stems("no rick|none|nobody", "caught|captur")},
			{role: nobody, label: "alive", stems: stems("no rick|none|nobody", "alive|left|surviv|remain")},
			{role: section, label: "caught", stems: stems("caught|captur")},
			{role: section, label: "alive", stems: stems("alive|surviv|remain")},
			{role: entry, label: "board", stems: stems("gravity"), names: 1, numbers: 3},
			{role: entry, kind: "board", label: "obstacles", stems: stems("obstacle"), whole: true},
			{role: entry, kind: "board", label: "exits", stems: stems("right", "down"), names: 4},
		}
	case "asteroids":
		return []*pattern{
			{role: ending, stems: stems("simulation", ends)},
			{role: head, kind: "collide", stems: stems("collid|collision|hit|crash"), names: 2, numbers: 4},
			count("asteroid"),
			{role: entry, label: "body", fits: placesBody},
		}
	}
	return nil
}

// whereabouts says where a moving body is, in words that read as a status.
func whereabouts(b sim.Body) string {
	speed := fmt.Sprintf("(%s,%s)", decimal.Tenths(b.Velocity().X), decimal.Tenths(b.Velocity().Y))
	if board, err := b.Get("board"); err == nil {
		return fmt.Sprintf("Rick of %s is in %s board at %s with speed %s", b.Name(), sim.LinkName(board), b.AppendPosition(nil), speed)
	}
	return fmt.Sprintf("%s is at %s with (dx,dy) = %s", b.Name(), b.AppendPosition(nil), speed)
}
