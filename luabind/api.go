package luabind

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"simrepl/scripts"
	"simrepl/sim"
)

// api is the description of everything under the global sim.
type api struct {
	sim, world, body, event, comparison, canvas *class

	games []*gameAPI
}

// A gameAPI is the part of the description that comes from one game. All but
// its module is described when first needed, which keeps start-up quick.
type gameAPI struct {
	*sim.Game
	module, world *class
	bodies        []*class              // indexed by sim.KindID
	builtins      map[*sim.Rule]*member // of the function rules
}

func newAPI(games scripts.Games) *api {
	a := &api{
		sim: simModule(), world: worldClass(), body: bodyClass(),
		event: eventClass(), comparison: comparisonClass(), canvas: canvasClass(),
	}
	for _, game := range games {
		a.add(game)
	}
	return a
}

func (a *api) add(game scripts.Game) {
	a.games = append(a.games, &gameAPI{Game: game.Game, module: gameModule(game)})
}

// game returns the whole description of a game, even one that a Go program wraps a world of without listing it.
func (a *api) game(game *sim.Game) *gameAPI {
	at := slices.IndexFunc(a.games, func(g *gameAPI) bool { return g.Game == game })
	if at < 0 {
		at = len(a.games)
		a.add(scripts.Game{Game: game})
	}
	g := a.games[at]
	if g.world == nil {
		a.describeWorlds(g)
	}
	return g
}

func (a *api) describeWorlds(g *gameAPI) {
	g.world = gameWorldClass(g.Game, a.world)
	for _, kind := range g.Bodies {
		g.bodies = append(g.bodies, kindClass(g.Game, kind, a.body))
	}
	g.builtins = map[*sim.Rule]*member{}
	owner := &class{variable: g.module.variable + ".rules", game: g.Game}
	for _, rule := range g.Rules {
		if rule.Builtin != nil {
			g.builtins[rule] = functionMember(rule.Builtin, rule.Builtin.Params)
			g.builtins[rule].owner = owner
		}
	}
}

// newSimTable returns the value of the global sim.
func (r *Runtime) newSimTable() *lua.LTable {
	table := r.moduleTable(r.api.sim)
	for _, game := range r.api.games {
		table.RawSetString(game.Name, r.moduleTable(game.module))
	}
	return table
}

func (r *Runtime) moduleTable(module *class) *lua.LTable {
	table := r.L.NewTable()
	for _, m := range module.members {
		if m.run != nil {
			table.RawSetString(m.name, r.function(m))
		} else {
			table.RawSetString(m.name, m.get(call{Runtime: r, L: r.L, member: m}))
		}
	}
	return table
}
