package data

import (
	"cmp"
	"math"
	"math/rand/v2"
)

// A node is part of an immutable list of entries, which is a treap ordered by position.
// Priorities are random, but no result depends on them.
type node struct {
	key, value  any
	left, right *node
	priority    uint32
	count       int32 // of the nodes at and below this one
	depth       uint8 // of the deepest table among the values at and below this node
}

const nodeSize = 80 // with its boxed value

// The classes of key, in the order in which they sort.
const (
	positionKey = iota // 1, 2, 3 and so on
	numberKey
	stringKey
	booleanKey
	bodyKey
)

// classify returns the class of a key, and the number that sorts it within the class.
func classify(key any) (class int, number float64) {
	switch k := key.(type) {
	case float64:
		if k >= 1 && k == math.Trunc(k) {
			return positionKey, k
		}
		return numberKey, k
	case string:
		return stringKey, 0
	case bool:
		if k {
			return booleanKey, 1
		}
		return booleanKey, 0
	}
	return bodyKey, float64(key.(Ref).Serial)
}

func compareKeys(a, b any) int {
	if textA, ok := a.(string); ok {
		if textB, ok := b.(string); ok {
			return cmp.Compare(textA, textB)
		}
	}
	classA, numberA := classify(a)
	classB, numberB := classify(b)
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
	n.left, n.right = left, right
	n.depth = max(left.deepest(), right.deepest())
	n.count = int32(1 + left.len() + right.len())
	if inner, ok := n.value.(*Tree); ok {
		n.depth = max(n.depth, inner.depth())
	}
	return &n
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

func (n *node) len() int {
	if n == nil {
		return 0
	}
	return int(n.count)
}

// at returns the entry at an index, from 0.
func (n *node) at(index int) *node {
	for before := n.left.len(); index != before; before = n.left.len() {
		if index < before {
			n = n.left
		} else {
			n = n.right
			index -= before + 1
		}
	}
	return n
}

// setAt returns a list with another value at an index, or without that entry if value is nil.
func (n *node) setAt(index int, value any) *node {
	switch before := n.left.len(); {
	case index < before:
		return n.with(n.left.setAt(index, value), n.right)
	case index > before:
		return n.with(n.left, n.right.setAt(index-before-1, value))
	case value == nil:
		return join(n.left, n.right)
	}
	return node{key: n.key, value: value, priority: n.priority}.with(n.left, n.right)
}

func newEntry(key, value any) *node { return &node{key: key, value: value, priority: rand.Uint32()} }

// insertAt returns a list with one more entry.
func (n *node) insertAt(index int, entry *node) *node {
	switch {
	case n == nil || entry.priority > n.priority:
		return entry.with(n.split(index))
	case index <= n.left.len():
		return n.with(n.left.insertAt(index, entry), n.right)
	}
	return n.with(n.left, n.right.insertAt(index-n.left.len()-1, entry))
}

// split returns the first count values of a list, and the rest.
func (n *node) split(count int) (first, rest *node) {
	switch {
	case count == 0:
		return nil, n
	case count == n.len():
		return n, nil
	case count <= n.left.len():
		first, rest = n.left.split(count)
		return first, n.with(rest, n.right)
	}
	first, rest = n.right.split(count - n.left.len() - 1)
	return n.with(n.left, first), rest
}

// search returns the index that a key has or would have in a list that is sorted by key, and its value or nil.
func (n *node) search(key any) (index int, value any) {
	for n != nil {
		switch order := compareKeys(key, n.key); {
		case order < 0:
			n = n.left
		case order > 0:
			index += n.left.len() + 1
			n = n.right
		default:
			return index + n.left.len(), n.value
		}
	}
	return index, nil
}

// set returns a sorted list with key set to value, or deleted if value is nil.
func (n *node) set(key, value any) *node {
	index, old := n.search(key)
	switch {
	case old != nil:
		return n.setAt(index, value)
	case value != nil:
		return n.insertAt(index, newEntry(key, value))
	}
	return n
}
