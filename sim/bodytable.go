package sim

import (
	"fmt"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/internal/cow"
	"simrepl/sim/internal/names"
	"simrepl/sim/spell"
)

// A bodyTable holds what all bodies have, for one kind. Columns hold the rest.
type bodyTable struct {
	kind       *BodyKind
	identities cow.Table[identity]
	states     cow.Table[State]
	extras     cow.Table[bodyExtra] // as long as the last body that has one
	inPlay     cow.Cell[int]

	joined int          // bodies from this one on were added during the present step
	byName *names.Index // built when first needed
}

type identity struct {
	name   string
	serial uint32
}

// A bodyExtra is what many bodies never need.
type bodyExtra struct {
	data    *dataTree
	former  *formerName
	start   geom.Point // of a body that moves
	addedAt int        // likewise
}

// A formerName is what a body was called in the events before a rename.
type formerName struct {
	name    string
	events  int // how many had happened
	earlier *formerName
}

// Len returns the number of bodies of a kind, in play or not. Their ids run from 0.
func (s *Step) Len(kind KindID) int { return s.bodies[kind].identities.Len() }

// Joined is Len without the bodies that were added during this step, and so take no part in it.
func (s *Step) Joined(kind KindID) int { return s.bodies[kind].joined }

// InPlay returns the number of bodies of a kind that have a part to play, now or later.
func (s *Step) InPlay(kind KindID) int { return s.bodies[kind].inPlay.Value }

// Body returns the handle that users have to a body.
func (s *Step) Body(kind KindID, id int) Body {
	t := &s.bodies[kind]
	return Body{w: s.world, kind: t.kind, id: int32(id), serial: t.identities.At(id).serial}
}

// State returns the state of a body.
func (s *Step) State(kind KindID, id int) State { return *s.bodies[kind].states.At(id) }

// SetState changes the state of a body.
func (s *Step) SetState(kind KindID, id int, state State) {
	t := &s.bodies[kind]
	stored := t.states.Edit(id)
	if *stored <= t.kind.Moving {
		t.inPlay.Value--
	}
	if state <= t.kind.Moving {
		t.inPlay.Value++
	}
	*stored = state
}

// Name returns the name of a body. A new one that was given none has "" while its fields are set.
func (s *Step) Name(kind KindID, id int) string { return s.bodies[kind].identities.At(id).name }

// Rename changes the name of a body. The events so far keep the old one.
func (s *Step) Rename(kind KindID, id int, name string) {
	t := &s.bodies[kind]
	old := s.Name(kind, id)
	former := t.extras.Get(id).former
	hasNewEvents := s.events > 0 && (former == nil || former.events < s.events)
	if old != "" && old != name && hasNewEvents {
		t.extras.Reach(id).former = &formerName{name: old, events: s.events, earlier: former}
		s.renamed = true
	}
	t.identities.Edit(id).name = name
	t.indexName(id)
}

// Find returns the id of the first body of a kind that has the given name and was not removed, or None.
func (s *Step) Find(kind KindID, name string) int {
	id := s.bodies[kind].find(name)
	if id == None || s.State(kind, id) == Removed {
		return None
	}
	return id
}

// NotFound returns the error for a name that Find does not know.
func (s *Step) NotFound(kind KindID, name string) error {
	var known []string
	for id := range s.Len(kind) {
		if s.State(kind, id) != Removed {
			known = append(known, s.Name(kind, id))
		}
	}
	return fmt.Errorf("there is no %s %q%s", s.bodies[kind].kind.Name, name, spell.Hint(name, known))
}

// newBody appends a body whose fields have yet to be set.
func (s *Step) newBody(kind *BodyKind, name string) Body {
	t := &s.bodies[kind.id]
	id := t.identities.Len()
	t.identities.Append(identity{name: name, serial: s.world.serials.next(kind.id, id)})
	t.states.Append(0)
	t.inPlay.Value++
	t.indexName(id)
	if s.phase == idle {
		t.joined = id + 1
	}
	if kind.Moves {
		t.extras.Reach(id).addedAt = s.time
	}
	for _, column := range kind.columns {
		column.addRow(s)
	}
	if kind.Added != nil {
		kind.Added(s, id)
	}
	return s.Body(kind.id, id)
}

// joinAll lets the bodies that were waiting for the next step take part.
func (s *Step) joinAll() {
	for kind := range s.bodies {
		s.bodies[kind].joined = s.Len(KindID(kind))
	}
}

// find returns the first body with a name, preferring one that was not removed, or None.
func (t *bodyTable) find(name string) int {
	if t.byName == nil {
		t.byName = names.NewIndex(t.identities.Len())
		t.identities.OnLoad = t.indexName
		for id := range t.identities.Len() {
			t.indexName(id)
		}
	}
	key := t.nameKey(name)
	found := None
	for id := range t.byName.Candidates(key) {
		if id >= t.identities.Len() || t.nameKey(t.identities.At(id).name) != key {
			continue
		}
		if *t.states.At(id) != Removed {
			return id
		}
		if found == None {
			found = id
		}
	}
	return found
}

func (t *bodyTable) nameKey(name string) string {
	if t.kind.FoldNames {
		return strings.ToLower(name)
	}
	return name
}

func (t *bodyTable) indexName(id int) {
	if name := t.identities.At(id).name; t.byName != nil && name != "" {
		t.byName.Add(t.nameKey(name), id)
	}
}
