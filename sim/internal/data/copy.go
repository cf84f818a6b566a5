package data

import (
	"errors"
	"fmt"
	"math"

	"simrepl/sim/param"
)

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
