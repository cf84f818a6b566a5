-- Rewind a run, switch on gravity and bouncing walls, and compare the two futures.

w = sim.birds.sample()
print("== The handout's rules, up to the first pop")
w:run_until("pop")
w:why()

v = w:fork()
v:rewind(20)
v.rules.gravity = 0.08
v.rules.max_flight = 400 -- a bouncing bird never leaves, so it has to tire

-- The walls turn a bird back, a little slower. Say bird.world rather than v, so that forks of v work too.
v.rules.move = function(bird)
  sim.birds.rules.move(bird)
  local rules = bird.world.rules
  local r = bird.radius
  local x = math.max(r, math.min(bird.x, rules.width - r))
  local y = math.max(r, math.min(bird.y, rules.height - r))
  if x ~= bird.x then bird.x, bird.dx = x, -0.9 * bird.dx end
  if y ~= bird.y then bird.y, bird.dy = y, -0.9 * bird.dy end
end
-- At the top of an arc every bird is slow, so only one near the floor may stop.
v.rules.too_slow = function(bird) return bird.y < 2 * bird.radius and sim.birds.rules.too_slow(bird) end

print("\n== The rest of that run")
w:run()
print("\n== From time " .. v.time .. " again, with gravity and walls")
v:run()
print()
print(sim.compare(w, v))
