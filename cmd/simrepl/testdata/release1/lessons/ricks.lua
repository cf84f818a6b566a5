-- Written by :save. Run it with simrepl -i to go on from here.
w = sim.ricks.sample()
w.wording = sim.ricks.wordings.course
w.rules.max_steps = 60
w:step(12)

-- rules.lua
do
w.rules.capture_factor = 1.5
w.on.portal = function(e, w) w.data.trips = (w.data.trips or 0) + 1 end
end

_ = w:add_rick{home = w:add_board{name = "cellar", portal = {80, 80}, left = w.boards[1], obstacles = {{200, 340}}}, x = 100, y = 300, length = 8, dx = 30, dy = 12}
w.ricks[1].speed = 55
w:step(20)
w:emit{kind = "note", text = "half time", rick = w.ricks[1]}
