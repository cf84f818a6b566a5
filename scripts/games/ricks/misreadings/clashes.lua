-- Misreadings of clashes, captures and the end.

local shared = require "games.ricks.misreadings.shared"
local tweak = require "misreadings.tweak"

---@type table<string, Misreading>
local M = {}

---@param w RicksWorld
---@param round fun(x: number): number
local function round_halves(w, round)
  tweak.wrap(w, "bounce", function(bounce, rick, point)
    bounce(rick, point)
    rick.dx = round(rick.dx)
  end)
  tweak.wrap(w, "send_home", function(send_home, rick)
    send_home(rick)
    rick.dx, rick.dy = round(rick.dx), round(rick.dy)
  end)
end

-- Clashes

M.clash_on_same_board = {
  says = "Your Ricks clash whenever they share a board, but their squares must also overlap or touch.",
  apply = function(w) w.rules.clashes = function(a, b) return a.board == b.board end end,
}

M.clash_ignores_board = {
  says = "Your Ricks clash even when they are in different boards; they must be in the same one.",
  apply = tweak.wrapping("clashes", function(clashes, a, b)
    return tweak.pretend(b, "board", a.board, clashes, a, b)
  end),
}

M.clash_uses_one_length = {
  says = "You use the first Rick's length for both squares in a clash; each has his own.",
  apply = tweak.wrapping("clashes", function(clashes, a, b)
    return a.board == b.board and tweak.pretend(b, "length", a.length, clashes, a, b)
  end),
}

M.touch_misses_clash = {
  says = "You use < for a clash, but two squares that only touch clash too.",
  apply = tweak.narrowing("clashes", function(a, b)
    return a.x + a.length ~= b.x and b.x + b.length ~= a.x and a.y + a.length ~= b.y and b.y + b.length ~= a.y
  end),
}

M.clash_by_one_corner = {
  says = "You ask only whether one Rick's top-left corner is in the other's square, but any overlap is a clash.",
  apply = tweak.narrowing("clashes", function(a, b)
    return sim.ricks.rules.hits(a, {b.x, b.y}) or sim.ricks.rules.hits(b, {a.x, a.y})
  end),
}

M.clash_forgets_length = {
  says = "Your Ricks clash only at the very same position, but any overlap of their squares is a clash.",
  apply = tweak.narrowing("clashes", function(a, b) return a.x == b.x and a.y == b.y end),
}

M.never_clashes = {
  says = "Your Ricks never clash, but two who overlap in one board are both sent home.",
  apply = function(w) w.rules.clashes = function() return false end end,
}

M.one_clash_a_step = {
  says = "You stop checking pairs after the first clash of a step; go on with the remaining pairs.",
  apply = tweak.narrowing("clashes", function(a) return not tweak.this_step(a.world, "clash") end),
}

M.home_to_start = {
  says = "After a clash you send a Rick to his starting position, but he arrives at his home board's portal.",
  apply = tweak.wrapping("send_home", function(send_home, rick)
    send_home(rick)
    rick.x, rick.y = rick.start.x, rick.start.y
  end),
}

M.clash_stays_in_board = {
  says = "After a clash you send a Rick to the portal of the board he is in, but he goes to his home board.",
  apply = tweak.wrapping("send_home", function(send_home, rick)
    local board = rick.board
    send_home(rick)
    rick.board = board
    rick.x, rick.y = board.portal.x, board.portal.y
  end),
}

M.clash_keeps_speed = {
  says = "Your Ricks keep their speed after a clash, but both dx and dy are halved.",
  apply = shared.scaling_after("send_home", 2, 2),
}

M.clash_halves_dx_only = {
  says = "You halve only dx after a clash; dy is halved too.",
  apply = shared.scaling_after("send_home", 1, 2),
}

M.clash_reverses = {
  says = "You turn the Ricks round after a clash, but the signs of dx and dy stay as they are.",
  apply = shared.scaling_after("send_home", -1, -1),
}

M.integer_halving = {
  says = "You halve speeds by integer division, which rounds down; use floats, as in dx / 2.0.",
  apply = function(w) round_halves(w, math.floor) end,
}

M.truncated_halving = {
  says = "You cut speeds to whole numbers after halving them; only positions are truncated.",
  apply = function(w) round_halves(w, tweak.trunc) end,
}

-- Capture

M.capture_at_length = {
  says = "You catch a Rick when his speed is at most his length, but the limit is twice his length.",
  apply = function(w) w.rules.capture_factor = 1 end,
}

M.limit_escapes = {
  says = "You use < for the capture, but a Rick whose speed is exactly twice his length is caught too.",
  apply = tweak.narrowing("too_slow", function(rick)
    return rick.speed ~= rick.world.rules.capture_factor * rick.length
  end),
}

M.capture_with_gravity = {
  says = "You divide the speed by the gravity before the capture test, but gravity plays no part in it.",
  apply = tweak.wrapping("too_slow", function(too_slow, rick)
    return tweak.pretend(rick, "length", rick.length * rick.board.gravity, too_slow, rick)
  end),
}

M.capture_only_after_impact = {
  says = "You check the speed only after a crash or clash, but every Rick is checked in every step.",
  apply = tweak.narrowing("too_slow", function(rick)
    return shared.just_had(rick, "crash") or shared.just_had(rick, "clash")
  end),
}

M.capture_before_clashes = {
  says = "You check the speeds before the clashes, but a Rick slowed by a clash is caught in the same step.",
  apply = function(w)
    local too_slow = w.rules.too_slow
    tweak.narrow(w, "clashes", function(a, b) return not too_slow(a) and not too_slow(b) end)
    tweak.narrow(w, "too_slow", function(rick) return not shared.just_had(rick, "clash") end)
  end,
}

M.skips_after_capture = {
  says = "You remove a caught Rick from the list that you are looping over, so the Rick after him is skipped.",
  apply = tweak.narrowing("too_slow", function(rick)
    local last = tweak.this_step(rick.world, "capture")
    local before
    for _, other in ipairs(rick.world.ricks) do
      if other == rick then break end
      if other.state == "free" or last and other == last.rick then before = other end
    end
    return not last or before ~= last.rick
  end),
}

M.never_caught = {
  says = "Your Ricks are never caught, but one whose speed is at most twice his length stops.",
  apply = function(w) w.rules.too_slow = function() return false end end,
}

-- The end

M.one_step_short = tweak.one_step_short

M.one_step_over = {
  says = "You simulate one step too many.",
  apply = function(w) w.rules.max_steps = w.rules.max_steps + 1 end,
}

M.last_step_skipped = {
  says = "You end when the clock reaches the last time, before you simulate that step; it counts too.",
  apply = function(w)
    tweak.one_step_short.apply(w)
    tweak.ending_time_late.apply(w)
  end,
}

M.ending_time_late = tweak.ending_time_late

M.runs_on_when_empty = {
  says = "You run to the last step even when every Rick is caught, but the simulation ends as the last one is.",
  apply = function(w)
    tweak.misdate_ending(w, function(event) return event.world.rules.max_steps end)
  end,
}

return M
