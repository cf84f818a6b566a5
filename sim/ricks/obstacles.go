package ricks

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"simrepl/sim/geom"
	"simrepl/sim/internal/spatial"
)

const maxObstacles = 100_000

// obstacles is the immutable list of a board's obstacles.
type obstacles struct {
	points   []geom.Point
	lanes    lanes
	index    func() *spatial.Index // nil for a list that is quicker to scan
	cost     int                   // about how many bytes it shares with no other list
	extended atomic.Bool           // a longer list has taken the room after points
}

var noObstacles = &obstacles{}

func newObstacles(points []geom.Point) (*obstacles, error) {
	return adoptObstacles(slices.Clone(points), lanes{}, len(points))
}

// with returns the list with one more obstacle. The first such list shares o's memory.
func (o *obstacles) with(p geom.Point) (*obstacles, error) {
	if o.extended.Swap(true) {
		return adoptObstacles(append(slices.Clip(o.points), p), o.lanes, len(o.points)+1)
	}
	return adoptObstacles(append(o.points, p), o.lanes, 1)
}

// adoptObstacles makes a list of points, of which the last few are fresh and the rest are in the given lanes.
func adoptObstacles(points []geom.Point, known lanes, fresh int) (*obstacles, error) {
	const longestScan, bytesEach = 96, 64
	if len(points) > maxObstacles {
		return nil, fmt.Errorf("got %d obstacles; a board has at most 100,000", len(points))
	}
	for _, p := range points[len(points)-fresh:] {
		known = known.with(lanesOf(geom.Box{Min: p, Max: p}))
	}
	o := &obstacles{points: points, lanes: known, cost: bytesEach * fresh}
	if len(points) > longestScan {
		o.index = sync.OnceValue(func() *spatial.Index {
			index := new(spatial.Index)
			index.Grow(len(points))
			for i, p := range points {
				index.Add(i, geom.Around(p, 0))
			}
			index.Build()
			return index
		})
	}
	return o, nil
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
