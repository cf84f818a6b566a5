-- Invents small worlds of Birds that are full of exact ties. For each bird it chooses a moment of its
-- flight and the pigs that it meets then, and works back to where the bird must start.

local random = require "games.random"
local round = require("misreadings.tweak").round

local BIRD_NAMES = {"Robin", "Swift", "Magpie", "Finch"}
local PIG_NAMES = {"Bacon", "Clover", "Dumpling", "Pickle", "Mabel", "Otis", "Waffle", "Hazel", "Snout"}
local LEGS = {{3, 4}, {4, 3}} -- of a right triangle with the hypotenuse 5

---@class Circle the fields of a bird or pig that is yet to be added
---@field name string?
---@field x number
---@field y number
---@field radius number
---@field dx number?
---@field dy number?

---@param x number
---@param y number
---@return number
local function length(x, y)
  return math.sqrt(x * x + y * y)
end

---@param circle Circle
---@param others (Circle|Bird|Pig)[]
---@return boolean
local function clear_of(circle, others)
  for _, other in ipairs(others) do
    if length(circle.x - other.x, circle.y - other.y) <= circle.radius + other.radius + 1 then return false end
  end
  return true
end

--- Reports whether a circle is inside the field, and apart from every body so far.
---@param w BirdsWorld
---@param circle Circle
---@return boolean
local function fits(w, circle)
  local to_edge = math.min(circle.x, circle.y, w.rules.width - circle.x, w.rules.height - circle.y)
  return to_edge > circle.radius and clear_of(circle, w.birds) and clear_of(circle, w.pigs)
end

---@param w BirdsWorld
---@return Circle
local function somewhere(w)
  return {x = random.multiple(10, 0, w.rules.width), y = random.multiple(10, 0, w.rules.height), radius = 30}
end

--- Returns a fast, slow or exactly critical velocity, in halves so that sums are exact.
---@param w BirdsWorld
---@return number dx, number dy
local function velocity(w)
  local limit = w.rules.min_speed
  local factor = math.abs(w.rules.pop_dx_factor)
  local dx = random.multiple(1, 1, limit + 7)
  local dy = random.multiple(1, 0, limit + 4)
  local choice = random.between(1, 10)
  if choice == 1 then -- exactly the minimum speed
    dx = random.pick{limit, 0}
    dy = limit - dx
  elseif choice == 2 and factor > 0 then -- exactly that after a pop
    dx, dy = limit / factor, 0
  elseif choice == 3 or choice == 4 then -- a pop stops it
    dx = random.multiple(1, limit, limit + 3)
    dy = random.multiple(1, limit / 2, limit * 0.7)
  elseif choice == 5 or choice == 6 then
    dx = dx + 0.5
    dy = dy + random.pick{0, 0.5}
  end
  return random.signed(dx), random.signed(dy)
end

--- Moves a bird until its rim is so far past an edge that it is heading for.
---@param w BirdsWorld
---@param bird Circle
---@param past number
local function put_at_edge(w, bird, past)
  local inset = bird.radius - past
  if bird.dx == 0 or bird.dy ~= 0 and random.one_in(2) then
    bird.y = bird.dy > 0 and w.rules.height - inset or inset
  else
    bird.x = bird.dx > 0 and w.rules.width - inset or inset
  end
end

--- Returns pigs ahead of a bird whose distance from it is exactly the sum of the radii.
---@param w BirdsWorld
---@param bird Circle
---@param most integer
---@return Circle[]
local function touching_pigs(w, bird, most)
  local radius = random.multiple(5, 25, 45)
  local fifth = (bird.radius + radius) / 5
  local pigs = {}
  for _ = 1, 12 do
    local legs = random.pick(LEGS)
    local x = random.signed(legs[1]) * fifth
    local y = random.signed(legs[2]) * fifth
    if #pigs < most and length(x + bird.dx, y + bird.dy) > length(x, y) then
      local pig = {x = bird.x + x, y = bird.y + y, radius = radius}
      if fits(w, pig) and clear_of(pig, pigs) then pigs[#pigs + 1] = pig end
    end
  end
  return pigs
end

--- Chooses what happens to a bird at its present place, and returns the pigs that this takes.
---@param w BirdsWorld
---@param bird Circle
---@return Circle[]
local function set_scene(w, bird)
  local choice = random.between(1, 9)
  if choice == 1 then -- it touches an edge exactly
    put_at_edge(w, bird, 0)
    return {}
  elseif choice <= 3 then -- it pops a pig as it leaves
    put_at_edge(w, bird, 1)
    return touching_pigs(w, bird, 1)
  elseif choice == 4 then
    return touching_pigs(w, bird, 2)
  elseif choice == 5 then -- it meets a pig head on
    return {{x = bird.x, y = bird.y, radius = random.multiple(5, 25, 45)}}
  end
  return touching_pigs(w, bird, 1)
end

---@param bird Circle
---@param steps integer
---@param gravity number
local function fly_backwards(bird, steps, gravity)
  for _ = 1, steps do
    bird.x, bird.y = bird.x - bird.dx, bird.y - bird.dy
    bird.dy = bird.dy + gravity
  end
  bird.y = round(bird.y * 1000) / 1000
  bird.dy = round(bird.dy * 1000) / 1000
end

---@param w BirdsWorld
---@param pig Circle
local function add_pig(w, pig)
  pig.name = PIG_NAMES[#w.pigs + 1]
  w:add_pig(pig)
end

--- Adds a bird and the pigs that it meets, and reports whether there was room for them.
---@param w BirdsWorld
---@return boolean
local function add_flight(w)
  local bird = somewhere(w)
  bird.name = BIRD_NAMES[#w.birds + 1]
  bird.radius = random.multiple(5, 10, 25)
  bird.dx, bird.dy = velocity(w)
  local pigs = set_scene(w, bird)
  fly_backwards(bird, random.between(10, 40), w.rules.gravity)

  if not fits(w, bird) or not clear_of(bird, pigs) then return false end
  for _, pig in ipairs(pigs) do
    if not fits(w, pig) then return false end
  end
  w:add_bird(bird)
  for _, pig in ipairs(pigs) do add_pig(w, pig) end
  return true
end

---@param w BirdsWorld
---@return boolean usable
return function(w)
  if math.min(w.rules.width, w.rules.height) <= 50 then return false end -- no pig fits
  for _ = 1, random.between(2, 4) do
    for _ = 1, 20 do
      if add_flight(w) then break end
    end
  end
  local bystander = somewhere(w)
  if random.one_in(3) and fits(w, bystander) then add_pig(w, bystander) end
  return #w.birds > 0 and #w.pigs > 0
end
