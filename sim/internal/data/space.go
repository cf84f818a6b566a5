// Package data holds the tables in which users keep values of their own.
//
// A table is stored as an immutable [Tree], so that a world saves it by keeping
// a pointer. Users read and change it through a [View], which puts a new Tree in
// the place of the old one.
package data

import "fmt"

// A Ref is a body without its world, so that a fork finds its own. As the owner
// of a table, the zero Ref is the world itself.
type Ref struct {
	Kind, ID int32
	Serial   uint32
}

// A Host is the world that tables belong to.
type Host interface {
	// Ref returns the Ref of a value, if it is a body. One of another world or time is an error.
	Ref(value any) (ref Ref, isBody bool, err error)
	// Body is the reverse of Ref.
	Body(ref Ref) any
	// Root returns the table of an owner, or an error if the owner does not exist now.
	Root(owner Ref) (*Tree, error)
	// SetRoot replaces the table of an owner, or returns the reason that the world cannot be changed.
	SetRoot(owner Ref, t *Tree) error
	// Retain is told of bytes that the world's history may keep.
	Retain(bytes int)
	// Spend is told of work, and may stop it.
	Spend(units int) error
}

// A Space holds the views of one world's tables.
type Space struct {
	host       Host
	lastSerial uint64 // never rewound, so never reused
	roots      map[Ref]*View
}

// NewSpace returns the Space of a new world.
func NewSpace(host Host) *Space { return &Space{host: host} }

// Inherit prepares s to hold the Trees of another Space.
func (s *Space) Inherit(other *Space) { s.lastSerial = max(s.lastSerial, other.lastSerial) }

// Root returns the view of the table of an owner that exists.
func (s *Space) Root(owner Ref) *View {
	t, _ := s.host.Root(owner)
	v := s.roots[owner]
	if v == nil || v.last.contents().serial != t.contents().serial {
		if s.roots == nil {
			s.roots = map[Ref]*View{}
		}
		v = &View{space: s, owner: owner}
		s.roots[owner] = v
	}
	v.last = t
	return v
}

// SetRoot replaces the table of an owner that exists by a copy of a Table or *View.
func (s *Space) SetRoot(owner Ref, value any) error {
	t, err := s.Copy(value)
	if err == nil {
		s.Root(owner) // so that the view that it has keeps the last contents
		err = s.host.SetRoot(owner, t)
	}
	if err != nil {
		return fmt.Errorf("data: %w", err)
	}
	return nil
}

// ReadOnly returns a view of the fields of an event.
func (s *Space) ReadOnly(t *Tree) *View { return &View{space: s, last: t, readOnly: true} }
