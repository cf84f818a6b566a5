package luabind

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/records"
)

// api is the description of everything under the global sim. What only a
// game's worlds need is described when the first of them is made.
type api struct {
	sim, world, body, event, comparison, canvas *class

	games []*gameAPI
}

type gameAPI struct {
	*sim.Game
	module, world *class
	bodies        []*class  // indexed by sim.KindID
	builtins      []*member // indexed as Game.Rules is; nil for a value rule
}

func newAPI(games scripts.Games) *api {
	a := &api{sim: simModule(), world: worldClass(), body: bodyClass(), event: eventClass(), comparison: comparisonClass(), canvas: canvasClass()}
	for _, game := range games {
		a.games = append(a.games, &gameAPI{Game: game.Game, module: gameModule(game)})
	}
	return a
}

func (a *api) game(game *sim.Game) *gameAPI {
	at := slices.IndexFunc(a.games, func(g *gameAPI) bool { return g.Game == game })
	if at < 0 { // a Go program's own game
		at, a.games = len(a.games), append(a.games, &gameAPI{Game: game, module: gameModule(scripts.Game{Game: game})})
	}
	g := a.games[at]
	if g.world == nil {
		g.world = gameWorldClass(game, a.world)
		for _, kind := range game.Bodies {
			g.bodies = append(g.bodies, kindClass(game, kind, a.body))
		}
		g.builtins = make([]*member, len(game.Rules))
		for id, rule := range game.Rules {
			if rule.Builtin != nil {
				g.builtins[id] = functionMember(rule.Builtin, false)
				g.builtins[id].owner = &class{variable: g.module.variable + ".rules", game: game}
			}
		}
	}
	return g
}

func (r *Runtime) newModule() *lua.LTable {
	module := r.moduleTable(r.api.sim)
	for _, game := range r.api.games {
		module.RawSetString(game.Name, r.moduleTable(game.module))
	}
	return module
}

func (r *Runtime) moduleTable(module *class) *lua.LTable {
	table := r.L.NewTable()
	for _, m := range module.members {
		if m.run != nil {
			table.RawSetString(m.name, r.function(m))
		} else {
			table.RawSetString(m.name, m.get(call{Runtime: r, L: r.L, member: m}))
		}
	}
	return table
}

func simModule() *class {
	module := &class{name: "sim", variable: "sim", doc: "The games, and what serves them all."}
	return module.add("", &member{
		name: "compare", params: []parameter{{name: "a", typ: "World"}, {name: "b", typ: "World"}}, typ: "Comparison",
		doc:     "compares the events of two runs: kinds, bodies and numbers, not wording",
		example: "local v = w:fork(); v.rules.gravity = 0.05; w:run(); v:run(); print(sim.compare(w, v))",
		run: func(c call) lua.LValue {
			result, err := sim.Compare(objectOf(c.arg(0)).(*world).World, objectOf(c.arg(1)).(*world).World)
			c.check(err)
			return c.newComparison(result)
		},
	}, &member{
		name: "read", params: []parameter{{name: "path", typ: "string"}, {name: "columns", typ: "string[]"}}, typ: "table[]",
		doc:     "reads a file of your own format as the homework files are read, and returns its rows keyed by the columns; all are numbers except name",
		example: `w:save("b.txt", "p.txt"); print(sim.read("p.txt", {"name", "x", "y", "size"})[1].size)`,
		run:     readRows,
	}, &member{
		name: "ask", params: []parameter{{name: "prompt", typ: "string"}, {name: "default?", typ: "string"}}, typ: "string",
		doc:     "asks a question as the commands do and returns the answer, or the default for an empty answer or the end of the input; a file that it names becomes readable",
		example: `print("You chose " .. sim.ask("Barrier file => "))`,
		run: func(c call) lua.LValue {
			if c.running != nil {
				c.check(c.running.Flush())
			}
			answer, err := c.options.Ask(c.text(0))
			if c.arg(1) != lua.LNil && (errors.Is(err, errInputEnded) || err == nil && answer == "") {
				return c.arg(1) // the user did not name it, so it is not made readable
			}
			if c.check(err); answer != "" && c.options.Files != nil {
				c.options.Files.Grant(answer)
			}
			return lua.LString(answer)
		},
	}, viewMember())
}

func gameModule(bundled scripts.Game) *class {
	game := bundled.Game
	module := &class{name: "sim." + game.Name, variable: "sim." + game.Name, doc: game.Doc + ".", game: game}
	worldType, files := worldTypeName(game), fileParams(game)
	return module.add("", &member{
		name: "new", params: []parameter{{name: "rules?", typ: "table|Rules"}}, typ: worldType,
		doc:     "returns a world at time 0 with no bodies, and with any rules given",
		example: fmt.Sprintf("w = sim.%s.new{width = 500}", game.Name),
		run: func(c call) lua.LValue {
			w := c.world(game.New())
			if c.arg(0) != lua.LNil {
				c.check(c.setRules(c.L, w.World, c.arg(0)))
			}
			return &w.userdata
		},
	}, &member{
		name: "load", params: files, typ: worldType,
		doc:     "returns a world at time 0 with the bodies of the homework files",
		example: fmt.Sprintf("w:save(%[2]s); w = sim.%[1]s.load(%[2]s)", game.Name, fileExamples(game)),
		run: func(c call) lua.LValue {
			w, err := game.Load(c.options.Meter, c.open, c.texts(0)[:len(files)]...)
			raise(c.L, err)
			return c.Wrap(w)
		},
	}, &member{
		name: "sample", typ: worldType,
		doc:     "returns the bundled sample world, in which every kind of event happens",
		example: fmt.Sprintf("w = sim.%s.sample()", game.Name),
		run: func(c call) lua.LValue {
			w, err := bundled.Sample(c.options.Meter)
			c.check(err)
			return c.Wrap(w)
		},
	}, &member{
		name: "rules", typ: rulesTypeName(game),
		doc:     "the handout's own rules, so that a replacement can call the one that it replaces",
		example: fmt.Sprintf("w.rules.move = function(body) sim.%[1]s.rules.move(body); sim.%[1]s.rules.move(body) end", game.Name),
		get:     func(c call) lua.LValue { return c.newRules(game, nil) },
	}, &member{
		name: "wordings", typ: "table<string, Wording>",
		doc:     fmt.Sprintf("the built-in wordings: %s", joinWords(game.WordingNames())),
		example: fmt.Sprintf("w.wording = sim.%s.wordings.%s", game.Name, game.WordingNames()[0]),
		get:     func(c call) lua.LValue { return c.newWordings(game) },
	})
}

func fileParams(game *sim.Game) (params []parameter) {
	for _, file := range game.Files {
		params = append(params, parameter{name: file.Format.Name + "_file", typ: "string"})
	}
	return params
}

func fileExamples(game *sim.Game) (list string) {
	for _, file := range game.Files {
		list += fmt.Sprintf(`, "my-%s.txt"`, file.Format.Name)
	}
	return strings.TrimPrefix(list, ", ")
}

var errNoFiles = errors.New("this program gives scripts no access to files")

func (r *Runtime) open(path string) (io.ReadCloser, error) {
	if r.options.Files == nil {
		return nil, errNoFiles
	}
	return r.options.Files.Open(path)
}

// columnAliases returns the spellings that the games' files accept for a column of the given name.
func (r *Runtime) columnAliases(name string) (aliases []string) {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	if slices.Contains([]string{"x0", "y0", "xc", "yc"}, name) { // as handouts write a coordinate
		name = name[:1]
		aliases = append(aliases, name)
	}
	for _, game := range r.options.Games {
		for _, file := range game.Files {
			for _, column := range file.Format.Columns {
				if column.Name == name {
					aliases = append(aliases, column.Aliases...)
				}
			}
		}
	}
	return aliases
}

func readRows(c call) lua.LValue {
	format := &records.Format{Name: "rows"}
	for i, columns := 1, c.arg(1).(*lua.LTable); i <= max(columns.Len(), 1); i++ {
		name, ok := columns.RawGetInt(i).(lua.LString)
		if !ok {
			c.failf("columns: column %d: got %s, want string", i, sandbox.TypeName(columns.RawGetInt(i)))
		}
		if slices.ContainsFunc(format.Columns, func(c records.Column) bool { return c.Name == string(name) }) {
			c.failf("columns: %q is there twice", string(name))
		}
		column := records.Column{Name: string(name), Type: records.Number, Aliases: c.columnAliases(string(name))}
		if name == "name" {
			column.Type = records.Text
		}
		c.check(c.options.Meter.Spend(i))
		format.Columns = append(format.Columns, column)
	}
	file, err := c.open(c.text(0))
	raise(c.L, err)
	defer file.Close()
	rows := c.L.NewTable()
	raise(c.L, records.Read(records.Source{Name: c.text(0), Reader: file}, format, nil, func(record *records.Record) error {
		row := c.L.CreateTable(0, len(format.Columns))
		for i, column := range format.Columns {
			if column.Type == records.Text {
				row.RawSetString(column.Name, lua.LString(record.Texts[i]))
			} else {
				row.RawSetString(column.Name, lua.LNumber(record.Numbers[i]))
			}
		}
		rows.Append(row)
		return c.options.Meter.Spend(len(format.Columns))
	}))
	return rows
}
