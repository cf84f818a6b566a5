package sim

import (
	"fmt"
	"slices"

	"simrepl/sim/decimal"
	"simrepl/sim/param"
)

// This file has the parts of a description that many games have.

// Number describes a number.
func Number(name, doc string) param.Param {
	return param.Param{Name: name, Type: param.Number, Doc: doc}
}

// PlainNumber describes a number that transcripts print with no forced decimal.
func PlainNumber(name, doc string) param.Param {
	return param.Param{Name: name, Type: param.Number, Plain: true, Doc: doc}
}

// BodyParam describes a value that is a body of the given kind.
func BodyParam(name, kind string) param.Param {
	return param.Param{Name: name, Type: param.Object, Of: kind}
}

// Verdict is the result of a rule that tests something.
var Verdict = &param.Param{Type: param.Boolean}

// Coordinate describes the field "x" or "y".
func Coordinate(axis, doc string) param.Param {
	p := Number(axis, doc)
	p.Aliases = []string{
		axis + "0", axis + "c", "c" + axis, axis + "pos", "pos" + axis, axis + "position", "position" + axis,
		"center" + axis, "centre" + axis, axis + "center", "start" + axis, axis + "start", axis + "coordinate",
	}
	return p
}

// DX and DY describe the velocity of a body.
var DX, DY = velocityAlong("x"), velocityAlong("y")

func velocityAlong(axis string) param.Param {
	p := Number("d"+axis, "how far it moves along "+axis+" in a step")
	p.Optional = true
	p.Aliases = []string{
		"v" + axis, "speed" + axis, axis + "speed", "velocity" + axis, axis + "velocity", "vel" + axis, "delta" + axis,
	}
	return p
}

// SizeRule returns the rule "width" or "height".
func SizeRule(name, doc string) *Rule {
	return NewValue(param.Param{Name: name, Type: param.Number, Positive: true, Doc: doc}, 1000)
}

// MaxStepsRule returns the rule "max_steps".
func MaxStepsRule(steps int) *Rule {
	const doc = "the run ends after this step"
	return NewValue(param.Param{Name: "max_steps", Type: param.Whole, NotNegative: true, Doc: doc}, steps)
}

// ExplainMaxSteps gives the reason for a finish that the rule max_steps brought about.
func ExplainMaxSteps(finish Event, maxSteps *Rule) string {
	return fmt.Sprintf("time %d >= max_steps %s", finish.Time(), decimal.Plain(finish.Value(maxSteps)))
}

// AppendRoster appends how many bodies of a kind there are, the name and position of each, and a line of dots.
func AppendRoster(dst []byte, w *World, kind KindID) []byte {
	const usualLine, roomForMore = 32, 1024
	listed := 0
	for id := range w.Len(kind) {
		if w.now.State(kind, id) != Removed {
			listed++
		}
	}
	dst = slices.Grow(dst, usualLine*listed+roomForMore)
	dst = fmt.Appendf(dst, "Num %s %d:\n", w.game.Bodies[kind].Plural, listed)
	for b := range w.Bodies(kind) {
		if b.State() != Removed {
			dst = append(dst, b.Name()...)
			dst = b.AppendPosition(append(dst, ' '))
			dst = append(dst, '\n')
		}
	}
	return append(dst, "...."...)
}
