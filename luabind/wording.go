package luabind

import (
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
)

// A wording is w.wording or, with no world, a built-in set of phrases.
type wording struct {
	base
	game    *sim.Game
	w       *world
	builtin sim.Wording
}

func (r *Runtime) newWording(game *sim.Game, w *world, builtin sim.Wording) lua.LValue {
	wrapped := &wording{game: game, w: w, builtin: builtin}
	return wrapped.bind(r, wrapped)
}

func (s *wording) TypeName() string { return "wording" }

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
	if r.goPhrases == nil {
		r.goPhrases, r.ownPhrases = map[*sim.Phrase]*lua.LFunction{}, map[*lua.LFunction]*sim.Phrase{}
	}
	if r.goPhrases[p] == nil {
		fn := r.function(&member{name: "wording", params: []parameter{{name: "event", typ: "Event"}, {name: "world?", typ: "World"}}, run: func(c call) lua.LValue {
			e := objectOf(c.arg(0)).(*event).event
			if e.World().Game() != game {
				c.failf("this wording is for %s, not %s", game.Name, e.World().Game().Name)
			}
			text, err := p.Func(nil, e)
			c.check(err)
			return lua.LString(text)
		}})
		r.goPhrases[p], r.ownPhrases[fn] = fn, p
	}
	return r.goPhrases[p]
}

func (s *wording) assign(L *lua.LState, key, value lua.LValue) {
	if s.w == nil {
		raise(L, fmt.Errorf("a built-in wording is read-only (assign to w.wording.%s)", key))
	}
	kind, ok := key.(lua.LString)
	if !ok {
		raise(L, fmt.Errorf("wording: got %s as a kind of event, want string", sandbox.TypeName(key)))
	}
	p, err := s.w.toPhrase(string(kind), value)
	raise(L, err)
	raise(L, s.w.SetPhrase(string(kind), p))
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
		if own := w.r.ownPhrases[v]; own != nil && w.Game().IsBuiltin(kind, own) {
			return own, nil
		}
		return w.r.phrase(v), nil
	}
	if value == lua.LFalse {
		return &sim.Phrase{}, nil
	}
	return nil, fmt.Errorf("wording.%s: got %s, want a template, a function or false", kind, sandbox.TypeName(value))
}

func (w *world) setWording(L *lua.LState, value lua.LValue) error {
	if other, ok := objectOf(value).(*wording); ok {
		if other.game != w.Game() {
			return fmt.Errorf("wording: this wording is for %s, not %s", other.game.Name, w.Game().Name)
		}
		return w.SetWording(other.phrases())
	}
	if name, ok := value.(lua.LString); ok {
		builtin, err := w.Game().Wording(string(name))
		if err != nil {
			return err
		}
		return w.SetWording(builtin)
	}
	phrases := sim.Wording{}
	if err := eachSetting(L, value, func(kind string, value lua.LValue) (err error) {
		phrases[kind], err = w.toPhrase(kind, value)
		return err
	}); err != nil {
		return fmt.Errorf("wording: %w", err)
	}
	return w.SetWording(phrases)
}

// A wordings is sim.GAME.wordings.
type wordings struct {
	base
	game *sim.Game
}

func (r *Runtime) newWordings(game *sim.Game) lua.LValue {
	wrapped := &wordings{game: game}
	return wrapped.bind(r, wrapped)
}

func (s *wordings) TypeName() string { return "table of wordings" }

func (s *wordings) keys() []string { return s.game.WordingNames() }

func (s *wordings) Get(L *lua.LState, key lua.LValue) lua.LValue {
	builtin, err := s.game.Wording(key.String())
	raise(L, err)
	return s.r.newWording(s.game, nil, builtin)
}
