-- Builds a Rickverse by hand and runs it: two boards, a rock, and two Ricks who meet.

w = sim.ricks.new{ max_steps = 14 }
-- An edge may name a board that comes later. One that is left out leads back to its own board.
w:add_board{ name = "west", portal = { 100, 500 }, right = "east", obstacles = { { 165, 505 } } }
w:add_board{ name = "east", gravity = 2, portal = { 100, 500 }, left = "west" }
w:add_rick{ home = "west", x = 700, y = 500, length = 10, dx = 60, dy = 0 }
w:add_rick{ home = "east", x = 520, y = 500, length = 10, dx = -80, dy = 0 }

w:run()
for _, rick in ipairs(w.ricks) do print(rick.name, rick.state, rick.board.name) end
