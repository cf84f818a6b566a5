package luabind

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/luabind/sandbox/syntax"
)

const (
	lineWidth   = 78
	mostEntries = 30
	mostDepth   = 3
	longestText = 20_000
)

// Format returns a value as the prompt shows it: readably, and cut short if long.
func (r *Runtime) Format(value lua.LValue) (text string) {
	if s, ok := value.(lua.LString); ok {
		return cut(string(s), longestText)
	}
	if err := r.Try(r.L, func(L *lua.LState) { text = r.format(L, value) }); err != nil {
		return fmt.Sprintf("%s (cannot be shown: %v)", sandbox.TypeName(value), err)
	}
	return text
}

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

type printer struct {
	L      *lua.LState
	open   map[lua.LValue]bool // the tables being shown, to notice a cycle
	budget int                 // how many more entries may be shown
	inList bool                // the value is an item of the outermost list
}

func (p *printer) value(value lua.LValue, depth int) string {
	switch v := value.(type) {
	case lua.LString:
		return quote(cut(string(v), 200))
	case *lua.LFunction:
		if v.IsG {
			return "function (built in)"
		}
		return "function (" + sandbox.Where(v) + ")"
	case *lua.LTable:
		if p.L.GetMetaField(v, "__tostring") == lua.LNil {
			return p.table("", v, depth)
		}
	}
	switch self := objectOf(value).(type) {
	case *world:
		return p.world(self, depth)
	case *body:
		if !self.Valid() || depth > 1 || depth == 1 && !p.inList {
			return self.String()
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
		return p.table("", value, depth)
	}
	return cut(sandbox.ToString(p.L, value), longestText)
}

func quote(text string) string {
	var quoted strings.Builder
	for i := 0; i < len(text); {
		c, size := utf8.DecodeRuneInString(text[i:])
		if escape := strings.IndexRune("\"\\\n\t\r", c); escape >= 0 {
			quoted.WriteString(`\` + `"\ntr`[escape:escape+1])
		} else if strconv.IsPrint(c) && c != utf8.RuneError {
			quoted.WriteRune(c)
		} else {
			for _, b := range []byte(text[i : i+size]) {
				fmt.Fprintf(&quoted, `\%03d`, b)
			}
		}
		i += size
	}
	return `"` + quoted.String() + `"`
}

func (p *printer) table(label string, container lua.LValue, depth int) string {
	if depth >= mostDepth || p.open[container] {
		return label + "{...}"
	}
	p.open[container] = true
	defer delete(p.open, container)
	length := p.L.ObjLen(container)
	var items []string
	entries(p.L, container, func(key, value lua.LValue) bool {
		if p.budget--; len(items) == mostEntries || p.budget < 0 {
			if length > len(items) {
				items = append(items, fmt.Sprintf("... (%d more)", length-len(items)))
			} else {
				items = append(items, "...")
			}
			return false
		}
		p.inList = depth == 0
		item := p.value(value, depth+1)
		if name, ok := key.(lua.LString); ok && syntax.IsName(string(name)) {
			item = string(name) + " = " + item
		} else if key != lua.LNumber(len(items)+1) {
			item = "[" + p.value(key, mostDepth) + "] = " + item
		}
		items = append(items, item)
		return true
	})
	return enclose(label, items, depth)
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
		if item := p.value(self.Get(p.L, lua.LString(name)), depth+1); name != "data" || item != "{}" {
			items = append(items, name+" = "+item)
		}
	}
	return items
}

func (p *printer) body(b *body, depth int) string {
	var names []string
	for _, name := range b.keys() {
		derived := name == "speed" || name == "angle" || name == "start"
		bulky := name == "data" || b.of.find(name).typ == "Point[]"
		if name != "name" && name != "world" && (depth == 0 || !derived && !bulky) {
			names = append(names, name)
		}
	}
	items := p.fields(b, names, depth)
	if depth > 0 {
		return b.String() + " {" + strings.Join(items, ", ") + "}"
	}
	return enclose(b.String()+" ", items, depth)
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
	lines := []string{w.text(p.L)}
	for _, kind := range w.Game().Bodies {
		count := w.World.Len(kind.ID())
		for id := 0; depth == 0 && id < min(count, mostBodies); id++ {
			lines = append(lines, "  "+p.body(objectOf(w.body(w.Body(kind.ID(), id))).(*body), 1))
		}
		if depth == 0 && count > mostBodies {
			lines = append(lines, fmt.Sprintf("  ... (%d more in w.%s)", count-mostBodies, kind.Plural))
		}
	}
	return strings.Join(lines, "\n")
}
