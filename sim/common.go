package sim

import (
	"fmt"
	"slices"

	"simrepl/sim/records"
)

// The parts of a description that several games have.

// SizeRule returns the rule "width" or "height".
func SizeRule(name, doc string) *Rule {
	return &Rule{Param: Param{Name: name, Bound: Positive, Doc: doc}, Default: 1000.0}
}

// MaxStepsRule returns the rule "max_steps".
func MaxStepsRule(steps float64) *Rule {
	return &Rule{Param: Param{Name: "max_steps", Type: Whole, Bound: NotNegative, Doc: "the run ends after this step"}, Default: steps}
}

// BodyParam describes a value that is a body of the given kind.
func BodyParam(name, kind string) Param { return Param{Name: name, Type: BodyRef, Of: kind} }

// Verdict is the result of a rule that tests something.
var Verdict = &Param{Type: Boolean}

// DX and DY describe the velocity of a body.
var (
	DX = Param{Name: "dx", Optional: true, Doc: "how far it moves along x in a step"}
	DY = Param{Name: "dy", Optional: true, Doc: "how far it moves along y in a step"}
)

// NumberColumn describes a column of numbers in a homework file.
func NumberColumn(name string) records.Column {
	return records.Column{Name: name, Type: records.Number}
}

// AppendRoster appends the list of one kind of body as Birds and Asteroids print it.
func AppendRoster(dst []byte, w *World, id KindID) []byte {
	kind := w.game.Bodies[id]
	listed := 0
	for id := range w.Len(id) {
		if w.State(kind.id, id) != Removed {
			listed++
		}
	}
	dst = fmt.Appendf(slices.Grow(dst, 32*listed+1024), "Num %s %d:\n", kind.Plural, listed)
	for b := range w.Bodies(id) {
		if b.State() != Removed {
			dst = append(b.AppendPosition(append(append(dst, b.Name()...), ' ')), '\n')
		}
	}
	return append(dst, "...."...)
}

// AppendPosition appends "(x,y)" as the game prints it.
func (b Body) AppendPosition(dst []byte) []byte {
	at := b.Position()
	dst = append(b.kind.x.AppendNumber(append(dst, '('), at.X), ',')
	return append(b.kind.y.AppendNumber(dst, at.Y), ')')
}
