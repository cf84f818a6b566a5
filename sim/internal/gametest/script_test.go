package gametest

import (
	"maps"
	"math/rand/v2"
	"slices"

	"simrepl/sim"
)

func seeded(a, b int) *rand.Rand { return rand.New(rand.NewPCG(uint64(a), uint64(b))) }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func between(r *rand.Rand, low, high int) float64 { return float64(low + r.IntN(high-low+1)) }

func anyOf(s stage, r *rand.Rand, kind sim.KindID) (ref, bool) {
	return ref{kind, r.IntN(max(s.Len(kind), 1))}, s.Len(kind) > 0
}

// build gives a stage n random bodies and random value rules.
func (book *rulebook) build(s stage, r *rand.Rand, n int) {
	for _, name := range slices.Sorted(maps.Keys(book.choices)) {
		if r.IntN(4) > 0 {
			s.SetRule(name, pick(r, book.choices[name]...))
		}
	}
	book.populate(s, r, n)
}

func (book *rulebook) functionRules() (names []string) {
	for _, rule := range book.game.Rules {
		if rule.Builtin != nil {
			names = append(names, rule.Name)
		}
	}
	return names
}

// act does one random thing that a script can do, between steps or in one.
func (book *rulebook) act(s stage, r *rand.Rand) {
	switch _, _, started := s.Clock(); r.IntN(16) {
	case 0, 1:
		if s.Len(0) < 70 {
			book.add(s, r)
		}
	case 2, 3, 4:
		var owner *ref
		if b, ok := anyOf(s, r, 0); ok && r.IntN(3) == 0 {
			owner = &b
		}
		s.Write(owner, randomDataOp(s, r))
	case 5:
		if started {
			s.Emit(float64(s.Random() % 100))
		}
	case 6:
		s.Seed(int64(s.Random() % 3))
	case 7:
		name := pick(r, slices.Sorted(maps.Keys(book.choices))...)
		s.SetRule(name, pick(r, nil, pick(r, book.choices[name]...)))
	default:
		book.edit(s, r)
	}
}

// recode replaces or restores a random function rule or handler.
func (book *rulebook) recode(s stage, r *rand.Rand) {
	name := pick(r, book.functionRules()...)
	if r.IntN(2) == 0 {
		name = "on." + pick(r, append(book.game.EventNames(), "step", "note")...)
	}
	if r.IntN(3) == 0 {
		s.SetRule(name, nil)
	} else {
		s.SetRule(name, book.meddler(name, r.Int(), pick(r, 0, 0, 0, 40)))
	}
}

// meddler returns a script that now and then acts, recodes, gives the wrong
// answer or, once in failEvery calls, fails. A rule also calls the built-in one.
func (book *rulebook) meddler(name string, salt, failEvery int) script {
	isRule, actEvery := slices.Contains(book.functionRules(), name), 2
	if isRule {
		actEvery = 12
	}
	if name == "hits" || name == "clashes" || name == "collides" {
		actEvery, failEvery = 150, 20*failEvery
	}
	return func(s stage, a args) (result any) {
		time, events, _ := s.Clock()
		r := seeded(salt+time<<20+events, a.first.id<<40+a.second.id<<20+int(a.point.X)<<10+int(a.point.Y))
		if isRule {
			result = s.Builtin(name, a)
		}
		if r.IntN(actEvery) == 0 {
			if book.act(s, r); r.IntN(16) == 0 {
				book.recode(s, r)
			}
			if verdict, ok := result.(bool); ok {
				result = !verdict
			}
		}
		if failEvery > 0 && r.IntN(failEvery) == 0 {
			check(errScript)
		}
		return result
	}
}

// A table is the model's data. It is never changed in place.
type table map[any]any

// A dataOp changes the table at the end of a path, if there is one.
type dataOp struct {
	path       []any
	verb       string
	key, value any
	position   int
}

func randomDataOp(s stage, r *rand.Rand) dataOp {
	scalar := func() any {
		if b, ok := anyOf(s, r, 0); ok && r.IntN(8) == 0 {
			return b
		}
		return pick[any](r, 1.0, 1.0, 2.0, 3.0, "a", "a", "b", true, 0.5)
	}
	op := dataOp{verb: pick(r, "set", "set", "copy", "insert", "insert", "remove", "reverse"), key: scalar(), position: r.IntN(12)}
	op.value = pick[any](r, scalar(), table{}, table{1.0: scalar(), 2.0: table{"a": scalar()}, "a": table{1.0: false}})
	if op.verb == "set" && r.IntN(4) == 0 {
		op.value = nil
	}
	for range pick(r, 0, 0, 1, 1, 2) {
		op.path = append(op.path, pick[any](r, 1.0, 2.0, "a"))
	}
	return op
}

func (t table) list() (items []any) {
	for t[float64(len(items)+1)] != nil {
		items = append(items, t[float64(len(items)+1)])
	}
	return items
}

// apply returns t with the change made, and whether there was a table to make it in.
func (op dataOp) apply(top, t table, path []any) (table, bool) {
	changed, items := table{}, t.list()
	maps.Copy(changed, t)
	if len(path) > 0 {
		inner, ok := t[path[0]].(table)
		if ok {
			changed[path[0]], ok = op.apply(top, inner, path[1:])
		}
		return changed, ok
	}
	switch op.verb {
	case "insert":
		items = slices.Insert(items, op.position%(len(items)+1), op.value)
	case "remove", "reverse":
		if len(items) == 0 {
			return nil, false
		}
		if at := op.position % len(items); op.verb == "remove" {
			delete(changed, float64(len(items)))
			items = slices.Delete(items, at, at+1)
		} else {
			slices.Reverse(items)
		}
	default:
		if items, changed[op.key] = nil, op.value; op.verb == "copy" {
			changed[op.key] = top["a"]
		}
		maps.DeleteFunc(changed, func(_, value any) bool { return value == nil })
	}
	for i, item := range items {
		changed[float64(i+1)] = item
	}
	return changed, true
}

func (s world) Write(owner *ref, op dataOp) {
	top := s.w.Data()
	if owner != nil {
		top = s.body(*owner).Data()
	}
	d := top
	for _, key := range op.path {
		if d, _ = d.Get(key).(*sim.Data); d == nil {
			return
		}
	}
	switch n := d.Len(); {
	case op.verb == "set":
		check(d.Set(s.toSim(op.key), s.toSim(op.value)))
	case op.verb == "copy":
		check(d.Set(s.toSim(op.key), top.Get("a")))
	case op.verb == "insert":
		check(d.Insert(op.position%(n+1)+1, s.toSim(op.value)))
	case n > 0 && op.verb == "remove":
		must(d.Remove(op.position%n + 1))
	case n > 0:
		order := make([]int, n)
		for i := range order {
			order[i] = n - i
		}
		check(d.Reorder(order))
	}
}
