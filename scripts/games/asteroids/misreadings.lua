-- Ways to misread the Asteroids handout, in the order of its clauses. A pair is applied in this order too.
-- To watch one: require("misreadings.asteroids").first_in_second_only.apply(w)

local tweak = require "misreadings.tweak"

---@type table<string, Misreading>
local M = {}

--- Returns a function that measures each asteroid once, since moving does not change its shape.
---@generic T
---@param measure fun(asteroid: Asteroid): T
---@return fun(asteroid: Asteroid): T
local function cached(measure)
  local known = {}
  return function(asteroid)
    known[asteroid] = known[asteroid] or measure(asteroid)
    return known[asteroid]
  end
end

--- Returns the box around an asteroid, measured from its center.
---@param asteroid Asteroid
---@return {left: number, right: number, low: number, high: number}
local function box(asteroid)
  local b = {left = 0, right = 0, low = 0, high = 0}
  for _, p in ipairs(asteroid.vertices) do
    local x, y = p.x - asteroid.x, p.y - asteroid.y
    b.left, b.right = math.min(b.left, x), math.max(b.right, x)
    b.low, b.high = math.min(b.low, y), math.max(b.high, y)
  end
  return b
end

--- Returns twice the area of an asteroid, negative if its vertices run clockwise with y up, and that area's center.
---@param asteroid Asteroid
---@return number area, number x, number y
local function signed_area(asteroid)
  local vertices = asteroid.vertices
  local area, x, y = 0, 0, 0
  for i, p in ipairs(vertices) do
    local q = vertices[i % #vertices + 1]
    local part = p.x * q.y - q.x * p.y
    area = area + part
    x, y = x + (p.x + q.x) * part, y + (p.y + q.y) * part
  end
  return area, x / (3 * area), y / (3 * area)
end

--- Reports whether a vertex of a, leaving out the last few, is in b.
---@param a Asteroid
---@param b Asteroid
---@param left_out integer?
---@return boolean
local function vertex_in(a, b, left_out)
  local vertices = a.vertices
  for i = 1, #vertices - (left_out or 0) do
    if b:contains(vertices[i].x, vertices[i].y) then return true end
  end
  return false
end

--- Reports whether a vertex of a is in b and off its boundary.
---@param a Asteroid
---@param b Asteroid
---@return boolean
local function vertex_strictly_in(a, b)
  for _, p in ipairs(a.vertices) do
    if b:contains(p.x + (p.x - b.x) * tweak.hair, p.y + (p.y - b.y) * tweak.hair) then return true end
  end
  return false
end

--- Prints another point as each asteroid's center.
---@param w AsteroidsWorld
---@param center fun(asteroid: Asteroid): number, number
local function misplace_centers(w, center)
  -- An event is worded later than it happens, so the point is kept as an offset from the true center.
  local offset = cached(function(asteroid)
    local x, y = center(asteroid)
    return {x = x - asteroid.x, y = y - asteroid.y}
  end)
  local function place(asteroid, x, y)
    return ("(%.1f,%.1f)"):format(x + offset(asteroid).x, y + offset(asteroid).y)
  end
  w.wording.roster = function(_, world)
    local lines = {("Num asteroids %d:"):format(#world.asteroids)}
    for i, asteroid in ipairs(world.asteroids) do
      lines[i + 1] = asteroid.name .. " " .. place(asteroid, asteroid.x, asteroid.y)
    end
    return table.concat(lines, "\n") .. "\n...."
  end
  w.wording.collide = function(e)
    return ("Time %d: %s at %s collides with %s at %s"):format(
      e.time, e.a.name, place(e.a, e.a_x, e.a_y), e.b.name, place(e.b, e.b_x, e.b_y))
  end
end

-- Moving

M.whole_speeds = {
  says = "You read dx and dy as whole numbers, but they can have a fraction.",
  apply = function(w) tweak.whole_speeds(w.asteroids) end,
}

M.swaps_dx_and_dy = {
  says = "You add dx to y and dy to x; the file gives dx first.",
  apply = function(w)
    for _, asteroid in ipairs(w.asteroids) do asteroid.dx, asteroid.dy = asteroid.dy, asteroid.dx end
  end,
}

M.clock_ahead = tweak.clock_ahead
M.clock_behind = tweak.clock_behind

-- The center

M.center_of_box = {
  says = "You take the middle of the box around an asteroid for its center, which is the mean of its vertices.",
  apply = function(w)
    misplace_centers(w, function(asteroid)
      local b = box(asteroid)
      return asteroid.x + (b.left + b.right) / 2, asteroid.y + (b.low + b.high) / 2
    end)
  end,
}

M.center_of_area = {
  says = "You compute the center of an asteroid's area, but its center is simply the mean of its vertices.",
  apply = function(w)
    misplace_centers(w, function(asteroid) return select(2, signed_area(asteroid)) end)
  end,
}

-- Collisions

M.edges_cross = {
  says = "You count crossing edges as a collision, but a vertex of one asteroid must be in the other.",
  apply = function(w) w.rules.collision = "overlap" end,
}

M.collides_by_box = {
  says = "You test the boxes around the asteroids, but a vertex of one must be in the other polygon itself.",
  apply = function(w)
    local box_of = cached(box)
    w.rules.collides = function(a, b)
      local p, q = box_of(a), box_of(b)
      local x = b.x - a.x
      if x + q.left > p.right or x + q.right < p.left then return false end
      local y = b.y - a.y
      return y + q.low <= p.high and y + q.high >= p.low
    end
  end,
}

M.collides_by_circle = {
  says = "You test circles around the asteroids, but a vertex of one must be in the other polygon itself.",
  apply = function(w)
    local radius = cached(function(asteroid)
      local longest = 0
      for _, p in ipairs(asteroid.vertices) do
        local x, y = p.x - asteroid.x, p.y - asteroid.y
        longest = math.max(longest, math.sqrt(x * x + y * y))
      end
      return longest
    end)
    w.rules.collides = function(a, b)
      local x, y = b.x - a.x, b.y - a.y
      local reach = radius(a) + radius(b)
      return x * x + y * y <= reach * reach
    end
  end,
}

M.collides_by_center = {
  says = "You ask whether one asteroid's center is in the other; ask about each of its vertices.",
  apply = tweak.narrowing("collides", function(a, b) return a:contains(b.x, b.y) or b:contains(a.x, a.y) end),
}

M.first_in_second_only = {
  says = "You test only the first asteroid's vertices against the second; test both ways.",
  apply = tweak.narrowing("collides", function(a, b) return vertex_in(a, b) end),
}

M.second_in_first_only = {
  says = "You test only the second asteroid's vertices against the first; test both ways.",
  apply = tweak.narrowing("collides", function(a, b) return vertex_in(b, a) end),
}

M.needs_both_ways = {
  says = "You want a vertex of each asteroid in the other, but a vertex of either is enough.",
  apply = tweak.narrowing("collides", function(a, b) return vertex_in(a, b) and vertex_in(b, a) end),
}

M.touch_misses = {
  says = "You use < for the inside test, but a vertex on the boundary counts too.",
  apply = tweak.narrowing("collides", function(a, b) return vertex_strictly_in(a, b) or vertex_strictly_in(b, a) end),
}

M.skips_last_vertex = {
  says = "Your loop over the vertices stops one short, so the last is never tested.",
  apply = tweak.narrowing("collides", function(a, b) return vertex_in(a, b, 1) or vertex_in(b, a, 1) end),
}

M.counterclockwise_only = {
  says = "Your inside test works only if the vertices run counterclockwise (with y up), but they can run either way.",
  apply = tweak.narrowing("collides", function(a, b)
    return signed_area(b) > 0 and vertex_in(a, b) or signed_area(a) > 0 and vertex_in(b, a)
  end),
}

M.clockwise_only = {
  says = "Your inside test works only if the vertices run clockwise (with y up), but they can run either way.",
  apply = tweak.narrowing("collides", function(a, b)
    return signed_area(b) < 0 and vertex_in(a, b) or signed_area(a) < 0 and vertex_in(b, a)
  end),
}

M.neighbours_only = {
  says = "You test each asteroid only against the next one in the file; test every pair.",
  apply = tweak.narrowing("collides", function(a, b)
    local asteroids = a.world.asteroids
    for i = 2, #asteroids do
      if asteroids[i] == b then return asteroids[i - 1] == a end
    end
  end),
}

-- The end

M.one_collision_a_step = {
  says = "You stop at the first pair that collides; report every pair of that step.",
  apply = tweak.narrowing("collides", function(a) return not tweak.this_step(a.world, "collide") end),
}

M.runs_on_after_collision = {
  says = "You go on after a collision, but the simulation ends with that step.",
  apply = function(w) w.rules.stop_on_collision = false end,
}

M.one_step_short = tweak.one_step_short
M.ending_time_late = tweak.ending_time_late

return M
