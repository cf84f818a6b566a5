package page

import (
	"fmt"
	"strings"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/render"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

const (
	maxMarks      = 400 // on the slider
	maxFields     = 40  // in the inspector
	maxLineBytes  = 4000
	maxValueBytes = 200
)

// A State is what the live page is sent, as JSON. assets/types.d.ts has the same types.
type State struct {
	Version int     `json:"version"`
	Playing bool    `json:"playing"`
	Speed   float64 `json:"speed"`
	Error   string  `json:"error"`
	Worlds  []World `json:"worlds"`
}

// A World is one of those on a page.
type World struct {
	Run   Run   `json:"run"`
	Frame Frame `json:"frame"`
}

// A Frame is a world at one time.
type Frame struct {
	Time    int             `json:"time"`
	Outcome string          `json:"outcome"`
	Note    string          `json:"note"`
	Picture render.Packed   `json:"picture"`
	Details map[int]details `json:"details"`
}

type details struct {
	Title  string  `json:"title"`
	Fields []field `json:"fields"`
}

type field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Run is a world's run as a whole.
type Run struct {
	Name  string `json:"name"`
	Last  int    `json:"last"`
	Marks []int  `json:"marks"`
	Lines []line `json:"lines"`
	Rules []rule `json:"rules"`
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

// FrameOf returns a world as it is now, with its scene and the fields of the bodies that have the given numbers.
func FrameOf(w *sim.World, s *scene.Scene, layout *render.Layout, inspected []int) Frame {
	layout.Bare = true // the page has headings of its own
	frame := Frame{
		Time: w.Time(), Outcome: w.Outcome(), Note: s.Note(len(s.Panels)),
		Picture: layout.Picture(s).Pack(), Details: map[int]details{},
	}
	for _, number := range inspected {
		if b, ok := scene.Numbered(w, number); ok {
			frame.Details[number] = inspect(b)
		}
	}
	return frame
}

func inspect(b sim.Body) details {
	d := details{Title: words.Printable(b.String())}
	for _, f := range b.Kind().Fields {
		if f.Name != "name" {
			d.Fields = append(d.Fields, field{Name: f.Name, Value: brief(f.Value(b))})
		}
	}
	for key, value := range b.Data().All() {
		d.Fields = append(d.Fields, field{Name: "data." + brief(key), Value: brief(value)})
		if len(d.Fields) > maxFields {
			break
		}
	}
	return d
}

// brief returns a value in the little room that the inspector has.
func brief(value any) string {
	switch v := value.(type) {
	case float64:
		return render.Number(v)
	case geom.Point:
		return "(" + brief(v.X) + ", " + brief(v.Y) + ")"
	case []geom.Point:
		return words.Count(len(v), "point")
	case *sim.Data:
		return "table"
	case sim.Body:
		if v.Valid() {
			value = v.Name()
		}
	}
	return words.Printable(cut(fmt.Sprint(value), maxValueBytes))
}

func cut(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}

// RunOf returns a world's rules and its event marks up to the time last. The run has no transcript yet.
func RunOf(w *sim.World, name string, last int) Run {
	run := Run{Name: words.Printable(name), Last: last, Marks: []int{}, Lines: []line{}, Rules: rulesOf(w)}
	time, ok := w.History().NextEventTime(0)
	for ok && time <= last {
		run.Marks = append(run.Marks, time)
		time, ok = w.History().NextEventTime(time + 1 + last/maxMarks)
	}
	return run
}

// AddTranscript adds the text of up to so many of the world's latest events. It stops at one whose wording fails.
func (r *Run) AddTranscript(w *sim.World, events int) error {
	for i := max(0, w.EventCount()-events); i < w.EventCount(); i++ {
		e := w.Event(i)
		text, err := e.Text()
		if err != nil {
			return err
		}
		text = cut(strings.Trim(text, "\n"), maxLineBytes)
		if text != "" {
			r.Lines = append(r.Lines, line{Index: i, Time: e.Time(), Text: words.PrintableLines(text)})
		}
	}
	return nil
}

var ruleTypes = map[param.Type]string{
	param.Number: "number", param.Whole: "whole", param.Boolean: "boolean", param.Choice: "choice",
}

// rulesOf lists the value rules, and the function rules that were replaced.
func rulesOf(w *sim.World) []rule {
	rules := []rule{}
	for _, r := range w.Game().Rules {
		value, changed := w.RuleValue(r)
		shown := rule{
			Name: r.Name, Doc: r.Doc, Type: ruleTypes[r.Type], Value: value, Choices: r.Choices, Changed: changed,
		}
		if replacement, ok := value.(*sim.Replacement); ok {
			shown.Type = "function"
			shown.Value = words.Printable(replacement.Source)
		}
		if r.Builtin == nil || changed {
			rules = append(rules, shown)
		}
	}
	return rules
}
