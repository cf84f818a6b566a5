-- Two planks form a "+" that the handout's vertex rule misses, and the overlap rule catches.

---@param x number
---@param y number
---@param width number
---@param height number
---@return Point[]
local function plank(x, y, width, height)
  return { { x, y }, { x + width, y }, { x + width, y + height }, { x, y + height } }
end

w = sim.asteroids.new{ max_steps = 6 }
w:add_asteroid{ name = "Beam", vertices = plank(250, 480, 500, 40) }
-- The post is so fast that its corners jump over the beam between two steps.
w:add_asteroid{ name = "Post", vertices = plank(480, 40, 40, 260), dy = 125 }

v = w:fork()
v.rules.collision = "overlap"

print("== The vertex rule: is a corner of one inside the other?")
w:run()
print("\n== The overlap rule: do they share any point?")
v:run()
v:why(v.events[1])
v:show{ height = 20 }
print(sim.compare(w, v))
