package luabind

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/lift"
	"simrepl/sim"
)

// A liftedRule is a replacement that only does arithmetic on the numbers of
// its bodies, and so can run with them in upvalues; see package lift.
type liftedRule struct {
	*lift.Function
	fields []*sim.Field // for each slot
	before []float64
}

// liftRule returns nil if fn uses anything of its arguments but numbers.
func liftRule(game *sim.Game, rule *sim.Function, fn *lua.LFunction) *liftedRule {
	l := &liftedRule{Function: lift.Lift(fn)}
	if l.Function == nil {
		return nil
	}
	for _, slot := range l.Slots {
		if slot.Argument >= len(rule.Params) {
			return nil
		}
		kind, err := game.Kind(rule.Params[slot.Argument].Of)
		if err != nil {
			return nil
		}
		field, err := kind.Field(slot.Field)
		if err != nil || field.SetNumber == nil {
			return nil
		}
		l.fields = append(l.fields, field)
	}
	// A derived field would go stale in its slot when another is written.
	writes := slices.ContainsFunc(l.Slots, func(slot *lift.Slot) bool { return slot.Writes > 0 })
	if writes && slices.ContainsFunc(l.fields, func(field *sim.Field) bool { return field.Derived }) {
		return nil
	}
	l.before = make([]float64, len(l.fields))
	return l
}

// runLifted runs a lifted rule. If it does not run it to the end, nothing has
// changed, and the function itself should be called: to get its error, say.
func (r *Runtime) runLifted(l *liftedRule, args *sim.Args) (result lua.LValue, ran bool, err error) {
	if !l.Ready(r.isPure) {
		return nil, false, nil
	}
	bodies := [...]*sim.Body{&args.Body, &args.Other}
	for i, slot := range l.Slots {
		l.before[i] = l.fields[i].Number(*bodies[slot.Argument])
		slot.SetValue(lua.LNumber(l.before[i]))
	}
	result, err = r.invoke(args.Body.World(), l.Copy)
	if err != nil {
		return nil, true, err
	}
	for i, slot := range l.Slots {
		if slot.Writes == 0 {
			continue
		}
		if x, isNumber := slot.Value().(lua.LNumber); !isNumber || !l.fields[i].Takes(float64(x)) {
			return nil, false, nil
		}
	}
	for i, slot := range l.Slots {
		if slot.Writes == 0 {
			continue
		}
		if x := float64(slot.Value().(lua.LNumber)); math.Float64bits(x) != math.Float64bits(l.before[i]) {
			if err := l.fields[i].AssignNumber(*bodies[slot.Argument], x); err != nil {
				return nil, true, err
			}
		}
	}
	return result, true, nil
}

func (r *Runtime) isPure(fn *lua.LFunction) bool { return r.pure[fn] }

// pureFunctions returns those of a new state's math library that have no effect.
func pureFunctions(L *lua.LState) map[*lua.LFunction]bool {
	pure := make(map[*lua.LFunction]bool, 32)
	L.GetGlobal("math").(*lua.LTable).ForEach(func(name, value lua.LValue) {
		if fn, ok := value.(*lua.LFunction); ok && !strings.HasPrefix(name.String(), "random") {
			pure[fn] = true
		}
	})
	return pure
}
