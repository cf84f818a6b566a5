-- Written by :save. Run it with simrepl -i to go on from here.
w = sim.birds.sample()
w = sim.asteroids.sample()
w.rules.collision, w.rules.stop_on_collision = "overlap", false
w.rules.move = function(a) a.x, a.y = (a.x + a.dx) % 1000, (a.y + a.dy) % 1000 end
_ = w:add_asteroid{name = "Shard", vertices = {{0, 0}, {60, 10}, {20, 50}}, dx = 2.25, dy = 1}
w:step(150)
w.asteroids[2]:remove()
-- w:export("frame.svg")
w:step(50)
w:rewind(10)
