// Package history keeps the checkpoints of a run within a budget of memory.
//
// A tick numbers the states of a run in order. The steps after a checkpoint are
// not stored: its owner reaches them by running them again.
package history

import (
	"slices"
	"sort"
)

// A Checkpoint is a saved state, and the steps that can be run again from it.
type Checkpoint[State any] struct {
	State State
	Tick  int
	Last  int // the last tick that those steps reach
	Cost  int // the bytes that it shares with no earlier checkpoint, at most

	Edited  bool // it holds edits that were made between steps
	Derived bool // it only saves time: the steps from the checkpoint before lead to it
}

// A List holds checkpoints in order of tick. The first is always kept.
type List[State any] struct {
	Budget int // bytes

	checkpoints []Checkpoint[State]
	cost        int // of them all
}

// Len returns the number of checkpoints.
func (l *List[State]) Len() int { return len(l.checkpoints) }

// At returns a checkpoint by its position.
func (l *List[State]) At(i int) *Checkpoint[State] { return &l.checkpoints[i] }

// Top returns the last checkpoint.
func (l *List[State]) Top() *Checkpoint[State] { return &l.checkpoints[len(l.checkpoints)-1] }

// Search returns the first position from which on reached is true, or Len.
func (l *List[State]) Search(reached func(*Checkpoint[State]) bool) int {
	return sort.Search(l.Len(), func(i int) bool { return reached(l.At(i)) })
}

// Latest returns the position of the last checkpoint at or before a tick.
func (l *List[State]) Latest(tick int) int {
	return l.Search(func(c *Checkpoint[State]) bool { return c.Tick > tick }) - 1
}

// Clone returns a list that shares only the states with l.
func (l *List[State]) Clone() List[State] {
	clone := *l
	clone.checkpoints = slices.Clone(l.checkpoints)
	return clone
}

// Push adds a checkpoint. One of edits takes the place of one of earlier edits at the same tick.
func (l *List[State]) Push(c Checkpoint[State]) {
	if c.Edited && l.Len() > 0 && l.Top().Edited && l.Top().Tick == c.Tick {
		c.Cost += l.Top().Cost
		l.truncate(l.Len() - 1)
	}
	if l.Len() == 0 {
		c.Cost = 0 // the first is the world itself
	}
	c.Last = c.Tick
	l.checkpoints = append(l.checkpoints, c)
	l.cost += c.Cost
}

// DiscardAfter forgets all that comes after a tick.
func (l *List[State]) DiscardAfter(tick int) {
	l.truncate(l.Latest(tick) + 1)
	l.Top().Last = tick
}

func (l *List[State]) truncate(keep int) {
	for _, dropped := range l.checkpoints[keep:] {
		l.cost -= dropped.Cost
	}
	l.checkpoints = slices.Delete(l.checkpoints, keep, l.Len())
}

// OverBudget reports whether it is time to Shrink.
func (l *List[State]) OverBudget() bool { return l.cost > l.Budget }

// Shrink brings the list a quarter under its budget. It first drops every other
// one of the older checkpoints that only save time, and then the oldest.
// wholeCost is that of a checkpoint that shares nothing.
func (l *List[State]) Shrink(wholeCost int) {
	older := l.Len() * 3 / 4
	droppedPrevious := false
	l.drop(wholeCost, func(i int) bool {
		droppedPrevious = !droppedPrevious && l.At(i).Derived && i < older
		return droppedPrevious
	})
	target := l.Budget - l.Budget/4
	l.drop(wholeCost, func(int) bool { return l.cost > target })
}

// drop removes the checkpoints that unwanted chooses, but never the first or the last.
func (l *List[State]) drop(wholeCost int, unwanted func(i int) bool) {
	kept := 1
	for i := 1; i < l.Len(); i++ {
		if i < l.Len()-1 && unwanted(i) {
			l.bridge(l.At(kept-1), l.At(i), l.At(i+1), wholeCost)
			continue
		}
		*l.At(kept) = *l.At(i)
		kept++
	}
	l.checkpoints = slices.Delete(l.checkpoints, kept, l.Len())
}

// bridge hands the steps and the cost of a dropped checkpoint to its neighbours.
func (l *List[State]) bridge(previous, dropped, next *Checkpoint[State], wholeCost int) {
	if dropped.Derived {
		previous.Last = dropped.Last
	} else {
		previous.Last = max(previous.Tick, min(previous.Last, dropped.Tick-1))
		next.Derived = false
	}
	merged := max(next.Cost, min(dropped.Cost+next.Cost, wholeCost))
	l.cost += merged - dropped.Cost - next.Cost
	next.Cost = merged
}
