package luabind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// Help explains a name of the API, such as "step", "w:step" or "w.rules.gravity",
// with an example. With no name it lists them. Where the games differ, it
// prefers the game of the global w.
func (r *Runtime) Help(name string) (string, error) {
	name, _, _ = strings.Cut(strings.TrimSpace(name), "(")
	all := r.api.chapters()
	own := all
	if w, ok := r.World(r.L.G.Global.RawGetString("w")); ok {
		own = slices.DeleteFunc(slices.Clone(all), func(c *class) bool { return c.game != nil && c.game != w.Game() })
	}
	if name == "" {
		var lines []string
		for _, c := range own {
			lines = append(lines, c.list())
		}
		return strings.Join(lines, "\n"), nil
	}
	samePath := func(path string) bool { return dotted(path) == dotted(name) }
	sameEnd := func(path string) bool { return lastName(path) == lastName(name) }
	text := cmp.Or(explain(own, name, samePath), explain(own, name, sameEnd),
		explain(all, name, samePath), explain(all, name, sameEnd))
	if text != "" {
		return text, nil
	}
	if isStandard(r.L, name) {
		return name + " is part of Lua 5.1: see https://www.lua.org/manual/5.1/manual.html#pdf-" + name, nil
	}
	return "", fmt.Errorf("there is no help on %q%s", name, spell.Hint(lastName(name), r.HelpNames()))
}

func isStandard(L *lua.LState, path string) bool {
	var value lua.LValue = L.G.Global
	for name := range strings.SplitSeq(path, ".") {
		table, ok := value.(*lua.LTable)
		if !ok {
			return false
		}
		value = table.RawGetString(name)
	}
	fn, ok := value.(*lua.LFunction)
	return ok && fn.IsG
}

// HelpNames lists, in order, the short names that Help explains.
func (r *Runtime) HelpNames() (names []string) {
	for _, c := range r.api.chapters() {
		names = append(names, c.names(anyMember)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func dotted(path string) string { return strings.ReplaceAll(path, ":", ".") }

func lastName(path string) string { return path[strings.LastIndexAny(path, ".:")+1:] }

// list returns the names of a chapter, wrapped, after what they belong to.
func (c *class) list() string {
	var names []string
	for _, m := range c.members {
		name := m.name
		if m.run != nil {
			name += "()"
		}
		names = append(names, name)
	}
	return words.Wrap(fmt.Sprintf("%-14s", c.variable), strings.Join(names, " "), lineWidth)
}

// explain returns the help on every member or chapter whose path matches, and on a chapter with that title.
func explain(chapters []*class, title string, matches func(path string) bool) string {
	var texts []string
	for _, c := range chapters {
		for _, m := range c.members {
			if matches(m.path()) && !slices.Contains(texts, m.help()) {
				texts = append(texts, m.help())
			}
		}
	}
	for _, c := range chapters {
		if matches(c.variable) || strings.EqualFold(c.name, title) {
			texts = append(texts, words.Wrap("", c.doc, lineWidth)+"\n"+c.list())
		}
	}
	return strings.Join(texts, "\n\n")
}

func (m *member) help() string {
	head := m.usage()
	if m.typ != "" {
		head += "  -> " + m.typ
	}
	return head + "\n" + words.Wrap("  ", m.meaning(), lineWidth) + "\n  Example: " + m.example
}

// usage returns the member's path with any parameters, as in "w:step([n])", or with a rule's value.
func (m *member) usage() string {
	switch {
	case m.run != nil || m.params != nil:
		return signature(m.path(), m.params)
	case m.rule != nil:
		return m.path() + " = " + Literal(m.rule.Default)
	}
	return m.path()
}

func (m *member) meaning() string {
	if m.field != nil && m.set == nil {
		return sentence(m.doc + " (read-only)")
	}
	return sentence(m.doc)
}

func sentence(doc string) string { return words.Capitalize(doc) + "." }

func commaList(items []string) string { return strings.Join(items, ", ") }

func signature(path string, params []param.Param) string {
	labels := make([]string, len(params))
	for i, p := range params {
		labels[i] = p.Name
		if p.Optional {
			labels[i] = "[" + p.Name + "]"
		}
	}
	return path + "(" + commaList(labels) + ")"
}

// classes lists the classes that hold for every game.
func (a *api) classes() []*class {
	return []*class{a.sim, a.world, a.body, a.event, a.comparison, a.canvas}
}

// chapters lists all that help and the reference present.
func (a *api) chapters() []*class {
	chapters := append(a.classes(), handlersChapter(), wordingChapter())
	for _, game := range a.games {
		g := a.game(game.Game)
		chapters = append(chapters, gameModule(game), g.world)
		chapters = append(chapters, g.bodies...)
		chapters = append(chapters, g.rules, eventsChapter(game.Game))
	}
	return slices.DeleteFunc(chapters, func(c *class) bool { return len(c.members) == 0 })
}

var handlerParams = []param.Param{{Name: "event"}, {Name: "world"}}

func handlersChapter() *class {
	c := &class{name: "Handlers", variable: "w.on", doc: "What w.on takes in every game, beside the kinds of event."}
	return c.add(&member{
		name: "step", params: handlerParams, doc: "runs after every step",
		example: "w.on.step = function(e, world) print(e.time, #world.events) end; w:step(3)",
	}, &member{
		name: "draw", params: []param.Param{{Name: "canvas"}, {Name: "world"}},
		doc: "adds your own shapes to each frame of every picture, with the world read-only at that frame's time",
		example: `w.on.draw = function(canvas) canvas:circle{x = 500, y = 500, radius = 90, label = "pond"} end; ` +
			"w:show()",
	})
}

func wordingChapter() *class {
	c := &class{
		name: "Wording", variable: "w.wording", doc: "What w.wording takes in every game, beside the kinds of event.",
	}
	return c.add(&member{
		name: "roster", doc: "the text that lists the bodies, which the first step prints",
		example: "w.wording.roster = false; w:step()",
	}, &member{
		name: "step", doc: "the text after every step, if any", example: `w.wording.step = "Tick {time}"; w:step(3)`,
	})
}

func eventsChapter(game *sim.Game) *class {
	c := &class{
		name: words.Capitalize(game.Name) + " events", variable: "w.on", game: game,
		doc: "The kinds of event, for w.on, w.wording, w:run_until and w:count. " +
			"Details are fields too, but sim.compare passes over them.",
	}
	for _, kind := range game.Events {
		shown := "kind"
		if len(kind.Fields) > 0 {
			shown = kind.Fields[0].Name
		}
		c.add(&member{
			name: kind.Name, params: handlerParams,
			doc:     kind.Doc + fieldList(". Fields: ", kind.Fields) + fieldList(". Details: ", kind.Details),
			example: fmt.Sprintf("w.on.%s = function(e) print(e.time, e.%s) end; w:run()", kind.Name, shown),
		})
	}
	return c
}

// fieldList returns the names of fields after a lead, or "" if there are none.
func fieldList(lead string, fields []sim.EventField) (list string) {
	for _, field := range fields {
		list += lead + field.Name
		lead = ", "
	}
	return list
}
