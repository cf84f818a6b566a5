-- Builds a world of Asteroids by hand and runs it: a dart flies at a drifting square.

w = sim.asteroids.new()
w:add_asteroid{ name = "Dart", vertices = { { 100, 480 }, { 180, 500 }, { 100, 520 } }, dx = 6, dy = 0 }
w:add_asteroid{ name = "Crate", vertices = { { 600, 350 }, { 720, 350 }, { 720, 470 }, { 600, 470 } }, dy = 1 }

w:run_until("collide")
w:why(w.events[1])
