package luabind

import (
	"fmt"
	"slices"
	"strings"

	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// A chapter is a class, or a game's rules or events, as help and the reference present it.
type chapter struct {
	title, doc string
	game       *sim.Game // nil if it holds for every game
	topics     []topic
}

// A topic is one name of the API.
type topic struct {
	path    string // "w:step", "w.rules.gravity"
	usage   string // "w:step([n])"
	typ     string
	doc     string
	example string
}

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

func (a *api) chapters() (chapters []chapter) {
	for _, of := range a.classes() {
		chapters = append(chapters, classChapter(of))
	}
	chapters = append(chapters, handlersChapter(), wordingChapter())
	for _, entry := range a.games {
		game := a.game(entry.Game)
		chapters = append(chapters, classChapter(game.module), classChapter(game.world))
		for _, of := range game.bodies {
			chapters = append(chapters, classChapter(of))
		}
		if len(game.Rules) > 0 {
			chapters = append(chapters, rulesChapter(game))
		}
		chapters = append(chapters, eventsChapter(game.Game))
	}
	return slices.DeleteFunc(chapters, func(c chapter) bool { return len(c.topics) == 0 })
}

func classChapter(of *class) chapter {
	c := chapter{title: of.name, doc: of.doc, game: of.game}
	for _, m := range of.members {
		t := topic{path: of.variable + "." + m.name, typ: m.typ, doc: m.doc, example: m.example}
		if m.receiver != "" {
			t.path = of.variable + ":" + m.name
		}
		t.usage = t.path
		if m.run != nil {
			t.usage = signature(t.path, m.params)
		}
		if m.field != nil && m.set == nil {
			t.doc += " (read-only)"
		}
		c.topics = append(c.topics, t)
	}
	return c
}

func handlersChapter() chapter {
	step := topic{
		path: "w.on.step", usage: "w.on.step(event, world)", doc: "runs after every step",
		example: "w.on.step = function(e, world) print(e.time, #world.events) end; w:step(3)",
	}
	draw := topic{
		path: "w.on.draw", usage: "w.on.draw(canvas, world)",
		doc: "adds your own shapes to each frame of every picture, with the world read-only at that frame's time",
		example: `w.on.draw = function(canvas) canvas:circle{x = 500, y = 500, radius = 90, label = "pond"} end; ` +
			"w:show()",
	}
	const doc = "What w.on takes in every game, beside the kinds of event."
	return chapter{title: "Handlers", doc: doc, topics: []topic{step, draw}}
}

func wordingChapter() chapter {
	roster := topic{
		path: "w.wording.roster", usage: "w.wording.roster",
		doc:     "the text that lists the bodies, which the first step prints",
		example: "w.wording.roster = false; w:step()",
	}
	step := topic{
		path: "w.wording.step", usage: "w.wording.step", doc: "the text after every step, if any",
		example: `w.wording.step = "Tick {time}"; w:step(3)`,
	}
	const doc = "What w.wording takes in every game, beside the kinds of event."
	return chapter{title: "Wording", doc: doc, topics: []topic{roster, step}}
}

func rulesChapter(game *gameAPI) chapter {
	c := chapter{
		title: rulesTypeName(game.Game), game: game.Game,
		doc: fmt.Sprintf("The rules of %s, in w.rules. The handout's own are in sim.%[1]s.rules.", game.Name),
	}
	for _, rule := range game.Rules {
		t := topic{path: "w.rules." + rule.Name, doc: rule.Doc}
		if m := game.builtins[rule]; m != nil {
			t.usage = signature(t.path, m.params)
			t.typ = m.typ
			t.example = m.example
		} else {
			t.usage = t.path + " = " + Literal(rule.Default)
			t.typ = typeOf(rule.Param)
			t.example = t.path + " = " + Literal(otherValue(rule))
		}
		c.topics = append(c.topics, t)
	}
	return c
}

// otherValue returns a sensible value for a rule that is not the handout's.
func otherValue(rule *sim.Rule) any {
	switch {
	case rule.Type == param.Boolean:
		return rule.Default == false
	case rule.Type == param.Choice:
		return rule.Choices[len(rule.Choices)-1]
	case rule.Default != 0.0:
		return rule.Default.(float64) / 2
	case rule.Type == param.Whole:
		return 10.0
	}
	return 0.1
}

func eventsChapter(game *sim.Game) chapter {
	c := chapter{
		title: words.Capitalize(game.Name) + " events", game: game,
		doc: "The kinds of event, for w.on, w.wording, w:run_until and w:count. " +
			"Details are fields too, but sim.compare passes over them.",
	}
	for _, kind := range game.Events {
		t := topic{path: "w.on." + kind.Name, doc: kind.Doc}
		t.usage = t.path + "(event, world)"
		shown := "kind"
		if len(kind.Fields) > 0 {
			t.doc += ". Fields: " + fieldList(kind.Fields)
			shown = kind.Fields[0].Name
		}
		if len(kind.Details) > 0 {
			t.doc += ". Details: " + fieldList(kind.Details)
		}
		t.example = fmt.Sprintf("%s = function(e) print(e.time, e.%s) end; w:run()", t.path, shown)
		c.topics = append(c.topics, t)
	}
	return c
}

func fieldList(fields []sim.EventField) string {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return commaList(names)
}
