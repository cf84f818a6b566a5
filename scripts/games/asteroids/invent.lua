-- Invents small worlds of Asteroids: one or two pairs, on course to meet in the same step or to pass close by.

local random = require "games.random"

local NAMES = {"Agate", "Basalt", "Cobble", "Dolomite"}

-- The coordinates are even, so the middle of an edge is whole.
local SHAPES = {
  {{0, 0}, {60, 0}, {20, 50}},
  {{0, 0}, {80, 20}, {0, 40}},
  {{0, 0}, {50, 0}, {50, 50}, {0, 50}},
  {{0, 0}, {90, 0}, {60, 40}, {20, 40}},
  {{20, 0}, {60, 10}, {70, 50}, {30, 70}, {0, 30}},
  {{0, 0}, {100, 0}, {100, 4}, {0, 4}}, -- so thin that a vertex can pass through it in one step
}

---@class Rock the fields of an asteroid that is yet to be added
---@field name string?
---@field vertices {x: number, y: number}[]
---@field dx number
---@field dy number

--- Returns one of the shapes, turned and wound any way.
---@return Rock
local function any_rock()
  local shape = random.pick(SHAPES)
  local flip_x, flip_y = random.signed(1), random.signed(1)
  local turned = random.one_in(2)
  local skipped = random.between(0, 4)
  local vertices = {}
  for i = 1, #shape do
    local corner = shape[(skipped + i - 1) % #shape + 1]
    local x, y = corner[1] * flip_x, corner[2] * flip_y
    vertices[i] = turned and {x = y, y = x} or {x = x, y = y}
  end
  local unit = random.pick{1, 1, 0.5}
  return {vertices = vertices, dx = random.multiple(unit, -6, 6), dy = random.multiple(1, -6, 6)}
end

---@param rock Rock
---@param x number
---@param y number
local function shift(rock, x, y)
  for _, p in ipairs(rock.vertices) do p.x, p.y = p.x + x, p.y + y end
end

--- Returns two asteroids as they are when a vertex of one is at x, y, on an edge of the other or near it.
---@param x number
---@param y number
---@return Rock, Rock
local function meeting(x, y)
  local a, b = any_rock(), any_rock()
  local edge = random.between(1, #b.vertices)
  local from, to = b.vertices[edge], b.vertices[edge % #b.vertices + 1]
  local tip = random.pick(a.vertices)
  shift(a, x - tip.x, y - tip.y)
  shift(b, x - (from.x + to.x) / 2, y - (from.y + to.y) / 2)
  if random.one_in(2) then shift(b, random.between(-15, 15), random.between(-15, 15)) end
  return a, b
end

--- Reports whether an asteroid is inside the field, and apart from every other.
---@param w AsteroidsWorld
---@param asteroid Asteroid
---@return boolean
local function fits(w, asteroid)
  for _, p in ipairs(asteroid.vertices) do
    if math.min(p.x, p.y, w.rules.width - p.x, w.rules.height - p.y) <= 0 then return false end
  end
  for _, other in ipairs(w.asteroids) do
    if other ~= asteroid and asteroid:collides(other) then return false end
  end
  return true
end

---@param w AsteroidsWorld
---@return boolean usable
return function(w)
  local steps = random.between(5, 30)
  local rocks = {}
  for pair = 1, random.pick{1, 1, 2} do
    local along = pair == 1 and 0.375 or 0.625
    local x, y = w.rules.width * along, w.rules.height * along
    local a, b = meeting(random.multiple(10, x - 50, x + 50), random.multiple(10, y - 50, y + 50))
    table.insert(rocks, a)
    table.insert(rocks, b)
  end
  random.shuffle(rocks)

  w.rules.collision = "overlap" -- for fits; only the bodies are saved
  for i, rock in ipairs(rocks) do
    rock.name = NAMES[i]
    shift(rock, -steps * rock.dx, -steps * rock.dy)
    if not fits(w, w:add_asteroid(rock)) then return false end
  end
  return true
end
