package luabind

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/words"
)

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
			name: field.Name, doc: field.Doc, typ: typeOf(field.Param), example: "w:step(); print(w." + field.Name + ")",
			get: func(c call) lua.LValue { return c.toLua(field.Get(c.ownWorld().World)) },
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
		set: func(c call, value lua.LValue) { c.check(c.setRules(c.L, c.ownWorld().World, value)) },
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
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	}))
	return fields
}
