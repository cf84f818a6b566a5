// Package data holds the tables in which users keep values of their own.
//
// A table is stored as an immutable [Tree], so that a world saves it by keeping
// a pointer. Users read and change it through a [View], which puts a new Tree in
// the place of the old one.
package data

import (
	"errors"
	"fmt"
	"math"

	"simrepl/sim/param"
)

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

// MaxDepth bounds how deeply tables nest.
const MaxDepth = 100

// ErrDepth refuses a table that nests deeper than MaxDepth.
var ErrDepth = errors.New("tables nest more than 100 deep (does one contain itself?)")

// A Table is a table to be copied into a world.
type Table []Entry

// An Entry is a key with its value.
type Entry struct{ Key, Value any }

// TypeName implements [param.Typed].
func (Table) TypeName() string { return "table" }

func isTable(value any) bool {
	switch value.(type) {
	case Table, *View:
		return true
	}
	return false
}

// Copy returns a Table or *View as a world stores it.
func (s *Space) Copy(value any) (*Tree, error) {
	if !isTable(value) {
		return nil, fmt.Errorf("got %s, want table", param.TypeName(value))
	}
	copied, err := s.copyValue(value, MaxDepth)
	t, _ := copied.(*Tree)
	return t, err
}

func (s *Space) copyKey(key any) (any, error) {
	if x, ok := key.(float64); ok && math.IsNaN(x) {
		return nil, errors.New("a key cannot be NaN")
	}
	if key == nil || param.TypeName(key) == "table" {
		return nil, fmt.Errorf("got %s as a key, want number, string, boolean or body", param.TypeName(key))
	}
	if _, ok := key.(string); ok {
		return key, nil // not retained: it may only be looked up
	}
	return s.copyValue(key, 0)
}

// copyValue returns value as a world stores it. Tables may nest room deep.
func (s *Space) copyValue(value any, room int) (any, error) {
	switch v := value.(type) {
	case nil, float64, bool:
		return value, nil
	case string:
		s.host.Retain(len(v))
		return value, nil
	case int:
		return float64(v), nil
	case *View:
		return s.copyView(v, room)
	case Table:
		return s.copyTable(v, room)
	}
	if ref, isBody, err := s.host.Ref(value); isBody {
		return ref, err
	}
	return nil, fmt.Errorf("got %s, want number, string, boolean, body or table of these", param.TypeName(value))
}

// copyView shares the entries of one of the world's own tables, since they are immutable.
func (s *Space) copyView(v *View, room int) (any, error) {
	if v.space != s {
		var entries Table
		for key, value := range v.All() {
			entries = append(entries, Entry{Key: key, Value: value})
		}
		return s.copyTable(entries, room)
	}
	t := v.current()
	if int(t.depth()) > room {
		return nil, ErrDepth
	}
	return s.asNewTable(t), nil
}

func (s *Space) copyTable(entries Table, room int) (any, error) {
	if room <= 0 {
		return nil, ErrDepth
	}
	if err := s.host.Spend(1 + len(entries)); err != nil {
		return nil, err
	}
	var t *Tree
	for _, entry := range entries {
		key, err := s.copyKey(entry.Key)
		if err != nil {
			return nil, err
		}
		value, err := s.copyValue(entry.Value, room-1)
		if errors.Is(err, ErrDepth) {
			return nil, err // a hundred keys would not help
		}
		if err != nil {
			return nil, fmt.Errorf("%v: %w", entry.Key, err)
		}
		s.host.Retain(textSize(key))
		t = t.set(key, value)
	}
	s.host.Retain(nodeSize * len(entries))
	return s.asNewTable(t), nil
}

// asNewTable returns t's entries under a serial number of their own.
func (s *Space) asNewTable(t *Tree) *Tree {
	s.lastSerial++
	copied := t.contents()
	copied.serial = s.lastSerial
	return &copied
}
