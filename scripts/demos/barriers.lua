-- The Fall 2016 edition of Birds, where heavy birds break barriers, written on the public API.
-- It asks for the bird, pig and barrier files. Press Enter at the first question for a sample.

---@class Barrier
---@field name string
---@field strength number
---@field x number
---@field y number
---@field radius number

---@param what string
---@param default? string
---@return string path
local function ask(what, default)
  local path = sim.ask("Enter the name of the " .. what .. " file => ", default)
  print(path) -- the course's programs repeat each answer
  return path
end

local birds, pigs, barriers
local bird_file, pig_file, barrier_file = ...
bird_file = bird_file or ask("bird", "")
if bird_file ~= "" then
  pig_file = pig_file or ask("pig")
  barrier_file = barrier_file or ask("barrier")
  birds = sim.read(bird_file, { "name", "mass", "x", "y", "radius", "dx", "dy" })
  pigs = sim.read(pig_file, { "name", "x", "y", "radius" })
  barriers = sim.read(barrier_file, { "name", "strength", "x", "y", "radius" })
else
  birds = {
    { name = "Wren", mass = 1, x = 80, y = 300, radius = 14, dx = 8, dy = 2 },
    { name = "Heron", mass = 6, x = 80, y = 480, radius = 24, dx = 9, dy = -2 },
    { name = "Kestrel", mass = 3, x = 80, y = 200, radius = 20, dx = 9, dy = 4.5 },
  }
  pigs = { { name = "Truffle", x = 700, y = 510, radius = 32 }, { name = "Hamlet", x = 860, y = 680, radius = 28 } }
  barriers = { { name = "Haystack", strength = 300, x = 460, y = 395, radius = 50 } }
end

w = sim.birds.new()
for _, b in ipairs(birds) do
  w:add_bird{ name = b.name, x = b.x, y = b.y, radius = b.radius, dx = b.dx, dy = b.dy, data = { mass = b.mass } }
end
for _, pig in ipairs(pigs) do w:add_pig(pig) end
w.data.barriers = barriers -- in data, so that a rewind rebuilds them

-- Rules ------------------------------------------------------------------------------------------

---@param bird Bird
---@param barrier Barrier
---@return boolean
local function touches(bird, barrier)
  local across, up = bird.x - barrier.x, bird.y - barrier.y
  return math.sqrt(across * across + up * up) <= bird.radius + barrier.radius
end

w.rules.too_slow = function(bird) return bird.speed < bird.world.rules.min_speed end

w.rules.strike = function(bird)
  sim.birds.rules.strike(bird) -- the pigs come first
  local world = bird.world
  for _, barrier in ipairs(world.data.barriers) do
    if barrier.strength > 0 and touches(bird, barrier) then
      barrier.strength = math.max(0, barrier.strength - bird.data.mass * (bird.dx * bird.dx + bird.dy * bird.dy))
      bird.dx, bird.dy = 0, 0
      local event = { kind = "hit", bird = bird, barrier = barrier.name, x = bird.x, y = bird.y }
      event.strength = barrier.strength
      world:emit(event)
      if barrier.strength == 0 then
        event.kind = "crumble"
        world:emit(event)
      end
      return
    end
  end
end

-- Wording and picture ----------------------------------------------------------------------------

---@param plural string
---@param list {name: string, x: number, y: number}[]
---@return string
local function roster(plural, list)
  local lines = { "", ("There are %d %s:"):format(#list, plural) }
  for _, item in ipairs(list) do lines[#lines + 1] = ("    %s: (%.1f,%.1f)"):format(item.name, item.x, item.y) end
  return table.concat(lines, "\n") .. "\n"
end

local at = "Time {time}: {bird} at ({x},{y}) "
w.wording = {
  roster = function(e)
    return roster("birds", e.world.birds) .. roster("pigs", e.world.pigs) .. roster("barriers", e.world.data.barriers)
  end,
  pop = at .. "pops {pig}\n" .. at .. "has (dx, dy) = ({dx},{dy})",
  hit = at .. "hits {barrier}, Strength {strength}",
  crumble = "Time {time}: {barrier} crumbles\n" .. at .. "has (dx, dy) = (0.0,0.0)",
  stop = at .. "with speed {speed} stops",
  leave = at .. "has left the game",
}

w.on.draw = function(canvas, world)
  for _, b in ipairs(world.data.barriers) do
    local standing = b.strength > 0
    local label = standing and ("%s %.0f"):format(b.name, b.strength) or b.name
    canvas:circle{ x = b.x, y = b.y, radius = b.radius, color = "gray", fill = standing, label = label }
  end
end

w:run()
