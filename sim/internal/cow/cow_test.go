package cow_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"simrepl/sim/internal/cow"
	st "simrepl/sim/internal/simtest"
)

// A copied is a version with a plain copy of what it must hold for ever.
type copied struct {
	version cow.Version
	rows    []int
}

func TestTablesThatShareVersionsEqualSlices(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var tables [2]cow.Table[int]
	var models [2][]int
	versions := []copied{{tables[0].Save(), nil}}
	for turn := range 5000 {
		which := r.IntN(2)
		table, model := &tables[which], models[which]
		switch row := r.IntN(len(model) + 1); r.IntN(8) {
		case 0:
			versions = append(versions, copied{table.Save(), slices.Clone(model)})
			st.Equal(t, table.Unshared(), 0)
		case 1:
			saved := versions[r.IntN(len(versions))]
			var told, changed []int
			for row, value := range saved.rows {
				if row >= len(model) || model[row] != value {
					changed = append(changed, row)
				}
			}
			table.OnLoad = func(row int) { told = append(told, row) }
			table.Load(saved.version)
			st.Equal(t, told, changed)
			model = slices.Clone(saved.rows)
		case 2:
			table.Truncate(row)
			model = model[:row]
		case 3, 4:
			for range r.IntN(70) {
				table.Append(turn)
				model = append(model, turn)
			}
		default:
			for end := min(len(model), row+r.IntN(50)); row < end; {
				run := table.EditRun(row, end)
				for i := range run {
					run[i], model[row] = turn, turn
					row++
				}
			}
		}
		models[which] = model
		rows := make([]int, table.Len())
		for row := range rows {
			rows[row] = *table.At(row)
		}
		if !slices.Equal(rows, model) || table.Unshared() > table.Size() {
			t.Fatalf("turn %d: got %v, want %v; %d bytes of %d are unshared", turn, rows, model, table.Unshared(), table.Size())
		}
	}
}

func TestEditCopiesLittle(t *testing.T) {
	var table cow.Table[[8]int]
	for range 10_000 {
		table.Append([8]int{})
	}
	st.Equal(t, table.Unshared(), table.Size())
	st.Equal(t, table.Save() == table.Save(), true)
	table.Edit(5000)[0] = 1
	if unshared := table.Unshared(); unshared == 0 || unshared > table.Size()/50 {
		t.Errorf("one edit unshares %d bytes of %d", unshared, table.Size())
	}
}

func TestCellKeepsItsVersions(t *testing.T) {
	cell := cow.Cell[int]{Value: 1}
	one := cell.Save()
	cell.Value = 2
	two := cell.Save()
	for want, version := range map[int]cow.Version{1: one, 2: two} {
		cell.Load(version)
		st.Equal(t, cell.Value, want)
		cell.Value = 3
	}
}

func TestListKeepsItsVersions(t *testing.T) {
	var list cow.Slice[int]
	items := []int{1, 2}
	list.Set(items)
	items[0] = 9
	st.Equal(t, list.Unshared(), list.Size())
	saved := list.Save()
	for range 2 {
		st.Equal(t, list.Unshared(), 0)
		list.Set([]int{3})
		list.Set([]int{4})
		list.Load(saved)
		st.Equal(t, list.Items(), []int{1, 2})
	}
}
