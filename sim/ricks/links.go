package ricks

import (
	"fmt"

	"simrepl/sim"
	"simrepl/sim/spell"
)

// A link refers to a board. It is the board's id or, if negative, stands for
// a name that no board had yet when it was given.
type link int32

// linkField returns a field that takes a board or its name. Assigning nil gives it the fallback.
func linkField(p sim.Param, get, fallback func(sim.Body) link, set func(sim.Body, link)) *sim.Field {
	p.Type, p.Of = sim.Link, "board"
	return &sim.Field{
		Param: p,
		Get: func(b sim.Body) any {
			g := engineOf(b.World())
			l := g.lookUp(get(b))
			if l < 0 {
				return g.boardName(l)
			}
			return g.w.Body(Board, int(l))
		},
		Prepare: checkLink,
		Set: func(b sim.Body, to any) {
			g := engineOf(b.World())
			g.addUses(b, -1)
			switch to := to.(type) {
			case sim.Body:
				set(b, link(to.ID()))
			case string:
				set(b, g.linkTo(to))
			default:
				set(b, fallback(b))
			}
			g.addUses(b, 1)
		},
	}
}

func checkLink(b sim.Body, to any) (any, error) {
	w := b.World()
	switch to := to.(type) {
	case sim.Body:
		if to.State() == sim.Removed {
			return nil, fmt.Errorf("%s was removed", to)
		}
	case string:
		// A Rick who is in the step needs his boards now; anyone else can wait.
		if _, ok := engineOf(w).find(to); !ok && w.Busy() && b.Valid() && b.Kind().ID() == Rick {
			return nil, engineOf(w).unknownBoard(to)
		}
	}
	return to, nil
}

func (g *engine) find(name string) (link, bool) {
	b, ok := other(sim.Body{}, g.w, Board, name)
	return link(b.ID()), ok
}

func (g *engine) linkTo(name string) link {
	if l, ok := g.find(name); ok {
		return l
	}
	g.awaited.Append(name)
	return link(-g.awaited.Len())
}

// lookUp returns the id of the board that l refers to, or l itself if there is none yet.
func (g *engine) lookUp(l link) link {
	if l < 0 {
		if found, ok := g.find(*g.awaited.At(int(-l - 1))); ok {
			return found
		}
	}
	return l
}

// renameAwaited keeps the links that found a board by its name leading to it under a new one.
func (g *engine) renameAwaited(board link, name string) {
	for i := g.play.Value.resolved; i < g.awaited.Len(); i++ {
		if g.lookUp(link(-i-1)) == board {
			*g.awaited.Edit(i) = name
		}
	}
}

func (g *engine) boardName(l link) string {
	if l = g.lookUp(l); l < 0 {
		return *g.awaited.At(int(-l - 1))
	}
	return g.w.Name(Board, int(l))
}

// follow is lookUp for a board that must exist by now.
func (g *engine) follow(l link) link {
	if l < 0 {
		return g.followName(l)
	}
	return l
}

func (g *engine) followName(l link) link {
	if l = g.lookUp(l); l < 0 {
		g.w.Fail(g.unknownBoard(g.boardName(l)))
	}
	return l
}

func (g *engine) unknownBoard(name string) error {
	var names []string
	for b := range g.w.Bodies(Board) {
		if b.State() != sim.Removed {
			names = append(names, b.Name())
		}
	}
	return fmt.Errorf("there is no board %q%s", name, spell.Hint(name, names))
}

// resolveEdges turns every name on an edge into its board, or returns the first that has none.
func (g *engine) resolveEdges() (id, edge int, err error) {
	for id := range g.boards.Len() {
		for edge, l := range g.boards.At(id).edges {
			if l >= 0 || g.w.State(Board, id) == sim.Removed {
				continue
			}
			if l = g.lookUp(l); l < 0 {
				return id, edge, g.unknownBoard(g.boardName(l))
			}
			g.boards.Edit(id).edges[edge] = l
		}
	}
	return 0, 0, nil
}

// resolve turns every name that was awaited into its board, or fails.
func (g *engine) resolve() {
	if g.awaited.Len() == g.play.Value.resolved {
		return
	}
	w := g.w
	if id, edge, err := g.resolveEdges(); err != nil {
		w.Fail(fmt.Errorf("the %s edge of board %s: %w", edgeNames[edge], w.Name(Board, id), err))
	}
	for b := range w.Bodies(Rick) {
		r := *readRick(b)
		if r.home >= 0 && r.board >= 0 || b.State() == sim.Removed {
			continue
		}
		r.home, r.board = g.lookUp(r.home), g.lookUp(r.board)
		if unknown := min(r.home, r.board); unknown < 0 {
			w.Fail(fmt.Errorf("the Rick of %s: %w", b.Name(), g.unknownBoard(g.boardName(unknown))))
		}
		*editRick(b) = r
		w.Rename(b, g.boardName(r.home))
	}
	g.play.Value.resolved = g.awaited.Len()
}
