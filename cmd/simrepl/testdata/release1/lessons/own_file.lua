-- Written by :save. Run it with simrepl -i to go on from here.
local saved_folder = arg and arg[0] and arg[0]:match("^.*[/\\]") or ""
local saved_answers, saved_ask = {}, sim.ask
sim.ask = function(prompt) return table.remove(saved_answers, 1) or saved_ask(prompt) end
w = sim.birds.sample()
walls = sim.read((saved_folder .. "walls.txt"), {"name", "strength", "x", "y"})
saved_answers = {"Lark"}
name = sim.ask("Bird => ")
w = sim.birds.new{min_speed = 2}
_ = w:add_bird{name = name, x = 100, y = 640, radius = 10, dx = 10, dy = -2}
for _, wall in ipairs(walls) do w:add_pig{name = wall.name, x = wall.x, y = wall.y, radius = wall.strength} end
w:step(25)
