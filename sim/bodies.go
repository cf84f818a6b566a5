package sim

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"

	"simrepl/sim/records"
)

// Len returns the number of bodies of a kind, in play or not.
func (w *World) Len(kind KindID) int { return w.now.Len(kind) }

// Body returns a body by its position, from 0, among those of its kind.
func (w *World) Body(kind KindID, id int) Body { return w.now.Body(kind, id) }

// Bodies returns the bodies of a kind in file order, in play or not.
func (w *World) Bodies(kind KindID) iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for id := 0; id < w.Len(kind); id++ {
			if !yield(w.Body(kind, id)) {
				return
			}
		}
	}
}

// Moving returns the bodies that are in motion.
func (w *World) Moving() iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for _, kind := range w.game.Bodies {
			if !kind.Moves {
				continue
			}
			for id := 0; id < w.Len(kind.id); id++ {
				if w.now.State(kind.id, id) == kind.Moving && !yield(w.Body(kind.id, id)) {
					return
				}
			}
		}
	}
}

// Find returns the first body with the given name, preferring one that was not removed.
func (w *World) Find(name string) (Body, bool) {
	var removed Body
	for _, kind := range w.game.Bodies {
		if kind.Hidden {
			continue
		}
		b, ok := w.FindKind(kind.id, name)
		if ok && b.State() != Removed {
			return b, true
		}
		if ok && !removed.Valid() {
			removed = b
		}
	}
	return removed, removed.Valid()
}

// FindKind is Find among the bodies of one kind.
func (w *World) FindKind(kind KindID, name string) (Body, bool) {
	id := w.now.bodies[kind].find(name)
	if id == None {
		return Body{}, false
	}
	return w.Body(kind, id), true
}

// Fields holds the fields of a new body or event by name.
type Fields map[string]any

// Add adds a body of the named kind. Fields may include "data". A body added
// during a step joins in the next.
func (w *World) Add(kindName string, fields Fields) (Body, error) {
	kind, err := w.game.Kind(kindName)
	if err != nil {
		return Body{}, err
	}
	b, err := w.add(kind, fields)
	if err != nil {
		return Body{}, fmt.Errorf("add_%s: %w", kind.Name, err)
	}
	return b, nil
}

func (w *World) add(kind *BodyKind, fields Fields) (Body, error) {
	values, err := w.acceptFields(kind, fields)
	if err != nil {
		return Body{}, err
	}
	var data *dataTree
	if fields["data"] != nil {
		data, err = w.data.Copy(fields["data"])
		if err != nil {
			return Body{}, fmt.Errorf("data: %w", err)
		}
	}
	if w.Len(kind.id) >= records.MaxRecords {
		return Body{}, fmt.Errorf("a world holds at most 1,000,000 %s", kind.Plural)
	}
	if err := w.edit(); err != nil {
		return Body{}, err
	}
	name, _ := fields["name"].(string)
	b := w.now.newBody(kind, name)
	if data != nil {
		b.editExtra().data = data
	}
	for i, f := range kind.Fields {
		if values[i] != nil {
			f.store(w.now, b.ID(), values[i])
		}
	}
	b.complete()
	return b, nil
}

// complete finishes a new body whose fields have been set.
func (b Body) complete() {
	if b.Name() == "" {
		b.w.now.Rename(b.kind.id, b.ID(), b.kind.Name+" "+strconv.Itoa(b.ID()+1))
	}
	b.noteStart()
}

// acceptFields checks the fields of a new body, and returns them in the order of kind.Fields.
func (w *World) acceptFields(kind *BodyKind, fields Fields) (values []any, err error) {
	values = make([]any, len(kind.Fields))
	var missing *Field
	known := 0
	if _, ok := fields["data"]; ok {
		known++
	}
	for i, f := range kind.Fields {
		given, ok := fields[f.Name]
		if !ok {
			if missing == nil && f.Writable() && !f.Optional {
				missing = f
			}
			continue
		}
		known++
		values[i], err = f.accept(w, None, given)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	if known < len(fields) {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if _, err := kind.Field(name); err != nil && name != "data" {
				return nil, fmt.Errorf("%w; values of your own go in data", err)
			}
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("%s is missing: want %s", missing.Name, missing.Want())
	}
	return values, nil
}
