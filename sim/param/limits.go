package param

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"simrepl/sim/decimal"
	"simrepl/sim/geom"
	"simrepl/sim/words"
)

// MaxMagnitude bounds every coordinate, size and speed.
const MaxMagnitude = 1e15

const maxNameBytes = 1000

// InRange reports whether x is a number within ±MaxMagnitude.
func InRange(x float64) bool { return math.Abs(x) <= MaxMagnitude }

// Unmet returns what p demands that x is not, such as "a whole number", or "" if there is nothing.
func (p *Param) Unmet(x float64) string {
	switch {
	case p.Positive && x <= 0:
		return "a positive number"
	case p.NotNegative && x < 0:
		return "0 or more"
	case p.Type == Whole && x != math.Trunc(x):
		return "a whole number"
	}
	return ""
}

// CheckNumber returns the reason that p does not take x, if there is one.
func (p *Param) CheckNumber(x float64) error {
	if !InRange(x) {
		return rangeError(x)
	}
	return p.checkDemands(x)
}

func (p *Param) checkInteger(x float64) error {
	if x != math.Trunc(x) {
		return fmt.Errorf("got %s, want %s", decimal.Plain(x), p.Want())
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
		return fmt.Errorf("the name has %s bytes, over the limit of %s", words.Grouped(len(name)), words.Grouped(maxNameBytes))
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
