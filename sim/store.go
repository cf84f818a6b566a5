package sim

import (
	"fmt"
	"slices"

	"simrepl/sim/internal/cow"
	"simrepl/sim/param"
)

// A Store declares something that each world of a game has one of. Declare it in
// a variable of the game's package, and list it in Game.Stores. All but caches
// are rewound and forked with the world.
type Store[T any] struct{ store }

// Of returns the contents in the world that s stands for.
func (st *Store[T]) Of(s *Step) *T { return s.stores[st.slot].(*T) }

// An AnyStore is a *Store or a *Column of any type.
type AnyStore interface{ declaration() *store }

type store struct {
	part
	slot int

	// create returns the contents for a new world, and what saves them if anything does.
	create func() (contents any, saved cow.Store)

	// A column has a row for each body of a kind.
	kind   KindID
	addRow func(s *Step)
}

func (st *store) declaration() *store { return st }

func newStore[T any](create func() (any, cow.Store)) Store[T] {
	return Store[T]{store{slot: None, create: create}}
}

// NewVariable declares one small value.
func NewVariable[T comparable](initial T) *Store[T] {
	return new(newStore[T](func() (any, cow.Store) {
		cell := &cow.Cell[T]{Value: initial}
		return &cell.Value, cell
	}))
}

// NewCache declares a value that is worked out from others, and is neither saved
// nor forked. Game.Loaded tells when it may be stale.
func NewCache[T any]() *Store[T] {
	return new(newStore[T](func() (any, cow.Store) { return new(T), nil }))
}

// Rows is a list whose saved versions share what has not changed. It is read
// with Len, At and Get, and changed with Edit, Reach, Append and Truncate.
type Rows[T comparable] = cow.Table[T]

// NewRows declares a list that changes a little at a time.
func NewRows[T comparable]() *Store[Rows[T]] {
	return new(newStore[Rows[T]](func() (any, cow.Store) {
		rows := new(Rows[T])
		return rows, rows
	}))
}

// A Slice is a list that is read with Items, and replaced whole with Set.
type Slice[T any] = cow.Slice[T]

// NewSlice declares a list that is replaced whole.
func NewSlice[T any]() *Store[Slice[T]] {
	return new(newStore[Slice[T]](func() (any, cow.Store) {
		slice := new(Slice[T])
		return slice, slice
	}))
}

// A Column is a store with a row for each body of one kind. A game that keeps
// several numbers of a body in one row reads them faster than plain fields.
type Column[T comparable] struct {
	Store[Rows[T]]

	onAssign func(s *Step, id int)
}

// NewColumn declares a column, and the row that a new body starts with.
func NewColumn[T comparable](kind KindID, initial T) *Column[T] {
	c := &Column[T]{Store: *NewRows[T]()}
	c.kind = kind
	c.addRow = func(s *Step) { c.Of(s).Append(initial) }
	return c
}

// OnAssign makes the column's fields tell notify before they change a row. It returns c.
func (c *Column[T]) OnAssign(notify func(s *Step, id int)) *Column[T] {
	c.onAssign = notify
	return c
}

// At returns the row of a body for reading. The pointer goes stale at the next change to the column.
func (c *Column[T]) At(s *Step, id int) *T { return s.stores[c.slot].(*Rows[T]).At(id) }

// Edit returns the row of a body for writing. The pointer is good for the rest of the step.
func (c *Column[T]) Edit(s *Step, id int) *T { return s.stores[c.slot].(*Rows[T]).Edit(id) }

// Ref returns the id and the row of a body, as Edit gives it, for the rules that take a Ref.
func (c *Column[T]) Ref(s *Step, id int) Ref[T] { return Ref[T]{ID: id, Row: c.Of(s).Edit(id)} }

// Field returns a field for the number that pick finds in a row.
func (c *Column[T]) Field(p param.Param, pick func(row *T) *float64) *Field {
	return &Field{
		Param:     p,
		column:    &c.store,
		GetNumber: func(s *Step, id int) float64 { return *pick(c.At(s, id)) },
		SetNumber: func(s *Step, id int, x float64) {
			if c.onAssign != nil {
				c.onAssign(s, id)
			}
			*pick(c.Edit(s, id)) = x
		},
	}
}

func (g *Game) defineStores() error {
	for slot, declared := range g.Stores {
		if declared == nil || declared.declaration().create == nil {
			return fmt.Errorf("store %d was not made by one of the New functions", slot+1)
		}
		st := declared.declaration()
		if err := st.claim(g); err != nil {
			return fmt.Errorf("store %d: %w", slot+1, err)
		}
		st.slot = slot
		if st.addRow == nil {
			continue
		}
		kind, err := g.kindWithID(st.kind)
		if err != nil {
			return fmt.Errorf("store %d: %w", slot+1, err)
		}
		kind.columns = append(kind.columns, st)
	}
	return nil
}

func (g *Game) hasStore(st *store) bool {
	return slices.ContainsFunc(g.Stores, func(s AnyStore) bool { return s != nil && s.declaration() == st })
}

func (g *Game) kindWithID(id KindID) (*BodyKind, error) {
	if id < 0 || int(id) >= len(g.Bodies) {
		return nil, fmt.Errorf("there is no kind of body with the id %d", id)
	}
	return g.Bodies[id], nil
}
