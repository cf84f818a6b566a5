local function read(path)
  local file = assert(io.open(path))
  local text = file:read("*a")
  file:close()
  return text
end

test("show is plain when piped, and fits the size that it is given", function()
  local w = quiet("birds")
  w:run_until("pop")
  w:show{ width = 60, height = 20 }
  local drawing = take_output()
  holds(drawing, "Birds  Time " .. w.time)
  holds(drawing, "Kestrel")
  same(drawing:find("\27"), nil)
  same(select(2, drawing:gsub("\n", "")), 20)
end)

test("play, when piped, runs the world and draws the last frame", function()
  local w = sim.ricks.sample()
  w:play()
  local output = take_output()
  same(w.done, true)
  same(output:sub(1, #w:transcript()), w:transcript())
  same(select(2, output:gsub("Ricks  Time", "")), 1)
end)

test("on.draw sees each frame's time and data, and leaves the world alone", function()
  local w, seen = quiet("birds"), {}
  w.data.n = 0
  w.on.step = function(_, world) world.data.n = world.data.n + 10 end
  w:step(5)
  w.on.draw = function(_, world) seen[world.time] = world.data.n end
  w:export("frames.gif", { width = 50, every = 2 })
  same(table.concat({ seen[0], seen[2], seen[4], seen[5] }, " "), "0 20 40 50")
  same(seen[1], nil)
  same(w.time, 5)
  w.on.draw = function(_, world) world.data.n = 0 end
  fails("read-only", w.show, w)
  same(w.data.n, 50)
end)

test("the canvas's shapes reach the picture, in forks too", function()
  local w = quiet("ricks")
  w.on.draw = function(canvas, world)
    canvas:circle{ x = 500, y = 500, radius = 100, color = "#123456", label = "pond", board = "MEADOW" }
    canvas:polygon{ vertices = { { 0, 0 }, { 90, 0 }, { x = 0, y = 90 } }, fill = "#654321", board = world.boards[1] }
    canvas:line{ from = { 0, 0 }, to = world.boards[1].portal, color = "#abcdef" }
    canvas:text{ x = 500, y = 900, text = "<&>", board = world.boards[2] }
  end
  w:fork():export("shapes.svg")
  local svg = read("shapes.svg")
  for part, times in pairs{ ['stroke="#123456"'] = 1, [">pond<"] = 1, ['fill="#654321"'] = 1,
    ['stroke="#abcdef"'] = #w.boards, [">&lt;&amp;&gt;<"] = 1 } do
    same(select(2, svg:gsub(part, "")), times)
  end
end)

test("the canvas says what is wrong with a shape", function()
  local w, kept = quiet("birds"), nil
  local function refuses(message, method, shape)
    w.on.draw = function(canvas) kept = canvas; canvas[method](canvas, shape) end
    fails(message, w.show, w)
  end
  refuses("circle: radius is missing", "circle", { x = 1, y = 1 })
  refuses('circle: unknown field "colour" (did you mean color?)', "circle", { colour = "red" })
  refuses('circle: fill: unknown color "bleu" (did you mean blue?)', "circle", { fill = "bleu" })
  refuses("circle: x: got NaN", "circle", { x = 0 / 0 })
  refuses("circle: board: birds has no boards", "circle", { board = "attic" })
  refuses("polygon: vertices: got 2 points, want 3 or more", "polygon", { vertices = { { 0, 0 }, { 1, 1 } } })
  refuses("line: to: y: got nil, want number", "line", { to = { 1 } })
  refuses("text: text: got table, want string", "text", { text = {} })
  fails("draw only inside w.on.draw", kept.text, kept, { x = 1, y = 1, text = "late" })
end)

test("a failed export leaves the old file whole", function()
  local w = quiet("asteroids")
  w:step(9)
  w:export("kept.html")
  local before = read("kept.html")
  w.on.draw = function(_, world) if world.time == 5 then error("no ink") end end
  fails("no ink", w.export, w, "kept.html")
  same(read("kept.html"), before)
  same(w.time, 9)
end)

test("export checks its options, and tells of what it thinned", function()
  local w = quiet("birds")
  fails('export: a.jpg: unknown extension ".jpg"', w.export, w, "a.jpg")
  fails('export: unknown option "widht" (did you mean width?)', w.export, w, "a.png", { widht = 5 })
  fails("export: width: got 0, want a positive number", w.export, w, "a.png", { width = 0 })
  fails('export: theme: unknown value "drak" (did you mean dark?)', w.export, w, "a.png", { theme = "drak" })
  w.on.draw = function(canvas) for i = 1, 25000 do canvas:circle{ x = i / 25, y = 5, radius = 1 } end end
  w:export("many.svg")
  same(take_output(), "note: many.svg: showing 12509 of 25009 shapes\n")
end)

test("a handler can export a frame in the middle of a run", function()
  local w, plain = quiet("birds"), quiet("birds")
  w.on.pop = function(e, world) world:export(e.pig.name .. ".svg") end
  w:run()
  plain:run()
  holds(read("Truffle.svg"), "pops Truffle")
  same(sim.compare(w, plain).same, true)
end)
