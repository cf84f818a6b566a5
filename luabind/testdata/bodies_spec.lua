test("a world built by hand prints the handout's text", function()
  local w = sim.birds.new()
  w:add_pig{ name = "Bacon", x = 200, y = 100, radius = 20 }
  w:add_bird{ name = "Jay", x = 100, y = 100, radius = 10, dx = 10, dy = 0 }
  same(select("#", w:run()), 0)
  same(take_output(), [[
Num birds 1:
Jay (100.0,100.0)
....
Num pigs 1:
Bacon (200.0,100.0)
....
Time 0: Jay starts at (100.0,100.0)
Time 7: Jay at (170.0,100.0) pops Bacon
Time 7: Jay at (170.0,100.0) has (dx,dy) = (5.0,0.0)
Time 7: Jay at location (170.0,100.0) with speed 5.0 stops
Time 7: All pigs are popped. The birds win!
]])
  same(w.outcome, "birds")
  same(w.done, true)
  same(w.birds[1].state, "stopped")
end)

test("bodies are the same value however they are reached", function()
  local w = quiet("birds")
  same(w.bird, nil)
  w:step()
  local seen = { [w.birds[1]] = true }
  same(w.bird, w:find("Kestrel"))
  same(seen[w.events[1].bird], true)
  same(w.bird.world, w)
  same(w:find("Nobody"), nil)
  same("hello " .. w.bird, "hello Kestrel")
end)

test("a world points to the right name for a command's", function()
  local w = quiet("birds")
  fails("did you mean w:rewind(n)?", function() w:back(2) end)
  fails("did you mean sim.view(w)?", function() w:view() end)
  fails("did you mean sim.compare(w, v)?", function() w:compare(w) end)
end)

test("lists work with the table library and never shift", function()
  local w = quiet("birds")
  w.pigs[2]:remove()
  same(#w.pigs, 5)
  same(w.pigs[2].state, "removed")
  same(w.pigs[6], nil)
  fails("write for _, item in ipairs(...) do", function() for pig in w.pigs do print(pig) end end)
  same(select("#", unpack(w.pigs)), 5)
  local names = {}
  for i, pig in pairs(w.pigs) do names[i] = pig.name end
  same(table.concat(names, " "), "Truffle Hamlet Rasher Porridge Trotter")
  fails("w.pigs is read-only (use w:add_pig and pig:remove()", table.remove, w.pigs, 1)
  fails('w.pigs is a list and has no field "Hamlet"', function() return w.pigs.Hamlet end)
end)

test("fields are checked", function()
  local w = quiet("birds")
  local bird = w.birds[1]
  fails('bird has no field "raduis" (did you mean radius?)', function() return bird.raduis end)
  fails("values of your own go in data", function() bird.mass = 3 end)
  fails("bird.x: got NaN, want a number", function() bird.x = 0 / 0 end)
  fails("bird.dx: got infinity", function() bird.dx = 1 / 0 end)
  fails("bird.y: 1e+16 is past the limit", function() bird.y = 1e16 end)
  fails("bird.radius: got 0, want a positive number", function() bird.radius = 0 end)
  fails("bird.x: got string, want number", function() bird.x = "5" end)
  fails("bird.x: got nil, want number", function() bird.x = nil end)
  fails("bird.state is read-only", function() bird.state = "flying" end)
  fails("(did you mean w.rules.gravity?)", function() w.gravity = 1 end)
  fails("this is a world of birds", function() return w.ricks end)
  same(bird.x, 80)
end)

test("arguments are checked", function()
  local w = quiet("birds")
  fails("add_pig: radius: got string, want number", w.add_pig, w, { x = 1, y = 2, radius = "big" })
  fails("add_pig: radius is missing", w.add_pig, w, { x = 1, y = 2 })
  fails('has no field "raduis" (did you mean radius?)', w.add_pig, w, { x = 1, y = 2, raduis = 3 })
  fails("add_pig: every value needs a name", w.add_pig, w, { "Porky", 1, 2, 3 })
  fails("add_pig: fields: got nil, want table", w.add_pig, w)
  fails("step: call it on a world with a colon, as in w:step(...)", w.step, 5)
  fails("step: n: got 1.5, want whole number", w.step, w, 1.5)
  fails("step: n: got -1, want 0 or more", w.step, w, -1)
  fails("run: got 1 argument, want 0 at most", w.run, w, 10)
  fails("(call it with a dot: sim.birds.sample)", function() sim.birds:sample() end)
  fails("load: pigs_file: got nil, want string", sim.birds.load, "birds.txt")
  fails("pop: pig: got bird, want pig", w.birds[1].pop, w.birds[1], w.birds[2])
  fails('birds has no event "popp" (did you mean pop?)', w.run_until, w, "popp")
  same(#w.pigs, 5)
end)

test("speed and angle are writable", function()
  local bird = quiet("birds"):add_bird{ x = 1, y = 2, radius = 1, speed = 10, angle = 90 }
  same(bird.dx, 0)
  same(bird.dy, 10)
  bird.dx, bird.dy = 3, 4
  bird.speed = 10
  same(bird.dx .. " " .. bird.dy, "6 8")
  bird.angle = -180
  same(bird.dx, -10)
  same(bird.start.y, 2)
end)

test("a Rickverse can be built in any order", function()
  local w = sim.ricks.new{ max_steps = 3 }
  w.quiet = true
  local rick = w:add_rick{ home = "EARTH", x = 980, y = 500, length = 5, dx = 20, dy = 0 }
  local earth = w:add_board{ name = "Earth", portal = { 50, 60 }, right = "moon" }
  same(earth.left, earth)
  fails('the right edge of board Earth: there is no board "moon"', w.step, w)
  same(w.time, 0)
  local moon = w:add_board{ name = "Moon", gravity = 0.5, portal = { x = 10, y = 20 } }
  w:run()
  same(rick.name, "Earth")
  same(rick.board, moon)
  same(rick.x, 90)
  same(w:board("MOON"), moon)
  fails("board Moon is in use", moon.remove, moon)
  fails('board "Earth" has a Rick already', w.add_rick, w, { home = earth, x = 1, y = 1, length = 1 })
end)

test("points keep their numbers and write through", function()
  local board = quiet("ricks").boards[1]
  local old = board.portal
  board.portal = { 1, 2 }
  same(old.x, 150)
  board.portal.y = 7
  same(board.portal.y, 7)
  table.insert(board.obstacles, { 5, 6 })
  board.obstacles[1].x = 9
  same(#board.obstacles, 3)
  same(board.obstacles[1].x + board.obstacles[3].y, 15)
  fails("board.portal has changed since it was read", function() old.x = 3 end)
  fails("board.portal: y: got nil, want number", function() board.portal = { 1 } end)
  fails("board.obstacles: point 1: got number, want point", function() board.obstacles = { 1, 2 } end)
end)

test("obstacles added to a fork are its own", function()
  local w = quiet("ricks")
  for x = 1, 3 do table.insert(w.boards[1].obstacles, { x, 0 }) end
  local v = w:fork()
  table.insert(w.boards[1].obstacles, { 10, 0 })
  table.insert(v.boards[1].obstacles, { 20, 0 })
  same(w.boards[1].obstacles[6].x, 10)
  same(v.boards[1].obstacles[6].x, 20)
end)

test("asteroids move, contain and collide", function()
  local w = sim.asteroids.new()
  local a = w:add_asteroid{ vertices = { { 0, 0 }, { 2, 0 }, { 2, 2 }, { 0, 2 } } }
  local b = w:add_asteroid{ vertices = a.vertices, x = 11, y = 1 }
  same(a:contains(2, 1), true)
  same(a:collides(b), false)
  b:move(-8, 0)
  same(a:collides(b), true)
  same(b.vertices[1].x, 2)
  b.x = 0.1
  same(b.x, 0.1)
  fails("add_asteroid: vertices:", w.add_asteroid, w, { vertices = { { 0, 0 }, { 1, 1 }, { 2, 2 } } })
  fails("move: dy: got nil, want number", a.move, a, 1)
end)

test("saved files load again, and sim.read reads a script's own columns", function()
  local w = quiet("ricks")
  w:save("boards.txt", "ricks.txt")
  local v = sim.ricks.load("boards.txt", "ricks.txt")
  v.quiet = true
  w:run()
  v:run()
  same(v:transcript(), w:transcript())
  fails("a ricks file starts every Rick at home", w.save, w, "b2.txt", "r2.txt")
  same(io.open("b2.txt"), nil)
  fails("named twice", w.save, w, "one.txt", "one.txt")
  same(sim.read("ricks.txt", { "name", "a", "b", "size", "c", "d" })[2].size, 12)
  fails("ricks.txt:1:", sim.read, "ricks.txt", { "name", "a" })
  fails("swapped", sim.ricks.load, "ricks.txt", "boards.txt")
end)

test("sim.ask echoes the answer", function()
  same(sim.ask("Name => "), "first answer")
  same(take_output(), "Name => first answer\n")
  fails('the input ended before an answer to "More?"', sim.ask, "More? ")
  same(sim.ask("More? ", "no"), "no")
end)

test("a list of points writes back, unless the field has changed since it was read", function()
  local board = quiet("ricks").boards[1]
  board.obstacles = { { 1, 2 }, { 3, 4 } }
  local list = board.obstacles
  list[2].x = 9
  table.sort(list, function(a, b) return a.x > b.x end)
  same(board.obstacles[1].x, 9)
  fails("point 2: y: got nil, want number", function() board.obstacles = { { 1, 2 }, { 3 } } end)
  board.obstacles = {}
  fails("board.obstacles has changed since it was read", function() list[1] = { 5, 6 } end)
end)
