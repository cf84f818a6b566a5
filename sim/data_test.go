package sim_test

import (
	"math"
	"slices"
	"testing"

	"simrepl/sim"
	st "simrepl/sim/internal/simtest"
	"simrepl/sim/param"
)

func show(d *sim.Data) string { return string(sim.AppendJSON(nil, d)) }

func inner(d *sim.Data, key any) *sim.Data { return d.Get(key).(*sim.Data) }

func TestAssigningCopiesAndReadingViews(t *testing.T) {
	d := meadow().Data()
	st.OK(t, d.Set("a", table("deep", table())), d.Set("b", d.Get("a")))
	a := inner(d, "a")
	st.OK(t, inner(a, "deep").Set(1, true))
	st.Equal(t, show(d), `{"a":{"deep":[true]},"b":{"deep":{}}}`)
	st.Equal(t, inner(d, "a") == a, true)

	st.OK(t, d.Set("a", nil), a.Set("late", 1))
	st.Equal(t, show(a), `{"deep":[true],"late":1}`)
	st.Equal(t, show(d), `{"b":{"deep":{}}}`)
}

func TestViewFollowsItsTableThroughTheList(t *testing.T) {
	d := meadow().Data()
	st.OK(t, d.Insert(1, table()), d.Insert(2, "b"))
	view := inner(d, 1)
	st.OK(t, d.Insert(1, "a"), view.Set(1, "inserted"), d.Reorder([]int{3, 1, 2}), view.Set(2, "sorted"))
	st.Equal(t, st.Must(d.Remove(1)), any("b"))
	st.OK(t, view.Set(3, "removed"))
	st.Equal(t, show(d), `["a",["inserted","sorted","removed"]]`)
	for _, order := range [][]int{{1, 1}, {0, 1}, {3, 2, 1}} {
		st.Refused(t, d.Reorder(order), "the order does not match the list (did it change while it was being sorted?)")
	}
}

func TestViewFollowsRewindsAndForksHaveTheirOwn(t *testing.T) {
	w := meadow()
	ham := st.Find(w, "Ham")
	st.OK(t, ham.SetData(table("foes", table(st.Find(w, "Swift"), 1))), w.Step(1))
	foes := inner(ham.Data(), "foes")
	st.OK(t, foes.Set(st.Find(w, "Swift"), 2), w.Step(1), ham.SetData(table()), st.Err(w.Seek(1)))

	fork := st.Must(w.Fork())
	forked := inner(st.Find(fork, "Ham").Data(), "foes")
	st.Equal(t, forked.Get(st.Find(fork, "Swift")), any(2.0))
	st.Refused(t, fork.SetData(foes), "data: this bird belongs to another world (a fork has bodies of its own: look it up there by name)")

	st.Must(w.Seek(0))
	st.OK(t, foes.Set("new", true))
	st.Equal(t, []string{show(ham.Data()), show(forked)}, []string{`{"foes":{"new":true,"Swift":1}}`, `{"Swift":2}`})
}

func TestDataOrderAndLength(t *testing.T) {
	d := meadow().Data()
	for _, key := range []any{true, "b", 4, "a", 0.5, 2, -1, 1} {
		st.OK(t, d.Set(key, math.NaN()))
	}
	var keys []any
	for key := range d.All() {
		keys = append(keys, key)
	}
	st.Equal(t, keys, []any{1.0, 2.0, 4.0, -1.0, 0.5, "a", "b", true})
	st.Equal(t, d.Len(), 2)
	st.OK(t, d.Set(3, 0))
	st.Equal(t, d.Len(), 4)
}

func TestDataRefusals(t *testing.T) {
	d := meadow().Data()
	st.Refused(t, d.Set(math.NaN(), 1), "a key cannot be NaN")
	st.Refused(t, d.Set(table(), 1), "got table as a key, want number, string, boolean or body")
	st.Refused(t, d.Set("a", table("b", param.Foreign("function"))), "b: got function, want number, string, boolean, body or table of these")

	loop := sim.Table{{Key: "self"}}
	loop[0].Value = loop
	st.Equal(t, d.Set("a", loop), sim.ErrDataDepth)
	deepest := d
	for range sim.MaxDataDepth - 1 {
		st.OK(t, deepest.Set("a", table()))
		deepest = inner(deepest, "a")
	}
	st.Equal(t, deepest.Set("a", table()), sim.ErrDataDepth)
	st.Equal(t, d.Set("b", d), sim.ErrDataDepth)
	st.OK(t, d.Set("b", d.Get("a")))
}

// table returns the Table of the given keys and values, in turn.
func table(pairs ...any) (t sim.Table) {
	for pair := range slices.Chunk(pairs, 2) {
		t = append(t, sim.Entry{Key: pair[0], Value: pair[1]})
	}
	return t
}
