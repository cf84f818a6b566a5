package export

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/words"
)

// eachEvent calls visit with the events in order.
func (j *job) eachEvent(visit func(sim.Event) error) error {
	for i := range j.w.EventCount() {
		if i%256 == 0 {
			j.Progress(i, j.w.EventCount())
		}
		if err := j.w.Spend(16); err != nil {
			return err
		}
		if err := visit(j.w.Event(i)); err != nil {
			return err
		}
	}
	return nil
}

// eachPosition calls visit with every body that can move at time 0, and then
// at each time with those that are moving or have just stopped.
func (j *job) eachPosition(visit func(sim.Body) error) error {
	w, end, dropped := j.w, j.w.Time(), false
	wasMoving := make([][]bool, len(w.Game().Bodies))
	err := w.Visit(func(yield func(int) bool) {
		for time := 0; ; time = min(time+max(j.Every, 1), end) {
			if w.Nearest(time) != time {
				dropped = true
			} else if !yield(time) || time == end {
				return
			}
		}
	}, func() error {
		j.Progress(w.Time(), end)
		for k, kind := range w.Game().Bodies {
			if !kind.Moves {
				continue
			}
			n, work := w.Len(kind.ID()), 0
			wasMoving[k] = append(wasMoving[k], make([]bool, max(0, n-len(wasMoving[k])))...)
			for id := range n {
				state := w.State(kind.ID(), id)
				wanted := state == kind.Moving || state != sim.Removed && (wasMoving[k][id] || w.Time() == 0)
				if wasMoving[k][id] = state == kind.Moving; !wanted {
					continue
				}
				if err := visit(w.Body(kind.ID(), id)); err != nil {
					return err
				}
				if work++; work%1024 == 0 {
					if err := w.Spend(8 * 1024); err != nil {
						return err
					}
				}
			}
			if err := w.Spend(1 + n/16 + 8*(work%1024)); err != nil {
				return err
			}
		}
		return nil
	})
	if dropped {
		j.noteDropped()
	}
	return err
}

// json writes an array with one object a line.
func (j *job) json() (err error) {
	out := bufio.NewWriterSize(j.out, 64<<10)
	separator := "\n"
	var object []byte
	add := func() error {
		fmt.Fprint(out, separator)
		separator = ",\n"
		_, err := out.Write(object)
		return err
	}
	fmt.Fprint(out, "[")
	if j.Trace {
		err = j.eachPosition(func(b sim.Body) error {
			object = b.AppendPositionJSON(object[:0])
			return add()
		})
	} else {
		err = j.eachEvent(func(e sim.Event) (err error) {
			if object, err = e.AppendJSON(object[:0]); err != nil {
				return err
			}
			return add()
		})
	}
	if err != nil {
		return err
	}
	fmt.Fprint(out, "\n]\n")
	return out.Flush()
}

func (j *job) csv() error {
	out := csv.NewWriter(bufio.NewWriterSize(j.out, 64<<10))
	write := j.eventRows
	if j.Trace {
		write = j.positionRows
	}
	if err := write(out); err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// eventRows writes a column for each field of the game's events, and then for each of the scripts' own.
func (j *job) eventRows(out *csv.Writer) error {
	var names []string
	columns := map[string]int{}
	include := func(name string) {
		if _, known := columns[name]; !known {
			columns[name], names = 2+len(names), append(names, name)
		}
	}
	for _, kind := range j.w.Game().Events {
		for _, field := range kind.Fields[:kind.Public] {
			include(field.Name)
		}
	}
	for e := range j.w.Events() {
		if e.Emitted() {
			for _, name := range e.FieldNames() {
				include(name)
			}
		}
		if err := j.w.Spend(1); err != nil {
			return err
		}
	}
	row := slices.Concat([]string{"time", "kind"}, names, []string{"text"})
	for i := range row {
		row[i] = cell(row[i])
	}
	if err := out.Write(row); err != nil {
		return err
	}
	return j.eachEvent(func(e sim.Event) error {
		text, err := e.Text()
		if err != nil {
			return err
		}
		clear(row)
		row[0], row[1], row[len(row)-1] = strconv.Itoa(e.Time()), cell(e.Kind()), cell(strings.Trim(text, "\n"))
		for _, name := range e.FieldNames() {
			row[columns[name]] = cell(e.Shown(name))
		}
		return out.Write(row)
	})
}

func (j *job) positionRows(out *csv.Writer) error {
	row := []string{"time"}
	var fields []*sim.Field
	kinds := j.w.Game().Bodies
	if i := slices.IndexFunc(kinds, func(k *sim.BodyKind) bool { return k.Moves }); i >= 0 {
		fields = kinds[i].TraceFields()
	}
	for _, f := range fields {
		row = append(row, f.Name)
	}
	if err := out.Write(row); err != nil {
		return err
	}
	return j.eachPosition(func(b sim.Body) error {
		row[0] = strconv.Itoa(j.w.Time())
		for i, f := range fields {
			if f.GetNumber != nil {
				row[1+i] = number(f.GetNumber(b))
			} else {
				row[1+i] = cell(f.Get(b))
			}
		}
		return out.Write(row)
	})
}

func number(x float64) string {
	var digits [32]byte
	return string(decimal.AppendExact(digits[:0], x))
}

// cell returns a value for a spreadsheet. Text that one would take for a formula gets an apostrophe.
func cell(value any) string {
	switch v := value.(type) {
	case float64:
		return number(v)
	case sim.Body:
		if v.Valid() {
			return cell(v.Name())
		}
		return v.String()
	case string:
		text := words.PrintableLines(v)
		if first := strings.TrimLeft(text, " \t\n"); first != "" && strings.IndexByte("=+-@", first[0]) >= 0 {
			return "'" + text
		}
		return text
	}
	return words.Printable(string(sim.AppendJSON(nil, value)))
}
