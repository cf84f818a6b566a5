package sim

import "slices"

// serials numbers the bodies of a world. A rewind frees ids but never numbers,
// so a number tells a body from one that had its id in a future that was undone.
type serials struct {
	last   uint32
	first  [][]uint32 // by kind and id, that of the first body to have the id
	reused bool       // some id has had a second body
}

func (n *serials) next(kind KindID, id int) uint32 {
	n.last++
	if id == len(n.first[kind]) {
		n.first[kind] = append(n.first[kind], n.last)
	} else {
		n.reused = true
	}
	return n.last
}

// inherit takes over the numbers of a world that this one is a copy of, unless it has them already.
func (n *serials) inherit(other *serials) {
	if n.last < other.last {
		n.last = other.last
		n.reused = other.reused
		for kind := range n.first {
			n.first[kind] = slices.Clip(other.first[kind])
		}
	}
}

const idBits = 20 // enough for records.MaxRecords

// packBody returns a body as one of an event's numbers. Until an id is reused
// that is the id alone, which spares fetching the serial number from memory.
func (s *Step) packBody(kind KindID, id int) float64 {
	if !s.world.serials.reused {
		return float64(id)
	}
	return float64(int64(s.Body(kind, id).serial)<<idBits | int64(id))
}

func packedID(x float64) int { return int(int64(x) & (1<<idBits - 1)) }

func (w *World) unpackBody(kind KindID, x float64) Body {
	b := Body{w: w, kind: w.game.Bodies[kind], id: int32(packedID(x)), serial: uint32(int64(x) >> idBits)}
	if b.serial == 0 {
		b.serial = w.serials.first[kind][b.id]
	}
	return b
}
