package geom

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Distances from a line that count as rounding error, in ulps of the polygon's largest coordinates.
const (
	flatUlps = 1 // a polygon no thicker than this has no area
	dentUlps = 4 // a dent no deeper than this is forgiven
)

// checkOutline returns the reason why vertices are not a convex polygon, if there is one.
func checkOutline(vertices []Point, bounds Box) error {
	if isClearlyConvex(vertices, bounds) {
		return nil
	}
	order := make([]int, 0, 16)
	for i := range vertices {
		order = append(order, i)
	}
	slices.SortFunc(order, func(i, j int) int {
		p, q := vertices[i], vertices[j]
		return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y), i-j)
	})
	if err := checkRepeats(vertices, order); err != nil {
		return err
	}
	s := newScale(bounds)
	corners := appendHull(make([]int, 0, 16), vertices, order)
	if s.isFlat(vertices, corners) {
		return errors.New("the polygon has no area: all its vertices lie on one line")
	}
	if err := orderCorners(vertices, corners); err != nil {
		return err
	}
	for k, from := range corners {
		if err := s.checkSide(vertices, from, corners[(k+1)%len(corners)]); err != nil {
			return err
		}
	}
	return nil
}

// isClearlyConvex accepts the usual polygon in one pass: it turns the same way
// at every vertex, by far more than rounding error, and goes round only once.
func isClearlyConvex(vertices []Point, bounds Box) bool {
	size := bounds.Max.Sub(bounds.Min)
	magnitude := max(-bounds.Min.X, -bounds.Min.Y, bounds.Max.X, bounds.Max.Y)
	maxError := float64(16*dentUlps*ulp*magnitude*(size.X+size.Y)) + minProduct
	n := len(vertices)
	at := vertices[n-1]
	in := at.Sub(vertices[n-2])
	var lefts, rights, reversals int
	for _, next := range vertices {
		out := next.Sub(at)
		turn := in.Cross(out)
		lefts += bit(turn > maxError)
		rights += bit(turn < -maxError)
		reversals += bit(in.Y > 0) ^ bit(out.Y > 0)
		at = next
		in = out
	}
	return max(lefts, rights) == n && reversals == 2
}

// checkRepeats names the first vertex that equals an earlier one. Equal vertices are neighbours in order.
func checkRepeats(vertices []Point, order []int) error {
	original, repeat := 0, len(vertices)
	for k, i := range order[1:] {
		if vertices[i] == vertices[order[k]] && i < repeat {
			original, repeat = order[k], i
		}
	}
	if repeat == len(vertices) {
		return nil
	}
	hint := ""
	if original == 0 && repeat == len(vertices)-1 {
		hint = "; leave it out, as the outline closes by itself"
	}
	return fmt.Errorf("repeated vertex: %s is the same as vertex %d%s",
		vertexLabel(vertices, repeat), original+1, hint)
}

// appendHull appends to the empty corners the vertices of the convex hull,
// anticlockwise. The vertices are distinct, and order sorts them by x, then y.
func appendHull(corners []int, vertices []Point, order []int) []int {
	for range 2 { // the lower half, then the upper
		start := len(corners)
		for _, i := range order {
			k := len(corners)
			for k >= start+2 && orient(vertices[corners[k-2]], vertices[corners[k-1]], vertices[i]) <= 0 {
				k--
			}
			corners = append(corners[:k], i)
		}
		corners = corners[:len(corners)-1]
		slices.Reverse(order)
	}
	return corners
}

// orderCorners sorts the hull's corners into their given order. An outline
// that visits them in any order but round the hull must cross itself.
func orderCorners(vertices []Point, corners []int) error {
	aroundHull := append(make([]int, 0, 16), corners...)
	slices.Sort(corners)
	n := len(corners)
	at := slices.Index(aroundHull, corners[0])
	step := 1
	if aroundHull[(at+1)%n] != corners[1] { // The outline is clockwise.
		step = n - 1
	}
	for _, corner := range corners[1:] {
		at = (at + step) % n
		if aroundHull[at] != corner {
			return fmt.Errorf("the outline crosses itself at or after the edge to %s; "+
				"list the vertices in order around the polygon", vertexLabel(vertices, corner))
		}
	}
	return nil
}

// A scale measures in units that bring a polygon's largest x and y near 1, so
// that rounding error is about one ulp on both axes and nothing underflows.
type scale struct{ expX, expY int }

func newScale(bounds Box) scale {
	_, expX := math.Frexp(max(-bounds.Min.X, bounds.Max.X))
	_, expY := math.Frexp(max(-bounds.Min.Y, bounds.Max.Y))
	return scale{expX: 1 - expX, expY: 1 - expY}
}

// span returns the displacement from a to b.
func (s scale) span(a, b Point) Point {
	return Point{X: math.Ldexp(b.X-a.X, s.expX), Y: math.Ldexp(b.Y-a.Y, s.expY)}
}

// ulpsOff returns how far the end of v is from the line along side.
func ulpsOff(side, v Point) float64 {
	return math.Abs(side.Cross(v)) / (math.Abs(side.X) + math.Abs(side.Y)) / ulp
}

// isFlat reports whether the corners lie on one line, give or take rounding error.
func (s scale) isFlat(vertices []Point, corners []int) bool {
	farthest := func(from Point) (to Point) {
		longest := -1.0
		for _, i := range corners {
			if length := s.span(from, vertices[i]).Length(); length > longest {
				longest, to = length, vertices[i]
			}
		}
		return to
	}
	a := farthest(vertices[0])
	side := s.span(a, farthest(a))
	return len(corners) < 3 || !slices.ContainsFunc(corners, func(i int) bool {
		return ulpsOff(side, s.span(a, vertices[i])) > flatUlps
	})
}

// checkSide checks that the vertices between two neighbouring corners run straight from one to the other.
func (s scale) checkSide(vertices []Point, from, to int) error {
	n := len(vertices)
	side := s.span(vertices[from], vertices[to])
	slack := float64(dentUlps * ulp * (math.Abs(side.X) + math.Abs(side.Y)))
	dent, back := -1, -1 // the vertices at fault
	deepest := float64(dentUlps)
	reached := 0.0
	for i := from; i != to; {
		i = (i + 1) % n
		v := s.span(vertices[from], vertices[i])
		if depth := ulpsOff(side, v); depth > deepest {
			dent, deepest = i, depth
		}
		along := side.Dot(v)
		if along < reached-slack && back < 0 {
			back = i
		}
		reached = max(reached, along)
	}
	switch {
	case dent >= 0:
		return fmt.Errorf("the polygon is not convex: it has a dent at %s", vertexLabel(vertices, dent))
	case back >= 0:
		return fmt.Errorf("the outline crosses itself: it doubles back to %s", vertexLabel(vertices, back))
	}
	return nil
}

// vertexLabel names a vertex as users count them, from 1.
func vertexLabel(vertices []Point, i int) string {
	return fmt.Sprintf("vertex %d (%.15g,%.15g)", i+1, vertices[i].X, vertices[i].Y)
}
