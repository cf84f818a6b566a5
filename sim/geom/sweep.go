package geom

// A Mover is a polygon in straight-line motion. With a nil Shape it is out of play.
type Mover struct {
	Placed
	Velocity Point
}

// A Pair is two ids. Pairs are ordered by their first id, then by their second.
type Pair uint64

// MakePair returns the pair of a and b, where a < b.
func MakePair(a, b int) Pair { return Pair(a)<<32 | Pair(b) }

// IDs returns the ids of p, the lower first.
func (p Pair) IDs() (a, b int) { return int(p >> 32), int(uint32(p)) }

// A Sweep finds the colliding pairs among movers, step after step. The zero Sweep is ready.
type Sweep struct {
	index Index
	near  []int
	pairs []Pair
}

// Invalidate makes the next call of Colliding assume nothing about the last.
func (s *Sweep) Invalidate() {}

// Colliding returns the pairs among n bodies that collide now, ascending.
// The slice is valid until the next call.
func (s *Sweep) Colliding(n int, body func(id int) Mover, rule Rule, spend func(units int) error) ([]Pair, error) {
	s.index.Reset()
	s.pairs = s.pairs[:0]
	for id := range n {
		if m := body(id); m.Shape != nil {
			s.index.Add(id, m.Bounds())
		}
	}
	for a := range n {
		m := body(a)
		if m.Shape == nil {
			continue
		}
		s.near = s.index.Append(s.near[:0], m.Bounds())
		if err := spend(len(s.near)); err != nil {
			return nil, err
		}
		for _, b := range s.near {
			if b > a && m.Collides(body(b).Placed, rule) {
				s.pairs = append(s.pairs, MakePair(a, b))
			}
		}
	}
	return s.pairs, nil
}
