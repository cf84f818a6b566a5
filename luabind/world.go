package luabind

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// A world is a sim.World in Lua. It keeps the one Lua value of each of its parts.
type world struct {
	instance
	*sim.World
	api       *gameAPI
	bodies    [][]*body // by kind and id
	parts     map[*member]lua.LValue
	toldEdits bool
}

// Wrap returns the Lua value of w, and connects w to the runtime's output and meter.
func (r *Runtime) Wrap(w *sim.World) lua.LValue { return &r.world(w).userdata }

// World returns the world that a Lua value stands for, if it is one.
func (r *Runtime) World(value lua.LValue) (*sim.World, bool) {
	if w, ok := objectOf(value).(*world); ok {
		return w.World, true
	}
	return nil, false
}

func (r *Runtime) world(w *sim.World) *world {
	if wrapped, ok := w.Handle.(*world); ok && wrapped.r == r {
		return wrapped
	}
	wrapped := &world{World: w, api: r.api.game(w.Game()), bodies: make([][]*body, len(w.Game().Bodies))}
	wrapped.of = wrapped.api.world
	wrapped.bind(r, wrapped)
	w.Handle, w.Output, w.Meter, w.Guard = wrapped, r.options.Stdout, r.options.Meter, r.guard
	return wrapped
}

func (w *world) TypeName() string { return "world" }

func (w *world) Len(*lua.LState) int { return 0 }

func (w *world) text(*lua.LState) string {
	var counts []string
	for _, kind := range w.Game().Bodies {
		counts = append(counts, words.Count(w.World.Len(kind.ID()), kind.Name))
	}
	standing := ""
	if w.Done() {
		standing = fmt.Sprintf(", finished (%s)", w.Outcome())
	}
	return fmt.Sprintf("%s world at time %d%s: %s, %s", w.Game().Name, w.Time(), standing, strings.Join(counts, ", "), words.Count(w.EventCount(), "event"))
}

// hint helps with a name that is a rule's or a command's, or that the user wants for a value of their own.
func (w *world) hint(name string) string {
	if _, err := w.Game().Rule(name); err == nil {
		return fmt.Sprintf(" (did you mean w.rules.%s?)", name)
	}
	if meant, ok := map[string]string{
		"back": "w:rewind(n)", "undo": "w:rewind(n)", "copy": "w:fork()", "clone": "w:fork()", "draw": "w:show()",
		"view": "sim.view(w)", "compare": "sim.compare(w, v)", "load": "sim." + w.Game().Name + ".load",
	}[name]; ok {
		return " (did you mean " + meant + "?)"
	}
	return fmt.Sprintf(" (this is a world of %s; values of your own go in w.data)", w.Game().Name)
}

func (c call) ownWorld() *world { return c.self.(*world) }

// part returns a getter for a field that is always the same object.
func part(make func(w *world) lua.LValue) func(call) lua.LValue {
	return func(c call) lua.LValue {
		w := c.ownWorld()
		if w.parts[c.member] == nil {
			if w.parts == nil {
				w.parts = map[*member]lua.LValue{}
			}
			w.parts[c.member] = make(w)
		}
		return w.parts[c.member]
	}
}

func worldClass() *class {
	world := &class{name: "World", variable: "w", doc: "One run of a game."}
	return world.add("world", slices.Concat(steppingMembers(), stateMembers(), eventMembers(), timeMembers(), pictureMembers())...)
}

func steppingMembers() []*member {
	return []*member{{
		name: "step", params: []parameter{{name: "n?", typ: "integer"}},
		doc:     "does one step, or n, and prints what happens; the first step also prints the roster and does time 0",
		example: "w:step(40)",
		run: func(c call) lua.LValue {
			steps := c.count(0, 1)
			c.callingBack(func() error { return c.ownWorld().Step(steps) })
			return nil
		},
	}, {
		name: "run", doc: "steps until the run ends", example: "w:run()",
		run: func(c call) lua.LValue {
			c.callingBack(c.ownWorld().Run)
			return nil
		},
	}, {
		name: "run_until", params: []parameter{{name: "stop", typ: "string|function"}},
		doc:     "steps until an event of the given kind happens, a function of the world returns true after a step, or the run ends",
		example: `w:run_until("pop"); w:run_until(function(w) return w.time >= 100 end)`,
		run: func(c call) lua.LValue {
			w, stop := c.ownWorld(), c.arg(0)
			c.callingBack(func() error {
				fn, ok := stop.(*lua.LFunction)
				if !ok {
					return w.RunUntilEvent(stop.String())
				}
				return w.RunUntil(func() (bool, error) {
					result, err := c.invoke(nil, fn, &w.userdata, nil)
					return err == nil && lua.LVAsBool(result), err
				})
			})
			return nil
		},
	}, {
		name: "quiet", typ: "boolean", doc: "if true, steps print nothing", example: "w.quiet = true",
		get: func(c call) lua.LValue { return lua.LBool(c.ownWorld().Quiet) },
		set: func(c call, value lua.LValue) {
			quiet, err := accept[bool](param.Param{Type: param.Boolean, Optional: true}, nil, value)
			c.check(err)
			c.ownWorld().Quiet = quiet
		},
	}}
}

func stateMembers() []*member {
	return []*member{{
		name: "game", typ: "string", doc: "the name of its game", example: "print(sim[w.game].rules)",
		get: func(c call) lua.LValue { return lua.LString(c.ownWorld().Game().Name) },
	}, {
		name: "time", typ: "integer", doc: "the number of steps done", example: "print(w.time)",
		get: func(c call) lua.LValue { return lua.LNumber(c.ownWorld().Time()) },
	}, {
		name: "done", typ: "boolean", example: "while not w.done do w:step() end",
		doc: "true once the run has ended; false again if an edit gives it something to do",
		get: func(c call) lua.LValue { return lua.LBool(c.ownWorld().Done()) },
	}, {
		name: "find", params: []parameter{{name: "name", typ: "string"}}, typ: "Body|nil",
		doc: "returns the first body with that name, or nil", example: `print(w:find("Truffle").radius)`,
		run: func(c call) lua.LValue { return c.found(c.ownWorld().Find(c.text(0))) },
	}, {
		name: "data", typ: "table", example: "w.data.score = 0",
		doc: "your own numbers, strings, booleans, bodies and tables of these, rewound and forked with the world; assigning a table copies it, and reading gives a live view",
		get: func(c call) lua.LValue { return c.wrapData(c.ownWorld().Data()) },
		set: func(c call, value lua.LValue) { c.setData(value, c.ownWorld().SetData) },
	}, {
		name: "seed", params: []parameter{{name: "n", typ: "integer"}}, example: "w:seed(42)",
		doc: "restarts the generator that math.random draws from inside this world's rules and handlers",
		run: func(c call) lua.LValue {
			c.check(c.ownWorld().Seed(int64(max(-1<<62, min(c.arg(0).(lua.LNumber), 1<<62)))))
			return nil
		},
	}}
}

func (c call) found(b sim.Body, ok bool) lua.LValue {
	if !ok {
		return lua.LNil
	}
	return c.toLua(b)
}

func timeMembers() []*member {
	seek := func(c call, time int) lua.LValue {
		w := c.ownWorld()
		undid, err := w.Seek(time)
		// A quiet world is usually in a loop, where once is enough.
		if c.check(err); undid && (!w.Quiet || !w.toldEdits) {
			w.toldEdits = true
			c.note("going back to time %d undid the edits made after it", time)
		}
		return nil
	}
	return []*member{{
		name: "rewind", params: []parameter{{name: "n?", typ: "integer"}},
		doc:     "goes back one step, or n, or to time 0 if that is nearer; rules, handlers and wording stay as they are now",
		example: "w:step(50); w:rewind(20); w.rules.gravity = 0.1; w:run()",
		run:     func(c call) lua.LValue { return seek(c, max(c.ownWorld().Time()-c.count(0, 1), 0)) },
	}, {
		name: "seek", params: []parameter{{name: "time", typ: "integer"}},
		doc:     "goes back to a time, or forward over what was already run, until a step or an edit discards that future",
		example: "w:run(); w:seek(38); w:seek(100)",
		run:     func(c call) lua.LValue { return seek(c, c.count(0, 0)) },
	}, {
		name: "reset", doc: "goes back to time 0", example: "w:run(); w:reset()",
		run: func(c call) lua.LValue { return seek(c, 0) },
	}, {
		name: "fork", typ: "self", doc: "returns an independent copy, with the history, rules, handlers, wording and quiet",
		example: "v = w:fork(); v.rules.min_speed = 3; v:run()",
		run: func(c call) lua.LValue {
			twin, err := c.ownWorld().Fork()
			raise(c.L, err)
			return c.Wrap(twin)
		},
	}}
}

func worldTypeName(game *sim.Game) string { return words.Capitalize(game.Name) + "World" }

func joinWords(words []string) string { return strings.Join(words, ", ") }

func gameWorldClass(game *sim.Game, parent *class) *class {
	of := &class{name: worldTypeName(game), variable: "w", doc: "A world of " + game.Name + ".", game: game, parent: parent}
	for _, kind := range game.Bodies {
		of.add("world", kindMembers(kind)...)
	}
	for _, field := range game.Fields {
		of.add("world", &member{
			name: field.Name, doc: field.Doc, typ: typeOf(&field.Param), example: "w:step(); print(w." + field.Name + ")",
			get: func(c call) lua.LValue { return c.toLua(field.Get(c.ownWorld().World)) },
		})
	}
	return of.add("world", &member{
		name: "outcome", typ: typeOf(&param.Param{Type: param.Choice, Choices: game.Outcomes, Optional: true}),
		doc: "how the run ended; nil until then", example: "w:run(); print(w.outcome)",
		get: func(c call) lua.LValue {
			if outcome := c.ownWorld().Outcome(); outcome != "" {
				return lua.LString(outcome)
			}
			return lua.LNil
		},
	}, &member{
		name: "rules", typ: rulesTypeName(game), example: "w.rules.width = 800; print(w.rules)",
		doc: "the rules: assigning one changes it from the next step on, and nil restores the handout's",
		get: part(func(w *world) lua.LValue { return w.r.newRules(game, w.World) }),
		set: func(c call, value lua.LValue) { c.check(c.setRules(c.L, c.ownWorld().World, value)) },
	}, &member{
		name: "save", params: fileParams(game), example: "w:save(" + fileExamples(game) + ")",
		doc: "writes the bodies that are in play, as they are now, as homework files",
		run: save,
	})
}

// kindMembers returns what a world has for one kind of body.
func kindMembers(kind *sim.BodyKind) []*member {
	members := []*member{{
		name: kind.Plural, typ: words.Capitalize(kind.Name) + "[]",
		doc:     "the " + kind.Plural + " in file order; the list never shifts, and those out of play stay in it",
		example: fmt.Sprintf("for _, %[1]s in ipairs(w.%[2]s) do print(%[1]s.name, %[1]s.state) end", kind.Name, kind.Plural),
		get: part(func(w *world) lua.LValue {
			advice := fmt.Sprintf("use w:add_%[1]s and %[1]s:remove(), or sort a copy", kind.Name)
			return w.r.newList(kind.Plural, advice,
				func() int { return w.World.Len(kind.ID()) },
				func(i int) lua.LValue { return w.body(w.Body(kind.ID(), i)) })
		}),
	}, {
		name: "add_" + kind.Name, params: []parameter{{name: "fields", typ: "table"}}, typ: words.Capitalize(kind.Name),
		doc:     "adds a body from its fields and any data, and returns it; one added during a step joins in the next",
		example: kind.Example,
		run:     func(c call) lua.LValue { return c.addBody(kind) },
	}}
	if kind.Hidden {
		members = append(members, &member{
			name: kind.Name, params: []parameter{{name: "name", typ: "string"}}, typ: words.Capitalize(kind.Name) + "|nil",
			doc:     "returns the " + kind.Name + " with that name, or nil",
			example: fmt.Sprintf("print(w:%s(w.%s[1].name))", kind.Name, kind.Plural),
			run:     func(c call) lua.LValue { return c.found(c.ownWorld().FindKind(kind.ID(), c.text(0))) },
		})
	}
	return members
}

func (c call) addBody(kind *sim.BodyKind) lua.LValue {
	fields := make(sim.Fields, 8)
	c.check(named(c.L, c.arg(0), func(name string, value lua.LValue) (err error) {
		if name == "data" {
			fields[name], err = c.toData(c.L, value, 0)
		} else if m := c.ownWorld().api.bodies[kind.ID()].find(name); m != nil && m.field != nil {
			fields[name], err = toGo(value, m.field.Type)
		} else {
			fields[name] = scalar(value)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	}))
	b, err := c.ownWorld().Add(kind.Name, fields)
	raise(c.L, err)
	return c.toLua(b)
}

// save writes every file or, if one is refused, none.
func save(c call) lua.LValue {
	w, files := c.ownWorld(), c.options.Files
	if files == nil {
		c.check(errNoFiles)
	}
	contents := make([]bytes.Buffer, len(w.Game().Files))
	for i, file := range w.Game().Files {
		if i > 0 && filepath.Clean(c.text(i)) == filepath.Clean(c.text(i-1)) {
			c.failf("%s is named twice: each kind of body needs a file of its own", c.text(i))
		}
		c.check(w.Save(file, &contents[i]))
		c.check(files.CheckWrite(c.text(i)))
	}
	for i := range contents {
		c.check(files.Write(c.text(i), func(out io.Writer) error {
			_, err := contents[i].WriteTo(out)
			return err
		}))
	}
	return nil
}

// noteOddKind points out a kind of event that looks like a slip for a built-in
// one. It is no error, since a script may emit any kind.
func (w *world) noteOddKind(table, kind string) {
	known := append(w.Game().EventNames(), "step", "roster", "draw")
	if slices.Contains(known, kind) || w.Count(kind) > 0 {
		return
	}
	near := spell.Nearest(kind, known)
	for _, name := range known {
		if strings.HasPrefix(kind, name[:min(len(name), 5)]) && !strings.Contains(kind, "_") {
			near = name
		}
	}
	if near != "" {
		w.r.note("%s has no event %q, so %s.%s only applies if you emit one (did you mean %s?)", w.Game().Name, kind, table, kind, near)
	}
}
