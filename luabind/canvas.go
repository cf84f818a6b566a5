package luabind

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/draw"
	"simrepl/sim/geom"
	"simrepl/sim/spell"
	"simrepl/sim/words"
)

const maxCanvasVertices = 200_000

// A canvas is what w.on.draw draws on, for one frame.
type canvas struct {
	instance
	w        *sim.World
	scene    *draw.Scene // nil once the frame is done
	vertices int
}

func (*canvas) TypeName() string { return "canvas" }

func (*canvas) text(*lua.LState) string { return "canvas" }

// Overlay adds to a scene what the world's on.draw draws. It is a film.Overlay, to be called inside Do.
func (r *Runtime) Overlay(w *sim.World, s *draw.Scene) error {
	handler := w.Handlers()["draw"]
	if handler == nil {
		return nil
	}
	fn, ok := handler.Handle.(*lua.LFunction)
	if !ok {
		return nil
	}
	sheet := &canvas{w: w, scene: s}
	sheet.of = r.api.canvas
	defer func() { sheet.scene = nil }()
	_, err := r.invoke(w, fn, sheet.bind(r, sheet), r.Wrap(w))
	return err
}

func canvasClass() *class {
	shape := func(name, doc, example string, kind draw.Kind, required ...string) *member {
		return &member{
			name: name, params: []param{{name: "shape", typ: "table"}}, doc: doc,
			example: "w.on.draw = function(canvas, w) canvas:" + name + example + " end; w:show()",
			run: func(c call) lua.LValue {
				c.check(c.self.(*canvas).add(c, kind, required))
				return nil
			},
		}
	}
	of := &class{name: "Canvas", variable: "canvas", doc: "What w.on.draw(canvas, world) draws on, in field coordinates, " +
		"each time that a frame is shown or exported; the world is read-only, at that frame's time. " +
		`Every shape may have a color (a name such as "red", or "#rrggbb") and, in Ricks, a board (every board if left out). ` +
		"A fill is a colour, or true for a tint of the shape's own."}
	return of.add("canvas",
		shape("circle", "draws a circle from x, y and radius, with any fill and label",
			`{x = 500, y = 300, radius = 80, color = "purple", fill = true, label = "pond"}`, draw.Circle, "x", "y", "radius"),
		shape("polygon", "draws a closed outline through its vertices, with any fill and label",
			`{vertices = {{400, 0}, {500, 200}, {600, 0}}, fill = "gray"}`, draw.Polygon, "vertices"),
		shape("line", "draws a line between the points from and to, with any label",
			`{from = {0, 100}, to = {1000, 100}, color = "blue", label = "sea level"}`, draw.Line, "from", "to"),
		shape("text", "writes a text, centred on x, y",
			`{x = 500, y = 950, text = w:count("pop") .. " popped"}`, draw.Text, "x", "y", "text"),
	)
}

// add draws the shape that a method was given.
func (v *canvas) add(c call, kind draw.Kind, required []string) error {
	if v.scene == nil {
		return errors.New("this canvas was for a frame that is done: draw only inside w.on.draw")
	}
	known := slices.Concat(required, []string{"color", "board", "label", "fill"})
	switch kind {
	case draw.Text:
		known = known[:len(known)-2]
	case draw.Line:
		known = known[:len(known)-1]
	}
	s := sketch{Shape: draw.Shape{Kind: kind, Panel: everyPanel}, w: v.w}
	if kind == draw.Line {
		s.Points = make([]geom.Point, 2)
	}
	if err := eachOption(c.L, c.arg(0), "field", known, s.set); err != nil {
		return err
	}
	get, _, _ := sequence(c.arg(0))
	for _, name := range required {
		if get(lua.LString(name)) == lua.LNil {
			return fmt.Errorf("%s is missing", name)
		}
	}
	if s.Stroke == draw.None {
		if s.Stroke = s.Fill.Deep(); s.Fill == draw.None {
			s.Stroke = draw.Ink
		}
	}
	if s.tinted {
		s.Fill = s.Stroke.Wash()
	}
	first, last := s.Panel, s.Panel
	if s.Panel == everyPanel {
		first, last = 0, max(len(v.scene.Panels)-1, 0)
	}
	copies := last - first + 1
	if kind == draw.Polygon {
		if v.vertices += copies * len(s.Points); v.vertices > maxCanvasVertices {
			return errors.New("the polygons of one frame have at most 200,000 vertices")
		}
	}
	for s.Panel = first; s.Panel <= last; s.Panel++ {
		v.scene.Add(draw.Custom, s.Shape)
	}
	return v.w.Spend(copies * (1 + len(s.Points)))
}

// eachOption goes through a table of named values, which may be nil, and refuses unknown names.
func eachOption(L *lua.LState, table lua.LValue, thing string, known []string, set func(name string, value lua.LValue) error) error {
	if table == lua.LNil {
		return nil
	}
	return named(L, table, func(name string, value lua.LValue) error {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown %s %q%s", thing, name, spell.Hint(name, known))
		}
		if err := set(name, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

const everyPanel = -1

// A sketch is a shape whose fields are being read.
type sketch struct {
	draw.Shape
	w      *sim.World
	tinted bool
}

func (s *sketch) set(name string, value lua.LValue) (err error) {
	switch name {
	case "x":
		s.At.X, err = accept[float64](sim.Param{}, nil, value)
	case "y":
		s.At.Y, err = accept[float64](sim.Param{}, nil, value)
	case "radius":
		s.Radius, err = accept[float64](sim.Param{Bound: sim.NotNegative}, nil, value)
	case "from":
		s.Points[0], err = toPoint(value)
	case "to":
		s.Points[1], err = toPoint(value)
	case "vertices":
		if s.Points, err = accept[[]geom.Point](sim.Param{Type: sim.Points}, nil, value); err == nil && len(s.Points) < 3 {
			err = fmt.Errorf("got %s, want 3 or more", words.Count(len(s.Points), "point"))
		}
	case "color":
		s.Stroke, err = toColor(value)
	case "fill":
		if tinted, ok := value.(lua.LBool); ok {
			s.tinted = bool(tinted)
		} else {
			s.Fill, err = toColor(value)
		}
	case "board":
		s.Panel, err = panelOf(s.w, value)
	default:
		s.Label, err = toText(value)
	}
	return err
}

func toColor(value lua.LValue) (draw.Color, error) {
	name, ok := value.(lua.LString)
	if !ok {
		return draw.None, fmt.Errorf(`got %s, want a colour such as "red" or "#ff8800"`, sandbox.TypeName(value))
	}
	return draw.ParseColor(string(name))
}

func panelOf(w *sim.World, value lua.LValue) (int, error) {
	kind, err := w.Game().Kind("board")
	if err != nil {
		return 0, fmt.Errorf("%s has no boards", w.Game().Name)
	}
	given, err := accept[any](sim.Param{Type: sim.Link, Of: kind.Name}, w, value)
	if err != nil {
		return 0, err
	}
	board, found := given.(sim.Body)
	if !found {
		if board, found = w.FindKind(kind.ID(), given.(string)); !found {
			return 0, fmt.Errorf("there is no board %q", given)
		}
	}
	return board.ID(), nil
}
