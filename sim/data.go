package sim

import (
	"errors"
	"fmt"
	"iter"
	"math/bits"
)

// MaxDataDepth bounds how deeply the tables in Data nest.
const MaxDataDepth = 100

// ErrDataDepth refuses a table that nests deeper than MaxDataDepth.
var ErrDataDepth = errors.New("tables nest more than 100 deep (does one contain itself?)")

// A Table is a table to be copied into Data.
type Table []Entry

// An Entry is a key with its value.
type Entry struct{ Key, Value any }

// Data is a live view of a table of the user's own values, which is rewound
// and forked with the world. Keys are numbers, strings, booleans and bodies;
// values are those and tables, given as a Table or *Data and read as *Data.
//
// Assigning a table copies it. A view of a table that has been overwritten
// keeps its last contents, and no longer affects the world.
type Data struct {
	// Handle is for the use of whoever wraps the view. A table has one view.
	Handle any

	w        *World
	owner    Body  // of a top table; zero for the world's own
	parent   *Data // of an inner table
	key      any   // under which parent was last seen to hold it
	last     *table
	lostFrom *table // a version of parent that is known not to hold it
	inner    map[uint64]*Data
	readOnly bool
}

// Data returns the world's own table.
func (w *World) Data() *Data { return w.topView(Body{}) }

// Data returns the table of a Valid body.
func (b Body) Data() *Data { return b.w.topView(b) }

// SetData replaces the world's own table by a copy of a Table or *Data.
func (w *World) SetData(value any) error { return w.setTop(Body{}, value) }

// SetData replaces the body's table by a copy of a Table or *Data.
func (b Body) SetData(value any) error {
	if err := b.Check(); err != nil {
		return err
	}
	return b.w.setTop(b, value)
}

func (w *World) top(owner Body) *table {
	if owner.w == nil {
		return w.data
	}
	return owner.extra().data
}

func (w *World) putTop(owner Body, t *table) {
	if owner.w == nil {
		w.data = t
	} else {
		owner.editExtra().data = t
	}
}

func (w *World) setTop(owner Body, value any) error {
	t, err := w.copyRoot(value)
	if err == nil {
		err = w.edit()
	}
	if err != nil {
		return fmt.Errorf("data: %w", err)
	}
	w.topView(owner) // so that its view has the last contents
	w.putTop(owner, t)
	return nil
}

func serialOf(t *table) uint64 {
	if t == nil {
		return 0
	}
	return t.serial
}

func (w *World) topView(owner Body) *Data {
	t, d := w.top(owner), w.dataViews[owner]
	if d == nil || serialOf(d.last) != serialOf(t) {
		if w.dataViews == nil {
			w.dataViews = map[Body]*Data{}
		}
		d = &Data{w: w, owner: owner}
		w.dataViews[owner] = d
	}
	d.last = t
	return d
}

// World returns the world that d is part of.
func (d *Data) World() *World { return d.w }

// locate brings d.last up to date, and reports whether what held it still does.
func (d *Data) locate() bool {
	var held *table
	switch {
	case d.parent != nil:
		if held = d.findIn(d.parent.current()); held == nil {
			return false
		}
	case d.readOnly || d.owner.w != nil && !d.owner.Valid():
		return false
	default:
		held = d.w.top(d.owner)
	}
	if serialOf(held) != serialOf(d.last) {
		return false
	}
	d.last = held
	return true
}

// findIn looks for d's table where it was, and then wherever a sort or an insert may have moved it.
func (d *Data) findIn(parent *table) *table {
	if t, ok := parent.get(d.key).(*table); ok && t.serial == d.last.serial {
		return t
	}
	if parent != d.lostFrom {
		for key, value := range parent.all() {
			if t, ok := value.(*table); ok && t.serial == d.last.serial {
				d.key = key
				return t
			}
		}
	}
	d.lostFrom = parent
	return nil
}

func (d *Data) current() *table {
	d.locate()
	return d.last
}

// Len returns the length of the list in d.
func (d *Data) Len() int { return d.current().length() }

// Get returns the value at key, or nil.
func (d *Data) Get(key any) any {
	key, err := d.w.copyKey(key)
	if err != nil {
		return nil
	}
	return d.expose(key, d.current().get(key))
}

// Next returns the entry after key, the first if key is nil, or nil at the end.
// The list comes first; the order is the same on every run.
func (d *Data) Next(key any) (nextKey, value any) {
	if key != nil {
		var err error
		if key, err = d.w.copyKey(key); err != nil {
			return nil, nil
		}
	}
	key, value = d.current().after(key)
	return d.expose(nil, key), d.expose(key, value)
}

// All returns the entries in the order of Next.
func (d *Data) All() iter.Seq2[any, any] {
	return func(yield func(key, value any) bool) {
		for key, value := d.Next(nil); key != nil && yield(key, value); key, value = d.Next(key) {
		}
	}
}

// expose returns a value of d as users see it.
func (d *Data) expose(key, value any) any {
	switch v := value.(type) {
	case bodyKey:
		return Body{d.w, d.w.game.Bodies[v.kind], v.id, v.serial}
	case *table:
		view := d.inner[v.serial]
		if view == nil {
			if d.inner == nil || len(d.inner) > 2*d.last.size()+8 {
				d.forgetLostViews()
			}
			view = &Data{w: d.w, parent: d, readOnly: d.readOnly}
			d.inner[v.serial] = view
		}
		view.key, view.last = key, v
		return view
	}
	return value
}

func (d *Data) forgetLostViews() {
	kept := map[uint64]*Data{}
	if d.inner != nil {
		for _, value := range d.last.all() {
			if t, ok := value.(*table); ok && d.inner[t.serial] != nil {
				kept[t.serial] = d.inner[t.serial]
			}
		}
	}
	d.inner = kept
}

// Set sets key to a copy of value, or deletes it if value is nil.
func (d *Data) Set(key, value any) error {
	key, err := d.w.copyKey(key)
	if err != nil {
		return err
	}
	if value, err = d.copyInner(value); err != nil {
		return err
	}
	d.w.Retain(textSize(key))
	return d.replace(d.current().set(key, value), 1)
}

// Insert puts a copy of value at a position of the list, from 1, and moves the rest up.
func (d *Data) Insert(position int, value any) error {
	if position < 1 || position > d.Len() || value == nil {
		return d.Set(position, value)
	}
	value, err := d.copyInner(value)
	if err != nil {
		return err
	}
	return d.replace(d.current().insert(position, value), 1)
}

// Remove deletes a position of the list, moves the rest down, and returns what was there.
func (d *Data) Remove(position int) (any, error) {
	if position < 1 || position > d.Len() {
		return nil, nil
	}
	removed := d.Get(position)
	return removed, d.replace(d.current().remove(position), 1)
}

// Reorder rearranges the list: position i+1 takes what was at position order[i].
func (d *Data) Reorder(order []int) error {
	old, taken := d.current(), make([]bool, len(order)+1)
	sorted := old
	for i, from := range order {
		if len(order) > d.Len() || from < 1 || from > len(order) || taken[from] {
			return errors.New("the order does not match the list (did it change while it was being sorted?)")
		}
		taken[from] = true
		sorted = sorted.set(float64(i+1), old.get(float64(from)))
	}
	return d.replace(sorted, len(order))
}

// replace makes t, in which entries have changed, the contents of d.
func (d *Data) replace(t *table, entries int) error {
	if d.readOnly {
		return errors.New("an event cannot be changed")
	}
	if d.owner.w != nil {
		if err := d.owner.Check(); err != nil {
			return err
		}
	}
	if t == nil {
		return nil
	}
	entries += max(t.length()-d.Len(), d.Len()-t.length()) // those that a gap moved
	if err := d.w.Spend(entries); err != nil {
		return err
	}
	d.w.Retain(nodeSize * (entries + 2*bits.Len(uint(t.size()))))
	if d.locate() {
		if d.parent != nil {
			if err := d.parent.replace(d.parent.last.set(d.key, t), 1); err != nil {
				return err
			}
		} else if err := d.w.edit(); err != nil {
			return err
		} else {
			d.w.putTop(d.owner, t)
		}
	}
	d.last = t
	return nil
}

func (d *Data) copyInner(value any) (any, error) {
	room := MaxDataDepth
	for outer := d; outer != nil; outer = outer.parent {
		room--
	}
	return d.w.copyValue(value, room)
}
