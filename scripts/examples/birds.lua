-- Builds a world of Birds by hand and runs it: a row of pigs, and a bird for each end.

w = sim.birds.new()
for i, name in ipairs{ "Truffle", "Hamlet", "Rasher" } do
  w:add_pig{ name = name, x = 200 + 150 * i, y = 500, radius = 30 }
end
w:add_bird{ name = "Swift", x = 50, y = 500, radius = 15, dx = 20, dy = 0 }
w:add_bird{ name = "Lark", x = 950, y = 800, radius = 15, speed = 12, angle = -135 }

w:run()
print("Winner: the " .. w.outcome)
