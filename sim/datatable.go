package sim

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
)

// A table is an immutable table of users' data. Its keys are float64, string,
// bool and bodyKey; its values are those and *table. The nil table is empty.
type table struct {
	root   *node
	size   int
	length int    // keys 1 to length are all present
	serial uint64 // the same for every version of one table
}

// A bodyKey is a Body without its world, so that a fork finds its own.
type bodyKey struct {
	kind   KindID
	id     int32
	serial uint32
}

// A node is part of a treap. Priorities are random, but no result depends on them.
type node struct {
	key, value  any
	left, right *node
	priority    uint32
	depth       uint8 // of the deepest table among the values at and below this node
}

const nodeSize = 80 // with its boxed value

// keyClass sorts list positions first, then other numbers, strings, booleans and bodies.
func keyClass(key any) (class int, number float64) {
	switch k := key.(type) {
	case float64:
		if k >= 1 && k == math.Trunc(k) {
			return 0, k
		}
		return 1, k
	case string:
		return 2, 0
	case bool:
		if k {
			return 3, 1
		}
		return 3, 0
	}
	return 4, float64(key.(bodyKey).serial)
}

func compareKeys(a, b any) int {
	if textA, ok := a.(string); ok {
		if textB, ok := b.(string); ok {
			return cmp.Compare(textA, textB)
		}
	}
	classA, numberA := keyClass(a)
	classB, numberB := keyClass(b)
	return cmp.Or(cmp.Compare(classA, classB), cmp.Compare(numberA, numberB))
}

func (n *node) deepest() uint8 {
	if n == nil {
		return 0
	}
	return n.depth
}

// with returns a copy of n that has other children.
func (n node) with(left, right *node) *node {
	n.left, n.right, n.depth = left, right, max(left.deepest(), right.deepest())
	if inner, ok := n.value.(*table); ok {
		n.depth = max(n.depth, inner.depth())
	}
	return &n
}

// set returns the tree with key set to value, or deleted if value is nil.
func (n *node) set(key, value any) *node {
	if n == nil {
		return node{key: key, value: value, priority: rand.Uint32()}.with(nil, nil)
	}
	switch order := compareKeys(key, n.key); {
	case order < 0:
		left := n.left.set(key, value)
		if left != nil && left.priority > n.priority {
			return left.with(left.left, n.with(left.right, n.right))
		}
		return n.with(left, n.right)
	case order > 0:
		right := n.right.set(key, value)
		if right != nil && right.priority > n.priority {
			return right.with(n.with(n.left, right.left), right.right)
		}
		return n.with(n.left, right)
	case value == nil:
		return join(n.left, n.right)
	}
	return node{key: n.key, value: value, priority: n.priority}.with(n.left, n.right)
}

func join(left, right *node) *node {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	case left.priority > right.priority:
		return left.with(left.left, join(left.right, right))
	}
	return right.with(join(left, right.left), right.right)
}

// shift returns the tree with by added to the list positions from first to last.
func (n *node) shift(first, last, by float64) *node {
	if n == nil {
		return nil
	}
	switch class, position := keyClass(n.key); {
	case class > 0 || position > last:
		return n.with(n.left.shift(first, last, by), n.right)
	case position < first:
		return n.with(n.left, n.right.shift(first, last, by))
	default:
		moved := node{key: position + by, value: n.value, priority: n.priority}
		return moved.with(n.left.shift(first, last, by), n.right.shift(first, last, by))
	}
}

func (t *table) tree() *node {
	if t == nil {
		return nil
	}
	return t.root
}

func (t *table) clone() *table {
	if t == nil {
		return &table{}
	}
	return new(*t)
}

func (t *table) depth() uint8 { return 1 + t.tree().deepest() }

func (t *table) get(key any) any {
	for n := t.tree(); n != nil; {
		switch order := compareKeys(key, n.key); {
		case order < 0:
			n = n.left
		case order > 0:
			n = n.right
		default:
			return n.value
		}
	}
	return nil
}

// after returns the first entry after key, or the first of all if key is nil.
func (t *table) after(key any) (found *node) {
	for n := t.tree(); n != nil; {
		if key == nil || compareKeys(key, n.key) < 0 {
			found, n = n, n.left
		} else {
			n = n.right
		}
	}
	return found
}

func (t *table) all() iter.Seq2[any, any] {
	return func(yield func(key, value any) bool) {
		for n := t.after(nil); n != nil && yield(n.key, n.value); n = t.after(n.key) {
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
	changed, had := t.clone(), t.get(key) != nil
	if !had && value == nil {
		return changed
	}
	changed.root = changed.root.set(key, value)
	class, position := keyClass(key)
	switch {
	case value == nil:
		if changed.size--; class == 0 && position <= float64(changed.length) {
			changed.length = int(position) - 1
		}
	case !had:
		for changed.size++; class == 0 && changed.get(float64(changed.length+1)) != nil; {
			changed.length++
		}
	}
	return changed
}

// insert puts value at a position from 1 to length+1, and moves the rest up.
func (t *table) insert(position int, value any) *table {
	changed := t.clone()
	changed.root = changed.root.shift(float64(position), float64(changed.length), 1)
	return changed.set(float64(position), value)
}

// remove deletes a position from 1 to length, and moves the rest down.
func (t *table) remove(position int) *table {
	changed := t.set(float64(position), nil)
	changed.root, changed.length = changed.root.shift(float64(position), float64(t.length), -1), t.length-1
	return changed
}
