package gametest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"simrepl/sim"
	"simrepl/sim/geom"
)

// A rulebook is one game written as plainly as possible, with ways to make random worlds of it.
type rulebook struct {
	game     *sim.Game
	defaults map[string]any
	choices  map[string][]any // other values to try

	start   func(m *model) // the roster and time 0
	step    func(m *model)
	outcome func(m *model) string
	ending  func(m *model, outcome string)
	builtin func(m *model, rule string, a args) any

	populate func(s stage, r *rand.Rand, n int)
	add      func(s stage, r *rand.Rand)
	edit     func(s stage, r *rand.Rand)
}

func rulebooks() []*rulebook { return []*rulebook{birdsBook(), ricksBook(), asteroidsBook()} }

// A body holds the fields of any kind.
type body struct {
	name, state string
	at, v       geom.Point // at is a board's portal, and an asteroid's offset
	size        float64    // radius, length or gravity
	links       [6]int     // in the order of linkNames
	points      []geom.Point
	assigned    [2][2]float64 // by axis: an asteroid's offset, and the center that was assigned there
	data        table
}

// A moment is all that a rewind puts back.
type moment struct {
	time              int
	started, finished bool
	bodies            [2][]*body
	events, text      []string
	data              table
	seed              int64
	draws, edits      int

	flying, flown, goneAt  int
	caught                 []int
	touching               map[[2]int]bool
	collidedAt, collisions int
}

func (s moment) clone() moment {
	for kind, bodies := range s.bodies {
		s.bodies[kind] = make([]*body, len(bodies))
		for id, b := range bodies {
			s.bodies[kind][id] = new(*b)
		}
	}
	s.events, s.text, s.caught = slices.Clip(s.events), slices.Clip(s.text), slices.Clip(s.caught)
	return s
}

// A model is a world with no index and no replay: it keeps a copy of every time.
type model struct {
	*rulebook
	moment
	past      []moment       // by time, with any future
	rules     map[string]any // values, and the scripts of rules and of "on.KIND"; never changed in place
	active    map[string]any
	joined    [2]int
	stepping  bool
	depth     int  // of scripts running
	forgetful bool // it never seeks or fails, so needs no copies
	discarded bool // the future was dropped since this was last cleared
}

func newModel(book *rulebook) *model {
	return &model{rulebook: book, rules: book.defaults, active: book.defaults, moment: moment{flying: -1, goneAt: -1, collidedAt: -1}}
}

func (m *model) fork() *model {
	twin := *m
	twin.moment, twin.past = m.clone(), slices.Clone(m.past)
	return &twin
}

func (m *model) body(b ref) *body           { return m.bodies[b.kind][b.id] }
func (m *model) number(rule string) float64 { return m.active[rule].(float64) }
func (m *model) done() bool                 { return m.finished && m.outcome(m) != "" }
func (m *model) lastTime() int              { return max(m.time, len(m.past)-1) }
func (m *model) say(format string, a ...any) {
	m.text = append(m.text, fmt.Sprintf(format, a...))
}

func length(p geom.Point) float64 { return math.Sqrt(float64(p.X*p.X) + float64(p.Y*p.Y)) }

// remember keeps the present. Time 0 stands for the world before its first step.
func (m *model) remember() {
	switch {
	case m.forgetful || m.started && m.time == 0:
	case m.time == len(m.past):
		m.past = append(m.past, m.clone())
	default:
		m.past[m.time] = m.clone()
	}
}

func (m *model) discardFuture() {
	m.past, m.discarded = m.past[:min(len(m.past), m.time+1)], true
}

func (m *model) change() {
	if !m.stepping {
		m.discardFuture()
		m.edits++
	}
}

func (m *model) seek(time int) (undidEdits bool) {
	m.remember()
	edits := m.edits
	m.moment = m.past[time].clone()
	m.settle()
	return m.edits < edits
}

func (m *model) settle() {
	m.active, m.joined = m.rules, [2]int{len(m.bodies[0]), len(m.bodies[1])}
}

// atomically undoes what do did, but for the loss of the future, if it fails.
func (m *model) atomically(do func()) error {
	if m.forgetful {
		do()
		return nil
	}
	before, rules := m.clone(), m.rules
	err := catch(do)
	if err != nil {
		m.moment, m.rules, m.depth = before, rules, 0
		m.settle()
	}
	return err
}

func (m *model) run(steps int) error {
	for ; steps > 0 && !m.done(); steps-- {
		m.discardFuture()
		m.remember()
		m.stepping = true
		err := m.atomically(m.oneStep)
		m.stepping = false
		if m.settle(); err != nil {
			return err
		}
	}
	return nil
}

func (m *model) oneStep() {
	if !m.started {
		m.started = true
		m.start(m)
		m.finish()
		if m.settle(); m.done() {
			return
		}
	} else if !m.finished && m.outcome(m) != "" {
		m.finish()
		return
	}
	m.finished = false
	m.step(m)
	m.handle("step")
	m.finish()
}

func (m *model) finish() {
	if outcome := m.outcome(m); outcome != "" {
		m.finished = true
		m.ending(m, outcome)
		m.happen("finish", "outcome", outcome)
	}
}

// happen takes the names and values of the event's fields in turn.
func (m *model) happen(kind string, fields ...any) {
	m.events = append(m.events, fmt.Sprintln(m.time, kind, fields))
	m.handle(kind)
}

func (m *model) handle(kind string) {
	if handler, ok := m.rules["on."+kind].(script); ok {
		m.depth++
		handler(m, args{})
		m.depth--
	}
}

func (m *model) call(rule string, a args) any {
	replacement, ok := m.active[rule].(script)
	if !ok {
		return m.builtin(m, rule, a)
	}
	m.depth++
	defer func() { m.depth-- }()
	return replacement(m, a)
}

func (m *model) ask(rule string, a args) bool { return m.call(rule, a) == true }

// The rest makes a model a stage.

func (m *model) Clock() (time, events int, started bool) { return m.time, len(m.events), m.started }
func (m *model) Len(kind sim.KindID) int                 { return len(m.bodies[kind]) }
func (m *model) State(b ref) string                      { return m.body(b).state }
func (m *model) Builtin(rule string, a args) any         { return m.builtin(m, rule, a) }

func (m *model) SetRule(name string, value any) {
	if m.rules = maps.Clone(m.rules); value == nil {
		value = m.defaults[name]
	}
	if m.rules[name] = value; !m.stepping {
		m.settle()
	}
}

func (m *model) Add(kind sim.KindID, fields sim.Fields) {
	m.change()
	b := ref{kind, len(m.bodies[kind])}
	m.bodies[kind] = append(m.bodies[kind], &body{state: m.game.Bodies[kind].States[0]})
	for name, value := range fields {
		m.Set(b, name, value)
	}
	if !m.stepping {
		m.settle()
	}
}

func (m *model) Set(who ref, field string, value any) {
	m.change()
	b := m.body(who)
	if m.game.Name == "asteroids" && m.setAsteroid(b, field, value) {
		return
	}
	switch field {
	case "name":
		b.name = value.(string)
	case "portal":
		b.at = value.(geom.Point)
	case "obstacles":
		b.points = value.([]geom.Point)
	case "x", "y", "dx", "dy":
		*map[string]*float64{"x": &b.at.X, "y": &b.at.Y, "dx": &b.v.X, "dy": &b.v.Y}[field] = value.(float64)
	case "radius", "length", "gravity":
		b.size = value.(float64)
	default:
		b.links[slices.Index(linkNames, field)] = boardID(value)
	}
}

func (m *model) Remove(who ref) {
	b := m.body(who)
	if b.state == "removed" {
		return
	}
	if m.change(); b.state == "flying" {
		m.flying, m.goneAt = -1, m.time
	}
	b.state = "removed"
	m.steered()
}

// emitting runs what makes an event on a script's behalf.
func (m *model) emitting(do func()) {
	if m.change(); m.stepping || m.depth > 0 {
		do()
	} else {
		check(m.atomically(do))
	}
}

func (m *model) Call(method string, a args) {
	if method == "pop" {
		m.emitting(func() { m.pop(a) })
		return
	}
	m.change()
	m.steered()
	m.body(a.first).at = m.body(a.first).at.Add(a.point)
}

func (m *model) Emit(n float64) {
	m.emitting(func() {
		m.say("note %v", n)
		m.happen("note", "n", n)
	})
}

func (m *model) Seed(seed int64) {
	m.change()
	m.seed, m.draws = seed, 0
}

// Random takes its numbers from a world that is never rewound.
func (m *model) Random() (drawn uint64) {
	m.change()
	m.draws++
	source := m.game.New()
	check(source.Seed(m.seed))
	for range m.draws {
		drawn = must(source.Random())
	}
	return drawn
}

func (m *model) Write(owner *ref, op dataOp) {
	top := &m.data
	if owner != nil {
		top = &m.body(*owner).data
	}
	if written, ok := op.apply(*top, *top, op.path); ok {
		m.change()
		*top = written
	}
}

var errScript = errors.New("the script failed")

// A thrown carries an error out of a script, as an error in Lua would go.
type thrown struct{ error }

func check(err error) {
	if err != nil {
		panic(thrown{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func catch(do func()) (err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case thrown:
			err = caught.error
		default:
			panic(caught)
		}
	}()
	do()
	return nil
}
