package data

import (
	"cmp"
	"math"
	"math/rand/v2"
)

// A node is part of an immutable treap, ordered by key or, in a list, by position.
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

func (n *node) len() int {
	if n == nil {
		return 0
	}
	return int(n.count)
}

func leaf(value any) *node { return node{value: value, priority: rand.Uint32()}.with(nil, nil) }

// at returns the value of a list at an index, from 0.
func (n *node) at(index int) any {
	for before := n.left.len(); index != before; before = n.left.len() {
		if index < before {
			n = n.left
		} else {
			n = n.right
			index -= before + 1
		}
	}
	return n.value
}

// setAt returns a list with another value at an index.
func (n *node) setAt(index int, value any) *node {
	switch before := n.left.len(); {
	case index < before:
		return n.with(n.left.setAt(index, value), n.right)
	case index > before:
		return n.with(n.left, n.right.setAt(index-before-1, value))
	}
	return node{value: value, priority: n.priority}.with(n.left, n.right)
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

func (n *node) get(key any) any {
	for n != nil {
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
func (n *node) after(key any) (nextKey, value any) {
	for n != nil {
		if key == nil || compareKeys(key, n.key) < 0 {
			nextKey, value = n.key, n.value
			n = n.left
		} else {
			n = n.right
		}
	}
	return nextKey, value
}
