package luabind

import (
	"fmt"
	"slices"
	"strings"

	"simrepl/sim"
	"simrepl/sim/decimal"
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

func signature(path string, params []parameter) string {
	labels := make([]string, len(params))
	for i, p := range params {
		if labels[i] = p.label(); strings.HasSuffix(p.name, "?") {
			labels[i] = "[" + labels[i] + "]"
		}
	}
	return path + "(" + joinWords(labels) + ")"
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
		chapters = append(chapters, rulesChapter(game), eventsChapter(game.Game))
	}
	return chapters
}

func classChapter(of *class) chapter {
	c := chapter{title: of.name, doc: of.doc, game: of.game}
	for _, m := range of.members {
		t := topic{path: of.variable + "." + m.name, typ: m.typ, doc: m.doc, example: m.example}
		if m.self != "" {
			t.path = of.variable + ":" + m.name
		}
		if t.usage = t.path; m.run != nil {
			t.usage = signature(t.path, m.params)
		} else if m.field != nil && m.set == nil {
			t.doc += " (read-only)"
		}
		c.topics = append(c.topics, t)
	}
	return c
}

func handlersChapter() chapter {
	return chapter{title: "Handlers", doc: "What w.on takes in every game, beside the kinds of event.", topics: []topic{{
		path: "w.on.step", usage: "w.on.step(event, world)", doc: "runs after every step",
		example: "w.on.step = function(e, world) print(e.time, #world.events) end; w:step(3)",
	}, {
		path: "w.on.draw", usage: "w.on.draw(canvas, world)",
		doc:     "adds your own shapes to each frame of every picture, with the world read-only at that frame's time",
		example: `w.on.draw = function(canvas) canvas:circle{x = 500, y = 500, radius = 90, label = "pond"} end; w:show()`,
	}}}
}

func wordingChapter() chapter {
	return chapter{title: "Wording", doc: "What w.wording takes in every game, beside the kinds of event.", topics: []topic{{
		path: "w.wording.roster", usage: "w.wording.roster", doc: "the text that lists the bodies, which the first step prints",
		example: "w.wording.roster = false; w:step()",
	}, {
		path: "w.wording.step", usage: "w.wording.step", doc: "the text after every step, if any",
		example: `w.wording.step = "Tick {time}"; w:step(3)`,
	}}}
}

func rulesChapter(game *gameAPI) chapter {
	c := chapter{title: rulesTypeName(game.Game), game: game.Game,
		doc: fmt.Sprintf("The rules of %s, in w.rules. The handout's own are in sim.%[1]s.rules.", game.Name)}
	for id, rule := range game.Rules {
		t := topic{path: "w.rules." + rule.Name, doc: rule.Doc}
		if m := game.builtins[id]; m != nil {
			t.usage, t.typ, t.example = signature(t.path, m.params), m.typ, m.example
		} else {
			t.usage, t.typ = t.path+" = "+string(sim.AppendJSON(nil, rule.Default)), typeOf(&rule.Param)
			t.example = t.path + " = " + otherValue(rule)
		}
		c.topics = append(c.topics, t)
	}
	return c
}

// otherValue returns, in Lua, a sensible value for a rule that is not the handout's.
func otherValue(rule *sim.Rule) string {
	switch value := rule.Default.(type) {
	case bool:
		return fmt.Sprint(!value)
	case float64:
		if value != 0 {
			return decimal.Plain(value / 2)
		} else if rule.Type == param.Whole {
			return "10"
		}
		return "0.1"
	}
	return Literal(rule.Choices[len(rule.Choices)-1])
}

func eventsChapter(game *sim.Game) chapter {
	c := chapter{title: words.Capitalize(game.Name) + " events", game: game,
		doc: "The kinds of event, for w.on, w.wording, w:run_until and w:count. Details are fields too, but sim.compare passes over them."}
	for _, kind := range game.Events {
		var names []string
		for _, field := range slices.Concat(kind.Fields, kind.Details) {
			names = append(names, field.Name)
		}
		doc := kind.Doc + ". Fields: " + joinWords(names[:len(kind.Fields)])
		if len(kind.Fields) < len(names) {
			doc += ". Details: " + joinWords(names[len(kind.Fields):])
		}
		path := "w.on." + kind.Name
		c.topics = append(c.topics, topic{path: path, usage: path + "(event, world)", doc: doc,
			example: fmt.Sprintf("%s = function(e) print(e.time, e.%s) end; w:run()", path, names[0])})
	}
	return c
}
