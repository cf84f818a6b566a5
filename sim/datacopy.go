package sim

import (
	"errors"
	"fmt"
	"math"
)

// copyRoot returns a Table or *Data in the form that the world stores.
func (w *World) copyRoot(value any) (*table, error) {
	if TypeName(value) != "table" {
		return nil, fmt.Errorf("got %s, want table", TypeName(value))
	}
	copied, err := w.copyValue(value, MaxDataDepth)
	t, _ := copied.(*table)
	return t, err
}

func (w *World) copyKey(key any) (any, error) {
	if x, ok := key.(float64); ok && math.IsNaN(x) {
		return nil, errors.New("a key cannot be NaN")
	}
	if key == nil || TypeName(key) == "table" {
		return nil, fmt.Errorf("got %s as a key, want number, string, boolean or body", TypeName(key))
	}
	if _, ok := key.(string); ok {
		return key, nil // not retained: it may only be looked up
	}
	return w.copyValue(key, 0)
}

// copyValue returns value in the form that the world stores. Tables may nest room deep.
func (w *World) copyValue(value any, room int) (any, error) {
	switch v := value.(type) {
	case nil, float64, bool:
		return value, nil
	case string:
		w.Retain(len(v))
		return value, nil
	case int:
		return float64(v), nil
	case Body:
		if v.w != nil {
			return bodyKey{v.kind.id, v.id, v.serial}, w.checkOwn(v)
		}
	case *Data:
		return w.copyView(v, room)
	case Table:
		return w.copyTable(v, room)
	}
	return nil, fmt.Errorf("got %s, want number, string, boolean, body or table of these", TypeName(value))
}

// copyView shares the entries of one of w's own tables, since they are immutable.
func (w *World) copyView(d *Data, room int) (any, error) {
	if d.w != w {
		var entries Table
		for key, value := range d.All() {
			entries = append(entries, Entry{key, value})
		}
		return w.copyTable(entries, room)
	}
	if int(d.current().depth()) > room {
		return nil, ErrDataDepth
	}
	return w.identify(d.last), nil
}

func (w *World) copyTable(entries Table, room int) (any, error) {
	if room <= 0 {
		return nil, ErrDataDepth
	}
	if err := w.Spend(1 + len(entries)); err != nil {
		return nil, err
	}
	var t *table
	for _, entry := range entries {
		key, err := w.copyKey(entry.Key)
		if err != nil {
			return nil, err
		}
		value, err := w.copyValue(entry.Value, room-1)
		if errors.Is(err, ErrDataDepth) {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("%v: %w", entry.Key, err)
		}
		w.Retain(textSize(key))
		t = t.set(key, value)
	}
	w.Retain(nodeSize * len(entries))
	return w.identify(t), nil
}

// identify returns t's entries as a new table.
func (w *World) identify(t *table) *table {
	w.lastTable++
	copied := t.contents()
	copied.serial = w.lastTable
	return &copied
}
