package cases

import (
	"errors"
	"fmt"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/luabind"
	"simrepl/luabind/sandbox"
	"simrepl/scripts"
	"simrepl/sim"
)

// An inventor makes small random worlds by a game's invent.lua, which [scripts.Game] describes.
type inventor struct {
	lab   *misread.Lab
	lua   *luabind.Runtime // not the Lab's, whose random numbers restart with every run
	fill  lua.LValue
	empty *sim.World
	spent int64 // instructions
}

// newInventor runs invent.lua in r.
func newInventor(lab *misread.Lab, r *luabind.Runtime, script luabind.Script, seed uint64) (*inventor, error) {
	r.Random = generator{rand.NewPCG(seed, 1)}
	in := &inventor{lab: lab, lua: r}
	err := misread.Evaluate(r, script, func(fill lua.LValue) error {
		in.fill = fill
		if fill.Type() != lua.LTFunction {
			return fmt.Errorf("returns %s, want function(w)", sandbox.TypeName(fill))
		}
		return nil
	})
	if err == nil {
		in.empty, err = emptyWorld(lab)
	}
	return in, err
}

// A generator is behind an inventor's math.random.
type generator struct{ *rand.PCG }

func (g generator) Seed(seed int64) { g.PCG.Seed(uint64(seed), 1) }

// emptyWorld returns a world with no bodies, and with the value rules in force.
func emptyWorld(lab *misread.Lab) (*sim.World, error) {
	bodies, err := lab.Game.Sample(nil) // a rules file may count on bodies
	if errors.Is(err, scripts.ErrNoSample) {
		bodies = lab.Game.New()
	} else if err != nil {
		return nil, err
	}
	ruled, _, err := lab.Run(misread.Trial{Bodies: bodies, Watch: func(*sim.World, []byte) bool { return false }})
	if err != nil {
		return nil, err
	}
	empty := lab.Game.New()
	for _, rule := range lab.Game.Rules {
		if value, changed := ruled.RuleValue(rule); changed && rule.Builtin == nil {
			if err := empty.SetRule(rule.Name, value); err != nil {
				return nil, err
			}
		}
	}
	return empty, nil
}

// invent returns the next world, or nil if the script threw it away.
func (in *inventor) invent() (*sim.World, error) {
	w, err := in.empty.Fork()
	if err != nil {
		return nil, err
	}
	var results []lua.LValue
	spent, err := in.lua.Meter().Within(budget, func() (err error) {
		results, err = in.lua.Call(in.fill, in.lua.Wrap(w), in.lua.L.NewFunction(in.preview))
		return err
	})
	in.spent += spent
	if err != nil || len(results) > 0 && results[0] == lua.LFalse {
		return nil, err
	}
	return w, nil
}

// preview is Lua's preview(world, time). It can keep quiet about an error,
// which comes again when the finished world is run.
func (in *inventor) preview(L *lua.LState) int {
	w, ok := in.lua.World(L.Get(1))
	if !ok {
		L.ArgError(1, "want a world")
	}
	time := L.CheckInt(2)
	start, err := save(in.lab.Game, w)
	if err != nil {
		return 0
	}
	watch := func(w *sim.World, _ []byte) bool { return w.Time() < time }
	run, _, err := in.lab.Run(misread.Trial{Bodies: start.bodies, Allowance: misread.Allowance(0), Watch: watch})
	if err != nil {
		return 0
	}
	L.Push(in.lua.Wrap(run))
	return 1
}
