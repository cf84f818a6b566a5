-- Search every launch angle with forks, to find the shot that pops the most pigs.

local field = sim.birds.sample()
for i = 2, #field.birds do field.birds[i]:remove() end
field.birds[1].speed = 24
field.rules.gravity = 0.15
field.quiet = true -- forks are quiet too

---@param degrees number
---@return BirdsWorld
local function aimed(degrees)
  local trial = field:fork()
  trial.birds[1].angle = degrees
  return trial
end

local best_angle, best_pops = 0, -1
local shots = {} -- by the number of pops
for tenths = -900, 900 do
  local trial = aimed(tenths / 10)
  trial:run()
  local pops = trial:count("pop")
  shots[pops] = (shots[pops] or 0) + 1
  if pops > best_pops then best_angle, best_pops = tenths / 10, pops end
end

for pops = 0, best_pops do print(("%4d angles pop %d"):format(shots[pops] or 0, pops)) end
print(("\nThe best shot is at %.1f degrees:"):format(best_angle))
w = aimed(best_angle)
w.quiet = false
w.wording.roster = false
w:run()
