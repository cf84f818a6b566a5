package luabind

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/luabind/sandbox/syntax"
	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/geom"
	"simrepl/sim/param"
)

const (
	lineWidth   = 78
	mostEntries = 30 // of one table
	mostDepth   = 3
	longestText = 20_000
	longestItem = 200 // a string inside a table
)

// Format returns a value as the prompt shows it: readably, and cut short if long.
func (r *Runtime) Format(value lua.LValue) (text string) {
	if s, ok := value.(lua.LString); ok {
		return cut(string(s), longestText)
	}
	err := r.Try(r.L, func(L *lua.LState) { text = r.format(L, value) })
	if err != nil {
		return fmt.Sprintf("%s (cannot be shown: %v)", sandbox.TypeName(value), err)
	}
	return text
}

// cut shortens text to about so many bytes, and says how many it left out.
func cut(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	for longest > 0 && !utf8.RuneStart(text[longest]) {
		longest--
	}
	return fmt.Sprintf("%s... (%d more bytes)", text[:longest], len(text)-longest)
}

func (r *Runtime) format(L *lua.LState, value lua.LValue) string {
	p := printer{L: L, open: map[lua.LValue]bool{}, budget: 10 * mostEntries}
	return p.value(value, 0)
}

// brief returns a value as it is shown deep inside another.
func (r *Runtime) brief(L *lua.LState, value lua.LValue) string {
	return (&printer{L: L}).value(value, mostDepth)
}

// A printer shows one value, with less detail at each depth.
type printer struct {
	L      *lua.LState
	open   map[lua.LValue]bool // the tables being shown, to notice a cycle
	budget int                 // how many more entries may be shown
	inList bool                // the value is an item of the outermost list
}

func (p *printer) value(value lua.LValue, depth int) string {
	switch v := value.(type) {
	case lua.LString:
		return Literal(cut(string(v), longestItem))
	case *lua.LFunction:
		if v.IsG {
			return "function (built in)"
		}
		return "function (" + sandbox.Where(v) + ")"
	case *lua.LTable:
		if p.L.GetMetaField(v, "__tostring") == lua.LNil {
			return p.table(v, depth)
		}
	}
	switch self := objectOf(value).(type) {
	case *world:
		return p.world(self, depth)
	case *body:
		if !self.body.Valid() || depth > 1 || depth == 1 && !p.inList {
			return self.body.String()
		}
		return p.body(self, depth)
	case *event:
		return p.event(self, depth)
	case *point:
		return fmt.Sprintf("{x = %s, y = %s}", sandbox.FormatNumber(self.X), sandbox.FormatNumber(self.Y))
	case *rules, *comparison:
		if depth > 0 {
			return self.TypeName()
		}
	case *data, *list, *points, *handlers, *wording, *wordings:
		return p.table(value, depth)
	}
	return cut(sandbox.ToString(p.L, value), longestText)
}

func (p *printer) table(container lua.LValue, depth int) string {
	if depth >= mostDepth || p.open[container] {
		return "{...}"
	}
	p.open[container] = true
	defer delete(p.open, container)
	length := p.L.ObjLen(container)
	var items []string
	for key, value := range entries(p.L, container) {
		p.budget--
		if len(items) == mostEntries || p.budget < 0 {
			if length > len(items) {
				items = append(items, fmt.Sprintf("... (%d more)", length-len(items)))
			} else {
				items = append(items, "...")
			}
			break
		}
		p.inList = depth == 0
		item := p.value(value, depth+1)
		if name, ok := key.(lua.LString); ok && syntax.IsName(string(name)) {
			item = string(name) + " = " + item
		} else if key != lua.LNumber(len(items)+1) {
			item = "[" + p.value(key, mostDepth) + "] = " + item
		}
		items = append(items, item)
	}
	return enclose("", items, depth)
}

// enclose puts items in braces, on one line if they fit.
func enclose(label string, items []string, depth int) string {
	line := label + "{" + strings.Join(items, ", ") + "}"
	if len(line)+2*depth <= lineWidth && !strings.Contains(line, "\n") {
		return line
	}
	return label + "{\n  " + strings.ReplaceAll(strings.Join(items, ",\n"), "\n", "\n  ") + "\n}"
}

// fields shows the named fields of an object, leaving out an empty data.
func (p *printer) fields(self object, names []string, depth int) (items []string) {
	for _, name := range names {
		p.inList = false
		item := p.value(self.Get(p.L, lua.LString(name)), depth+1)
		if name != "data" || item != "{}" {
			items = append(items, name+" = "+item)
		}
	}
	return items
}

func (p *printer) body(b *body, depth int) string {
	names := slices.DeleteFunc(b.keys(), func(name string) bool {
		return name == "name" || name == "world" || depth > 0 && isDetail(b.of.find(name))
	})
	items := p.fields(b, names, depth)
	if depth > 0 {
		return b.body.String() + " {" + strings.Join(items, ", ") + "}"
	}
	return enclose(b.body.String()+" ", items, depth)
}

// isDetail reports whether a field is left out where a body takes one line.
func isDetail(m *member) bool {
	if m.name == "data" || m.name == "start" {
		return true
	}
	return m.field != nil && (m.field.Derived || m.field.Type == param.Points)
}

func (p *printer) event(e *event, depth int) string {
	if depth >= mostDepth {
		return e.event.Kind() + " event"
	}
	items := p.fields(e, append([]string{"time"}, e.event.FieldNames()...), depth+1)
	if depth > 0 {
		return e.event.Kind() + " {" + strings.Join(items, ", ") + "}"
	}
	return enclose(e.event.Kind()+" event ", items, depth)
}

func (p *printer) world(w *world, depth int) string {
	const mostBodies = 10
	text := w.text(p.L)
	if depth > 0 {
		return text
	}
	for _, kind := range w.Game().Bodies {
		count := w.World.Len(kind.ID())
		for id := range min(count, mostBodies) {
			b := objectOf(w.body(w.Body(kind.ID(), id))).(*body)
			text += "\n  " + p.body(b, 1)
		}
		if count > mostBodies {
			text += fmt.Sprintf("\n  ... (%d more in w.%s)", count-mostBodies, kind.Plural)
		}
	}
	return text
}

// Literal returns Lua that gives exactly a value: that of a rule or a field, or
// a Lua number, string or boolean. A body is its name, and anything else is nil.
func Literal(value any) string {
	switch v := value.(type) {
	case lua.LValue:
		return Literal(scalar(v))
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return numberLiteral(v)
	case string:
		return syntax.Quote(v)
	case sim.Body:
		return syntax.Quote(v.Name())
	case geom.Point:
		return "{" + Literal(v.X) + ", " + Literal(v.Y) + "}"
	case []geom.Point:
		points := make([]string, len(v))
		for i, p := range v {
			points[i] = Literal(p)
		}
		return "{" + strings.Join(points, ", ") + "}"
	}
	return "nil"
}

func numberLiteral(x float64) string {
	switch {
	case math.IsNaN(x):
		return "0/0"
	case math.IsInf(x, 1):
		return "1/0"
	case math.IsInf(x, -1):
		return "-1/0"
	case x == 0 && math.Signbit(x):
		return "-1/math.huge" // Lua 5.1 shares one constant between 0 and -0
	}
	return string(decimal.AppendExact(nil, x))
}
