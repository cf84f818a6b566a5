package data

import (
	"errors"
	"iter"
	"math/bits"
)

// A View is a live view of one table. Keys are numbers, strings, booleans and
// bodies; values are those and tables, given as a Table or *View and read as *View.
//
// Assigning a table copies it. A view of a table that has been overwritten
// keeps its last contents, and no longer affects the world.
type View struct {
	// Handle is for the use of whoever wraps the view. A table has one view.
	Handle any

	space    *Space
	last     *Tree // the contents when they were last seen
	readOnly bool
	inner    map[uint64]*View // of the tables in this one, by serial number

	owner Ref // of a table that is in no other

	parent   *View // of a table that is in another
	key      any   // under which parent was last seen to hold it
	lostFrom *Tree // a version of parent that is known not to hold it
}

// TypeName implements param.Typed.
func (*View) TypeName() string { return "table" }

// refresh brings v.last up to date, and reports whether what held the table still does.
func (v *View) refresh() bool {
	held, ok := v.held()
	if !ok || held.contents().serial != v.last.contents().serial {
		return false
	}
	v.last = held
	return true
}

// held returns what is now in the table's place, if that place is still there.
func (v *View) held() (*Tree, bool) {
	switch {
	case v.parent != nil:
		t := v.findIn(v.parent.current())
		return t, t != nil
	case v.readOnly:
		return nil, false
	}
	t, err := v.space.host.Root(v.owner)
	return t, err == nil
}

// findIn looks for the table where it was, and then wherever a sort or an insert may have moved it.
func (v *View) findIn(parent *Tree) *Tree {
	if t, ok := parent.get(v.key).(*Tree); ok && t.serial == v.last.serial {
		return t
	}
	if parent == v.lostFrom {
		return nil
	}
	for key, value := range parent.all() {
		if t, ok := value.(*Tree); ok && t.serial == v.last.serial {
			v.key = key
			return t
		}
	}
	v.lostFrom = parent
	return nil
}

func (v *View) current() *Tree {
	v.refresh()
	return v.last
}

// Len returns the length of the list in the table.
func (v *View) Len() int { return v.current().length() }

// IsList reports whether the table has entries, and all are in its list.
func (v *View) IsList() bool { return v.Len() > 0 && v.Len() == v.last.size() }

// Get returns the value at key, or nil.
func (v *View) Get(key any) any {
	key, err := v.space.copyKey(key)
	if err != nil {
		return nil
	}
	return v.expose(key, v.current().get(key))
}

// Next returns the entry after key, the first if key is nil, or nil at the end.
// The list comes first; the order is the same on every run.
func (v *View) Next(key any) (nextKey, value any) {
	if key != nil {
		stored, err := v.space.copyKey(key)
		if err != nil {
			return nil, nil
		}
		key = stored
	}
	nextKey, value = v.current().after(key)
	return v.expose(nil, nextKey), v.expose(nextKey, value)
}

// All returns the entries in the order of Next.
func (v *View) All() iter.Seq2[any, any] {
	return func(yield func(key, value any) bool) {
		key, value := v.Next(nil)
		for key != nil && yield(key, value) {
			key, value = v.Next(key)
		}
	}
}

// expose returns what is stored at key as users see it.
func (v *View) expose(key, stored any) any {
	switch stored := stored.(type) {
	case Ref:
		return v.space.host.Body(stored)
	case *Tree:
		inner := v.innerView(stored.serial)
		inner.key = key
		inner.last = stored
		return inner
	}
	return stored
}

func (v *View) innerView(serial uint64) *View {
	if known := v.inner[serial]; known != nil {
		return known
	}
	if v.inner == nil {
		v.inner = map[uint64]*View{}
	} else if len(v.inner) > 2*v.last.size()+8 {
		v.forgetLostViews()
	}
	inner := &View{space: v.space, parent: v, readOnly: v.readOnly}
	v.inner[serial] = inner
	return inner
}

func (v *View) forgetLostViews() {
	kept := map[uint64]*View{}
	for _, value := range v.last.all() {
		if t, ok := value.(*Tree); ok && v.inner[t.serial] != nil {
			kept[t.serial] = v.inner[t.serial]
		}
	}
	v.inner = kept
}

// Set sets key to a copy of value, or deletes it if value is nil.
func (v *View) Set(key, value any) error {
	key, err := v.space.copyKey(key)
	if err != nil {
		return err
	}
	value, err = v.copyInner(value)
	if err != nil {
		return err
	}
	v.space.host.Retain(textSize(key))
	return v.replace(v.current().set(key, value), 1)
}

// Insert puts a copy of value at a position of the list, from 1, and moves the rest up.
func (v *View) Insert(position int, value any) error {
	if position < 1 || position > v.Len() || value == nil {
		return v.Set(position, value)
	}
	value, err := v.copyInner(value)
	if err != nil {
		return err
	}
	return v.replace(v.current().insert(position, value), 1)
}

// Remove deletes a position of the list, moves the rest down, and returns what was there.
func (v *View) Remove(position int) (any, error) {
	if position < 1 || position > v.Len() {
		return nil, nil
	}
	removed := v.Get(position)
	return removed, v.replace(v.current().remove(position), 1)
}

// Reorder rearranges the list: position i+1 takes what was at position order[i].
func (v *View) Reorder(order []int) error {
	old := v.current()
	sorted := old
	taken := make([]bool, len(order)+1)
	for i, from := range order {
		if len(order) > old.length() || from < 1 || from > len(order) || taken[from] {
			return errors.New("the order does not match the list (did it change while it was being sorted?)")
		}
		taken[from] = true
		sorted = sorted.set(float64(i+1), old.get(float64(from)))
	}
	return v.replace(sorted, len(order))
}

// replace makes t, in which so many entries have changed, the contents of the table.
func (v *View) replace(t *Tree, changed int) error {
	host := v.space.host
	if v.readOnly {
		return errors.New("an event cannot be changed")
	}
	if _, err := host.Root(v.owner); err != nil || t == nil {
		return err
	}
	grown := t.length() - v.Len()
	changed += max(grown, -grown) // those that a gap moved into or out of the list
	if err := host.Spend(changed); err != nil {
		return err
	}
	host.Retain(nodeSize * (changed + 2*bits.Len(uint(t.size()))))
	if err := v.putInPlace(t); err != nil {
		return err
	}
	v.last = t
	return nil
}

// putInPlace stores t in what holds the table, if anything still does.
func (v *View) putInPlace(t *Tree) error {
	switch {
	case !v.refresh():
		return nil
	case v.parent != nil:
		return v.parent.replace(v.parent.last.set(v.key, t), 1)
	}
	return v.space.host.SetRoot(v.owner, t)
}

func (v *View) copyInner(value any) (any, error) {
	room := MaxDepth
	for outer := v; outer != nil; outer = outer.parent {
		room--
	}
	return v.space.copyValue(value, room)
}
