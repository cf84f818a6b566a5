package journal

import (
	"errors"
	"fmt"
	"strings"

	"simrepl/luabind"
	"simrepl/luabind/sandbox"
)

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
