package sim

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"simrepl/sim/cow"
	"simrepl/sim/geom"
	"simrepl/sim/records"
)

// bodyTable holds what all bodies have, for one kind. The Engine holds the rest.
type bodyTable struct {
	kind   *BodyKind
	rows   cow.Table[bodyRow]
	states cow.Table[State]
	extras cow.Table[bodyExtra] // as long as the last body that has one
	joined int                  // bodies from this one on were added during the present step

	// byName has the first body that has had a name, and namesakes the others in
	// order. They are built when first needed, and only propose candidates.
	byName    map[string]int32
	namesakes map[string][]int32
}

type bodyRow struct {
	name   string
	serial uint32
}

// A bodyExtra is what many bodies never need.
type bodyExtra struct {
	data   *table
	former *formerName
	start  geom.Point // of a body that moves
	added  int        // the time, for a body that moves
}

func (b Body) extra() bodyExtra {
	if extras := &b.table().extras; b.ID() < extras.Len() {
		return *extras.At(b.ID())
	}
	return bodyExtra{}
}

func (b Body) editExtra() *bodyExtra {
	extras := &b.table().extras
	for extras.Len() <= b.ID() {
		extras.Append(bodyExtra{})
	}
	return extras.Edit(b.ID())
}

// A formerName is what a body was called in the events before a rename.
type formerName struct {
	name    string
	events  int // how many had happened
	earlier *formerName
}

// Len returns the number of bodies of a kind, in play or not.
func (w *World) Len(kind KindID) int { return w.bodies[kind].rows.Len() }

// Joined returns the number of bodies of a kind that take part in the present step.
func (w *World) Joined(kind KindID) int { return w.bodies[kind].joined }

// Body returns a body by its position, from 0, among those of its kind.
func (w *World) Body(kind KindID, id int) Body {
	bodies := w.bodies[kind]
	return Body{w, bodies.kind, int32(id), bodies.rows.At(id).serial}
}

// Bodies returns the bodies of a kind in file order, in play or not.
func (w *World) Bodies(kind KindID) iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for id := 0; id < w.Len(kind) && yield(w.Body(kind, id)); id++ {
		}
	}
}

// Moving returns the bodies that are in motion: the bird in flight, the free Ricks, the asteroids.
func (w *World) Moving() iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for _, kind := range w.game.Bodies {
			for id := 0; kind.Moves && id < w.Len(kind.id); id++ {
				if w.State(kind.id, id) == kind.Moving && !yield(w.Body(kind.id, id)) {
					return
				}
			}
		}
	}
}

// Name returns the name of a body.
func (w *World) Name(kind KindID, id int) string { return w.bodies[kind].rows.At(id).name }

// State returns the state of a body.
func (w *World) State(kind KindID, id int) State { return *w.bodies[kind].states.At(id) }

// SetState changes the state of a body. It is for an Engine.
func (w *World) SetState(kind KindID, id int, s State) { *w.bodies[kind].states.Edit(id) = s }

// Rename changes the name of a body. It is for a Field's setter.
func (w *World) Rename(b Body, name string) {
	row := b.table().rows.Edit(b.ID())
	if former := b.extra().former; row.name != name && w.events > 0 && (former == nil || former.events < w.events) {
		b.editExtra().former, w.renamed = &formerName{row.name, w.events, former}, true
	}
	row.name = name
	b.table().index(b.ID())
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
	var data *table
	if given := fields["data"]; given != nil {
		if data, err = w.copyRoot(given); err != nil {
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
	if name == "" {
		name = kind.Name + " " + strconv.Itoa(w.Len(kind.id)+1)
	}
	b := w.NewBody(kind.id, name)
	if data != nil {
		b.editExtra().data = data
	}
	for i, f := range kind.Fields {
		if values[i] != nil {
			f.store(b, values[i])
		}
	}
	b.noteStart()
	return b, nil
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
		if values[i], err = f.accept(Body{w: w, kind: kind, id: -1}, given); err != nil {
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

// NewBody appends a body with blank fields. It is for a File's loader.
func (w *World) NewBody(kind KindID, name string) Body {
	bodies := w.bodies[kind]
	id := bodies.rows.Len()
	w.lastBody++
	bodies.rows.Append(bodyRow{name: name, serial: uint32(w.lastBody)})
	bodies.states.Append(0)
	bodies.index(id)
	if !w.stepping {
		bodies.joined = id + 1
	}
	w.engine.Append(kind)
	b := w.Body(kind, id)
	if b.kind.Moves {
		b.editExtra().added = w.time
	}
	return b
}

// Find returns the first body with the given name, preferring one that was not removed.
func (w *World) Find(name string) (found Body, ok bool) {
	for _, kind := range w.game.Bodies {
		if kind.Hidden {
			continue
		}
		if b, has := w.FindKind(kind.id, name); has && (!ok || found.State() == Removed && b.State() != Removed) {
			found, ok = b, true
		}
	}
	return found, ok
}

// FindKind is Find among the bodies of one kind.
func (w *World) FindKind(kind KindID, name string) (Body, bool) {
	bodies := w.bodies[kind]
	if bodies.byName == nil {
		bodies.byName, bodies.rows.OnLoad = make(map[string]int32, bodies.rows.Len()), bodies.index
		bodies.namesakes = map[string][]int32{}
		for id := range bodies.rows.Len() {
			bodies.index(id)
		}
	}
	key, found := bodies.key(name), -1
	for id := range bodies.candidates(key) {
		if id >= bodies.rows.Len() || bodies.key(bodies.rows.At(id).name) != key {
			continue
		}
		if w.State(kind, id) != Removed {
			return w.Body(kind, id), true
		}
		if found < 0 {
			found = id
		}
	}
	if found < 0 {
		return Body{}, false
	}
	return w.Body(kind, found), true
}

func (t *bodyTable) key(name string) string {
	if t.kind.FoldNames {
		return strings.ToLower(name)
	}
	return name
}

func (t *bodyTable) index(id int) {
	if t.byName == nil {
		return
	}
	key := t.key(t.rows.At(id).name)
	first, taken := t.byName[key]
	if !taken || int(first) > id {
		t.byName[key] = int32(id)
	}
	if !taken || int(first) == id {
		return
	}
	later := max(first, int32(id))
	if at, listed := slices.BinarySearch(t.namesakes[key], later); !listed {
		t.namesakes[key] = slices.Insert(t.namesakes[key], at, later)
	}
}

func (t *bodyTable) candidates(key string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if first, ok := t.byName[key]; !ok || !yield(int(first)) {
			return
		}
		for _, id := range t.namesakes[key] {
			if !yield(int(id)) {
				return
			}
		}
	}
}
