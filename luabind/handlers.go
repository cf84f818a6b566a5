package luabind

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/spell"
)

// A handlers is w.on.
type handlers struct {
	base
	w *world
}

func (r *Runtime) newHandlers(w *world) lua.LValue {
	wrapped := &handlers{w: w}
	return wrapped.bind(r, wrapped)
}

func (h *handlers) TypeName() string { return "table of handlers" }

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
	kind, ok := key.(lua.LString)
	if !ok {
		raise(L, fmt.Errorf("on: got %s as a kind of event, want string", sandbox.TypeName(key)))
	}
	handler, err := h.w.toHandler(string(kind), value)
	raise(L, err)
	raise(L, h.w.SetHandler(string(kind), handler))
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

func (w *world) setHandlers(L *lua.LState, table lua.LValue) error {
	given := w.Handlers()
	for kind := range given {
		given[kind] = nil // those that the table leaves out are removed
	}
	err := eachSetting(L, table, func(kind string, value lua.LValue) (err error) {
		given[kind], err = w.toHandler(kind, value)
		return err
	})
	if err != nil {
		return err
	}
	for kind, handler := range given {
		if err := w.SetHandler(kind, handler); err != nil {
			return err
		}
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
		w.r.note("%s has no event %q, so %s.%s only applies if you emit one (did you mean %s?)",
			w.Game().Name, kind, table, kind, near)
	}
}
