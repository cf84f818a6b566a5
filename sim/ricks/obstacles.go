package ricks

import (
	"fmt"
	"slices"
	"sync"

	"simrepl/sim/geom"
)

const maxObstacles = 100_000

// obstacles is the immutable list of a board's obstacles.
type obstacles struct {
	points []geom.Point
	index  func() *geom.Index // nil for a list that is quicker to scan
}

var noObstacles = &obstacles{}

func newObstacles(points []geom.Point) (*obstacles, error) {
	const longestScan = 96
	if len(points) > maxObstacles {
		return nil, fmt.Errorf("got %d obstacles; a board has at most 100,000", len(points))
	}
	o := &obstacles{points: slices.Clone(points)}
	if len(points) > longestScan {
		o.index = sync.OnceValue(func() *geom.Index {
			index := new(geom.Index)
			for i, p := range o.points {
				index.Add(i, geom.Around(p, 0))
			}
			index.Build()
			return index
		})
	}
	return o, nil
}

// size returns about how many bytes the list holds.
func (o *obstacles) size() int {
	if o.index != nil {
		return 64 * len(o.points)
	}
	return 16 * len(o.points)
}

// firstHit returns the first obstacle that r hits.
func (o *obstacles) firstHit(r *rick) (geom.Point, bool) {
	if o.index == nil {
		return firstHit(r, o.points)
	}
	i, ok := o.index().First(r.square(), -1, func(i int) bool { return hits(r.square(), o.points[i]) })
	if !ok {
		return geom.Point{}, false
	}
	return o.points[i], true
}

func firstHit(r *rick, points []geom.Point) (geom.Point, bool) {
	square := r.square()
	for _, p := range points {
		if hits(square, p) {
			return p, true
		}
	}
	return geom.Point{}, false
}
