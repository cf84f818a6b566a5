package page

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/render/internal/draw"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

// The JSON made here is described in assets/types.d.ts.

const (
	mostMarks   = 400
	mostFields  = 40
	longestLine = 4000 // bytes
	longestData = 200
)

// A Layout lays out the successive frames of one world.
type Layout = draw.Layout

type details struct {
	Title  string      `json:"title"`
	Fields [][2]string `json:"fields"`
}

type line struct {
	Index int    `json:"index"`
	Time  int    `json:"time"`
	Text  string `json:"text"`
}

type rule struct {
	Name    string   `json:"name"`
	Doc     string   `json:"doc"`
	Type    string   `json:"type"`
	Value   any      `json:"value"`
	Choices []string `json:"choices,omitempty"`
	Changed bool     `json:"changed"`
}

// AppendFrame appends the JSON of a world as it is now, with its scene and the
// fields of the bodies that have the given numbers.
func AppendFrame(dst []byte, w *sim.World, s *scene.Scene, layout *Layout, inspected []int) []byte {
	all := map[int]details{}
	for _, number := range inspected {
		if b, ok := scene.Numbered(w, number); ok {
			all[number] = describe(b)
		}
	}
	head, _ := json.Marshal(map[string]any{"time": w.Time(), "outcome": w.Outcome(), "note": s.Note(len(s.Panels)), "details": all}) // only text and integers
	dst = append(append(dst, head[:len(head)-1]...), `,"picture":`...)
	layout.Bare = true
	return append(layout.Picture(s).AppendJSON(dst), '}')
}

func describe(b sim.Body) details {
	d := details{Title: words.Printable(b.String())}
	for _, f := range b.Kind().Fields {
		if f.Name != "name" {
			d.Fields = append(d.Fields, [2]string{f.Name, word(f.Value(b))})
		}
	}
	for key, value := range b.Data().All() {
		if d.Fields = append(d.Fields, [2]string{"data." + word(key), word(value)}); len(d.Fields) > mostFields {
			break
		}
	}
	return d
}

func word(value any) string {
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'g', 6, 64)
	case geom.Point:
		return "(" + word(v.X) + ", " + word(v.Y) + ")"
	case []geom.Point:
		return words.Count(len(v), "point")
	case sim.Body:
		if v.Valid() {
			return word(v.Name())
		}
	case *sim.Data:
		return "table"
	}
	return words.Printable(cut(fmt.Sprint(value), longestData))
}

func cut(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

// AppendRun appends the JSON of a world's rules, its event marks up to the
// time last, and the text of up to so many of its latest events. If wording
// fails, it appends the lines that it has and returns the error too.
func AppendRun(dst []byte, w *sim.World, name string, last, mostLines int) ([]byte, error) {
	marks := []int{}
	for time, ok := w.NextEventTime(0); ok && time <= last; time, ok = w.NextEventTime(time + 1 + last/mostMarks) {
		marks = append(marks, time)
	}
	lines, err := transcript(w, mostLines)
	run, _ := json.Marshal(map[string]any{"name": words.Printable(name), "last": last, "marks": marks, "lines": lines, "rules": rules(w)}) // rules are finite
	return append(dst, run...), err
}

func transcript(w *sim.World, most int) ([]line, error) {
	lines := []line{}
	for i := max(0, w.EventCount()-most); i < w.EventCount(); i++ {
		e := w.Event(i)
		text, err := e.Text()
		if err != nil {
			return lines, err
		}
		if text = strings.Trim(text, "\n"); text != "" {
			lines = append(lines, line{i, e.Time(), words.PrintableLines(cut(text, longestLine))})
		}
	}
	return lines, nil
}

// rules lists the value rules, then the function rules that were replaced.
func rules(w *sim.World) []rule {
	types := map[sim.Type]string{sim.Number: "number", sim.Whole: "whole", sim.Boolean: "boolean", sim.Choice: "choice"}
	var values, functions []rule
	for _, r := range w.Game().Rules {
		value, changed := w.RuleValue(r)
		if r.Builtin == nil {
			values = append(values, rule{r.Name, r.Doc, types[r.Type], value, r.Choices, changed})
		} else if changed {
			functions = append(functions, rule{r.Name, r.Doc, "function", words.Printable(value.(*sim.Replacement).Source), nil, true})
		}
	}
	return slices.Concat(values, functions)
}
