test("replacing every rule by a call of the built-in one changes nothing", function()
  for _, game in ipairs{ "birds", "ricks", "asteroids" } do
    local w, v, called = quiet(game), quiet(game), {}
    for name, builtin in pairs(sim[game].rules) do
      if type(builtin) == "function" then
        called[name] = false
        v.rules[name] = function(...)
          called[name] = true
          return builtin(...)
        end
      end
    end
    w:run()
    v:run()
    same(v:transcript(), w:transcript())
    same(sim.compare(w, v).same, true)
    for name in pairs(called) do same(called[name] and name, name) end
  end
end)

test("nil restores the handout's rule, and printing marks the changed ones", function()
  local w = quiet("birds")
  w.rules.gravity = 0.5
  w.rules.hits = function() return false end
  holds(tostring(w.rules), "* gravity = 0.5")
  holds(tostring(w.rules), "replaced at rules_spec.lua:24")
  w.rules.gravity, w.rules.hits = nil, nil
  same(w.rules.gravity, 0)
  same(w.rules.hits, sim.birds.rules.hits)
  same(tostring(w.rules):find("*", 1, true), nil)
end)

test("wrong rules are refused", function()
  local w = quiet("asteroids")
  fails('asteroids has no rule "max_step" (did you mean max_steps?)', function() w.rules.max_step = 1 end)
  fails("rule max_steps: got 1.5, want a whole number", function() w.rules.max_steps = 1.5 end)
  fails('collision: unknown value "overlaps" (did you mean overlap?)', function() w.rules.collision = "overlaps" end)
  fails("rule move: got number, want function", function() w.rules.move = 3 end)
  fails("rule width: got function, want number", function() w.rules.width = print end)
  fails("is read-only", function() sim.asteroids.rules.width = 5 end)
  fails("rule height", function() w.rules = { width = 5, height = -1 } end)
  same(w.rules.width, 1000)
end)

test("a failing rule names itself, its line and the time, and leaves the world whole", function()
  local w = sim.birds.sample()
  w:step(30)
  take_output()
  w.rules.deflect = function(bird)
    bird.data.touched, bird.x = true, 0
    return bird.nothing
  end
  local message = fails("rules_spec.lua:51: bird has no field", w.run, w)
  holds(message, "in rule deflect (rules_spec.lua:49) at time 38")
  holds(message, "the world is as it was at time 37")
  same(take_output(), "")
  same(w.bird.x, 80 + 37 * 9)
  same(w.bird.data.touched, nil)
  same(w.pigs[1].state, "alive")
  w.rules.deflect = nil
  w.rules.hits = function() return 1 end
  holds(fails("rule hits returned the wrong value: got number, want true or false", w.run, w), "at time 38")
  w.rules.hits = nil
  w:run()
  same(w.time, 374)
end)

test("a rule cannot move time or change another world", function()
  local w = quiet("birds")
  for _, method in ipairs{ "step", "rewind", "fork" } do
    w.on.step = function() w[method](w) end
    fails("cannot " .. method .. " a world from inside one of its rules or handlers", w.step, w)
  end
  w.on.step = nil
  w.rules.move = function() w.birds[1].x = 5 end
  local v = w:fork()
  fails("cannot change another world", v.step, v)
end)

test("a handler runs at the moment of its event, after the event's line", function()
  local w = sim.birds.sample()
  w.on.pop = function() error("replaced by the next") end
  w.on.pop = function(e, world)
    same(world, w)
    print("bye " .. e.pig)
    e.bird.dx = 0
    e.bird.dy = 0
  end
  w:run_until("pop")
  holds(take_output(), "(4.5,-6.5)\nbye Truffle\nTime 38: Kestrel at location (422.0,573.0) with speed 0.0 stops\n")
  same(w.events[2].dx, 4.5)
  same(w.events[1].pig, nil)
  fails('a pop event has no field "brid" (did you mean bird?)', function() return w.events[2].brid end)
  w.on.popped = print
  holds(take_output(), 'birds has no event "popped"')
end)

test("scripts emit events of their own", function()
  local w, heard = quiet("birds"), 0
  w.on.pop = function(e) w:emit{ kind = "cheer", text = "{plain}", pig = e.pig, volume = 2 } end
  w.on.cheer = function(e) heard = heard + e.volume end
  w:run_until("cheer")
  local cheer = w.events[#w.events]
  same(heard, 2)
  same(w:count("cheer"), 1)
  same(cheer.text, "{plain}")
  w.wording.cheer = "{time}: {pig} {volume} {volume:%d} {pig.radius:%.2f}"
  same(cheer.text, "38: Truffle 2.0 2 32.00")
  w:why()
  holds(take_output(), "emitted at rules_spec.lua:100 by handler on.pop")
  fails("emit: kind: got nil, want string", w.emit, w, { text = "x" })
end)

test("text is worded when it is read", function()
  local w = quiet("birds")
  w:run()
  w.wording.roster, w.wording.start, w.wording.stop, w.wording.leave = false, false, false, false
  w.wording.pop = function(e) return e.time < 100 and e.pig.name end
  local finish = w.wording.finish
  w.wording.finish = function(e) return finish(e):upper() end
  same(w:transcript(), "Truffle\nTIME 374: ALL PIGS ARE POPPED. THE BIRDS WIN!\n")
  w.wording = sim.birds.wordings.course
  holds(w.events[2].text, "has popped Truffle")
  w.wording.pop = nil
  holds(w.events[2].text, "pops Truffle")
  fails('wording.pop: {pg}: a pop event has no field "pg"', function() w.wording.pop = "{pg}" end)
  w.wording.pop = function(e) e.bird.x = 0 end
  fails("read-only while it is being worded", w.transcript, w)
end)

test("why gives the numbers, or the line of a replaced rule", function()
  local w = quiet("birds")
  fails("nothing has happened yet", w.why, w)
  w:run_until("pop")
  w.rules.hits = function() return true end
  w:step()
  w:why(w.events[2])
  w:why()
  holds(take_output(), "Kestrel pops Truffle (rule hits): distance 49.7 <= 20 + 32\n"
    .. "Kestrel pops Hamlet (rule hits): the rule was replaced at rules_spec.lua:135\n")
end)

test("events may be made before the first step", function()
  local w = sim.birds.sample()
  same(w:count("note"), 0)
  fails("(did you mean pop?)", w.count, w, "pops")
  w:emit{ kind = "note", text = "Good morning" }
  w.birds[2]:pop(w.pigs[1])
  same(w:transcript():match("^.-\n"), "Good morning\n")
  w:run()
  same(w:transcript(), take_output())
  w:reset()
  same(#w.events, 2)
  same(w.pigs[1].state, "popped")
end)

test("huge templates, texts and names are refused or cut short", function()
  local w = quiet("birds")
  fails("wording.pop: a template may take at most 64 KiB", function() w.wording.pop = ("{x}"):rep(3e4) end)
  w.wording.echo = ("{word}"):rep(1e4)
  w:emit{ kind = "echo", word = ("x"):rep(1e6) }
  fails("the text of one event may take at most 16 MiB", function() return w.events[1].text end)
  same(#fails("world has no field", function() w[("x"):rep(1e6)] = 1 end) < 2000, true)
end)

test("assigning w.on replaces every handler, or none if one is wrong", function()
  local w = quiet("birds")
  w.on.pop = print
  fails("on: on.stop: got number, want function or nil", function() w.on = { step = print, stop = 1 } end)
  same(w.on.step, nil)
  w.on = { step = print }
  same(w.on.pop, nil)
  same(w.on.step, print)
end)
