package luabind

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/param"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

const maxCanvasVertices = 200_000

// A canvas is what w.on.draw draws on, for one frame.
type canvas struct {
	instance
	w        *sim.World
	scene    *scene.Scene // nil once the frame is done
	vertices int          // of the polygons so far

	// regions has the kinds of region of the runtime's games by name, so that a
	// shape meant for another game is refused in that game's words.
	regions map[string]*sim.BodyKind
}

func (*canvas) text(*lua.LState) string { return "canvas" }

// Overlay adds to a scene what the world's on.draw draws. It is a frames.Overlay, to be called inside Do.
func (r *Runtime) Overlay(w *sim.World, s *scene.Scene) error {
	handler := w.Handlers()["draw"]
	if handler == nil {
		return nil
	}
	fn, ok := handler.Handle.(*lua.LFunction)
	if !ok {
		return nil
	}
	v := &canvas{w: w, scene: s, regions: map[string]*sim.BodyKind{}}
	v.of = r.api.canvas
	for _, game := range r.options.Games {
		v.allowRegionsOf(game.Game)
	}
	v.allowRegionsOf(w.Game())
	defer func() { v.scene = nil }()
	_, err := r.invoke(w, fn, r.bind("canvas", v), r.Wrap(w))
	return err
}

func (v *canvas) allowRegionsOf(game *sim.Game) {
	if kind := game.RegionKind(); kind != nil {
		v.regions[kind.Name] = kind
	}
}

// A canvasMethod draws one kind of shape.
type canvasMethod struct {
	name, doc, example string
	kind               scene.Kind
	required           []string
	optional           []string // besides the color and the region
}

var canvasMethods = []canvasMethod{{
	name: "circle", kind: scene.Circle, required: []string{"x", "y", "radius"}, optional: []string{"label", "fill"},
	doc:     "draws a circle from x, y and radius, with any fill and label",
	example: `{x = 500, y = 300, radius = 80, color = "purple", fill = true, label = "pond"}`,
}, {
	name: "polygon", kind: scene.Polygon, required: []string{"vertices"}, optional: []string{"label", "fill"},
	doc:     "draws a closed outline through its vertices, with any fill and label",
	example: `{vertices = {{400, 0}, {500, 200}, {600, 0}}, fill = "gray"}`,
}, {
	name: "line", kind: scene.Line, required: []string{"from", "to"}, optional: []string{"label"},
	doc:     "draws a line between the points from and to, with any label",
	example: `{from = {0, 100}, to = {1000, 100}, color = "blue", label = "sea level"}`,
}, {
	name: "text", kind: scene.Text, required: []string{"x", "y", "text"},
	doc:     "writes a text, centred on x, y",
	example: `{x = 500, y = 950, text = w:count("pop") .. " popped"}`,
}}

func canvasClass() *class {
	var members []*member
	for _, method := range canvasMethods {
		members = append(members, &member{
			name: method.name, params: []param.Param{arg("shape", "table")}, doc: method.doc,
			example: "w.on.draw = function(canvas, w) canvas:" + method.name + method.example + " end; w:show()",
			run: func(c call) lua.LValue {
				c.check(c.self.(*canvas).draw(c.L, method, c.arg(0)))
				return nil
			},
		})
	}
	const doc = "What w.on.draw(canvas, world) draws on, in field coordinates, " +
		"each time that a frame is shown or exported; the world is read-only, at that frame's time. " +
		`Every shape may have a color (a name such as "red", or "#rrggbb") ` +
		"and, in Ricks, a board (every board if left out). " +
		"A fill is a colour, or true for a tint of the shape's own."
	of := &class{name: "Canvas", variable: "canvas", receiver: "canvas", doc: doc}
	return of.add(members...)
}

const everyPanel = -1

// draw adds the shape that a method was given.
func (v *canvas) draw(L *lua.LState, method canvasMethod, table lua.LValue) error {
	if v.scene == nil {
		return errors.New("this canvas was for a frame that is done: draw only inside w.on.draw")
	}
	shape, err := v.readShape(L, method, table)
	if err != nil {
		return err
	}
	copies := 1
	if shape.Panel == everyPanel {
		shape.Panel = 0
		copies = max(1, len(v.scene.Panels))
	}
	if shape.Kind == scene.Polygon {
		v.vertices += copies * len(shape.Points)
		if v.vertices > maxCanvasVertices {
			return fmt.Errorf("the polygons of one frame have at most %s vertices", words.Grouped(maxCanvasVertices))
		}
	}
	for range copies {
		v.scene.Add(scene.Custom, shape)
		shape.Panel++
	}
	return v.w.Spend(copies * (1 + len(shape.Points)))
}

func (v *canvas) readShape(L *lua.LState, method canvasMethod, table lua.LValue) (scene.Shape, error) {
	shape := scene.Shape{Kind: method.kind, Panel: everyPanel}
	if method.kind == scene.Line {
		shape.Points = make([]geom.Point, 2)
	}
	known := slices.Concat(method.required, []string{"color"}, slices.Sorted(maps.Keys(v.regions)), method.optional)
	err := eachOption(L, table, "field", known, func(name string, value lua.LValue) error {
		return v.readField(&shape, name, value)
	})
	if err != nil {
		return shape, err
	}
	get, _, _ := sequence(table)
	for _, name := range method.required {
		if get(lua.LString(name)) == lua.LNil {
			return shape, fmt.Errorf("%s is missing", name)
		}
	}
	shape.Stroke = cmp.Or(shape.Stroke, shape.Fill.In(scene.Deep), scene.Ink)
	if get(lua.LString("fill")) == lua.LTrue {
		shape.Fill = shape.Stroke.In(scene.Wash)
	}
	return shape, nil
}

func (v *canvas) readField(shape *scene.Shape, name string, value lua.LValue) (err error) {
	switch name {
	case "x":
		shape.At.X, err = accept[float64](param.Param{Type: param.Number}, nil, value)
	case "y":
		shape.At.Y, err = accept[float64](param.Param{Type: param.Number}, nil, value)
	case "radius":
		shape.Radius, err = accept[float64](param.Param{Type: param.Number, NotNegative: true}, nil, value)
	case "from":
		shape.Points[0], err = toPoint(value)
	case "to":
		shape.Points[1], err = toPoint(value)
	case "vertices":
		shape.Points, err = accept[[]geom.Point](param.Param{Type: param.Points}, nil, value)
		if err == nil && len(shape.Points) < 3 {
			err = fmt.Errorf("got %s, want 3 or more", words.Count(len(shape.Points), "point"))
		}
	case "label", "text":
		shape.Label, err = toText(value)
	case "color":
		shape.Stroke, err = toColor(value)
	case "fill":
		if value.Type() != lua.LTBool { // a tint waits for the color
			shape.Fill, err = toColor(value)
		}
	default:
		shape.Panel, err = panelOf(v.w, v.regions[name], value)
	}
	return err
}

func toColor(value lua.LValue) (scene.Color, error) {
	name, ok := value.(lua.LString)
	if !ok {
		return scene.None, fmt.Errorf(`got %s, want a colour such as "red" or "#ff8800"`, sandbox.TypeName(value))
	}
	return scene.ParseColor(string(name))
}

// panelOf returns the panel of a region of the given kind, which value is or names.
func panelOf(w *sim.World, kind *sim.BodyKind, value lua.LValue) (int, error) {
	if kind != w.Game().RegionKind() {
		return 0, fmt.Errorf("%s has no %s", w.Game().Name, kind.Plural)
	}
	given, err := accept[any](param.Param{Type: param.Link, Of: kind.Name}, w, value)
	if err != nil {
		return 0, err
	}
	if region, ok := given.(sim.Body); ok {
		return region.ID(), nil
	}
	region, found := w.FindKind(kind.ID(), given.(string))
	if !found {
		return 0, fmt.Errorf("there is no %s %q", kind.Name, given)
	}
	return region.ID(), nil
}
