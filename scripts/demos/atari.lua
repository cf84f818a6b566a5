-- Asteroids as in the arcade: they wrap around the edges, bounce, and split when they are big.

local SMALLEST = 30 -- a rock of this radius or less no longer splits

---Adds a rock whose corners lie on a circle, which keeps it convex.
---@param world AsteroidsWorld
---@param fields {name: string, x: number, y: number, dx: number, dy: number}
---@param radius number
local function add_rock(world, fields, radius)
  local corners = math.random(5, 8)
  local vertices = {}
  for i = 1, corners do
    local turn = 2 * math.pi * (i + 0.6 * math.random()) / corners
    vertices[i] = { math.floor(radius * math.cos(turn) * 64) / 64, math.floor(radius * math.sin(turn) * 64) / 64 }
  end
  fields.vertices = vertices
  fields.data = { radius = radius }
  world:add_asteroid(fields)
end

---Replaces a rock by two that fly apart, across the direction of the blow.
---@param rock Asteroid
---@param nx number
---@param ny number
local function split(rock, nx, ny)
  local radius = 0.6 * rock.data.radius
  for half, side in ipairs{ 1, -1 } do
    add_rock(rock.world, {
      name = rock.name .. half,
      x = rock.x - side * ny * 1.3 * radius, y = rock.y + side * nx * 1.3 * radius,
      dx = rock.dx - side * ny, dy = rock.dy + side * nx,
    }, radius)
  end
  rock:remove()
  rock.world:emit{ kind = "split", rock = rock }
end

w = sim.asteroids.new{ stop_on_collision = false, max_steps = 600 }
add_rock(w, { name = "A", x = 200, y = 250, dx = 4, dy = 1.5 }, 80)
add_rock(w, { name = "B", x = 750, y = 350, dx = -2, dy = 0.5 }, 70)
add_rock(w, { name = "C", x = 300, y = 800, dx = -3, dy = -1 }, 60)
add_rock(w, { name = "D", x = 800, y = 750, dx = 1, dy = 4 }, 65)

w.rules.move = function(rock)
  local rules = rock.world.rules
  rock.x, rock.y = (rock.x + rock.dx) % rules.width, (rock.y + rock.dy) % rules.height
end

w.on.collide = function(e)
  local a, b = e.a, e.b
  local nx, ny = e.nx, e.ny
  local closing = (a.dx - b.dx) * nx + (a.dy - b.dy) * ny
  if closing <= 0 then return end
  -- Equal masses trade their speeds along the line between their centers.
  a.dx, a.dy = a.dx - closing * nx, a.dy - closing * ny
  b.dx, b.dy = b.dx + closing * nx, b.dy + closing * ny
  local bigger = a.data.radius >= b.data.radius and a or b
  if bigger.data.radius > SMALLEST then split(bigger, nx, ny) end
end

w.wording.collide = "Time {time}: {a} hits {b}"
w.wording.split = "Time {time}: {rock} splits in two"
w:run()
