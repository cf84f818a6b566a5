-- Written by :save. Run it with simrepl -i to go on from here.
w = sim.birds.sample()
w:run_until("pop")
w:rewind(20)
w.rules.gravity = 0.02
bounces = 0
w.rules.deflect = function(bird)
  bounces = bounces + 1
  bird.dx, bird.dy = -bird.dy, bird.dx
end
_ = w:add_pig{name = "Café \"Ω\"", x = 640, y = 300, radius = 25, data = {points = 3}}
w.data.score = {total = 0, by = {}}
w.on.pop = function(e, w) w.data.score.total = w.data.score.total + math.random(10) end
w:step(30)
v = w:fork()
v.wording = sim.birds.wordings.course
w:run()
v:step(10)
