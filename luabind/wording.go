package luabind

import (
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/param"
)

// A wording is w.wording or, with no world, a built-in set of phrases.
type wording struct {
	base
	game    *sim.Game
	w       *world
	builtin sim.Wording
}

func (s *wording) phrases() sim.Wording {
	if s.w == nil {
		return s.builtin
	}
	return s.w.Wording()
}

func (s *wording) keys() []string { return slices.Sorted(maps.Keys(s.phrases())) }

func (s *wording) offers() []string { return append(s.keys(), "step") }

func (s *wording) Get(_ *lua.LState, key lua.LValue) lua.LValue {
	switch p := s.phrases()[key.String()]; {
	case p == nil:
		return lua.LNil
	case p.Func != nil:
		return s.r.phraseFunction(s.game, p)
	case p.Template == "":
		return lua.LFalse
	default:
		return lua.LString(p.Template)
	}
}

// phraseFunction returns the Lua function of a phrase, so that a script can call or move a built-in one.
func (r *Runtime) phraseFunction(game *sim.Game, p *sim.Phrase) *lua.LFunction {
	if fn, ok := p.Handle.(*lua.LFunction); ok {
		return fn
	}
	if r.phraseFunctions[p] == nil {
		r.phraseFunctions[p] = r.function(&member{
			name: "wording", owner: &class{variable: "w"},
			params: []param.Param{arg("event", "event"), optional(arg("world", "world"))},
			run: func(c call) lua.LValue {
				e := objectOf(c.arg(0)).(*event).event
				c.check(checkWordingGame(game, e.World().Game()))
				text, err := p.Func(nil, e)
				c.check(err)
				return lua.LString(text)
			},
		})
	}
	return r.phraseFunctions[p]
}

func checkWordingGame(own, other *sim.Game) error {
	if own != other {
		return fmt.Errorf("this wording is for %s, not %s", own.Name, other.Name)
	}
	return nil
}

func (s *wording) assign(L *lua.LState, key, value lua.LValue) {
	if s.w == nil {
		raisef(L, "a built-in wording is read-only (assign to w.wording.%s)", key)
	}
	kind := eventKind(L, "wording", key)
	p, err := s.w.toPhrase(kind, value)
	raise(L, err)
	raise(L, s.w.SetPhrase(kind, p))
}

func (w *world) toPhrase(kind string, value lua.LValue) (*sim.Phrase, error) {
	if value == lua.LNil {
		return nil, nil
	}
	w.noteOddKind("wording", kind)
	switch v := value.(type) {
	case lua.LString:
		return &sim.Phrase{Template: string(v)}, nil
	case *lua.LFunction:
		for _, builtin := range w.Game().Wordings {
			if p := builtin[kind]; w.r.phraseFunctions[p] == v {
				return p, nil
			}
		}
		return w.r.phrase(v), nil
	}
	if value == lua.LFalse {
		return &sim.Phrase{}, nil
	}
	return nil, fmt.Errorf("wording.%s: got %s, want a template, a function or false", kind, sandbox.TypeName(value))
}

// toWording reads what is assigned to w.wording as a whole: another wording, the name of a built-in one, or a table.
func (w *world) toWording(L *lua.LState, value lua.LValue) (sim.Wording, error) {
	if other, ok := objectOf(value).(*wording); ok {
		return other.phrases(), named("wording", checkWordingGame(other.game, w.Game()))
	}
	if name, ok := value.(lua.LString); ok {
		return w.Game().Wording(string(name))
	}
	phrases := sim.Wording{}
	err := eachSetting(L, value, func(kind string, value lua.LValue) (err error) {
		phrases[kind], err = w.toPhrase(kind, value)
		return err
	})
	return phrases, named("wording", err)
}

// A wordings is sim.GAME.wordings.
type wordings struct {
	base
	game *sim.Game
}

func (s *wordings) keys() []string { return s.game.WordingNames() }

func (s *wordings) Get(L *lua.LState, key lua.LValue) lua.LValue {
	builtin, err := s.game.Wording(key.String())
	raise(L, err)
	return s.r.bind("wording", &wording{game: s.game, builtin: builtin})
}
