package luabind

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/param"
)

func simModule() *class {
	module := &class{name: "sim", variable: "sim", doc: "The games, and what serves them all."}
	return module.add(&member{
		name: "compare", params: []param.Param{arg("a", "world"), arg("b", "world")}, typ: "Comparison",
		doc:     "compares the events of two runs: kinds, bodies and numbers, not wording",
		example: "local v = w:fork(); v.rules.gravity = 0.05; w:run(); v:run(); print(sim.compare(w, v))",
		run: func(c call) lua.LValue {
			result, err := sim.Compare(c.worldArg(0), c.worldArg(1))
			c.check(err)
			return c.bind("comparison", &comparison{instance: instance{of: c.api.comparison}, Comparison: result})
		},
	}, &member{
		name: "read", params: []param.Param{arg("path", "string"), {Name: "columns", Type: param.Strings}},
		typ: "table[]",
		doc: "reads a file of your own format as the homework files are read, " +
			"and returns its rows keyed by the columns; all are numbers except name",
		example: `w:save("b.txt", "p.txt"); print(sim.read("p.txt", {"name", "x", "y", "size"})[1].size)`,
		run:     readRows,
	}, &member{
		name: "ask", params: []param.Param{arg("prompt", "string"), optional(arg("default", "string"))}, typ: "string",
		doc: "asks a question as the commands do and returns the answer, " +
			"or the default for an empty answer or the end of the input; a file that it names becomes readable",
		example: `print("You chose " .. sim.ask("Barrier file => "))`,
		run:     ask,
	}, viewMember())
}

func gameModule(bundled scripts.Game) *class {
	game := bundled.Game
	name := "sim." + game.Name
	module := &class{name: name, variable: name, doc: game.Doc + ".", game: game}
	return module.add(&member{
		name: "new", params: []param.Param{optional(arg("rules", "table or rules"))}, typ: worldTypeName(game),
		doc:     "returns a world at time 0 with no bodies, and with any rules given",
		example: "w = " + name + ".new{width = 500}",
		run: func(c call) lua.LValue {
			w := c.world(game.New())
			if c.arg(0) != lua.LNil {
				c.setRules(w.World, c.arg(0))
			}
			return &w.userdata
		},
	}, &member{
		name: "load", params: fileParams(game), typ: worldTypeName(game),
		doc:     "returns a world at time 0 with the bodies of the homework files",
		example: fmt.Sprintf("w:save(%[2]s); w = %[1]s.load(%[2]s)", name, fileExamples(game)),
		run: func(c call) lua.LValue {
			w, err := game.Load(c.options.Meter, c.open, c.paths()...)
			raise(c.L, err)
			return c.Wrap(w)
		},
	}, &member{
		name: "sample", typ: worldTypeName(game),
		doc:     "returns the bundled sample world, in which every kind of event happens",
		example: "w = " + name + ".sample()",
		run: func(c call) lua.LValue {
			w, err := bundled.Sample(c.options.Meter)
			c.check(err)
			return c.Wrap(w)
		},
	}, &member{
		name: "rules", typ: rulesTypeName(game),
		doc:     "the handout's own rules, so that a replacement can call the one that it replaces",
		example: fmt.Sprintf("w.rules.move = function(body) %[1]s.rules.move(body); %[1]s.rules.move(body) end", name),
		get:     func(c call) lua.LValue { return c.bind("rules", &rules{game: game}) },
	}, &member{
		name: "wordings", typ: "table<string, Wording>",
		doc:     "the built-in wordings: " + commaList(game.WordingNames()),
		example: "w.wording = " + name + ".wordings." + game.WordingNames()[0],
		get:     func(c call) lua.LValue { return c.bind("table of wordings", &wordings{game: game}) },
	})
}

// A comparison is a sim.Comparison in Lua.
type comparison struct {
	instance
	sim.Comparison
}

func (c *comparison) text(*lua.LState) string { return c.String() }

func comparisonClass() *class {
	of := &class{
		name: "Comparison", variable: "comparison",
		doc: "What sim.compare returns. Printing it shows the first difference and both outcomes.",
	}
	return of.add(&member{
		name: "same", typ: "boolean", doc: "true if the runs made the same events",
		example: "print(sim.compare(w, w:fork()).same)",
		get:     func(c call) lua.LValue { return lua.LBool(c.self.(*comparison).Same) },
	}, &member{
		name: "time", typ: "integer|nil", doc: "the time of the first difference, or nil",
		example: "local v = w:fork(); v.rules.gravity = 0.1; w:run(); v:run(); print(sim.compare(w, v).time)",
		get: func(c call) lua.LValue {
			if result := c.self.(*comparison); !result.Same {
				return lua.LNumber(result.Time)
			}
			return lua.LNil
		},
	})
}

// api is the description of everything under the global sim.
type api struct {
	sim, world, body, event, comparison, canvas *class

	games     scripts.Games
	described map[*sim.Game]*gameAPI
}

// A gameAPI describes the worlds of one game.
type gameAPI struct {
	world, rules *class
	bodies       []*class // indexed by sim.KindID
}

func newAPI(games scripts.Games) *api {
	return &api{
		sim: simModule(), world: worldClass(), body: bodyClass(),
		event: eventClass(), comparison: comparisonClass(), canvas: canvasClass(),
		games: games, described: map[*sim.Game]*gameAPI{},
	}
}

// game describes a game when it is first needed, which keeps start-up quick. It need not be one of a.games.
func (a *api) game(game *sim.Game) *gameAPI {
	g := a.described[game]
	if g == nil {
		g = &gameAPI{world: gameWorldClass(game, a.world), rules: rulesClass(game)}
		for _, kind := range game.Bodies {
			g.bodies = append(g.bodies, kindClass(game, kind, a.body))
		}
		a.described[game] = g
	}
	return g
}

func (r *Runtime) moduleTable(module *class) *lua.LTable {
	table := r.L.NewTable()
	for _, m := range module.members {
		table.RawSetString(m.name, call{Runtime: r, L: r.L, member: m}.value())
	}
	return table
}
