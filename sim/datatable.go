package sim

import "iter"

// A table is an immutable table of users' data. Its keys are float64, string,
// bool and bodyKey; its values are those and *table. The nil table is empty.
type table struct {
	list   *node  // the values of the keys 1, 2, 3 and so on, up to the first gap
	others *node  // the rest, by key
	serial uint64 // the same for every version of one table
}

// A bodyKey is a Body without its world, so that a fork finds its own.
type bodyKey struct {
	kind   KindID
	id     int32
	serial uint32
}

func (t *table) contents() table {
	if t == nil {
		return table{}
	}
	return *t
}

func (t *table) length() int { return t.contents().list.len() }

func (t *table) size() int { return t.length() + t.contents().others.len() }

func (t *table) depth() uint8 {
	return 1 + max(t.contents().list.deepest(), t.contents().others.deepest())
}

// index returns the place in the list, from 0, of a key that is one of its positions.
func (t *table) index(key any) (int, bool) {
	class, position := keyClass(key)
	if class != 0 || position > float64(t.length()) {
		return 0, false
	}
	return int(position) - 1, true
}

func (t *table) get(key any) any {
	if i, ok := t.index(key); ok {
		return t.list.at(i)
	}
	return t.contents().others.get(key)
}

// after returns the first entry after key, or the first of all if key is nil.
func (t *table) after(key any) (nextKey, value any) {
	next, inList := 0, true
	if key != nil {
		next, inList = t.index(key)
		next++
	}
	if inList && next < t.length() {
		return float64(next + 1), t.list.at(next)
	}
	return t.contents().others.after(key)
}

func (t *table) all() iter.Seq2[any, any] {
	return func(yield func(key, value any) bool) {
		for key, value := t.after(nil); key != nil && yield(key, value); key, value = t.after(key) {
		}
	}
}

// roomLeft takes from room the bytes of a copy of t that shares nothing. It gives up below 0.
func (t *table) roomLeft(room int) int {
	for key, value := range t.all() {
		room -= nodeSize + textSize(key) + textSize(value)
		if inner, ok := value.(*table); ok {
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
func (t *table) set(key, value any) *table {
	changed := t.contents()
	switch i, inList := t.index(key); {
	case inList && value != nil:
		changed.list = t.list.setAt(i, value)
	case inList:
		changed.list, _ = t.list.split(i)
		for i++; i < t.length(); i++ {
			changed.others = changed.others.set(float64(i+1), t.list.at(i))
		}
	case value != nil && key == float64(t.length()+1):
		return t.insert(t.length()+1, value)
	case value != nil || t.get(key) != nil:
		changed.others = changed.others.set(key, value)
	}
	return &changed
}

// insert puts value at a position from 1 to length+1, and moves the rest up.
func (t *table) insert(position int, value any) *table {
	changed := t.contents()
	first, rest := changed.list.split(position - 1)
	changed.list = join(join(first, leaf(value)), rest)
	for changed.others != nil { // the list may now reach values that were past a gap
		key := float64(changed.list.len() + 1)
		next := changed.others.get(key)
		if next == nil {
			break
		}
		changed.list, changed.others = join(changed.list, leaf(next)), changed.others.set(key, nil)
	}
	return &changed
}

// remove deletes a position from 1 to length, and moves the rest down.
func (t *table) remove(position int) *table {
	first, rest := t.list.split(position - 1)
	_, rest = rest.split(1)
	return &table{join(first, rest), t.others, t.serial}
}
