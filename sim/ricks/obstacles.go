package ricks

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/internal/spatial"
)

const maxObstacles = 100_000

// An obstacleList is immutable, so that the times and forks of a world can share it.
type obstacleList struct {
	points   []geom.Point
	strips   strips
	index    func() *spatial.Index // nil for a list that is quicker to scan
	cost     int                   // about how many bytes it shares with no other list
	extended atomic.Bool           // a longer list has taken the room after points
}

func newObstacleList(points []geom.Point) (*obstacleList, error) {
	return adoptObstacles(slices.Clone(points), strips{}, len(points))
}

// with returns the list with one more obstacle. The first such list shares o's memory.
func (o *obstacleList) with(p geom.Point) (*obstacleList, error) {
	if o.extended.Swap(true) {
		return adoptObstacles(append(slices.Clip(o.points), p), o.strips, len(o.points)+1)
	}
	return adoptObstacles(append(o.points, p), o.strips, 1)
}

// adoptObstacles makes a list of points, of which the last few are fresh and the rest are in the known strips.
func adoptObstacles(points []geom.Point, known strips, fresh int) (*obstacleList, error) {
	const longestScan, bytesEach = 96, 64
	if len(points) > maxObstacles {
		return nil, fmt.Errorf("got %d obstacles; a board has at most 100,000", len(points))
	}
	o := &obstacleList{points: points, strips: known, cost: bytesEach * fresh}
	for _, p := range points[len(points)-fresh:] {
		o.strips = o.strips.with(stripsOf(geom.Around(p, 0)))
	}
	if len(points) > longestScan {
		o.index = sync.OnceValue(o.buildIndex)
	}
	return o, nil
}

func (o *obstacleList) buildIndex() *spatial.Index {
	index := new(spatial.Index)
	index.Grow(len(o.points))
	for i, p := range o.points {
		index.Add(i, geom.Around(p, 0))
	}
	index.Build()
	return index
}

// firstObstacleHit returns the first obstacle that a Rick hits.
func firstObstacleHit(s *sim.Step, rick rickRef) (geom.Point, bool) {
	id, r := rick.ID, rick.Row
	if obstacles.Replaced(s) || hits.Replaced(s) {
		points := obstacles.Call(s, id)
		s.Work(len(points))
		return firstHitAmong(s, id, points)
	}
	if !terrainUnder(s, rick).obstacles.meet(stripsOf(r.square())) {
		return geom.Point{}, false
	}
	return boards.At(s, r.board.id(s)).obstacles.firstHit(s, id)
}

// firstHit is firstObstacleHit under the built-in rules, by which no point outside a Rick's square is hit.
func (o *obstacleList) firstHit(s *sim.Step, id int) (geom.Point, bool) {
	square := ricks.At(s, id).square()
	isHit := func(i int) bool { return hits.Call(s, sim.At{ID: id, Point: o.points[i]}) }
	if o.index != nil {
		if i, ok := o.index().First(square, sim.None, isHit); ok {
			return o.points[i], true
		}
		return geom.Point{}, false
	}
	for i, p := range o.points {
		if square.Contains(p) && isHit(i) {
			return p, true
		}
	}
	return geom.Point{}, false
}

func firstHitAmong(s *sim.Step, id int, points []geom.Point) (geom.Point, bool) {
	for _, p := range points {
		if isFree(s, id) && hits.Call(s, sim.At{ID: id, Point: p}) {
			return p, true
		}
	}
	return geom.Point{}, false
}
