-- The wording of the course's Spring 2016 edition of Birds. Use it as: simrepl birds --rules spring2016.lua

local roster = w.wording.roster
-- That edition counts the pigs but does not list them.
w.wording.roster = function(e) return roster(e):match("^.*\nNum pigs %d+:") end
w.wording.stop = "Time {time}: {bird} at ({x},{y}) with speed {speed} stops"
w.wording.leave = "Time {time}: {bird} at ({x},{y}) has left the game"
