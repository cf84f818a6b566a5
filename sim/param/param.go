// Package param describes and checks named values. The fields of bodies and
// events, the rules, the columns of files and the arguments of functions are all
// a [Param], so each is refused in the same words wherever it is given.
package param

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"simrepl/sim/decimal"
	"simrepl/sim/geom"
	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// A Type is the type of a value.
type Type uint8

// The types, each with the Go type of its values.
const (
	Text    Type = iota // string that passes CheckName
	Number              // float64 within ±MaxMagnitude; an int is accepted too
	Whole               // Number with no fraction
	Integer             // float64 of any size with no fraction, such as a count or a seed
	Boolean             // bool
	Choice              // string, one of Param.Choices
	Point               // geom.Point
	Points              // []geom.Point, not to be changed
	Strings             // []string
	Object              // any value whose type has the name Param.Of, such as a pig or a function
	Link                // as Object, but may be given as the object's name
)

// A Param describes a named value.
type Param struct {
	Name, Doc string
	Type      Type

	Positive    bool     // a number must be above 0
	NotNegative bool     // a number must be 0 or more
	Choices     []string // of a Choice
	Of          string   // the type of an Object or Link; for an Object it may be several: "string or function"
	Optional    bool     // it may be nil, or be left out

	// Plain says that transcripts print the number with no forced decimal.
	Plain bool

	// Aliases are other spellings of Name in the header of a file. Letter case,
	// spaces, punctuation and units in brackets do not matter.
	Aliases []string
}

// A Typed value knows the name that messages give its type.
type Typed interface{ TypeName() string }

// Foreign stands for a value that has no Go form here, such as a Lua function.
// It holds the name of the value's type.
type Foreign string

// TypeName implements [Typed].
func (f Foreign) TypeName() string { return string(f) }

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
	case Typed:
		return v.TypeName()
	}
	return fmt.Sprintf("%T", value)
}

// IsNumber reports whether p is a Number or a Whole.
func (p *Param) IsNumber() bool { return p.Type == Number || p.Type == Whole }

// Want describes the values that p takes.
func (p *Param) Want() string {
	switch p.Type {
	case Text:
		return "string"
	case Number:
		return "number"
	case Whole, Integer:
		return "whole number"
	case Boolean:
		return "true or false"
	case Choice:
		return `"` + strings.Join(p.Choices, `" or "`) + `"`
	case Point:
		return "point such as {3, 4}"
	case Points:
		return "list of points such as {{3, 4}, {5, 6}}"
	case Strings:
		return "list of strings"
	case Link:
		return p.Of + " or its name"
	}
	return p.Of
}

// Check returns value in its Go type, or the reason that p does not take it.
func (p *Param) Check(value any) (any, error) {
	switch v := value.(type) {
	case nil:
		if p.Optional {
			return nil, nil
		}
	case int:
		return p.Check(float64(v))
	case float64:
		if p.IsNumber() {
			return value, p.CheckNumber(v)
		}
		if p.Type == Integer {
			return value, p.checkDemands(v)
		}
	case bool:
		if p.Type == Boolean {
			return value, nil
		}
	case string:
		if p.Type == Text || p.Type == Link {
			return value, CheckName(v)
		}
		if p.Type == Choice {
			return value, p.checkChoice(v)
		}
	case geom.Point:
		if p.Type == Point {
			return value, CheckPoint(v)
		}
	case []geom.Point:
		if p.Type == Points {
			return value, checkPoints(v)
		}
	case []string:
		if p.Type == Strings {
			return value, nil
		}
	}
	if (p.Type == Object || p.Type == Link) && p.isOf(TypeName(value)) {
		return value, nil
	}
	return nil, fmt.Errorf("got %s, want %s", TypeName(value), p.Want())
}

func (p *Param) isOf(typeName string) bool {
	return typeName == p.Of || slices.Contains(strings.Split(p.Of, " or "), typeName)
}

func (p *Param) checkChoice(choice string) error {
	if !slices.Contains(p.Choices, choice) {
		return fmt.Errorf("unknown value %q%s", choice, spell.Hint(choice, p.Choices))
	}
	return nil
}

// AppendNumber appends x as transcripts print this value.
func (p *Param) AppendNumber(dst []byte, x float64) []byte {
	if p.Plain || p.Type == Whole {
		return decimal.AppendPlain(dst, x)
	}
	return decimal.AppendTenths(dst, x)
}

// MaxMagnitude bounds every coordinate, size and speed.
const MaxMagnitude = 1e15

const maxNameBytes = 1000

// InRange reports whether x is a number within ±MaxMagnitude.
func InRange(x float64) bool { return math.Abs(x) <= MaxMagnitude }

// Unmet returns what p demands that x is not, such as "a whole number", or "" if there is nothing.
func (p *Param) Unmet(x float64) string {
	switch {
	case p.Type == Integer && x != math.Trunc(x):
		return "whole number"
	case p.Positive && x <= 0:
		return "a positive number"
	case p.NotNegative && x < 0:
		return "0 or more"
	case p.Type == Whole && x != math.Trunc(x):
		return "a whole number"
	}
	return ""
}

// Takes reports whether CheckNumber would accept x, and is quicker.
func (p *Param) Takes(x float64) bool { return InRange(x) && p.Unmet(x) == "" }

// CheckNumber returns the reason that p does not take x, if there is one.
func (p *Param) CheckNumber(x float64) error {
	if !InRange(x) {
		return rangeError(x)
	}
	return p.checkDemands(x)
}

func (p *Param) checkDemands(x float64) error {
	if want := p.Unmet(x); want != "" {
		return fmt.Errorf("got %s, want %s", decimal.Plain(x), want)
	}
	return nil
}

func rangeError(x float64) error {
	switch {
	case math.IsNaN(x):
		return errors.New("got NaN, want a number (look for 0/0 or the root of a negative number)")
	case math.IsInf(x, 0):
		return errors.New("got infinity, want a number within ±1e15 (look for a division by 0)")
	}
	return fmt.Errorf("%.16g is past the limit of ±1e15", x)
}

// CheckPoint returns an error unless both coordinates of p are [InRange].
func CheckPoint(p geom.Point) error {
	switch {
	case !InRange(p.X):
		return rangeError(p.X)
	case !InRange(p.Y):
		return rangeError(p.Y)
	}
	return nil
}

func checkPoints(points []geom.Point) error {
	for i, p := range points {
		if err := CheckPoint(p); err != nil {
			return fmt.Errorf("point %d: %w", i+1, err)
		}
	}
	return nil
}

// CheckName reports why name cannot be the name of a body, or nil if it can.
func CheckName(name string) error {
	switch {
	case name == "":
		return errors.New("the name is empty")
	case len(name) > maxNameBytes:
		return fmt.Errorf("the name has %s bytes, over the limit of %s",
			words.Grouped(len(name)), words.Grouped(maxNameBytes))
	case !utf8.ValidString(name):
		return errors.New("the name is not valid UTF-8")
	}
	for _, c := range name {
		switch c {
		case 0:
			return errors.New("the name holds a NUL byte")
		case '\n', '\v', '\f', '\r', '\u0085', '\u2028', '\u2029':
			return errors.New("the name holds a line break")
		}
	}
	return nil
}
