package luabind

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/spell"
)

// An event is a sim.Event in Lua.
type event struct {
	instance
	event sim.Event
}

func (r *Runtime) newEvent(e sim.Event) lua.LValue {
	return r.bind("event", &event{instance: instance{of: r.api.event}, event: e})
}

func (e *event) keys() []string { return append(e.instance.keys(), e.event.FieldNames()...) }

func (e *event) equals(other object) bool {
	twin, ok := other.(*event)
	return ok && twin.event.Same(e.event)
}

// Get gives nil for a field that the event lacks, so that a loop over events of
// several kinds can test for one, unless the name looks like a slip.
func (e *event) Get(L *lua.LState, key lua.LValue) lua.LValue {
	text, _ := key.(lua.LString)
	name := string(text)
	if e.of.find(name) != nil {
		return e.instance.Get(L, key)
	}
	if value := e.event.Get(name); value != nil {
		return e.r.toLua(value)
	}
	game := e.event.World().Game()
	hasField := func(kind *sim.EventKind) bool { return kind.HasField(name) }
	if slices.Contains(game.EventNames(), e.event.Kind()) && !slices.ContainsFunc(game.Events, hasField) {
		if near := spell.Nearest(name, e.keys()); near != "" {
			raisef(L, "a %s event has no field %q (did you mean %s?)", e.event.Kind(), name, near)
		}
	}
	return lua.LNil
}

func (e *event) assign(L *lua.LState, _, _ lua.LValue) {
	raisef(L, "an event is a record of the past and cannot be changed (change the body instead, as in e.bird.dx = 0)")
}

func (c call) ownEvent() sim.Event { return c.self.(*event).event }

func eventClass() *class {
	of := &class{
		name: "Event", variable: "event", receiver: "event",
		doc: "Something that happened, with its numbers as they were then. Each kind has more fields.",
	}
	return of.add(&member{
		name: "kind", typ: "string", doc: "what happened", example: "w:step(); print(w.events[1].kind)",
		get: func(c call) lua.LValue { return lua.LString(c.ownEvent().Kind()) },
	}, &member{
		name: "time", typ: "integer", doc: "when it happened",
		example: "w:run(); print(w.events[#w.events].time)",
		get:     func(c call) lua.LValue { return lua.LNumber(c.ownEvent().Time()) },
	}, &member{
		name: "world", typ: "World", doc: "where it happened",
		example: "w.on.pop = function(e) print(e.world.time) end",
		get:     func(c call) lua.LValue { return c.Wrap(c.ownEvent().World()) },
	}, &member{
		name: "text", typ: "string", doc: "its lines of the transcript, worded now",
		example: "w:step(); print(w.events[1].text)",
		get:     func(c call) lua.LValue { return c.wordedText(c.ownEvent().Text) },
	})
}

func (c call) wordedText(word func() (string, error)) lua.LValue {
	var text string
	c.callingBack(func() (err error) {
		text, err = word()
		return err
	})
	return lua.LString(text)
}

// eventMembers returns what a world has for its events.
func eventMembers() []*member {
	return []*member{{
		name: "events", typ: "Event[]", doc: "the events so far, in order",
		example: "w:run(); for _, e in ipairs(w.events) do print(e.time, e.kind) end",
		get: part(func(w *world) lua.LValue {
			return w.r.bind("list of events", &list{
				name: "events", advice: "use w:emit, or sort a copy", length: w.EventCount,
				at: func(i int) lua.LValue { return w.r.newEvent(w.Event(i)) },
			})
		}),
	}, {
		name: "count", params: []param.Param{arg("kind", "string")}, typ: "integer",
		doc: "returns how many events of a kind have happened", example: `w:run(); print(w:count("pop"))`,
		run: func(c call) lua.LValue {
			count := c.ownWorld().Count(c.text(0))
			if count == 0 && spell.Nearest(c.text(0), c.ownWorld().Game().EventNames()) != "" {
				c.check(c.ownWorld().CheckEventKind(c.text(0)))
			}
			return lua.LNumber(count)
		},
	}, {
		name: "transcript", typ: "string", doc: "returns the text of the run so far, as the wording stands now",
		example: "w.quiet = true; w:run(); io.write(w:transcript())",
		run:     func(c call) lua.LValue { return c.wordedText(c.ownWorld().Transcript) },
	}, {
		name: "why", params: []param.Param{optional(arg("event", "event"))},
		doc: "prints the rule behind an event, by default the last, and the numbers that it compared; " +
			"for a replaced rule, its file and line",
		example: `w:run_until("pop"); w:why()`,
		run:     why,
	}, {
		name: "emit", params: []param.Param{arg("event", "table")},
		doc:     "adds an event of any kind, with a text and fields of your own; on and wording apply to it",
		example: `w.on.pop = function(e, w) w:emit{kind = "cheer", text = "Goodbye, " .. e.pig.name} end; w:run()`,
		run:     emit,
	}, {
		name: "on", typ: "table<string, fun(event: Event, world: World)>",
		doc:     "the handlers, one a kind: w.on.KIND runs at the moment of the event, and w.on.step after every step",
		example: "w.on.pop = function(e) e.bird.radius = e.bird.radius + 10 end",
		get:     part(func(w *world) lua.LValue { return w.r.bind("table of handlers", &handlers{w: w}) }),
		set:     setHandlers,
	}, {
		name: "wording", typ: "Wording",
		doc: "the text of each kind of event, and of roster and step: " +
			"a template with fields in braces, such as {x} or {x:%.2f}; " +
			"a function of the event that returns the text; or false to hide it",
		example: `w.wording.pop = "Time {time}: {bird} eats {pig} at speed {speed:%.2f}"`,
		get:     part(func(w *world) lua.LValue { return w.r.bind("wording", &wording{game: w.Game(), w: w}) }),
		set: func(c call, value lua.LValue) {
			phrases, err := c.ownWorld().toWording(c.L, value)
			raise(c.L, err)
			raise(c.L, c.ownWorld().SetWording(phrases))
		},
	}}
}

func why(c call) lua.LValue {
	w := c.ownWorld()
	given, isGiven := objectOf(c.arg(0)).(*event)
	switch {
	case isGiven:
		c.check(c.print(given.event.Why()))
	case w.EventCount() > 0:
		c.check(c.print(w.Event(w.EventCount() - 1).Why()))
	default:
		c.failf("nothing has happened yet (step or run first)")
	}
	return nil
}

func emit(c call) lua.LValue {
	given := c.arg(0)
	get, _, _ := sequence(given)
	kind, err := accept[string](arg("kind", "string"), nil, get(lua.LString("kind")))
	c.check(named("kind", err))
	if kind == "draw" {
		c.failf(`kind: "draw" is not a kind of event`)
	}
	fields := sim.Fields{}
	c.check(eachNamed(c.L, given, func(name string, value lua.LValue) (err error) {
		if name != "kind" {
			fields[name], err = c.toData(c.L, value, 1)
		}
		return err
	}))
	source := strings.TrimRight(c.L.Where(1), ": ")
	c.callingBack(func() error { return named("emit", c.ownWorld().Emit(kind, fields, source)) })
	return nil
}

// A handlers is w.on.
type handlers struct {
	base
	w *world
}

func (h *handlers) keys() []string { return slices.Sorted(maps.Keys(h.w.Handlers())) }

func (h *handlers) offers() []string {
	return slices.Concat(h.keys(), h.w.Game().EventNames(), []string{"step", "draw"})
}

func (h *handlers) Get(_ *lua.LState, key lua.LValue) lua.LValue {
	if handler := h.w.Handlers()[key.String()]; handler != nil {
		if fn, ok := handler.Handle.(*lua.LFunction); ok {
			return fn
		}
	}
	return lua.LNil
}

func (h *handlers) assign(L *lua.LState, key, value lua.LValue) {
	kind := eventKind(L, "on", key)
	handler, err := h.w.toHandler(kind, value)
	raise(L, err)
	raise(L, h.w.SetHandler(kind, handler))
}

// eventKind returns a key of w.on or w.wording, whichever table names.
func eventKind(L *lua.LState, table string, key lua.LValue) string {
	if key.Type() != lua.LTString {
		raisef(L, "%s: got %s as a kind of event, want string", table, sandbox.TypeName(key))
	}
	return key.String()
}

func (w *world) toHandler(kind string, value lua.LValue) (*sim.Handler, error) {
	if value == lua.LNil {
		return nil, nil
	}
	fn, ok := value.(*lua.LFunction)
	if !ok {
		return nil, fmt.Errorf("on.%s: got %s, want function or nil", kind, sandbox.TypeName(value))
	}
	w.noteOddKind("on", kind)
	return w.r.handler(fn), nil
}

func setHandlers(c call, table lua.LValue) {
	w := c.ownWorld()
	given := w.Handlers()
	for kind := range given {
		given[kind] = nil // those that the table leaves out are removed
	}
	c.check(eachSetting(c.L, table, func(kind string, value lua.LValue) (err error) {
		given[kind], err = w.toHandler(kind, value)
		return err
	}))
	for kind, handler := range given {
		c.check(w.SetHandler(kind, handler))
	}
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
		w.r.note("%s has no event %q, so %s.%s only applies if you emit one (did you mean %s?)",
			w.Game().Name, kind, table, kind, near)
	}
}
