package export

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

const bufferSize = 64 << 10

// eachEvent calls write with the events in order.
func (j *job) eachEvent(write func(sim.Event) error) error {
	const eventWork = 16
	for i := range j.w.EventCount() {
		if i%256 == 0 {
			j.Progress(i, j.w.EventCount())
		}
		if err := j.w.Spend(eventWork); err != nil {
			return err
		}
		if err := write(j.w.Event(i)); err != nil {
			return err
		}
	}
	return nil
}

// eachPosition calls write with every body that can move at time 0, and then
// at each time with those that are moving or have just stopped.
func (j *job) eachPosition(write func(sim.Body) error) error {
	w := j.w
	end := w.Time()
	dropped := false
	times := func(yield func(int) bool) {
		for time := 0; ; time = min(time+max(j.Every, 1), end) {
			if w.History().Nearest(time) != time {
				dropped = true
			} else if !yield(time) || time == end {
				return
			}
		}
	}
	kinds := movingKinds(w)
	var wasMoving []bool // by the bodies' numbers
	err := w.History().Visit(times, func() error {
		const rowWork = 8
		j.Progress(w.Time(), end)
		looked := 0
		for _, kind := range kinds {
			for b := range w.Bodies(kind.ID()) {
				looked++
				number := scene.Number(b)
				state := b.State()
				for len(wasMoving) <= number {
					wasMoving = append(wasMoving, false)
				}
				wanted := state == kind.Moving || state != sim.Removed && (wasMoving[number] || w.Time() == 0)
				wasMoving[number] = state == kind.Moving
				if !wanted {
					continue
				}
				if err := cmp.Or(write(b), w.Spend(rowWork)); err != nil {
					return err
				}
			}
		}
		return w.Spend(1 + looked/16)
	})
	if dropped {
		j.Note(droppedNote)
	}
	return err
}

func movingKinds(w *sim.World) []*sim.BodyKind {
	return slices.DeleteFunc(slices.Clone(w.Game().Bodies), func(kind *sim.BodyKind) bool { return !kind.Moves })
}

// writeJSON writes an array with one object a line, as it goes.
func (j *job) writeJSON() (err error) {
	out := bufio.NewWriterSize(j, bufferSize) // keeps its first error for every later write
	_, _ = out.WriteString("[")
	separator := "\n"
	writeLine := func(line []byte, err error) error {
		separator = ",\n"
		_, writeErr := out.Write(line)
		return cmp.Or(err, writeErr)
	}
	newLine := func() []byte { return append(out.AvailableBuffer(), separator...) }
	if j.Trace {
		err = j.eachPosition(func(b sim.Body) error { return writeLine(b.AppendPositionJSON(newLine()), nil) })
	} else {
		err = j.eachEvent(func(e sim.Event) error { return writeLine(e.AppendJSON(newLine())) })
	}
	if err != nil {
		return err
	}
	_, _ = out.WriteString("\n]\n")
	return out.Flush()
}

func (j *job) writeCSV() error {
	out := csv.NewWriter(bufio.NewWriterSize(j, bufferSize))
	write := j.writeEventRows
	if j.Trace {
		write = j.writePositionRows
	}
	if err := write(out); err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// A header is the first row of a table.
type header struct {
	cells   []string
	columns map[string]int // by the name of a field
}

// include adds a column for each field that has none.
func (h *header) include(fields ...string) {
	for _, field := range fields {
		if _, known := h.columns[field]; !known {
			h.columns[field] = len(h.cells)
			h.cells = append(h.cells, cell(field))
		}
	}
}

// writeEventRows writes a column for each field of the game's events, and then for each of the scripts' own.
func (j *job) writeEventRows(out *csv.Writer) error {
	head := header{cells: []string{"time", "kind"}, columns: map[string]int{}}
	for _, kind := range j.w.Game().Events {
		for _, field := range kind.Fields {
			head.include(field.Name)
		}
	}
	for e := range j.w.Events() {
		if e.Emitted() {
			head.include(e.FieldNames()...)
		}
		if err := j.w.Spend(1); err != nil {
			return err
		}
	}
	row := slices.Concat(head.cells, []string{"text"})
	if err := out.Write(row); err != nil {
		return err
	}
	return j.eachEvent(func(e sim.Event) error {
		text, err := e.Text()
		if err != nil {
			return err
		}
		clear(row)
		row[0] = strconv.Itoa(e.Time())
		row[1] = cell(e.Kind())
		for _, name := range e.FieldNames() {
			row[head.columns[name]] = cell(e.Shown(name))
		}
		row[len(row)-1] = cell(strings.Trim(text, "\n"))
		return out.Write(row)
	})
}

func (j *job) writePositionRows(out *csv.Writer) error {
	head := header{cells: []string{"time"}, columns: map[string]int{}}
	for _, kind := range movingKinds(j.w) {
		for _, field := range kind.TraceFields() {
			head.include(field.Name)
		}
	}
	if err := out.Write(head.cells); err != nil {
		return err
	}
	row := make([]string, len(head.cells))
	return j.eachPosition(func(b sim.Body) error {
		clear(row)
		row[0] = strconv.Itoa(j.w.Time())
		for _, field := range b.Kind().TraceFields() {
			row[head.columns[field.Name]] = cell(field.Value(b))
		}
		return out.Write(row)
	})
}

// cell returns a value for a spreadsheet. Text that one would take for a formula gets an apostrophe.
func cell(value any) string {
	switch v := value.(type) {
	case float64:
		return string(decimal.AppendExact(make([]byte, 0, 32), v))
	case sim.Body:
		if v.Valid() {
			return cell(v.Name())
		}
		return v.String()
	case string:
		text := words.PrintableLines(v)
		if trimmed := strings.TrimLeft(text, " \t\n"); strings.IndexAny(trimmed, "=+-@") == 0 {
			return "'" + text
		}
		return text
	}
	return words.Printable(string(sim.AppendJSON(nil, value)))
}
