-- Invents small worlds of Ricks that are full of exact ties. It starts with wandering Ricks, runs them to
-- see where they go, and puts obstacles and other Ricks in their way.

local random = require "games.random"
local round = require("misreadings.tweak").round

local NAMES = {"attic", "bakery", "canyon", "desert"}
local LENGTHS = {5, 10, 10, 15, 20}

-- The value rules. A small field takes very many tries, so they are read from the world only once a draft.
local width, height, capture_factor

---@class Square
---@field board Board
---@field x number
---@field y number
---@field length number

---@class PlannedRick: Square the fields of a Rick who is yet to be added
---@field home Board
---@field dx number
---@field dy number

--- The Ricks are added last, since a rival may come anywhere in their order.
---@class Plan
---@field w RicksWorld with the boards
---@field ricks PlannedRick[]
---@field preview fun(w: RicksWorld, time: integer): RicksWorld?

---@return number x, number y
local function somewhere()
  return random.multiple(10, width / 10, width * 0.9), random.multiple(10, height / 10, height * 0.9)
end

--- Reports whether a square is inside its board, and off the edges.
---@param x number
---@param y number
---@param length number
---@return boolean
local function inside(x, y, length)
  return x > 0 and y > 0 and width - x - length > 0 and height - y - length > 0
end

--- Reports whether two squares share a point.
---@param a Square
---@param x number
---@param y number
---@param length number
---@return boolean
local function touch(a, x, y, length)
  return a.x <= x + length and x <= a.x + a.length and a.y <= y + length and y <= a.y + a.length
end

---@param square Square
---@return boolean
local function on_obstacle(square)
  for _, point in ipairs(square.board.obstacles) do
    if touch(square, point.x, point.y, 0) then return true end
  end
  return false
end

---@param w RicksWorld
local function add_boards(w)
  local names = {unpack(NAMES, 1, random.pick{3, 3, 4})}
  for _, name in ipairs(names) do
    local board = {name = name, gravity = random.pick{1, 1, 2, 2, 3}}
    board.portal = {somewhere()}
    for _, edge in ipairs{"right", "up", "left", "down"} do board[edge] = random.pick(names) end
    w:add_board(board)
  end
end

---@param plan Plan
---@param board Board
---@return boolean
local function has_native(plan, board)
  for _, rick in ipairs(plan.ricks) do
    if rick.home == board then return true end
  end
  return false
end

--- Returns the place, length and speed of a Rick who is fast, slow, or exactly at the limit after a clash or crash.
---@return number x, number y, number length, number dx, number dy
local function any_rick()
  local x, y = somewhere()
  local length = random.pick(LENGTHS)
  local limit = capture_factor * length
  local dx = random.multiple(1, limit / 2, limit + 25)
  local dy = random.multiple(1, limit / 2, limit + 25)
  local choice = random.between(1, 8)
  if choice == 1 then -- halving leaves a 3-4-5 triangle
    dx = 6 * (limit / 5)
    dy = random.pick{8, 4} * (limit / 5)
  elseif choice <= 3 then
    dx = random.multiple(10, limit, limit + 30)
    dy = random.multiple(10, 10, limit + 20)
  elseif choice == 4 then
    dx = dx + 0.5
  end
  return x, y, length, random.signed(dx), random.signed(dy)
end

--- Returns where a Rick must start, along one axis, to be at goal after some steps. Truncating rounds each stride down.
---@param goal number
---@param stride number
---@param steps integer
---@return number
local function start_for(goal, stride, steps)
  return goal - steps * math.floor(stride)
end

---@param plan Plan
---@param home Board
local function add_wanderer(plan, home)
  local x, y, length, dx, dy = any_rick()
  local choice = random.between(1, 4)
  if choice == 1 then -- he reaches a corner
    x = dx > 0 and width - length + 2 or -2
    y = dy > 0 and height - length + 2 or -2
  elseif choice == 2 then -- he touches an edge exactly
    x = dx > 0 and width - length or 0
  end
  local steps = choice <= 2 and random.between(3, 8) or 0
  x, y = start_for(x, dx / home.gravity, steps), start_for(y, dy / home.gravity, steps)
  table.insert(plan.ricks, {home = home, board = home, x = x, y = y, length = length, dx = dx, dy = dy})
end

--- Runs the plan so far. Returns where the free Ricks are at a time, and where any left a board until then.
---@param plan Plan
---@param time integer
---@return Square[] free, Square[] leaving
local function places_at(plan, time)
  local start = plan.w:fork()
  for _, rick in ipairs(plan.ricks) do
    start:add_rick{home = rick.home.name, x = rick.x, y = rick.y, length = rick.length, dx = rick.dx, dy = rick.dy}
  end
  local free, leaving = {}, {}
  local run = plan.preview(start, time)
  if not run then return free, leaving end

  local function note(list, rick, board, at)
    local square = {board = plan.w:board(board.name), x = round(at.x), y = round(at.y), length = rick.length}
    if square.board then table.insert(list, square) end -- a rules file may have added the board
  end
  for _, rick in ipairs(run.ricks) do
    if rick.state == "free" then note(free, rick, rick.board, rick) end
  end
  for _, event in ipairs(run.events) do
    if event.kind == "portal" and event.from then note(leaving, event.rick, event.from, event) end
  end
  return free, leaving
end

--- Returns where some Rick is at a time, in a board that has no Rick of its own.
---@param plan Plan
---@param time integer
---@return Square?
local function any_visitor(plan, time)
  local free = places_at(plan, time)
  random.shuffle(free)
  for _, square in ipairs(free) do
    if not has_native(plan, square.board) then return square end
  end
end

--- Adds a Rick who touches or overlaps a visitor to his home at a time.
---@param plan Plan
---@param time integer
local function add_rival(plan, time)
  local visitor = any_visitor(plan, time)
  if not visitor then return end
  local home = visitor.board
  local gravity = home.gravity
  for _ = 1, 20 do
    local _, _, length, dx, dy = any_rick()
    local offsets = {visitor.length, -length, visitor.length - 2, 2 - length, 2, -2}
    local x = start_for(visitor.x + random.pick(offsets), dx / gravity, time)
    local y = start_for(visitor.y + random.pick(offsets), dy / gravity, time)
    if inside(x, y, length) then
      local rick = {home = home, board = home, x = x, y = y, length = length, dx = dx, dy = dy}
      table.insert(plan.ricks, random.between(1, #plan.ricks + 1), rick)
      return
    end
  end
end

--- Puts one or two obstacles on the border of a Rick's square, or in it.
---@param plan Plan
---@param time integer
local function add_obstacles(plan, time)
  local free, leaving = places_at(plan, time)
  local targets = #leaving > 0 and random.one_in(3) and leaving or free
  if #targets == 0 then return end
  local target = random.pick(targets)
  local offsets = {0, target.length, target.length - 1, 1, 3}
  for _ = 1, random.pick{1, 1, 1, 2} do
    local x = target.x + random.pick(offsets)
    local y = target.y + random.pick(offsets)
    if inside(x, y, 0) and not on_obstacle{board = target.board, x = x, y = y, length = 0} then
      table.insert(target.board.obstacles, {x, y})
    end
  end
end

--- Adds the Ricks, and reports whether each starts inside his board, clear of its obstacles and of every other Rick.
---@param plan Plan
---@return boolean
local function add_ricks(plan)
  for _, rick in ipairs(plan.ricks) do
    if not inside(rick.x, rick.y, rick.length) or on_obstacle(rick) then return false end
    for _, other in ipairs(plan.w.ricks) do
      if touch(rick, other.x, other.y, other.length) then return false end
    end
    plan.w:add_rick(rick)
  end
  return true
end

---@param w RicksWorld
---@param preview fun(w: RicksWorld, time: integer): RicksWorld?
---@return boolean usable
return function(w, preview)
  width, height, capture_factor = w.rules.width, w.rules.height, w.rules.capture_factor
  local plan = {w = w, ricks = {}, preview = preview}
  add_boards(w)
  for i = 1, random.between(1, 2) do add_wanderer(plan, w.boards[i]) end
  local time = random.between(6, 30)
  for _ = 1, random.between(1, 3) do
    if random.one_in(3) then time = random.between(6, 30) end
    add_rival(plan, time)
  end
  for _ = 1, random.between(1, 3) do add_obstacles(plan, random.between(2, 50)) end
  for _, board in ipairs(w.boards) do
    if not has_native(plan, board) and random.one_in(3) then add_wanderer(plan, board) end
  end
  return add_ricks(plan)
end
