package data

import "iter"

// A Tree is one immutable version of a table. Its keys are float64, string,
// bool and Ref; its values are those and *Tree. The nil Tree is empty.
type Tree struct {
	list   *node  // the values of the keys 1, 2, 3 and so on, up to the first gap
	others *node  // the rest, by key
	serial uint64 // the same for every version of one table
}

func (t *Tree) contents() Tree {
	if t == nil {
		return Tree{}
	}
	return *t
}

func (t *Tree) length() int { return t.contents().list.len() }

func (t *Tree) size() int { return t.length() + t.contents().others.len() }

func (t *Tree) depth() uint8 {
	return 1 + max(t.contents().list.deepest(), t.contents().others.deepest())
}

// index returns the place in the list, from 0, of a key that is one of its positions.
func (t *Tree) index(key any) (int, bool) {
	class, position := classify(key)
	if class != positionKey || position > float64(t.length()) {
		return 0, false
	}
	return int(position) - 1, true
}

func (t *Tree) get(key any) any {
	if i, ok := t.index(key); ok {
		return t.list.at(i).value
	}
	_, value := t.contents().others.search(key)
	return value
}

// entry returns an entry by its place, from 0, among those of the list and then the others. Past the end it is nil.
func (t *Tree) entry(i int) (key, value any) {
	switch {
	case i < t.length():
		return float64(i + 1), t.list.at(i).value
	case i < t.size():
		other := t.others.at(i - t.length())
		return other.key, other.value
	}
	return nil, nil
}

// after returns the first entry after key, or the first of all if key is nil.
func (t *Tree) after(key any) (nextKey, value any) {
	if key == nil {
		return t.entry(0)
	}
	if i, ok := t.index(key); ok {
		return t.entry(i + 1)
	}
	i, value := t.contents().others.search(key)
	if value != nil {
		i++
	}
	return t.entry(t.length() + i)
}

func (t *Tree) all() iter.Seq2[any, any] {
	return func(yield func(key, value any) bool) {
		for i := range t.size() {
			if !yield(t.entry(i)) {
				return
			}
		}
	}
}

// Exceeds reports whether a copy of t that shared nothing would take more than so many bytes.
func (t *Tree) Exceeds(bytes int) bool { return t.roomLeft(bytes) < 0 }

// roomLeft takes from room the bytes of a copy of t that shares nothing. It gives up below 0.
func (t *Tree) roomLeft(room int) int {
	for key, value := range t.all() {
		room -= nodeSize + textSize(key) + textSize(value)
		if inner, ok := value.(*Tree); ok {
			room = inner.roomLeft(room)
		}
		if room < 0 {
			break
		}
	}
	return room
}

func textSize(value any) int {
	text, _ := value.(string)
	return len(text)
}

// set returns the table with key set to value, or deleted if value is nil.
func (t *Tree) set(key, value any) *Tree {
	changed := t.contents()
	switch i, inList := t.index(key); {
	case inList && value != nil:
		changed.list = t.list.setAt(i, value)
	case inList:
		changed.list, _ = t.list.split(i)
		for i++; i < t.length(); i++ {
			changed.others = changed.others.set(t.entry(i))
		}
	case value != nil && key == float64(t.length()+1):
		return t.insert(t.length()+1, value)
	default:
		changed.others = changed.others.set(key, value)
	}
	return &changed
}

// insert puts value at a position from 1 to length+1, and moves the rest up.
func (t *Tree) insert(position int, value any) *Tree {
	changed := t.contents()
	changed.list = changed.list.insertAt(position-1, newEntry(nil, value))
	for changed.others != nil { // the list may now reach values that were past a gap
		key := float64(changed.list.len() + 1)
		_, next := changed.others.search(key)
		if next == nil {
			break
		}
		changed.list = changed.list.insertAt(changed.list.len(), newEntry(nil, next))
		changed.others = changed.others.set(key, nil)
	}
	return &changed
}

// remove deletes a position from 1 to length, and moves the rest down.
func (t *Tree) remove(position int) *Tree {
	return &Tree{list: t.list.setAt(position-1, nil), others: t.others, serial: t.serial}
}
