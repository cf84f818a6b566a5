package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"simrepl/sim/decimal"
	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/spell"
)

// MaxMagnitude bounds every coordinate, size and speed.
const MaxMagnitude = param.MaxMagnitude

// A Type is the type of a field, rule, argument or result.
type Type uint8

// The types, each with the Go type of its values.
const (
	Number  Type = iota // float64; an int is accepted too
	Whole               // float64 with no fraction
	Boolean             // bool
	Text                // string
	Choice              // string, one of Param.Choices
	Point               // geom.Point
	Points              // []geom.Point, not to be changed
	BodyRef             // Body, of the kind Param.Of
	Link                // as BodyRef, but may be given as the body's name
)

// A Bound restricts the sign of a number.
type Bound uint8

const (
	AnySign Bound = iota
	Positive
	NotNegative
)

// A Param describes a named value, and checks it in the same words wherever it is given.
type Param struct {
	Name, Doc string
	Type      Type
	Bound     Bound
	Choices   []string
	Of        string // the name of a kind of body
	Optional  bool   // may be nil, or be left out
	Plain     bool   // a number that transcripts print with no forced decimal
}

// Foreign stands for a value that has no Go form here, such as a Lua function.
// It holds the name of the value's type, for the message that refuses it.
type Foreign string

// Want describes the values that p takes.
func (p *Param) Want() string {
	switch p.Type {
	case Number:
		return "number"
	case Whole:
		return "whole number"
	case Boolean:
		return "true or false"
	case Text:
		return "string"
	case Choice:
		return `"` + strings.Join(p.Choices, `" or "`) + `"`
	case Point:
		return "point such as {3, 4}"
	case Points:
		return "list of points such as {{3, 4}, {5, 6}}"
	case Link:
		return p.Of + " or its name"
	default:
		return p.Of
	}
}

// Check returns value in its Go type, or the reason that p does not take it.
// A body must be one of w's.
func (p *Param) Check(w *World, value any) (any, error) {
	switch v := value.(type) {
	case nil:
		if p.Optional {
			return nil, nil
		}
	case int:
		return p.Check(w, float64(v))
	case float64:
		if p.Type == Number || p.Type == Whole {
			return value, p.CheckNumber(v)
		}
	case bool:
		if p.Type == Boolean {
			return value, nil
		}
	case string:
		if p.Type == Text || p.Type == Link {
			return value, param.CheckName(v)
		}
		if p.Type == Choice {
			if !slices.Contains(p.Choices, v) {
				return nil, fmt.Errorf("unknown value %q%s", v, spell.Hint(v, p.Choices))
			}
			return value, nil
		}
	case geom.Point:
		if p.Type == Point {
			return value, checkPoint(v)
		}
	case []geom.Point:
		if p.Type == Points {
			return value, checkPoints(v)
		}
	case Body:
		if (p.Type == BodyRef || p.Type == Link) && v.kind != nil && v.kind.Name == p.Of {
			return value, w.checkOwn(v)
		}
	}
	return nil, fmt.Errorf("got %s, want %s", TypeName(value), p.Want())
}

// CheckNumber returns the reason that p does not take x, if there is one.
func (p *Param) CheckNumber(x float64) error {
	switch {
	case !InRange(x):
		return rangeError(x)
	case p.Bound == Positive && x <= 0:
		return fmt.Errorf("got %s, want a positive number", decimal.Plain(x))
	case p.Bound == NotNegative && x < 0:
		return fmt.Errorf("got %s, want 0 or more", decimal.Plain(x))
	case p.Type == Whole && x != math.Trunc(x):
		return fmt.Errorf("got %s, want a whole number", decimal.Plain(x))
	}
	return nil
}

// InRange reports whether x is a number within MaxMagnitude.
func InRange(x float64) bool { return math.Abs(x) <= MaxMagnitude }

var errNaN = errors.New("got NaN, want a number (look for 0/0 or the root of a negative number)")

func rangeError(x float64) error {
	switch {
	case math.IsNaN(x):
		return errNaN
	case math.IsInf(x, 0):
		return errors.New("got infinity, want a number within ±1e15 (look for a division by 0)")
	}
	return fmt.Errorf("%.16g is past the limit of ±1e15", x)
}

func checkPoint(p geom.Point) error {
	for _, x := range [...]float64{p.X, p.Y} {
		if !InRange(x) {
			return rangeError(x)
		}
	}
	return nil
}

func checkPoints(points []geom.Point) error {
	for i, p := range points {
		if err := checkPoint(p); err != nil {
			return fmt.Errorf("point %d: %w", i+1, err)
		}
	}
	return nil
}

// TypeName names the type of a value as messages do.
func TypeName(value any) string {
	switch v := value.(type) {
	case nil:
		return "nil"
	case float64, int:
		return "number"
	case bool:
		return "boolean"
	case string:
		return "string"
	case geom.Point:
		return "point"
	case []geom.Point:
		return "list of points"
	case Body:
		if v.kind == nil {
			return "nil"
		}
		return v.kind.Name
	case Table, *Data:
		return "table"
	case *World:
		return "world"
	case Foreign:
		return string(v)
	}
	return fmt.Sprintf("%T", value)
}

// AppendNumber appends x as transcripts print this value.
func (p *Param) AppendNumber(dst []byte, x float64) []byte {
	if p.Plain || p.Type == Whole {
		return decimal.AppendPlain(dst, x)
	}
	return decimal.AppendTenths(dst, x)
}

// pack stores a number, boolean or choice as a float64, and unpack reads it back.
func (p *Param) pack(value any) float64 {
	switch v := value.(type) {
	case bool:
		if v {
			return 1
		}
		return 0
	case string:
		return float64(slices.Index(p.Choices, v))
	}
	return value.(float64)
}

func (p *Param) unpack(x float64) any {
	switch p.Type {
	case Boolean:
		return x != 0
	case Choice:
		return p.Choices[int(x)]
	}
	return x
}
