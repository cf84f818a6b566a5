test("a rewind replays the past under the rules of now", function()
  local w, fresh = quiet("birds"), quiet("birds")
  w:run()
  w.rules.gravity, fresh.rules.gravity = 0.05, 0.05
  w:seek(100)
  same(w.bird.dy, -6.5)
  w:seek(374)
  same(w.outcome, "birds")
  w:reset()
  w:run()
  fresh:run()
  same(w:transcript(), fresh:transcript())
  fails("has not been run", w.seek, w, 5000)
end)

test("a rewind says when it undoes edits, and a later body is an error", function()
  local w = quiet("birds")
  w:step(10)
  local late = w:add_pig{ x = 5, y = 5, radius = 1 }
  w:step(10)
  w:rewind(10)
  same(take_output(), "")
  w:rewind()
  same(take_output(), "note: going back to time 9 undid the edits made after it\n")
  fails("this pig does not exist at time 9", function() return late.x end)
  w:seek(15)
  same(late.x, 5)
  w:seek(5)
  w:add_pig{ x = 6, y = 6, radius = 1 }
  fails("does not exist", function() return late.x end)
end)

test("forks are independent, and compare finds where they part", function()
  local w = quiet("birds")
  w.data.best = w.birds[1]
  w:step(20)
  local v = w:fork()
  same(v.quiet, true)
  same(v.data.best, v.birds[1])
  v.rules.deflect = function(bird) bird.dx, bird.dy = -bird.dy, bird.dx end
  w:run()
  v:run()
  local result = sim.compare(w, v)
  same(result.same, false)
  same(result.time, 38)
  holds(tostring(result), "The runs first differ at time 38:")
  fails("belongs to another world", function() v.data.best = w.birds[1] end)
end)

test("random numbers in rules are rewound with the world", function()
  local w = quiet("asteroids")
  w:seed(7)
  w.on.step = function() w.data[w.time] = math.random(1000000) end
  w:step(5)
  local drawn = table.concat(w.data, " ")
  math.random()
  w:seek(2)
  same(#w.data, 2)
  w:step(3)
  same(table.concat(w.data, " "), drawn)
  w:reset()
  w:seed(8)
  w:step(5)
  same(table.concat(w.data, " ") == drawn, false)
end)

test("data is copied in, read live, and works with the table library", function()
  local w, given = quiet("birds"), { { n = 3 }, { n = 1 }, { n = 2 } }
  w.data.list = given
  given[1].n = 99
  local list, three = w.data.list, w.data.list[1]
  same(list, w.data.list)
  table.sort(list, function(a, b) return a.n < b.n end)
  table.insert(list, 1, { n = 0 })
  three.n = 4
  same(w.data.list[4].n, 4)
  same(table.remove(list, 2).n, 1)
  list[1], list[2] = list[2], list[1]
  same(list[1].n .. list[2].n .. list[3].n, "204")
  for key in pairs(list) do list[key] = nil end
  same(next(w.data.list), nil)
  w.birds[1].data, w.birds[2].data = { a = 1 }, { a = 2 }
  w.birds[1].data, w.birds[2].data = w.birds[2].data, w.birds[1].data
  same(w.birds[1].data.a .. w.birds[2].data.a, "21")
  fails("data.f: got function, want number, string, boolean, body or table", function() w.data.f = print end)
  given.again = given
  fails("nest more than 100 deep", function() w.data.loop = given end)
end)

test("a finished world goes on when an edit gives it something to do", function()
  local w = quiet("ricks")
  w:run()
  same(w.outcome, "time")
  w.rules.max_steps = 120
  same(w.done, false)
  same(w.outcome, nil)
  w:run()
  same(w.time, 120)
end)

test("a table is no key of data", function()
  local w = quiet("birds")
  for _, key in ipairs{ {}, w.data } do
    fails("got table as a key, want number, string, boolean or body", function() w.data[key] = 1 end)
  end
end)
