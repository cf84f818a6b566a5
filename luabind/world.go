package luabind

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

// A world is a sim.World in Lua. It keeps the one Lua value of each of its parts.
type world struct {
	instance
	*sim.World
	api       *gameAPI
	bodies    [][]*body // by kind and id
	parts     map[*member]lua.LValue
	toldEdits bool // a note has said that a rewind undid edits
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
	api := r.api.game(w.Game())
	wrapped := &world{
		instance: instance{of: api.world}, World: w, api: api,
		bodies: make([][]*body, len(api.bodies)), parts: map[*member]lua.LValue{},
	}
	r.bind("world", wrapped)
	w.Handle = wrapped
	w.Output = r.options.Stdout
	w.Meter = r.options.Meter
	w.Guard = r.guard
	return wrapped
}

// Len is that of the object, not the World's count of bodies.
func (w *world) Len(*lua.LState) int { return 0 }

func (w *world) text(*lua.LState) string {
	var counts []string
	for _, kind := range w.Game().Bodies {
		counts = append(counts, words.Count(w.World.Len(kind.ID()), kind.Name))
	}
	counts = append(counts, words.Count(w.EventCount(), "event"))
	standing := ""
	if w.Done() {
		standing = fmt.Sprintf(", finished (%s)", w.Outcome())
	}
	return fmt.Sprintf("%s world at time %d%s: %s", w.Game().Name, w.Time(), standing, commaList(counts))
}

// hint helps with a name that is a rule's or a command's, or that the user wants for a value of their own.
func (w *world) hint(name string) string {
	if _, err := w.Game().Rule(name); err == nil {
		return fmt.Sprintf(" (did you mean w.rules.%s?)", name)
	}
	elsewhere := map[string]string{
		"back": "w:rewind(n)", "undo": "w:rewind(n)", "copy": "w:fork()", "clone": "w:fork()", "draw": "w:show()",
		"view": "sim.view(w)", "compare": "sim.compare(w, v)", "load": "sim." + w.Game().Name + ".load",
	}
	if meant, ok := elsewhere[name]; ok {
		return " (did you mean " + meant + "?)"
	}
	return fmt.Sprintf(" (this is a world of %s; values of your own go in w.data)", w.Game().Name)
}

func (c call) ownWorld() *world { return c.self.(*world) }

func (c call) worldArg(i int) *sim.World { return objectOf(c.arg(i)).(*world).World }

// part returns a getter for a field that is always the same object.
func part(create func(w *world) lua.LValue) func(call) lua.LValue {
	return func(c call) lua.LValue {
		w := c.ownWorld()
		if w.parts[c.member] == nil {
			w.parts[c.member] = create(w)
		}
		return w.parts[c.member]
	}
}

func worldClass() *class {
	world := &class{name: "World", variable: "w", receiver: "world", doc: "One run of a game."}
	return world.add(slices.Concat(runMembers(), eventMembers(), timeMembers(), pictureMembers())...)
}

// runMembers returns what a world has for stepping, and for its present state.
func runMembers() []*member {
	return []*member{{
		name: "step", params: []param.Param{optional(countArg("n"))},
		doc: "does one step, or n, and prints what happens; " +
			"the first step also prints the roster and does time 0",
		example: "w:step(40)",
		run: func(c call) lua.LValue {
			c.callingBack(func() error { return c.ownWorld().Step(c.count(0, 1)) })
			return nil
		},
	}, {
		name: "run", doc: "steps until the run ends", example: "w:run()",
		run: func(c call) lua.LValue {
			c.callingBack(c.ownWorld().Run)
			return nil
		},
	}, {
		name: "run_until", params: []param.Param{arg("stop", "string or function")},
		doc: "steps until an event of the given kind happens, " +
			"a function of the world returns true after a step, or the run ends",
		example: `w:run_until("pop"); w:run_until(function(w) return w.time >= 100 end)`,
		run:     runUntil,
	}, {
		name: "quiet", typ: "boolean", doc: "if true, steps print nothing", example: "w.quiet = true",
		get: func(c call) lua.LValue { return lua.LBool(c.ownWorld().Quiet) },
		set: func(c call, value lua.LValue) {
			quiet, err := accept[bool](param.Param{Type: param.Boolean, Optional: true}, nil, value)
			c.check(err)
			c.ownWorld().Quiet = quiet
		},
	}, {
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
		name: "find", params: []param.Param{arg("name", "string")}, typ: "Body|nil",
		doc: "returns the first body with that name, or nil", example: `print(w:find("Truffle").radius)`,
		run: func(c call) lua.LValue { return c.found(c.ownWorld().Find(c.text(0))) },
	}, {
		name: "data", typ: "table", example: "w.data.score = 0",
		doc: "your own numbers, strings, booleans, bodies and tables of these, rewound and forked with the world; " +
			"assigning a table copies it, and reading gives a live view",
		get: func(c call) lua.LValue { return c.wrapData(c.ownWorld().Data()) },
		set: func(c call, value lua.LValue) { c.setData(value, c.ownWorld().SetData) },
	}, {
		name: "seed", params: []param.Param{{Name: "n", Type: param.Integer}}, example: "w:seed(42)",
		doc: "restarts the generator that math.random draws from inside this world's rules and handlers",
		run: func(c call) lua.LValue {
			seed := max(-1<<62, min(c.arg(0).(lua.LNumber), 1<<62))
			c.check(c.ownWorld().Seed(int64(seed)))
			return nil
		},
	}}
}

func runUntil(c call) lua.LValue {
	w := c.ownWorld()
	c.callingBack(func() error {
		fn, ok := c.arg(0).(*lua.LFunction)
		if !ok {
			return w.RunUntilEvent(c.text(0))
		}
		return w.RunUntil(func() (bool, error) {
			result, err := c.invoke(nil, fn, &w.userdata)
			return err == nil && lua.LVAsBool(result), err
		})
	})
	return nil
}

func (r *Runtime) found(b sim.Body, ok bool) lua.LValue {
	if !ok {
		return lua.LNil
	}
	return r.toLua(b)
}

func (c call) seek(time int) lua.LValue {
	w := c.ownWorld()
	undidEdits, err := w.Seek(time)
	c.check(err)
	// A quiet world is usually in a loop, where once is enough.
	if undidEdits && (!w.Quiet || !w.toldEdits) {
		w.toldEdits = true
		c.note("going back to time %d undid the edits made after it", time)
	}
	return nil
}

func timeMembers() []*member {
	return []*member{{
		name: "rewind", params: []param.Param{optional(countArg("n"))},
		doc: "goes back one step, or n, or to time 0 if that is nearer; " +
			"rules, handlers and wording stay as they are now",
		example: "w:step(50); w:rewind(20); w.rules.gravity = 0.1; w:run()",
		run:     func(c call) lua.LValue { return c.seek(max(c.ownWorld().Time()-c.count(0, 1), 0)) },
	}, {
		name: "seek", params: []param.Param{countArg("time")},
		doc: "goes back to a time, or forward over what was already run, " +
			"until a step or an edit discards that future",
		example: "w:run(); w:seek(38); w:seek(100)",
		run:     func(c call) lua.LValue { return c.seek(c.count(0, 0)) },
	}, {
		name: "reset", doc: "goes back to time 0", example: "w:run(); w:reset()",
		run: func(c call) lua.LValue { return c.seek(0) },
	}, {
		name: "fork", typ: "self",
		doc:     "returns an independent copy, with the history, rules, handlers, wording and quiet",
		example: "v = w:fork(); v.rules.min_speed = 3; v:run()",
		run: func(c call) lua.LValue {
			twin, err := c.ownWorld().Fork()
			raise(c.L, err)
			return c.Wrap(twin)
		},
	}}
}

func worldTypeName(game *sim.Game) string { return words.Capitalize(game.Name) + "World" }

// gameWorldClass describes what the worlds of one game have besides what all have.
func gameWorldClass(game *sim.Game, parent *class) *class {
	of := &class{
		name: worldTypeName(game), variable: "w", receiver: "world",
		doc: "A world of " + game.Name + ".", game: game, parent: parent,
	}
	for _, kind := range game.Bodies {
		of.add(listMember(kind), addMember(kind))
		if kind.Hidden {
			of.add(findMember(kind))
		}
	}
	for _, field := range game.Fields {
		of.add(&member{
			name: field.Name, doc: field.Doc, typ: typeOf(field.Param),
			example: "w:step(); print(w." + field.Name + ")",
			get:     func(c call) lua.LValue { return c.toLua(field.Get(c.ownWorld().World)) },
		})
	}
	return of.add(&member{
		name: "outcome", typ: typeOf(param.Param{Type: param.Choice, Choices: game.Outcomes, Optional: true}),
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
		get: part(func(w *world) lua.LValue { return w.r.bind("rules", &rules{game: game, w: w.World}) }),
		set: func(c call, value lua.LValue) { c.setRules(c.ownWorld().World, value) },
	}, &member{
		name: "save", params: fileParams(game), example: "w:save(" + fileExamples(game) + ")",
		doc: "writes the bodies that are in play, as they are now, as homework files",
		run: save,
	})
}

func listMember(kind *sim.BodyKind) *member {
	return &member{
		name: kind.Plural, typ: words.Capitalize(kind.Name) + "[]",
		doc: "the " + kind.Plural + " in file order; the list never shifts, and those out of play stay in it",
		example: fmt.Sprintf("for _, %[1]s in ipairs(w.%[2]s) do print(%[1]s.name, %[1]s.state) end",
			kind.Name, kind.Plural),
		get: part(func(w *world) lua.LValue {
			return w.r.bind("list of "+kind.Plural, &list{
				name:   kind.Plural,
				advice: fmt.Sprintf("use w:add_%[1]s and %[1]s:remove(), or sort a copy", kind.Name),
				length: func() int { return w.World.Len(kind.ID()) },
				at:     func(i int) lua.LValue { return w.body(w.Body(kind.ID(), i)) },
			})
		}),
	}
}

// findMember is for a kind that w:find passes over.
func findMember(kind *sim.BodyKind) *member {
	return &member{
		name: kind.Name, params: []param.Param{arg("name", "string")}, typ: words.Capitalize(kind.Name) + "|nil",
		doc:     "returns the " + kind.Name + " with that name, or nil",
		example: fmt.Sprintf("print(w:%s(w.%s[1].name))", kind.Name, kind.Plural),
		run:     func(c call) lua.LValue { return c.found(c.ownWorld().FindKind(kind.ID(), c.text(0))) },
	}
}

func addMember(kind *sim.BodyKind) *member {
	return &member{
		name: "add_" + kind.Name, params: []param.Param{arg("fields", "table")}, typ: words.Capitalize(kind.Name),
		doc:     "adds a body from its fields and any data, and returns it; one added during a step joins in the next",
		example: kind.Example,
		run: func(c call) lua.LValue {
			b, err := c.ownWorld().Add(kind.Name, c.newBodyFields(kind))
			raise(c.L, err)
			return c.toLua(b)
		},
	}
}

// newBodyFields converts the table that add_KIND was given.
func (c call) newBodyFields(kind *sim.BodyKind) sim.Fields {
	fields := make(sim.Fields, 8)
	of := c.ownWorld().api.bodies[kind.ID()]
	c.check(eachNamed(c.L, c.arg(0), func(name string, value lua.LValue) (err error) {
		switch m := of.find(name); {
		case name == "data":
			fields[name], err = c.toData(c.L, value, 0)
		case m != nil && m.field != nil:
			fields[name], err = toGo(value, m.field.Type)
		default:
			fields[name] = scalar(value)
		}
		return named(name, err)
	}))
	return fields
}
