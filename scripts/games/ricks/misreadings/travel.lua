-- Misreadings of how a Rick moves, crashes and goes over an edge.

local shared = require "games.ricks.misreadings.shared"
local tweak = require "misreadings.tweak"

---@type table<string, Misreading>
local M = {}

--- Returns an `apply` that moves Ricks by another sum than trunc(x + dx / gravity).
---@param advance fun(from: number, stride: number): number
local function moving_by(advance)
  return function(w)
    w.rules.move = function(rick)
      local gravity = rick.board.gravity
      rick.x, rick.y = advance(rick.x, rick.dx / gravity), advance(rick.y, rick.dy / gravity)
    end
  end
end

---@param mistaken table<string, string>
local function swapping_edges(mistaken)
  return tweak.wrapping("edge", function(edge, rick)
    local reached = edge(rick)
    return reached and (mistaken[reached] or reached)
  end)
end

--- Changes one field of a board for as long as a Rick takes to go over an edge.
---@param w RicksWorld
---@param key string where the world's data keeps the real value meanwhile
---@param change fun(rick: Rick, edge: string): Board, string, any
local function change_while_crossing(w, key, change)
  tweak.wrap(w, "edge", function(edge, rick)
    local reached = edge(rick)
    if reached and not rick.world.data[key] then
      local board, field, value = change(rick, reached)
      local real = board[field]
      if field == "portal" then real = {real.x, real.y} end
      rick.world.data[key] = {board = board, field = field, real = real}
      board[field] = value
    end
    return reached
  end)
  tweak.on(w, "portal", function(_, world)
    local saved = world.data[key]
    if not saved then return end
    saved.board[saved.field] = saved.real
    world.data[key] = nil
  end)
end

---@param rick Rick
---@param point Point
local function crash(rick, point)
  rick.world.rules.bounce(rick, point)
  rick.world:emit{
    kind = "crash", rick = rick, board = rick.board,
    x = point.x, y = point.y, dx = rick.dx, dy = rick.dy, rick_x = rick.x, rick_y = rick.y,
  }
end

-- Moving

M.whole_speeds = {
  says = "You read dx and dy as whole numbers, but speeds are floats.",
  apply = function(w) tweak.whole_speeds(w.ricks) end,
}

M.rounds_position = {
  says = "You round the position to the nearest whole number; truncate it, as int() does.",
  apply = moving_by(function(from, stride) return tonumber(("%.0f"):format(from + stride)) + 0 end),
}

M.rounds_halves_up = {
  says = "You round the position to the nearest whole number, halves up; truncate it, as int() does.",
  apply = moving_by(function(from, stride) return tweak.round(from + stride) end),
}

M.floors_position = {
  says = "You round the position down, by floor or integer division; int() truncates a negative one toward zero.",
  apply = moving_by(function(from, stride) return math.floor(from + stride) end),
}

M.truncates_stride = {
  says = "You truncate dx / gravity and then add it; add first, and truncate the sum.",
  apply = moving_by(function(from, stride) return from + tweak.trunc(stride) end),
}

M.never_truncates = {
  says = "You keep the fraction of the position; truncate x and y after every move.",
  apply = moving_by(function(from, stride) return from + stride end),
}

M.ignores_gravity = {
  says = "You add dx and dy as they are; divide them by the board's gravity.",
  apply = tweak.wrapping("move", function(move, rick) tweak.pretend(rick.board, "gravity", 1, move, rick) end),
}

M.multiplies_by_gravity = {
  says = "You multiply the speed by the gravity; divide by it.",
  apply = tweak.wrapping("move", function(move, rick)
    local dx, dy = rick.dx, rick.dy
    rick.dx, rick.dy = dx * rick.board.gravity, dy * rick.board.gravity
    tweak.pretend(rick.board, "gravity", 1, move, rick)
    rick.dx, rick.dy = dx, dy
  end),
}

M.gravity_on_y_only = {
  says = "You divide only dy by the gravity, but it slows both directions.",
  apply = tweak.wrapping("move", function(move, rick)
    tweak.pretend(rick, "dx", rick.dx * rick.board.gravity, move, rick)
  end),
}

M.home_gravity = {
  says = "You use the gravity of a Rick's home board; use that of the board he is in now.",
  apply = tweak.wrapping("move", function(move, rick)
    tweak.pretend(rick.board, "gravity", rick.home.gravity, move, rick)
  end),
}

M.clock_ahead = tweak.clock_ahead
M.clock_behind = tweak.clock_behind

-- Obstacles

M.home_obstacles = {
  says = "You test the obstacles of a Rick's home board; test those of the board he is in now.",
  apply = tweak.wrapping("obstacles", function(obstacles, rick)
    return tweak.pretend(rick, "board", rick.home, obstacles, rick)
  end),
}

M.obstacles_only_at_home = {
  says = "Your Ricks crash only on their home board, but every board's obstacles stop any Rick who is in it.",
  apply = tweak.narrowing("hits", function(rick) return rick.board == rick.home end),
}

M.centered_square = {
  says = "You take x, y for the center of a Rick when you test obstacles, but it is his top-left corner.",
  apply = tweak.wrapping("hits", function(hits, rick, point)
    local half = rick.length / 2
    return hits(rick, {point.x + half, point.y + half})
  end),
}

M.crash_forgets_length = {
  says = "You crash only when a Rick's corner is on the obstacle, but any point of his square counts.",
  apply = tweak.narrowing("hits", function(rick, point) return point.x == rick.x and point.y == rick.y end),
}

M.touch_misses_obstacle = {
  says = "You use < for obstacles, but one on the border of a Rick's square is hit too.",
  apply = tweak.narrowing("hits", function(rick, point)
    local x, y = point.x - rick.x, point.y - rick.y
    return x ~= 0 and y ~= 0 and x ~= rick.length and y ~= rick.length
  end),
}

M.far_side_misses_obstacle = {
  says = "You leave out x + length and y + length, as range() does, but an obstacle there is hit too.",
  apply = tweak.narrowing("hits", function(rick, point)
    return point.x ~= rick.x + rick.length and point.y ~= rick.y + rick.length
  end),
}

M.crashes_into_all = {
  says = "You crash into every obstacle in a Rick's square, but only the first counts in one step.",
  apply = tweak.handling("crash", function(event, world)
    if world.data.crashing then return end
    world.data.crashing = true
    local rick = event.rick
    local seen = 0
    for _, point in ipairs(world.rules.obstacles(rick)) do
      if world.rules.hits(rick, point) then
        seen = seen + 1
        if seen > 1 then crash(rick, point) end
      end
    end
    world.data.crashing = nil
  end),
}

M.edge_before_obstacles = {
  says = "You check the edges before the obstacles; check the obstacles first, and not again on arrival.",
  apply = function(w)
    local hits = w.rules.hits
    tweak.narrow(w, "hits", function(rick) return not sim.ricks.rules.edge(rick) end)
    tweak.on(w, "portal", function(event, world)
      for _, point in ipairs(world.rules.obstacles(event.rick)) do
        if hits(event.rick, point) then return crash(event.rick, point) end
      end
    end)
  end,
}

M.crash_shows_rick = {
  says = "Your crash line gives the Rick's position; it should give the obstacle's.",
  apply = function(w)
    local template = w.wording.crash
    if type(template) == "string" then w.wording.crash = template:gsub("{([xy][:}])", "{rick_%1") end
  end,
}

M.crash_halves_dy_too = {
  says = "You halve dy as well as dx at a crash; only dx is halved.",
  apply = shared.scaling_after("bounce", 1, 0.5),
}

M.crash_halves_dy_instead = {
  says = "You halve dy at a crash, but it is dx that is halved.",
  apply = shared.scaling_after("bounce", 2, 0.5),
}

M.crash_keeps_speed = {
  says = "You only turn a Rick round at a crash; his dx is halved too.",
  apply = shared.scaling_after("bounce", 2, 1),
}

M.crash_keeps_dy = {
  says = "You reverse only dx at a crash; dy is reversed too.",
  apply = shared.scaling_after("bounce", 1, -1),
}

M.crash_keeps_direction = {
  says = "You only halve dx at a crash; both dx and dy are reversed too.",
  apply = shared.scaling_after("bounce", -1, -1),
}

-- Edges

M.edge_forgets_length = {
  says = "You test only a Rick's top-left corner against the edges; add his length for the right and bottom ones.",
  apply = tweak.narrowing("edge", function(rick, _, edge)
    return tweak.pretend(rick, "length", 1e-300, edge, rick) -- a length of 0 is refused
  end),
}

M.touch_misses_edge = {
  says = "You use < and > at the edges, but a Rick who only touches one goes through too.",
  apply = tweak.margin("edge", function() return tweak.hair end),
}

M.wholly_outside = {
  says = "You wait until a Rick's whole square is over the edge, but he goes through as soon as he touches it.",
  apply = tweak.margin("edge", function(rick) return rick.length end),
}

M.wrong_edge_at_corner = {
  says = "At a corner you take the top or bottom edge, but the left or right one comes first.",
  apply = tweak.narrowing("edge", function(rick, _, edge)
    return tweak.pretend(rick, "x", rick.world.rules.width / 2, edge, rick) or edge(rick)
  end),
}

M.swaps_up_and_down = {
  says = "You have up and down the wrong way round: y = 0 is the top edge.",
  apply = swapping_edges{up = "down", down = "up"},
}

M.swaps_left_and_right = {
  says = "You have left and right the wrong way round: the file gives right, up, left, down.",
  apply = swapping_edges{left = "right", right = "left"},
}

M.no_edge_after_crash = {
  says = "You skip the edges after a crash, but a Rick can crash and go through in one step.",
  apply = tweak.narrowing("edge", function(rick, _, edge) return not shared.just_had(rick, "crash") and edge(rick) end),
}

M.home_neighbours = {
  says = "You follow the edges of a Rick's home board; follow those of the board he is in now.",
  apply = function(w)
    change_while_crossing(w, "real_neighbour", function(rick, edge) return rick.board, edge, rick.home[edge] end)
  end,
}

M.old_boards_portal = {
  says = "You put a Rick at the portal position of the board he left; use that of the board he enters.",
  apply = function(w)
    change_while_crossing(w, "real_portal", function(rick, edge)
      return rick.board[edge], "portal", rick.board.portal
    end)
  end,
}

return M
