package session

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind"
	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/geom"
)

// A journal is what has been done, as Lua.
type journal struct {
	records []*record
	heard   []string // the answers to sim.ask since the last record was begun
	rough   bool     // it misses some of what an interrupted entry did
}

// A record is one statement of the saved script.
type record struct {
	statement
	comment string
	files   map[string]string // the string literals that name a file to read, with its absolute path
	answers []string          // as literals
	shown   bool              // its first value went into _

	before, after string // lines around it

	local  bool     // it must declare real locals, since functions hold an earlier or later namesake
	copies []string // the globals that its functions use and that it hides

	stepped string // for steps alone, the world's name
	steps   int
}

// plain returns the statement of a text that needs no splitting.
func plain(text string) statement { return statement{text: text, tokens: scan(text)} }

// Record adds a Lua statement to the journal. It is for what was done in Go, as by a page.
func (s *Session) Record(code string) {
	s.journal.records = append(s.journal.records, &record{statement: statement{text: code}})
}

// RecordSteps adds to the journal that the world with the given name did n steps.
func (s *Session) RecordSteps(name string, n int) {
	// Worlds that play side by side take turns, and still get one line each.
	for i := len(s.journal.records) - 1; i >= 0 && s.journal.records[i].stepped != ""; i-- {
		if s.journal.records[i].stepped == name {
			n += s.journal.records[i].steps
			s.journal.records = append(s.journal.records[:i], s.journal.records[i+1:]...)
			break
		}
	}
	s.journal.records = append(s.journal.records, &record{
		statement: statement{text: fmt.Sprintf("%s:step(%d)", name, n)}, stepped: name, steps: n})
}

// newRecord begins the record of a statement that is about to run.
func (s *Session) newRecord(from statement) *record {
	s.journal.heard = nil
	r := &record{statement: from, files: map[string]string{}}
	if from.mentions("load", "read", "dofile", "loadfile", "open", "lines") {
		for _, t := range from.tokens {
			if isString(t.text) && t.text[0] != '[' && !strings.Contains(t.text, `\`) {
				s.noteFile(r, t.text, t.text[1:len(t.text)-1])
			}
		}
	}
	return r
}

func (s *Session) noteFile(r *record, literal, path string) {
	if info, err := os.Stat(s.Files.Abs(path)); err == nil && info.Mode().IsRegular() {
		r.files[literal] = s.Files.Abs(path)
	}
}

// scriptRecord begins the record of a script, which holds its source as it is now.
func (s *Session) scriptRecord(script luabind.Script, args Arguments) *record {
	source := strings.TrimPrefix(script.Source, "\ufeff")
	if strings.HasPrefix(source, "#") {
		source = "--" + source
	}
	r := s.newRecord(plain(strings.TrimRight(source, " \t\r\n")))
	r.comment, r.before, r.after = script.Name, "do", "end"
	if r.mentions("return", "...") {
		r.before, r.after = "do ("+r.functionHead(), "end)("+literals(args.following())+") end"
	}
	if args.Words != nil && r.mentions("arg") {
		r.before = fmt.Sprintf("arg = {[0] = %s, %s}; _G.arg = arg\n%s", quote(args.Words[args.Script]), literals(args.following()), r.before)
	}
	return r
}

// add ends a record.
func (s *Session) add(r *record) {
	for _, answer := range s.journal.heard {
		r.answers = append(r.answers, quote(answer))
		s.noteFile(r, quote(answer), answer)
	}
	s.journal.records, s.journal.heard = append(s.journal.records, r), nil
}

// recordFailure adds what code did before it failed. An error will come again
// at the same point, so that code is kept whole, under pcall.
func (s *Session) recordFailure(r *record, before *survey, err error) {
	after := s.survey()
	switch {
	case !before.differs(after) && !r.mentions("random", "randomseed"):
	case errors.As(err, new(*sandbox.Stop)):
		s.recordStop(r, before, after)
	default:
		r.comment = strings.TrimSpace(r.comment + " (this failed part of the way through)")
		r.protect()
		s.add(r)
	}
}

// functionHead returns the start of a function to put r in. In Lua 5.1 a
// function with "..." has an arg of its own, which must not hide the script's.
func (r *record) functionHead() string {
	switch {
	case !r.mentions("..."):
		return "function()"
	case r.mentions("arg"):
		return "function(...) local arg = _G.arg"
	}
	return "function(...)"
}

func (r *record) protect() {
	r.before, r.after = strings.TrimSpace("pcall("+r.functionHead()+"\n"+r.before), strings.TrimSpace(r.after+"\nend)")
}

// recordStop adds what code did before Ctrl-C or a limit, which will not come again.
func (s *Session) recordStop(r *record, before, after *survey) {
	var stepped []sighting
	edited := false
	for _, now := range after.worlds {
		then, existed := before.find(now.world)
		edited = edited || now.edits != then.edits
		if !existed || now.name == "" || now.time < then.time {
			s.journal.rough = s.journal.rough || now != then
		} else if now.time > then.time {
			stepped = append(stepped, now)
		}
	}
	rerun := false
	if edited && len(stepped) == 1 && !r.mentions("pcall", "xpcall") {
		then, _ := before.find(stepped[0].world)
		rerun = then.name != "" && then.onStep == stepped[0].onStep
		if rerun {
			r.stopAt(then.name, stepped[0].time)
			s.add(r)
		}
	}
	if !rerun {
		onlySteps := strings.HasPrefix(r.calls(), "run") || r.calls() == "step"
		s.journal.rough = s.journal.rough || edited || !onlySteps && !before.sameInside(after)
		s.add(&record{})
		for _, now := range stepped {
			then, _ := before.find(now.world)
			s.RecordSteps(now.name, now.time-then.time)
		}
	}
	for _, name := range before.changedGlobals(after) {
		if value := after.global(name); isScalar(value) {
			s.Record(globalName(name) + " = " + literal(value))
		} else if !rerun {
			s.journal.rough = true
		}
	}
}

// stopAt makes r, which edits a world between its steps, run until a time.
// The handler's error undoes the last step, so that is done again.
func (r *record) stopAt(world string, time int) {
	r.protect()
	r.comment = strings.TrimSpace(fmt.Sprintf("%s (this was stopped at time %d)", r.comment, time))
	r.before = fmt.Sprintf(`do
local saved_world, saved_handler = %s, %[1]s.on.step
saved_world.on.step = function(event, world)
  if world == saved_world and world.time == %d then error("stopped") end
  if saved_handler then saved_handler(event, world) end
end
%s`, world, time, r.before)
	r.after += "\nsaved_world.on.step = saved_handler\nsaved_world:step()\nend"
}

// recordWorld adds the making of a world that was just loaded into w. Unless it
// is big, its bodies are written out, so that the script needs no other file.
func (s *Session) recordWorld(w *sim.World, paths []string) {
	const mostNumbers = 20_000
	module := "w = sim." + w.Game().Name
	if len(paths) == 0 {
		s.Record(module + ".sample()")
		return
	}
	text, numbers := []string{module + ".new()"}, 0
	for _, file := range w.Game().Files {
		for b := range w.Bodies(file.Kind) {
			line := addition(b)
			if numbers += strings.Count(line, ","); numbers > mostNumbers {
				s.add(s.newRecord(plain(module + ".load(" + literals(paths) + ")")))
				return
			}
			text = append(text, line)
		}
	}
	s.journal.records = append(s.journal.records,
		&record{statement: statement{text: strings.Join(text, "\n")}, comment: "from " + strings.Join(paths, " and ")})
}

// addition returns the call that adds a body like b to w.
func addition(b sim.Body) string {
	var fields []string
	_, err := b.Kind().Field("vertices")
	outlined := err == nil
	for _, field := range b.Kind().Fields {
		derived := field.Name == "speed" || field.Name == "angle" || outlined && (field.Name == "x" || field.Name == "y")
		if field.Writable() && !derived {
			fields = append(fields, field.Name+" = "+Literal(field.Value(b)))
		}
	}
	return "w:add_" + b.Kind().Name + "{" + strings.Join(fields, ", ") + "}"
}

// Literal returns, in Lua, the value of a rule or field. A body is its name.
func Literal(value any) string {
	switch v := value.(type) {
	case float64:
		return number(v)
	case string:
		return quote(v)
	case sim.Body:
		return quote(v.Name())
	case geom.Point:
		return "{" + number(v.X) + ", " + number(v.Y) + "}"
	case []geom.Point:
		points := make([]string, len(v))
		for i, p := range v {
			points[i] = Literal(p)
		}
		return "{" + strings.Join(points, ", ") + "}"
	case bool:
		return strconv.FormatBool(v)
	}
	return "nil"
}

// literal returns a value that isScalar in Lua.
func literal(value lua.LValue) string {
	switch v := value.(type) {
	case lua.LNumber:
		return number(float64(v))
	case lua.LString:
		return quote(string(v))
	}
	return value.String()
}

func literals(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return strings.Join(quoted, ", ")
}

func number(x float64) string {
	switch {
	case math.IsNaN(x):
		return "0/0"
	case math.IsInf(x, 0):
		return number(math.Copysign(1, x)) + "/0"
	case x == 0 && math.Signbit(x):
		return "-1/math.huge" // Lua 5.1 shares one constant between 0 and -0
	case x == math.Trunc(x) && sim.InRange(x):
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func quote(text string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\':
			quoted = append(quoted, '\\', c)
		case c < ' ' || c == 0x7f:
			quoted = fmt.Appendf(quoted, `\%03d`, c)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
