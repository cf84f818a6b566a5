-- Ways to misread the Birds handout, in the order of its clauses. A pair is applied in this order too.
-- To watch one: require("misreadings.birds").halves_dy_too.apply(w)

local tweak = require "misreadings.tweak"

---@type table<string, Misreading>
local M = {}

---@param bird Bird
---@param pig Pig
---@return number
local function distance(bird, pig)
  local dx, dy = bird.x - pig.x, bird.y - pig.y
  return math.sqrt(dx * dx + dy * dy)
end

---@param world BirdsWorld
---@return boolean
local function pigs_left(world)
  for _, pig in ipairs(world.pigs) do
    if pig.state == "alive" then return true end
  end
  return false
end

--- Lists, in file order, the living pigs that a bird hits.
---@param bird Bird
---@return Pig[]
local function touched(bird)
  local hits = bird.world.rules.hits
  local pigs = {}
  for _, pig in ipairs(bird.world.pigs) do
    if pig.state == "alive" and hits(bird, pig) then pigs[#pigs + 1] = pig end
  end
  return pigs
end

--- Makes an event about a bird that the game itself would not.
---@param kind string
---@param bird Bird
local function announce(kind, bird)
  bird.world:emit{kind = kind, bird = bird, x = bird.x, y = bird.y, dx = bird.dx, dy = bird.dy, speed = bird.speed}
end

---@param round fun(x: number): number
local function rounding_after_pop(round)
  return tweak.wrapping("deflect", function(deflect, bird, pig)
    deflect(bird, pig)
    bird.dx = round(bird.dx)
  end)
end

---@param round fun(x: number): number
local function rounding_after_move(round)
  return tweak.wrapping("move", function(move, bird)
    move(bird)
    bird.x, bird.y = round(bird.x), round(bird.y)
  end)
end

-- Moving

M.whole_speeds = {
  says = "You read dx and dy as whole numbers, but they can have a fraction.",
  apply = function(w) tweak.whole_speeds(w.birds) end,
}

M.clock_ahead = tweak.clock_ahead
M.clock_behind = tweak.clock_behind

M.truncates_position = {
  says = "You cut the position to whole numbers after each move, but it keeps its fraction.",
  apply = rounding_after_move(tweak.trunc),
}

M.rounds_position = {
  says = "You round the stored position to one decimal after each move; round only what you print.",
  apply = rounding_after_move(function(x) return tonumber(("%.1f"):format(x)) end),
}

-- Hitting a pig

M.hits_by_box = {
  says = "You compare x and y separately, as for two squares; use the distance between the centers.",
  apply = function(w)
    w.rules.hits = function(bird, pig)
      local reach = bird.radius + pig.radius
      return math.abs(bird.x - pig.x) <= reach and math.abs(bird.y - pig.y) <= reach
    end
  end,
}

M.touch_misses = {
  says = "You use < for a hit, but a distance equal to the sum of the radii pops the pig too.",
  apply = tweak.narrowing("hits", function(bird, pig) return distance(bird, pig) ~= bird.radius + pig.radius end),
}

M.forgets_bird_radius = {
  says = "You compare the distance with the pig's radius alone; add the bird's.",
  apply = tweak.narrowing("hits", function(bird, pig) return distance(bird, pig) <= pig.radius end),
}

M.forgets_pig_radius = {
  says = "You compare the distance with the bird's radius alone; add the pig's.",
  apply = tweak.narrowing("hits", function(bird, pig) return distance(bird, pig) <= bird.radius end),
}

M.hit_without_root = {
  says = "You compare the squared distance with the sum of the radii; take the square root first.",
  apply = tweak.narrowing("hits", function(bird, pig)
    return distance(bird, pig) <= math.sqrt(bird.radius + pig.radius)
  end),
}

M.squares_each_radius = {
  says = "You compare the squared distance with r1*r1 + r2*r2; it should be (r1 + r2) squared.",
  apply = tweak.narrowing("hits", function(bird, pig)
    return distance(bird, pig) <= math.sqrt(bird.radius * bird.radius + pig.radius * pig.radius)
  end),
}

M.pops_last_pig = {
  says = "When a bird touches several pigs you pop the last in the file, but the first one pops.",
  apply = function(w)
    w.rules.strike = function(bird)
      local pig = table.remove(touched(bird))
      if pig then bird:pop(pig) end
      return pig
    end
  end,
}

M.pops_all_at_once = {
  says = "You pop every pig that the bird touches, but only the first pops in one step.",
  apply = tweak.wrapping("strike", function(strike, bird)
    local first = strike(bird)
    if not first then return nil end
    for _, pig in ipairs(touched(bird)) do bird:pop(pig) end
    return first
  end),
}

M.edge_before_pigs = {
  says = "You check the edges before the pigs, but a bird pops a pig even in the step in which it leaves.",
  apply = tweak.wrapping("strike", function(strike, bird)
    if not bird.world.rules.outside(bird) then return strike(bird) end
  end),
}

M.pigs_before_move = {
  says = "You check the pigs before the bird moves; move first, then check.",
  apply = function(w)
    local strike = w.rules.strike
    w.rules.strike = function() end
    tweak.wrap(w, "move", function(move, bird)
      strike(bird)
      move(bird)
    end)
  end,
}

-- After a pop

M.pig_stays = {
  says = "You leave a popped pig in the game, so it is hit again; take it out of your list.",
  apply = tweak.handling("pop", function(event, world)
    local pig = event.pig
    world:add_pig{name = pig.name, x = pig.x, y = pig.y, radius = pig.radius}
  end),
}

M.halves_dy_too = {
  says = "You halve dy as well as dx at a pop; only dx changes.",
  apply = function(w) w.rules.pop_dy_factor = w.rules.pop_dx_factor end,
}

M.halves_dy_instead = {
  says = "You halve dy at a pop, but it is dx that changes.",
  apply = function(w)
    w.rules.pop_dx_factor, w.rules.pop_dy_factor = w.rules.pop_dy_factor, w.rules.pop_dx_factor
  end,
}

M.keeps_speed = {
  says = "Your bird keeps its speed at a pop, but its dx is halved.",
  apply = function(w) w.rules.pop_dx_factor = 1 end,
}

M.integer_halving = {
  says = "You halve dx by integer division, which rounds down; use a float, as in dx / 2.0.",
  apply = rounding_after_pop(math.floor),
}

M.truncated_halving = {
  says = "You cut dx to a whole number after halving it, but it keeps its fraction.",
  apply = rounding_after_pop(tweak.trunc),
}

-- Stopping

M.speed_is_dx = {
  says = "You compare dx alone with the minimum speed; the speed is sqrt(dx*dx + dy*dy).",
  apply = tweak.wrapping("too_slow", function(too_slow, bird) return tweak.pretend(bird, "dy", 0, too_slow, bird) end),
}

M.speed_is_sum = {
  says = "You add the sizes of dx and dy to test the speed, but it is sqrt(dx*dx + dy*dy).",
  apply = tweak.narrowing("too_slow", function(bird)
    return math.abs(bird.dx) + math.abs(bird.dy) <= bird.world.rules.min_speed
  end),
}

M.min_speed_flies_on = {
  says = "You use < for the minimum speed, but a bird at exactly that speed stops too.",
  apply = tweak.narrowing("too_slow", function(bird) return bird.speed ~= bird.world.rules.min_speed end),
}

M.stops_only_at_pop = {
  says = "You check the speed only after a pop, but a bird that is slow from the start stops after one move.",
  apply = tweak.narrowing("too_slow", function(bird) return tweak.this_step(bird.world, "pop") ~= nil end),
}

M.never_stops = {
  says = "Your birds fly on however slow they are, but one at or below the minimum speed stops.",
  apply = function(w) w.rules.too_slow = function() return false end end,
}

-- Leaving

M.touching_leaves = {
  says = "You use <= and >= at the edges, but a bird that only touches an edge is still inside.",
  apply = tweak.wrapping("outside", function(outside, bird)
    return tweak.pretend(bird, "radius", bird.radius + tweak.hair, outside, bird)
  end),
}

M.center_leaves = {
  says = "You test the bird's center against the edges, but it leaves as soon as its rim is past one.",
  apply = tweak.margin("outside", function(bird) return bird.radius end),
}

M.wholly_outside = {
  says = "You wait until the whole bird is outside, but it leaves as soon as any part is.",
  apply = tweak.margin("outside", function(bird) return 2 * bird.radius end),
}

M.adds_radius_at_zero = {
  says = "You add the radius at all four edges, but at the left and bottom ones it is subtracted.",
  apply = tweak.narrowing("outside", function(bird)
    local rules = bird.world.rules
    local x, y = bird.x + bird.radius, bird.y + bird.radius
    return x < 0 or y < 0 or x > rules.width or y > rules.height
  end),
}

M.edge_before_speed = {
  says = "You check the edges before the speed, but a bird that is both slow and outside stops.",
  apply = tweak.narrowing("too_slow", function(bird) return not bird.world.rules.outside(bird) end),
}

M.stops_and_leaves = {
  says = "You let a bird both stop and leave in one step, but one that has stopped is gone.",
  apply = tweak.handling("stop", function(event, world)
    if world.rules.outside(event.bird) then announce("leave", event.bird) end
  end),
}

-- The next bird, and the end

M.next_bird_late = {
  says = "You start the next bird a step late; it starts at the time that the one before goes.",
  apply = function(w) w.rules.launch_delay = w.rules.launch_delay + 1 end,
}

M.next_bird_moves_at_once = {
  says = "You move the next bird in the step in which it starts; its first move is in the step after.",
  apply = tweak.handling("start", function(event, world)
    if world.time > 0 then world.rules.move(event.bird) end
  end),
}

M.wins_before_checks = {
  says = "You end the game as the last pig pops, but the bird may still stop or leave in that step.",
  apply = function(w)
    for _, rule in ipairs{"too_slow", "outside"} do
      tweak.narrow(w, rule, function(bird) return pigs_left(bird.world) end)
    end
  end,
}

M.starts_bird_after_win = {
  says = "You start another bird when no pigs are left; check for the win first.",
  apply = function(w)
    local function start_next(_, world)
      if pigs_left(world) then return end
      for _, bird in ipairs(world.birds) do
        if bird.state == "waiting" then return announce("start", bird) end
      end
    end
    tweak.on(w, "stop", start_next)
    tweak.on(w, "leave", start_next)
  end,
}

M.flies_on_after_win = {
  says = "Your bird flies on after the last pig pops, but the game ends in that step.",
  apply = function(w)
    -- A pig out of reach keeps the game going until the bird is gone.
    tweak.on(w, "pop", function(_, world)
      if pigs_left(world) then return end
      world.data.decoy = world:add_pig{name = "decoy", x = 1e12, y = 1e12, radius = 1}
    end)
    local function give_up(_, world)
      if world.data.decoy then world.data.decoy:remove() end
    end
    tweak.on(w, "stop", give_up)
    tweak.on(w, "leave", give_up)
  end,
}

M.pigs_win_ties = {
  says = "You check for the last bird before the last pig, but the birds win when both go in one step.",
  apply = function(w)
    local usual = w.wording.finish
    if type(usual) ~= "function" then return end
    w.wording.finish = function(event, world)
      for _, bird in ipairs(world.birds) do
        if bird.state == "waiting" or bird.state == "flying" then return usual(event, world) end
      end
      if event.outcome == "pigs" then return usual(event, world) end
      return ("Time %d: No more birds. The pigs win!\nRemaining pigs:"):format(event.time)
    end
  end,
}

return M
