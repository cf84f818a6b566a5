-- Makes the animation in the README: simrepl --overwrite scripts/examples/readme_gif.lua docs/demo.gif

w = sim.birds.new{ width = 1600, height = 800, gravity = 0.2, min_speed = 0 }
w.quiet = true

w:add_bird{ name = "Kestrel", x = 130, y = 280, radius = 30, dx = 10, dy = 13 }
w:add_bird{ name = "Puffin", x = 300, y = 110, radius = 34, dx = 12, dy = 9 }
w:add_bird{ name = "Wren", x = 110, y = 540, radius = 24, dx = 16, dy = 8.5 }

w:add_pig{ name = "Truffle", x = 1050, y = 590, radius = 42 }
w:add_pig{ name = "Hamlet", x = 1230, y = 230, radius = 48 }
w:add_pig{ name = "Rasher", x = 830, y = 290, radius = 38 }
w:add_pig{ name = "Trotter", x = 1440, y = 520, radius = 44 }

w.wording.pop = "{bird} pops {pig} at ({x},{y})"
w.wording.start = "{bird} takes off"
w.wording.leave = false

w.on.draw = function(canvas, world)
  canvas:text{ x = 1440, y = 750, text = world:count("pop") .. " of " .. #world.pigs .. " popped", color = "gray" }
end

w:run()
w:export(arg[1] or "demo.gif", { width = 880, title = "Birds, with w.rules.gravity = 0.2", speed = 50, every = 2 })
