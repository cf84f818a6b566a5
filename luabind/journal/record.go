package journal

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind"
	"simrepl/luabind/sandbox"
	"simrepl/luabind/sandbox/syntax"
	"simrepl/sim"
	"simrepl/sim/param"
)

// A record is one statement of the saved script.
type record struct {
	statement
	comment       string
	before, after string            // lines around it
	files         map[string]string // the absolute path of each file that its strings and answers name
	answers       []string          // to sim.ask
	shown         bool              // its first value went into _

	staysLocal bool     // it must declare real locals, since functions hold an earlier or later namesake
	hides      []string // the globals that it hides, and that its functions still use

	stepped string // if it only takes steps, the world's name
	steps   int
}

func newRecord(s statement) *record { return &record{statement: s, files: map[string]string{}} }

// begin starts the record of a statement that is about to run.
func (j *Journal) begin(s statement) *record {
	j.answers = nil
	if s.isValues {
		s = wholeStatement("return " + s.text)
		s.returns = true
	}
	r := newRecord(s)
	if s.mentions("load", "read", "dofile", "loadfile", "open", "lines") {
		for _, token := range s.tokens {
			if token.Kind == syntax.String {
				j.noteFile(r, token.Value)
			}
		}
	}
	return r
}

func (j *Journal) noteFile(r *record, path string) {
	if files := j.runtime.Files(); files.IsFile(path) {
		r.files[path] = files.Abs(path)
	}
}

// beginScript starts the record of a script, which holds its source as it is now.
func (j *Journal) beginScript(script luabind.Script, args Arguments) *record {
	source := strings.TrimPrefix(script.Source, "\ufeff")
	if strings.HasPrefix(source, "#") {
		source = "--" + source
	}
	r := j.begin(wholeStatement(strings.TrimRight(source, " \t\r\n")))
	r.comment = script.Name
	following := quoteAll(args.following())
	if r.mentions("return", "...") {
		r.enclose("do ("+r.functionHead(), "end)("+following+") end")
	} else {
		r.enclose("do", "end")
	}
	if args.Words != nil && r.mentions("arg") {
		name := syntax.Quote(args.Words[args.Script])
		r.enclose(fmt.Sprintf("arg = {[0] = %s, %s}; _G.arg = arg", name, following), "")
	}
	return r
}

// commit ends a record, and adds it to the journal.
func (j *Journal) commit(r *record) {
	r.answers = j.answers
	j.answers = nil
	for _, answer := range r.answers {
		j.noteFile(r, answer)
	}
	j.records = append(j.records, r)
}

// enclose puts lines around r, outside any that it has.
func (r *record) enclose(before, after string) {
	r.before = strings.TrimSpace(before + "\n" + r.before)
	r.after = strings.TrimSpace(r.after + "\n" + after)
}

// Record adds a Lua statement for what was done in Go, as by a page.
func (j *Journal) Record(code string) {
	j.records = append(j.records, &record{statement: statement{text: code}})
}

// RecordRule adds that a value rule of the named world was set.
func (j *Journal) RecordRule(world, rule string, value any) {
	j.Record(fmt.Sprintf("%s.rules.%s = %s", world, rule, luabind.Literal(value)))
}

// RecordSteps adds that the named world took n steps.
func (j *Journal) RecordSteps(world string, n int) {
	// Worlds that play side by side take turns, and still get one line each.
	for i := len(j.records) - 1; i >= 0 && j.records[i].stepped != ""; i-- {
		if j.records[i].stepped == world {
			n += j.records[i].steps
			j.records = slices.Delete(j.records, i, i+1)
			break
		}
	}
	code := fmt.Sprintf("%s:step(%d)", world, n)
	j.records = append(j.records, &record{statement: statement{text: code}, stepped: world, steps: n})
}

// RecordWorld adds the making of a world that was just put in the global w: from
// the files at paths, or from the game's sample if none is given. Unless it is
// big, its bodies are written out, so that the saved script needs no other file.
func (j *Journal) RecordWorld(w *sim.World, paths []string) {
	module := "w = sim." + w.Game().Name
	if len(w.Game().Files) == 0 {
		j.Record(module + ".new()")
	} else if len(paths) == 0 {
		j.Record(module + ".sample()")
	} else if calls, small := addCalls(w); small {
		comment := "from " + strings.Join(paths, " and ")
		j.records = append(j.records, &record{statement: statement{text: module + ".new()" + calls}, comment: comment})
	} else {
		j.commit(j.begin(wholeStatement(module + ".load(" + quoteAll(paths) + ")")))
	}
}

// RecordWording adds that the world in the global w was given a built-in wording of its game.
func (j *Journal) RecordWording(game *sim.Game, name string) {
	j.Record("w.wording = " + fieldName("sim."+game.Name+".wordings", lua.LString(name)))
}

// addCalls returns the calls that add the bodies of w's files, each after a newline, unless they are too long.
func addCalls(w *sim.World) (calls string, small bool) {
	const mostValues = 20_000
	var text strings.Builder
	values := 0
	for _, file := range w.Game().Files {
		for b := range w.Bodies(file.Kind) {
			call := addCall(b)
			values += strings.Count(call, ",")
			if values > mostValues {
				return "", false
			}
			text.WriteString("\n" + call)
		}
	}
	return text.String(), true
}

// addCall returns the call that adds a body like b. It leaves out the fields that follow from others.
func addCall(b sim.Body) string {
	isOutline := func(f *sim.Field) bool { return f.Places && f.Type == param.Points }
	hasOutline := slices.ContainsFunc(b.Kind().Fields, isOutline)
	var fields []string
	for _, f := range b.Kind().Fields {
		followsOutline := hasOutline && f.Places && !isOutline(f)
		if f.Writable() && !f.Derived && !followsOutline {
			fields = append(fields, f.Name+" = "+luabind.Literal(f.Value(b)))
		}
	}
	return "w:add_" + b.Kind().Name + "{" + strings.Join(fields, ", ") + "}"
}

// quoteAll returns texts as a list of Lua strings.
func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = syntax.Quote(text)
	}
	return strings.Join(quoted, ", ")
}

// recordFailure adds what code did before it failed, if it did anything. An
// error will come again at the same point, so that code is kept whole, under pcall.
func (j *Journal) recordFailure(r *record, before *snapshot, err error) {
	after := j.snapshot()
	if !before.differs(after) && !r.mentions("random", "randomseed") {
		return
	}
	if errors.As(err, new(*sandbox.Stop)) {
		j.recordStop(r, before, after)
		return
	}
	if _, err := j.compile(r.text); err != nil { // a script with a slip, none of which ran
		return
	}
	r.protect("this failed part of the way through")
	j.commit(r)
}

// protect puts r under pcall, and gives the reason in its comment.
func (r *record) protect(reason string) {
	r.enclose("pcall("+r.functionHead(), "end)")
	r.comment = strings.TrimSpace(r.comment + " (" + reason + ")")
}

// An advance is how a named world stood before and after some steps.
type advance struct{ from, to worldState }

// recordStop adds what code did before Ctrl-C or a limit, which will not come again.
func (j *Journal) recordStop(r *record, before, after *snapshot) {
	var advances []advance
	edited := false
	for _, now := range after.worlds {
		then, existed := before.find(now.world)
		if now.edits != then.edits {
			edited = true
		}
		canReplay := existed && now.name != "" && now.time >= then.time
		if !canReplay && now != then {
			j.incomplete = true
		}
		if canReplay && now.time > then.time {
			advances = append(advances, advance{from: then, to: now})
		}
	}

	rerun := edited && len(advances) == 1 && r.canStop(advances[0])
	if rerun {
		r.stopAfter(advances[0])
		j.commit(r)
	} else {
		onlySteps := strings.HasPrefix(r.calledName(), "run") || r.calledName() == "step"
		if edited || !onlySteps && !before.sameContents(after) {
			j.incomplete = true
		}
		j.commit(newRecord(statement{})) // no code, only the answers
		for _, a := range advances {
			j.RecordSteps(a.to.name, a.to.time-a.from.time)
		}
	}

	for _, name := range before.changedGlobals(after) {
		if value := after.global(name); isScalar(value) {
			j.Record(globalName(name) + " = " + luabind.Literal(value))
		} else if !rerun {
			j.incomplete = true
		}
	}
}

// canStop reports whether an error from a step handler is sure to end r.
func (r *record) canStop(a advance) bool {
	return a.from.name != "" && a.from.onStep == a.to.onStep && !r.mentions("pcall", "xpcall")
}

// stopAfter makes r, which edits a world between its steps, run only as far as it did.
// The handler's error undoes the last step, so that is done again.
func (r *record) stopAfter(a advance) {
	const before = `do
local saved_world, saved_handler = %s, %[1]s.on.step
saved_world.on.step = function(event, world)
  if world == saved_world and world.time == %d then error("stopped") end
  if saved_handler then saved_handler(event, world) end
end`
	const after = `saved_world.on.step = saved_handler
saved_world:step()
end`
	r.protect(fmt.Sprintf("this was stopped at time %d", a.to.time))
	r.enclose(fmt.Sprintf(before, a.from.name, a.to.time), after)
}
