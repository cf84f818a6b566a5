package gametest

import (
	"fmt"
	"strings"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
)

// A stage is a world as a script sees it, so that one script can act on a real
// world and on its model. Its methods throw their errors.
type stage interface {
	Clock() (time, events int, started bool)
	Len(kind sim.KindID) int
	State(b ref) string

	Add(kind sim.KindID, fields sim.Fields)
	Set(b ref, field string, value any)
	Remove(b ref)
	Call(method string, a args)
	Write(owner *ref, op dataOp) // to the world's own data if owner is nil
	Emit(n float64)
	Seed(seed int64)
	Random() uint64

	SetRule(name string, value any) // "on.KIND" is a handler
	Builtin(rule string, a args) any
}

type ref struct {
	kind sim.KindID
	id   int
}

type args struct {
	first, second ref
	point         geom.Point
}

// A script is a replaced rule or a handler.
type script func(s stage, a args) any

// world is the stage of a real world.
type world struct{ w *sim.World }

func (s world) Clock() (time, events int, started bool) {
	return s.w.Time(), s.w.EventCount(), s.w.Started()
}
func (s world) body(b ref) sim.Body            { return s.w.Body(b.kind, b.id) }
func (s world) Len(kind sim.KindID) int        { return s.w.Len(kind) }
func (s world) State(b ref) string             { return s.body(b).StateName() }
func (s world) Set(b ref, field string, v any) { check(s.body(b).Set(field, s.toSim(v))) }
func (s world) Remove(b ref)                   { check(s.body(b).Remove()) }
func (s world) Seed(seed int64)                { check(s.w.Seed(seed)) }
func (s world) Random() uint64                 { return must(s.w.Random()) }

func (s world) Add(kind sim.KindID, fields sim.Fields) {
	must(s.w.Add(s.w.Game().Bodies[kind].Name, fields))
}

func (s world) Emit(n float64) {
	check(s.w.Emit("note", sim.Fields{"n": n, "text": fmt.Sprint("note ", n)}, ""))
}

func (s world) Call(method string, a args) {
	if method == "pop" {
		must(s.body(a.first).Call(method, s.body(a.second)))
	} else {
		must(s.body(a.first).Call(method, a.point.X, a.point.Y))
	}
}

func (s world) Builtin(rule string, a args) any {
	f := must(s.w.Game().Rule(rule)).Builtin
	values := []any{s.body(a.first)}
	if len(f.Params) > 1 && f.Params[1].Type == param.Point {
		values = append(values, a.point)
	} else if len(f.Params) > 1 {
		values = append(values, s.body(a.second))
	}
	return must(f.Call(values...))
}

func (s world) SetRule(name string, value any) {
	code, isScript := value.(script)
	kind, isHandler := strings.CutPrefix(name, "on.")
	switch {
	case isHandler && isScript:
		check(s.w.On(kind, func(e sim.Event) error { return catch(func() { code(world{e.World()}, args{}) }) }))
	case isHandler:
		check(s.w.SetHandler(kind, nil))
	case isScript:
		check(s.w.SetRule(name, func(given sim.Args) (result any, err error) {
			a := args{first: refOf(given.Body), point: given.Point}
			if given.Other.Valid() {
				a.second = refOf(given.Other)
			}
			err = catch(func() { result = code(world{given.Body.World()}, a) })
			return result, err
		}))
	default:
		check(s.w.SetRule(name, value))
	}
}

func refOf(b sim.Body) ref { return ref{b.Kind().ID(), b.ID()} }

func (s world) toSim(value any) any {
	switch v := value.(type) {
	case ref:
		return s.body(v)
	case table:
		entries := sim.Table{}
		for key, inner := range v {
			entries = append(entries, sim.Entry{Key: s.toSim(key), Value: s.toSim(inner)})
		}
		return entries
	}
	return value
}

func fromSim(value any) any {
	switch v := value.(type) {
	case sim.Body:
		return refOf(v)
	case *sim.Data:
		entries := table{}
		for key, inner := range v.All() {
			entries[fromSim(key)] = fromSim(inner)
		}
		return entries
	}
	return value
}

// describe lists everything about the world that a rewind puts back, but for the generator.
func (s world) describe() []string {
	w := s.w
	lines := []string{fmt.Sprintln(w.Time(), w.Started(), w.Outcome(), fromSim(w.Data()))}
	for _, kind := range w.Game().Bodies {
		for b := range w.Bodies(kind.ID()) {
			var values []any
			for _, field := range describedFields[kind.Name] {
				values = append(values, fromSim(must(b.Get(field))))
			}
			lines = append(lines, fmt.Sprintln(refOf(b), b.StateName(), values, fromSim(b.Data())))
		}
	}
	for e := range w.Events() {
		var fields []any
		for _, name := range e.FieldNames() {
			fields = append(fields, name, fromSim(e.Get(name)))
		}
		lines = append(lines, fmt.Sprintln(e.Time(), e.Kind(), fields))
	}
	return lines
}

var describedFields = map[string][]string{
	"bird":     {"name", "x", "y", "radius", "dx", "dy"},
	"pig":      {"name", "x", "y", "radius"},
	"board":    {"name", "gravity", "portal", "right", "up", "left", "down", "obstacles"},
	"rick":     {"name", "home", "board", "x", "y", "length", "dx", "dy"},
	"asteroid": {"name", "vertices", "x", "y", "dx", "dy"},
}

func (m *model) describe() []string {
	outcome := ""
	if m.done() {
		outcome = m.outcome(m)
	}
	lines := []string{fmt.Sprintln(m.time, m.started, outcome, m.data)}
	for _, kind := range m.game.Bodies {
		for id, b := range m.bodies[kind.ID()] {
			lines = append(lines, fmt.Sprintln(ref{kind.ID(), id}, b.state, b.values(kind.Name), b.data))
		}
	}
	return append(lines, m.events...)
}

// values returns the describedFields of a body.
func (b *body) values(kind string) []any {
	link := func(i int) ref { return ref{id: b.links[i]} }
	switch kind {
	case "bird":
		return []any{b.name, b.at.X, b.at.Y, b.size, b.v.X, b.v.Y}
	case "pig":
		return []any{b.name, b.at.X, b.at.Y, b.size}
	case "board":
		return []any{b.name, b.size, b.at, link(0), link(1), link(2), link(3), b.points}
	case "rick":
		return []any{fmt.Sprint("b", b.links[homeLink]), link(homeLink), link(boardLink), b.at.X, b.at.Y, b.size, b.v.X, b.v.Y}
	}
	return []any{b.name, b.vertices(), b.center().X, b.center().Y, b.v.X, b.v.Y}
}

// differ returns an error that shows the first line in which got is not want.
func differ(what string, got, want []string) error {
	got, want = append(got[:len(got):len(got)], "(the end)"), append(want[:len(want):len(want)], "(the end)")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Errorf("%s, line %d:\n got %q\nwant %q", what, i+1, got[i], want[i])
		}
	}
	return nil
}

func differText(what, got, want string) error {
	if got == want {
		return nil
	}
	return differ(what, strings.Split(got, "\n"), strings.Split(want, "\n"))
}

func (m *model) transcript() string {
	if len(m.text) == 0 {
		return ""
	}
	return strings.Join(m.text, "\n") + "\n"
}
